"""A picture of what a model knows: its mean, its eigenimages and some of its patches."""

import cv2
import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.learning.appearance import Appearance
from vidglean.learning.model import Model
from vidglean.learning.white_appearance import WhiteAppearance
from vidglean.primitives.channels import BRIGHTNESS, CHROMA, DIRECTIONS
from vidglean.views.drawing import FONT

TILE = 128
GAP = 6
COLUMNS = 8
CAPTION_HEIGHT = 26
PAPER_WHITE = 245
TO_BGR = np.array([[1, 1, 1], [0, -1 / 4, 1 / 4], [-1 / 3, 1 / 6, 1 / 6]])
"""From brightness, red against green and yellow against blue, near enough for the eye."""


def model_sheet(model: Model) -> Image:
    """A BGR image. Where a model sees gradients, strokes show the edges that it expects."""
    appearance = model.appearance
    eigenspace = appearance.eigenspace
    vectors = [eigenspace.mean, *eigenspace.basis[: 2 * COLUMNS - 1]]
    pictures = [_picture(appearance, vector) for vector in vectors]
    return np.vstack(
        [
            *_section(
                f"Mean, then {len(vectors) - 1} of {len(eigenspace.basis)} eigenimages", pictures
            ),
            *_section("Training patches", list(model.thumbnails)),
        ]
    )


def _picture(appearance: Appearance, vector: Floats) -> Image:
    window = appearance.window
    planes = vector.reshape(window.shape)
    step = TILE / max(window.width, window.height)
    size = max(round(step * window.width), 1), max(round(step * window.height), 1)
    if not isinstance(appearance, WhiteAppearance):
        shades = (planes[0] - planes.min()) / max(float(np.ptp(planes)), 1e-6)
        return cv2.resize(np.dstack([255 * shades] * 3).astype(np.uint8), size)

    colours = np.dstack([planes[BRIGHTNESS], *planes[CHROMA]]) @ TO_BGR
    shades = 110 + 110 * colours / max(np.abs(colours).max(), 1e-6)
    picture: Image = cv2.resize(shades.astype(np.uint8), size)
    half = DIRECTIONS // 2
    edges = np.maximum(planes[:half], planes[half:DIRECTIONS]).reshape(half, -1).clip(0)
    middles = step * window.offsets + np.divide(size, 2)
    lengths = 0.6 * step * edges.max(0) / max(edges.max(), 1e-6)
    for middle, length, angle in zip(middles, lengths, edges.argmax(0) * np.pi / half, strict=True):
        reach = length * np.array([-np.sin(angle), np.cos(angle)])  # Across the gradient.
        start, end = (np.rint(middle + way * reach).astype(int).tolist() for way in (-1, 1))
        cv2.line(picture, start, end, (255, 255, 255), 1, cv2.LINE_AA)
    return picture


def _section(caption: str, pictures: list[Image]) -> list[Image]:
    pitch = TILE + GAP
    width = COLUMNS * pitch + GAP
    heading = np.full((CAPTION_HEIGHT, width, 3), PAPER_WHITE, np.uint8)
    cv2.putText(heading, caption, (GAP, CAPTION_HEIGHT - GAP), FONT, 0.5, (0, 0, 0), 1, cv2.LINE_AA)
    grid = np.full((-(-len(pictures) // COLUMNS) * pitch, width, 3), PAPER_WHITE, np.uint8)
    for number, picture in enumerate(pictures):
        zoom = TILE / max(picture.shape[:2])
        tile = cv2.resize(picture, None, fx=zoom, fy=zoom)
        top, left = number // COLUMNS * pitch, number % COLUMNS * pitch + GAP
        grid[top : top + tile.shape[0], left : left + tile.shape[1]] = tile
    return [heading, grid]
