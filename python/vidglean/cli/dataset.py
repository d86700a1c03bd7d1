"""The commands that check boxes and make a data set of them."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import vidglean as vg
from vidglean.cli import display, options, results
from vidglean.cli.display import progress_bar
from vidglean.cli.options import FormatChoice, SplitChoice
from vidglean.errors import InputError


def review(
    video: options.Video,
    output: Annotated[Path, Option("-o", "--output", metavar="HTML", help="Where the page goes.")],
    boxes: Annotated[Path | None, Option(metavar="CSV", help="The boxes to check.")] = None,
    start: options.Start = 0,
    stop: options.Stop = None,
    step: options.Step = 1,
) -> None:
    """Write a page in which to correct boxes, or to draw the first."""
    vg.review(vg.Video(video, start, stop, step), boxes, output, progress=progress_bar)
    print(f"Open {output} in a browser")


def export(
    videos: Annotated[
        list[Path], Argument(metavar="VIDEO...", help="Videos, or folders that `run` wrote.")
    ],
    format: Annotated[FormatChoice, Option(help="mot and cvat hold whole videos, unsplit.")],
    output: options.Folder,
    boxes: Annotated[
        list[Path] | None, Option(metavar="CSV", help="Once for each VIDEO, in order.")
    ] = None,
    masks: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="Polygons for coco and yolo. Once for each VIDEO, in order."),
    ] = None,
    no_masks: Annotated[
        bool, Option("--no-masks", help="From a run's folder, take the boxes alone.")
    ] = False,
    val: Annotated[
        float | None, Option(metavar="SHARE", help="The share for validation.  [default: 0.2]")
    ] = None,
    split: Annotated[
        SplitChoice, Option(help="Hold out whole videos, or blocks of time.")
    ] = SplitChoice.auto,
    gap: Annotated[
        float | None, Option(metavar="SECONDS", help="Left out round each block of time.")
    ] = None,
    thin: Annotated[
        float, Option(metavar="CHANGE", help="Leave out frames that change less. Try 0.05.")
    ] = 0,
    keep_lost: Annotated[
        bool, Option("--keep-lost", help="Keep frames in which one of the objects was lost.")
    ] = False,
    start: Annotated[int | None, options.START] = None,
    stop: options.Stop = None,
    step: Annotated[int | None, options.STEP] = None,
) -> None:
    """Write videos and their boxes as one data set.

    Without --boxes, each VIDEO is a folder that `run` wrote, which knows its videos, boxes and
    masks.
    """
    settings: dict[str, Any] = {
        "val": val,
        "split": split.value,
        "gap": gap,
        "thin": thin,
        "keep_lost": keep_lost,
        "start": start,
        "stop": stop,
        "step": step,
    }
    if masks and (no_masks or not boxes):
        raise InputError("--masks goes with --boxes, and without --no-masks")
    if boxes:
        settings |= {"masks": masks or None, "progress": progress_bar}
        display.show_exported(vg.export(videos, boxes, output, format.value, **settings))
    else:
        runs = [run for folder in videos for run in vg.read_runs(folder)]
        results.export_runs(runs, output, format.value, not no_masks, **settings)


def evaluate(
    found: Annotated[Path, Argument(metavar="FOUND", help="A table of boxes, or MOT text.")],
    true: Annotated[Path, Argument(metavar="TRUE", help="The true boxes, likewise.")],
    iou: Annotated[float, Option(metavar="SHARE", help="The overlap of a right box.")] = 0.5,
    by_label: Annotated[
        bool, Option("--by-label", help="A right box must have the true label too.")
    ] = False,
    sparse: Annotated[
        bool, Option("--sparse", help="Score only the frames on which TRUE has a box.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of a table.")] = False,
) -> None:
    """Score boxes against true ones: precision, recall, F1, AP and IDF1."""
    result = vg.evaluate(
        vg.read_boxes(found), vg.read_boxes(true), iou=iou, by_label=by_label, sparse=sparse
    )
    if as_json:
        print(json.dumps(result._asdict()))
    else:
        display.show_evaluation(result)


COMMANDS = review, export, evaluate
