"""Step 7: numbers the objects that last, and scores their boxes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

import numpy as np

from vidglean.data import boxes
from vidglean.data.detections import Sighting
from vidglean.discovery.linking import Track
from vidglean.discovery.motion import Picture
from vidglean.discovery.objects import Blob
from vidglean.discovery.recall import Memory, describe
from vidglean.streams import windows

WINDOW = 30
LEAST_SUPPORT = 7
LEAST_SIGHTINGS = 6
"""With that support, within a window or two. With fewer, the object was a flicker."""
HALF_SURE_SUPPORT = 10
NEIGHBOURS = 10
"""Frames each way, against whose boxes the steadiness of a box's size is judged."""
RECALL=1

def identify(frames: Iterable[tuple[Picture, dict[Track, Blob]]]) -> Iterator[Sighting]:
    ids: WeakKeyDictionary[Track, int] = WeakKeyDictionary()
    memory, count, shot = Memory(), 0, 0
    for window, own in windows(frames, WINDOW, WINDOW):
        courses: dict[Track, dict[int, Blob]] = defaultdict(dict)
        for place, (_, seen) in enumerate(window):
            for track, blob in seen.items():
                courses[track][place] = blob
        supported = {
            track: [place for place, blob in course.items() if blob.support >= LEAST_SUPPORT]
            for track, course in courses.items()
        }
        for place in own:
            picture, seen = window[place]
            if picture.shot != shot:
                memory, shot = Memory(), picture.shot
            for track in seen:
                if track not in ids and len(places := supported[track]) >= LEAST_SIGHTINGS:
                    views = [describe(window[at][0], courses[track][at]) for at in (places[len(places) // 3], places[2*len(places)//3])]
                    present = {id for other, id in ids.items() if max(courses.get(other, [-1])) >= place}
                    known = RECALL and memory.recall(views, present)
                    count += not known
                    for other in [other for other, id in ids.items() if id == known]:
                        del ids[other]
                    ids[track] = known or count
                    memory.remember(ids[track], np.concatenate(views))
                elif track in ids and place == own.start:
                    memory.remember(ids[track], describe(picture, seen[track]))
            zoom = np.tile(np.divide(picture.full_size, boxes.size_of(picture.grey)), 2)
            for track in sorted(seen.keys() & ids.keys(), key=ids.__getitem__):
                box, mask, *_ = seen[track]
                score = _score(courses[track], place)
                yield Sighting(picture.number, ids[track], boxes.as_box(box * zoom), score, mask=mask)


def _score(course: dict[int, Blob], place: int) -> float:
    """A box is sure if many grouped parts hold it up, and its size is that of the boxes around it."""
    blob = course[place]
    around = [course[at].box[2:] for at in range(place - NEIGHBOURS, place + NEIGHBOURS + 1) if at in course]
    steadiness = (np.minimum(around, blob.box[2:]) / np.maximum(around, blob.box[2:])).prod(1).mean()
    FE.append((blob.support,len(blob.parts),steadiness,len(around),(blob.mask>=128).mean(),blob.box[2:].prod(),np.abs(blob.mask/127.5-1).mean()))
    return float(steadiness * (blob.support + 1) / (blob.support + HALF_SURE_SUPPORT))
FE=[]
