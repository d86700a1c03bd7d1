"""Times each job as a Python call and as a command, beside its floor, and compares their results.

    python benchmarks/calls.py VIDEO... [--inputs 240p:1500 1080p:250] [--jobs run export]

Each video is looped to each input's size and count of frames. Something must move in it. A
command's time includes starting Python. `primitives.py` times the primitives.
"""

import argparse
import contextlib
import io
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import floors
import vidglean as vg
from looped import SIZES, looped
from timing import duration

INPUTS = "240p:50", "240p:1500", "1080p:250", "4K:75"
STEP = 10
TABLE_ROWS = 1000, 200_000

type Work = Callable[[], object]


class Job(NamedTuple):
    name: str
    call: Work | None
    command: list[object] | None
    """Its arguments. A file named in `result` is written by both, and must come out the same."""
    floor_name: str
    floor: Work
    result: Path | None = None


def video_jobs(video: Path, length: int, folder: Path) -> Iterator[Job]:
    size = vg.Video(video).size
    found = vg.discover(video)
    print(f"\n{length} frames of {size[0]}x{size[1]}, {len(found.by_id())} objects")
    longest = max(found.by_id().values(), key=len)
    middle = longest[len(longest) // 2 :][:1]
    model = vg.learn(video, longest)
    every_frame = vg.Detections(range(length), [1] * length, [middle.xywh[0]] * length)
    first = longest[:1]
    for name, boxes in (("own", longest), ("key", first), ("every", every_frame)):
        vg.write_boxes(folder / f"{name}.csv", boxes)
    model.save(folder / "model.vgm")
    own, key, every = (vg.read_boxes(folder / f"{name}.csv") for name in ("own", "key", "every"))
    table, out = folder / "out/boxes.csv", folder / "out"
    decoding = "decoding", partial(floors.decode, video)
    transcoding = "decoding and x264", partial(floors.transcode, video, size, folder)

    def read(**frames: int) -> int:
        return sum(1 for _ in vg.Video(video, **frames))

    def saving(call: Callable[[], vg.Detections]) -> Work:
        return lambda: vg.write_boxes(table, call())

    def follow() -> None:
        tracker, frames = vg.Tracker(), iter(vg.Video(video, int(key.frame[0])))
        tracker.init(next(frames).image, key.xywh[0])
        for frame in frames:
            tracker.update(frame.image)

    def search() -> None:
        detector = vg.Detector(model)
        for frame in vg.Video(video):
            detector.detect(frame.image)

    yield Job("Video", read, None, *decoding)
    yield Job("step", partial(read, step=STEP), None, *decoding)
    yield Job("start", partial(read, start=length - 1), None, *decoding)
    call = saving(partial(vg.discover, video))
    yield Job("discover", call, ["discover", video, "-o", table], *decoding, table)
    call = saving(partial(vg.track, video, key))
    yield Job(
        "track",
        call,
        ["track", video, "--boxes", folder / "key.csv", "-o", table],
        *decoding,
        table,
    )
    yield Job("Tracker", follow, None, *decoding)
    command = ["learn", video, "--boxes", folder / "own.csv", "-o", out / "1.vgm"]
    yield Job(
        "learn", lambda: vg.learn(video, own).save(out / "1.vgm"), command, *decoding, out / "1.vgm"
    )
    command = ["detect", video, "--model", folder / "model.vgm", "-o", table]
    yield Job("detect", saving(partial(vg.detect, video, model)), command, *decoding, table)
    yield Job("Detector", search, None, *decoding)
    yield Job("run", partial(vg.run, video, out), ["run", video, "-o", out], *transcoding, table)

    pair = [video, shutil.copy(video, folder / "twin.mp4")]
    twice = "twice decoding and x264", lambda: [transcoding[1]() for _ in pair]
    command = ["run", *pair, "-o", out]
    yield Job(
        "run_batch", partial(vg.run_batch, pair, out), command, *twice, out / "twin/boxes.csv"
    )
    twice = "twice decoding", lambda: [floors.decode(each) for each in pair]
    command = ["detect", *pair, "--model", folder / "model.vgm", "-o", out]
    call = partial(vg.detect_batch, pair, model, out)
    yield Job("detect_batch", call, command, *twice, out / "twin/boxes.csv")

    given = [video, "--boxes", folder / "every.csv"]
    call = partial(vg.export, video, every, out, "coco", val=0)
    command = ["export", *given, "--format", "coco", "--val", 0, "-o", out]
    yield Job(
        "export", call, command, "decoding and JPEG", partial(floors.write_jpegs, video, folder)
    )
    page, filming = out / "review.html", partial(floors.write_film, video, size, folder)
    call = partial(vg.review, video, every, page)
    yield Job(
        "review", call, ["review", *given, "-o", page], "decoding and its film", filming, page
    )


def other_jobs(folder: Path) -> Iterator[Job]:
    print("\nWithout a video")
    starting = "starting Python with click", partial(python, "-c", "import click")
    yield Job("help", None, ["--help"], *starting)
    loading = "loading OpenCV and PyAV", partial(python, "-c", "import av, click, cv2")
    model, stored = vg.Model.load(folder / "model.vgm"), folder / "out/model.vgm"
    yield Job("show", None, ["show", folder / "model.vgm", "-o", folder / "out/a.png"], *loading)
    yield Job("demo", None, ["demo", "-o", folder / "out"], *loading)
    copying = "pickling it", lambda: pickle.loads(pickle.dumps(model))
    yield Job("Model.save", partial(model.save, stored), None, *copying)
    yield Job("Model.load", partial(vg.Model.load, folder / "model.vgm"), None, *copying)
    for rows in TABLE_ROWS:
        rng, table = np.random.default_rng(0), folder / "table.csv"
        frames, ids = np.divmod(np.arange(rows), 10)
        boxes = vg.Detections(frames, ids + 1, rng.uniform(20, 500, (rows, 4)), rng.random(rows))
        vg.write_boxes(table, boxes)
        call, floor = partial(vg.read_boxes, table), partial(pd.read_csv, table)
        yield Job(f"read_boxes, {rows:,} rows", call, None, "pandas", floor)
        call = partial(vg.write_boxes, folder / "out/table.csv", boxes)
        floor = partial(pd.read_csv(table).to_csv, folder / "pandas.csv")
        yield Job(f"write_boxes, {rows:,} rows", call, None, "pandas", floor)
        call, floor = partial(vg.evaluate, boxes, boxes), partial(coco_evaluate, boxes)
        yield Job(
            f"evaluate, {rows:,} rows", call, ["evaluate", table, table], "pycocotools", floor
        )


def coco_evaluate(boxes: vg.Detections) -> None:
    fixed = {"category_id": 1, "iscrowd": 0, "area": 1}
    rows = [
        {"id": place, "image_id": row.frame, "bbox": list(row.box), "score": row.score} | fixed
        for place, row in enumerate(boxes, 1)
    ]
    images = [{"id": frame} for frame in np.unique(boxes.frame).tolist()]
    with contextlib.redirect_stdout(io.StringIO()):
        table = COCO()
        table.dataset = {"images": images, "categories": [{"id": 1}], "annotations": rows}
        table.createIndex()
        scores = COCOeval(table, table, "bbox")
        scores.params.areaRng = scores.params.areaRng[:1]
        scores.evaluate()
        scores.accumulate()


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def print_table(jobs: Iterator[Job], wanted: list[str] | None, out: Path) -> None:
    floor_seconds = cache(seconds)
    lines = ["| Job | Floor | Its time | Call | Command |\n|---|---|--:|--:|--:|"]
    for job in jobs:
        if wanted and job.name.split(",")[0] not in wanted:
            continue
        floor, ratios, results = floor_seconds(job.floor), [], set()
        for work in (job.call, job.command and partial(python, "-m", "vidglean", *job.command)):
            shutil.rmtree(out, ignore_errors=True)
            out.mkdir()
            ratios.append(f"{seconds(work) / floor:.2f}" if work else "")
            results.add(job.result and job.result.read_bytes())
        if len(results) > 1:
            raise SystemExit(f"the call and the command {job.name} give different results")
        lines.append(
            f"| {job.name} | {job.floor_name} | {duration(floor)} | {' | '.join(ratios)} |"
        )
    print(*lines, sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("videos", type=Path, nargs="+")
    sizes = ", ".join(SIZES)
    parser.add_argument("--inputs", nargs="+", default=INPUTS, help=f"SIZE:FRAMES, of {sizes}")
    parser.add_argument("--jobs", nargs="+", help="names in the first column; by default all")
    parser.add_argument("--scratch", type=Path, help="keeps the looped videos between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for source in arguments.videos:
            for size, frames in (each.split(":") for each in arguments.inputs):
                video = looped(source, size, int(frames), arguments.scratch or folder)
                print_table(video_jobs(video, int(frames), folder), arguments.jobs, folder / "out")
        print_table(other_jobs(folder), arguments.jobs, folder / "out")


if __name__ == "__main__":
    main()
