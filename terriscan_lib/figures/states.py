"""The colours of the cells' states, and a heat map of the whole matrix in them.

The colours are Okabe and Ito's, which suit colour-blind readers.
"""

from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from terriscan_lib.languages.words import Words
from terriscan_lib.model.cells import State

if TYPE_CHECKING:
    import pandas as pd

COLOURS = {
    State.GRAVE: "#0072B2",
    State.QUALIFIE: "#56B4E9",
    State.PUBLIC_NOT_FOUND: "#CC79A7",
    State.EN_ATTENTE_G2: "#F0E442",
    State.NFE: "#E69F00",
    State.A_FAIRE: "#ECECEC",
    State.NOT_APPLICABLE: "#B8C4B0",
    "stale": "#555555",
}
RULE = "#dde2e8"
MAX_NAMED_CITIES = 60


def heatmap(table: "pd.DataFrame", words: Words | None = None) -> Figure:
    """A heat map of the states in `Study.table()`, with a row for each city."""
    ranks = {str(state): rank for rank, state in enumerate(COLOURS)}
    shown = table.assign(rank=table["state"].where(~table["stale"], "stale").map(ranks))
    cities, codes = list(table["city"].unique()), list(table["indicator"].unique())
    grid = shown.pivot(index="city", columns="indicator", values="rank").loc[cities, codes]
    named = len(cities) <= MAX_NAMED_CITIES
    height = 1.4 + 0.22 * min(len(cities), MAX_NAMED_CITIES)
    figure, axes = plt.subplots(figsize=(10, height), dpi=160, layout="constrained")
    palette = ListedColormap(list(COLOURS.values()))
    lines = 0.4 if named else 0
    mesh = axes.pcolormesh(grid, cmap=palette, vmin=-0.5, vmax=len(COLOURS) - 0.5)
    mesh.set(edgecolor="white", linewidth=lines, rasterized=True)
    axes.invert_yaxis()
    axes.set_yticks([row + 0.5 for row in range(len(cities)) if named], cities if named else [])
    groups = [code.rstrip("0123456789") for code in codes]
    starts = [groups.index(group) for group in dict.fromkeys(groups)]
    middles = [start + groups.count(groups[start]) / 2 for start in starts]
    axes.set_xticks(middles, [groups[start] for start in starts], rotation=90, fontsize=8)
    axes.vlines(starts[1:], 0, len(cities), color="white", linewidth=2.5)
    axes.tick_params(length=0, labelsize=8)
    axes.spines[:].set_visible(False)
    words = words or Words("en")
    keys = [Patch(color=colour, label=words.state(state)) for state, colour in COLOURS.items()]
    figure.legend(handles=keys, loc="outside upper right", ncols=4, frameon=False, fontsize=9)
    return figure
