"""The commands that make and use models."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import Choice, argument, command, option

import vidglean as vg
from vidglean.cli import display, options, results
from vidglean.cli.display import counted, progress_bar
from vidglean.errors import InputError
from vidglean.io.atomic import refuse_to_overwrite, write_bytes

if TYPE_CHECKING:
    from vidglean.learning.appearance import Measure

WEAK_RECALL = 0.5


@command(epilog=options.VIDEO_HELP)
@options.video
@options.path("--boxes", "CSV", "The object's boxes in VIDEO.", required=True)
@options.output("VGM", "Where the model goes.")
@options.number("--id", "The object, if there are several.")
@option("--label", metavar="NAME", help="What `detect` calls it.")
@options.path("--update", "VGM", "Add VIDEO to this model. It may be -o too.")
@option("--method", type=options.METHODS, help="'paper' does exactly what the paper says.")
@options.frames
def learn(video: Path, boxes: Path, output: Path, update: Path | None, **settings: Any) -> None:
    """Learn a model of one object from its boxes."""
    refuse_to_overwrite(output, video, boxes)
    earlier = vg.Model.load(update) if update else None
    model = vg.learn(video, vg.read_boxes(boxes), update=earlier, progress=progress_bar, **settings)
    model.save(output)
    print(f"The model is in {output}")
    _show_check(model)


@command(epilog=options.VIDEO_HELP)
@options.videos
@options.path("--model", "VGM", "A model. Repeat it for more.", multiple=True, required=True)
@options.output("CSV", "Where the boxes go. For several videos, a folder DIR.")
@option("--method", type=options.METHODS, help="Check that the models were learned by it.")
@option(
    "--measure",
    type=Choice(["error", "distance"]),
    help="For the paper's models: reconstruction error, or distance in eigenspace.",
)
@option(
    "--robust/--no-robust",
    default=None,
    help="Project from the part that fits best. On, but for the paper's models.",
)
@options.frames
@options.workers
def detect(
    videos: tuple[Path, ...],
    model: tuple[Path, ...],
    output: Path,
    method: str | None,
    measure: Measure | None,
    robust: bool | None,
    jobs: int | None,
    scheduler: str | None,
    **frames: Any,
) -> None:
    """Find learned objects, in each frame alone.

    Several videos go to DIR/NAME/boxes.csv each. Started again, a batch keeps what was finished.
    """
    models = [_load(path, method).using(measure, robust=robust) for path in model]
    if not results.is_batch(videos, jobs, scheduler):
        results.save_found(
            lambda: vg.detect(videos[0], models, progress=progress_bar, **frames),
            output,
            [*videos, *model],
            display.NOTHING_DETECTED,
        )
        return
    with results.executor_of(scheduler) as executor:
        outcomes = vg.detect_batch(
            videos,
            models,
            output,
            jobs=jobs,
            executor=executor,
            on_done=display.show_outcome,
            **frames,
        )
    display.show_batch(outcomes, output, reviewed=False)
    results.require_success(outcomes)


@command()
@argument("model", type=options.PATH)
@options.output("PNG", "Where a picture of its mean, eigenimages and patches goes.", required=False)
def show(model: Path, output: Path | None) -> None:
    """Describe a .vgm model, and draw it."""
    import cv2

    from vidglean.views.model_sheet import model_sheet

    loaded = vg.Model.load(model)
    if output is not None:
        refuse_to_overwrite(output, model)
        if output.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise InputError(f"{output}: the picture's name must end in .png or .jpg")
        write_bytes(output, cv2.imencode(output.suffix, model_sheet(loaded))[1].tobytes())
        print(f"The picture is in {output}")
    vectors = counted(len(loaded.appearance.eigenspace.basis), "eigenvector")
    print(
        f"{loaded.label!r}, by the {loaded.method} method: {vectors}, learned at "
        f"{loaded.sides[0]:.0f} to {loaded.sides[1]:.0f} pixels a side."
    )
    _show_check(loaded)


def _load(path: Path, method: str | None) -> vg.Model:
    model = vg.Model.load(path)
    if method not in (None, model.method):
        raise InputError(
            f"{path} was learned by the {model.method} method: learn it with --method {method}"
        )
    return model


def _show_check(model: vg.Model) -> None:
    check = model.check
    if not check.frames:
        print("With a single box, no frame could be held out to check it.")
        return
    print(
        f"Held out in time, it found the object in {check.recall:.0%} of "
        f"{counted(check.frames, 'frame')}, with {check.false_boxes:.2f} other boxes a frame. "
        f"The object fits {check.typical:.2f}; the threshold is {check.threshold:.2f}."
    )
    if check.recall < WEAK_RECALL:
        print(
            "Its looks change much, or its boxes are off: check them, or add video with --update."
        )


COMMANDS = learn, detect, show
