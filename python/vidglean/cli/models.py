"""The commands that make and use models."""

from pathlib import Path
from typing import Annotated

from typer import Option

import vidglean as vg
from vidglean.cli import display, options
from vidglean.cli.display import progress_bar
from vidglean.cli.options import MeasureChoice, MethodChoice
from vidglean.cli.results import save_found
from vidglean.errors import InputError
from vidglean.io.atomic import refuse_to_overwrite


def learn(
    video: options.Video,
    boxes: Annotated[Path, Option(metavar="CSV", help="The object's boxes in VIDEO.")],
    output: Annotated[Path, Option("-o", "--output", metavar="VGM", help="Where the model goes.")],
    id: Annotated[int | None, Option(metavar="N", help="The object, if there are several.")] = None,
    label: Annotated[str | None, Option(metavar="NAME", help="What `detect` calls it.")] = None,
    method: options.Method = MethodChoice.default,
    start: options.Start = 0,
    stop: options.Stop = None,
    step: options.Step = 1,
) -> None:
    """Learn a model of one object from its boxes."""
    refuse_to_overwrite(output, video, boxes)
    clip, rows = vg.Video(video, start, stop, step), vg.read_boxes(boxes)
    model = vg.learn(clip, rows, id=id, label=label, method=method.value, progress=progress_bar)
    model.save(output)
    _show_model(model, output)


def detect(
    video: options.Video,
    model: Annotated[list[Path], Option(metavar="VGM", help="A model. Repeat it for more.")],
    output: options.Table,
    method: Annotated[
        MethodChoice | None, Option(help="Check that the models were learned by this method.")
    ] = None,
    measure: Annotated[
        MeasureChoice | None,
        Option(help="For the paper's models: reconstruction error, or distance in eigenspace."),
    ] = None,
    robust: Annotated[
        bool,
        Option("--robust", help="For the paper's models: project from the half that fits best."),
    ] = False,
    start: options.Start = 0,
    stop: options.Stop = None,
    step: options.Step = 1,
) -> None:
    """Find learned objects, in each frame alone."""
    models = [vg.Model.load(path) for path in model]
    for path, loaded in zip(model, models, strict=True):
        if method not in (None, loaded.method):
            raise InputError(
                f"{path} was learned by the {loaded.method} method: "
                f"learn it again with --method {method}"
            )
    if measure or robust:
        models = [each.using(measure.value if measure else None, robust=robust) for each in models]
    clip = vg.Video(video, start, stop, step)
    save_found(
        lambda: vg.detect(clip, models, progress=progress_bar),
        output,
        [video, *model],
        display.NOTHING_DETECTED,
    )


def _show_model(model: "vg.Model", output: Path) -> None:
    print(f"The model is in {output}")
    print(
        f"On frames held out of training it finds the object in {model.check.recall:.0%}, "
        f"with {model.check.false_boxes:.2f} other boxes a frame."
    )


COMMANDS = learn, detect
