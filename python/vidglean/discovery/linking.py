"""Step 6: links the blobs of one object from frame to frame, and parts objects that touch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from vidglean.arrays import Floats
from vidglean.data import boxes
from vidglean.discovery.motion import Picture
from vidglean.discovery.objects import Blob

PATIENCE = 20
"""Frames for which an object that is not seen is still expected."""
LEAST_AFFINITY = 0.1
INERTIA = 0.7
ESTABLISHED = 8
"""Frames alone after which an object keeps its own box when it touches another."""
LONGEST_TOUCH = 60
INSIDE = 0.5
LEAST_SHARE = 0.25
"""An object with less area than this share of the one that it touches was a piece of that."""
COVER=0.5
SLACK=.05
GAP=3

@dataclass(eq=False)
class Track:
    blob: Blob
    velocity: Floats = field(default_factory=lambda: np.zeros(2))
    alone: int = 0
    """Frames in which it had a blob to itself."""
    touching: int = 0
    """Frames since then."""
    unseen: int = 0
    extent: Floats = None
    travel=0

    def expected_box(self) -> Floats:
        return self.blob.box + np.r_[self.velocity * (self.unseen + 1), 0, 0]

    def step_to(self, blob: Blob) -> Floats | None:
        """How far its parts have moved, if some of them are in `blob`."""
        _, before, now = np.intersect1d(self.blob.parts, blob.parts, True, return_indices=True)
        return (blob.xy[now] - self.blob.xy[before]).mean(0) if len(now) >= 3 else None

    def advance(self, blob: Blob, touching: bool) -> None:
        step = self.step_to(blob)
        if step is None:
            step = boxes.centres(blob.box) - boxes.centres(self.blob.box)
        inertia = min(INERTIA, 1 - 1 / max(self.alone, 1))
        self.velocity = inertia * self.velocity + (1 - inertia) * step / (self.unseen + 1)
        self.travel=self.travel+step
        self.blob, self.unseen = blob, 0
        self.alone += not touching and blob.support>=SUP
        self.touching = self.touching + 1 if touching else 0
        if not touching: self.extent=blob.box[2:] if self.extent is None else .6*self.extent+.4*blob.box[2:]


def link(frames: Iterable[tuple[Picture, list[Blob]]]) -> Iterator[tuple[Picture, dict[Track, Blob]]]:
    tracks: list[Track] = []
    shot = 0
    for picture, blobs in frames:
        if picture.shot != shot:
            tracks, shot = [], picture.shot
        shares: dict[Track, Blob] = {}
        single = []
        claims = _claims(blobs, tracks)
        for index, blob in enumerate(blobs):
            if parted := _part(blob, claims[index]):
                shares |= parted
            else:
                single.append(blob)
        free = [track for track in tracks if track not in shares]
        track_of = {row: free[column] for row, column in boxes.best_pairs(_affinity(single, free), LEAST_AFFINITY)}
        seen = shares | {track_of.get(row) or Track(blob): blob for row, blob in enumerate(single)}

        for track, blob in seen.items():
            track.advance(blob, track in shares)
        missing = [track for track in tracks if track not in seen and track.unseen < PATIENCE]
        for track in missing:
            track.unseen += 1
        tracks = [*seen, *missing]
        yield picture, seen


def _affinity(blobs: list[Blob], tracks: list[Track]) -> Floats:
    """The overlap with the expected box, plus that of the sets of parts."""
    table = boxes.overlaps([blob.box for blob in blobs], [track.expected_box() for track in tracks])
    for row, column in np.argwhere(table > 0):
        now, before = blobs[row].parts, tracks[column].blob.parts
        shared = len(np.intersect1d(now, before, assume_unique=True))
        table[row, column] += shared / max(len(now) + len(before) - shared, 1)
        table[row, column] *= 1 if tracks[column].alone>=ESTABLISHED else YOUNG
    return table
YOUNG=.5

def _claims(blobs: list[Blob], tracks: list[Track]) -> dict[int, list[Track]]:
    """For each blob, the established objects that are expected inside it."""
    claims = defaultdict(list)
    for track in tracks:
        if blobs and track.alone >= ESTABLISHED and track.unseen <= GAP and track.touching < LONGEST_TOUCH:
            expected = track.expected_box()
            inside = boxes.shared_areas(expected, [blob.box for blob in blobs])[0]
            if inside.max() > INSIDE * expected[2:].prod():
                claims[int(np.where(inside > INSIDE * expected[2:].prod(), boxes.overlaps(expected, [blob.box for blob in blobs])[0],0).argmax())].append(track)
    return claims


def _part(blob: Blob, tracks: list[Track]) -> dict[Track, Blob]:
    """A share of the blob for each object: it keeps its size, and moves with its own parts."""
    areas = [track.extent.prod() for track in tracks]
    tracks = [track for track, area in zip(tracks, areas, strict=True) if area >= LEAST_SHARE * max(areas)]
    if len(tracks) < 2:
        return {}
    extents = np.minimum([track.extent for track in tracks], blob.box[2:])
    if extents.prod(1).sum() < COVER * (blob.mask >= 128).sum() or extents.prod(1).max()>WHOLE*blob.box[2:].prod() and max(t.touching for t in tracks)>=HID:
        return {}
    steps = [track.step_to(blob) for track in tracks]
    centres = np.array([boxes.centres(t.expected_box()) if step is None else boxes.centres(t.blob.box)+step for t, step in zip(tracks, steps, strict=True)])
    low, high = blob.box[:2], blob.box[:2] + blob.box[2:]
    origins = centres - extents / 2
    # The outermost objects are what gives the blob its edges.
    for axis in range(2):
        first, last = origins[:, axis].argmin(), (origins + extents)[:, axis].argmax()
        origins[first, axis] += SNAP*(low[axis]-origins[first,axis])
        origins[last, axis] += SNAP*(high[axis] - extents[last, axis]-origins[last,axis])
    placed = np.column_stack([origins.clip(low, high - extents), extents])

    owner = (np.abs(blob.xy[:, None] - boxes.centres(placed)) / extents).max(2).argmin(1)
    for index, track in enumerate(tracks):
        owner[np.isin(blob.parts, track.blob.parts, assume_unique=True)] = index
    return {
        track: Blob(box, blob.mask[boxes.pixel_window(box - np.r_[low, 0, 0], boxes.size_of(blob.mask))], blob.parts[owner == index], blob.xy[owner == index], int(blob.support*(owner==index).mean()) if len(owner) else 0)
        for index, (track, box) in enumerate(zip(tracks, placed, strict=True))
    }
SNAP=.3
SUP=3
WHOLE=.9
HID=10
