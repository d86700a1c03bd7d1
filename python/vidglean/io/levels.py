"""Brings deep and HDR pixels to the 8 bits that the stages work on."""

import functools
from collections.abc import Iterable
from typing import Literal, TypeAlias

import cv2
import numpy as np

from vidglean.arrays import Array, Floats, Image

Transfer: TypeAlias = Literal["pq", "hlg"]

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
_LEVELS = np.linspace(0, 1, 2**16)


def used_bits(samples: Iterable[Array]) -> int:
    """Cameras often fill only the lower 10, 12 or 14 bits of 16."""
    bits = max((int(image.max()).bit_length() for image in samples), default=16)
    return max(bits + bits % 2, 8)


def to_bytes(image: Array, bits: int) -> Image:
    return np.right_shift(image, bits - 8).clip(max=255).astype(np.uint8)


def tone_mapped(image: Array, transfer: Transfer) -> Image:
    """16-bit BGR in BT.2020 as an ordinary display would show the scene."""
    light = cv2.transform(_to_light(transfer)[image], BT2020_TO_BT709[::-1, ::-1].copy())
    shown: Image = _to_display()[light]
    return shown


@functools.cache
def _to_light(transfer: Transfer) -> Array:
    if transfer == "pq":
        light = _pq_nits(_LEVELS) / PQ_WHITE_NITS
    else:
        light = _hlg_light(_LEVELS) / _hlg_light(np.array(HLG_WHITE_SIGNAL))
    excess = (light - KNEE).clip(0) / (1 - KNEE)
    compressed = np.minimum(light, KNEE) + (1 - KNEE) * excess / (1 + excess)
    return np.asarray(np.rint(65535 * compressed), np.uint16)


@functools.cache
def _to_display() -> Array:
    return np.asarray(np.rint(255 * _LEVELS ** (1 / DISPLAY_GAMMA)), np.uint8)


def _pq_nits(signal: Floats) -> Floats:
    """The EOTF of ITU-R BT.2100, table 4."""
    root = signal ** (32 / 2523)
    ratio = (root - 107 / 128).clip(0) / (2413 / 128 - 299 / 16 * root)
    return np.asarray(10000 * ratio ** (8192 / 1305))


def _hlg_light(signal: Floats) -> Floats:
    """The inverse OETF of table 5, then a 1000 nit display's gamma on each channel alone."""
    upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return np.where(signal <= 0.5, signal**2 / 3, upper) ** 1.2
