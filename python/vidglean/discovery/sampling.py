"""Discovery on every few frames, with the sightings between them filled in."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from vidglean.data import boxes
from vidglean.data.detections import Sighting
from vidglean.data.frames import Frame

Search = Callable[[Iterable[Frame]], Iterator[Sighting]]


def sampled(search: Search, frames: Iterable[Frame], stride: int) -> Iterator[Sighting]:
    """What `search` finds in every `stride`th frame, moved in straight lines through the rest."""
    stretches: deque[list[int]] = deque()  # The number of each sample, and of the frames it skips.

    def samples() -> Iterator[Frame]:
        for place, frame in enumerate(frames):
            if place % stride == 0:
                stretches.append([frame.number])
                yield frame
            else:
                stretches[-1].append(frame.number)

    groups = itertools.groupby(search(samples()), lambda sighting: sighting.frame)
    found = ((number, {each.id: each for each in group}) for number, group in groups)
    for (number, here), (next_number, there) in itertools.pairwise(
        itertools.chain(found, [(-1, {})])
    ):
        while stretches[0][0] < number:
            stretches.popleft()
        skipped = stretches.popleft()[1:]
        yield from here.values()
        # After the last sample, there is nothing to move towards.
        ends = here if not stretches else there if stretches[0][0] == next_number else {}
        for step, between in enumerate(skipped, 1):
            for id in sorted(here.keys() & ends.keys()):
                yield _between(here[id], ends[id], step / stride)._replace(frame=between)


def _between(first: Sighting, second: Sighting, share: float) -> Sighting:
    box = (1 - share) * np.array(first.box) + share * np.array(second.box)
    return (first if share < 0.5 else second)._replace(box=boxes.as_box(box))
