"""Batches, with real faults: signals, killed workers and files that cannot grow."""

import base64
import gzip
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import cv2
import psutil
import pytest
from threadpoolctl import threadpool_info

import vidglean as vg
from media import command, encode, square_box, square_frames, square_truth
from vidglean import cores
from vidglean.io.batch_inputs import folder_names, videos_in
from vidglean.workers import Processes

BOX = square_box(0)
RUN = [sys.executable, "-m", "vidglean", "run", "--box", "10,30,24,24"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    for name, length in zip("abcd", (12, 11, 10, 9), strict=True):
        encode(folder / f"{name}.mp4", square_frames(length))
    return folder


@pytest.fixture(scope="module")
def unbroken(clips, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    vg.run_batch(clips, folder, BOX, jobs=1)
    return results_in(folder)


@pytest.fixture
def start():
    """Starts programs, each in a group of its own that ends with the test."""

    def end(process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()

    def started(*arguments, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen(arguments, start_new_session=True, **streams | options)
        stack.callback(end, process)
        return process

    with ExitStack() as stack:
        # A shell's background job ignores Ctrl-C, and its children would inherit that.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGINT, before)
        yield started


def results_in(folder):
    """Every file's name, hidden ones too, and the bytes of the tables and masks."""
    return {
        str(path.relative_to(folder)): path.suffix in (".csv", ".png") and path.read_bytes()
        for path in folder.rglob("*")
    }


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return result


def unfinished(folder):
    return list(folder.glob("*/.vidglean-unfinished.json"))


def resumed(clips, folder):
    """Finishes a batch, and returns how many videos it kept."""
    outcomes = vg.run_batch(clips, folder, BOX, jobs=1)
    assert not any(outcome.error for outcome in outcomes)
    return sum(outcome.reused for outcome in outcomes)


def test_names_do_not_clash_or_depend_on_the_order():
    names = {
        "/x/day1/clip.mp4": "day1-clip",
        "/x/day2/CLIP.mp4": "day2-CLIP-mp4",
        "/x/day2/clip.mov": "day2-clip-mov",
        "/y/day1-clip.mp4": "day1-clip-2",
        "/y/my é clip.mp4": "my é clip",
        "/y/ ..mp4": "video",
        "/y/...mp4": "mp4",  # To pathlib, leading dots begin no suffix.
        "/y/dataset.mp4": "dataset-2",
    }
    for order in (1, -1):
        paths = list(map(Path, names))[::order]
        assert folder_names(paths, ["dataset"]) == list(names.values())[::order]


def test_folders_are_searched_for_videos_and_not_for_results(tmp_path):
    found = ["in/a2.MOV", "in/a10.mp4", "in/deep/b.mts"]
    others = [
        "in/photo.jpg",
        "in/._a.mp4",
        "in/out/preview.mp4",
        "in/out/boxes.csv",
        "stills/1.png",
    ]
    for name in found + others:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    given = [tmp_path / name for name in ("in", "in/a10.mp4", "stills")]
    assert videos_in(given) == [tmp_path / name for name in (*found, "stills")]


def test_a_bad_file_is_named_and_the_rest_make_one_data_set(clips, tmp_path, unbroken):
    (tmp_path / "bad.mp4").write_text("no video")
    out = tmp_path / "out"
    options = ["-o", out, "--jobs", 2, "--format", "coco"]
    error, output = command(*RUN[3:], tmp_path / "bad.mp4", clips, *options)
    assert error.startswith("vidglean: 1 of 5 videos failed:")
    assert "bad.mp4 is not a video" in error
    assert "Finished 4 of 5 videos" in output
    assert len(list(out.glob("dataset/images/*/*.jpg"))) == 12 + 11 + 10 + 9
    shutil.rmtree(out / "dataset")
    assert results_in(out) == unbroken


def test_only_what_is_complete_and_unchanged_is_reused(tmp_path):
    def reused(box=BOX, **options):
        (outcome,) = vg.run_batch([video], tmp_path, box, **{"stop": 3} | options)
        assert outcome.error is None
        return outcome.reused

    video = encode(tmp_path / "a.y4m", codec="rawvideo")
    assert [reused(), reused()] == [False, True]
    before = video.stat()
    video.write_bytes(video.read_bytes()[:-1] + b"\1")
    os.utime(video, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [reused(), reused()] == [False, True]
    (tmp_path / "a/models/1.vgm").unlink()
    assert not reused()
    vg.run(video, tmp_path / "a", BOX, stop=2)
    assert not reused()
    assert not reused((11, 30, 24, 24))
    assert not reused((11, 30, 24, 24), step=2)


def test_a_video_keeps_its_folder_and_takes_no_others(clips, tmp_path):
    def placed(source):
        outcomes = vg.run_batch(tmp_path / source, tmp_path / "out", BOX, stop=3, jobs=1)
        return [(outcome.folder.name, outcome.reused) for outcome in outcomes]

    for day, name in (("day1", "a.mp4"), ("day2", "b.mp4")):
        (tmp_path / "all" / day).mkdir(parents=True)
        shutil.copy(clips / name, tmp_path / "all" / day / "clip.mp4")
    assert placed("all/day1") == [("clip", False)]
    assert placed("all/day2") == [("day2-clip", False)]
    assert placed("all") == [("clip", True), ("day2-clip", True)]
    assert len(vg.read_runs(tmp_path / "out")) == 2


def test_discovery_keeps_a_folder_in_which_an_object_was_pointed_at(clips, tmp_path):
    video = shutil.copy(clips / "a.mp4", tmp_path / "clip.mp4")
    vg.run(video, tmp_path / "out/clip", BOX, stop=3)
    for _ in range(2):
        assert vg.run_batch(video, tmp_path / "out")[0][2:4] == (3, True)
    shutil.copy(clips / "b.mp4", video)
    assert not vg.run_batch(video, tmp_path / "out", stop=3)[0].reused


def test_a_page_tells_no_more_of_a_path_than_was_typed(clips, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    vg.run_batch(shutil.copy(clips / "a.mp4", "clip.mp4"), "out", BOX, stop=3)
    packed = re.findall(r"H4sI[\w+/=]+", Path("out/clip/review.html").read_text("utf-8"))[0]
    about = json.loads(gzip.decompress(base64.b64decode(packed)))
    assert (about["arguments"], about["run"]["folder"]) == ("clip.mp4 --stop 3", "out/clip")


def test_a_photograph_hides_no_video_below_it(tmp_path):
    (tmp_path / "day1").mkdir()
    for name in ("cover.jpg", "day1/a.mp4"):
        (tmp_path / name).touch()
    assert videos_in(tmp_path) == [tmp_path / "day1/a.mp4"]


def test_detect_goes_through_many_videos_on_any_executor(clips, tmp_path):
    model = vg.learn(square_frames(), square_truth(), label="square")
    with ThreadPoolExecutor(2) as executor:
        outcomes = vg.detect_batch(clips, model, tmp_path, stop=3, executor=executor)
    vg.write_boxes(tmp_path / "alone.csv", vg.detect(clips / "c.mp4", model, stop=3))
    assert (tmp_path / "c/boxes.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
    assert [outcome.folder.name for outcome in outcomes if outcome.boxes] == list("abcd")
    other = vg.learn(square_frames(), square_truth(), label="other")
    assert not vg.detect_batch(clips / "c.mp4", other, tmp_path, stop=3)[0].reused


@posix
@pytest.mark.parametrize("fault", ["ctrl-c", "kill"])
def test_an_interrupted_batch_ends_as_an_unbroken_one(clips, tmp_path, start, unbroken, fault):
    process = start(*RUN, clips, "-o", tmp_path, "--jobs", "2")
    assert process.stdout.readline().startswith("done")
    wait_for(lambda: unfinished(tmp_path))
    if fault == "kill":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate(timeout=60)[1]  # The workers hold the pipes open while they live.
    assert process.returncode != 0
    assert "Traceback" not in errors
    assert 1 <= resumed(clips, tmp_path) < 4
    assert results_in(tmp_path) == unbroken


@posix
@pytest.mark.parametrize("most_bytes", [100, 20_000])
def test_a_full_disk_leaves_no_half_file(clips, tmp_path, start, unbroken, most_bytes):
    def limit():
        psutil.Process().rlimit(psutil.RLIMIT_FSIZE, (most_bytes, most_bytes))

    process = start(*RUN, clips, "-o", tmp_path, "--jobs", "1", preexec_fn=limit)
    errors = process.communicate()[1]
    assert errors.startswith("vidglean: 4 of 4 videos failed")
    assert errors.count("File too large") == 4
    assert not list(tmp_path.glob("*/report.json"))
    assert all(path.stat().st_size < most_bytes for path in tmp_path.rglob("*.*"))
    assert resumed(clips, tmp_path) == 0
    assert results_in(tmp_path) == unbroken


def test_a_process_that_dies_takes_only_its_own_call():
    with Processes(1) as executor:
        dying, following = executor.submit(os._exit, 1), executor.submit(abs, -2)
        assert "ended abruptly" in str(dying.exception())
        assert following.result() == 2


def test_a_share_of_the_cores_holds_every_library_and_is_given_back():
    before = cv2.getNumThreads(), cores.count()
    with cores.share(1), cores.share():
        assert cv2.getNumThreads() == cores.count() == 1
        assert {
            pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"
        } == {1}
    assert (cv2.getNumThreads(), cores.count()) == before


@posix
def test_dask_outlives_a_worker_killed_in_mid_job(clips, tmp_path, start, unbroken):
    def dask(*arguments):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": tmp_path}
        return start(sys.executable, "-m", "dask", *arguments, *loopback, **quiet)

    def address():
        with suppress(FileNotFoundError, ValueError):
            return json.loads((tmp_path / "scheduler.json").read_text())["address"]

    def at_work():
        """The worker that has a file open in a folder which is not finished."""
        for worker in workers if unfinished(out) else ():
            if any(str(out) in file.path for file in psutil.Process(worker.pid).open_files()):
                return worker
        return None

    out = tmp_path / "out"
    dask("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
    workers = [dask("worker", wait_for(address), "--nthreads", "1", "--no-nanny") for _ in "ab"]
    batch = start(*RUN, ".", "-o", out, "--scheduler", address(), cwd=clips)
    wait_for(at_work).kill()
    output, errors = batch.communicate(timeout=120)
    assert (batch.returncode, errors) == (0, "")
    assert "Finished 4 of 4 videos" in output
    assert results_in(out) == unbroken
