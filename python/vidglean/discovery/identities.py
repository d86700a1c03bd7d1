"""Numbers the objects that last, steadies their boxes and scores them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from vidglean.arrays import Floats
from vidglean.data import boxes
from vidglean.data.detections import Sighting
from vidglean.data.masks import reframed
from vidglean.discovery.blobs import Blob
from vidglean.discovery.pictures import Picture
from vidglean.discovery.recall import Memory, describe
from vidglean.discovery.tracks import Track
from vidglean.streams import windows

WINDOW = 30
LEAST_SUPPORT = 7
LEAST_SIGHTINGS = 6
"""With that support, within a window or two. With fewer, the object was a flicker."""
STEADYING = 2
"""Frames each way. Each edge of a box is the median of theirs."""
NEIGHBOURS = 10
"""Frames each way, against whose boxes the steadiness of a box's size is judged."""
HALF_SURE_PARTS = 10

type Course = dict[int, Blob]
"""An object's blob at each place in a window."""


def identify(frames: Iterable[tuple[Picture, dict[Track, Blob]]]) -> Iterator[Sighting]:
    register = _Register()
    for window, own in windows(frames, WINDOW, WINDOW):
        pictures = [picture for picture, _ in window]
        courses: dict[Track, Course] = defaultdict(dict)
        for place, (_, seen) in enumerate(window):
            for track, blob in seen.items():
                courses[track][place] = blob
        for place in own:
            picture, seen = window[place]
            register.enter_shot(picture.shot)
            for track, blob in seen.items():
                if track not in register.ids:
                    register.admit(track, courses, pictures, place)
                elif place == own.start:
                    register.memory.remember(register.ids[track], describe(picture, blob))
            numbered = {register.ids[track]: track for track in seen if track in register.ids}
            for id in sorted(numbered):
                yield _sighting(picture, id, courses[numbered[id]], place)


class _Register:
    def __init__(self) -> None:
        self.ids: WeakKeyDictionary[Track, int] = WeakKeyDictionary()
        self.memory = Memory()
        self._count = self._shot = 0

    def enter_shot(self, shot: int) -> None:
        if shot != self._shot:
            self.memory, self._shot = Memory(), shot

    def admit(
        self, track: Track, courses: dict[Track, Course], pictures: list[Picture], now: int
    ) -> None:
        """Give a track that lasts a new id, or that of the object that it is the return of."""
        course = courses[track]
        places = [place for place, blob in course.items() if blob.support >= LEAST_SUPPORT]
        if len(places) < LEAST_SIGHTINGS:
            return
        thirds = places[len(places) // 3], places[2 * len(places) // 3]
        views = np.concatenate([describe(pictures[place], course[place]) for place in thirds])
        present = {id for other, id in self.ids.items() if max(courses.get(other, [-1])) >= now}
        known = self.memory.recall(views, present)
        for earlier in [other for other, id in self.ids.items() if id == known]:
            del self.ids[earlier]
        self._count += known is None
        self.ids[track] = known or self._count
        self.memory.remember(self.ids[track], views)


def _sighting(picture: Picture, id: int, course: Course, place: int) -> Sighting:
    blob, box = course[place], _steady_box(course, place)
    # Softened, the mask enlarges without stairs.
    mask = reframed(cv2.GaussianBlur(blob.mask, (3, 3), 0), blob.box, box)
    in_frame = boxes.scaled(box, np.divide(picture.full_size, boxes.size_of(picture.grey)))
    return Sighting(picture.number, id, boxes.as_box(in_frame), _score(course, place), mask=mask)


def _steady_box(course: Course, place: int) -> Floats:
    """Only frames that pair up on both sides count, so that steady motion leaves the box alone."""
    near = [course[place].box]
    for gap in range(1, STEADYING + 1):
        if place - gap in course and place + gap in course:
            near += course[place - gap].box, course[place + gap].box
    edges = np.sort(boxes.corners(near), 0)[len(near) // 2]
    return boxes.from_corners(edges[:2], edges[2:])


def _score(course: Course, place: int) -> float:
    """A box is sure if it holds many parts, and its size is that of the boxes around it."""
    blob = course[place]
    places = range(place - NEIGHBOURS, place + NEIGHBOURS + 1)
    around = np.array([course[near].box[2:] for near in places if near in course])
    ratios = np.minimum(around, blob.box[2:]) / np.maximum(around, blob.box[2:])
    parts = len(blob.parts)
    return float(ratios.prod(1).mean() * (parts + 1) / (parts + HALF_SURE_PARTS))
