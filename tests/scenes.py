"""Small generated clips with known answers."""

import cv2
import numpy as np

from vidglean.data.boxes import overlaps


def texture(seed, size, colour=(128, 128, 128), grain=2.0, contrast=45):
    noise = np.random.default_rng(seed).standard_normal((size[1], size[0]))
    noise = cv2.GaussianBlur(noise, (0, 0), grain)
    return (colour + contrast * (noise / noise.std())[..., None]).clip(0, 255).astype(np.uint8)


def shifted(image, x, y, size, scale=1.0):
    return cv2.warpAffine(image, np.array([[scale, 0, x], [0, scale, y]], float), size)


def paste(frame, sprite, x, y, scale=1.0):
    """Draws the sprite in place, to a fraction of a pixel, and returns its box."""
    size = frame.shape[1::-1]
    cover = shifted(np.ones(sprite.shape[:2], np.float32), x, y, size, scale)[..., None]
    frame[:] = shifted(sprite, x, y, size, scale) + (1 - cover) * frame
    return x, y, sprite.shape[1] * scale, sprite.shape[0] * scale


def clip(*objects, frames=30, size=(240, 160), pan=0.0, seed=0):
    """Objects are (sprite, path). A path maps a frame to x, y and perhaps a scale, or to None.

    Returns the frames and, for each object, its box by frame.
    """
    ground = texture(seed, (size[0] + round(pan * frames) + 1, size[1]), contrast=30)
    rng = np.random.default_rng(seed)
    images, truth = [], [{} for _ in objects]
    for frame in range(frames):
        image = shifted(ground, -pan * frame, 0, size)
        for (sprite, path), boxes in zip(objects, truth, strict=True):
            if (place := path(frame)) is not None:
                boxes[frame] = paste(image, sprite, *place)
        images.append(cv2.add(image, rng.integers(0, 4, image.shape, np.uint8)))
    return images, truth


def red(size=(40, 40)):
    return texture(101, size, (60, 60, 190))


def blue(size=(40, 40)):
    return texture(102, size, (190, 90, 50))


def hits(found, true_boxes, least=0.5):
    """For each frame in which a found box is on the object, that box's id."""
    return {
        row.frame: row.id
        for row in found
        if row.frame in true_boxes and overlaps(row.box, true_boxes[row.frame]).item() >= least
    }
