"""Frames of one generated object over changing clutter, for the learner's tests."""

import functools

import cv2
import numpy as np

import vidglean as vg
from vidglean.data.boxes import clip, overlaps

SIZE = 320, 240


@functools.cache
def ground(seed):
    return vg.Scene(seed, (SIZE[0] + 80, SIZE[1]), vehicles=0)[0]


def sprite(seed, colour=(70, 70, 190), size=(48, 48)):
    """Broad strokes on a coloured square."""
    rng = np.random.default_rng(seed)
    image = np.full((size[1], size[0], 3), colour, np.uint8)
    for _ in range(9):
        shade = np.add(colour, rng.choice([-70, 70]) + rng.normal(0, 15, 3)).tolist()
        cv2.line(image, *rng.integers(size, size=(2, 2)).tolist(), shade, 4, cv2.LINE_AA)
    return image


THING = sprite(0)


def draw(frame, picture, x, y, scale=1.0, degrees=0.0):
    """Draws the picture in place about a centre, and returns the part of its box that shows."""
    height, width = picture.shape[:2]
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2] * scale
    warp = np.column_stack([turn, (x, y) - turn @ (width / 2, height / 2)])
    smooth = cv2.GaussianBlur(picture, (0, 0), 0.4 / min(np.min(scale), 1))
    size = frame.shape[1::-1]
    cover = cv2.warpAffine(np.ones((height, width), np.float32), warp, size)
    paint = cv2.warpAffine(smooth, warp, size, borderMode=cv2.BORDER_REPLICATE)
    frame[:] = cv2.blendLinear(paint, frame, cover, 1 - cover)
    extent = np.abs(turn) @ (width, height)
    return clip([*((x, y) - extent / 2), *extent], size)


def scenery(seed, shift=0):
    return ground(seed)[:, shift : shift + SIZE[0]].copy()


def track(look=lambda t: (THING,), count=40, seed=0):
    """Frames and boxes. `look` maps a frame to a picture, and perhaps its scale and angle."""
    frames, boxes = [scenery(seed, 2 * t % 80) for t in range(count)], []
    for t, frame in enumerate(frames):
        picture, *pose = look(t)
        boxes.append(draw(frame, picture, 60 + 200 * t / count, 90 + 40 * np.sin(t / 7), *pose))
    return frames, vg.Detections(range(count), [1] * count, boxes)


def finds(model, frame, *true_boxes):
    """Whether the model finds these boxes and no others."""
    found = vg.Detector(model).detect(frame)
    return len(found) == len(true_boxes) and all(
        overlaps(box, found.xywh).max() >= 0.5 for box in true_boxes
    )


def finds_anew(model, picture=THING, *pose, at=(203, 171), seed=1):
    """Whether the model finds the picture over scenery that it has not seen."""
    frame = scenery(seed)
    return finds(model, frame, draw(frame, picture, *at, *pose))


def greyed(frame):
    return cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
