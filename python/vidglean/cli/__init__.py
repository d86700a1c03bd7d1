"""The command line: it parses, calls and prints. The package's names load only when called."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import vidglean as vg
from vidglean.cli import dataset, jobs, models, stages
from vidglean.errors import InputError, message_of

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (*jobs.COMMANDS, *stages.COMMANDS, *models.COMMANDS, *dataset.COMMANDS):
    app.command()(command)


@app.callback(invoke_without_command=True)
def about(
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
    cmake_dir: Annotated[
        bool, Option("--cmake-dir", help="Print the folder for CMake's find_package(vidglean).")
    ] = False,
) -> None:
    """Turn unlabelled video into labelled objects and a working detector."""
    if version:
        print(f"vidglean {vg.__version__} ({vg.instruction_set()})")
    if cmake_dir:
        from vidglean import _core

        print(Path(_core.__file__).parent / "lib" / "cmake" / "vidglean")


def main() -> None:
    # Jobs hold BLAS to one thread. This spares starting the others, which spin for a while.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A file's name may be any bytes.
    try:
        app()
    except (InputError, OSError, MemoryError) as error:
        sys.exit(f"vidglean: {message_of(error)}")
