import io
import json
import zipfile
from pathlib import Path

import cv2
import numpy as np
import pytest

import footage
import vidglean as vg
from media import command
from vidglean.io.archive import FORMAT_VERSION, MAX_BYTES

STORED = Path(__file__).with_name("models")
"""Models of `footage.track()`, as each format version wrote them. They never change."""


def rewritten(path, change, compression=zipfile.ZIP_STORED):
    """Writes the newest stored model, after `change(manifest, members)`."""
    with zipfile.ZipFile(STORED / f"default-{FORMAT_VERSION}.vgm") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in {"manifest.json": json.dumps(manifest), **members}.items():
            archive.writestr(name, content)
    return path


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_model_of_every_format_version_finds_its_object(method, version):
    model = vg.Model.load(STORED / f"{method}-{version}.vgm")
    assert (model.label, model.method) == ("thing", method)
    assert footage.finds_anew(model)


@pytest.mark.parametrize("which", ["model", "paper_model"])
def test_saving_loses_nothing(request, tmp_path, which):
    model = request.getfixturevalue(which)
    model.save(tmp_path / "a.vgm")
    loaded = vg.Model.load(tmp_path / "a.vgm")
    loaded.save(tmp_path / "b.vgm")
    assert (tmp_path / "a.vgm").read_bytes() == (tmp_path / "b.vgm").read_bytes()
    frames = footage.track(count=3, seed=1)[0]
    before, after = vg.detect(frames, model), vg.detect(frames, loaded)
    assert len(before) == 3
    np.testing.assert_allclose(after.xywh, before.xywh, atol=1e-3)
    np.testing.assert_allclose(after.score, before.score, atol=1e-4)


def test_a_file_that_is_cut_anywhere_is_refused(tmp_path):
    content = (STORED / "default-1.vgm").read_bytes()
    for length in np.linspace(0, len(content) - 1, 20, dtype=int):
        (tmp_path / "cut.vgm").write_bytes(content[:length])
        with pytest.raises(vg.InputError, match=r"cut\.vgm is damaged"):
            vg.Model.load(tmp_path / "cut.vgm")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": "other"}, "names another format"),
        ({"format_version": FORMAT_VERSION + 1}, "upgrade vidglean"),
        ({"format_version": "1"}, "version is not a number"),
        ({"method": "magic"}, "magic"),
        ({"window": [10**9, 8]}, "window must be"),
        ({"frame_side": float("nan")}, "frame_side must be"),
        ({"calibrations": []}, "lacks a threshold"),
        ({"label": None}, "a label is text"),
        ({"arrays": {}}, "lacks 'basis'"),
    ],
)
def test_a_wrong_manifest_is_refused_with_its_cause(tmp_path, fields, cause):
    path = rewritten(tmp_path / "a.vgm", lambda manifest, _: manifest.update(fields))
    with pytest.raises(vg.InputError, match=cause):
        vg.Model.load(path)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda shape: npy(np.full(shape, None, object)), "not what the manifest says"),
        (lambda shape: npy(np.zeros(shape, np.float32))[:-4], "wrong length"),
        (lambda shape: npy(np.full(shape, np.nan, np.float32)), "mean must be"),
    ],
)
def test_a_pickle_or_a_wrong_array_is_refused(tmp_path, make, cause):
    def change(manifest, members):
        members["mean.npy"] = make(manifest["arrays"]["mean"]["shape"])

    with pytest.raises(vg.InputError, match=cause):
        vg.Model.load(rewritten(tmp_path / "a.vgm", change))


def test_a_file_that_could_take_much_memory_is_refused(tmp_path):
    with pytest.raises(vg.InputError, match="compressed"):
        vg.Model.load(rewritten(tmp_path / "a.vgm", lambda *_: None, zipfile.ZIP_DEFLATED))
    (tmp_path / "a.vgm").write_bytes(bytes(MAX_BYTES + 1))
    with pytest.raises(vg.InputError, match="over 8 MiB"):
        vg.Model.load(tmp_path / "a.vgm")


@pytest.mark.parametrize("method", ["default", "paper"])
def test_show_describes_and_draws_a_model(tmp_path, method):
    error, output = command("show", str(STORED / f"{method}-1.vgm"), "-o", str(tmp_path / "a.png"))
    assert error is None
    assert f"'thing', by the {method} method" in output
    assert cv2.imread(str(tmp_path / "a.png")).std() > 20
