"""Gives the blobs of one object one id, by the parts that they share and where they are."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from vidglean.arrays import Floats
from vidglean.data import boxes
from vidglean.data.detections import Sighting
from vidglean.discovery.objects import Blob
from vidglean.streams import windows

PATIENCE = 15
"""Frames for which an object that is not seen is still expected."""
LEAST_AFFINITY = 0.15
INERTIA = 0.7
LEAST_SIGHTINGS = 5
"""Within `PATIENCE` frames of its first, or the object was a flicker."""


@dataclass(eq=False)
class Track:
    blob: Blob
    velocity: Floats
    unseen: int = 0
    id: int = 0

    def expected_box(self) -> Floats:
        return self.blob.box + np.r_[self.velocity * (self.unseen + 1), 0, 0]

    def advance(self, blob: Blob) -> None:
        step = (boxes.centres(blob.box) - boxes.centres(self.blob.box)) / (self.unseen + 1)
        self.velocity = INERTIA * self.velocity + (1 - INERTIA) * step
        self.blob, self.unseen = blob, -1


def identify(frames: Iterable[tuple[int, list[Blob]]]) -> Iterator[Sighting]:
    count = 0
    for window, own in windows(_link(frames), PATIENCE, PATIENCE):
        sightings = Counter(track for _, seen in window for track in seen)
        for number, seen in window[own.start : own.stop]:
            for track in seen:
                if not track.id and sightings[track] >= LEAST_SIGHTINGS:
                    track.id = count = count + 1
            for track, blob in sorted(seen.items(), key=lambda item: item[0].id):
                if track.id:
                    yield Sighting(
                        number, track.id, boxes.as_box(blob.box), blob.score, mask=blob.mask
                    )


def _link(frames: Iterable[tuple[int, list[Blob]]]) -> Iterator[tuple[int, dict[Track, Blob]]]:
    tracks: list[Track] = []
    for number, blobs in frames:
        track_of = {
            row: tracks[column]
            for row, column in boxes.best_pairs(_affinity(blobs, tracks), LEAST_AFFINITY)
        }
        for row, blob in enumerate(blobs):
            if row not in track_of:
                track_of[row] = Track(blob, np.zeros(2))
                tracks.append(track_of[row])
            track_of[row].advance(blob)
        for track in tracks:
            track.unseen += 1
        tracks = [track for track in tracks if track.unseen <= PATIENCE]
        yield number, {track_of[row]: blob for row, blob in enumerate(blobs)}


def _affinity(blobs: list[Blob], tracks: list[Track]) -> Floats:
    """The overlap with the expected box, plus that of the sets of parts."""
    table = boxes.overlaps([blob.box for blob in blobs], [track.expected_box() for track in tracks])
    for row, column in np.argwhere(table > 0):
        now, before = blobs[row].parts, tracks[column].blob.parts
        shared = len(np.intersect1d(now, before, assume_unique=True))
        table[row, column] += shared / (len(now) + len(before) - shared)
    return table
