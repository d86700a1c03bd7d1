"""From videos and their boxes to a data set, by way of a person's review."""

import math
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, cast, get_args

import numpy as np

from vidglean.choices import FormatName, Split
from vidglean.data import boxes as geometry
from vidglean.data import outlines, splits, tracks
from vidglean.data.detections import Detections
from vidglean.errors import InputError
from vidglean.io.atomic import PathLike, refuse_to_overwrite, replacing_files
from vidglean.io.export.formats import Format, format_named
from vidglean.io.export.samples import TRAIN, VAL, Annotation, Clip, DataSet, Sample
from vidglean.io.images import image_writer
from vidglean.io.masks import MaskFolder
from vidglean.io.names import distinct_stems, printable
from vidglean.io.tables import read_boxes
from vidglean.io.video import Source, Video
from vidglean.progress import Progress, unwatched
from vidglean.views.review import Page, Typed

type Videos = Source | Sequence[Source]
type Boxes = Detections | PathLike

UNNAMED = "object"
USUAL_VAL = 0.2
LEAST_SIDE = 0.5
"""Pixels of a box that must be inside the frame, each way."""


@dataclass
class Exported:
    """What went into a data set, and what did not."""

    folder: Path
    classes: list[str]
    split_by: Literal["video", "time"] | None = None
    images: Counter[str] = field(default_factory=Counter)
    """In "train" and "val". Whole sequences count as "train"."""
    boxes: Counter[tuple[str, str]] = field(default_factory=Counter)
    """For each split and class."""
    lost: int = 0
    """Frames left out because an object was lost in them."""
    between: int = 0
    """Frames left out to keep training and validation apart."""
    thinned: int = 0
    """Frames left out as near duplicates."""
    outside: int = 0
    """Boxes left out because they cover no pixel."""
    unmasked: int = 0
    """Boxes that no mask fits, and whose outline is their rectangle."""


@dataclass
class _Part:
    """One video's share of a data set."""

    clip: Video
    rows: Detections
    last_box: int
    masks: MaskFolder | None
    split_of: dict[int, str] | None = None
    """The frames to write, or None for all."""
    id_offset: int = 0
    least_fit: float = 0


def review(
    video: Source,
    boxes: Boxes | None,
    output: PathLike,
    *,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> None:
    """Write one HTML file in which to check and correct `boxes`, or without any, to draw some.

    `boxes` are `Detections` or the path of a table. See `discover` for the other parameters.
    """
    clip = Video(video, start, stop, step)
    refuse_to_overwrite(output, *_paths(clip.path, boxes))
    rows = Detections() if boxes is None else _loaded(boxes)
    Page(clip, rows, Typed(clip.path)).write(output, progress)


def export(
    video: Videos,
    boxes: Boxes | Sequence[Boxes],
    output: PathLike,
    format: FormatName,
    *,
    masks: PathLike | Sequence[PathLike] | None = None,
    val: float | None = None,
    split: Split = "auto",
    gap: float | None = None,
    thin: float = 0,
    keep_lost: bool = False,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Exported:
    """Write a data set into the folder `output`, in place of any that was exported there before.

    Parameters
    ----------
    video, boxes, masks
        One of each, or lists in the same order. Boxes are `Detections` or the path of a table.
        Masks are folders, and become polygons in COCO and YOLO.
    format
        "coco", "yolo" and "voc" hold the frames that have boxes. "mot" and "cvat" hold whole
        videos, and take none of the next five parameters.
    val
        The share of the frames for validation: 0.2 unless given.
    split
        "video" holds out whole videos, and "time" blocks of each. "auto" is by video where that
        keeps every class, and at least half of the frames, in training.
    gap
        Seconds left out on each side of a block: 1 unless given, or a tenth of a short video.
    thin
        Leave out a frame unless it, or an object in it, differs from the last one kept by this
        share of the grey scale on average. 0.05 is a good start.
    keep_lost
        Keep frames that lack an object which has boxes before and after them.

    The other parameters are those of `discover`.

    Returns
    -------
    The classes, what was written, and how many frames were left out and why.
    """
    kind = format_named(format)
    if kind.sequences and (val or split != "auto" or gap is not None or thin):
        raise InputError(f"{format} holds whole videos: val, split, gap and thin do not apply")
    if masks is not None and not kind.outlines:
        raise InputError(f"{format} is written without masks: they go into coco and yolo")
    val = USUAL_VAL if val is None else val
    for name, value, limit in (("val", val, 1), ("thin", thin, 1), ("gap", gap or 0, math.inf)):
        if not 0 <= value < limit:
            raise InputError(f"{name} must be at least 0 and below {limit}, not {value}")

    sources, tables, folders = _side_by_side(video, boxes, masks)
    clips = [Video(source, start, stop, step) for source in sources]
    result = Exported(Path(output), [])
    parts = [_part(*each, kind, result) for each in zip(clips, tables, folders, strict=True)]
    if not kind.sequences:
        if not keep_lost:
            _leave_out_losses(parts, result)
        _assign_splits(parts, val, split, gap, result)
    result.classes = sorted({label for part in parts for label in part.rows.label})
    if not result.classes:
        raise InputError("there is no box to export on the frames that are read")
    _renumber(parts)

    names = distinct_stems(clip.path for clip in clips)
    streams = [
        Clip(name, part.clip.size, part.clip.rate, _samples(part, thin, result, progress))
        for name, part in zip(names, parts, strict=True)
    ]
    inputs = _paths(*(clip.path for clip in clips), *tables)
    with replacing_files(output, *inputs) as draft, image_writer() as write_image:
        kind.write(draft, DataSet(result.classes, streams, write_image))
    return result


def _paths(*inputs: Boxes | None) -> list[PathLike]:
    return [each for each in inputs if isinstance(each, str | os.PathLike)]


def _loaded(boxes: Boxes) -> Detections:
    return tracks.with_shared_labels(boxes if isinstance(boxes, Detections) else read_boxes(boxes))


def _are_arrays(items: Sequence[object]) -> bool:
    return all(isinstance(item, np.ndarray) for item in items)


def _side_by_side(
    video: Videos,
    boxes: Boxes | Sequence[Boxes],
    masks: PathLike | Sequence[PathLike] | None,
) -> tuple[Sequence[Source], Sequence[Boxes], Sequence[PathLike | None]]:
    """A list of arrays is one video, so it is `boxes` that tells whether there are several."""
    single = isinstance(boxes, Detections | str | os.PathLike)
    tables = cast(Sequence[Boxes], [boxes] if single else boxes)
    listed = isinstance(video, list | tuple) and not (single and _are_arrays(video))
    sources = cast(Sequence[Source], video if listed else [video])
    folders: Sequence[PathLike | None] = [None] * len(sources)
    if masks is not None:
        folders = [masks] if isinstance(masks, str | os.PathLike) else masks
    for name, given in (("table of boxes", tables), ("folder of masks", folders)):
        if len(given) != len(sources):
            raise InputError(
                f"give one {name} for each video, in the same order: "
                f"there are {len(given)} for {len(sources)}"
            )
    return sources, tables, folders


def _part(
    clip: Video, boxes: Boxes, masks: PathLike | None, kind: Format, result: Exported
) -> _Part:
    if masks is not None and not Path(masks).is_dir():
        raise InputError(f"{masks}: no such folder of masks")
    rows = _loaded(boxes)
    last_box = int(rows.frame.max(initial=-1))
    rows = rows[clip.reads(rows.frame)]
    inside = geometry.clip(rows.xywh, clip.size)
    shown = inside[:, 2:].min(1) >= LEAST_SIDE
    if len(rows) and not shown.any():
        raise InputError(f"every box is outside {clip.name}: are they another video's?")
    result.outside += int((~shown).sum())
    labels = [printable(str(label)) or UNNAMED for label in rows.label[shown]]
    rows = Detections(rows.frame[shown], rows.id[shown], inside[shown], label=labels)
    rows = tracks.with_distinct_ids(rows)
    rows = rows[np.lexsort((rows.id, rows.frame))]
    folder = None if masks is None else MaskFolder(masks)
    return _Part(clip, rows, last_box, folder, least_fit=kind.least_fit)


def _leave_out_losses(parts: list[_Part], result: Exported) -> None:
    for part in parts:
        lost = tracks.frames_with_a_loss(part.rows)
        part.rows = part.rows[~np.isin(part.rows.frame, lost)]
        result.lost += len(lost)


def _assign_splits(
    parts: list[_Part], val: float, split: Split, gap: float | None, result: Exported
) -> None:
    known = get_args(Split.__value__)
    if split not in known:
        raise InputError(f"split must be one of {', '.join(known)}, not {split!r}")
    frames = [np.unique(part.rows.frame) for part in parts]
    by_video = val and split != "time"
    held = splits.held_out_videos([part.rows for part in parts], val) if by_video else set()
    if by_video and split == "video" and not held:
        raise InputError("no video can be held out without taking a class from training")
    held_share = sum(len(frames[place]) for place in held) / max(sum(map(len, frames)), 1)
    if split == "auto" and not val / 2 <= held_share <= max(val, 0.5):
        held = set()
    for place, (part, own) in enumerate(zip(parts, frames, strict=True)):
        if held:
            train, validation = (own[:0], own) if place in held else (own, own[:0])
        else:
            train, validation = splits.blocks_of_time(own, val, part.clip.fps, gap)
        part.split_of = dict.fromkeys(train.tolist(), TRAIN) | dict.fromkeys(
            validation.tolist(), VAL
        )
        result.between += len(own) - len(part.split_of)
        if len(validation):
            result.split_by = "video" if held else "time"


def _renumber(parts: list[_Part]) -> None:
    """Each video's ids go on from those of the one before."""
    used = 0
    for part in parts:
        part.id_offset = used
        used += int(part.rows.id.max(initial=0))


def _samples(part: _Part, thin: float, result: Exported, progress: Progress) -> Iterator[Sample]:
    clip, rows_of = part.clip, part.rows.by_frame()
    total = clip.length_hint if part.split_of is None else len(part.split_of)
    novelty = {split: splits.Novelty(thin) for split in (TRAIN, VAL)}
    for frame, image in progress(clip.reaching(part.last_box, part.split_of), "Exporting", total):
        split = TRAIN if part.split_of is None else part.split_of[frame]
        rows = rows_of.pop(frame, None) or Detections()
        if thin and not novelty[split].keeps(image, rows):
            result.thinned += 1
            continue
        result.images[split] += 1
        result.boxes.update((split, label) for label in rows.label)
        yield Sample(frame, split, image, list(_annotations(part, frame, rows, result)))


def _annotations(
    part: _Part, frame: int, rows: Detections, result: Exported
) -> Iterator[Annotation]:
    size = part.clip.size
    ids = None if part.masks is None else part.masks.read(frame, size)
    for row in rows:
        outline = None if ids is None else outlines.outline_in(ids, row.id, row.box, part.least_fit)
        if part.masks is not None and outline is None:
            outline = outlines.rectangle(row.box, size)  # Trainers refuse a mix of the two kinds.
            result.unmasked += 1
        yield Annotation(part.id_offset + row.id, result.classes.index(row.label), row.box, outline)
