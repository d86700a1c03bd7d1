"""Which files are images, their order, and names that are safe everywhere."""

import re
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


def natural_order(path: Path) -> list[str | int]:
    """A sort key that puts frame2 before frame10."""
    pieces = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]


def distinct_stems(paths: Iterable[Path | None]) -> list[str]:
    """A name for each source, without spaces or punctuation, that differs even ignoring case."""
    stems: dict[str, str] = {}
    for path in paths:
        own = "" if path is None else path.absolute().name if path.is_dir() else path.stem
        stem = base = re.sub(r"[^\w-]+", "_", own)[:LONGEST_STEM].strip("_-") or "video"
        copies = 1
        while stem.casefold() in stems:
            copies += 1
            stem = f"{base}-{copies}"
        stems[stem.casefold()] = stem
    return list(stems.values())


def printable(text: str) -> str:
    """One line without control characters or stray bytes, which XML and label lists cannot hold."""
    return re.sub("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+", " ", text).strip()
