"""Runs a stage over a video, and gathers its boxes and masks."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack

from vidglean import _core, cores
from vidglean.data.detections import Detections, Sighting
from vidglean.data.frames import Frame
from vidglean.errors import DamagedVideoError
from vidglean.io.atomic import PathLike
from vidglean.io.masks import MaskFolder
from vidglean.io.video import Video

type Masks = PathLike | Callable[[list[Sighting]], object] | None
"""A folder for PNG files, or a call that takes each frame's sightings while they have masks."""


def collect(
    clip: Video,
    frames: Iterable[Frame],
    stage: Callable[[Iterable[Frame]], Iterable[Sighting]],
    masks: Masks,
) -> Detections:
    """Run a stage. If the video breaks off, the stage finishes its good frames before the error."""
    damage: list[DamagedVideoError] = []

    def good_frames() -> Iterator[Frame]:
        try:
            yield from frames
        except DamagedVideoError as error:
            damage.append(error)

    with cores.share(), ExitStack() as drafts:
        if not (masks is None or callable(masks)):
            masks = drafts.enter_context(MaskFolder(masks).replacing(clip.size, clip.path))
        sightings = stage(good_frames())
        found = Detections.from_sightings(sightings if masks is None else _shown(sightings, masks))
        _core.release_freed_memory()  # Or the next job's memory would come on top of the stage's.
        if damage:
            damage[0].found = found
            raise damage[0]
    return found


def _shown(
    sightings: Iterable[Sighting], take: Callable[[list[Sighting]], object]
) -> Iterator[Sighting]:
    for _, group in itertools.groupby(sightings, lambda sighting: sighting.frame):
        seen = list(group)
        take(seen)
        yield from seen
