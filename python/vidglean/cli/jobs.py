"""The commands that do the whole job."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import vidglean as vg
from vidglean.cli import display, options, results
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
    videos: options.Videos,
    output: options.Folder,
    box: options.Box = None,
    at: options.At = None,
    boxes: options.Keys = None,
    format: Annotated[
        FormatChoice | None, Option(help="Also export one data set, into DIR/dataset.")
    ] = None,
    method: options.Method = MethodChoice.default,
    start: options.Start = 0,
    stop: options.Stop = None,
    step: options.Step = 1,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Discover objects, or follow --box, and learn a model of each.

    Several videos go to DIR/NAME each. Started again, a batch keeps what was finished.
    """
    from vidglean.io.results import BOXES, DATASET

    batch = results.is_batch(videos, jobs, scheduler)
    if boxes is not None:
        in_batch = [f"*/{BOXES}", f"*/{BOXES}.partial"] * batch
        for written in (BOXES, f"{BOXES}.partial", f"{DATASET}/**/gt.txt", *in_batch):
            for path in output.glob(written):
                refuse_to_overwrite(path, boxes)
    hint = options.hint(box, boxes)
    name: FormatName | None = None if format is None else format.value
    settings: dict[str, Any] = {
        "at": at,
        "method": method.value,
        "start": start,
        "stop": stop,
        "step": step,
    }
    if not batch:
        report = vg.run(videos[0], output, hint, format=name, progress=progress_bar, **settings)
        display.show_report(report)
        return
    with results.executor_of(scheduler) as executor:
        settings |= {"jobs": jobs, "executor": executor, "on_done": display.show_outcome}
        outcomes = vg.run_batch(videos, output, hint, **settings)
    display.show_batch(outcomes, output, reviewed=True)
    done = [outcome for outcome in outcomes if outcome.boxes]
    if name is not None and done:
        runs = [run for outcome in done for run in vg.read_runs(outcome.folder)]
        results.export_runs(runs, output / DATASET, name)
    results.require_success(outcomes)


COMMANDS = demo, run
