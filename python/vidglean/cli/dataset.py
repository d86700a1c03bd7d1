"""The commands that check boxes and make a data set of them."""

import json
from pathlib import Path
from typing import Any

from click import Choice, argument, command, option

import vidglean as vg
from vidglean.choices import Split, words
from vidglean.cli import display, options, results
from vidglean.cli.display import progress_bar
from vidglean.errors import InputError


@command(epilog=options.VIDEO_HELP)
@options.video
@options.output("HTML", "Where the page goes.")
@options.path("--boxes", "CSV", "The boxes to check.")
@options.frames
def review(video: Path, output: Path, boxes: Path | None, **frames: Any) -> None:
    """Write a page in which to correct boxes, or to draw the first."""
    vg.review(vg.Video(video, **frames), boxes, output, progress=progress_bar)
    print(f"Open {output} in a browser")


@command()
@options.videos
@option("--format", type=options.FORMATS, required=True, help="mot and cvat are not split.")
@options.folder
@options.path("--boxes", "CSV", "Once for each VIDEO, in order.", multiple=True)
@options.path("--masks", "DIR", "Polygons for coco and yolo. Once for each VIDEO.", multiple=True)
@option("--no-masks", is_flag=True, help="From a run's folder, take the boxes alone.")
@option("--val", type=float, metavar="SHARE", help="The share for validation.  [default: 0.2]")
@option(
    "--split",
    type=Choice(words(Split)),
    default="auto",
    help="Hold out whole videos, or blocks of time.",
)
@option("--gap", type=float, metavar="SECONDS", help="Left out round each block of time.")
@option("--thin", default=0.0, metavar="CHANGE", help="Skip frames that change less. Try 0.05.")
@option("--keep-lost", is_flag=True, help="Keep frames in which one of the objects was lost.")
@options.frames
def export(
    videos: tuple[Path, ...],
    output: Path,
    boxes: tuple[Path, ...],
    masks: tuple[Path, ...],
    no_masks: bool,
    **settings: Any,
) -> None:
    """Write videos and their boxes as one data set.

    Without --boxes, each VIDEO is a folder that `run` wrote, which knows its videos, boxes and
    masks.
    """
    if masks and (no_masks or not boxes):
        raise InputError("--masks goes with --boxes, and without --no-masks")
    if boxes:
        settings |= {"masks": masks or None, "progress": progress_bar}
        display.show_exported(vg.export(videos, boxes, output, **settings))
    else:
        runs = [run for folder in videos for run in vg.read_runs(folder)]
        results.export_runs(runs, output, masks=not no_masks, **settings)


@command()
@argument("found", type=options.PATH)
@argument("true", type=options.PATH)
@option("--iou", default=0.5, metavar="SHARE", help="The overlap of a right box.  [default: 0.5]")
@option("--by-label", is_flag=True, help="A right box must have the true label too.")
@option("--sparse", is_flag=True, help="Score only the frames on which TRUE has a box.")
@option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
def evaluate(found: Path, true: Path, as_json: bool, **settings: Any) -> None:
    """Score boxes against true ones.

    FOUND and TRUE are tables of boxes, or MOT text. It gives precision, recall, F1, AP and IDF1.
    """
    result = vg.evaluate(vg.read_boxes(found), vg.read_boxes(true), **settings)
    if as_json:
        print(json.dumps(result._asdict()))
    else:
        display.show_evaluation(result)


COMMANDS = review, export, evaluate
