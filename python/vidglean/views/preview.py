"""The video with what was found drawn on it."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from vidglean.arrays import Image
from vidglean.data.detections import Sighting
from vidglean.io.atomic import PathLike
from vidglean.io.encoder import video_writer
from vidglean.io.video import Video
from vidglean.views.drawing import draw, view_size


@contextmanager
def preview_writer(
    path: PathLike, clip: Video, sightings: Iterable[list[Sighting]]
) -> Iterator[Callable[[int, Image], None]]:
    """Yield a call that takes each frame's number, and its image at `view_size`.

    `sightings` has a list for each frame with any, in their order.
    """
    coming = itertools.chain(sightings, itertools.repeat([]))
    waiting = next(coming)

    def add(number: int, view: Image) -> None:
        nonlocal waiting
        if waiting and waiting[0].frame == number:
            view, waiting = draw(view, waiting, clip.size), next(coming)
        write(view)

    with video_writer(path, view_size(clip.size), clip.rate) as write:
        yield add
