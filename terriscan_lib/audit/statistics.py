"""Comparing set-ups question by question, and bounding an error rate."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

from terriscan_lib.model.errors import BadInput

CONFIDENCE = 0.95
RESAMPLES = 10_000
Verdict = Literal["better", "worse", "equivalent", "unresolved"]


@dataclass(frozen=True)
class Comparison:
    """A set-up's mean score less the baseline's, over the questions that both attempted."""

    verdict: Verdict
    questions: int
    unpaired: int
    """Questions left out because only one of the two has an attempt."""
    difference: float | None
    low: float
    high: float
    """With `low`, the 95% interval of the difference."""
    questions_needed: int
    """About how many questions like these would make the interval no wider than the margin."""

    def __str__(self) -> str:
        if self.difference is None:
            return "unresolved, with no question in common"
        text = (
            f"{self.verdict}, {self.difference:+.3f} ({self.low:+.3f} to {self.high:+.3f}) "
            f"over {self.questions} questions"
        )
        if self.verdict == "unresolved":
            text += f"; about {self.questions_needed:,} would resolve it"
        return text


def _by_question(attempts: pd.DataFrame, statistic: str = "mean") -> pd.DataFrame:
    if not attempts["score"].between(0, 1).all():
        raise BadInput("A score lies from 0 to 1. Count an attempt without one as an exclusion.")
    scores = attempts["score"].astype(float)
    groups = scores.groupby([attempts["question"], attempts["setup"]])
    return (groups.mean() if statistic == "mean" else groups.var(ddof=0)).unstack()


def compare(
    attempts: pd.DataFrame, setup: str, baseline: str, *, margin: float, seed: int = 0
) -> Comparison:
    """Compare two set-ups, given a row for each attempt: `question`, `setup` and `score`.

    The attempts at one question are averaged first, and whole questions are resampled, so
    repeating a question never counts as asking another. Scores lie from 0 to 1, and the verdict is
    unresolved while the 95% interval is wider than `margin`.
    """
    if not 0 < margin < 1:
        raise BadInput(f"The margin is a share between 0 and 1, such as 0.1, and not {margin}")
    means = _by_question(attempts).reindex(columns=[setup, baseline]).dropna(how="all")
    gaps = (means[setup] - means[baseline]).dropna().to_numpy()
    n = len(gaps)
    fewest = math.ceil(math.log(1 - CONFIDENCE) / math.log(1 - margin / 2))
    if n == 0:
        return Comparison("unresolved", 0, len(means), None, -1.0, 1.0, fewest)

    chance, mean = np.random.default_rng(abs(seed)), float(gaps.mean())
    resampled = [gaps[chance.integers(n, size=n)].mean() for _ in range(RESAMPLES)]
    lower, upper = np.quantile(resampled, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    # A bootstrap knows only the questions it has: three that agree give it a width of zero.
    unseen = error_bound(0, n)
    low, high = max(min(lower, mean - unseen), -1.0), min(max(upper, mean + unseen), 1.0)
    needed = max(fewest, math.ceil(n * ((upper - lower) / margin) ** 2))
    if high - low > margin:
        return Comparison("unresolved", n, len(means) - n, mean, low, high, max(needed, n + 1))
    verdict: Verdict = "better" if low > 0 else "worse" if high < 0 else "equivalent"
    return Comparison(verdict, n, len(means) - n, mean, low, high, min(needed, n))


def variance_shares(attempts: pd.DataFrame) -> dict[str, float | None]:
    """Return the shares of the scores' variance, over the questions that every set-up attempted.

    These are the sums of squares of a two-way analysis of variance, in which each question and
    set-up weighs the same. `noise` is between repeats. Without repeats it is None, and cannot be
    told from the `interaction`. All are None where the scores do not vary.
    """
    means = _by_question(attempts).dropna()
    if means.empty:
        return dict.fromkeys(("question", "setup", "interaction", "noise"))
    table = means.to_numpy()
    rows, columns = table.mean(axis=1, keepdims=True), table.mean(axis=0, keepdims=True)
    parts = {
        "question": rows.var(),
        "setup": columns.var(),
        "interaction": (table - rows - columns).var(),
        "noise": _by_question(attempts, "variance").loc[means.index].to_numpy().mean(),
    }
    total = sum(parts.values())
    shares = {name: float(part / total) if total > 1e-12 else None for name, part in parts.items()}
    return shares if attempts.duplicated(["question", "setup"]).any() else shares | {"noise": None}


def error_bound(errors: int, checked: int) -> float:
    """Return the exact one-sided 95% upper limit of an error rate (Clopper and Pearson, 1934).

    With no error it is 1 - 0.05 ** (1 / checked), so 59 checks bound the rate at 5%.
    """
    if errors >= checked:
        return 1.0
    return float(stats.beta.ppf(CONFIDENCE, errors + 1, checked - errors))
