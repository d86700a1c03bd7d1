"""From a video and its boxes to models."""

from collections.abc import Iterable, Iterator
from typing import overload

import numpy as np

from vidglean import cores
from vidglean.data.detections import Detections
from vidglean.data.frames import Frame
from vidglean.errors import InputError
from vidglean.io.video import Source, Video
from vidglean.learning.learner import PcaLearner
from vidglean.learning.model import Model
from vidglean.learning.protocols import Finder, Learned, Learner
from vidglean.method import Method
from vidglean.progress import Progress, unwatched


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
    wanted = set(rows.frame.tolist())
    span = Video(clip, start=min(wanted), stop=max(wanted) + 1)
    frames = progress(span.reaching(max(wanted), wanted), "Learning", len(wanted))
    learners = {int(rows.id[0]): learner or PcaLearner(name, method)}
    with cores.share():
        ((_, model),) = learn_each(frames, rows, learners)
    return model


def learn_each(
    frames: Iterable[Frame], boxes: Detections, learners: dict[int, Learner[Learned]]
) -> Iterator[tuple[int, Learned]]:
    """Each object's model, in one pass. A learner is taken out of `learners` when it is done."""
    rows = boxes.by_frame()
    last_frame = {id: own.frame.max() for id, own in boxes.by_id().items()}
    for number, image in frames:
        for id, own in rows[number].by_id().items() if number in rows else ():
            for sighting in own:
                try:
                    learners[id].add(image, sighting.box)
                except InputError as error:
                    raise InputError(f"frame {number}: {error}") from None
            if number == last_frame[id]:
                yield id, learners.pop(id).finish()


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
