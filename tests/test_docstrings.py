"""Runs the examples in the docstrings of the installed package."""

import doctest
import importlib
from pathlib import Path

import pytest

import vidglean as vg

ROOT = Path(vg.__file__).parent
MODULES = sorted(
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts)
    for path in ROOT.rglob("*.py")
    if ">>>" in path.read_text("utf-8")
)


@pytest.mark.parametrize("name", MODULES)
def test_examples_print_what_they_say(name):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert failed == 0 < attempted
