"""Choosing which product and which years of a grid to use."""

import itertools
from collections.abc import Iterable

from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.sources import Source

Series = dict[int | None, list[Source]]
"""The tiles of one product, by year."""


def _observed(series: Series) -> list[int]:
    return sorted(year for year, tiles in series.items() if year and not tiles[0].projected)


def _dated(series: Series) -> list[int]:
    return sorted(year for year in series if year)


def products(sources: Iterable[Source], product: str | None = None) -> list[Series]:
    """Each product's series, best first: the most recent observation, then the last added."""
    found: dict[tuple[object, ...], Series] = {}
    for source in sources:
        if product in (None, source.product):
            # A neighbour's file joins its series, even if only one was marked as constrained.
            named = (source.producer.casefold(), source.product, source.per)
            other = found.get((*named, not source.constrained), {}).get(source.year, [])
            joins = bool(other) and source.country not in {tile.country for tile in other}
            joins &= source.year not in found.get((*named, source.constrained), {})
            kind = (*named, source.constrained != joins)
            found.setdefault(kind, {}).setdefault(source.year, []).append(source)
    if not found:
        what = f"of the product {product!r}" if product else "of this kind"
        raise NotMeasurable(f"no grid {what} covers the city; add one with `terriscan source add`")
    newest_added = list(found.values())[::-1]
    return sorted(
        newest_added, key=lambda one: (_observed(one)[-1:], _dated(one)[-1:]), reverse=True
    )


def latest(
    sources: Iterable[Source], *, product: str | None = None, year: int | None = None
) -> list[Source]:
    """The tiles of the reference year, or else of the latest epoch that is not a projection."""
    ranked = products(sources, product)
    for series in ranked:
        if year is not None and year in series:
            return series[year]
    best = ranked[0]
    # Among projections, the earliest strays least from what was observed.
    choices: list[int | None] = [*_observed(best)[-1:], *_dated(best)[:1], None]
    return best[choices[0]]


def span(
    sources: Iterable[Source], *, product: str | None = None, year: int | None = None
) -> tuple[list[Source], list[Source]]:
    """The tiles of the first and last epochs of one product, ending at `year` where it has one."""
    ranked = products(sources, product)
    for years_of in (_observed, _dated):
        for series in ranked:
            years = years_of(series)
            last = year if year in series and year is not None else max(years, default=0)
            if years and years[0] < last:
                return series[years[0]], series[last]
    held = "; ".join(tiles[0].title for series in ranked for tiles in series.values())
    raise NotMeasurable(
        f"a change needs two dated epochs of one product, and the study has only: {held}. "
        "Add another epoch with `terriscan source add`"
    )


def shared(
    sources: Iterable[Source],
    others: Iterable[Source],
    *,
    least: int = 1,
    product: str | None = None,
    year: int | None = None,
) -> list[tuple[list[Source], list[Source]]]:
    """The tiles of two kinds of grid in each year that both have, earliest first.

    Each kind keeps to one product. The years end at `year` where both have it, and projections
    are used only where fewer than `least` other years are shared.
    """
    pairs = list(itertools.product(products(sources, product), products(others)))
    pairs.sort(key=lambda pair: year is None or not all(year in series for series in pair))
    for years_of in (_observed, _dated):
        for one, other in pairs:
            years = sorted({*years_of(one)} & {*years_of(other)})
            if year is not None and year in one and year in other:
                years = [*(earlier for earlier in years if earlier < year), year]
            if len(years) >= least:
                return [(one[common], other[common]) for common in years]
    titles = {tiles[0].title for pair in pairs for series in pair for tiles in series.values()}
    raise NotMeasurable(
        f"the two kinds of grid must share {least} dated epoch{'s' * (least > 1)}, and the study "
        f"has only: {'; '.join(sorted(titles))}. Add another with `terriscan source add`"
    )
