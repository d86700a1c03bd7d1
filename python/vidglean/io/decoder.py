"""Frames from a video file, through PyAV."""

import functools
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from vidglean.arrays import Image
from vidglean.data.frames import as_bgr, check_size
from vidglean.errors import DamagedVideoError, InputError
from vidglean.io.images import DeepLevels

MISSING_FRAMES = 2.5
"""A stream is cut if it ends more than this many of its longest frames before it says it does."""


class Decoder:
    """Opens the file anew for each reading, so that no decoder stays open across a fork."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._open() as (_, stream):
            rate = stream.average_rate or stream.guessed_rate
            self.fps = float(rate) if rate else None
            self.length_hint = (
                stream.frames or round(_declared_seconds(stream) * (rate or 0)) or None
            )

    def read(self) -> Generator[Callable[[], Image]]:
        converter, levels = VideoReformatter(), DeepLevels()
        count = 0
        with self._open() as (container, stream):
            try:
                for frame in _whole_frames(container, stream):
                    yield functools.partial(_upright_bgr, frame, converter, levels)
                    count += 1
            except (av.FFmpegError, EOFError) as error:
                cause = error.strerror if isinstance(error, av.FFmpegError) else error
                if not count:
                    raise InputError(f"{self._path} has no readable frame: {cause}") from None
                raise DamagedVideoError(
                    f"{self._path} is damaged after frame {count - 1}, the last good one: {cause}"
                ) from None

    @contextmanager
    def _open(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        try:
            # The absolute path keeps a name such as 12:30.mp4 from being read as a protocol.
            container = av.open(str(self._path.absolute()))
        except av.InvalidDataError:
            raise InputError(
                f"{self._path} is not a video, or is a recording whose index was never written"
            ) from None
        except av.FFmpegError as error:
            raise InputError(f"{self._path} cannot be opened: {error.strerror}") from None
        with container:
            covers = av.stream.Disposition.attached_pic
            streams = [s for s in container.streams.video if not s.disposition & covers]
            if not streams:
                raise InputError(f"{self._path} has no picture: it holds no video stream")
            if streams[0].codec_context is None:
                raise InputError(f"{self._path} is in a codec that FFmpeg cannot decode")
            streams[0].thread_type = "AUTO"
            yield container, streams[0]


def _whole_frames(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    """Raises EOFError where a cut file would otherwise just end."""
    first = last = None
    longest = 1 / float(stream.average_rate or 1)
    for packet in container.demux(stream):
        cut = packet.is_corrupt
        for frame in stream.decode(None if cut else packet):
            if cut and (frame.pts or 0) >= (packet.dts or 0):
                break  # Frames are stored out of order, so one before this may be lost.
            if frame.pts is not None and stream.time_base:
                time = float(frame.pts * stream.time_base)
                shown = float(frame.duration * stream.time_base)
                longest = max(longest, shown, 0 if last is None else time - last)
                first, last = time if first is None else first, time
            yield frame
        if cut:
            raise EOFError("a frame's data is incomplete")
    if first is not None and last is not None:
        declared = _declared_seconds(stream)
        if declared - max(last - first, last) > MISSING_FRAMES * longest:
            raise EOFError(f"it ends at {last - first:.2f} s of {declared:.2f} s")


def _declared_seconds(stream: av.VideoStream) -> float:
    """The stream's own length, or 0. The container's also covers its sound."""
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    try:
        hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))  # Matroska
    except (KeyError, ValueError):
        return 0
    return 3600 * hours + 60 * minutes + seconds


def _upright_bgr(frame: av.VideoFrame, converter: VideoReformatter, levels: DeepLevels) -> Image:
    check_size((frame.width, frame.height))
    if frame.format.name.startswith("gray16"):
        image = levels.to_bytes(frame.to_ndarray())
    else:
        image = converter.reformat(frame, format="bgr24").to_ndarray()
    return as_bgr(np.rot90(image, round(frame.rotation / 90)))
