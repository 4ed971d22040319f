"""Clustering finds groups that were planted, and claims none in noise."""

import numpy as np
import pytest
from scipy.spatial import distance

from terriscan_lib.figures import clusters

COUNTS = range(2, 7)


@pytest.fixture(autouse=True)
def _fewer_draws(monkeypatch):
    monkeypatch.setattr(clusters, "DRAWS", 39)


def planted(sizes, seed=0):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(size=(len(truth), len(sizes)))
    return 10 * np.eye(len(sizes))[truth] + noise, truth


def test_the_silhouette_is_as_worked_by_hand():
    # For 0 and 1 against 5: (5 − 1) ÷ 5, (4 − 1) ÷ 4, and 0 for the point that is alone.
    apart = distance.squareform(distance.pdist([[0], [1], [5]]))
    assert clusters.silhouette(apart, np.array([0, 0, 1])) == pytest.approx((0.8 + 0.75) / 3)


def test_only_a_skewed_positive_column_is_logged():
    values = np.column_stack([10.0 ** np.arange(8), np.arange(8), 10.0 ** np.arange(8) - 5])
    scores, logged = clusters.standardise(values)
    assert logged.tolist() == [True, False, False]
    assert scores[:, 0] == pytest.approx(scores[:, 1]) and scores.std(axis=0) == pytest.approx(1)


@pytest.mark.parametrize("sizes", [(7, 5), (14, 10, 6), (20, 15, 10, 5), (500, 300, 200)])
def test_planted_groups_are_found_and_stable(sizes):
    values, truth = planted(sizes)
    found = clusters.find(clusters.standardise(values)[0], COUNTS)
    assert found.groups.tolist() == truth.tolist()
    assert found.distinct and min(found.stability) > 0.9


@pytest.mark.parametrize("shape", ["normal", "uniform", "lognormal", "exponential", "long"])
def test_noise_has_no_distinct_groups(shape):
    random = np.random.default_rng(1)
    for _ in range(3):
        if shape == "long":
            values = random.normal(size=(40, 1)) + 0.3 * random.normal(size=(40, 4))
        else:
            values = getattr(random, shape)(size=(40, 4))
        assert not clusters.find(clusters.standardise(values)[0], COUNTS).distinct


def test_groups_in_noise_are_unstable_and_the_answer_is_seeded():
    scores = clusters.standardise(np.random.default_rng(2).normal(size=(60, 6)))[0]
    first, second = (clusters.find(scores, [4]) for _ in range(2))
    assert np.mean(first.stability) < clusters.STABLE
    assert (first.stability, first.by_chance) == (second.stability, second.by_chance)
