"""What the commands print. Progress goes to standard error, and only on a terminal."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vidglean import Detections, Evaluation, Exported, Outcome, Report
    from vidglean.data.frames import Frame

NOTHING_MOVES = "Nothing was seen to move. To follow an object all the same, give --box X,Y,W,H."
NOTHING_DETECTED = (
    "Nothing was detected. A model knows the views that it was shown: learn from more."
)
MOST_ROWS = 20


def progress_bar(frames: Iterable[Frame], task: str, total: int | None) -> Iterable[Frame]:
    if not sys.stderr.isatty():
        return frames
    from rich.console import Console
    from rich.progress import track

    return track(frames, task, total, console=Console(stderr=True), transient=True)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "es" if noun.endswith("x") else "s")


def show_found(found: Detections, output: Path, if_none: str = "") -> None:
    objects = counted(len(set(found.id.tolist())), "object")
    # A table that is piped on must stay a table.
    file = sys.stdout if output.is_file() else sys.stderr
    print(f"{counted(len(found), 'box')} of {objects} in {output}", file=file)
    if not len(found):
        print(if_none, file=file)


def show_report(report: Report) -> None:
    from rich.console import Console
    from rich.table import Table

    if report.objects:
        table = Table("object", "frames", "boxes", "score", "model", "held-out recall", box=None)
        for entry in sorted(report.objects, key=lambda entry: -entry.boxes)[:MOST_ROWS]:
            frames = f"{entry.first_frame}-{entry.last_frame}"
            table.add_row(
                str(entry.id),
                frames,
                str(entry.boxes),
                f"{entry.mean_score:.2f}",
                entry.model,
                f"{entry.held_out_recall:.0%}",
            )
        Console().print(table)
        if len(report.objects) > MOST_ROWS:
            print(f" and {len(report.objects) - MOST_ROWS} more in report.json")
    else:
        print(NOTHING_MOVES)
    print(
        f"{counted(len(report.objects), 'object')} in {report.seconds:.1f} s. "
        f"In {report.folder}: boxes.csv, masks/, models/, preview.mp4, report.json"
    )
    _show_edited(report.edited_boxes)
    if report.dataset is not None:
        show_exported(report.dataset)
    print(f"To check or draw boxes, open {report.folder / 'review.html'}")


def _show_edited(kept: Path | None) -> None:
    if kept is not None:
        print(f"The boxes.csv that stood there was someone's work, and is now {kept}")


def show_outcome(outcome: Outcome) -> None:
    state = "failed" if outcome.error else "kept" if outcome.reused else "done"
    where = "" if outcome.error else f": {counted(outcome.boxes, 'box')} in {outcome.folder}"
    print(f"{state:6} {outcome.video}{where}", flush=True)
    _show_edited(outcome.edited_boxes)


def show_batch(outcomes: list[Outcome], output: Path, reviewed: bool = False) -> None:
    done = [outcome for outcome in outcomes if not outcome.error]
    kept = sum(outcome.reused for outcome in done)
    earlier = f", {kept} of them from an earlier run" * bool(kept)
    print(f"Finished {len(done)} of {counted(len(outcomes), 'video')}{earlier}")
    if reviewed and done:
        print(f"To check the boxes, open each {output / 'NAME' / 'review.html'}")


def show_exported(result: Exported) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    splits = sorted(result.images)
    table = Table("", *(splits if result.split_by else ["all"]), box=None)
    table.add_row("images", *(str(result.images[split]) for split in splits))
    for name in result.classes[:MOST_ROWS]:
        table.add_row(Text(f"{name} boxes"), *(str(result.boxes[split, name]) for split in splits))
    Console().print(table)
    for count, noun, fate in (
        (result.lost, "frame", "left out, where an object was lost (--keep-lost keeps them)"),
        (result.between, "frame", "left out between training and validation"),
        (result.thinned, "frame", "left out as near duplicates"),
        (result.outside, "box", "left out, being outside the frame"),
        (result.unmasked, "box", "with no mask that fits, outlined as a rectangle"),
    ):
        if count:
            print(counted(count, noun), fate)
    if untrained := [name for name in result.classes if not result.boxes["train", name]]:
        print(f"Training has no box of: {', '.join(untrained)}. Add video, or lower --val.")
    split = f", split by {result.split_by}" if result.split_by else ", with nothing held out"
    print(f"The data set is in {result.folder}{split}")


def show_evaluation(result: Evaluation) -> None:
    names = "precision", "recall", "F1", "AP", "AP50", "AP75", "IDF1"
    print("  ".join(f"{name:>6}" for name in names))
    print("  ".join(f"{v:>{max(len(name), 6)}.3f}" for name, v in zip(names, result, strict=False)))
    print(f"{result.right} right of {counted(result.found, 'box')} found; {result.true} are true")
