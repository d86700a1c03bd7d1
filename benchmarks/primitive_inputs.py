"""Real images and descriptors, and graphs like those of parts, for timing the primitives."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

import vidglean as vg
from vidglean.arrays import Array, Floats, Ints

SIZES = {"128x128": (128, 128), "VGA": (480, 640), "1080p": (1080, 1920), "12 MP": (3000, 4000)}
IMAGE_CLIPS = ("pets-s2l1", "cows", "car-roundabout", "cars1", "blackswan", "scooter-black")
CAMERA_CLIPS = {"still": ["pets-s2l1"], "moving": ["car-roundabout", "cows", "blackswan"]}
TILE = (480, 640)


@dataclass(frozen=True)
class Footage:
    folder: Path
    """Holds NAME/video.mp4 for each of the clips named above."""
    scratch: Path
    """Keeps descriptors, which take longer to find than to match."""

    def frames(self, clip: str) -> Iterator[Array]:
        capture = cv2.VideoCapture(str(self.folder / clip / "video.mp4"))
        if not capture.isOpened():
            raise SystemExit(f"{self.folder / clip / 'video.mp4'} cannot be read")
        while (frame := capture.read()[1]) is not None:
            yield frame

    @cache  # noqa: B019
    def tiles(self) -> list[Array]:
        """Colour frames of one size, from each clip in turn."""
        clips = [itertools.islice(self.frames(clip), 0, 19, 3) for clip in IMAGE_CLIPS]
        return [frame[: TILE[0], : TILE[1]] for turn in zip(*clips, strict=True) for frame in turn]

    def images(self, size: str, dtype: type = np.uint8) -> list[Array]:
        """A crop from each clip or, for larger sizes, one mosaic of different frames."""
        height, width = SIZES[size]
        if height <= TILE[0]:
            top, left = (TILE[0] - height) // 2, (TILE[1] - width) // 2
            tiles = self.tiles()[: len(IMAGE_CLIPS)]
            return [grey(tile[top : top + height, left : left + width], dtype) for tile in tiles]
        rows, columns = -(-height // TILE[0]), -(-width // TILE[1])
        tiles = itertools.cycle(self.tiles())
        mosaic = np.vstack([np.hstack([next(tiles) for _ in range(columns)]) for _ in range(rows)])
        return [grey(mosaic[:height, :width], dtype)]

    def volume(self) -> Array:
        """Frames of a moving camera, stacked."""
        frames = itertools.islice(self.frames("cows"), 32)
        return np.stack([grey(frame[:256, :256], np.uint8) for frame in frames])

    def parts(self, camera: str, count: int) -> tuple[Array, Ints, Array]:
        """The descriptors and ids stored by matching frame after frame, and the next frame's."""
        path = self.scratch / f"{camera}-{count}.npz"
        if not path.exists():
            np.savez(path, *self._match_until(camera, count))
        with np.load(path) as saved:
            return saved["arr_0"], saved["arr_1"], saved["arr_2"]

    def _match_until(self, camera: str, count: int) -> tuple[Array, Ints, Array]:
        sift = cv2.SIFT.create()
        index, stored, ids = vg.PartIndex(), [], []
        for frame in itertools.chain(*map(self.frames, CAMERA_CLIPS[camera])):
            queries = sift.detectAndCompute(frame, None)[1].astype(np.uint8)
            if len(index) >= count:
                return np.vstack(stored)[-count:], np.hstack(ids)[-count:], queries
            answers = index.match(queries)
            # The paper drops ambiguous descriptors. With a moving camera its index then stops
            # growing short of the largest count, so there they start parts too.
            starts = answers < 0 if camera == "moving" else answers == index.NEW
            parts = np.where(starts, len(index) + np.arange(len(queries)), answers)
            stored.append(queries[parts >= 0])
            ids.append(parts[parts >= 0])
            index.add(stored[-1], ids[-1])
        raise SystemExit(f"the clips give fewer than {count} descriptors")


def grey(bgr: Array, dtype: type) -> Array:
    """Deep types are smoothed a little, which fills their low bits as a deep sensor would."""
    if dtype is np.uint8:
        return cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    luma = cv2.GaussianBlur(cv2.cvtColor(bgr.astype(np.float32), cv2.COLOR_BGR2GRAY), (0, 0), 0.7)
    return (luma * 257).astype(dtype)


def hard_image(kind: str, side: int) -> Array:
    y, x = np.indices((side, side))
    noise = np.random.default_rng(0).random((side, side), np.float32)
    return {
        "flat": np.zeros_like(x, np.uint8),
        "ramp": (x * 256 // side).astype(np.uint8),
        "float ramp": (y * side + x).astype(np.float32),
        "checkerboard": ((x + y) % 2).astype(np.uint8),
        "noise": (noise * 256).astype(np.uint8),
        "float noise": noise,
    }[kind]


def graph(kind: str, n: int) -> tuple[Ints, Floats]:
    """Four edges for each vertex: between the nearest points of a square, or between any."""
    rng = np.random.default_rng(0)
    pairs = np.column_stack(np.triu_indices(n, 1))
    points = rng.random(n) + 1j * rng.random(n)
    lengths = np.abs(np.subtract(*points[pairs.T])) if kind == "local" else rng.random(len(pairs))
    return pairs[np.argsort(lengths)[: 4 * n]], rng.random(4 * n)
