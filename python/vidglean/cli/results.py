"""Saves what a stage finds, and says where it is."""

from collections.abc import Callable
from pathlib import Path

import vidglean as vg
from vidglean.cli import display
from vidglean.io.atomic import refuse_to_overwrite


def save_found(
    find: Callable[[], "vg.Detections"], output: Path, inputs: list[Path], if_none: str = ""
) -> None:
    from vidglean.io.tables import keeping_partial

    refuse_to_overwrite(output, *inputs)
    with keeping_partial(output):
        found = find()
    vg.write_boxes(output, found)
    display.show_found(found, output, if_none)
