"""The commands that do the whole job."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import vidglean as vg
from vidglean.cli import display, options
from vidglean.cli.display import progress_bar
from vidglean.cli.options import FormatChoice, MethodChoice
from vidglean.io.atomic import refuse_to_overwrite

if TYPE_CHECKING:
    from vidglean.io.export.formats import FormatName


def demo(output: options.Folder = Path("vidglean-demo")) -> None:
    """Do `run` on a generated scene, and score the result."""
    from vidglean.io.encoder import write_video

    scene = vg.Scene()
    write_video(output / "scene.mp4", scene, scene.size, scene.fps, crf=18)
    report = vg.run(output / "scene.mp4", output, progress=progress_bar)
    truth = scene.truth()
    vg.write_boxes(output / "truth.csv", truth)
    display.show_report(report)
    precision, recall, f1 = vg.evaluate(report.detections, truth)[:3]
    print(f"Against the scene's truth: f1 {f1:.2f}, precision {precision:.2f}, recall {recall:.2f}")


def run(
    video: options.Video,
    output: options.Folder,
    box: options.Box = None,
    at: options.At = None,
    boxes: options.Keys = None,
    format: Annotated[
        FormatChoice | None, Option(help="Also export a data set, into DIR/dataset.")
    ] = None,
    method: options.Method = MethodChoice.default,
    start: options.Start = 0,
    stop: options.Stop = None,
    step: options.Step = 1,
) -> None:
    """Discover objects, or follow --box, and learn a model of each."""
    if boxes is not None:
        for written in ("boxes.csv", "boxes.csv.partial", "dataset/gt/gt.txt"):
            refuse_to_overwrite(output / written, boxes)
    clip, hint = vg.Video(video, start, stop, step), options.hint(box, boxes)
    name: FormatName | None = None if format is None else format.value
    display.show_report(
        vg.run(clip, output, hint, at=at, format=name, method=method.value, progress=progress_bar)
    )


COMMANDS = demo, run
