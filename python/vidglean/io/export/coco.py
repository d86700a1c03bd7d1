"""COCO: annotations/instances_SPLIT.json and images/SPLIT/."""

import itertools
import json
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from vidglean.io.export.samples import Annotation, DataSet, write_lines


def write(folder: Path, data: DataSet) -> None:
    images, annotations = defaultdict(list), defaultdict[str, list[dict[str, object]]](list)
    image_ids, annotation_ids = itertools.count(1), itertools.count(1)
    for video_id, clip in enumerate(data.clips, 1):
        for sample, image_id in zip(clip.samples, image_ids, strict=False):
            name = f"{clip.stem(sample)}.jpg"
            data.write_image(folder / "images" / sample.split / name, sample.image)
            images[sample.split].append(
                {
                    "id": image_id,
                    "file_name": name,
                    "width": clip.size[0],
                    "height": clip.size[1],
                    "video_id": video_id,
                    "frame_id": sample.frame,
                }
            )
            annotations[sample.split] += (
                {"id": next(annotation_ids), "image_id": image_id, **_fields(each)}
                for each in sample.annotations
            )
    for split in images:
        content = {
            "info": {"description": "Exported by vidglean"},
            "licenses": [],
            "categories": [
                {"id": id, "name": name, "supercategory": ""}
                for id, name in enumerate(data.classes, 1)
            ],
            "videos": [{"id": id, "name": clip.name} for id, clip in enumerate(data.clips, 1)],
            "images": images[split],
            "annotations": annotations[split],
        }
        text = json.dumps(content, separators=(",", ":"))
        write_lines(folder / "annotations" / f"instances_{split}.json", [text])


def _fields(annotation: Annotation) -> dict[str, object]:
    id, category, box, outline = annotation
    area = box[2] * box[3] if outline is None else cv2.contourArea(outline.astype(np.float32))
    return {
        "category_id": category + 1,
        "track_id": id,
        "bbox": [round(value, 4) for value in box],
        "area": round(area, 4),
        "iscrowd": 0,
        "segmentation": [] if outline is None else [outline.ravel().tolist()],
    }
