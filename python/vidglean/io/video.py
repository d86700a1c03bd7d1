"""One way to read frames, from a video file, a folder of images or arrays."""

import functools
import math
import os
import sys
from collections.abc import Callable, Container, Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Protocol

from numpy.typing import ArrayLike

from vidglean.arrays import Bools, Image, Ints
from vidglean.data.boxes import Size, size_of
from vidglean.data.frames import Frame, as_bgr, resize
from vidglean.errors import InputError
from vidglean.io.atomic import PathLike
from vidglean.io.images import ImageFiles
from vidglean.io.names import IMAGE_SUFFIXES
from vidglean.primitives.conversion import integer
from vidglean.streams import read_ahead

USUAL_FPS = 25.0
"""Assumed where the source does not say."""

type Source = PathLike | Sequence[ArrayLike] | Image | Video


class Reader(Protocol):
    fps: float | None
    length_hint: int | None

    @property
    def size(self) -> Size:
        """That of the first frame."""

    def read(self, start: int) -> Generator[tuple[int, Callable[[], Image]]]:
        """Each frame's number and a call that makes its image, so that skipping costs little.

        They begin at `start` or before it, and include the last frame.
        """


class Arrays:
    fps: float | None = None

    def __init__(self, images: Sequence[ArrayLike] | Image) -> None:
        if not (hasattr(images, "__len__") and hasattr(images, "__getitem__")):
            raise InputError(
                f"a video is a path or a sequence of arrays, not {type(images).__name__}; "
                "Tracker and Detector take one frame at a time"
            )
        shape: tuple[int, ...] = getattr(images, "shape", ())
        if len(shape) == 3 and shape[2] in (3, 4):
            raise InputError(f"an array of shape {shape} is one image: put it in a list")
        self._images = images
        self.length_hint: int | None = len(images)

    @functools.cached_property
    def size(self) -> Size:
        if not len(self._images):
            raise InputError("the video has no frames")
        return size_of(self._image(0))

    def read(self, start: int) -> Generator[tuple[int, Callable[[], Image]]]:
        for number in range(len(self._images)):
            yield number, functools.partial(self._image, number)

    def _image(self, number: int) -> Image:
        return as_bgr(self._images[number])


class Video:
    """Frames `start`, `start + step`, ... before `stop`, streamed anew for each loop over them.

    Frames are upright, BGR and all of the first one's size.

    Parameters
    ----------
    source
        A video file, an image, a folder of images, or a sequence of uint8 arrays. Another `Video`
        gives its source, and whichever of its settings are not given here.
    fps
        The rate of the source, if it does not say, or to overrule it.

    Examples
    --------
    >>> import numpy as np
    >>> [frame.number for frame in Video(np.zeros((9, 24, 32), np.uint8), start=2, step=3)]
    [2, 5, 8]
    """

    def __init__(
        self,
        source: Source,
        start: int | None = None,
        stop: int | None = None,
        step: int | None = None,
        *,
        fps: float | None = None,
    ) -> None:
        if fps is not None and not 0 < fps < 1e6:
            raise InputError(f"fps must be above 0 and below a million, not {fps}")
        self.path: Path | None = None
        self._reader: Reader
        if isinstance(source, Video):
            self.path, self._reader, fps = source.path, source._reader, fps or source.fps
            start = source.start if start is None else start
            stop = source.stop if stop is None else stop
            step = source.step if step is None else step
        elif isinstance(source, str | os.PathLike):
            self.path = Path(source)
            self._reader = _reader_of(self.path)
        else:
            self._reader = Arrays(source)
        self.start: int = integer("start", start or 0, 0)
        self.stop: int | None = None if stop is None else integer("stop", stop, self.start + 1)
        self.step: int = 1 if step is None else integer("step", step, 1)
        self.name = "the video" if self.path is None else str(self.path)
        self.fps: float = fps or self._reader.fps or USUAL_FPS

    @property
    def rate(self) -> float:
        """Frames a second, of those that are read."""
        return self.fps / self.step

    @property
    def length_hint(self) -> int | None:
        """About how many frames will be read. Files often misstate their length."""
        ends = [end for end in (self._reader.length_hint, self.stop) if end is not None]
        return len(range(self.start, min(ends), self.step)) if ends else None

    @property
    def size(self) -> Size:
        """The width and height of the source's first frame."""
        return self._reader.size

    def reads(self, numbers: Ints) -> Bools:
        """Which of these frames `start`, `stop` and `step` select."""
        since = numbers - self.start
        selected: Bools = (
            (since >= 0) & (since % self.step == 0) & (numbers < (self.stop or math.inf))
        )
        return selected

    def __iter__(self) -> Iterator[Frame]:
        return self.reaching(-1)

    def reaching(self, last_box: int, only: Container[int] | None = None) -> Iterator[Frame]:
        """The frames, or `only` these; an error if the source ends before the frame `last_box`."""
        return read_ahead(self._frames(last_box, only))

    def _frames(self, last_box: int, only: Container[int] | None) -> Generator[Frame]:
        size, number = self.size, -1
        wanted = range(self.start, self.stop or sys.maxsize, self.step)
        with closing(self._reader.read(self.start)) as images:
            for number, make_image in images:
                if number in wanted and (only is None or number in only):
                    yield Frame(number, resize(make_image(), size))
                if number + 1 == self.stop:
                    return
        if number < last_box:
            raise InputError(
                f"there is a box on frame {last_box}, but {self.name} has only frames 0 to {number}"
            )
        if number < self.start:
            raise InputError(f"{self.name} has {number + 1} frames, so none from {self.start} on")


def _reader_of(path: Path) -> Reader:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is a pipe or a device, and a video is read twice: save it first")
    if path.is_dir() or path.suffix.lower() in IMAGE_SUFFIXES:
        return ImageFiles(path)
    from vidglean.io.decoder import Decoder  # Importing av early can hang a user's cv2.imshow.

    return Decoder(path)
