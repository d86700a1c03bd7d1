"""The command line: it parses, calls and prints. The package's names load only when called."""

import gc
import io
import os
import sys
from pathlib import Path

import click

import vidglean as vg
from vidglean.cli import dataset, jobs, models, stages
from vidglean.errors import InputError, message_of

COMMANDS = *jobs.COMMANDS, *stages.COMMANDS, *models.COMMANDS, *dataset.COMMANDS


@click.group(
    "vidglean",
    commands=COMMANDS,
    invoke_without_command=True,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--version", is_flag=True, help="Print the version.")
@click.option("--cmake-dir", is_flag=True, help="Print the folder for CMake's find_package.")
def app(version: bool, cmake_dir: bool) -> None:
    """Turn unlabelled video into labelled objects and a working detector."""
    if version:
        print(f"vidglean {vg.__version__} ({vg.instruction_set()})")
    if cmake_dir:
        from vidglean import _core

        print(Path(_core.__file__).parent / "lib" / "cmake" / "vidglean")


def main() -> None:
    # Jobs hold BLAS to one thread. This spares starting the others, which spin for a while.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # By default, imports alone set off many collections.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A file's name may be any bytes.
    try:
        app()
    except (InputError, OSError, MemoryError) as error:
        sys.exit(f"vidglean: {message_of(error)}")
