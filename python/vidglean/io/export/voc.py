"""Pascal VOC: Annotations/, JPEGImages/ and ImageSets/Main/SPLIT.txt."""

import json
from collections import defaultdict
from pathlib import Path
from xml.etree.ElementTree import Element

from vidglean.data.boxes import Size, pixel_window
from vidglean.io.export.samples import (
    Annotation,
    DataSet,
    add_element,
    add_texts,
    write_lines,
    write_xml,
)


def write(folder: Path, data: DataSet) -> None:
    stems = defaultdict(list)
    for clip in data.clips:
        for sample in clip.samples:
            stem = clip.stem(sample)
            stems[sample.split].append(stem)
            data.write_image(folder / "JPEGImages" / f"{stem}.jpg", sample.image)
            root = Element("annotation")
            add_texts(root, folder="JPEGImages", filename=f"{stem}.jpg", segmented=0)
            add_element(root, "size", width=clip.size[0], height=clip.size[1], depth=3)
            for each in sample.annotations:
                _add_object(root, each, data.classes[each.category], clip.size)
            write_xml(folder / "Annotations" / f"{stem}.xml", root)
    for split, names in stems.items():
        write_lines(folder / "ImageSets" / "Main" / f"{split}.txt", names)
    # Without this list, Datumaro and CVAT know only the twenty classes of the challenge.
    write_lines(folder / "dataset_meta.json", [json.dumps({"labels": data.classes})])


def _add_object(root: Element, annotation: Annotation, name: str, size: Size) -> None:
    """Whole pixels from 1, with both ends included."""
    rows, columns = pixel_window(annotation.box, size)
    at_edge = 0 in (rows.start, columns.start) or columns.stop == size[0] or rows.stop == size[1]
    element = add_element(
        root, "object", name=name, pose="Unspecified", truncated=int(at_edge), difficult=0
    )
    left, top = min(columns.start + 1, size[0]), min(rows.start + 1, size[1])
    right, bottom = max(columns.stop, left), max(rows.stop, top)
    add_element(element, "bndbox", xmin=left, ymin=top, xmax=right, ymax=bottom)
