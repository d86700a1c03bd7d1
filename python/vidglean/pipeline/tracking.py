"""From a video and a few boxes to whole tracks."""

import functools
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from vidglean.choices import Method
from vidglean.data.boxes import Box, checked_box, four_numbers
from vidglean.data.detections import Detections
from vidglean.data.frames import Frame
from vidglean.data.tracks import with_shared_labels
from vidglean.errors import InputError
from vidglean.io.reversal import backwards
from vidglean.io.video import Source, Video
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

    Returns
    -------
    A row for each object in each frame in which it was found. Plain boxes get the ids 1, 2, ...

    Examples
    --------
    >>> import vidglean as vg
    >>> scene = vg.Scene(frames=20, size=(320, 240))
    >>> truth = scene.truth().by_id()[1]
    >>> vg.evaluate(track(scene, truth.xywh[0], at=truth.frame[0]), truth).f1 > 0.9
    True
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
    if isinstance(hint := checked_hint(box, at), Detections):
        keys = with_shared_labels(hint)
    else:
        given = [checked_box(each, clip.size) for each in hint or ()]
        keys = Detections(
            [clip.start if at is None else at] * len(given), range(1, len(given) + 1), given
        )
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


def checked_hint(
    box: ArrayLike | Detections | None, at: int | None
) -> list[Box] | Detections | None:
    """Key frames, or one box or several as a list, after the checks that need no video."""
    if at is not None and box is None:
        raise InputError("`at` is the frame of a box, and there is no box")
    if at is not None and isinstance(box, Detections):
        raise InputError("key frames name their own frames, so they take no `at`")
    if box is None or isinstance(box, Detections):
        return box
    if isinstance(box, Sequence | np.ndarray) and len(box) and np.ndim(box[0]) == 1:
        return [four_numbers(each) for each in box]
    return [four_numbers(box)]
