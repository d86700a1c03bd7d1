import struct

import cv2
import numpy as np
import pytest

import vidglean as vg
from media import FRAMES, shows_the_square, square_frames
from vidglean.io.images import encode_jpeg


@pytest.fixture
def folder(tmp_path):
    for number, image in enumerate(square_frames(), 1):
        cv2.imwrite(str(tmp_path / f"{'fF'[number % 2]}rame{number}.jpg"), image)
    return tmp_path


def test_a_folder_is_read_in_natural_order_without_other_files(folder):
    (folder / "notes.txt").write_text("not a frame")
    (folder / "._frame1.jpg").write_bytes(b"a Mac's side file")
    frames = list(vg.Video(folder))
    assert len(frames) == FRAMES
    assert shows_the_square(frames)


def test_frames_keep_their_numbers(folder):
    frames = list(vg.Video(folder, start=3, stop=12, step=4))
    assert [frame.number for frame in frames] == [3, 7, 11]
    assert shows_the_square(frames)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(tmp_path, orientation):
    image = square_frames(1)[0]
    turns = {1: 0, 2: 0, 3: 2, 4: 2, 5: 1, 6: 1, 7: 3, 8: 3}[orientation]
    stored = np.rot90(image[:, ::-1] if orientation in (2, 4, 5, 7) else image, turns)
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, orientation, 0)
    jpeg = encode_jpeg(np.ascontiguousarray(stored))
    path = tmp_path / "photo.JPG"
    path.write_bytes(jpeg[:2] + b"\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif + jpeg[2:])
    assert shows_the_square(vg.Video(path))


def test_deep_images_share_one_scale(tmp_path):
    for number, level in enumerate([10, 10, 200]):
        cv2.imwrite(str(tmp_path / f"{number}.png"), np.full((8, 8), level << 4, np.uint16))
    assert [image.max() for _, image in vg.Video(tmp_path)] == [10, 10, 200]


@pytest.mark.parametrize("share", [0, 0.6])
def test_a_broken_image_is_damage(folder, share):
    content = (folder / "frame6.jpg").read_bytes()
    (folder / "frame6.jpg").write_bytes(content[: int(share * len(content))])
    with pytest.raises(vg.DamagedVideoError, match=r"after frame 4.*frame6\.jpg"):
        list(vg.Video(folder))


@pytest.mark.parametrize(
    ("name", "image", "cause"),
    [
        ("frame30.png", np.zeros((160, 120), np.uint8), r"frame30\.png is 120x160"),
        ("frame2.png", np.zeros((120, 160), np.uint8), "the same frame"),
        ("frame30.tif", np.zeros((120, 160, 3), np.float32), r"frame30\.tif holds float32"),
    ],
)
def test_a_stray_image_is_named(folder, name, image, cause):
    cv2.imwrite(str(folder / name), image)
    with pytest.raises(vg.InputError, match=cause):
        list(vg.Video(folder))


def test_a_stack_does_not_pass_for_one_image(tmp_path):
    cv2.imwritemulti(str(tmp_path / "stack.tif"), square_frames(3))
    with pytest.raises(vg.InputError, match="several images"):
        vg.Video(tmp_path / "stack.tif")
    for name in ("one.tif", "one.png", "one.webp"):
        cv2.imwrite(str(tmp_path / name), square_frames(1)[0])
        assert len(list(vg.Video(tmp_path / name))) == 1


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif", ".bmp", ".pgm"])
def test_a_huge_image_is_refused_undecoded(tmp_path, monkeypatch, suffix):
    cv2.imwrite(str(tmp_path / f"wide{suffix}"), np.zeros((2, 16385), np.uint8))
    for name in ("imdecode", "imdecodemulti"):
        monkeypatch.delattr(cv2, name)
    with pytest.raises(vg.InputError, match="may be up to 16384 pixels"):
        list(vg.Video(tmp_path / f"wide{suffix}"))
