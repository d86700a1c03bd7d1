"""Objects that touch make one blob. Each keeps its size, and moves with its own parts."""

import numpy as np

from vidglean.arrays import Floats
from vidglean.data import boxes
from vidglean.discovery.blobs import Blob
from vidglean.discovery.tracks import Track

LONGEST_TOUCH = 60
"""Frames. Objects that stay in one blob for longer are one object."""
LONGEST_GAP = 3
"""Frames for which an object may have been unseen, and still claim a share."""
LEAST_INSIDE = 0.5
"""The share of an object's expected box that must lie in a blob's, for it to claim that blob."""
LEAST_SHARE = 0.25
"""An object with less area than this share of the one that it touches was a piece of that."""
LEAST_COVER = 0.5
"""Objects whose boxes cover less of the blob than this were pieces of something larger."""
# Where one object's box fills the blob's for this many frames, the others are gone or were pieces.
FILLS = 0.9
LONGEST_HIDDEN = 10
EDGE_PULL = 0.3
"""How far, each frame, the outermost objects of a blob move to its edges, which are theirs."""


def claims(blobs: list[Blob], tracks: list[Track]) -> list[list[Track]]:
    """For each blob, the established objects that are expected inside it."""
    tracks = [
        track
        for track in tracks
        if track.established
        and track.unseen <= LONGEST_GAP
        and track.frames_in_crowd < LONGEST_TOUCH
    ]
    expected, found = [track.expected_box() for track in tracks], [blob.box for blob in blobs]
    inside = boxes.shared_areas(expected, found) > LEAST_INSIDE * boxes.areas(expected)[:, None]
    claimants: list[list[Track]] = [[] for _ in blobs]
    for track, fits in zip(tracks, inside * boxes.overlaps(expected, found), strict=True):
        if fits.any():
            claimants[fits.argmax()].append(track)
    return claimants


def share_out(blob: Blob, tracks: list[Track]) -> dict[Track, Blob]:
    """A share of the blob for each object, or nothing if it is one object after all."""
    largest = max((track.extent.prod() for track in tracks), default=0)
    tracks = [track for track in tracks if track.extent.prod() >= LEAST_SHARE * largest]
    if len(tracks) < 2:
        return {}
    extents = np.minimum([track.extent for track in tracks], blob.box[2:])
    areas = extents.prod(1)
    long_together = max(track.frames_in_crowd for track in tracks) >= LONGEST_HIDDEN
    if long_together and areas.max() > FILLS * blob.box[2:].prod():
        return {}
    if areas.sum() < LEAST_COVER * np.count_nonzero(blob.mask):
        return {}

    placed = _place(blob, tracks, extents)
    owners = (np.abs(blob.xy[:, None] - boxes.centres(placed)) / extents).max(2).argmin(1)
    for index, track in enumerate(tracks):
        owners[np.isin(blob.parts, track.blob.parts, assume_unique=True)] = index
    shares = {}
    for index, (track, box) in enumerate(zip(tracks, placed, strict=True)):
        own = owners == index
        window = boxes.pixel_window(boxes.moved(box, -blob.box[:2]), boxes.size_of(blob.mask))
        support = blob.support * int(own.sum()) // max(len(own), 1)
        shares[track] = Blob(box, blob.mask[window], blob.parts[own], blob.xy[own], support)
    return shares


def _place(blob: Blob, tracks: list[Track], extents: Floats) -> Floats:
    origins = np.array([_centre(track, blob) for track in tracks]) - extents / 2
    low, high = blob.box[:2], blob.box[:2] + blob.box[2:] - extents
    # The outermost objects are what gives the blob its edges.
    for axis in range(2):
        first, last = origins[:, axis].argmin(), (origins + extents)[:, axis].argmax()
        origins[first, axis] += EDGE_PULL * (low[axis] - origins[first, axis])
        origins[last, axis] += EDGE_PULL * (high[last, axis] - origins[last, axis])
    return np.column_stack([origins.clip(low, high), extents])


def _centre(track: Track, blob: Blob) -> Floats:
    step = track.step_to(blob)
    return (
        boxes.centres(track.expected_box())
        if step is None
        else boxes.centres(track.blob.box) + step
    )
