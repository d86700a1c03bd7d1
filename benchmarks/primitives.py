"""Times the primitives beside the fastest peers, and prints the tables of docs/performance.md.

python benchmarks/primitives.py CLIPS [ROW ...] --pylena PYTHON [--scratch DIR] [--plot FILE]
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import cv2
import faiss
import higra
import numpy as np
from threadpoolctl import threadpool_limits

import vidglean as vg
from primitive_inputs import CAMERA_CLIPS, SIZES, Footage, graph, hard_image
from pylena_peer import Pylena
from timing import duration, race
from vidglean.arrays import Array, Floats, Ints

SAMPLES = 1000


class Timing(NamedTuple):
    case: str
    ours: float
    other: float


def on_images(case: str, images: list[Array], *calls: Callable[[Array], object]) -> Timing:
    seconds = [race(*(partial(call, image) for call in calls)) for image in images]
    return Timing(case, *map(geometric_mean, zip(*seconds, strict=True)))


def higra_tree(shape: tuple[int, ...], connectivity: int = 4) -> Callable[[Array], object]:
    """Its graph is implicit, and made once: the quicker of its two ways."""
    steps = np.indices((3,) * len(shape)).reshape(len(shape), -1).T - 1
    lengths = np.abs(steps).sum(1)
    steps = steps[lengths == 1 if connectivity in (4, 6) else lengths > 0]
    return partial(higra.component_tree_max_tree, higra.get_nd_regular_implicit_graph(shape, steps))


def matrix_products(n: int, edges: Ints, probabilities: Floats, samples: int) -> Floats:
    """The paper's way: square each sampled graph's matrix three times."""
    rng = np.random.default_rng(0)
    total = np.zeros((n, n), np.float32)
    for _ in range(samples):
        first, second = edges[rng.random(len(edges)) < probabilities].T
        paths = np.eye(n, dtype=np.float32)
        paths[first, second] = paths[second, first] = 1
        for _ in range(3):
            paths = paths @ paths
        total += paths > 0
    return total / samples


def filled(stored: Array, ids: Ints, step: int) -> vg.PartIndex:
    index = vg.PartIndex()
    for start in range(0, len(ids), step):
        index.add(stored[start : start + step], ids[start : start + step])
    return index


def faiss_filled(stored: Array, step: int) -> faiss.IndexFlatL2:
    index = faiss.IndexFlatL2(stored.shape[1])
    for start in range(0, len(stored), step):
        index.add(stored[start : start + step].astype(np.float32))
    return index


def tree(footage: Footage, pylena: Pylena) -> Iterator[Timing]:
    """`component_tree`, uint8 | pylena"""
    for size in SIZES:
        yield on_images(size, footage.images(size), vg.component_tree, pylena.max_tree())


def deep(footage: Footage, _: Pylena) -> Iterator[Timing]:
    """`component_tree`, 1080p | higra"""
    for dtype in (np.uint16, np.float32):
        images = footage.images("1080p", dtype)
        yield on_images(dtype.__name__, images, vg.component_tree, higra_tree(images[0].shape))


def mser(footage: Footage, _: Pylena) -> Iterator[Timing]:
    """`mser`, with boxes | OpenCV"""
    theirs = cv2.MSER.create().detectRegions
    for size in SIZES:
        yield on_images(size, footage.images(size), lambda image: vg.mser(image).box, theirs)


def match(footage: Footage, _: Pylena) -> Iterator[Timing]:
    """`PartIndex.match` | faiss"""
    for camera in CAMERA_CLIPS:
        for count in (10_000, 40_000, 160_000):
            stored, ids, queries = footage.parts(camera, count)
            ours = partial(filled(stored, ids, len(queries)).match, queries)
            theirs = partial(faiss_filled(stored, count).search, queries.astype(np.float32), 2)
            yield Timing(f"{camera}, {count // 1000}k", *race(ours, theirs))


def connect(*_: object) -> Iterator[Timing]:
    """`connection_probability` | numpy"""
    for kind in ("local", "random"):
        # The products cost the same for every sample, so only some are timed.
        for n, timed in ((50, SAMPLES), (300, 50), (1000, 4)):
            ours, theirs = race(
                partial(vg.connection_probability, n, *graph(kind, n), SAMPLES),
                partial(matrix_products, n, *graph(kind, n), timed),
            )
            yield Timing(f"{kind}, {n:,}", ours, theirs * SAMPLES / timed)


def variants(footage: Footage, pylena: Pylena) -> Iterator[Timing]:
    """Other inputs | the same peers"""
    ours = partial(vg.component_tree, connectivity=8)
    theirs = pylena.max_tree(8)
    yield on_images("tree, 8 neighbours, VGA", footage.images("VGA"), ours, theirs)
    volume = footage.volume()
    for neighbours in (6, 26):
        ours = partial(vg.component_tree, connectivity=neighbours)
        theirs = higra_tree(volume.shape, neighbours)
        yield on_images(f"tree, {neighbours} neighbours, 32x256x256", [volume], ours, theirs)
    for side in (8, 32):
        tiny = [image[:side, :side].copy() for image in footage.images("128x128")[:2]]
        yield on_images(f"tree, {side}x{side}", tiny, vg.component_tree, pylena.max_tree())
    yield on_images("mser, 32x32", tiny, vg.mser, cv2.MSER.create().detectRegions)
    stored, ids, queries = footage.parts("moving", 160_000)
    ours, theirs = partial(filled, stored, ids, 1000), partial(faiss_filled, stored, 1000)
    yield Timing("add, 160 times 1,000", *race(ours, theirs))
    ours = partial(filled(stored[:100], ids[:100], 100).match, queries[:10])
    theirs = partial(faiss_filled(stored[:100], 100).search, queries[:10].astype(np.float32), 2)
    yield Timing("match, 10 against 100", *race(ours, theirs))


def features(footage: Footage, pylena: Pylena) -> Iterator[Timing]:
    """Features, with the tree | pylena's bare tree"""
    uses: dict[str, Callable[[vg.ComponentTree], object]] = {
        "mean": lambda tree: tree.mean,
        "box": lambda tree: tree.box,
        "centroid": lambda tree: tree.centroid,
        "stability": lambda tree: tree.stability(5),
        "one mask": lambda tree: tree.mask(len(tree) // 2),
    }
    for size in ("128x128", "1080p"):
        for name, use in uses.items():
            yield on_images(
                f"{name}, {size}",
                footage.images(size)[:3],
                lambda image, use=use: use(vg.component_tree(image)),
                pylena.max_tree(),
            )


def masks(footage: Footage, _: Pylena) -> Iterator[Timing]:
    """Every region's pixels | OpenCV"""

    def all_pixels(image: Array) -> list[Ints]:
        regions = vg.mser(image)
        return [regions.pixels(index) for index in range(len(regions))]

    for size in ("VGA", "1080p"):
        yield on_images(size, footage.images(size), all_pixels, cv2.MSER.create().detectRegions)


def threads(footage: Footage, _: Pylena) -> Iterator[Timing]:
    """`threads=2` | one thread"""
    stored, ids, queries = footage.parts("moving", 40_000)
    calls = {
        "mser, 1080p": partial(vg.mser, footage.images("1080p")[0]),
        "component_trees, 24 VGA": partial(vg.component_trees, footage.images("VGA") * 4),
        "mser_batch, 24 VGA": partial(vg.mser_batch, footage.images("VGA") * 4),
        "match, 40k": partial(filled(stored, ids, len(ids)).match, queries),
        "connect, 1,000": partial(vg.connection_probability, 1000, *graph("local", 1000)),
    }
    for case, call in calls.items():
        yield Timing(case, *race(partial(call, threads=2), call))


def scaling(*_: object) -> Iterator[Timing]:
    """Tree of 2048x2048 | 16 of 512x512"""
    for kind in ("flat", "ramp", "float ramp", "checkerboard", "noise", "float noise"):
        large, small = race(*(partial(vg.component_tree, hard_image(kind, n)) for n in (2048, 512)))
        yield Timing(kind, large, 16 * small)


ROWS = {
    row.__name__: row
    for row in (tree, deep, mser, match, connect, variants, features, masks, threads, scaling)
}
HEADLINES = list(ROWS)[:5]
MEMORY_USES: dict[str, Callable[[Array], object]] = {
    "component_tree": vg.component_tree,
    "with mean, box and centroid": lambda image: [
        (tree.mean, tree.box, tree.centroid) for tree in [vg.component_tree(image)]
    ],
    "mser": lambda image: vg.mser(image).box,
    "mser, threads=2": lambda image: vg.mser(image, threads=2).box,
}


def peak_bytes_per_pixel(use: str, image: Array) -> float:
    """Linux only: writing 5 to clear_refs starts the peak of resident memory afresh."""

    def peak() -> int:
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])

    Path("/proc/self/clear_refs").write_text("5")
    before = peak()
    MEMORY_USES[use](image)
    return (peak() - before) / image.size


def print_memory(footage: Footage) -> None:
    print("\n| 12 MP, uint8 | Peak bytes per pixel |\n|---|--:|")
    (image,) = footage.images("12 MP")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for use in MEMORY_USES:
            print(f"| {use} | {fresh.submit(peak_bytes_per_pixel, use, image).result():.1f} |")


def labels(row: str) -> list[str]:
    return str(ROWS[row].__doc__).split(" | ")


def print_row(row: str, timings: list[Timing]) -> None:
    ours, other = labels(row)
    print(f"\n| {ours} | vidglean | {other} | Speed-up |\n|---|--:|--:|--:|")
    for case, mine, theirs in timings:
        print(f"| {case} | {duration(mine)} | {duration(theirs)} | {theirs / mine:.1f}x |")
    if row in HEADLINES:
        print(f"| **Mean** | | | **{geometric_mean(t.other / t.ours for t in timings):.1f}x** |")


def plot(scratch: Path, path: Path) -> None:
    import matplotlib.pyplot as plt

    rows = {row: json.loads((scratch / f"{row}.json").read_text()) for row in HEADLINES}
    heights = [len(timings) for timings in rows.values()]
    figure, panels = plt.subplots(
        len(rows), figsize=(7, 7), height_ratios=heights, sharex=True, layout="constrained"
    )
    for panel, (row, timings) in zip(panels, rows.items(), strict=True):
        ratios = np.array([other / ours for _, ours, other in timings])
        bars = panel.barh([case for case, *_ in timings], ratios - 1, left=1, color="#2a6f97")
        panel.bar_label(bars, [f"{ratio:.1f}x" for ratio in ratios], padding=3)
        panel.set_title(" against ".join(labels(row)).replace("`", ""), loc="left", size=10)
        panel.set(xscale="log", xlim=(1, 20_000))
        panel.invert_yaxis()
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].set_xlabel("times as fast as the peer, on one thread")
    figure.savefig(path, dpi=100)


def main() -> None:
    every_row = [*ROWS, "memory"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clips", type=Path, help="a folder of NAME/video.mp4")
    parser.add_argument("rows", nargs="*", default=every_row, help=", ".join(every_row))
    parser.add_argument("--pylena", required=True, help="a Python interpreter that has pylena")
    parser.add_argument("--scratch", type=Path, help="keeps descriptors and timings between runs")
    parser.add_argument("--plot", type=Path, help="draws the first five rows")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.rows) - set(every_row):
        parser.error(f"there is no row {unknown.pop()}")

    pylena = Pylena(arguments.pylena)
    cv2.setNumThreads(1)
    faiss.cvar.distance_compute_blas_threshold = 1  # Its quickest setting for these sizes.
    with tempfile.TemporaryDirectory() as temporary, threadpool_limits(1):
        footage = Footage(arguments.clips, arguments.scratch or Path(temporary))
        footage.scratch.mkdir(parents=True, exist_ok=True)
        for row in arguments.rows:
            if row == "memory":
                print_memory(footage)
                continue
            timings = list(ROWS[row](footage, pylena))
            (footage.scratch / f"{row}.json").write_text(json.dumps(timings))
            print_row(row, timings)
        if arguments.plot:
            plot(footage.scratch, arguments.plot)


if __name__ == "__main__":
    main()
