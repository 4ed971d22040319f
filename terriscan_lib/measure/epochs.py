"""Choosing which product of a grid to use, and which of its epochs (the years that it maps)."""

import itertools
from collections.abc import Iterable, Sequence
from contextlib import suppress

from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.sources import Source

Series = dict[int | None, list[Source]]
"""The tiles of one product, by year."""


def _observed(series: Series) -> list[int]:
    """A series' years that are not projections, earliest first."""
    return sorted(year for year, tiles in series.items() if year and not tiles[0].projected)


def _dated(series: Series) -> list[int]:
    """All of a series' years, earliest first."""
    return sorted(year for year in series if year)


def products(sources: Iterable[Source], product: str | None = None) -> list[Series]:
    """The sources grouped by product and year, best product first.

    The best has the most recent observation or, among equals, was added last. `product` keeps only
    the one of that name. Raises NotMeasurable if none is left.
    """
    by_product: dict[tuple[object, ...], Series] = {}
    for source in sources:
        if product in (None, source.product):
            # A neighbour's file joins its series, even if only one was marked as constrained.
            named = (source.producer.casefold(), source.product, source.per)
            other = by_product.get((*named, not source.constrained), {}).get(source.year, [])
            joins = bool(other) and source.country not in {tile.country for tile in other}
            joins &= source.year not in by_product.get((*named, source.constrained), {})
            key = (*named, source.constrained != joins)
            by_product.setdefault(key, {}).setdefault(source.year, []).append(source)
    if not by_product:
        what = f"of the product {product!r}" if product else "of this kind"
        raise NotMeasurable(f"no grid {what} covers the city; add one with `terriscan source add`")
    newest_added = list(by_product.values())[::-1]
    return sorted(
        newest_added, key=lambda series: (_observed(series)[-1:], _dated(series)[-1:]), reverse=True
    )


def latest(
    sources: Iterable[Source], *, product: str | None = None, year: int | None = None
) -> list[Source]:
    """The files of one epoch of one product, from the sources that `lot.sources` lists.

    The epoch is `year` if a product has it, and otherwise the latest that is not a projection.
    `product` keeps to the one of that name. Raises NotMeasurable if there is no such grid.
    """
    ranked = products(sources, product)
    for series in ranked:
        if year is not None and year in series:
            return series[year]
    best = ranked[0]
    # Among projections, the earliest strays least from what was observed.
    years = _observed(best)[-1:] or _dated(best)[:1]
    return best[years[0] if years else None]


def in_turn(
    sources: Iterable[Source], *, product: str | None = None, year: int | None = None
) -> list[int | None]:
    """Every year of these sources, ending with the one that `latest` takes: the headline.

    Undated sources give `[None]`, and so do none at all.
    """
    if not (chosen := [source for source in sources if product in (None, source.product)]):
        return [None]
    return ending_with(latest(chosen, year=year)[0].year, (source.year for source in chosen))


def ending_with(headline: int | None, years: Iterable[int | None]) -> list[int | None]:
    """The years of a series in the order to measure them. An undated headline stands alone."""
    return [*sorted({year for year in years if year and headline} - {headline or 0}), headline]


def beside(
    sources: Sequence[Source],
    year: int | None,
    *,
    product: str | None = None,
    otherwise: int | None = None,
) -> list[Source]:
    """The files that go with another source of `year`: those observed then, or else `latest`'s.

    `otherwise` is the reference year, if any. Raises NotMeasurable if there is no such grid.
    """
    same = any(s.year == year and not s.projected and product in (None, s.product) for s in sources)
    return latest(sources, product=product, year=year if year and same else otherwise)


def span(
    sources: Iterable[Source], *, product: str | None = None, year: int | None = None
) -> tuple[list[Source], list[Source]]:
    """The files of the first epoch of one product, and those of its last, to measure a change.

    The last is `year` if the product has it. Projections are used only if no product has two other
    epochs. `product` keeps to the one of that name. Raises NotMeasurable without two dated epochs.
    """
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


def spans(
    sources: Sequence[Source], *, product: str | None = None, year: int | None = None
) -> dict[int | None, tuple[list[Source], list[Source]]]:
    """By each later year of `span`'s product, the files of its first epoch and of that year.

    The last entry is `span` itself. Raises NotMeasurable without two dated epochs.
    """
    first, last = span(sources, product=product, year=year)
    series = next(one for one in products(sources, product) if first in one.values())
    later = [end for end in _dated(series) if end > (first[0].year or 0)]
    return {end: (first, series[end]) for end in ending_with(last[0].year, later)}


def shared(
    sources: Iterable[Source],
    others: Iterable[Source],
    *,
    least: int = 1,
    product: str | None = None,
    year: int | None = None,
) -> list[tuple[list[Source], list[Source]]]:
    """For each year that two kinds of grid share, earliest first, the files of each kind.

    Each kind keeps to one product, which `product` names for the first. The years end at `year`
    if both have it. Projections are used only where fewer than `least` other years are shared.
    Raises NotMeasurable if there are still fewer.
    """
    pairs = list(itertools.product(products(sources, product), products(others)))
    pairs.sort(key=lambda pair: year is None or not all(year in series for series in pair))
    for years_of in (_observed, _dated):
        for first, second in pairs:
            years = sorted({*years_of(first)} & {*years_of(second)})
            if year is not None and year in first and year in second:
                years = [*(earlier for earlier in years if earlier < year), year]
            if len(years) >= least:
                return [(first[common], second[common]) for common in years]
    titles = {tiles[0].title for pair in pairs for series in pair for tiles in series.values()}
    epochs = "epochs" if least > 1 else "epoch"
    raise NotMeasurable(
        f"the two kinds of grid must share {least} dated {epochs}, and the study "
        f"has only: {'; '.join(sorted(titles))}. Add another with `terriscan source add`"
    )


def paired(
    sources: Sequence[Source],
    others: Sequence[Source],
    *,
    least: int = 1,
    product: str | None = None,
    year: int | None = None,
) -> dict[int | None, list[tuple[list[Source], list[Source]]]]:
    """What `shared` gives up to each year that it can end at. The last entry is `shared` itself."""
    headline = shared(sources, others, least=least, product=product, year=year)
    last, found = headline[-1][0][0].year, {}
    for end in ending_with(last, (source.year for source in others))[:-1]:
        with suppress(NotMeasurable):
            pairs = shared(sources, others, least=least, product=product, year=end)
            if pairs[-1][0][0].year == end:
                found[end] = pairs
    return found | {last: headline}
