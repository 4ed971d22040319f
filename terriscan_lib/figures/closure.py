"""Plots of the provenance-complete and closure rates: by axis, by group and over time."""

from collections.abc import Mapping
from itertools import groupby, repeat

import matplotlib.pyplot as plt
import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from terriscan_lib.figures.states import COLOURS, RULE
from terriscan_lib.languages.words import Words
from terriscan_lib.model.cells import State
from terriscan_lib.model.messages import N_

_RATES = {
    "provenance_complete": (N_("Provenance-complete"), COLOURS[State.GRAVE]),
    "terminal_closure": (N_("Terminal closure"), COLOURS[State.QUALIFIE]),
}
MAX_TICKS = 12


def _plot(height: float) -> tuple[Figure, Axes]:
    figure, axes = plt.subplots(figsize=(10, height), layout="constrained")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, pad=6)
    axes.set_axisbelow(True)
    return figure, axes


def bars(by_axis: pd.DataFrame, names: Mapping[str, str], words: Words) -> Figure:
    """A bar for each of the two rates of each axis, on a scale that always runs to 100%."""
    figure, axes = _plot(0.8 + 0.55 * len(by_axis))
    for shift, (rate, (name, colour)) in zip((-0.18, 0.18), _RATES.items(), strict=True):
        rows = [row + shift for row in range(len(by_axis))]
        drawn = axes.barh(rows, by_axis[rate], height=0.33, color=colour, label=words(name))
        axes.bar_label(drawn, [words.percent(value) for value in by_axis[rate]], padding=4)
    axes.set_yticks(range(len(by_axis)), [names[code] for code in by_axis["axis"]])
    quarters = [0, 0.25, 0.5, 0.75, 1]
    axes.set_xticks(quarters, [words.percent(share, 0) for share in quarters])
    axes.set_xlim(0, 1.08)
    axes.invert_yaxis()
    axes.grid(axis="x", color=RULE)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    return figure


def timeline(movements: pd.DataFrame, words: Words) -> Figure:
    """A plot of the complete and the closed cells after each lot.

    Lots are evenly spaced, and not placed by date, since work comes in bursts.
    """
    figure, axes = _plot(3)
    edges = [place - 0.5 for place in range(len(movements) + 1)]
    for column, (name, colour) in zip(
        ("closed", "complete"), reversed(_RATES.values()), strict=True
    ):
        axes.stairs(movements[column], edges, fill=True, color=colour, label=words(name))
    stride = -(-len(movements) // MAX_TICKS)
    named = movements.iloc[(len(movements) - 1) % stride :: stride]
    days = named["day"].where(named["day"] != named["day"].shift(), "")
    axes.set_xticks(named.index, named["lot"] + "\n" + days, fontsize=9)
    axes.set(xlabel=words("Lot"), ylabel=words("Cells"), xlim=(edges[0], edges[-1]))
    axes.set_ylim(0, max(1, 1.05 * movements["closed"].max()))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: words.number(value)))
    axes.grid(axis="y", color=RULE)
    figure.legend(loc="outside upper right", ncols=2, frameon=False, reverse=True)
    return figure


def _shaded(rate: float, group: str, words: Words) -> Markup:
    """A table cell that shows a rate in percent, on a darker ground the higher it is."""
    if pd.isna(rate):  # no cell of the group applies
        return Markup("<td>–</td>")
    if not rate:
        return Markup("<td>0</td>")
    # One hue that only darkens, so that it reads without colour. Mid-tones would hide text.
    depth = 0.15 + 0.4 * rate if rate < 0.75 else 0.35 + 0.55 * rate
    paint = to_hex(plt.get_cmap("Blues")(depth)), "#000" if rate < 0.75 else "#fff"
    shown = words.percent(rate, 0).rstrip("%\u202f")
    return Markup('<td title="{}" style="background-color:{};color:{}">{}</td>').format(
        group, *paint, shown
    )


def grid(
    rates: pd.DataFrame,
    names: Mapping[str, str],
    groups: Mapping[str, str],
    words: Words,
    *,
    linked: bool = False,
) -> str:
    """An HTML table of rates in percent, with a row for each name and a column for each group.

    With `linked`, the rows are cities, and each links to its page of the report.
    """
    heading = Markup('<th scope="col" title="{}"><span>{}</span></th>')
    name = Markup('<a href="cities/{0}.html" dir="auto">{1}</a>' if linked else "{1}")
    shares = dict(zip(rates.index, rates[list(groups)].to_numpy(), strict=True))
    axes = Markup().join(
        Markup('<th colspan="{}">{}</th>').format(len(list(held)), words.axis(axis))
        for axis, held in groupby(code.partition("-")[0] for code in groups)
    )
    rows = (
        Markup('<tr><th scope="row">{}</th>{}</tr>\n').format(
            name.format(code, label),
            Markup().join(map(_shaded, shares[code], groups.values(), repeat(words))),
        )
        for code, label in names.items()
    )
    headings = Markup().join(heading.format(code, label) for code, label in groups.items())
    head = Markup("<tr><td></td>{}</tr><tr><td></td>{}</tr>").format(axes, headings)
    return Markup("<table><thead>{}</thead>{}</table>").format(head, Markup().join(rows))
