"""Fuzzes the reader of models with atheris.

    python tests/fuzz/models.py CORPUS_FOLDER -max_total_time=600 -rss_limit_mb=12000

Any file must give an InputError, or a model that can detect, be drawn and be saved. Changed bytes
seldom pass the ZIP's checksums, so most trials change a stored model's members and pack them anew.
Under atheris the result of each comparison of arrays is never freed, hence the high limit.
"""

import json
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["vidglean"]):
    from vidglean.errors import InputError
    from vidglean.learning.detector import Detector
    from vidglean.learning.model import Model
    from vidglean.views.model_sheet import model_sheet

STORED = sorted((Path(__file__).parents[1] / "learning" / "models").iterdir())
FRAME = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)
ODD_VALUES = [None, True, "", "paper", "distance", [], {}, 0, 1, -1, 0.1, 64, 1e5, 10**400, np.nan]


def overwritten(content, choices):
    place = choices.ConsumeIntInRange(0, len(content))
    new = choices.ConsumeBytes(choices.ConsumeIntInRange(0, 8))
    return content[:place] + new + content[place + len(new) :]


def changed(value, choices):
    """The JSON value with one branch replaced."""
    if value and isinstance(value, dict | list) and choices.ConsumeIntInRange(0, 7):
        key = choices.PickValueInList(list(value if isinstance(value, dict) else range(len(value))))
        value[key] = changed(value[key], choices)
        return value
    if choices.ConsumeBool():
        return choices.ConsumeFloatInRange(0, 10 ** choices.ConsumeIntInRange(0, 5))
    return choices.PickValueInList(ODD_VALUES)


def write_trial(path, choices):
    stored = choices.PickValueInList(STORED)
    if not choices.ConsumeIntInRange(0, 7):
        path.write_bytes(overwritten(stored.read_bytes(), choices))
        return
    with zipfile.ZipFile(stored) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for _ in range(choices.ConsumeIntInRange(0, 3)):
        manifest = changed(json.loads(members["manifest.json"]), choices)
        members["manifest.json"] = json.dumps(manifest).encode()
    for _ in range(choices.ConsumeIntInRange(0, 2)):
        name = choices.PickValueInList(list(members))
        members[name] = overwritten(members[name], choices)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def check(path, data):
    write_trial(path, atheris.FuzzedDataProvider(data))
    try:
        model = Model.load(path)
    except InputError:
        return
    Detector(model).detect(FRAME)
    model_sheet(model)
    model.save(path)
    assert Model.load(path).label == model.label


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup(sys.argv, lambda data: check(Path(scratch, "trial.vgm"), data))
        atheris.Fuzz()
