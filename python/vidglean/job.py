"""The main job: from a video to boxes, masks, models, a preview and a page to review them.

It decodes the video twice: once to find the objects, and once for all that is made of them.
"""

import tempfile
import time
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

from numpy.typing import ArrayLike

from vidglean import cores
from vidglean.choices import FormatName, Method
from vidglean.data.detections import Detections, Sighting
from vidglean.data.frames import Frame, resize
from vidglean.dataset import Exported, export
from vidglean.io.atomic import PathLike, make_folder, refuse_to_overwrite
from vidglean.io.export.formats import format_named
from vidglean.io.masks import MaskFolder
from vidglean.io.result_folder import (
    BOXES,
    DATASET,
    MASKS,
    MODELS,
    PREVIEW,
    REPORT,
    REVIEW,
    ResultFolder,
    digest_of,
)
from vidglean.io.tables import keeping_partial
from vidglean.io.video import Source, Video
from vidglean.learning.learner import PcaLearner
from vidglean.learning.model import Model
from vidglean.learning.protocols import Learner
from vidglean.pipeline.discovery import discover
from vidglean.pipeline.learning import learn_each
from vidglean.pipeline.tracking import checked_hint, track
from vidglean.progress import Progress, unwatched
from vidglean.streams import Spool, read_ahead
from vidglean.views.drawing import view_size
from vidglean.views.preview import preview_writer
from vidglean.views.review import Page, Typed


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
    edited_boxes: Path | None = None
    """Where a boxes.csv was kept that stood in the folder, and that someone had changed."""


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

    Parameters
    ----------
    output
        The folder that gets boxes.csv, masks/, models/ID.vgm, preview.mp4, review.html, and last of
        all report.json: a folder that has one is complete.
    format
        Also `export` a data set, into ``output/dataset``.

    The other parameters are those of `track`.

    Returns
    -------
    The boxes, and a summary of each object.
    """
    clip, folder = Video(video, start, stop, step), Path(output)
    checked_hint(box, at)
    return fill(clip, folder, Typed(clip.path, folder), box, at, method, format, progress)


def fill(
    clip: Video,
    folder: Path,
    typed: Typed,
    box: ArrayLike | Detections | None,
    at: int | None,
    method: Method,
    format: FormatName | None = None,
    progress: Progress = unwatched,
) -> Report:
    """`run`, for a caller whose paths may not be those that the user typed."""
    began, results = time.perf_counter(), ResultFolder(folder)
    if clip.path is not None:
        for name in (BOXES, PREVIEW, REVIEW, REPORT):
            refuse_to_overwrite(folder / name, clip.path)
    outlines = folder / MASKS if format is not None and format_named(format).outlines else None
    results.prepare()

    with cores.share(), tempfile.TemporaryFile(dir=folder) as file:
        sightings = Spool[list[Sighting]](file)  # Reading the masks back would cost more.
        # An earlier run's results stay whole until this one has found its objects.
        masks = MaskFolder(folder / MASKS).replacing(clip.size, clip.path)
        with keeping_partial(folder / BOXES), masks as write_mask:

            def keep(seen: list[Sighting]) -> None:
                write_mask(seen)
                sightings.append(seen)

            if box is None:
                found = discover(clip, method=method, masks=keep, progress=progress)
            else:
                found = track(clip, box, at=at, method=method, masks=keep, progress=progress)
            models = map(_model_name, found.by_id())
            edited = results.begin(clip, found, [MASKS, PREVIEW, REVIEW, *models])

        page = Page(clip, found, typed)
        frames = progress(clip, "Learning", clip.length_hint)
        with closing(read_ahead(_shown(frames, clip, sightings, page, folder))) as shown:
            objects = _learn_all(clip, shown, found, method, folder, progress)
        page.write(folder / REVIEW, progress)
        exported = None
        if format is not None and len(found):
            exported = export(
                clip, found, folder / DATASET, format, masks=outlines, progress=progress
            )

    seconds = time.perf_counter() - began
    entries = [asdict(entry) for entry in objects]
    facts: dict[str, object] = {"method": method, "seconds": round(seconds, 2), "objects": entries}
    if box is not None and clip.path is not None:
        facts["followed_in_sha256"] = digest_of(clip.path)  # So that a batch knows to keep it.
    results.finish(**facts)
    return Report(folder, found, objects, seconds, exported, edited)


def _model_name(id: int) -> str:
    return f"{MODELS}/{id}.vgm"


def _shown(
    frames: Iterable[Frame],
    clip: Video,
    sightings: Iterable[list[Sighting]],
    page: Page,
    folder: Path,
) -> Generator[Frame]:
    """The same frames, once they are in the preview and the page."""
    size = view_size(clip.size)
    with preview_writer(folder / PREVIEW, clip, sightings) as preview, page.filming() as film:
        for frame in frames:
            view = resize(frame.image, size)
            preview(frame.number, view)
            film(frame, view)
            yield frame


def _learn_all(
    clip: Video,
    frames: Iterable[Frame],
    found: Detections,
    method: Method,
    folder: Path,
    progress: Progress,
) -> list[FoundObject]:
    make_folder(folder / MODELS)
    rows = found.by_id()
    learners: dict[int, Learner[Model]] = {
        id: PcaLearner(own.label[0], method, expected=len(own)) for id, own in rows.items()
    }
    objects = []
    for id, model in learn_each(clip, found, learners, progress, first_pass=frames):
        own, name = rows[id], _model_name(id)
        model.save(folder / name)
        first, last = own.frame[[0, -1]].tolist()
        score, recall = round(float(own.score.mean()), 3), round(model.check.recall, 3)
        objects.append(FoundObject(id, first, last, len(own), score, name, recall))
    return sorted(objects, key=lambda entry: entry.id)
