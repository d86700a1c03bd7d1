import functools
import json
import re
import subprocess
import sys

import pytest

import vidglean as vg
from media import command, encode, square_truth

BOX = "--box 10,30,24,24"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "clip.mp4", muxer={"movflags": "faststart"})
    vg.write_boxes("true.csv", square_truth())
    return tmp_path


def test_the_demo_finds_its_vehicles(folder, monkeypatch):
    monkeypatch.setattr(vg, "Scene", functools.partial(vg.Scene, frames=30))
    error, output = command("demo")
    assert error is None
    assert float(re.search(r"f1 ([\d.]+)", output)[1]) > 0.5
    assert (folder / "vidglean-demo/review.html").is_file()


def test_the_command_gives_what_the_call_does(folder):
    assert command(*f"run clip.mp4 {BOX} --step 2 -o command".split())[0] is None
    vg.run("clip.mp4", "call", (10, 30, 24, 24), step=2)
    assert (folder / "command/boxes.csv").read_bytes() == (folder / "call/boxes.csv").read_bytes()


def test_evaluate_prints_a_table_or_json():
    vg.write_boxes("half.csv", square_truth(10))
    scores = json.loads(command("evaluate", "half.csv", "true.csv", "--json")[1])
    assert (scores["precision"], scores["recall"], scores["right"]) == (1, 0.5, 10)
    names, values, _ = command("evaluate", "half.csv", "true.csv")[1].splitlines()
    assert dict(zip(names.split(), values.split(), strict=True))["IDF1"] == "0.667"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run absent.mp4 -o out", "absent.mp4: no such file"),
        ("run true.csv -o out", "true.csv is not a video"),
        ("run clip.mp4 --box 1,2,3 -o out", "--box takes four numbers"),
        ("run clip.mp4 --box 500,2,3,4 -o out", "covers no pixel of the 160x120 frame"),
        (f"run clip.mp4 {BOX} --boxes true.csv -o out", "not both"),
        ("run clip.mp4 --at 3 -o out", "there is no box"),
        ("run clip.mp4 -o true.csv", "true.csv"),
        ("discover clip.mp4 --step 0 -o out.csv", "step must be"),
        ("discover clip.mp4 --start 99 -o out.csv", "has 20 frames, so none from 99"),
        ("discover clip.mp4 -o clip.mp4", "is an input"),
        ("track clip.mp4 --boxes true.csv -o true.csv", "is an input"),
        ("review clip.mp4 --boxes true.csv -o true.csv", "is an input"),
        ("review clip.mp4 -o .", "is a folder"),
        ("export clip.mp4 --boxes absent.csv --format coco -o out", "absent.csv: No such file"),
        ("evaluate true.csv clip.mp4", "clip.mp4 is not UTF-8 text"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(folder, arguments, cause):
    def files():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = files()
    error, output = command(*arguments.split())
    assert re.fullmatch(f"vidglean: .*{cause}.*", error)
    assert (output, files()) == ("", before)


def test_damage_is_a_failure_of_the_process_with_no_traceback(folder):
    (folder / "cut.mp4").write_bytes((folder / "clip.mp4").read_bytes()[:-100])
    arguments = f"-m vidglean track cut.mp4 {BOX} -o out.csv".split()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.returncode == 1
    assert re.fullmatch(r"vidglean: cut\.mp4 is damaged after frame \d+, .*partial\n", done.stderr)
    assert [path.name for path in folder.glob("out.*")] == ["out.csv.partial"]


def test_help_loads_no_heavy_library():
    arguments = ["-X", "importtime", "-m", "vidglean", "--help"]
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    assert "export" in done.stdout
    assert not {"numpy", "cv2", "av", "rich"} & set(done.stderr.split())
