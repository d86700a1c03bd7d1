"""Brings deep and HDR pixels to the 8 bits that the stages work on."""

import functools
from collections.abc import Iterable
from typing import Literal

import cv2
import numpy as np

from vidglean.arrays import Array, Floats, Image

type Transfer = Literal["pq", "hlg"]

DEPTH_SAMPLES = 12
"""How many frames, spread over a source, decide its depth."""
PQ_WHITE_NITS, HLG_WHITE_SIGNAL = 203, 0.75
"""Where each transfer function puts a white sheet of paper (ITU-R BT.2408)."""
KNEE = 0.6
"""Light above this share of white is compressed, so that highlights keep some detail."""
DISPLAY_GAMMA = 2.4
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
_TO_BT709 = BT2020_TO_BT709[::-1, ::-1].copy()
"""For BGR."""
STRIP_PIXELS = 30_000
"""As floats, these stay in the processor's cache from step to step."""


def used_bits(samples: Iterable[Array]) -> int:
    """Cameras often fill only the lower 10, 12 or 14 bits of 16."""
    bits = max((int(image.max()).bit_length() for image in samples), default=16)
    return max(bits + bits % 2, 8)


def to_bytes(image: Array, bits: int) -> Image:
    return np.right_shift(image, bits - 8).clip(max=255).astype(np.uint8)


def tone_mapped(image: Image, transfer: Transfer) -> Image:
    """An HDR signal, as BGR in BT.2020, the way an ordinary display would show the scene."""
    shown = np.empty_like(image)
    rows = max(STRIP_PIXELS // image.shape[1], 1)
    for top in range(0, len(image), rows):
        squares = cv2.transform(cv2.LUT(image[top : top + rows], _squares(transfer)), _TO_BT709)
        cv2.threshold(squares, 0, 0, cv2.THRESH_TOZERO, squares)
        cv2.convertScaleAbs(cv2.sqrt(squares, squares), shown[top : top + rows])
    return shown


@functools.cache
def _squares(transfer: Transfer) -> Array:
    """Each level's square on an ordinary display: near enough to light for mixing primaries."""
    signal = np.linspace(0, 1, 256)
    if transfer == "pq":
        light = _pq_nits(signal) / PQ_WHITE_NITS
    else:
        light = _hlg_light(signal) / _hlg_light(np.array(HLG_WHITE_SIGNAL))
    excess = (light - KNEE).clip(0) / (1 - KNEE)
    compressed = np.minimum(light, KNEE) + (1 - KNEE) * excess / (1 + excess)
    return np.asarray((255 * compressed ** (1 / DISPLAY_GAMMA)) ** 2, np.float32)


def _pq_nits(signal: Floats) -> Floats:
    """The EOTF of ITU-R BT.2100, table 4."""
    root = signal ** (32 / 2523)
    ratio = (root - 107 / 128).clip(0) / (2413 / 128 - 299 / 16 * root)
    return np.asarray(10000 * ratio ** (8192 / 1305))


def _hlg_light(signal: Floats) -> Floats:
    """The inverse OETF of table 5, then a 1000 nit display's gamma on each channel alone."""
    upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    light: Floats = np.where(signal <= 0.5, signal**2 / 3, upper) ** 1.2
    return light
