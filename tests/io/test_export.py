import configparser
import json
from xml.etree import ElementTree

import cv2
import datumaro
import numpy as np
import pytest
import supervision as sv
import yaml
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO

import vidglean as vg
from media import FRAMES, SIZE, encode, red_box, square_box, square_frames, square_truth
from vidglean.data.outlines import outline
from vidglean.io.masks import MaskFolder

ODD_LABEL = 'no: <a & "b"> #é'
GAP = (5, 6)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("export") / "my clip.mp4")


@pytest.fixture
def rows():
    """The square, and a second object that is lost for two frames and ends early."""
    frames = [frame for frame in range(12) if frame not in GAP]
    other = vg.Detections(frames, [2] * 10, [[100, 80, 30, 20]] * 10, label=[ODD_LABEL] + [""] * 9)
    return vg.Detections.concatenate([square_truth(label="square"), other])


def expected(frame):
    other = [(ODD_LABEL, (100, 80, 30, 20))] * (frame < 12 and frame not in GAP)
    return [*other, ("square", square_box(frame))]


def frames_in(folder):
    return sorted(int(path.stem[-6:]) for path in folder.glob("*.jpg"))


def load_with_supervision(folder, format, split="train", **options):
    images, load = str(folder / "images" / split), sv.DetectionDataset
    if format == "coco":
        annotations = str(folder / f"annotations/instances_{split}.json")
        return load.from_coco(images, annotations, mask_rasterizer="supervision", **options)
    if format == "yolo":
        labels = str(folder / "labels" / split)
        return load.from_yolo(images, labels, str(folder / "data.yaml"), **options)
    return load.from_pascal_voc(str(folder / "JPEGImages"), str(folder / "Annotations"))


@pytest.mark.parametrize("format", ["coco", "yolo", "voc"])
def test_supervision_reads_the_boxes_on_the_right_images(tmp_path, video, rows, format):
    result = vg.export(video, rows, tmp_path, format, val=0)
    theirs = load_with_supervision(tmp_path, format)
    assert (len(theirs), result.lost) == (FRAMES - len(GAP), len(GAP))
    for path, image, found in theirs:
        frame = int(path[-10:-4])
        assert frame not in GAP
        assert red_box(image) == pytest.approx(square_box(frame), abs=2)
        boxes = map(tuple, sv.xyxy_to_xywh(found.xyxy).round(2).tolist())
        names = [theirs.classes[place] for place in found.class_id]
        assert sorted(zip(names, boxes, strict=True)) == expected(frame)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("format", "reader", "first", "shift"),
    [
        ("mot", "mot_seq", 1, (1, 1, 0, 0)),
        ("cvat", "cvat", 0, 0),
        ("voc", "voc_detection", 0, (1, 1, -1, -1)),
        ("coco", "coco_instances", 0, 0),
    ],
)
def test_datumaro_reads_the_boxes(tmp_path, video, rows, format, reader, first, shift):
    """It takes the numbers of MOT and VOC as they stand, from 1."""
    vg.export(video, rows, tmp_path, format, val=0, keep_lost=True)
    theirs = datumaro.Dataset.import_from(str(tmp_path), reader)
    names = theirs.categories()[datumaro.AnnotationType.label]
    assert len(theirs) == FRAMES
    for item in theirs:
        frame = int(item.id[-6:]) - first
        shown = [each for each in item.annotations if not each.attributes.get("outside")]
        found = [(names[e.label].name, tuple(np.subtract(e.get_bbox(), shift))) for e in shown]
        assert sorted(found) == expected(frame)
        assert red_box(item.media.data) == pytest.approx(square_box(frame), abs=2)


def test_mot_counts_from_one_and_reads_back(tmp_path, video, rows):
    vg.export(video, rows, tmp_path, "mot")
    assert (tmp_path / "gt/gt.txt").read_text().startswith("1,1,11,31,24,24,1,2,1\n")
    again = vg.read_boxes(tmp_path / "gt/gt.txt")
    assert vg.evaluate(again, rows, iou=1).idf1 == 1
    assert set(again.label) == {"square", ODD_LABEL}
    info = configparser.ConfigParser()
    info.read(tmp_path / "seqinfo.ini")
    assert info.getint("Sequence", "seqLength") == len(frames_in(tmp_path / "img1")) == FRAMES


def test_cvat_tracks_are_outside_in_gaps_and_after_their_end(tmp_path, video, rows):
    vg.export(video, rows, tmp_path, "cvat")
    tracks = ElementTree.parse(tmp_path / "annotations.xml").findall("track")
    outside = {
        track.get("label"): [box.get("frame") for box in track.findall("box[@outside='1']")]
        for track in tracks
    }
    assert outside == {"square": [], ODD_LABEL: ["5", "12"]}


@pytest.mark.parametrize("format", ["coco", "mot", "cvat"])
def test_instances_that_share_an_id_are_all_exported(tmp_path, video, format):
    twins = vg.Detections([0, 0, 1, 1], [1] * 4, [[0, 0, 9, 9], [50, 0, 9, 9]] * 2)
    assert vg.export(video, twins, tmp_path, format, val=0).boxes.total() == 4
    if format == "mot":
        assert vg.read_boxes(tmp_path / "gt/gt.txt").id.tolist() == [1, 2, 1, 2]
    if format == "cvat":
        assert len(ElementTree.parse(tmp_path / "annotations.xml").findall("track/box")) == 6


def ring_and_island():
    mask = np.zeros((60, 90), np.uint8)
    cv2.circle(mask, (30, 30), 22, 1, 12)
    mask[10:50, 70:90] = 1
    return mask


def test_an_outline_keeps_holes_and_pieces():
    mask = ring_and_island()
    polygon = outline(mask.astype(bool))
    drawn = coco_mask.frPyObjects([polygon.ravel().tolist()], *mask.shape)
    assert coco_mask.iou(drawn, [coco_mask.encode(np.asfortranarray(mask))], [0]).item() > 0.95
    assert sorted(outline(np.ones((1, 1), bool)).tolist()) == [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize("format", ["coco", "yolo"])
def test_masks_become_polygons_while_they_fit_their_boxes(tmp_path, video, format):
    ids = np.zeros(SIZE[::-1], np.uint8)
    ids[20:80, 30:120] = 7 * ring_and_island()
    for frame in range(3):
        MaskFolder(tmp_path).write(frame, ids)
    box, moved = cv2.boundingRect(ids), (100, 60, 40, 40)
    rows = vg.Detections(range(3), [7, 3, 7], [box, box, moved])  # As found, merged, and moved.
    result = vg.export(video, rows, tmp_path / "out", format, masks=tmp_path, val=0, keep_lost=True)
    theirs = sorted(load_with_supervision(tmp_path / "out", format, force_masks=True))
    for _, _, found in theirs[:2]:
        assert (found.mask[0] & (ids > 0)).sum() / (found.mask[0] | (ids > 0)).sum() > 0.85
    assert theirs[2][2].xyxy[0] == pytest.approx((100, 60, 140, 100), abs=0.01)
    assert result.unmasked == 1
    if format == "coco":
        coco = COCO(tmp_path / "out/annotations/instances_train.json")
        assert coco.anns[1]["area"] == pytest.approx(np.count_nonzero(ids), rel=0.03)


def test_a_mask_does_not_undo_a_widened_box_in_yolo(tmp_path, video):
    ids = np.zeros(SIZE[::-1], np.uint8)
    ids[20:60, 30:70] = 1
    MaskFolder(tmp_path).write(0, ids)
    rows = vg.Detections([0], [1], [[30, 20, 60, 40]])
    vg.export(video, rows, tmp_path / "out", "yolo", masks=tmp_path)
    ((_, _, found),) = load_with_supervision(tmp_path / "out", "yolo")
    assert found.xyxy == pytest.approx(rows.xyxy, abs=0.01)


def test_one_video_is_split_by_time_with_a_gap(tmp_path, video):
    result = vg.export(video, square_truth(), tmp_path, "yolo", gap=0.2)
    assert frames_in(tmp_path / "images/val") == [16, 17, 18, 19]
    assert frames_in(tmp_path / "images/train") == list(range(11))
    assert (result.split_by, result.between) == ("time", 5)
    assert yaml.safe_load((tmp_path / "data.yaml").read_text()) == {
        "train": "images/train",
        "val": "images/val",
        "nc": 1,
        "names": {0: "object"},
    }


def test_a_long_video_gives_several_blocks(tmp_path):
    clip = vg.Video(square_frames(180), fps=1)
    vg.export(clip, square_truth(180), tmp_path, "yolo", gap=3)
    train, val = (np.array(frames_in(tmp_path / "images" / name)) for name in ("train", "val"))
    assert (len(val), np.count_nonzero(np.diff(val) > 1)) == (36, 2)
    assert np.abs(train[:, None] - val).min() == 4


def test_videos_of_one_name_merge_and_are_split_whole(tmp_path, video):
    result = vg.export([video] * 4, [square_truth(label="a")] * 4, tmp_path, "coco")
    train, val = (COCO(tmp_path / f"annotations/instances_{s}.json") for s in ("train", "val"))
    assert (result.split_by, len(train.imgs), len(val.imgs)) == ("video", 60, 20)
    assert len({*train.imgs, *val.imgs}) == len({*train.anns, *val.anns}) == 80
    assert len({path.name for path in tmp_path.rglob("*.jpg")}) == 80
    tracks = [{each["track_id"] for each in coco.anns.values()} for coco in (train, val)]
    assert tracks == [{1, 2, 3}, {4}]


def test_no_class_is_held_out_whole(tmp_path, video):
    tables = [square_truth(label="a"), square_truth(label="b")]
    result = vg.export([video] * 2, tables, tmp_path, "voc")
    assert result.split_by == "time"
    assert set(result.boxes) == {(split, name) for split in ("train", "val") for name in "ab"}
    with pytest.raises(vg.InputError, match="no video can be held out"):
        vg.export([video] * 2, tables, tmp_path, "voc", split="video")


def test_thinning_keeps_the_frames_that_change(tmp_path, rng):
    places = [0] * 5 + [3] * 5 + [6] * 5
    frames = [square_frames()[p] + rng.integers(0, 4, (120, 160, 3), np.uint8) for p in places]
    rows = vg.Detections(range(15), [1] * 15, [square_box(place) for place in places])
    assert vg.export(frames, rows, tmp_path, "yolo", val=0, thin=0.05).thinned == 12
    assert frames_in(tmp_path / "images/train") == [0, 5, 10]


def test_boxes_are_cut_to_the_frame_and_keep_their_frame_numbers(tmp_path, video):
    rows = vg.Detections([1, 2, 2], [1, 1, 2], [[1, 1, 5, 5], [-5, 110, 20, 20], [500, 0, 9, 9]])
    assert vg.export(video, rows, tmp_path, "coco", start=2).outside == 1
    content = json.loads((tmp_path / "annotations/instances_train.json").read_text())
    assert [each["bbox"] for each in content["annotations"]] == [[0, 110, 15, 10]]
    assert [each["file_name"] for each in content["images"]] == ["my_clip_000002.jpg"]


def test_a_second_export_replaces_the_first_and_nothing_else(tmp_path, video, rows):
    vg.export(video, rows, tmp_path, "yolo")
    (tmp_path / "images/train/mine.jpg").write_text("mine")
    vg.export(video, rows[:1], tmp_path, "coco")
    assert sorted(str(path.relative_to(tmp_path)) for path in tmp_path.rglob("[!.]*.*")) == [
        "annotations/instances_train.json",
        "images/train/mine.jpg",
        "images/train/my_clip_000000.jpg",
    ]
    (tmp_path / "data.yaml").write_text("mine")
    with pytest.raises(vg.InputError, match=r"data\.yaml is not vidglean's"):
        vg.export(video, rows, tmp_path, "yolo")
    assert (tmp_path / "data.yaml").read_text() == "mine"


def test_an_export_does_not_replace_its_own_input(tmp_path, video, rows):
    vg.export(video, rows, tmp_path, "mot")
    for source, boxes in ((tmp_path / "img1", rows), (video, tmp_path / "gt/gt.txt")):
        with pytest.raises(vg.InputError, match="is an input"):
            vg.export(source, boxes, tmp_path, "coco")


@pytest.mark.parametrize(
    ("boxes", "options", "cause"),
    [
        (square_truth(25), {}, "box on frame 24, but .* has only frames 0 to 19"),
        (vg.Detections(), {}, "no box to export"),
        ([square_truth()] * 2, {}, "one table of boxes for each video"),
        (square_truth(), {"val": 20}, "val must be"),
        (square_truth(), {"format": "mot", "thin": 0.1}, "whole videos"),
        (square_truth(), {"masks": "absent"}, "no such folder"),
    ],
)
def test_a_refused_export_leaves_nothing(tmp_path, video, boxes, options, cause):
    with pytest.raises(vg.InputError, match=cause):
        vg.export(video, boxes, tmp_path, **{"format": "coco"} | options)
    assert not list(tmp_path.iterdir())
