"""Runs the programs in examples/, and the code on the pages about Python."""

import re
import runpy
from pathlib import Path

import pytest

from media import encode

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("examples/*.py")))
def test_an_example_finds_its_object(name, capsys):
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    assert float(re.search(r"f1 ([\d.]+)", capsys.readouterr().out)[1]) > 0.8


@pytest.mark.parametrize("page", ["python.md", "primitives.md"])
def test_the_code_on_a_page_prints_what_its_comments_say(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("street", "desk", "kitchen"):
        encode(tmp_path / f"{name}.mp4")
    text = (ROOT / "docs" / page).read_text("utf-8")
    code = "".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)
