"""Times reading, `export`, `review` and `run` on one video, each beside its floor.

    python benchmarks/files.py VIDEO [JOB...]

A floor is the least that the job must do, through PyAV and OpenCV alone.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import av
import cv2

import vidglean as vg
from vidglean.io.encoder import video_writer
from vidglean.views.drawing import view_size

Work = Callable[[], object]
STEP = 10


def decoded(video: Path) -> Iterator[av.VideoFrame]:
    with av.open(str(video)) as container:
        container.streams.video[0].codec_context.thread_type = "AUTO"
        yield from container.decode(video=0)


def transcode(clip: vg.Video, video: Path, folder: Path) -> None:
    with av.open(str(folder / "again.mp4"), "w") as container:
        stream = container.add_stream("libx264", round(clip.fps), {"preset": "veryfast"})
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.width, stream.codec_context.height = clip.size
        stream.codec_context.thread_type = "AUTO"
        for frame in decoded(video):
            frame.pts, frame.pict_type = None, 0
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def write_jpegs(video: Path, folder: Path) -> None:
    for number, frame in enumerate(decoded(video)):
        cv2.imwrite(str(folder / f"{number}.jpg"), frame.to_ndarray(format="bgr24"))


def write_film(clip: vg.Video, video: Path, folder: Path) -> None:
    size = view_size(clip.size)
    with video_writer(folder / "film.mp4", size, clip.fps) as write:
        for frame in decoded(video):
            write(cv2.resize(frame.to_ndarray(format="bgr24"), size))


def python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def jobs(video: Path, folder: Path, length: int) -> dict[str, tuple[Work, str, Work]]:
    clip = vg.Video(video)
    boxes = vg.Detections(range(length), [1] * length, [[10, 10, 80, 80]] * length)

    def decode() -> int:
        return sum(1 for _ in decoded(video))

    def read(start: int = 0, step: int = 1) -> int:
        return sum(1 for _ in vg.Video(video, start, step=step))

    return {
        "read": (read, "decoding", decode),
        "step": (lambda: read(step=STEP), "decoding", decode),
        "start": (lambda: read(start=length - 1), "decoding", decode),
        "export": (
            lambda: vg.export(video, boxes, folder / "set", "yolo", val=0),
            "decoding and JPEG",
            lambda: write_jpegs(video, folder),
        ),
        "review": (
            lambda: vg.review(video, boxes, folder / "review.html"),
            "decoding and its film",
            lambda: write_film(clip, video, folder),
        ),
        "run": (
            lambda: vg.run(video, folder / "run"),
            "decoding and x264 veryfast",
            lambda: transcode(clip, video, folder),
        ),
        "help": (
            lambda: python("-m", "vidglean", "--help"),
            "importing click",
            lambda: python("-c", "import click"),
        ),
    }


def seconds(work: Work) -> tuple[float, float]:
    """On the clock, and of this process on all cores."""
    clock, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - clock, time.process_time() - processor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="job")
    arguments = parser.parse_args()
    length = sum(1 for _ in decoded(arguments.video))
    print(f"{length} frames of {'x'.join(map(str, vg.Video(arguments.video).size))}")
    with tempfile.TemporaryDirectory() as folder:
        table = jobs(arguments.video, Path(folder), length)
        for name in arguments.jobs or table:
            work, floor_name, floor = table[name]
            (ours, our_cpu), (least, least_cpu) = seconds(work), seconds(floor)
            print(
                f"{name:7}{ours:6.2f} s ({our_cpu:5.2f} CPU){ours / least:6.2f} x "
                f"{floor_name}: {least:.2f} s ({least_cpu:.2f} CPU)"
            )


if __name__ == "__main__":
    main()
