"""Writes H.264 video through PyAV."""

from collections.abc import Iterable
from fractions import Fraction

import cv2

from vidglean.arrays import Image
from vidglean.data.boxes import Size
from vidglean.io.atomic import PathLike, replacing

BT_601 = 6
"""FFmpeg's number for the matrix that OpenCV uses. Untagged, players take HD for BT.709."""


def even(size: Size) -> Size:
    """H.264 with half-size colour needs even sides."""
    return max(size[0] // 2 * 2, 2), max(size[1] // 2 * 2, 2)


def write_video(
    path: PathLike,
    images: Iterable[Image],
    size: Size,
    fps: float,
    crf: int = 25,
    **x264_options: str,
) -> None:
    """Write BGR images, all of the `even` size given, as MP4."""
    import av  # Importing it early can hang a user's cv2.imshow.

    with (
        replacing(path) as draft,
        av.open(str(draft), "w", "mp4", options={"movflags": "faststart"}) as container,
    ):
        rate = max(Fraction(fps).limit_denominator(1001), Fraction(1, 1000))
        options = {"preset": "superfast", "crf": str(crf), **x264_options}
        stream = container.add_stream("libx264", rate, options)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt, codec.colorspace = "yuv420p", BT_601
        for image in images:
            planes = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))  # type: ignore[arg-type]
        container.mux(stream.encode())
