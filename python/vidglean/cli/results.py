"""What commands share in saving their results: of one video, of a batch, and as a data set."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import vidglean as vg
from vidglean.choices import FormatName
from vidglean.cli import display
from vidglean.errors import InputError
from vidglean.io.atomic import refuse_to_overwrite

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from vidglean.io.result_folder import Run


def save_found(
    find: Callable[[], vg.Detections], output: Path, inputs: list[Path], if_none: str = ""
) -> None:
    from vidglean.io.tables import keeping_partial

    refuse_to_overwrite(output, *inputs)
    with keeping_partial(output, *inputs):
        found = find()
    vg.write_boxes(output, found)
    display.show_found(found, output, if_none)


def is_batch(videos: tuple[Path, ...], jobs: int | None, scheduler: str | None) -> bool:
    """Whether each video's results go into a folder of its own."""
    from vidglean.io.batch_inputs import holds_videos
    from vidglean.primitives.conversion import integer

    if jobs is not None:
        integer("jobs", jobs, 1)
    return len(videos) > 1 or scheduler is not None or holds_videos(videos[0])


@contextmanager
def executor_of(scheduler: str | None) -> Iterator[Executor | None]:
    from vidglean.workers import dask_executor

    with nullcontext() if scheduler is None else dask_executor(scheduler) as executor:
        yield executor


def require_success(outcomes: list[vg.Outcome]) -> None:
    if failed := [outcome for outcome in outcomes if outcome.error]:
        causes = "".join(f"\n  {outcome.error}" for outcome in failed)
        raise InputError(
            f"{len(failed)} of {display.counted(len(outcomes), 'video')} failed:{causes}"
        )


def export_runs(
    runs: list[Run], output: Path, format: FormatName, masks: bool = True, **settings: Any
) -> None:
    from vidglean.io.export.formats import format_named

    videos, tables, folders = zip(*runs, strict=True)
    outlined = masks and format_named(format).outlines and all(folders)
    settings |= {"masks": folders if outlined else None, "progress": display.progress_bar}
    display.show_exported(vg.export(videos, tables, output, format, **settings))
