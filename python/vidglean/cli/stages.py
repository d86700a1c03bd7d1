"""The commands that find objects without a model."""

import vidglean as vg
from vidglean.cli import display, options
from vidglean.cli.display import progress_bar
from vidglean.cli.options import MethodChoice
from vidglean.cli.results import save_found
from vidglean.errors import InputError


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
    save_found(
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
    save_found(
        lambda: vg.track(
            clip, hint, at=at, method=method.value, masks=masks, progress=progress_bar
        ),
        output,
        [video, boxes or video],
    )


COMMANDS = discover, track
