"""Videos of any size and length, made from a short real one."""

from itertools import islice
from pathlib import Path

import av

SIZES = {"240p": (426, 240), "480p": (854, 480), "1080p": (1920, 1080), "4K": (3840, 2160)}
LONGEST_TURN = 250
"""Frames of the source."""


def looped(source: Path, size: str, frames: int, folder: Path) -> Path:
    """The source forwards and backwards in turn, so that nothing jumps, as a camera's H.264."""
    path = folder / f"{source.parent.name}-{source.stem}-{size}-{frames}.mp4"
    if not path.exists():
        _repeat(_there_and_back(source, size, frames, folder / "turn.mp4"), frames, path)
    return path


def _there_and_back(source: Path, size: str, frames: int, path: Path) -> Path:
    with av.open(str(source)) as container:
        rate = container.streams.video[0].average_rate
        there = list(islice(container.decode(video=0), LONGEST_TURN))
    with av.open(str(path), "w") as container:
        # Without B-frames, the stream can be cut after any packet.
        stream = container.add_stream(
            "libx264", rate, {"preset": "veryfast", "crf": "20", "bf": "0"}
        )
        stream.width, stream.height = SIZES[size]
        for number, frame in enumerate([*there, *there[-2:0:-1]][:frames]):
            scaled = frame.reformat(*SIZES[size], "yuv420p", interpolation="BICUBIC")
            scaled.pts, scaled.time_base, scaled.pict_type = number, 1 / rate, 0
            container.mux(stream.encode(scaled))
        container.mux(stream.encode())
    return path


def _repeat(turn: Path, frames: int, path: Path) -> None:
    with av.open(str(turn)) as source, av.open(str(path), "w") as container:
        stream = container.add_stream_from_template(source.streams.video[0])
        tick = 1 / source.streams.video[0].average_rate
        packets = [(bytes(each), each.is_keyframe) for each in source.demux(video=0) if each.size]
        for number in range(frames):
            content, is_key = packets[number % len(packets)]
            packet = av.Packet(content)
            packet.stream, packet.is_keyframe, packet.time_base = stream, is_key, tick
            packet.pts, packet.dts, packet.duration = number, number, 1
            container.mux(packet)
