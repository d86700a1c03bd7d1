"""From a video and a few boxes to whole tracks."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vidglean.data.boxes import checked_box
from vidglean.data.detections import Detections
from vidglean.data.frames import Frame
from vidglean.errors import InputError
from vidglean.io.reversal import backwards
from vidglean.io.video import Source, Video
from vidglean.method import Method
from vidglean.pipeline.collection import Masks, collect
from vidglean.progress import Progress, unwatched
from vidglean.tracking import key_frames
from vidglean.tracking.tracker import Follower, Tracker


def track(
    video: Source,
    box: ArrayLike | Detections,
    *,
    at: int | None = None,
    method: Method = "default",
    tracker: Callable[[], Follower] | None = None,
    masks: Masks = None,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Detections:
    """Follow objects from their boxes, both ways in time. The given boxes come out unchanged.

    Parameters
    ----------
    box
        x, y, w, h; a list of those for several objects; or `Detections` as key frames, a few boxes
        for each object.
    at
        The frame that `box` is on, if not the first one read.
    tracker
        Makes a tracker of your own, such as ``cv2.TrackerMIL.create``.

    The other parameters are those of `discover`.
    """
    clip = Video(video, start, stop, step)
    keys = _keys(clip, box, at)
    new_tracker = tracker or functools.partial(Tracker, method)
    earlier: Iterable[Frame] = ()
    if (last := int(keys.frame.max())) > clip.start:
        lead = Video(clip, stop=last + 1)
        earlier = progress(backwards(lead.reaching(last)), "Tracking backwards", lead.length_hint)
    frames = progress(clip, "Tracking", clip.length_hint)
    return collect(
        clip, frames, lambda good: key_frames.track(good, earlier, keys, new_tracker), masks
    )


def _keys(clip: Video, box: ArrayLike | Detections, at: int | None) -> Detections:
    if not isinstance(box, Detections):
        given = [checked_box(each, clip.size) for each in _listed(box)]
        keys = Detections(
            [clip.start if at is None else at] * len(given), range(1, len(given) + 1), given
        )
    elif at is not None:
        raise InputError("key frames name their own frames, so they take no `at`")
    else:
        keys = box
    if not len(keys):
        raise InputError("there is no box to follow")
    for key in keys:
        checked_box(key.box, clip.size)
    if len(np.unique(np.column_stack([keys.frame, keys.id]), axis=0)) < len(keys):
        raise InputError("an object has two boxes on one frame")
    if (skipped := keys.frame[~clip.reads(keys.frame)]).size:
        raise InputError(
            f"there is a box on frame {skipped[0]}, which start, stop and step leave out"
        )
    return keys


def _listed(box: ArrayLike) -> list[Any]:
    """One box or several, as a list of them."""
    if isinstance(box, Sequence | np.ndarray) and len(box) and np.ndim(box[0]) == 1:
        return list(box)
    return [box]
