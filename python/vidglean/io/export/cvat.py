"""CVAT for video 1.1: annotations.xml and images/ for each video."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from vidglean.data.boxes import Box, corners
from vidglean.io.export.samples import (
    Annotation,
    Clip,
    DataSet,
    add_element,
    add_texts,
    number,
    write_xml,
)


def write(folder: Path, data: DataSet) -> None:
    for clip in data.clips:
        _write_task(data.folder_of(clip, folder), clip, data)


def _write_task(folder: Path, clip: Clip, data: DataSet) -> None:
    tracks: dict[tuple[int, int], Element] = {}
    before: dict[tuple[int, int], Annotation] = {}
    frame = -1
    for frame, sample in enumerate(clip.samples):
        # The format does not list its images, and readers look for these names.
        data.write_image(folder / "images" / f"frame_{frame:06d}.png", sample.image)
        # A track has one label, so an object whose label changes becomes two.
        now = {(each.id, each.category): each for each in sample.annotations}
        for key, each in (before | now).items():
            if key not in tracks:
                label = data.classes[each.category]
                tracks[key] = Element("track", id=str(len(tracks)), label=label, source="auto")
            # CVAT draws a track on through its gaps, and past its end, unless it is `outside`.
            _add_box(tracks[key], frame, each.box, outside=key not in now)
        before = now

    root = Element("annotations")
    add_texts(root, version="1.1")
    task = add_element(
        add_element(root, "meta"),
        "task",
        name=clip.name,
        size=frame + 1,
        mode="interpolation",
        start_frame=0,
        stop_frame=frame,
    )
    labels = add_element(task, "labels")
    for name in data.classes:
        add_element(labels, "label", name=name, attributes="")
    add_element(task, "original_size", width=clip.size[0], height=clip.size[1])
    root.extend(tracks.values())
    write_xml(folder / "annotations.xml", root)


def _add_box(track: Element, frame: int, box: Box, outside: bool) -> None:
    sides = dict(zip(("xtl", "ytl", "xbr", "ybr"), map(number, corners(box)), strict=True))
    flags = {"outside": str(int(outside)), "occluded": "0", "keyframe": "1", "z_order": "0"}
    SubElement(track, "box", {"frame": str(frame), **sides, **flags})
