"""Follows objects both ways from the boxes that a user gave."""

import tempfile
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from vidglean.arrays import Image
from vidglean.data import boxes
from vidglean.data.detections import Detections, Sighting
from vidglean.data.frames import Frame
from vidglean.data.masks import reframed
from vidglean.streams import Spool
from vidglean.tracking.tracker import Follower, Tracker


def track(
    frames: Iterable[Frame],
    frames_backwards: Iterable[Frame],
    keys: Detections,
    new_tracker: Callable[[], Follower],
) -> Iterator[Sighting]:
    """Sightings in the order of the frames. The keys come out unchanged.

    `frames_backwards` runs from the last key's frame to the first frame.
    """
    with tempfile.TemporaryFile() as file:
        backward = Spool[dict[int, Sighting]](file)  # With masks, they would fill the memory.
        for _, seen in _follow(frames_backwards, keys, new_tracker):
            backward.append(seen)
        yield from _merged(_follow(frames, keys, new_tracker), reversed(backward), keys)


def _merged(
    forward: Iterable[tuple[int, dict[int, Sighting]]],
    backward: Iterator[dict[int, Sighting]],
    keys: Detections,
) -> Iterator[Sighting]:
    """Both begin at the first frame."""
    key_frames = {id: np.sort(rows.frame) for id, rows in keys.by_id().items()}
    for number, ahead in forward:
        behind = next(backward, {})
        for id in sorted(ahead.keys() | behind.keys()):
            if id in ahead and id in behind and number not in key_frames[id]:
                following = np.searchsorted(key_frames[id], number)
                before, after = key_frames[id][following - 1 : following + 1]
                yield _blend(ahead[id], behind[id], (number - before) / (after - before))
            else:
                yield ahead.get(id) or behind[id]


def _follow(
    frames: Iterable[Frame], keys: Detections, new_tracker: Callable[[], Follower]
) -> Iterator[tuple[int, dict[int, Sighting]]]:
    """One direction: each key starts its object's tracker afresh."""
    keys_of = keys.by_frame()
    trackers: dict[int, tuple[Follower, Sighting]] = {}
    for number, image in frames:
        seen = {}
        for key in keys_of.get(number, ()):
            tracker = new_tracker()
            trackers[key.id] = tracker, key
            seen[key.id] = _start(tracker, image, key)
        for id, (tracker, key) in trackers.items():
            if id not in seen and (sighting := _advance(tracker, image, key)):
                seen[id] = sighting._replace(frame=number)
        yield number, seen


def _start(tracker: Follower, image: Image, key: Sighting) -> Sighting:
    box = boxes.checked_box(key.box, boxes.size_of(image))
    if not isinstance(tracker, Tracker):
        tracker.init(image, boxes.whole_pixels(box))
        return key
    tracker.init(image, box)
    if tracker.mask is None:
        return key
    return key._replace(mask=reframed(tracker.mask, np.array(tracker.box), np.array(box)))


def _advance(tracker: Follower, image: Image, key: Sighting) -> Sighting | None:
    found, box = tracker.update(image)
    if not found:
        return None
    if isinstance(tracker, Tracker) and tracker.box is not None:
        return key._replace(box=tracker.box, score=tracker.score, mask=tracker.mask)
    return key._replace(box=boxes.as_box(box), score=1.0)


def _blend(ahead: Sighting, behind: Sighting, progress: float) -> Sighting:
    """Of two sightings between keys, each counts by its score and the nearness of its key."""
    weights = (1 - progress) * ahead.score + 1e-9, progress * behind.score + 1e-9
    best = ahead if weights[0] >= weights[1] else behind
    if boxes.overlaps(ahead.box, behind.box).item() < boxes.SAME_OBJECT:
        return best._replace(score=abs(weights[0] - weights[1]))
    return best._replace(box=boxes.as_box(np.average([ahead.box, behind.box], 0, weights)))
