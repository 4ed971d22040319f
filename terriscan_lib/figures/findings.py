"""The figures of a study's findings, by kind: what each takes, and which module draws it."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import pandas as pd

from terriscan_lib.exports.comparison import Comparison
from terriscan_lib.exports.tables import Row
from terriscan_lib.figures import (
    bars,
    choropleth,
    layer_maps,
    profile,
    scatter,
    states,
    trends,
    typology,
)
from terriscan_lib.figures.page import Chart, Page, style, to_bytes, too_long
from terriscan_lib.languages.words import Words
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store.matrix import Matrix

MAX_PANELS = 12


def _with_values(comparison: Comparison) -> Comparison:
    """The comparison, if it has few enough indicators and some value."""
    if len(comparison.indicators) > MAX_PANELS:
        raise too_long()
    if not any(column.valued for column in comparison.columns):
        names = " or ".join(entry.name for entry in comparison.indicators.values())
        raise BadInput(f"None of these cities has a value of {names} yet")
    return comparison


def draw(
    matrix: Matrix,
    kind: str,
    words: Words,
    *,
    indicators: Sequence[str],
    cities: Sequence[str],
    width: float,
    layers: bool = False,
    groups: int | None = None,
) -> Chart:
    """Draw one kind of figure. Raises BadInput, in words that name no flag, for what it cannot."""
    if not matrix.cities:
        raise BadInput("The study has no cities yet")
    if layers and kind != "map":
        raise BadInput("Only a map shows layers")
    if groups is not None and kind != "typology":
        raise BadInput("Only a typology has groups")
    with style():
        comparison = Comparison(matrix, () if kind == "profile" else cities, indicators, words)
        page, asked = Page(width, comparison.words), bool(indicators)
        if kind == "typology":
            return typology.draw(page, comparison, asked=asked, groups=groups)
        if kind == "profile":
            if len(cities) != 1:
                raise BadInput("A profile sets one city against the panel; choose exactly one")
            return profile.draw(
                page, comparison, matrix.ledger.panel.find(cities[0]).code, asked=asked
            )
        if kind == "scatter":
            if not asked or len(comparison.indicators) != 2:
                raise BadInput("A scatter plot needs two indicators: first across, and then up")
            return scatter.draw(page, _with_values(comparison))
        if layers:
            if not asked or len(comparison.indicators) != 1:
                raise BadInput("Choose one indicator, and the maps show the layer that it measured")
            return layer_maps.draw(page, _with_values(comparison))
        if kind == "map" and not asked:
            return choropleth.draw_panel(page, comparison)
        if not asked:
            raise BadInput("Choose at least one indicator, such as population")
        if kind == "map":
            return choropleth.draw(page, _with_values(comparison))
        if kind == "trend":
            return trends.draw(page, _with_values(comparison), asked=bool(cities))
        return bars.draw(page, _with_values(comparison), in_order=bool(cities))


def exported(matrix: Matrix, codes: Sequence[str], rows: Sequence[Row], kind: str) -> bytes:
    """What `export` writes as "svg" or "pdf": these indicators compared, or every cell's state."""
    with style():
        if codes:
            comparison = Comparison(matrix, indicators=codes)
            return bars.draw(Page(16, comparison.words), comparison, in_order=False).to_bytes(kind)
        figure = states.heatmap(pd.DataFrame(rows))
        plt.close(figure)
        return to_bytes(figure, kind, round(figure.dpi))
