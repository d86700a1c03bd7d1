"""Runs the tutorial's commands, as they stand on the page."""

import re
import shlex
from pathlib import Path

import yaml

import vidglean as vg
from media import command, encode, square_truth

PAGE = Path(__file__).parents[1] / "docs" / "tutorial.md"


def test_the_tutorial_leads_from_clips_to_a_data_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("clips").mkdir()
    for name in ("street", "desk"):
        encode(Path(f"clips/{name}.mp4"))
    vg.write_boxes("keys.csv", square_truth()[::9])
    lines = "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)).splitlines()
    for line in lines:
        program, *arguments = shlex.split(line)
        if arguments[0] == "export":  # What the reader has saved from the page by then.
            vg.write_boxes("out/street/boxes.csv", square_truth(label="square"))
        error, output = command(*arguments)
        assert (program, error) == ("vidglean", None)

    assert yaml.safe_load(Path("data/data.yaml").read_text())["names"] == {0: "object", 1: "square"}
    for split in ("train", "val"):
        assert {path.stem.split("_")[0] for path in Path("data/images", split).iterdir()} == {
            "desk",
            "street",
        }
    assert vg.evaluate(vg.read_boxes("better.csv"), square_truth()).f1 == 1
    assert float(output.splitlines()[1].split()[2]) > 0.8  # The detector's F1.
