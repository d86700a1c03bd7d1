"""Writes H.264 video through PyAV."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction

import cv2
import numpy as np

from vidglean.arrays import Image
from vidglean.data.boxes import Size
from vidglean.io.atomic import PathLike, replacing

BT_601 = 6
"""FFmpeg's number for the matrix that OpenCV uses. Untagged, players take HD for BT.709."""
QUICK = {"preset": "ultrafast", "x264-params": "cabac=1:deblock=0,0", "threads": "1", "crf": "26"}
"""Half the time of the next preset, for files of the same size. One thread outruns any stage."""


def even(size: Size) -> Size:
    """H.264 with half-size colour needs even sides."""
    return max(size[0] // 2 * 2, 2), max(size[1] // 2 * 2, 2)


@contextmanager
def video_writer(
    path: PathLike, size: Size, fps: float, **x264_options: str
) -> Iterator[Callable[[Image], None]]:
    """Yield a call that adds a BGR image, of the `even` size given, to an MP4 file."""
    import av  # Importing it early can hang a user's cv2.imshow.

    with (
        replacing(path) as draft,
        av.open(str(draft), "w", "mp4", options={"movflags": "faststart"}) as container,
    ):
        rate = max(Fraction(fps).limit_denominator(1001), Fraction(1, 1000))
        stream = container.add_stream("libx264", rate, QUICK | x264_options)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt, codec.colorspace = "yuv420p", BT_601

        def write(image: Image) -> None:
            planes = np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420), np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_numpy_buffer(planes, "yuv420p")))

        yield write
        container.mux(stream.encode())


def write_video(path: PathLike, images: Iterable[Image], size: Size, fps: float, crf: int) -> None:
    with video_writer(path, size, fps, crf=str(crf)) as write:
        for image in images:
            write(image)
