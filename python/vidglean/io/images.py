"""Frames from image files."""

import functools
import itertools
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np

from vidglean import cores
from vidglean.arrays import Array, Image
from vidglean.data.boxes import Size, size_of
from vidglean.data.frames import as_bgr, refuse_huge
from vidglean.errors import DamagedVideoError, InputError
from vidglean.io import levels
from vidglean.io.names import IMAGE_SUFFIXES, in_natural_order, is_image

UPRIGHT_COLOUR = cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH
"""OpenCV applies the EXIF orientation under any flags but IMREAD_UNCHANGED."""
MOST_WRITERS = 8
"""One decoder does not keep more threads busy with JPEG."""


def decode_image(path: Path, flags: int = UPRIGHT_COLOUR) -> Array:
    _check_header(path)
    image = None
    with suppress(cv2.error):  # Raised for an empty file.
        image = cv2.imdecode(np.fromfile(path, np.uint8), flags)
    if image is None:
        raise InputError(f"{path} is damaged, or is not an image")
    return image


def _check_header(path: Path) -> None:
    """By its header, since a small file can decode to gigabytes."""
    import imagesize  # type: ignore[import-untyped]  # It loads urllib, which takes 20 ms.

    with path.open("rb") as file:
        refuse_huge(path, *imagesize.get(file))  # -1 for a broken header, which OpenCV reports.


def encode_jpeg(image: Image, quality: int = 95) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


@contextmanager
def image_writer() -> Iterator[Callable[[Path, Image], None]]:
    """Yield a call that saves an image soon, on another core. All are saved by the end."""
    threads = min(cores.count(), MOST_WRITERS)
    pending: deque[Future[None]] = deque()

    def save(path: Path, image: Image) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(path.suffix, image)[1].data)

    def save_soon(path: Path, image: Image) -> None:
        pending.append(pool.submit(save, path, image))
        if len(pending) > 2 * threads:
            pending.popleft().result()

    with ThreadPoolExecutor(threads) as pool:
        yield save_soon
        for job in pending:
            job.result()


class ImageFiles:
    """One image, or those of a folder in natural order: frame2 before frame10."""

    fps: float | None = None

    def __init__(self, path: Path) -> None:
        self._path = path
        self._files = _frames_in(path) if path.is_dir() else [_one_page(path)]
        self.length_hint: int | None = len(self._files)

    def read(self, start: int) -> Generator[tuple[int, Callable[[], Image]]]:
        for number in range(len(self._files)):
            yield number, functools.partial(self._image, number)

    def _image(self, number: int) -> Image:
        file = self._files[number]
        try:
            image = decode_image(file)
        except InputError as error:
            if not number:
                raise
            raise DamagedVideoError(
                f"{self._path} is damaged after frame {number - 1}, the last good one: {error}"
            ) from None
        if image.dtype not in (np.uint8, np.uint16):
            raise InputError(f"{file} holds {image.dtype} values: save it with 8 or 16 bits")
        if number and size_of(image) != self.size:
            # Scaled to match, its boxes would not be in the file's own pixels.
            sizes = ["x".join(map(str, size)) for size in (size_of(image), self.size)]
            raise InputError(
                f"{file} is {sizes[0]}, but {self._files[0].name} is {sizes[1]}: "
                "the images of a folder must be of one size"
            )
        return as_bgr(levels.to_bytes(image, self._bits) if image.dtype == np.uint16 else image)

    @functools.cached_property
    def size(self) -> Size:
        return size_of(decode_image(self._files[0]))

    @functools.cached_property
    def _bits(self) -> int:
        return levels.used_bits(self._samples())

    def _samples(self) -> Iterator[Array]:
        for place in np.unique(np.linspace(0, len(self._files) - 1, levels.DEPTH_SAMPLES).round()):
            with suppress(InputError):  # It is reported when its turn comes.
                yield decode_image(self._files[int(place)])


def _frames_in(folder: Path) -> list[Path]:
    files = in_natural_order(filter(is_image, folder.iterdir()))
    if not files:
        raise InputError(
            f"{folder} holds no images ({' '.join(sorted(IMAGE_SUFFIXES))}). "
            "Only run and detect take a folder of videos"
        )
    for first, second in itertools.pairwise(files):
        if first.stem == second.stem:
            raise InputError(f"{first} and {second.name} would be the same frame: keep one kind")
    return files


def _one_page(path: Path) -> Path:
    """A stack or an animation must not pass for its first image."""
    if path.suffix.lower() in (".tif", ".tiff", ".png", ".webp") and path.stat().st_size:
        _check_header(path)
        with suppress(cv2.error):
            _, pages = cv2.imdecodemulti(np.memmap(path, mode="r"), UPRIGHT_COLOUR, None, (0, 2))
            if len(pages) > 1:
                raise InputError(f"{path} holds several images: save them as a folder of images")
    return path
