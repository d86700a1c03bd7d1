"""What each step of discovery is worth: the scores with that step turned off.

    python benchmarks/ablation.py CLIP...

A CLIP is a folder with video.mp4 and the true boxes.csv of all that moves in it.
"""

import sys
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import numpy as np

import vidglean as vg

WITHOUT = {
    "nothing": None,
    "averaging along the flow": ("evidence.DECAY", 0),
    "the vote of colours": ("spreading.COLOUR_VOTE", 0),
    "the test for parallax": ("foreground.is_scenery", lambda *_: False),
    "the still camera's background": ("discover.subtract_still_background", iter),
    "the support of a group": ("identities.LEAST_SUPPORT", 0),
    "sharing out a crowd": ("linking.claims", lambda blobs, _: [[] for _ in blobs]),
    "recall by SIFT": ("recall.Memory.recall", lambda *_: None),
    "steadying": ("identities.STEADYING", 0),
}


def scores(clip):
    result = vg.evaluate(vg.discover(clip / "video.mp4"), vg.read_boxes(clip / "boxes.csv"))
    return result.f1, result.idf1


def main(*clips):
    print("| Without | F1 | IDF1 |\n|---|--:|--:|")
    for step, change in WITHOUT.items():
        with patch(f"vidglean.discovery.{change[0]}", change[1]) if change else nullcontext():
            f1, idf1 = np.mean([scores(Path(clip)) for clip in clips], 0)
        print(f"| {step} | {f1:.3f} | {idf1:.3f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
