"""How `run` grows with a video's length, and with the workers of a Dask cluster. Linux only.

python benchmarks/scale.py length VIDEO 480p:9000 480p:90000 [--scratch DIR]
python benchmarks/scale.py workers VIDEO 480p:250
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from looped import looped

BATCH = 6
"""Videos."""


def length(video: Path, folder: Path) -> str:
    """The command's time, and its peak of resident memory."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "vidglean", "run", video, "-o", folder]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - start
    objects = len(json.loads((folder / "report.json").read_text())["objects"])
    return f"{objects} objects, {seconds:.1f} s, {usage.ru_maxrss * 1024 / 1e6:.0f} MB"


def workers(video: Path, folder: Path) -> str:
    """A batch on one worker that is held to one core, and on two that are free."""
    videos = [shutil.copy(video, folder / f"{number}.mp4") for number in range(BATCH)]
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # Workers inherit it.
    one = _batch_seconds(videos, folder / "one", 1)
    os.sched_setaffinity(0, cores)
    two = _batch_seconds(videos, folder / "two", 2)
    return f"one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f}x"


def _batch_seconds(videos: list[Path], output: Path, count: int) -> float:
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=count, threads_per_worker=1, **local) as cluster:
        command = ["run", *videos, "-o", output, "--scheduler", cluster.scheduler_address]
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "vidglean", *command], check=True, capture_output=True
        )
        return time.perf_counter() - start


def main() -> None:
    measures = {"length": length, "workers": workers}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=measures)
    parser.add_argument("video", type=Path)
    parser.add_argument("inputs", nargs="+", metavar="SIZE:FRAMES")
    parser.add_argument("--scratch", type=Path, help="keeps the looped videos between runs")
    arguments = parser.parse_args()
    for each in arguments.inputs:
        size, frames = each.split(":")
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            video = looped(arguments.video, size, int(frames), arguments.scratch or folder)
            print(f"{each}: {measures[arguments.measure](video, folder)}", flush=True)


if __name__ == "__main__":
    main()
