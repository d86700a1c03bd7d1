"""A folder of masks: one PNG for each frame that has an object, whose pixels are ids."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2

from vidglean.arrays import Ints
from vidglean.data.boxes import Size, size_of
from vidglean.data.detections import Sighting
from vidglean.data.masks import paint
from vidglean.errors import InputError
from vidglean.io.atomic import PathLike, draft_folder, make_folder
from vidglean.io.images import decode_image

UNFILTERED = cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE
"""For flat areas it is both quicker and smaller."""
PNG_HEADER_SIZE = 33
_TEXT = b"tEXtSoftware\0vidglean"
SIGNATURE = (len(_TEXT) - 4).to_bytes(4) + _TEXT + zlib.crc32(_TEXT).to_bytes(4)
"""A PNG text chunk. It tells earlier masks, which may be replaced, from a user's images."""


class MaskFolder:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)

    def read(self, frame: int, size: Size | None = None) -> Ints | None:
        """The ids in a frame, which must be of this `size`; None if it has no mask."""
        path = self._file(frame)
        if not path.exists():
            return None
        mask = decode_image(path, cv2.IMREAD_UNCHANGED)
        if mask.ndim != 2:
            raise InputError(f"{path} is in colour, but a mask is grey, with ids as its values")
        if size not in (None, size_of(mask)):
            raise InputError(f"{path} is not of the frames' size: is it another video's?")
        return mask

    def write(self, frame: int, ids: Ints) -> None:
        png = cv2.imencode(".png", ids, UNFILTERED)[1].tobytes()
        self._file(frame).write_bytes(png[:PNG_HEADER_SIZE] + SIGNATURE + png[PNG_HEADER_SIZE:])

    @contextmanager
    def replacing(
        self, size: Size, video: Path | None
    ) -> Iterator[Callable[[list[Sighting]], None]]:
        """Yield a call that paints one frame's sightings.

        The new masks take the place of these if nothing is raised.
        """
        if video is not None and video.resolve() == self.path.resolve():
            raise InputError(f"{video} holds the frames: choose another folder for masks")
        make_folder(self.path)
        old = [path for path in self.path.iterdir() if re.fullmatch(r"\d{5,}\.png", path.name)]
        for path in old:
            with path.open("rb") as file:
                if not file.read(PNG_HEADER_SIZE + len(SIGNATURE)).endswith(SIGNATURE):
                    raise InputError(f"{path} is not vidglean's: choose another folder for masks")
        with draft_folder(self.path) as draft:

            def write(sightings: list[Sighting]) -> None:
                if (ids := paint(sightings, size)) is not None:
                    MaskFolder(draft).write(sightings[0].frame, ids)

            yield write
            for path in old:
                path.unlink()
            for path in draft.iterdir():
                path.replace(self.path / path.name)

    def _file(self, frame: int) -> Path:
        return self.path / f"{frame:05d}.png"
