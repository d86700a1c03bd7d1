"""Links the blobs of one object from frame to frame."""

from collections.abc import Iterable, Iterator

import numpy as np

from vidglean.arrays import Floats
from vidglean.data import boxes
from vidglean.discovery.blobs import Blob
from vidglean.discovery.pictures import Picture
from vidglean.discovery.touching import claims, share_out
from vidglean.discovery.tracks import Track, colours_of

PATIENCE = 20
"""Frames for which an object that is not seen is still expected."""
LEAST_AFFINITY = 0.1
NEWCOMER_AFFINITY = 0.3
"""Weighs a track that is not established, which is often a piece of one that is."""
CROWD_AFFINITY = 0.5
"""Of an object that touched others, for any blob that comes out of the crowd."""
COLOUR_SCALE = 8
"""Grey levels of difference in colour, for each of which affinity falls e times."""


def link(
    frames: Iterable[tuple[Picture, list[Blob]]],
) -> Iterator[tuple[Picture, dict[Track, Blob]]]:
    tracks: list[Track] = []
    shot = 0
    for picture, blobs in frames:
        if picture.shot != shot:
            tracks, shot = [], picture.shot
        seen: dict[Track, Blob] = {}
        single = []
        for blob, claimants in zip(blobs, claims(blobs, tracks), strict=True):
            shares = share_out(blob, claimants)
            for track, share in shares.items():
                track.advance_in_crowd(share, blob.box)
            seen |= shares
            if not shares:
                single.append(blob)

        free = [track for track in tracks if track not in seen]
        colours = [colours_of(blob, picture.image) for blob in single]
        pairs = dict(boxes.best_pairs(_affinity(single, colours, free), np.finfo(float).tiny))
        for row, blob in enumerate(single):
            track = free[pairs[row]] if row in pairs else Track(blob, colours[row])
            track.advance_alone(blob, colours[row])
            seen[track] = blob

        missing = [track for track in tracks if track not in seen and track.unseen < PATIENCE]
        for track in missing:
            track.unseen += 1
        tracks = [*seen, *missing]
        yield picture, seen


def _affinity(blobs: list[Blob], colours: list[Floats], tracks: list[Track]) -> Floats:
    """Place and shared parts say which pairs are possible, and colour chooses among those."""
    found = [blob.box for blob in blobs]
    table = boxes.overlaps(found, [track.expected_box() for track in tracks])
    for row, column in np.argwhere(table > 0).tolist():
        now, before = blobs[row].parts, tracks[column].blob.parts
        shared = len(np.intersect1d(now, before, assume_unique=True))
        table[row, column] += shared / max(len(now) + len(before) - shared, 1)
    for column, track in enumerate(tracks):
        if not track.established:
            table[:, column] *= NEWCOMER_AFFINITY
        if track.crowd is not None:
            table[boxes.overlaps(track.crowd, found)[0] > LEAST_AFFINITY, column] += CROWD_AFFINITY
    table[table < LEAST_AFFINITY] = 0
    for row, column in np.argwhere(table > 0).tolist():
        difference = np.abs(colours[row] - tracks[column].colours).mean()
        table[row, column] *= np.exp(-difference / COLOUR_SCALE)
    return table
