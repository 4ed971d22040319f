"""`scatter`: one indicator against another."""

from collections import defaultdict

import numpy as np
from scipy import stats
from scipy.spatial import KDTree

from terriscan_lib.exports.comparison import Column, Comparison, Value
from terriscan_lib.exports.replies import Reply
from terriscan_lib.figures import lettering, notes
from terriscan_lib.figures.canvas import BLUE, PALE_BLUE, write_labels
from terriscan_lib.figures.lettering import POINT, SMALL, Box
from terriscan_lib.figures.notes import Notes
from terriscan_lib.figures.page import (
    MARGIN,
    Chart,
    Page,
    graduate,
    is_wide_ranging,
    limits,
    tick_room,
)
from terriscan_lib.languages.words import Words
from terriscan_lib.model.errors import BadInput

MIN_CORRELATED = 8
MAX_NAMED = 30


def _plotted(comparison: Comparison, said: Notes) -> dict[str, str]:
    """The marks of each city that is comparable on both indicators. The others go in the notes."""
    words, marks, apart, lacking = comparison.words, {}, defaultdict(list), []
    for code, city in comparison.cities.items():
        pairs = [(column, column.values[code]) for column in comparison.columns]
        if gap := next((value for _, value in pairs if value.number is None), None):
            lacking.append(gap)
        elif reason := next(filter(None, (notes.why_apart(*pair, words) for pair in pairs)), ""):
            apart[said.letter(reason)].append(city)
        else:
            marks[code] = max(said.mark(value) for _, value in pairs)
    if apart:
        told = "; ".join(said.names(cities) + letter for letter, cities in apart.items())
        said.say(words("Not compared: {cities}.", cities=told))
    said.say(said.gaps(lacking))
    return marks


def _title(
    column: Column, values: list[Value], room: float, words: Words, *, log: bool
) -> list[tuple[str, bool]]:
    """The lines of an axis's title, and whether each is bold."""
    unit = notes.measure(column, values, words) + (f"; {words('logarithmic scale')}" if log else "")
    label = lettering.wrap(words.label(column.entry.labels), room, bold=True)
    return [(line, True) for line in label] + [(line, False) for line in lettering.wrap(unit, room)]


def draw(page: Page, comparison: Comparison) -> Chart:
    """The first indicator runs across, and the second up."""
    words, said, columns = page.words, Notes(comparison), comparison.columns
    marks = _plotted(comparison, said)
    if len(marks) < 2:
        both = " and ".join(column.entry.name for column in columns)
        raise BadInput(f"Fewer than two cities have comparable values of both {both}")
    values = [[column.values[code] for code in marks] for column in columns]
    numbers = np.array([[value.number for value in own] for own in values], dtype=float)
    logs = [is_wide_ranging(own) for own in numbers.tolist()]
    height = max(0.66 * page.width, 6.5)
    upright = _title(columns[1], values[1], height, words, log=logs[1])
    for n, (line, bold) in enumerate(upright):
        at = MARGIN + (n + 0.5) * lettering.leading(), page.top + height / 2
        page.text(*at, line, anchor="middle", bold=bold, upwards=True)
    ends = [limits(own, log=log, pad=0.09) for own, log in zip(numbers.tolist(), logs, strict=True)]
    left = MARGIN + len(upright) * lettering.leading() + tick_room(numbers[1].tolist(), words)
    box = Box(left, page.top + 0.1, page.width - 0.6, page.top + height)
    axes = page.axes(box)
    axes.set(xscale="log" if logs[0] else "linear", yscale="log" if logs[1] else "linear")
    for n, (axis, length) in enumerate(((axes.xaxis, box.width), (axes.yaxis, box.height))):
        whole = bool((numbers[n] % 1 == 0).all())
        graduate(axis, *ends[n], length, words, log=logs[n], whole=whole)
    size = float(np.clip(40 / np.sqrt(len(marks)), 1.5, 5.5))
    qualified = np.array([bool(mark) for mark in marks.values()])
    for chosen, fill in ((qualified, PALE_BLUE), (~qualified, BLUE)):
        axes.plot(*numbers[:, chosen], "o", ms=size, mfc=fill, mec=BLUE, mew=size / 9)
    axes.set(xlim=ends[0], ylim=ends[1])
    axes.grid()

    points, names = page.position(axes, numbers.T), [said.name(value.city) for value in values[0]]
    # Of many cities, those that stand most alone are named.
    alone = KDTree(points).query(points, [min(4, len(points))])[0][:, 0]
    named = (
        np.argsort(-alone, kind="stable")[:MAX_NAMED]
        if len(points) > MAX_NAMED
        else np.argsort(alone, kind="stable")
    )
    stars = list(marks.values())
    texts = {n: lettering.shorten(names[n], 3.5, SMALL) + stars[n] for n in named}
    labels = lettering.place(points, texts, box, size * POINT / 2)
    write_labels(page, labels)
    page.top = box.bottom + 0.5
    for line, bold in _title(columns[0], values[0], box.width, words, log=logs[0]):
        page.text((box.left + box.right) / 2, page.top + 0.17, line, anchor="middle", bold=bold)
        page.top += lettering.leading()

    if len(labels) < len(marks):
        said.say(
            words(
                "{named} of {count} cities are named.",
                named=len(labels),
                count=words.number(len(marks)),
            )
        )
    if qualified.any():
        said.say(words("Pale marks are qualified values."))
    rho = None
    if len(marks) >= MIN_CORRELATED and np.ptp(numbers, axis=1).all():
        rho = float(stats.spearmanr(*numbers).statistic)
        shown, count = words.digits(f"{rho:.2f}").replace("-", "−"), words.number(len(marks))
        said.say(
            words("Spearman’s rank correlation is {rho} (n = {count}).", rho=shown, count=count)
        )
    return page.finish(said.lines, Reply({"cities": list(marks), "spearman": rho}, ""))
