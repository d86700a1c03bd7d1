"""The commands that make and use models."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import vidglean as vg
from vidglean.cli import display, options, results
from vidglean.cli.display import counted, progress_bar
from vidglean.cli.options import MeasureChoice, MethodChoice
from vidglean.errors import InputError
from vidglean.io.atomic import refuse_to_overwrite, write_bytes

WEAK_RECALL = 0.5


def learn(
    video: options.Video,
    boxes: Annotated[Path, Option(metavar="CSV", help="The object's boxes in VIDEO.")],
    output: Annotated[Path, Option("-o", "--output", metavar="VGM", help="Where the model goes.")],
    id: Annotated[int | None, Option(metavar="N", help="The object, if there are several.")] = None,
    label: Annotated[str | None, Option(metavar="NAME", help="What `detect` calls it.")] = None,
    update: Annotated[
        Path | None, Option(metavar="VGM", help="Add VIDEO to this model. It may be -o too.")
    ] = None,
    method: Annotated[
        MethodChoice | None, Option(help="'paper' does exactly what the paper describes.")
    ] = None,
    start: options.Start = 0,
    stop: options.Stop = None,
    step: options.Step = 1,
) -> None:
    """Learn a model of one object from its boxes."""
    refuse_to_overwrite(output, video, boxes)
    model = vg.learn(
        vg.Video(video, start, stop, step),
        vg.read_boxes(boxes),
        id=id,
        label=label,
        method=method.value if method else None,
        update=vg.Model.load(update) if update else None,
        progress=progress_bar,
    )
    model.save(output)
    print(f"The model is in {output}")
    _show_check(model)


def detect(
    videos: options.Videos,
    model: Annotated[list[Path], Option(metavar="VGM", help="A model. Repeat it for more.")],
    output: Annotated[
        Path,
        Option("-o", "--output", metavar="CSV", help="Where boxes go: for many videos, a folder."),
    ],
    method: Annotated[
        MethodChoice | None, Option(help="Check that the models were learned by this method.")
    ] = None,
    measure: Annotated[
        MeasureChoice | None,
        Option(help="For the paper's models: reconstruction error, or distance in eigenspace."),
    ] = None,
    robust: Annotated[
        bool | None,
        Option(help="Project from the part that fits best. On, but for the paper's models."),
    ] = None,
    start: options.Start = 0,
    stop: options.Stop = None,
    step: options.Step = 1,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Find learned objects, in each frame alone.

    Several videos go to DIR/NAME/boxes.csv each. Started again, a batch keeps what was finished.
    """
    models = [_load(path, method, measure, robust) for path in model]
    if not results.is_batch(videos, jobs, scheduler):
        clip = vg.Video(videos[0], start, stop, step)
        results.save_found(
            lambda: vg.detect(clip, models, progress=progress_bar),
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
            start=start,
            stop=stop,
            step=step,
            jobs=jobs,
            executor=executor,
            on_done=display.show_outcome,
        )
    display.show_batch(outcomes, output, reviewed=False)
    results.require_success(outcomes)


def show(
    model: Annotated[Path, Argument(metavar="MODEL", help="A .vgm file.")],
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="PNG", help="Where the picture goes.")
    ] = None,
) -> None:
    """Describe a model, and draw its mean, eigenimages and sample patches."""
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


def _load(
    path: Path, method: MethodChoice | None, measure: MeasureChoice | None, robust: bool | None
) -> "vg.Model":
    model = vg.Model.load(path)
    if method not in (None, model.method):
        raise InputError(
            f"{path} was learned by the {model.method} method: learn it with --method {method}"
        )
    return model.using(measure.value if measure else None, robust=robust)


def _show_check(model: "vg.Model") -> None:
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
