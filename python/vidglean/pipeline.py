"""The four stages as users call them: each reads a video, and returns what it found."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from vidglean.data.boxes import checked_box
from vidglean.data.detections import Detections, Sighting
from vidglean.data.frames import Frame
from vidglean.data.masks import paint
from vidglean.discovery import discover as discovery
from vidglean.errors import DamagedVideoError, InputError
from vidglean.io.atomic import PathLike
from vidglean.io.masks import MaskFolder
from vidglean.io.reversal import backwards
from vidglean.io.video import Source, Video
from vidglean.learning.detector import Detector
from vidglean.learning.learner import PcaLearner
from vidglean.learning.model import Model
from vidglean.learning.protocols import Finder, Learned, Learner
from vidglean.method import Method
from vidglean.progress import Progress, unwatched
from vidglean.tracking import key_frames
from vidglean.tracking.tracker import Follower, Tracker


def discover(
    video: Source,
    *,
    method: Method = "default",
    masks: PathLike | None = None,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Detections:
    """Find the objects that move, with no hint.

    Parameters
    ----------
    video
        A video file, a folder of images, a sequence of grey or BGR uint8 arrays, or a `Video`.
    method
        "paper" runs the stage as its paper describes it.
    masks
        A folder that gets a PNG for each frame with an object, whose pixels are the ids.
    start, stop, step
        The frames to read, as in a `range`. Frames keep their numbers in the source.
    progress
        Wraps each pass over the frames; `tqdm.tqdm` will do.
    """
    clip = Video(video, start, stop, step)
    frames = progress(clip, "Discovering", clip.length_hint)
    return _collect(clip, frames, lambda good: discovery.discover(good, clip.rate, method), masks)


def track(
    video: Source,
    box: ArrayLike | Detections,
    *,
    at: int | None = None,
    method: Method = "default",
    tracker: Callable[[], Follower] | None = None,
    masks: PathLike | None = None,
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
    return _collect(
        clip, frames, lambda good: key_frames.track(good, earlier, keys, new_tracker), masks
    )


@overload
def learn(
    video: Source,
    boxes: Detections,
    *,
    id: int | None = None,
    label: str | None = None,
    method: Method = "default",
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Model: ...
@overload
def learn(
    video: Source,
    boxes: Detections,
    *,
    id: int | None = None,
    learner: Learner[Learned],
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Learned: ...
def learn(
    video: Source,
    boxes: Detections,
    *,
    id: int | None = None,
    label: str | None = None,
    method: Method = "default",
    learner: Learner[Finder] | None = None,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Finder:
    """Learn one object from its boxes.

    Parameters
    ----------
    boxes
        From `track`, `discover` or `read_boxes`. Those on frames that are not read are left out.
    id
        The object, if `boxes` has several.
    label
        Its name in what `detect` finds. By default, the one that its boxes have.
    learner
        One of your own, in place of PCA.

    The other parameters are those of `discover`.
    """
    clip = Video(video, start, stop, step)
    rows = _one_object(boxes, id)
    rows = rows[clip.reads(rows.frame)]
    if not len(rows):
        raise InputError("none of the boxes is on the frames that start, stop and step select")
    name = next(filter(None, rows.label), "") if label is None else label
    ((_, model),) = learn_each(
        clip, rows, {int(rows.id[0]): learner or PcaLearner(name, method)}, progress
    )
    return model


def learn_each(
    clip: Video, boxes: Detections, learners: dict[int, Learner[Learned]], progress: Progress
) -> Iterator[tuple[int, Learned]]:
    """Each object's model, in one pass. A learner is taken out of `learners` when it is done."""
    rows = boxes.by_frame()
    last_frame = {id: own.frame.max() for id, own in boxes.by_id().items()}
    span = Video(clip, start=min(rows), stop=max(rows) + 1)
    for number, image in progress(span.reaching(max(rows), rows), "Learning", len(rows)):
        for id, own in rows[number].by_id().items():
            for sighting in own:
                try:
                    learners[id].add(image, sighting.box)
                except InputError as error:
                    raise InputError(f"frame {number}: {error}") from None
            if number == last_frame[id]:
                yield id, learners.pop(id).finish()


def detect(
    video: Source,
    models: Finder | Sequence[Finder],
    *,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Detections:
    """Find learned objects, in each frame alone. See `Detector`, and `discover` for the options."""
    clip = Video(video, start, stop, step)
    detector = Detector(models)
    frames = progress(clip, "Detecting", clip.length_hint)
    return _collect(
        clip,
        frames,
        lambda good: (row for number, image in good for row in detector.detect(image, number)),
        None,
    )


def _collect(
    clip: Video,
    frames: Iterable[Frame],
    stage: Callable[[Iterable[Frame]], Iterable[Sighting]],
    masks: PathLike | None,
) -> Detections:
    """Run a stage. If the video breaks off, the stage finishes its good frames before the error."""
    damage: list[DamagedVideoError] = []

    def good_frames() -> Iterator[Frame]:
        try:
            yield from frames
        except DamagedVideoError as error:
            damage.append(error)

    draft = contextlib.nullcontext() if masks is None else MaskFolder(masks).replacing(clip.path)
    with draft as folder:
        sightings = stage(good_frames())
        found = Detections.from_sightings(
            sightings if folder is None else _painted(sightings, clip, folder)
        )
        if damage:
            damage[0].found = found
            raise damage[0]
    return found


def _painted(sightings: Iterable[Sighting], clip: Video, folder: MaskFolder) -> Iterator[Sighting]:
    for number, group in itertools.groupby(sightings, lambda sighting: sighting.frame):
        seen = list(group)
        if (ids := paint(seen, clip.size)) is not None:
            folder.write(number, ids)
        yield from seen


def _keys(clip: Video, box: ArrayLike | Detections, at: int | None) -> Detections:
    if not isinstance(box, Detections):
        several = isinstance(box, Sequence | np.ndarray) and len(box) and np.ndim(box[0]) == 1
        given = [checked_box(each, clip.size) for each in (box if several else [box])]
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


def _one_object(boxes: Detections, id: int | None) -> Detections:
    if not isinstance(boxes, Detections):
        raise InputError("boxes must be Detections; read_boxes reads a file")
    ids = np.unique(boxes.id).tolist()
    listed = ", ".join(map(str, ids[:10])) + ", ..." * (len(ids) > 10)
    if not ids:
        raise InputError("there are no boxes to learn from")
    if id is None and len(ids) > 1:
        raise InputError(f"the boxes are of several objects ({listed}): choose one by its id")
    if id is not None and id not in ids:
        raise InputError(f"no box has the id {id}; the ids are {listed}")
    return boxes if id is None else boxes[boxes.id == id]
