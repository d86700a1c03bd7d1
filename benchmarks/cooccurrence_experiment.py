"""The experiment of Leordeanu and Collins (section 5), on generated scenes of its kind.

    python benchmarks/cooccurrence_experiment.py [PICTURE.png]

A part belongs to the vehicle on which most of its keypoints lie. For each vehicle, the component
that shares most parts with it is the answer. Needs matplotlib.
"""

import sys
from collections import Counter, defaultdict

import matplotlib.pyplot as plt
import numpy as np

from vidglean.discovery.dependence import DependenceModel
from vidglean.discovery.grouping import NO_GROUP, Grouping
from vidglean.discovery.sift_parts import SiftParts
from vidglean.scene import VEHICLE_SIZE, Scene

SEEDS = range(1000, 1025)
P_RELATED = np.round(np.r_[0.07, 0.1, 0.15, 0.2:0.91:0.1, 0.97], 2)
WINDOWS = (12, 30, 60)
"""The frame's area, in those of a vehicle."""
FRAMES, FPS = 40, 5


def observe(scene):
    """The counts of pairs, and each part's true vehicle (or 0) and number of sightings."""
    source, votes = SiftParts(), defaultdict(Counter)
    for frame in range(len(scene)):
        image, ids = scene.render(frame)
        parts = source.observe(image)
        x, y = parts.keypoints[:, :2].astype(int).T
        for part, vehicle in zip(parts.ids, ids[y, x], strict=True):
            votes[part][vehicle] += 1
    parts = np.array(sorted(votes))
    truth = np.array([votes[part].most_common(1)[0][0] for part in parts])
    return source.counter.pairs(), parts, truth, np.array([votes[part].total() for part in parts])


def rates(scene):
    """For each p+, the mean over vehicles of the figures that `main` names."""
    counts, parts, truth, sightings = observe(scene)
    rows = []
    for p_related in P_RELATED:
        group = Grouping(DependenceModel(p_related))(counts).of(parts)
        figures = []
        for vehicle in np.unique(truth[truth > 0]):
            own = truth == vehicle
            shared = Counter(group[own & (group != NO_GROUP)]).most_common(1)
            chosen = group == shared[0][0] if shared else np.zeros_like(own)
            lasting = own & (sightings >= DependenceModel.min_trials)
            figures.append(
                [
                    (own != chosen).mean(),
                    own.mean(),
                    chosen[own].mean(),
                    chosen[~own].mean(),
                    chosen[lasting].sum() / max(lasting.sum(), 1),
                ]
            )
        rows.append(np.mean(figures, 0))
    return 100 * np.array(rows).T


def scenes(window, seeds):
    side = np.sqrt(window * np.prod(VEHICLE_SIZE) / 12)
    vehicles = max(2, round(window / 15))
    return [
        Scene(seed, (round(4 * side), round(3 * side)), vehicles, FRAMES, FPS) for seed in seeds
    ]


def main(picture=None):
    figure, (roc, by_p, by_window) = plt.subplots(1, 3, figsize=(12, 3.6), layout="constrained")
    default = np.searchsorted(P_RELATED, DependenceModel.p_related)
    print("| Window | Error | Error if nothing is found | Found | False | Lasting parts found |")
    print("|---|---|---|---|---|---|")
    errors = []
    for window in WINDOWS:
        results = np.array([rates(scene) for scene in scenes(window, SEEDS)])
        error, _, found, false, lasting = means = results.mean(0)
        print(f"| {window}x |", " | ".join(f"{value:.2f}%" for value in means[:, default]), "|")
        (line,) = roc.plot(false, lasting, "o-", ms=3, label=f"{window}x, lasting parts")
        roc.plot(false, found, "o--", ms=3, color=line.get_color(), label=f"{window}x, all parts")
        by_p.plot(P_RELATED, error, "o-", ms=3, label=f"{window}x")
        errors.append(results[:, 0, default])
    by_window.boxplot(errors, tick_labels=[f"{window}x" for window in WINDOWS])
    roc.set(
        title="ROC over p+", xlabel="false positives, %", ylabel="true positives, %", ylim=(0, 100)
    )
    by_p.set(title="Error over p+", xlabel="p+", ylabel="parts misclassified, %")
    by_window.set(title="Error at p+ = 0.3", xlabel="window, in areas of a vehicle")
    for axes in (by_p, by_window):
        axes.axhline(7, color="grey", ls=":", label="the paper")
        axes.set_ylim(0)
    roc.legend(fontsize=7, ncols=2)
    by_p.legend(fontsize=8)
    if picture:
        figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])
