"""Writing files so that no half-written one ever stands under its final name."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from vidglean.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a place to write beside `path`, and move it there if nothing is raised."""
    if Path(path).is_char_device() or Path(path).is_fifo():
        yield Path(path)  # A stream such as /dev/stdout must be written to, not replaced.
        return
    final = Path(path).resolve()
    if final.is_dir():
        raise InputError(f"{path} is a folder, where a file should be written")
    final.parent.mkdir(parents=True, exist_ok=True)
    draft = final.with_name(f".vidglean-{secrets.token_hex(6)}.tmp")
    try:
        yield draft
        draft.replace(final)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: PathLike, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def refuse_to_overwrite(output: PathLike, *inputs: PathLike) -> None:
    for path in inputs:
        if Path(output).is_file() and Path(path).exists() and Path(output).samefile(path):
            raise InputError(f"{output} is an input, and would be overwritten: choose another name")
