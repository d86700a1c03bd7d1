"""The main job: from a video to boxes, masks, models, a preview and a page to review them."""

import json
import re
import time
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

from numpy.typing import ArrayLike

from vidglean.data.detections import Detections
from vidglean.dataset import Exported, export, review
from vidglean.errors import InputError
from vidglean.io.atomic import PathLike, refuse_to_overwrite, write_bytes
from vidglean.io.export.formats import FormatName, format_named
from vidglean.io.masks import MaskFolder
from vidglean.io.tables import keeping_partial, write_boxes
from vidglean.io.video import Source, Video
from vidglean.learning.learner import PcaLearner
from vidglean.learning.model import Model
from vidglean.learning.protocols import Learner
from vidglean.method import Method
from vidglean.pipeline.discovery import discover
from vidglean.pipeline.learning import learn_each
from vidglean.pipeline.tracking import track
from vidglean.progress import Progress, unwatched
from vidglean.views.preview import write_preview

BOXES, MASKS, MODELS, PREVIEW, REPORT = "boxes.csv", "masks", "models", "preview.mp4", "report.json"
REVIEW, DATASET = "review.html", "dataset"


@dataclass(frozen=True)
class FoundObject:
    id: int
    first_frame: int
    last_frame: int
    boxes: int
    mean_score: float
    model: str
    """The path of its model, from the run's folder."""
    held_out_recall: float
    """The share of frames, held out of its training, in which the model found it."""


@dataclass(frozen=True)
class Report:
    folder: Path
    detections: Detections
    objects: list[FoundObject]
    seconds: float
    dataset: Exported | None = None


def run(
    video: Source,
    output: PathLike,
    box: ArrayLike | Detections | None = None,
    *,
    at: int | None = None,
    format: FormatName | None = None,
    method: Method = "default",
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Report:
    """Discover the objects, or follow `box`, and learn a model of each.

    The folder `output` gets boxes.csv, masks/, models/ID.vgm, preview.mp4, review.html, with a
    `format` the dataset/ of `export`, and last of all report.json: a folder that has one is
    complete. The other parameters are those of `track`.
    """
    began = time.perf_counter()
    clip, folder = Video(video, start, stop, step), Path(output)
    if at is not None and box is None:
        raise InputError("`at` is the frame of a box, and there is no box")
    if clip.path is not None:
        for name in (BOXES, PREVIEW, REVIEW, REPORT):
            refuse_to_overwrite(folder / name, clip.path)
    outlined = format is not None and format_named(format).outlines

    masks = MaskFolder(folder / MASKS)
    # An earlier run's results stay whole until this one has found its objects.
    with keeping_partial(folder / BOXES), masks.replacing(clip.path) as draft:
        if box is None:
            found = discover(clip, method=method, masks=draft.path, progress=progress)
        else:
            found = track(clip, box, at=at, method=method, masks=draft.path, progress=progress)
        _remove_earlier_run(folder)
    write_boxes(folder / BOXES, found)
    objects = _learn_all(clip, found, method, folder, progress)
    frames = progress(clip, "Drawing", clip.length_hint)
    write_preview(folder / PREVIEW, frames, clip.size, clip.rate, found, masks)
    review(clip, found, folder / REVIEW, progress=progress)
    exported = None
    if format is not None and len(found):
        polygons = masks.path if outlined else None
        exported = export(clip, found, folder / DATASET, format, masks=polygons, progress=progress)

    report = Report(folder, found, objects, time.perf_counter() - began, exported)
    _write_report(report, clip, method)
    return report


def _remove_earlier_run(folder: Path) -> None:
    """Its report goes, and the models that it lists, which would not match the new ids."""
    try:
        models = [entry["model"] for entry in json.loads((folder / REPORT).read_bytes())["objects"]]
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return
    (folder / REPORT).unlink()
    for name in models:
        if re.fullmatch(rf"{MODELS}/\d+\.vgm", str(name)):
            (folder / name).unlink(missing_ok=True)


def _learn_all(
    clip: Video, found: Detections, method: Method, folder: Path, progress: Progress
) -> list[FoundObject]:
    (folder / MODELS).mkdir(exist_ok=True)
    rows = found.by_id()
    learners: dict[int, Learner[Model]] = {
        id: PcaLearner(own.label[0] or f"object {id}", method) for id, own in rows.items()
    }
    objects = []
    for id, model in learn_each(clip, found, learners, progress) if rows else ():
        own, name = rows[id], f"{MODELS}/{id}.vgm"
        model.save(folder / name)
        first, last = own.frame[[0, -1]].tolist()
        score, recall = round(float(own.score.mean()), 3), round(model.check.recall, 3)
        objects.append(FoundObject(id, first, last, len(own), score, name, recall))
    return sorted(objects, key=lambda entry: entry.id)


def _write_report(report: Report, clip: Video, method: Method) -> None:
    content = {
        "vidglean": version("vidglean"),
        "video": None if clip.path is None else str(clip.path),
        "size": clip.size,
        "fps": clip.fps,
        "start": clip.start,
        "stop": clip.stop,
        "step": clip.step,
        "method": method,
        "seconds": round(report.seconds, 2),
        "objects": [asdict(entry) for entry in report.objects],
    }
    write_bytes(report.folder / REPORT, json.dumps(content, indent=2).encode() + b"\n")
