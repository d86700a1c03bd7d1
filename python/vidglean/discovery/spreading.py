"""From a few parts that are known to move or not, to a mask whose edges are the picture's."""

import cv2
import numpy as np

from vidglean.arrays import Array, Floats, Image
from vidglean.data.boxes import size_of
from vidglean.data.colours import BINS, colour_bins
from vidglean.data.frames import resize
from vidglean.discovery.evidence import SOME_GAIN, Evidence
from vidglean.discovery.pictures import at_pixels, to_coarse
from vidglean.primitives.smoothing import smooth

# The weights of seeds, against 1 for a moving part. Every coarse pixel is a weak seed too.
STILL_WEIGHT = 0.35
PIXEL_WEIGHT = 0.24
FULL_GAIN = 0.5
"""Of the upper quartile of the moving parts' gain. Ripples and smoke that follow them have less."""
# The smoother's strength and colour sigma.
SPREADING = 300, 7
TIDYING = 300, 10
MAJORITY = 0.47
COLOUR_VOTE = 0.4
"""The most that its colour adds to a pixel's share, from the scenery's to the objects'."""
FLOOR = np.float32(1e-4)
"""Keeps the smoother out of denormal numbers, which are slow."""


def spread(image: Image, evidence: Evidence, moving: Floats, still: Floats) -> Image:
    """The mask of what moves, given the (n, 2) places of moving and of still parts."""
    if not len(moving):
        return np.zeros(image.shape[:2], np.uint8)
    coarse = resize(image, size_of(evidence.gain))
    foreground, everything = smooth(coarse, _seeds(evidence, moving, still), *SPREADING)
    share = foreground / everything
    share += COLOUR_VOTE * (_colour_share(coarse, share) - 0.5)
    # Smoothing the verdict, at the finer size, pulls its outline to the nearest edges.
    tidy = smooth(image, (cv2.resize(share, size_of(image)) > MAJORITY) + FLOOR, *TIDYING)
    mask = cv2.convertScaleAbs(tidy, alpha=255)
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))


def _seeds(evidence: Evidence, moving: Floats, still: Floats) -> Floats:
    """The weight of the foreground's seeds at each coarse pixel, and that of all seeds."""
    seeds = np.full((2, *evidence.gain.shape), PIXEL_WEIGHT, np.float32)
    at_parts = at_pixels(to_coarse(moving))
    full_gain = max(FULL_GAIN * float(np.quantile(evidence.gain[at_parts], 0.75)), SOME_GAIN / 2)
    seeds[0] *= (evidence.motion - 0.5).clip(FLOOR, 1) * (evidence.gain / full_gain).clip(FLOOR, 1)
    seeds[:, *at_parts] += 1
    seeds[1, *at_pixels(to_coarse(still))] += STILL_WEIGHT
    return seeds


def _colour_share(image: Image, share: Floats) -> Array:
    """How much of each pixel's colour is foreground. It stops leaks into plain ground."""
    bins = colour_bins(image)
    inside, everywhere = (
        np.bincount(some.ravel(), minlength=BINS) for some in (bins[share > MAJORITY], bins)
    )
    shares = ((inside + 0.5) / (everywhere + 1)).astype(np.float32)
    return cv2.blur(shares.take(bins), (3, 3))
