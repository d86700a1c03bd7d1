"""Walks a container's packets: to every whole frame, or past frames that need no decoding."""

import bisect
import itertools
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

import av
from av.container import InputContainer

from vidglean.io import containers

MISSING_FRAMES = 2.5
"""A file is cut if it ends more than this many of its longest frames before it says it does."""
TIMED_FORMATS = ("matroska", "flv", "mxf")
"""Their headers state a length. For most others it is an estimate, or may cover empty frames."""
COUNTABLE_FORMATS = ("mov", "matroska")
COUNTABLE_CODECS = ("h264", "hevc", "vp9", "av1", "mjpeg", "prores", "ffv1", "rawvideo")
"""There, each packet is one frame that is shown. VP8 and MPEG-4 have packets that show nothing."""
MOST_REORDERED = 16
"""How far H.264 and HEVC may store a frame from its place."""
USUAL_GAP = 64
"""Bytes between two packets that the container's own headers explain."""


class KeyFrame(NamedTuple):
    number: int
    pts: int


def last_key_frame(
    path: Path, container: InputContainer, stream: av.VideoStream, first_pts: int, number: int
) -> KeyFrame | None:
    """The last place to start decoding for frame `number`, if counting packets can tell.

    `first_pts` is that of frame 0: a clip that was cut from another may begin with packets that
    cannot be decoded.
    """
    if (
        _kind(container) not in COUNTABLE_FORMATS
        or stream.codec_context.codec.canonical_name not in COUNTABLE_CODECS
    ):
        return None
    shown = (
        (packet.pts, packet.is_keyframe)
        for packet in _Packets(path, container, stream)
        if not packet.is_discard and packet.pts is not None and packet.pts >= first_pts
    )
    packets: list[tuple[int, bool]] = []
    with suppress(av.FFmpegError):  # Damage is reported when its turn comes.
        packets.extend(itertools.islice(shown, number + 1 + MOST_REORDERED))
    times = sorted({pts for pts, _ in packets})
    keys = [pts for pts, is_key in packets[:-MOST_REORDERED] if is_key]
    if len(times) < len(packets):
        return None
    places = (KeyFrame(bisect.bisect_left(times, pts), pts) for pts in keys)
    return max((key for key in places if 0 < key.number <= number), default=None)


def whole_frames(
    path: Path, container: InputContainer, stream: av.VideoStream
) -> Iterator[av.VideoFrame]:
    """Raises EOFError where a damaged file would otherwise just end, or be patched up."""
    packets, decoded_to = _Packets(path, container, stream), None
    for packet in packets:
        decoded_to = packet.dts
        yield from map(_intact, stream.decode(packet))
    fault = packets.fault or _early_end(path, container, stream, packets.seconds)
    for frame in stream.decode(None):
        if fault and frame.pts is not None and decoded_to is not None and frame.pts > decoded_to:
            break  # Frames are stored out of order, so one before this may be lost.
        yield _intact(frame)
    if fault:
        raise EOFError(fault)


class _Packets:
    """The stream's packets, up to the first `fault`."""

    def __init__(self, path: Path, container: InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream = container, stream
        self._chain = containers.Chain(path, _kind(container))
        self.fault: str | None = None
        self._last_ticks: dict[int, int] = {}

    def __iter__(self) -> Iterator[av.Packet[av.VideoStream]]:
        own, last_place, read_to = self._stream.index, 0, 0
        for packet in self._container.demux():
            if not packet.size:
                continue
            index, place = packet.stream_index, packet.pos or 0
            end = (packet.pts or packet.dts or 0) + (packet.duration or 0)
            self._last_ticks[index] = max(self._last_ticks.get(index, 0), end)
            skipped = read_to and place - read_to > USUAL_GAP
            if skipped and self._chain.breaks_between(last_place, place):
                self.fault = f"about {place - read_to:,} bytes cannot be read"
            elif index == own and packet.is_corrupt:
                self.fault = "a frame's data is incomplete"
            if self.fault:
                return
            if place > last_place:
                last_place, read_to = place, place + packet.size
            if index == own:
                yield cast("av.Packet[av.VideoStream]", packet)

    @property
    def seconds(self) -> float:
        """Where the longest of all streams has got to."""
        streams = self._container.streams
        ends = (ticks * (streams[at].time_base or 0) for at, ticks in self._last_ticks.items())
        return float(max(ends, default=0))


def _kind(container: InputContainer) -> str:
    return container.format.name.split(",")[0]


def _early_end(
    path: Path, container: InputContainer, stream: av.VideoStream, seconds: float
) -> str | None:
    kind = _kind(container)
    if lacking := containers.missing_bytes(path, kind):
        return f"its last {lacking:,} bytes are missing"
    if kind == "mov" and containers.has_stranded_fragments(path):
        return "a fragment cannot be read"
    declared = (container.duration or 0) / av.time_base
    frame_seconds = 1 / float(stream.average_rate or stream.guessed_rate or 1)
    timed = kind in TIMED_FORMATS or (kind == "avi" and containers.ends_in_zeros(path))
    if timed and declared - seconds > MISSING_FRAMES * frame_seconds:
        return f"it ends at {seconds:.2f} s of {declared:.2f} s"
    return None


def _intact(frame: av.VideoFrame) -> av.VideoFrame:
    if frame.is_corrupt:
        raise EOFError("the next frame's data is corrupt")
    return frame
