"""`typology`: groups of cities that are alike on comparable indicators, and how far they hold."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import rankdata

from terriscan_lib.exports import rounding
from terriscan_lib.exports.comparison import Column, Comparison
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.figures import clusters, lettering, notes
from terriscan_lib.figures.canvas import BLUE, FAINT, RULE
from terriscan_lib.figures.clusters import DRAWS, MAX_GROUPS, MIN_CITIES, Clusters
from terriscan_lib.figures.lettering import SMALL, Box
from terriscan_lib.figures.notes import Notes
from terriscan_lib.figures.page import MARGIN, Chart, Page, too_long
from terriscan_lib.languages.words import Words
from terriscan_lib.model.errors import BadInput

MAX_INDICATORS = 12
MIN_GROUP, MAX_LISTED = 3, 100
COVERAGE = 0.8
"""An indicator that was not asked for must keep this share of the cities that could be grouped."""
REPEATS = 0.95
"""With a rank correlation above this, it would count one trait twice."""


@dataclass
class Choice:
    """The indicators and the cities to cluster, and why each other is left out."""

    columns: list[Column]
    cities: list[str]
    indicators_out: dict[str, str]
    cities_out: dict[str, str]

    def numbers(self, columns: list[Column] | None = None) -> Any:
        """A row of values for each city."""
        own = [[one.values[code].number for one in columns or self.columns] for code in self.cities]
        return np.array(own, dtype=float)


def _choose(comparison: Comparison, *, asked: bool) -> Choice:
    """Choose complete rows of comparable values, so that nothing need be imputed."""
    words, choice = comparison.words, Choice([], list(comparison.cities), {}, {})
    out = choice.indicators_out
    columns = [column for column in comparison.columns if asked or column.valued]
    held = {column: {value.city.code for value in column.comparable} for column in columns}
    usable = []
    for column in columns:
        if column.is_ordinal:
            out[column.entry.code] = words("a rank")
        elif len(held[column]) < MIN_CITIES:
            out[column.entry.code] = words("too few comparable values")
        else:
            usable.append(column)
    least = max(MIN_CITIES, COVERAGE * max((len(held[column]) for column in usable), default=0))
    for column in usable if asked else sorted(usable, key=lambda column: -len(held[column])):
        cities = [code for code in choice.cities if code in held[column]]
        if asked or len(cities) >= least:
            choice.cities = cities
            choice.columns.append(column)
        else:
            out[column.entry.code] = words("too few comparable values")
    if len(choice.cities) >= MIN_CITIES:
        _drop_uninformative(choice, words, asked=asked)
    # An indicator that was dropped is no reason to leave a city out.
    choice.cities = [c for c in comparison.cities if all(c in held[one] for one in choice.columns)]
    kept = {*choice.cities}
    for code in (code for code in comparison.cities if code not in kept):
        column = next(column for column in choice.columns if code not in held[column])
        lacking = words("No value of: {indicator}.", indicator=words.label(column.entry.labels))
        choice.cities_out[code] = notes.why_apart(column, column.values[code], words) or lacking
    return choice


def _drop_uninformative(choice: Choice, words: Words, *, asked: bool) -> None:
    kept: dict[Column, Any] = {}
    for column in choice.columns:
        ranks, code = rankdata(choice.numbers([column])[:, 0]), column.entry.code
        if not np.ptp(ranks):
            choice.indicators_out[code] = words("the same in every city")
        elif not asked and any(
            abs(np.corrcoef(ranks, one)[0, 1]) > REPEATS for one in kept.values()
        ):
            choice.indicators_out[code] = words("repeats another")
        elif not asked and len(kept) == MAX_INDICATORS:
            choice.indicators_out[code] = words("beyond the first {count}", count=MAX_INDICATORS)
        else:
            kept[column] = ranks
    choice.columns = list(kept)


def _refuse_too_few(choice: Choice, comparison: Comparison) -> None:
    if len(choice.cities) >= MIN_CITIES and len(choice.columns) >= 2:
        return
    if len(comparison.cities) < MIN_CITIES or len(choice.cities) < MIN_CITIES:
        found = f"There are only {len(choice.cities)}."
    else:
        out = choice.indicators_out.items()
        told = [f"{comparison.indicators[code].name} ({reason})" for code, reason in out]
        found = f"Left out: {notes.some(told, comparison.words)}." if told else ""
    raise BadInput(
        f"A typology needs at least {MIN_CITIES} cities that have comparable values of the same "
        f"two or more indicators, since nothing is imputed. {found}".strip()
    )


def _stability(found: Clusters, group: int, words: Words) -> str:
    """A group's mean Jaccard similarity, and what it amounts to."""
    mean = round(found.stability[group], 2)
    if (found.groups == group).sum() < MIN_GROUP:
        verdict = words("too small to judge")
    elif mean >= clusters.STABLE:
        verdict = words("stable")
    else:
        verdict = words("doubtful") if mean >= clusters.DOUBTFUL else words("unstable")
    return f"{words.digits(f'{mean:.2f}')}, {verdict}"


def _is_distinct(found: Clusters) -> bool:
    """One or two outlying cities score well as a group, and are no typology."""
    return found.distinct and np.bincount(found.groups)[1] >= MIN_GROUP


def _verdict(found: Clusters, words: Words) -> str:
    figures = {"silhouette": f"{found.silhouette:.2f}", "p": f"{found.by_chance:.3f}"}
    figures = {name: words.digits(text) for name, text in figures.items()}
    if _is_distinct(found):
        verdict = words("The groups are clearer than those of random data.")
    elif found.distinct:
        verdict = words("Only a few outlying cities stand apart from the rest.")
    else:
        verdict = words(
            "The groups are no clearer than those of random data, so they may only divide a "
            "continuum."
        )
    return f"{verdict} {words('Mean silhouette {silhouette}, p = {p}.', **figures)}"


def _method(choice: Choice, logged: Any, counts: range, words: Words) -> list[str]:
    told = [words("Method: Ward’s clustering of z-scores. Nothing is imputed or weighted.")]
    if names := [words.label(choice.columns[n].entry.labels) for n in np.flatnonzero(logged)]:
        told.append(words("Logarithms were taken of: {indicators}.", indicators="; ".join(names)))
    if len(counts) > 1:
        told.append(
            words("Of 2 to {most} groups, this number has the best silhouette.", most=counts[-1])
        )
    if len(choice.cities) > clusters.MAX_CLUSTERED:
        told.append(
            words(
                "A random {count} cities were clustered, and each other joins the nearest group.",
                count=clusters.MAX_CLUSTERED,
            )
        )
    told.append(
        words(
            "Stability is a group’s mean Jaccard similarity over {draws} resamples of {share} of "
            "the cities. p is the share of {draws} even random clouds with as high a silhouette "
            "(seed {seed}).",
            draws=DRAWS,
            share=words.percent(clusters.KEPT, 0),
            seed=clusters.SEED,
        )
    )
    return told


def _left_out(choice: Choice, comparison: Comparison, said: Notes) -> list[str]:
    words, indicators, cities = comparison.words, defaultdict(list), defaultdict(list)
    for code, reason in choice.indicators_out.items():
        indicators[f" ({reason})"].append(words.label(comparison.indicators[code].labels))
    for code, reason in choice.cities_out.items():
        cities[said.letter(reason)].append(said.name(comparison.cities[code]))
    lists = [
        "; ".join(notes.some(names, words, 3) + why for why, names in group.items())
        for group in (indicators, cities)
    ]
    told = [words("Indicators left out: {names}.", names=lists[0])] if indicators else []
    return told + ([words("Cities left out: {names}.", names=lists[1])] if cities else [])


def _profiles(page: Page, choice: Choice, scores: Any, found: Clusters, room: float) -> None:
    """Draw a column for each group and a row for each indicator."""
    words, numbers, count = page.words, choice.numbers(), len(found.stability)
    names = min(4.6, 0.3 * page.room)
    step = (page.room - names) / count
    labels = [
        (
            lettering.wrap(words.label(column.entry.labels), names - 0.2),
            lettering.shorten(words.unit(column.entry.unit), names - 0.2, SMALL),
        )
        for column in choice.columns
    ]
    row = max(0.85, max(len(lines) for lines, _ in labels) * lettering.leading() + 0.38)
    if step < 1.5 or row * len(labels) + 1.3 > room:
        raise too_long()
    top = page.top + 0.45
    for n, (lines, unit) in enumerate(labels):
        y = top + (n + 0.5) * row - len(lines) * lettering.leading() / 2
        for line in lines:
            page.text(MARGIN, y, line)
            y += lettering.leading()
        page.text(MARGIN, y, unit, SMALL, colour=FAINT)
        page.lines(
            [np.array([(MARGIN, top + n * row), (page.width - MARGIN, top + n * row)])], RULE, 0.3
        )
    reach = 1.1 * float(np.abs(scores).max())
    mark = max(1, int(0.8 * reach))
    for group in range(count):
        left, own = MARGIN + names + group * step, found.groups == group
        box = Box(left + 0.15, top, left + step - 0.15, top + row * len(labels))
        axes, middle = page.axes(box), left + step / 2
        page.text(
            middle,
            top - 0.25,
            words("Group {number}", number=group + 1),
            anchor="middle",
            bold=True,
        )
        axes.axvline(0, color=RULE, linewidth=0.6, zorder=0)
        for n in range(len(labels)):
            axes.vlines(scores[own, n], n + 0.08, n + 0.32, color="#8c9399", linewidth=0.5)
            axes.plot(
                np.median(scores[own, n]), n + 0.2, "o", ms=4.5, color=BLUE, mec="white", mew=0.5
            )
            median = words.digits(str(rounding.significant(float(np.median(numbers[own, n])))))
            half = lettering.width(median, SMALL) / 2
            x = middle + np.median(scores[own, n]) / reach * box.width / 2
            x = np.clip(x, left + half, left + step - half)
            page.text(x, top + (n + 0.3) * row, median, SMALL, anchor="middle", halo=True)
        axes.set_xticks((-mark, 0, mark), (f"−{mark}", "0", f"+{mark}"))
        axes.set(xlim=(-reach, reach), ylim=(len(labels) - 0.5, -0.5), yticks=[])
        axes.spines["left"].set_visible(False)
    page.top = top + row * len(labels) + 0.4
    about = words("Standard deviations from the mean")
    page.text(MARGIN + (names + page.room) / 2, page.top + 0.15, about, SMALL, anchor="middle")
    page.top += 0.45


def draw(page: Page, comparison: Comparison, *, asked: bool, groups: int | None) -> Chart:
    """The groups' profiles and members. `asked` says that the indicators were chosen by name."""
    words, said = page.words, Notes(comparison)
    choice = _choose(comparison, asked=asked)
    _refuse_too_few(choice, comparison)
    scores, logged = clusters.standardise(choice.numbers())
    most = min(MAX_GROUPS, len(choice.cities) // MIN_GROUP, len(np.unique(scores, axis=0)))
    if groups is not None and not 2 <= groups <= most:
        raise BadInput(f"{len(choice.cities):,} cities can make from 2 to {most} groups")
    counts = range(groups, groups + 1) if groups else range(2, most + 1)
    found = clusters.find(scores, counts)

    members: list[list[str]] = [[] for _ in found.stability]
    for code, group in zip(choice.cities, found.groups, strict=True):
        star = max(said.mark(column.values[code]) for column in choice.columns)
        members[group].append(said.name(comparison.cities[code]) + star)
    method = [*_method(choice, logged, counts, words), *_left_out(choice, comparison, said)]
    said.say(words("A stroke is a city. The dot and the number are the group’s median."))
    said.say(" ".join(method))
    headings = [
        words(
            "Group {number}: {cities}; stability {stability}",
            number=n + 1,
            cities=words.plural("{count} city", "{count} cities", len(names)),
            stability=_stability(found, n, words),
        )
        for n, names in enumerate(members)
    ]
    title = words(
        "{cities} cities in {groups} groups", cities=words.number(len(scores)), groups=len(members)
    )
    page.title(title)
    edges = MARGIN, page.width - MARGIN
    page.top = page.paragraph(_verdict(found, words), *edges, page.top) + 0.2
    _profiles(page, choice, scores, found, page.left_above(said.lines))
    # A list that cannot be whole only gives examples.
    for most in (MAX_LISTED, 8, 3) if len(members[0]) <= MAX_LISTED else (8, 3):
        lists = [notes.some(names, words, most) + "." for names in members]
        if page.left_above([*said.lines, *headings, *lists]) > 0.1 * len(members):
            break
    for heading, text in zip(headings, lists, strict=True):
        page.top = page.paragraph(heading, *edges, page.top + 0.1, SMALL, bold=True)
        page.top = page.paragraph(text, *edges, page.top, SMALL)

    facts = {
        "groups": dict(zip(choice.cities, (found.groups + 1).tolist(), strict=True)),
        "stability": {str(n): mean for n, mean in enumerate(found.stability, 1)},
        "distinct": bool(_is_distinct(found)),
        "silhouette": found.silhouette,
        "p": found.by_chance,
        "indicators": [column.entry.code for column in choice.columns],
        "indicators_left_out": choice.indicators_out,
        "cities_left_out": choice.cities_out,
    }
    lines = [f"{title}. {_verdict(found, words)}"]
    for heading, names in zip(headings, members, strict=True):
        lines += listed(heading, [", ".join(names)])
    return page.finish(said.lines, Reply(facts, [*lines, *method, *said.lines[1:]]))
