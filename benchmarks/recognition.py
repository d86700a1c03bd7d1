"""Recognition on the ORL faces: a model for each person, and the best one names each image.

python benchmarks/recognition.py ORL_FOLDER [--splits 5] [--method paper]
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

import vidglean as vg

TRAINING_IMAGES = 5
EIGENFACES = 50


def eigenfaces(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Turk and Pentland's: one eigenspace of all, and the nearest training image in it."""
    known, unknown = (
        images.reshape(-1, train[0, 0].size).astype(float) for images in (train, test)
    )
    mean = known.mean(0)
    basis = np.linalg.svd(known - mean, full_matrices=False)[2][:EIGENFACES].T
    distances = np.linalg.norm(((unknown - mean) @ basis)[:, None] - (known - mean) @ basis, axis=2)
    return distances.argmin(1) // TRAINING_IMAGES


def detected(train: np.ndarray, test: np.ndarray, method: str) -> np.ndarray:
    """The person of the best box in each image, or -1 if there is none."""
    count, height, width = train.shape[1:]
    boxes = vg.Detections(range(count), [1] * count, [(0, 0, width, height)] * count)
    detector = vg.Detector([vg.learn(images, boxes, method=method) for images in train])
    found = map(detector.detect, test.reshape(-1, height, width))
    return np.array([rows.id[0] - 1 if len(rows) else -1 for rows in found])


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--splits", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0, help="of the first split")
    parser.add_argument("--method", default="default")
    args = parser.parse_args()
    people = [sorted(folder.glob("*.pgm")) for folder in sorted(args.folder.glob("s*/"))]
    faces = np.array(
        [[cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in own] for own in people]
    )

    shares = []
    for seed in range(args.seed, args.seed + args.splits):
        rng = np.random.default_rng(seed)
        train, test = np.split(
            np.array([rng.permutation(own) for own in faces]), [TRAINING_IMAGES], 1
        )
        truth = np.arange(len(test)).repeat(test.shape[1])
        named = detected(train, test, args.method), eigenfaces(train, test)
        shares.append([(names == truth).mean() for names in named])
        print("split {}: vidglean {:.1%}, eigenfaces {:.1%}".format(seed, *shares[-1]), flush=True)
    print("mean: vidglean {:.1%}, eigenfaces {:.1%}".format(*np.mean(shares, 0)))


if __name__ == "__main__":
    main()
