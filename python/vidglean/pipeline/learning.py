"""From a video and its boxes to models."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import overload

import numpy as np

from vidglean import cores
from vidglean.choices import Method
from vidglean.data.boxes import as_box
from vidglean.data.detections import Detections, row_groups
from vidglean.data.frames import Frame
from vidglean.errors import InputError
from vidglean.io.video import Source, Video
from vidglean.learning.learner import PcaLearner
from vidglean.learning.model import Model
from vidglean.learning.protocols import Finder, Learner
from vidglean.progress import Progress, unwatched
from vidglean.streams import mapped

MOST_AT_ONCE = 64
"""Each learner holds some megabytes, so a crowd is learned in several passes over the video."""


@overload
def learn(
    video: Source,
    boxes: Detections,
    *,
    id: int | None = None,
    label: str | None = None,
    method: Method | None = None,
    update: Model | None = None,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Model: ...
@overload
def learn[Learned: Finder](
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
    method: Method | None = None,
    update: Model | None = None,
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
        Its name in what `detect` finds. By default, the one that `update` or its boxes have.
    method
        "default" or "paper". If not given, that of `update`, or else "default".
    update
        A model of the same object. The result knows both its looks and those in this video.
    learner
        One of your own, in place of PCA.

    The other parameters are those of `discover`.

    Returns
    -------
    A `Model`, or what `learner` makes. See `detect` for an example.
    """
    clip = Video(video, start, stop, step)
    rows = _one_object(boxes, id)
    rows = rows[clip.reads(rows.frame)]
    if not len(rows):
        raise InputError("none of the boxes is on the frames that start, stop and step select")
    if learner is None:
        if not isinstance(update, Model | None):
            raise InputError("update must be a Model; Model.load reads a file")
        if label is None:
            label = next(filter(None, [update.label if update else "", *rows.label]), "")
        method = method or (update.method if update else "default")
        learner = PcaLearner(label, method, update, expected=len(rows))
    elif (label, method, update) != (None, None, None):
        raise InputError("label, method and update are for the PCA learner, not for your own")
    with cores.share():
        ((_, model),) = learn_each(clip, rows, {int(rows.id[0]): learner}, progress)
    return model


def learn_each[Learned: Finder](
    clip: Video,
    boxes: Detections,
    learners: dict[int, Learner[Learned]],
    progress: Progress,
    first_pass: Iterable[Frame] | None = None,
) -> Iterator[tuple[int, Learned]]:
    """Each object's model, when its track ends. Its learner is then taken out of `learners`.

    A caller that decodes the whole clip anyway gives those frames as `first_pass`.
    """
    taught = _teach(clip, boxes, learners, progress, first_pass)
    return mapped(lambda id: (id, learners.pop(id).finish()), taught)


def _teach[Learned: Finder](
    clip: Video,
    boxes: Detections,
    learners: dict[int, Learner[Learned]],
    progress: Progress,
    first_pass: Iterable[Frame] | None,
) -> Iterator[int]:
    """Give each learner its boxes, and yield its id after the last."""
    rows = row_groups(boxes.id)
    spans = {
        id: (int(boxes.frame[own].min()), int(boxes.frame[own].max())) for id, own in rows.items()
    }
    for ids in _passes(spans):
        chosen = np.flatnonzero(np.isin(boxes.id, ids))
        on_frame = row_groups(boxes.frame[chosen])
        frames, first_pass = first_pass or _boxed_frames(clip, on_frame, progress), None
        for number, image in frames:
            here = chosen[on_frame.get(number, [])]
            for id, box in zip(boxes.id[here].tolist(), boxes.xywh[here], strict=True):
                try:
                    learners[id].add(image, as_box(box))
                except InputError as error:
                    raise InputError(f"frame {number}: {error}") from None
            for id in np.unique(boxes.id[here]).tolist():
                if number == spans[id][1]:
                    yield id


def _boxed_frames(clip: Video, numbers: Collection[int], progress: Progress) -> Iterable[Frame]:
    span = Video(clip, start=min(numbers), stop=max(numbers) + 1)
    return progress(span.reaching(max(numbers), numbers), "Learning", len(numbers))


def _passes(spans: dict[int, tuple[int, int]]) -> list[list[int]]:
    """The objects of each pass over the video, given the first and last frame of each."""
    lanes: list[int] = []  # The frame up to which each is taken.
    passes = defaultdict[int, list[int]](list, {0: []})
    for id, (first, last) in sorted(spans.items(), key=lambda item: item[1]):
        lane = next((place for place, end in enumerate(lanes) if end < first), len(lanes))
        lanes[lane : lane + 1] = [last]
        passes[lane // MOST_AT_ONCE].append(id)
    return list(passes.values())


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
