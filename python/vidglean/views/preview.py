"""The video with what was found drawn on it."""

from collections.abc import Iterable

from vidglean.data.boxes import Size
from vidglean.data.detections import Detections
from vidglean.data.frames import Frame, shrunk_size
from vidglean.io.atomic import PathLike
from vidglean.io.encoder import even, write_video
from vidglean.io.masks import MaskFolder
from vidglean.streams import read_ahead
from vidglean.views.drawing import draw

LONG_SIDE, SHORT_SIDE = 1280, 720


def write_preview(
    path: PathLike,
    frames: Iterable[Frame],
    size: Size,
    fps: float,
    found: Detections,
    masks: MaskFolder,
) -> None:
    """`size` is that of the frames. The preview is at most 720p."""
    small = even(shrunk_size(size, min(LONG_SIDE / max(size), SHORT_SIDE / min(size))))
    rows = found.by_frame()
    images = (
        draw(image, rows.get(number, ()), masks.read(number), small) for number, image in frames
    )
    write_video(path, read_ahead(images), small, fps)
