"""Writing files so that no half-written one ever stands under its final name."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vidglean.errors import InputError
from vidglean.io.names import is_image

type PathLike = str | os.PathLike[str]

FILE_LIST = ".vidglean-files"
DRAFT_NAME, DRAFT_DIGITS = ".vidglean-{}.tmp", 12


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a place to write beside `path`, and move it there if nothing is raised."""
    if Path(path).is_char_device() or Path(path).is_fifo():
        yield Path(path)  # A stream such as /dev/stdout must be written to, not replaced.
        return
    final = Path(path).resolve()
    if final.is_dir():
        raise InputError(f"{path} is a folder, where a file should be written")
    make_folder(final.parent)
    draft = _draft_in(final.parent)
    try:
        with _blaming(path, draft):
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())  # Or a power cut could leave the name with no content.
            draft.replace(final)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """Yield a hidden, empty folder, which is removed afterwards with all that is still in it."""
    draft = _draft_in(parent)
    try:
        with _blaming(parent, draft):
            draft.mkdir()
            yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_drafts(folder: Path) -> None:
    """Those that a killed process left. No other job may be writing to this folder."""
    for draft in folder.glob(DRAFT_NAME.format("[0-9a-f]" * DRAFT_DIGITS)):
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink()


def make_folder(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file, where a folder should be written")
    path.mkdir(parents=True, exist_ok=True)


def _draft_in(folder: Path) -> Path:
    return folder / DRAFT_NAME.format(os.urandom(DRAFT_DIGITS // 2).hex())


@contextmanager
def _blaming(final: PathLike, draft: Path) -> Iterator[None]:
    """A full disk names no file, or the draft, of which the user has never heard."""
    try:
        yield
    except OSError as error:
        if error.errno and (not error.filename or draft.name in str(error.filename)):
            raise OSError(error.errno, os.strerror(error.errno), str(final)) from None
        raise


def write_bytes(path: PathLike, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def refuse_to_overwrite(output: PathLike, *inputs: PathLike) -> None:
    """An input may be a folder of images, each of which is then an input too."""
    target = Path(output).resolve()
    if not target.is_file():
        return
    for path in filter(Path.exists, map(Path, inputs)):
        if target.samefile(path) or (is_image(target) and target.parent.samefile(path)):
            raise InputError(f"{output} is an input, and would be overwritten: choose another name")


@contextmanager
def replacing_files(folder: PathLike, *inputs: PathLike) -> Iterator[Path]:
    """Yield an empty folder, whose files move into `folder` if nothing is raised.

    They take the place of all those that the last such call put there, and of no others.
    """
    final = Path(folder)
    old = _listed_files(final)
    old_places = {place for name in old for place in (name, name.parent)}
    for path in inputs:
        if Path(os.path.relpath(Path(path).resolve(), final.resolve())) in old_places:
            raise InputError(f"{path} is an input, and would be replaced: choose another folder")
    make_folder(final)
    with draft_folder(final) as draft:
        yield draft
        new = {path.relative_to(draft) for path in draft.rglob("*") if path.is_file()}
        for name in sorted(new - old):
            if os.path.lexists(final / name):
                raise InputError(f"{final / name} is not vidglean's: choose another folder")
        _list_files(final, old | new)  # So that a call after an interruption can tidy up.
        for name in old - new:
            (final / name).unlink(missing_ok=True)
        for emptied in sorted({up for name in old - new for up in name.parents}, reverse=True):
            with suppress(OSError):
                (final / emptied).rmdir()
        for name in new:
            (final / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(final / name)
        _list_files(final, new)


def _listed_files(folder: Path) -> set[Path]:
    if not (folder / FILE_LIST).is_file():
        return set()
    names = map(Path, (folder / FILE_LIST).read_text("utf-8", "replace").splitlines())
    inside = folder.resolve()
    return {name for name in names if inside in (folder / name).resolve().parents}


def _list_files(folder: Path, names: set[Path]) -> None:
    write_bytes(folder / FILE_LIST, "".join(f"{n.as_posix()}\n" for n in sorted(names)).encode())
