"""Bar charts that compare the cities on an indicator, and figures saved as SVG or PDF."""

import io
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from terriscan_lib.exports.receipts import number
from terriscan_lib.figures.maps import MAX_PANELS, literal
from terriscan_lib.figures.states import COLOURS, MAX_NAMED_CITIES
from terriscan_lib.model.cells import State
from terriscan_lib.model.errors import BadInput

Row = Mapping[str, Any]
_CARRIED = {"period": "Period", "product": "Product", "tier": "Tier", "perimeter": "Perimeter"}
_CARRIED |= {"outline": "Outlines"}


def _standing(row: Row) -> Any:
    return "stale" if row["stale"] else State(row["state"])


def _caption(rows: Sequence[Row]) -> str:
    """What a reader must know before comparing: periods, products, tiers and perimeters."""
    parts = [f"This row mixes {rows[0]['mixed']}."] if rows[0]["mixed"] else []
    parts += [] if rows[0]["comparable"] else ["It is not comparable between cities."]
    for column, heading in _CARRIED.items():
        if texts := sorted({row[column] for row in rows if row.get(column)}):
            more = "; …" if len(texts) > 4 else ""
            parts.append(f"{heading}: {'; '.join(texts[:4])}{more}.")
    return textwrap.fill(" ".join(parts), 95)


def _bars(axes: Axes, rows: Sequence[Row]) -> None:
    """Draw one indicator: a bar for each city that has a value, then the state of each other."""
    # A stale value may be in a unit that the indicator no longer has.
    unit = next((row["unit"] for row in rows if not row["stale"]), rows[0]["unit"])
    valued = [row for row in rows if row["value"] is not None and row["unit"] == unit]
    gaps = [row for row in rows if row["value"] is None or row["unit"] != unit]
    if rows[0]["comparable"]:
        valued.sort(key=lambda row: -row["value"])
    colours = [COLOURS[_standing(row)] for row in valued]
    bars = axes.barh(range(len(valued)), [row["value"] for row in valued], color=colours)
    title = f"{rows[0]['label']} [{unit}]"
    if len(rows) <= MAX_NAMED_CITIES:
        dated = "periods" in (rows[0]["mixed"] or "")
        labels = [
            number(row["value"]) + (f" ({row['period'] or 'undated'})" if dated else "")
            for row in valued
        ]
        axes.bar_label(bars, labels, padding=3, fontsize=8)
        for place, row in enumerate(gaps, len(valued)):
            words = "stale" if row["stale"] else State(row["state"]).shown
            axes.text(0, place, f" {words}", va="center", fontsize=8, color="#555555")
        axes.set_yticks(range(len(rows)), [literal(row["city_name"]) for row in (*valued, *gaps)])
        axes.set_ylim(len(rows) - 0.4, -0.6)
    else:
        title += f", {len(valued)} of {len(rows)} cities"
        axes.set_yticks([])
        axes.invert_yaxis()
    axes.margins(x=0.25)
    if not valued:
        axes.set(xticks=[], xlim=(0, 1))
    axes.set_title(literal(textwrap.fill(title, 65)), loc="left", fontsize=11)
    axes.set_xlabel(literal(_caption(rows)), loc="left", fontsize=7.5, color="#333333")
    axes.tick_params(axis="y", length=0)
    axes.tick_params(labelsize=9)
    axes.spines[["top", "right"]].set_visible(False)


def comparison(rows: Sequence[Row]) -> Figure:
    """A panel of bars for each indicator in these rows of the long table.

    A cell with no value is named by its state, and is never drawn as zero.
    """
    panels: dict[str, list[Row]] = {}
    for row in rows:
        panels.setdefault(row["indicator"], []).append(row)
    if not 0 < len(panels) <= MAX_PANELS:
        raise BadInput(f"A figure compares cities on 1 to {MAX_PANELS} indicators")
    height = 1.3 + 0.24 * min(len(rows) / len(panels), MAX_NAMED_CITIES)
    figure = Figure(figsize=(7.5, 0.4 + height * len(panels)), layout="constrained")
    for n, panel in enumerate(panels.values(), 1):
        _bars(figure.add_subplot(len(panels), 1, n), panel)
    drawn = {_standing(row) for row in rows if row["value"] is not None}
    keys = [
        Patch(color=colour, label=getattr(state, "shown", state))
        for state, colour in COLOURS.items()
        if state in drawn
    ]
    if keys:
        figure.legend(handles=keys, loc="outside lower right", ncols=3, frameon=False, fontsize=8)
    return figure


def to_bytes(figure: Figure, kind: str) -> bytes:
    """The figure as "svg" or "pdf", without the date and random ids that would vary."""
    stream = io.BytesIO()
    undated = {"Date" if kind == "svg" else "CreationDate": None}
    with mpl.rc_context({"svg.hashsalt": "terriscan", "pdf.fonttype": 42}):
        figure.savefig(stream, format=kind, metadata=undated)
    plt.close(figure)
    return stream.getvalue()
