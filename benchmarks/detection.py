"""The speed of `learn` and `Detector`, and what robust projection is worth under cover.

    python benchmarks/detection.py CLIP...

A CLIP is a folder with video.mp4 and the true boxes.csv of one object. A model learns the first
half, and is tested on every 5th frame of the second.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

import vidglean as vg
from timing import race
from vidglean import cores
from vidglean.data.boxes import SAME_OBJECT, overlaps, pixel_window, size_of

COVERED_SHARES = (0, 0.25, 0.5)
TRACK_LENGTH = 300
VGA = (640, 480)


def covered(image, box, share, side):
    """The image with this share of the box, from one side, under scenery from half a frame away."""
    if not share:
        return image
    axis, from_end = divmod(side, 2)
    cover = np.array(box)
    cover[axis] += from_end * (1 - share) * cover[2 + axis]
    cover[2 + axis] *= share
    window, result = pixel_window(cover, size_of(image)), image.copy()
    result[window] = np.roll(image, (len(image) // 2, image.shape[1] // 2), (0, 1))[window]
    return result


def recall(model, tests, share):
    detector = vg.Detector(model)
    found = (detector.detect(covered(*test, share, place % 4)) for place, test in enumerate(tests))
    pairs = zip(tests, found, strict=True)
    best = np.array([overlaps(box, rows.xywh).max(initial=0) for (_, box), rows in pairs])
    return np.mean(best >= SAME_OBJECT)


def measure(clip):
    video, truth = clip / "video.mp4", vg.read_boxes(clip / "boxes.csv")
    half = int(truth.frame.max() + 1) // 2
    model = vg.learn(video, truth, stop=half)
    box_at = dict(zip(truth.frame.tolist(), truth.xywh, strict=True))
    tests = [(image, box_at[n]) for n, image in vg.Video(video, half, step=5) if n in box_at]
    (learning,) = race(lambda: vg.learn(video, truth, stop=TRACK_LENGTH))
    frame, detector = cv2.resize(tests[0][0], VGA), vg.Detector(model)
    with cores.share(1):
        (detecting,) = race(lambda: detector.detect(frame))
    models = model.using(robust=False), model
    recalls = [recall(each, tests, share) for share in COVERED_SHARES for each in models]
    return [(truth.frame < TRACK_LENGTH).sum(), learning, 1 / detecting, *recalls]


def main(*clips):
    covers = [f"{share:.0%} {how}" for share in COVERED_SHARES for how in ("plain", "robust")]
    print("| Clip | Boxes | learn, s | VGA frames/s |", " | ".join(covers), "|")
    rows = {Path(clip).name: measure(Path(clip)) for clip in clips}
    for name, row in (rows | {"mean": np.mean(list(rows.values()), 0)}).items():
        print(f"| {name} |", " | ".join(f"{value:.3g}" for value in row), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
