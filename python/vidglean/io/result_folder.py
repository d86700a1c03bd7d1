"""A folder of results. Its report.json is written last, so a folder that has one is complete."""

import filecmp
import hashlib
import itertools
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import vidglean
from vidglean.data.detections import Detections
from vidglean.errors import InputError
from vidglean.io.atomic import PathLike, make_folder, remove_drafts, replacing, write_bytes
from vidglean.io.names import in_natural_order, is_image
from vidglean.io.tables import write_boxes
from vidglean.io.video import Video

BOXES, MASKS, MODELS, PREVIEW, REVIEW = "boxes.csv", "masks", "models", "preview.mp4", "review.html"
REPORT, DATASET = "report.json", "dataset"
UNFINISHED = ".vidglean-unfinished.json"
"""Stands in for the report while a job is at work, so that the next can tidy up after it."""

type Record = dict[str, Any]


class Run(NamedTuple):
    """A finished folder of `run`, with the video and the frames that it read."""

    video: Video
    boxes: Path
    masks: Path | None


class ResultFolder:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)

    def report(self) -> Record:
        """Empty unless the folder is complete."""
        record = _read(self.path / REPORT)
        return record if all((self.path / n).exists() for n in record.get("files", ())) else {}

    def video(self) -> Path | None:
        """The one whose results are here, finished or not."""
        record = _read(self.path / REPORT) or _read(self.path / UNFINISHED)
        return Path(record["video"]) if record.get("video") else None

    def prepare(self) -> None:
        make_folder(self.path)
        for name in (".", MASKS, MODELS, DATASET):
            remove_drafts(self.path / name)

    def begin(self, clip: Video, found: Detections, files: Iterable[str] = ()) -> Path | None:
        """Put these boxes in place of an earlier job's, whose models would not match their ids.

        `files` are those that the job will go on to write. A boxes.csv that is not as vidglean left
        it holds a person's work: it is kept under another name, which is returned.
        """
        if _read(self.path / REPORT):
            (self.path / REPORT).replace(self.path / UNFINISHED)
        earlier, table, kept = _read(self.path / UNFINISHED), self.path / BOXES, None
        for name in earlier.get("files", ()):
            if re.fullmatch(rf"{MODELS}/\d+\.vgm", name):
                (self.path / name).unlink(missing_ok=True)
        with replacing(table) as draft:
            write_boxes(draft, found)
            changed = table.exists() and not filecmp.cmp(table, draft, shallow=False)
            if changed and digest_of(table) != earlier.get("boxes_sha256"):
                names = (self.path / f"boxes-edited-{n}.csv" for n in itertools.count(1))
                kept = table.rename(next(name for name in names if not name.exists()))
        record = {
            "vidglean": vidglean.__version__,
            "video": clip.path and str(clip.path.absolute()),
            **{name: getattr(clip, name) for name in ("size", "fps", "start", "stop", "step")},
            "boxes": len(found),
            "boxes_sha256": digest_of(table),
            "files": [BOXES, *files],
        }
        _write(self.path / UNFINISHED, record)
        return kept

    def finish(self, **facts: object) -> None:
        _write(self.path / UNFINISHED, _read(self.path / UNFINISHED) | facts)
        (self.path / UNFINISHED).replace(self.path / REPORT)

    def add_to_report(self, **facts: object) -> None:
        _write(self.path / REPORT, self.report() | facts)

    def as_run(self) -> Run:
        record = _read(self.path / REPORT)
        if not record.get("video"):
            raise InputError(f"{self.path} holds no finished run on a video file")
        video = Video(record["video"], record["start"], record["stop"], record["step"])
        masked = MASKS in record["files"] and (self.path / MASKS).is_dir()
        return Run(video, self.path / BOXES, self.path / MASKS if masked else None)


def read_runs(folder: PathLike) -> list[Run]:
    """The run in this folder, or else those in its subfolders, as a batch leaves them."""
    path = Path(folder)
    places = [path] if (path / REPORT).exists() else [p.parent for p in path.glob(f"*/{REPORT}")]
    if unfinished := [*path.glob(UNFINISHED), *path.glob(f"*/{UNFINISHED}")]:
        raise InputError(f"the run in {unfinished[0].parent} was interrupted: start it again")
    if not places:
        raise InputError(f"{folder} is no folder that `run` wrote, so it needs a table of boxes")
    return [ResultFolder(place).as_run() for place in in_natural_order(places)]


def digest_of(path: Path) -> str:
    """Of a file, or of a folder's images. Sizes and dates can stay the same through a change."""
    if path.is_dir():
        files = [(file.name, digest_of(file)) for file in sorted(filter(is_image, path.iterdir()))]
        return hashlib.sha256(json.dumps(files).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read(path: Path) -> Record:
    """Empty if it is missing, or is not vidglean's."""
    try:
        record = json.loads(path.read_bytes())
    except FileNotFoundError, NotADirectoryError, ValueError:
        return {}
    return record if isinstance(record, dict) and {"vidglean", "files"} <= record.keys() else {}


def _write(path: Path, record: Record) -> None:
    write_bytes(path, json.dumps(record, indent=2).encode() + b"\n")
