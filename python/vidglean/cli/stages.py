"""A command for each stage."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

import vidglean as vg
from vidglean.cli import display, options
from vidglean.cli.display import progress_bar
from vidglean.cli.options import MeasureChoice, MethodChoice
from vidglean.errors import InputError
from vidglean.io.atomic import refuse_to_overwrite


def discover(
    video: options.Video,
    output: options.Table,
    masks: options.Masks = None,
    method: options.Method = MethodChoice.default,
    start: options.Start = 0,
    stop: options.Stop = None,
    step: options.Step = 1,
) -> None:
    """Find the objects that move, with no hint."""
    clip = vg.Video(video, start, stop, step)
    _save(
        lambda: vg.discover(clip, method=method.value, masks=masks, progress=progress_bar),
        output,
        [video],
        display.NOTHING_MOVES,
    )


def track(
    video: options.Video,
    output: options.Table,
    box: options.Box = None,
    at: options.At = None,
    boxes: options.Keys = None,
    masks: options.Masks = None,
    method: options.Method = MethodChoice.default,
    start: options.Start = 0,
    stop: options.Stop = None,
    step: options.Step = 1,
) -> None:
    """Follow objects from their boxes."""
    clip, hint = vg.Video(video, start, stop, step), options.hint(box, boxes)
    if hint is None:
        raise InputError("say what to follow with --box X,Y,W,H or --boxes CSV")
    _save(
        lambda: vg.track(
            clip, hint, at=at, method=method.value, masks=masks, progress=progress_bar
        ),
        output,
        [video, boxes or video],
    )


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
    display.show_model(model, output)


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
                f"{path} was learned by the {loaded.method} method: learn it again with --method {method}"
            )
    if measure or robust:
        models = [each.using(measure.value if measure else None, robust=robust) for each in models]
    clip = vg.Video(video, start, stop, step)
    _save(
        lambda: vg.detect(clip, models, progress=progress_bar),
        output,
        [video, *model],
        display.NOTHING_DETECTED,
    )


def _save(
    find: Callable[[], "vg.Detections"], output: Path, inputs: list[Path], if_none: str = ""
) -> None:
    from vidglean.io.tables import keeping_partial

    refuse_to_overwrite(output, *inputs)
    with keeping_partial(output):
        found = find()
    vg.write_boxes(output, found)
    display.show_found(found, output, if_none)
