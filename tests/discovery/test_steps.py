"""The steps that have a fast form, against obvious ones, and the paper's statistics."""

import numpy as np
import pytest

from scenes import clip, red, texture
from vidglean.data.detections import Sighting
from vidglean.data.frames import Frame
from vidglean.discovery.background import quantile
from vidglean.discovery.dependence import DependenceModel
from vidglean.discovery.flow_parts import MOST_IN_CELL, SPACING, PointFollower, net_speeds
from vidglean.discovery.grouping import NO_GROUP, Grouping
from vidglean.discovery.motion import Motion, Step, measure_motion
from vidglean.discovery.pictures import pixel_grid, shrink
from vidglean.discovery.pieces import pieces_of
from vidglean.discovery.sampling import sampled
from vidglean.errors import InputError
from vidglean.primitives.cooccurrence import PairCounts


@pytest.mark.parametrize("share", [0.35, 0.5])
def test_the_weighted_quantile_equals_sorting(share):
    rng = np.random.default_rng(0)
    images, votes = (
        rng.integers(0, 256, (21, 5, 7), np.uint8),
        rng.integers(1, 11, (21, 5, 7), np.uint8),
    )
    found = quantile(list(images), share, list(votes))
    for y, x in np.ndindex(5, 7):
        ballots = np.sort(images[:, y, x].repeat(votes[:, y, x]))
        assert found[y, x] == ballots[int(share * len(ballots))]


def test_points_that_drift_together_do_not_pile_up():
    picture = shrink(Frame(0, np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)), 0)
    inwards = 0.02 * (15.5 - pixel_grid((32, 32)))
    forward, backward = (Step(flow, flow, flow, picture) for flow in (inwards, -inwards))
    follower = PointFollower()
    counts = [len(follower.follow(Motion(picture, backward, forward)).ids) for _ in range(1000)]
    assert counts[0] < counts[-1] <= MOST_IN_CELL * (64 // SPACING) ** 2


def test_net_speeds_equal_those_looked_up_by_id():
    images, _ = clip((red(), lambda t: (10 + 6 * t, 60)), frames=12, pan=3)
    follower = PointFollower()
    points = [
        follower.follow(m) for m in measure_motion(Frame(*each) for each in enumerate(images))
    ]
    for place in (0, 6, 11):
        speeds, frames = net_speeds(points, place, 4)
        near = [
            dict(zip(p.ids, p.drift, strict=True)) for p in points[max(place - 4, 0) : place + 5]
        ]
        courses = [[each[id] for each in near if id in each] for id in points[place].ids]
        assert frames.tolist() == [len(course) - 1 for course in courses]
        assert speeds == pytest.approx(
            [abs(c[-1] - c[0]) / max(len(c) - 1, 1) for c in courses], abs=1e-5
        )


def test_pieces_are_filled_and_specks_dropped():
    mask = np.zeros((40, 60), np.uint8)
    mask[2:12, 3:13] = mask[20:40, 30:60] = mask[15:17, 15:17] = 255
    mask[25:30, 40:45] = 0
    pieces = pieces_of(mask)
    assert [piece.window for piece in pieces] == [np.s_[20:40, 30:60], np.s_[2:12, 3:13]]
    assert all(piece.inside.all() for piece in pieces)


def test_skipped_frames_get_boxes_only_between_two_sightings():
    def search(frames):
        return (Sighting(number, 1, (number, 0, 5, 5)) for number, _ in frames if number != 6)

    found = list(sampled(search, (Frame(n, texture(0, (4, 4))) for n in range(14)), 3))
    assert [each.frame for each in found] == [0, 1, 2, 3, 9, 10, 11, 12, 13]
    assert [each.box[0] for each in found] == pytest.approx([0, 1, 2, 3, 9, 10, 11, 12, 12])


def counts(rows):
    """Of rows of two parts, the paper's k and its N."""
    rows = np.array(rows)
    return PairCounts(rows[:, :2], rows[:, 2], rows[:, [2, 3]])


def test_the_posterior_is_bayes_rule_and_the_threshold_is_where_it_passes_a_half():
    model = DependenceModel()
    pairs = counts([(0, 1, k, n) for n in range(10, 40) for k in range(n + 1)])
    k, n = pairs.together, pairs.either
    related, unrelated = (p**k * (1 - p) ** (n - k) for p in (0.3, 0.02))
    assert model.posterior(pairs) == pytest.approx(related / (related + unrelated))
    assert (model.related(pairs) == (related > unrelated)).all()
    assert not model.related(counts([(0, 1, 9, 9)])).any()


def test_the_model_checks_its_chances():
    with pytest.raises(InputError, match="p_unrelated < p_related"):
        DependenceModel(0.01, 0.02)


def test_pruning_drops_parts_that_hang_by_weak_links():
    firm = [(a, b, 20, 20) for a in range(6) for b in range(a)]
    chain = [(5, 6, 3, 27), (6, 7, 3, 27), (7, 8, 3, 27)]
    pairs, parts = counts(firm + chain), np.arange(9)
    assert (Grouping(min_connection=None)(pairs).of(parts) == 0).all()
    pruned = Grouping()(pairs).of(parts)
    assert (pruned[:6] == 0).all()
    assert (pruned[7:] == NO_GROUP).all()
