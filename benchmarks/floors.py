"""The least that a job must do, through PyAV, OpenCV and numpy alone."""

from collections.abc import Iterator
from pathlib import Path

import av
import cv2

from vidglean.io.encoder import video_writer
from vidglean.views.drawing import view_size

FPS = 25


def frames(video: Path) -> Iterator[av.VideoFrame]:
    with av.open(str(video)) as container:
        container.streams.video[0].codec_context.thread_type = "AUTO"
        yield from container.decode(video=0)


def decode(video: Path) -> None:
    for _ in frames(video):
        pass


def transcode(video: Path, size: tuple[int, int], folder: Path) -> None:
    with av.open(str(folder / "again.mp4"), "w") as container:
        stream = container.add_stream("libx264", FPS, {"preset": "veryfast"})
        stream.width, stream.height = size
        stream.codec_context.thread_type = "AUTO"
        for frame in frames(video):
            frame.pts, frame.pict_type = None, 0
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def write_jpegs(video: Path, folder: Path) -> None:
    for number, frame in enumerate(frames(video)):
        cv2.imwrite(str(folder / f"{number}.jpg"), frame.to_ndarray(format="bgr24"))


def write_film(video: Path, size: tuple[int, int], folder: Path) -> None:
    shown = view_size(size)
    with video_writer(folder / "film.mp4", shown, FPS) as write:
        for frame in frames(video):
            write(cv2.resize(frame.to_ndarray(format="bgr24"), shown))
