"""Frames from a video file, through PyAV."""

import functools
import itertools
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from vidglean import cores
from vidglean.arrays import Array, Image
from vidglean.data.boxes import Size
from vidglean.data.frames import refuse_huge
from vidglean.errors import DamagedVideoError, InputError
from vidglean.io import levels, packets, pixels

TEXT_FORMATS = ("tty", "bin", "xbin", "adf", "idf")
"""FFmpeg would draw such a file's characters as a film."""
MOST_THREADS = 8
"""Each holds frames of its own, and no stage keeps up with more."""
LEAST_LEAP = 30
"""Fewer frames are decoded sooner than the file is opened once more to count its packets."""


class Decoder:
    """Opens the file anew for each reading, so that no decoder stays open across a fork."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Threads on whole frames would each decode one before the first is seen.
        with self._open(threads=False) as (container, stream):
            rate = stream.average_rate or stream.guessed_rate
            self.fps = float(rate) if rate else None
            seconds = (container.duration or 0) / av.time_base
            self.length_hint = stream.frames or round(seconds * (self.fps or 0)) or None
            try:
                first = next(packets.whole_frames(path, container, stream), None)
            except (av.FFmpegError, EOFError) as error:
                raise InputError(f"{path} has no readable frame: {_cause(error)}") from None
        if first is None:
            raise InputError(f"{path} has no frames")
        self._turn = pixels.display_matrix(first)
        self._stored_size = first.width, first.height
        # The two fields of a frame may be a packet each.
        self._first_pts = None if first.interlaced_frame else first.pts

    @property
    def size(self) -> Size:
        width, height = self._stored_size
        return (height, width) if pixels.swaps_sides(self._turn) else (width, height)

    def read(self, start: int) -> Generator[tuple[int, Callable[[], Image]]]:
        convert, number = pixels.Converter(self._turn, lambda: self._raw_bits), -1
        try:
            with closing(self._frames(start)) as frames:
                for number, frame in frames:
                    yield number, functools.partial(convert, frame)
        except (av.FFmpegError, EOFError) as error:
            if number < 0:
                raise InputError(f"{self._path} has no readable frame: {_cause(error)}") from None
            raise DamagedVideoError(
                f"{self._path} is damaged after frame {number}, the last good one: {_cause(error)}"
            ) from None

    def _frames(self, start: int) -> Generator[tuple[int, av.VideoFrame]]:
        """From the last key frame before `start`, if seeking is seen to land on it; else from 0."""
        if key := self._key_frame(start):
            with self._open() as (container, stream):
                frames = packets.whole_frames(self._path, container, stream)
                first = None
                with suppress(av.FFmpegError, EOFError):
                    container.seek(key.pts, stream=stream)
                    first = next((each for each in frames if (each.pts or 0) >= key.pts), None)
                if first is not None and first.pts == key.pts and first.key_frame:
                    yield from enumerate(itertools.chain([first], frames), key.number)
                    return
        with self._open() as (container, stream):
            yield from enumerate(packets.whole_frames(self._path, container, stream))

    def _key_frame(self, start: int) -> packets.KeyFrame | None:
        if start < LEAST_LEAP or self._first_pts is None:
            return None
        with self._open() as (container, stream):
            return packets.last_key_frame(self._path, container, stream, self._first_pts, start)

    @contextmanager
    def _open(self, threads: bool = True) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        try:
            # The absolute path keeps a name such as 12:30.mp4 from being read as a protocol.
            container = av.open(str(self._path.absolute()))
        except av.InvalidDataError, EOFError:
            raise InputError(
                f"{self._path} is not a video, or is a recording whose index was never written"
            ) from None
        except av.FFmpegError as error:
            raise InputError(f"{self._path} cannot be opened: {error.strerror}") from None
        with container:
            covers = av.stream.Disposition.attached_pic
            streams = [s for s in container.streams.video if not s.disposition & covers]
            if not streams or container.format.name in TEXT_FORMATS:
                raise InputError(f"{self._path} has no picture: it holds no video stream")
            if (codec := streams[0].codec_context) is None:
                raise InputError(f"{self._path} is in a codec that FFmpeg cannot decode")
            refuse_huge(self._path, codec.width, codec.height)
            codec.thread_type = "AUTO" if threads else "SLICE"
            codec.thread_count = min(cores.count(), MOST_THREADS)
            yield container, streams[0]

    @functools.cached_property
    def _raw_bits(self) -> int:
        """One depth for the whole file, so that a frame looks the same wherever reading starts."""
        return levels.used_bits(self._samples())

    def _samples(self) -> Iterator[Array]:
        convert = pixels.Converter(self._turn, lambda: 16)
        # Damage is reported when its turn comes.
        with self._open(threads=False) as (container, stream), suppress(av.FFmpegError):
            for time in np.linspace(0, container.duration or 0, levels.DEPTH_SAMPLES):
                if time:
                    container.seek(int(time) + (container.start_time or 0))
                for frame in itertools.islice(container.decode(stream), 1):
                    yield convert.raw(frame)


def _cause(error: Exception) -> str:
    return str(error.strerror if isinstance(error, av.FFmpegError) else error)
