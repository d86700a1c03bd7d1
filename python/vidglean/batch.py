"""Many videos, each into a folder of its own, on any executor, and resumed where it broke off."""

import functools
import hashlib
import json
import pickle
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from numpy.typing import ArrayLike

import vidglean
from vidglean import cores
from vidglean.choices import Method, is_paper
from vidglean.data.detections import Detections
from vidglean.errors import InputError, message_of
from vidglean.io.atomic import PathLike, make_folder
from vidglean.io.batch_inputs import folders_for, videos_in
from vidglean.io.result_folder import BOXES, ResultFolder, digest_of
from vidglean.io.tables import keeping_partial
from vidglean.io.video import Video
from vidglean.job import fill
from vidglean.learning.detector import Detector
from vidglean.learning.protocols import Finder
from vidglean.pipeline.detection import detect
from vidglean.pipeline.tracking import checked_hint
from vidglean.primitives.conversion import integer
from vidglean.views.review import Typed
from vidglean.workers import Processes

type Job = Callable[[Video, Path, Typed], Path | None]
"""Fills a `ResultFolder` from a video, and returns where it kept a table that had been edited."""


class Outcome(NamedTuple):
    """What became of one video of a batch."""

    video: Path
    folder: Path
    boxes: int = 0
    reused: bool = False
    """An earlier batch had done it, from the same bytes and with the same options."""
    error: str | None = None
    edited_boxes: Path | None = None
    """See `Report`."""


def run_batch(
    videos: PathLike | Iterable[PathLike],
    output: PathLike,
    box: ArrayLike | Detections | None = None,
    *,
    at: int | None = None,
    method: Method = "default",
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    on_done: Callable[[Outcome], object] | None = None,
) -> list[Outcome]:
    """Do `run` on each video, into ``output/NAME``. One that fails does not stop the rest.

    Called again, it keeps the folders that are complete, unless their video or the options changed.

    Parameters
    ----------
    videos
        Files, folders of videos, or folders of images.
    jobs
        How many videos are worked on at once: by default one for each core. Each has a process,
        so a script needs the ``if __name__ == "__main__"`` guard of `multiprocessing`.
    executor
        Runs the videos in place of those processes, on one core each. It must see the same files.
    on_done
        Called with each video's outcome, as soon as it is known.

    The other parameters are those of `run`.

    Returns
    -------
    An outcome for each video, in their order. Look at its `error`.
    """
    is_paper(method)
    hint = checked_hint(box, at)
    given = [row[:5] for row in hint] if isinstance(hint, Detections) else hint
    options = {"job": "run", "box": given, "at": at, "method": method}
    job = functools.partial(_run, box=box, at=at, method=method)
    return _each(job, options, videos, output, (start, stop, step), jobs, executor, on_done)


def detect_batch(
    videos: PathLike | Iterable[PathLike],
    models: Finder | Sequence[Finder],
    output: PathLike,
    *,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    on_done: Callable[[Outcome], object] | None = None,
) -> list[Outcome]:
    """Do `detect` on each video, into ``output/NAME/boxes.csv``. See `run_batch`."""
    Detector(models)  # Bad models are one error, not one for each video.
    options = {"job": "detect", "models": hashlib.sha256(pickle.dumps(models)).hexdigest()}
    job = functools.partial(_detect, models=models)
    return _each(job, options, videos, output, (start, stop, step), jobs, executor, on_done)


def _detect(clip: Video, folder: Path, _: Typed, models: Finder | Sequence[Finder]) -> Path | None:
    results = ResultFolder(folder)
    results.prepare()
    with keeping_partial(folder / BOXES):
        edited = results.begin(clip, detect(clip, models))
    results.finish()
    return edited


def _run(
    clip: Video,
    folder: Path,
    typed: Typed,
    box: ArrayLike | Detections | None,
    at: int | None,
    method: Method,
) -> Path | None:
    return fill(clip, folder, typed, box, at, method).edited_boxes


class _Task(NamedTuple):
    """All that a worker is sent. The paths are absolute, since it may start anywhere."""

    job: Job
    video: Path
    folder: Path
    typed: Typed
    frames: tuple[int, int | None, int]
    options: str
    discovers: bool
    cores: int


def _each(
    job: Job,
    options: Mapping[str, object],
    videos: PathLike | Iterable[PathLike],
    output: PathLike,
    frames: tuple[int | None, int | None, int | None],
    jobs: int | None,
    executor: Executor | None,
    on_done: Callable[[Outcome], object] | None,
) -> list[Outcome]:
    if jobs is not None and executor is not None:
        raise InputError("the executor decides how many videos run at once: leave out jobs")
    paths = videos_in(videos)
    folders = folders_for(paths, Path(output))
    jobs = min(cores.count() if jobs is None else integer("jobs", jobs, 1), len(paths))
    share = 1 if executor else max(cores.count() // jobs, 1)
    span = Video([], *frames)  # A bad option is one error, not one for each video.
    checked = span.start, span.stop, span.step
    settings = json.dumps([options, checked], default=int)
    discovers = options["job"] == "run" and options["box"] is None
    tasks = [
        _Task(
            job,
            path.absolute(),
            folder.absolute(),
            Typed(path, folder),
            checked,
            settings,
            discovers,
            share,
        )
        for path, folder in zip(paths, folders, strict=True)
    ]
    make_folder(Path(output))
    outcomes = {}
    with ExitStack() as stack:
        if executor is None and jobs > 1:
            executor = stack.enter_context(Processes(jobs))
        for place, outcome in stack.enter_context(closing(_finishing(tasks, executor))):
            outcomes[place] = outcome._replace(video=paths[place], folder=folders[place])
            if on_done is not None:
                on_done(outcomes[place])
    return [outcomes[place] for place in range(len(tasks))]


def _finishing(tasks: list[_Task], executor: Executor | None) -> Generator[tuple[int, Outcome]]:
    """Each task's place and outcome, as it ends."""
    if executor is None:
        yield from enumerate(map(_attempt, tasks))
        return
    # The longest begin first, so that no core is left alone with one at the end.
    order = sorted(range(len(tasks)), key=lambda place: -_bytes_of(tasks[place].video))
    places = {executor.submit(_attempt, tasks[place]): place for place in order}
    try:
        for future in as_completed(places):
            task, error = tasks[places[future]], future.exception()
            yield places[future], future.result() if error is None else _failure(task, error)
    finally:
        for future in places:
            future.cancel()


def _bytes_of(video: Path) -> int:
    return video.stat().st_size if video.exists() else 0


def _attempt(task: _Task) -> Outcome:
    try:
        with cores.share(task.cores):
            return _unless_done(task)
    except Exception as error:  # Whatever one video causes, the rest go on.
        return _failure(task, error)


def _unless_done(task: _Task) -> Outcome:
    clip, results = Video(task.video, *task.frames), ResultFolder(task.folder)
    digest, report = digest_of(task.video), results.report()
    request = json.dumps([vidglean.__version__, task.options, digest])
    key = hashlib.sha256(request.encode()).hexdigest()
    if "request_sha256" in report:
        reused = report["request_sha256"] == key
    else:  # Someone who pointed at an object in this video alone knew better than discovery.
        reused = task.discovers and report.get("followed_in_sha256") == digest
    edited = None
    if not reused:
        edited = task.job(clip, task.folder, task.typed)
        results.add_to_report(request_sha256=key)
    elif report["video"] != str(task.video):  # The footage has moved.
        results.add_to_report(video=str(task.video))
    return Outcome(task.video, task.folder, results.report()["boxes"], reused, None, edited)


def _failure(task: _Task, error: BaseException) -> Outcome:
    message = message_of(error)
    named = message if str(task.video) in message else f"{task.video}: {message}"
    return Outcome(task.video, task.folder, error=named)
