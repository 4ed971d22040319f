import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support.audits import defined_in

from terriscan_lib.audit.statistics import compare, error_bound, variance_shares
from terriscan_lib.model.errors import BadInput

draw = defined_in("sample", "draw", random=random)


def attempts(**setups):
    """Each set-up's scores by question; a list holds the repeats of one question."""
    rows = [
        (question, setup, score)
        for setup, scores in setups.items()
        for question, repeats in enumerate(scores)
        for score in np.atleast_1d(repeats)
    ]
    return pd.DataFrame(rows, columns=["question", "setup", "score"])


GAINS = [1] * 30 + [0] * 70


def test_the_interval_is_scipys_bootstrap_over_questions():
    old, new = np.random.default_rng(1).random((2, 100))
    found = compare(attempts(old=old, new=new), "new", "old", margin=0.1)
    peer = stats.bootstrap([new - old], np.mean, method="percentile", random_state=0)
    assert found.difference == pytest.approx((new - old).mean())
    assert (found.low, found.high) == pytest.approx(tuple(peer.confidence_interval), abs=0.005)
    assert found == compare(attempts(old=old, new=new), "new", "old", margin=0.1)
    assert found != compare(attempts(old=old, new=new), "new", "old", margin=0.1, seed=1)


def test_repeating_a_question_is_not_asking_another():
    once = compare(attempts(old=[0] * 100, new=GAINS), "new", "old", margin=0.1)
    often = attempts(old=[0] * 100, new=[[score] * (1 + 20 * score) for score in GAINS])
    assert compare(often, "new", "old", margin=0.1) == once
    assert (once.questions, once.difference) == (100, 0.3)


def test_a_wide_interval_is_unresolved_and_says_how_many_questions_would_do():
    found = compare(attempts(old=[0] * 100, new=GAINS), "new", "old", margin=0.1)
    assert found.verdict == "unresolved" and found.low > 0
    # (2 × 1.96)² × 0.3 × 0.7 / 0.1² = 323
    assert found.questions_needed == pytest.approx(323, rel=0.05) and "would resolve" in str(found)
    more = attempts(old=[0] * 400, new=GAINS * 4)
    assert compare(more, "new", "old", margin=0.1).verdict == "better"
    assert compare(more, "old", "new", margin=0.1).verdict == "worse"


@pytest.mark.parametrize(
    ("n", "verdict"), [(3, "unresolved"), (58, "unresolved"), (59, "equivalent")]
)
def test_a_few_questions_that_agree_do_not_show_equivalence(n, verdict):
    found = compare(attempts(old=[1] * n, new=[1] * n), "new", "old", margin=0.1)
    assert (found.verdict, found.questions_needed) == (verdict, 59)


def test_questions_that_only_one_set_up_attempted_are_counted_and_left_out():
    found = compare(attempts(old=[0, 0, 1], new=[1, 0]), "new", "old", margin=0.1)
    assert (found.questions, found.unpaired, found.difference) == (2, 1, 0.5)
    nothing = compare(attempts(old=[1]), "new", "old", margin=0.1)
    assert (nothing.verdict, nothing.difference) == ("unresolved", None)
    with pytest.raises(BadInput, match="exclusion"):
        compare(attempts(old=[1], new=[np.nan]), "new", "old", margin=0.1)


def test_variance_shares_are_the_sums_of_squares():
    # Eight scores with the mean 5/8, so the total is 15/8. Between questions 9/8, between
    # set-ups 1/8, their interaction 1/8, and within the one pair that differs 4/8.
    found = variance_shares(attempts(a=[[1, 1], [0, 0]], b=[[1, 1], [1, 0]]))
    expected = {"question": 9 / 15, "setup": 1 / 15, "interaction": 1 / 15, "noise": 4 / 15}
    assert found == pytest.approx(expected)
    assert variance_shares(attempts(a=[1, 1], b=[0, 0])) == {
        "question": 0,
        "setup": 1,
        "interaction": 0,
        "noise": None,
    }
    assert set(variance_shares(attempts(a=[1, 1], b=[1, 1])).values()) == {None}


def test_the_error_bound_is_exact():
    assert error_bound(0, 59) == pytest.approx(1 - 0.05 ** (1 / 59))
    assert error_bound(0, 59) < 0.05 < error_bound(0, 58)
    assert stats.binom.cdf(3, 60, error_bound(3, 60)) == pytest.approx(0.05)
    assert error_bound(5, 5) == error_bound(0, 0) == 1


STRATA = {
    f"{name}{n}": name for name, size in {"a": 23, "b": 14, "c": 3}.items() for n in range(size)
}


def test_a_draw_is_seeded_proportional_and_gives_every_cell_the_same_chance():
    draws = [draw(STRATA, 10, seed) for seed in range(4000)]
    assert draws[7] == draw(dict(reversed(STRATA.items())), 10, 7) != draws[8]
    assert {len(set(one)) for one in draws} == {10}
    assert {sum(key[0] == "a" for key in one) for one in draws} == {5, 6}  # the quota is 5.75
    times = Counter(key for one in draws for key in one)
    assert [times[key] for key in STRATA] == pytest.approx([1000] * 40, abs=100)
    assert draw(STRATA, 99, 0) == sorted(STRATA)


@pytest.mark.parametrize("wrong", [("b", "c"), ("a1", "b1", "c1"), ("a",)])
def test_the_bound_holds_under_the_stratified_draw(wrong):
    rate = sum(key.startswith(wrong) for key in STRATA) / len(STRATA)
    bounds = [error_bound(k, 10) for k in range(11)]
    errors = (sum(key.startswith(wrong) for key in draw(STRATA, 10, seed)) for seed in range(2000))
    assert np.mean([bounds[k] >= rate for k in errors]) >= 0.95
