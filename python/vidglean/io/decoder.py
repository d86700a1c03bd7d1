"""Frames from a video file, through PyAV."""

import functools
import itertools
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from vidglean.arrays import Array, Image
from vidglean.data.frames import as_bgr, check_size
from vidglean.errors import DamagedVideoError, InputError
from vidglean.io import levels
from vidglean.io.truncation import ends_in_zeros, missing_bytes

MISSING_FRAMES = 2.5
"""A file is cut if it ends more than this many of its longest frames before it says it does."""
TIMED_FORMATS = ("matroska", "flv", "mxf")
"""Their headers state a length. For most others it is an estimate, or may cover empty frames."""
TEXT_FORMATS = ("tty", "bin", "xbin", "adf", "idf")
"""FFmpeg would draw such a file's characters as a film."""
HDR_TRANSFERS: dict[int, levels.Transfer] = {16: "pq", 18: "hlg"}
"""By their numbers in ITU-T H.273."""


class Decoder:
    """Opens the file anew for each reading, so that no decoder stays open across a fork."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._open() as (container, stream):
            rate = stream.average_rate or stream.guessed_rate
            self.fps = float(rate) if rate else None
            seconds = (container.duration or 0) / av.time_base
            self.length_hint = stream.frames or round(seconds * (self.fps or 0)) or None

    def read(self) -> Generator[Callable[[], Image]]:
        converter, count = VideoReformatter(), 0
        with self._open() as (container, stream):
            try:
                for frame in _whole_frames(self._path, container, stream):
                    if not count:
                        turn = _display_matrix(frame)
                    yield functools.partial(self._image, frame, converter, turn)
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
        except (av.InvalidDataError, EOFError):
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
            if streams[0].codec_context is None:
                raise InputError(f"{self._path} is in a codec that FFmpeg cannot decode")
            streams[0].codec_context.thread_type = "AUTO"
            yield container, streams[0]

    def _image(self, frame: av.VideoFrame, converter: VideoReformatter, turn: Array) -> Image:
        check_size((frame.width, frame.height))
        if transfer := HDR_TRANSFERS.get(frame.color_trc):
            image = levels.tone_mapped(_deep_pixels(frame, converter), transfer)
        elif _is_raw_16_bit(frame.format):
            image = levels.to_bytes(_deep_pixels(frame, converter), self._bits)
        else:
            image = converter.reformat(frame, format="bgr24").to_ndarray()
        return as_bgr(_upright(image, turn))

    @functools.cached_property
    def _bits(self) -> int:
        """One depth for the whole file, so that a frame looks the same wherever reading starts."""
        return levels.used_bits(self._samples())

    def _samples(self) -> Iterator[Array]:
        converter = VideoReformatter()
        # Damage is reported when its turn comes.
        with self._open() as (container, stream), suppress(av.FFmpegError):
            for time in np.linspace(0, container.duration or 0, levels.DEPTH_SAMPLES):
                if time:
                    container.seek(int(time) + (container.start_time or 0))
                for frame in itertools.islice(container.decode(stream), 1):
                    yield _deep_pixels(frame, converter)


def _whole_frames(
    path: Path, container: InputContainer, stream: av.VideoStream
) -> Iterator[av.VideoFrame]:
    """Raises EOFError where a damaged file would otherwise just end, or be patched up."""
    kind = container.format.name.split(",")[0]
    lacking = missing_bytes(path, kind)
    fault = f"its last {lacking:,} bytes are missing" if lacking else None
    end, longest = 0.0, 1 / float(stream.average_rate or stream.guessed_rate or 1)
    decoded_to = None
    for packet in container.demux():
        if packet.time_base:
            ticks = (packet.pts or packet.dts or 0) + (packet.duration or 0)
            end = max(end, float(ticks * packet.time_base))
        if packet.stream.index != stream.index or not packet.size:
            continue
        if packet.is_corrupt:
            fault = "a frame's data is incomplete"
            break
        decoded_to = packet.dts
        yield from map(_intact, stream.decode(packet))

    declared = (container.duration or 0) / av.time_base
    timed = kind in TIMED_FORMATS or (kind == "avi" and ends_in_zeros(path))
    if not fault and timed and declared - end > MISSING_FRAMES * longest:
        fault = f"it ends at {end:.2f} s of {declared:.2f} s"
    for frame in stream.decode(None):
        if fault and None not in (frame.pts, decoded_to) and (frame.pts or 0) > (decoded_to or 0):
            break  # Frames are stored out of order, so one before this may be lost.
        yield _intact(frame)
    if fault:
        raise EOFError(fault)


def _intact(frame: av.VideoFrame) -> av.VideoFrame:
    if frame.is_corrupt:
        raise EOFError("the next frame's data is corrupt")
    return frame


def _is_raw_16_bit(format: av.VideoFormat) -> bool:
    return format.components[0].bits == 16 and (format.is_rgb or len(format.components) == 1)


def _deep_pixels(frame: av.VideoFrame, converter: VideoReformatter) -> Array:
    if frame.format.name.startswith("gray16") and frame.color_trc not in HDR_TRANSFERS:
        return frame.to_ndarray()
    return converter.reformat(frame, format="rgb48le").to_ndarray()[..., ::-1]


def _display_matrix(frame: av.VideoFrame) -> Array:
    """(2, 2): takes a stored pixel's row vector (x, y) to where it is shown."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return np.eye(2)
    return np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2].astype(float)


def _upright(image: Image, turn: Array) -> Image:
    """The nearest of the four rotations and their mirror images."""
    if abs(turn[0, 1]) > abs(turn[0, 0]):
        image, turn = cv2.transpose(image), turn[::-1]
    for axis, flip_code in ((0, 1), (1, 0)):
        if turn[axis, axis] < 0:
            image = cv2.flip(image, flip_code)
    return image
