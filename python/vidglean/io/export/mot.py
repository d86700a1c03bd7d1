"""The MOT Challenge: img1/, gt/gt.txt, gt/labels.txt and seqinfo.ini for each video."""

from pathlib import Path

from vidglean.io.export.samples import DataSet, number, write_lines
from vidglean.io.mot_text import LABELS


def write(folder: Path, data: DataSet) -> None:
    for clip in data.clips:
        root, lines, length = data.folder_of(clip, folder), [], 0
        for length, sample in enumerate(clip.samples, 1):
            data.write_image(root / "img1" / f"{length:06d}.jpg", sample.image)
            for id, category, (x, y, w, h), _ in sample.annotations:
                box = ",".join(map(number, (x + 1, y + 1, w, h)))
                lines.append(f"{length},{id},{box},1,{category + 1},1")
        write_lines(root / "gt" / "gt.txt", lines)
        write_lines(root / "gt" / LABELS, data.classes)
        write_lines(
            root / "seqinfo.ini",
            [
                "[Sequence]",
                f"name={clip.name}",
                "imDir=img1",
                f"frameRate={max(round(clip.rate), 1)}",  # Readers take it for an integer.
                f"seqLength={length}",
                f"imWidth={clip.size[0]}",
                f"imHeight={clip.size[1]}",
                "imExt=.jpg",
            ],
        )
