"""How many regions MSER finds again from another viewpoint, beside OpenCV's MSER.

    python benchmarks/repeatability.py GRAF

GRAF holds img1.ppm to img6.ppm and H1to2p to H1to6p, from the Oxford affine covariant regions set.
The measure is that of Mikolajczyk et al., "A Comparison of Affine Region Detectors" (2005).
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

import vidglean as vg
from vidglean.arrays import Array, Floats

RADIUS = 30
"""Both regions of a pair are scaled so that the first has this radius, in pixels."""
LEAST_OVERLAP = 0.6
GRID = np.mgrid[-1:1:31j, -1:1:31j].reshape(2, -1)
DISC = GRID[:, np.hypot(*GRID) <= 1]


class Ellipses(NamedTuple):
    centre: Floats
    covariance: Floats


def ours(image: Array, **options: float) -> Ellipses:
    regions = vg.mser(image, **options)
    return Ellipses(regions.centroid, regions.covariance)


def opencv(image: Array, **options: float) -> Ellipses:
    regions, _ = cv2.MSER.create(**options).detectRegions(image)
    return Ellipses(
        np.array([pixels.mean(0) for pixels in regions]),
        np.array([np.cov(pixels.T, bias=True) for pixels in regions]),
    )


def warped(regions: Ellipses, homography: Floats) -> Ellipses:
    points = regions.centre @ homography[:, :2].T + homography[:, 2]
    centre = points[:, :2] / points[:, 2:]
    local = (homography[:2, :2] - centre[:, :, None] * homography[2, :2]) / points[:, 2:, None]
    return Ellipses(centre, local @ regions.covariance @ local.mT)


def seen_in_both(regions: Ellipses, homography: Floats, shape: tuple[int, ...]) -> Ellipses:
    inside = np.ones(len(regions.centre), bool)
    for centre, covariance in (regions, warped(regions, homography)):
        reach = 2 * np.sqrt(np.diagonal(covariance, axis1=1, axis2=2))
        inside &= ((centre > reach) & (centre + reach < shape[::-1])).all(1)
    return Ellipses(regions.centre[inside], regions.covariance[inside] + np.eye(2) / 12)


def correspondences(first: Ellipses, second: Ellipses) -> int:
    """Pairs that overlap enough, one to one, the best first."""
    radii = [2 * np.linalg.det(side.covariance) ** 0.25 for side in (first, second)]
    pairs = []
    for i, (centre, covariance) in enumerate(zip(*first, strict=True)):
        areas = (radii[1] / radii[0][i]) ** 2
        near = np.hypot(*(second.centre - centre).T) < 4 * radii[0][i]
        (others,) = np.nonzero(near & (np.minimum(areas, 1 / areas) > LEAST_OVERLAP))
        scale = 2 * RADIUS / radii[0][i]
        points = centre[:, None] + scale * np.linalg.cholesky(covariance) @ DISC
        offsets = points - second.centre[others, :, None]
        squares = (offsets * (np.linalg.inv(second.covariance[others]) @ offsets)).sum(1)
        common = (squares <= scale**2).mean(1)
        overlaps = common / (1 + areas[others] - common)
        pairs += [(o, i, j) for o, j in zip(overlaps, others, strict=True) if o > LEAST_OVERLAP]
    matched: dict[int, int] = {}
    taken = set()
    for _, i, j in sorted(pairs, reverse=True):
        if i not in matched and j not in taken:
            matched[i] = j
            taken.add(j)
    return len(matched)


def print_row(name: str, detect: Callable[[Array], Ellipses], folder: Path) -> None:
    images = [cv2.imread(str(folder / f"img{n}.ppm"), cv2.IMREAD_GRAYSCALE) for n in range(1, 7)]
    found = [detect(image) for image in images]
    shares = []
    for n, regions in enumerate(found[1:], 2):
        forward = np.loadtxt(folder / f"H1to{n}p")
        back = np.linalg.inv(forward)
        first = seen_in_both(found[0], forward, images[0].shape)
        second = warped(seen_in_both(regions, back, images[0].shape), back)
        shares.append(correspondences(first, second) / min(len(first.centre), len(second.centre)))
    count = np.mean([len(regions.centre) for regions in found])
    cells = " | ".join(f"{share:.0%}" for share in shares)
    print(f"| {name} | {count:,.0f} | {cells} | {np.mean(shares):.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("graf", type=Path)
    folder = parser.parse_args().graf
    if not (folder / "img1.ppm").is_file():
        parser.error(f"{folder} has no img1.ppm")
    print("| Detector | Regions | 20° | 30° | 40° | 50° | 60° | Mean |\n|---" + "|--:" * 7 + "|")
    for name, detect, options in (
        ("vidglean", ours, {}),
        ("OpenCV", opencv, {}),
        ("vidglean", ours, {"max_variation": 0.25}),
        ("vidglean", ours, {"max_variation": 0.1}),
        ("OpenCV", opencv, {"max_variation": 0.1}),
        ("vidglean", ours, {"min_diversity": 0.2}),
    ):
        settings = ", ".join(f"`{key}={value}`" for key, value in options.items()) or "defaults"
        print_row(f"{name}, {settings}", partial(detect, **options), folder)


if __name__ == "__main__":
    main()
