import numpy as np
import pytest

from vidglean.learning.eigenspace import Eigenspace


def samples(rng, count=120, size=200, decay=0.7):
    axes = np.linalg.qr(rng.normal(size=(size, 30)))[0].T
    drift = np.linspace(0, 3, count)[:, None] * axes[0]
    return 3 + drift + rng.normal(size=(count, 30)) * decay ** np.arange(30) @ axes


def test_batch_pca_is_the_svd_of_the_centred_samples(rng):
    data = samples(rng)
    space = Eigenspace.fit(data, 8)
    _, singular, axes = np.linalg.svd(data - data.mean(0))
    assert np.allclose(space.scatter, singular[:8] ** 2)
    assert np.allclose(np.abs(space.basis @ axes[:8].T), np.eye(8), atol=1e-6)


@pytest.mark.parametrize("step", [1, 7, 60])
def test_incremental_pca_equals_batch_pca_while_nothing_is_cut_off(rng, step):
    data = rng.normal(size=(120, 6)).cumsum(0) @ rng.normal(size=(6, 50))
    space, batch = Eigenspace.fit(data[:step], 6), Eigenspace.fit(data, 6)
    for start in range(step, len(data), step):
        space = space.updated(data[start : start + step], 6)
    assert space.count == batch.count
    assert np.allclose(space.mean, batch.mean)
    assert np.allclose(space.scatter, batch.scatter, rtol=1e-3)
    assert np.allclose(np.abs(space.basis @ batch.basis.T), np.eye(6), atol=1e-2)


def test_incremental_pca_reconstructs_nearly_as_well_when_it_is(rng):
    data = samples(rng, decay=0.9)
    space, batch = Eigenspace.fit(data[:20], 10), Eigenspace.fit(data, 10)
    for start in range(20, len(data), 20):
        space = space.updated(data[start : start + 20], 10)
    ours, best = (np.linalg.norm(data - s.reconstruct(s.project(data))) for s in (space, batch))
    assert best <= ours < 1.03 * best


def test_equal_samples_have_no_eigenvector():
    assert Eigenspace.fit(np.ones((5, 9)), 3).basis.shape == (0, 9)


@pytest.mark.parametrize("share", [0.25, 0.45])
def test_robust_projection_ignores_outliers(rng, share):
    space = Eigenspace.fit(samples(rng), 6)
    true = rng.normal(size=(20, 6))
    covered = space.reconstruct(true)
    covered[:, : int(200 * share)] = rng.uniform(0, 10, (20, int(200 * share)))
    assert np.median(np.abs(space.project_robustly(covered)[0] - true)) < 0.01
    assert np.median(np.abs(space.project(covered) - true)) > 0.5
