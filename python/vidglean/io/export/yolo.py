"""YOLO, as Ultralytics reads it: data.yaml, images/SPLIT/ and labels/SPLIT/."""

import json
from pathlib import Path

import numpy as np

from vidglean.data.boxes import Size, centres
from vidglean.io.export.samples import (
    TRAIN,
    VAL,
    Annotation,
    DataSet,
    number,
    write_lines,
)


def write(folder: Path, data: DataSet) -> None:
    for clip in data.clips:
        for sample in clip.samples:
            stem = clip.stem(sample)
            data.write_image(folder / "images" / sample.split / f"{stem}.jpg", sample.image)
            lines = (_line(each, clip.size) for each in sample.annotations)
            write_lines(folder / "labels" / sample.split / f"{stem}.txt", lines)
    # Trainers demand `val`. With no `path`, the folder can move. A JSON string is YAML too.
    validation = VAL if (folder / "images" / VAL).exists() else TRAIN
    names = (json.dumps(name, ensure_ascii=False) for name in data.classes)
    write_lines(
        folder / "data.yaml",
        [
            f"{TRAIN}: images/{TRAIN}",
            f"{VAL}: images/{validation}" + "  # Nothing was held out." * (validation == TRAIN),
            f"nc: {len(data.classes)}",
            "names:",
            *(f"  {place}: {name}" for place, name in enumerate(names)),
        ],
    )


def _line(annotation: Annotation, size: Size) -> str:
    _, category, box, outline = annotation
    points = np.array([centres(box), box[2:]]) if outline is None else outline
    return " ".join([str(category), *(number(share, 6) for share in (points / size).flat)])
