"""Runs a stage over a video, and gathers its boxes and masks."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator

from vidglean.data.detections import Detections, Sighting
from vidglean.data.frames import Frame
from vidglean.data.masks import paint
from vidglean.errors import DamagedVideoError
from vidglean.io.atomic import PathLike
from vidglean.io.masks import MaskFolder
from vidglean.io.video import Video


def collect(
    clip: Video,
    frames: Iterable[Frame],
    stage: Callable[[Iterable[Frame]], Iterable[Sighting]],
    masks: PathLike | None,
) -> Detections:
    """Run a stage. If the video breaks off, the stage finishes its good frames before the error."""
    damage: list[DamagedVideoError] = []

    def good_frames() -> Iterator[Frame]:
        try:
            yield from frames
        except DamagedVideoError as error:
            damage.append(error)

    draft = contextlib.nullcontext() if masks is None else MaskFolder(masks).replacing(clip.path)
    with draft as folder:
        sightings = stage(good_frames())
        found = Detections.from_sightings(
            sightings if folder is None else _painted(sightings, clip, folder)
        )
        if damage:
            damage[0].found = found
            raise damage[0]
    return found


def _painted(sightings: Iterable[Sighting], clip: Video, folder: MaskFolder) -> Iterator[Sighting]:
    for number, group in itertools.groupby(sightings, lambda sighting: sighting.frame):
        seen = list(group)
        if (ids := paint(seen, clip.size)) is not None:
            folder.write(number, ids)
        yield from seen
