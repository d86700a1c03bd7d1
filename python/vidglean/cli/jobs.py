"""The commands that do the whole job."""

from pathlib import Path
from typing import Any

from click import command, option

import vidglean as vg
from vidglean.choices import FormatName
from vidglean.cli import display, options, results
from vidglean.cli.display import progress_bar
from vidglean.io.atomic import refuse_to_overwrite


@command()
@options.path("-o --output", "DIR", "Where the results go.", default="vidglean-demo")
def demo(output: Path) -> None:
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


@command(epilog=options.VIDEO_HELP)
@options.videos
@options.folder
@options.hints
@option("--format", type=options.FORMATS, help="Also export one data set, into DIR/dataset.")
@options.method
@options.frames
@options.workers
def run(
    videos: tuple[Path, ...],
    output: Path,
    box: tuple[str, ...],
    boxes: Path | None,
    format: FormatName | None,
    jobs: int | None,
    scheduler: str | None,
    **settings: Any,
) -> None:
    """Discover objects, or follow --box, and learn each.

    Several videos, or a folder of them, go to DIR/NAME each. Started again, a batch keeps what was
    finished.
    """
    from vidglean.io.result_folder import BOXES, DATASET

    batch = results.is_batch(videos, jobs, scheduler)
    if boxes is not None:
        in_batch = [f"*/{BOXES}", f"*/{BOXES}.partial"] * batch
        for written in (BOXES, f"{BOXES}.partial", f"{DATASET}/**/gt.txt", *in_batch):
            for path in output.glob(written):
                refuse_to_overwrite(path, boxes)
    hint = options.hint(box, boxes)
    if not batch:
        report = vg.run(videos[0], output, hint, format=format, progress=progress_bar, **settings)
        display.show_report(report)
        return
    with results.executor_of(scheduler) as executor:
        settings |= {"jobs": jobs, "executor": executor, "on_done": display.show_outcome}
        outcomes = vg.run_batch(videos, output, hint, **settings)
    display.show_batch(outcomes, output, reviewed=True)
    done = [outcome for outcome in outcomes if outcome.boxes]
    if format is not None and done:
        runs = [run for outcome in done for run in vg.read_runs(outcome.folder)]
        results.export_runs(runs, output / DATASET, format)
    results.require_success(outcomes)


COMMANDS = demo, run
