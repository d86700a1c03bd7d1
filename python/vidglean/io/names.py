"""Which files are images, their order, and names that are safe everywhere."""

import itertools
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

IMAGE_SUFFIXES = frozenset(
    {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".pnm", ".ppm", ".tif", ".tiff", ".webp"}
)
LONGEST_STEM = 48
"""Characters, of up to four bytes each, where a file name has 255 bytes."""


def is_image(path: Path) -> bool:
    """Whether a folder of images counts this file as a frame."""
    return (
        path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".") and path.is_file()
    )


def in_natural_order(paths: Iterable[Path]) -> list[Path]:
    """Sorted so that frame2 comes before frame10."""

    def key(path: Path) -> tuple[list[str | int], Path]:
        pieces = re.split(r"([0-9]+)", path.stem.casefold())
        return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], path

    return sorted(paths, key=key)


def distinct_stems(paths: Iterable[Path | None]) -> list[str]:
    """A name for each source, without spaces or punctuation, that differs even ignoring case."""
    own = ("" if p is None else p.absolute().name if p.is_dir() else p.stem for p in paths)
    plain = (re.sub(r"[^\w-]+", "_", name)[:LONGEST_STEM].strip("_-") for name in own)
    return numbered(name or "video" for name in plain)


def numbered(names: Iterable[str]) -> list[str]:
    """The names, with -2, -3 and so on after those that a file system could take for another."""
    distinct: dict[str, str] = {}
    for base in names:
        tries = itertools.chain([base], (f"{base}-{copy}" for copy in itertools.count(2)))
        name = next(name for name in tries if _folded(name) not in distinct)
        distinct[_folded(name)] = name
    return list(distinct.values())


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def printable(text: str) -> str:
    """One line without control characters or stray bytes, which XML and label lists cannot hold."""
    return re.sub("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+", " ", text).strip()
