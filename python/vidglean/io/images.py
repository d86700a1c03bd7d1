"""Frames from image files."""

import functools
import re
from collections.abc import Callable, Generator
from pathlib import Path

import cv2
import numpy as np

from vidglean.arrays import Array, Image
from vidglean.data.frames import as_bgr
from vidglean.errors import InputError

IMAGE_SUFFIXES = frozenset(
    {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".pnm", ".ppm", ".tif", ".tiff", ".webp"}
)


class DeepLevels:
    """Brings 16-bit frames to 8 bits. Cameras often fill only the lower 10, 12 or 14 of them.

    The depth is the least that holds every frame so far.
    """

    def __init__(self) -> None:
        self._bits = 8

    def to_bytes(self, image: Array) -> Image:
        used = int(image.max()).bit_length()
        self._bits = max(self._bits, used + used % 2)
        return np.right_shift(image, self._bits - 8).astype(np.uint8)


class ImageFiles:
    """One image, or those of a folder in natural order: frame2 before frame10."""

    fps: float | None = None

    def __init__(self, path: Path) -> None:
        self._paths = (
            sorted(filter(_is_image, path.iterdir()), key=_natural) if path.is_dir() else [path]
        )
        if not self._paths:
            raise InputError(f"{path} holds no images ({' '.join(sorted(IMAGE_SUFFIXES))})")
        self.length_hint: int | None = len(self._paths)

    def read(self) -> Generator[Callable[[], Image]]:
        levels = DeepLevels()
        for path in self._paths:
            yield functools.partial(_read_image, path, levels)


def _is_image(path: Path) -> bool:
    return (
        path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".") and path.is_file()
    )


def _natural(path: Path) -> tuple[list[str | int], str]:
    pieces = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], path.name


def _read_image(path: Path, levels: DeepLevels) -> Image:
    content = np.fromfile(path, np.uint8)
    image = cv2.imdecode(content, cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH) if content.size else None
    if image is None:
        raise InputError(f"{path} is damaged, or is not an image")
    return as_bgr(levels.to_bytes(image) if image.dtype == np.uint16 else image)
