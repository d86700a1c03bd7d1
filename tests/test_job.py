import json

import pytest

import vidglean as vg
from media import FRAMES, RED, SIZE, encode, square_box, square_frames, square_truth

RESULTS = {"boxes.csv", "masks", "models", "preview.mp4", "review.html", "report.json"}
OTHER_BOX = (100, 70, 30, 30)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("job") / "clip.mp4", muxer={"movflags": "faststart"})


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def test_a_run_writes_every_result(tmp_path, video):
    report = vg.run(video, tmp_path, square_box(0), format="yolo")
    assert names_in(tmp_path) == RESULTS | {"dataset"}
    assert vg.evaluate(vg.read_boxes(tmp_path / "boxes.csv"), square_truth()).idf1 == 1
    assert vg.Model.load(tmp_path / "models/1.vgm").label == ""
    assert "00000.png" in names_in(tmp_path / "masks")
    preview = vg.Video(tmp_path / "preview.mp4")
    assert (preview.size, len(list(preview))) == (SIZE, FRAMES)
    assert report.dataset.images.total() == len(list(tmp_path.glob("dataset/images/*/*.jpg"))) > 0
    (entry,) = json.loads((tmp_path / "report.json").read_text())["objects"]
    assert (entry["boxes"], entry["last_frame"], entry["model"]) == (FRAMES, 19, "models/1.vgm")


def test_a_still_scene_gives_an_empty_table_and_a_page_to_draw_in(tmp_path):
    assert not vg.run(square_frames(1) * 12, tmp_path, format="coco").objects
    assert names_in(tmp_path) == RESULTS
    assert (tmp_path / "boxes.csv").read_text() == "frame,id,x,y,w,h,score\n"


def test_a_second_run_removes_the_firsts_results_and_nothing_else(tmp_path, video):
    vg.run(video, tmp_path, [square_box(0), OTHER_BOX])
    (tmp_path / "models/mine.vgm").write_text("mine")
    vg.run(video, tmp_path, square_box(0), stop=5)
    assert names_in(tmp_path / "models") == {"1.vgm", "mine.vgm"}
    assert max(names_in(tmp_path / "masks")) == "00004.png"


def test_a_table_that_someone_edited_outlives_the_next_run(tmp_path, video):
    assert vg.run(video, tmp_path, square_box(0), stop=4).edited_boxes is None
    assert vg.run(video, tmp_path, square_box(0), stop=3).edited_boxes is None
    vg.write_boxes(tmp_path / "boxes.csv", square_truth(label="mine"))
    kept = vg.run(video, tmp_path, square_box(0), stop=3).edited_boxes
    assert vg.read_boxes(kept) == square_truth(label="mine")
    assert len(vg.read_boxes(tmp_path / "boxes.csv")) == 3


def test_the_video_is_decoded_twice_and_the_preview_shows_the_boxes(tmp_path, video):
    passes = []

    def watch(frames, task, total):
        passes.append(task)
        return frames

    vg.run(video, tmp_path, square_box(3), start=3, step=4, progress=watch)
    assert passes == ["Tracking", "Learning"]
    for place, image in vg.Video(tmp_path / "preview.mp4"):
        x, y, w, h = square_box(3 + 4 * place)
        assert image[y + h // 2, x + w // 2, 1] > RED[1] + 50  # The tint of object 1 is green.


def test_damage_leaves_an_earlier_run_whole(tmp_path, video):
    vg.run(video, tmp_path / "out", square_box(0))
    before = (tmp_path / "out/boxes.csv").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(video.read_bytes()[:-100])
    with pytest.raises(vg.DamagedVideoError, match=r"boxes\.csv\.partial"):
        vg.run(tmp_path / "cut.mp4", tmp_path / "out", square_box(0))
    assert names_in(tmp_path / "out") == RESULTS | {"boxes.csv.partial"}
    assert (tmp_path / "out/boxes.csv").read_bytes() == before
    assert 0 < len(vg.read_boxes(tmp_path / "out/boxes.csv.partial")) < FRAMES


def test_a_run_does_not_overwrite_its_video(tmp_path):
    video = encode(tmp_path / "preview.mp4")
    with pytest.raises(vg.InputError, match="is an input"):
        vg.run(video, tmp_path)
