"""The methods appendix: the places, indicators, sources and rules that the values rest on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import metadata

from terriscan_lib.exports import rounding, tables
from terriscan_lib.exports.comparability import CENSUS_ROUND_YEARS
from terriscan_lib.exports.comparison import Column, Comparison, Value, sources_of
from terriscan_lib.exports.thesis import notes
from terriscan_lib.exports.thesis.blocks import (
    Block,
    Entry,
    Grid,
    Heading,
    Paragraph,
    Span,
    Styled,
    cite,
    credit,
)
from terriscan_lib.languages.words import Words
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import MAX_YEARS_APART, period_of
from terriscan_lib.model.cities import City, Envelope
from terriscan_lib.model.indicators import HUNT, Indicator, Registry
from terriscan_lib.store.ledger import Ledger

MAX_NAMED = 6


def blocks(comparison: Comparison, columns: Sequence[Column]) -> Iterator[Block]:
    """The appendix for these columns, each of which has a value that is not stale."""
    words, ledger = comparison.words, comparison.matrix.ledger
    values = [value for column in columns for value in column.fresh]
    valued = {value.city.code for value in values}
    cities = [city for code, city in comparison.cities.items() if code in valued]
    yield Heading(words("Data and methods"), 1)
    yield Paragraph([_introduction(ledger, len(columns), len(cities), words)])
    yield Heading(words("Places"), 2)
    yield from _places(cities, values, words)
    yield Heading(words("Indicators"), 2)
    for column in columns:
        yield from _indicator(column, len(cities), ledger.registry, words)
    if cited := [*_cited(values, words)]:
        yield Heading(words("Published figures"), 2)
        yield Paragraph([words("Each figure was found again in its document, where shown here.")])
        names = words("Place"), words("Indicator"), words("Year"), words("As printed")
        header = [Entry([name]) for name in (*names, words("Source"))]
        widths, numeric = (2.9, 4.1, 1.3, 2.5, 5.2), [False] * 5
        yield Grid(words("Figures cited"), "cited", widths, numeric, header, cited)
    if limitations := [*_limitations(values, words)]:
        yield Heading(words("Limitations"), 2)
        yield from limitations
    yield Heading(words("Comparison and rounding"), 2)
    yield from (Paragraph([text]) for text in _rules(values, words))


def _introduction(ledger: Ledger, indicators: int, places: int, words: Words) -> str:
    last = ledger.last_entry
    assert last
    sentences = [
        words(
            "This appendix covers {indicators} for {places}.",
            indicators=words.plural("{count} indicator", "{count} indicators", indicators),
            places=words.plural("{count} place", "{count} places", places),
        ),
        words(
            "It was written with TerriScan {version}, from the study as it stood on {date} "
            "(lot {lot}). Each value can be recalculated from sources that the study identifies "
            "by their hashes. No missing value is imputed.",
            version=metadata.version("terriscan"),
            date=words.date(last.at),
            lot=last.lot,
        ),
        words.notice,
    ]
    return " ".join(filter(None, sentences))


def _outline(envelope: Envelope | None, words: Words) -> list[Span]:
    if envelope is None:
        return ["–"]
    if envelope.credit:
        return [envelope.credit.producer, cite([tables.as_source(envelope.credit)])]
    if envelope.kind == "supplied":
        return [words("supplied as {file}", file=envelope.origin)]
    return [words.stored(envelope.origin)]


def _places(cities: Sequence[City], values: Sequence[Value], words: Words) -> Iterator[Block]:
    """The table of places, with the outlines on which any value was measured."""
    used = {one.city.code: one.cell.envelope for one in values if one.cell and one.cell.envelope}
    names = {value.city.code: value.city_name for value in values}
    header = [words("Place"), words("Country"), words("Tier")]
    rows = [
        [Entry([x]) for x in (names[one.code], words.country(one.country), words.stored(one.tier))]
        for one in cities
    ]
    widths = [3.9, 2.8, 1.9]
    if used:
        header, widths = [*header, words("Outline"), words("Area (km²)")], [*widths, 5.4, 2.0]
        for row, envelope in zip(rows, (used.get(city.code) for city in cities), strict=True):
            area = words.digits(str(rounding.significant(envelope.area_km2))) if envelope else "–"
            row += [Entry(_outline(envelope, words)), Entry([area])]
    said = [words("A place's envelope is the outline within which it is measured.")] if used else []
    if any(source.per for source in sources_of(values)):
        said.append(
            words(
                "Grids are read in their own coordinate system, and each cell counts for the "
                "share of it that lies inside."
            )
        )
    if said:
        yield Paragraph([" ".join(said)])
    numeric = [column == 4 for column in range(len(widths))]
    entries = [Entry([name]) for name in header]
    yield Grid(words("Places studied"), "places", widths, numeric, entries, rows)


def _who(values: Sequence[Value], words: Words) -> str:
    """The places of these values: a few by name, or many by their number."""
    names = dict.fromkeys(value.city_name for value in values)
    if len(names) <= MAX_NAMED:
        return words.series(names)
    return words.plural("{count} place", "{count} places", len(names))


def _formula(entry: Indicator, registry: Registry, words: Words) -> Iterator[Paragraph]:
    """The formula and its terms, unless the value is a single measurement."""
    if entry.formula in entry.raw:
        return
    spans: list[Span] = [words("Formula:"), " ", Styled(entry.formula, "code")]
    read = formulas.names(entry.formula)
    for number, (name, spec) in enumerate(one for one in entry.raw.items() if one[0] in read):
        told = words.stored(spec.about)
        if spec.cell:
            labels = (words.label(registry.find(key, off_too=True).labels) for key in spec.cell)
            told = words.series(labels, "or")
        meaning = ", ".join(filter(None, [told, words.unit(spec.unit)]))
        lead = "; " if number else ". " + words("Terms:") + " "
        spans += [lead, Styled(name, "code"), f" ({meaning})"]
    yield Paragraph([*spans, "."])


def _indicator(column: Column, places: int, registry: Registry, words: Words) -> Iterator[Block]:
    entry, values = column.entry, column.fresh
    unit = words.unit(entry.unit)
    yield Heading(words.label(entry.labels), 3)
    said = [words.stored(entry.definition), words.stored(entry.note)]
    said += [words("Unit: {unit}.", unit=unit)]
    if entry.standard:
        said.append(words("Standard: {standard}.", standard=words.stored(entry.standard)))
    yield Paragraph([" ".join(filter(None, said))])
    yield from _formula(entry, registry, words)
    period = period_of(int(year) for value in values for year in value.period.split("–") if year)
    facts = [words("Places with a value: {count} of {total}.", count=len(values), total=places)]
    facts += [words("Figures of {years}.", years=period)] if period else []
    for held in column.sets if len(column.sets) > 1 else ():
        who = _who(column.members(held), words)
        basis = held.basis_in(words)
        facts += [words("Set {name} ({basis}): {places}.", name=held.name, basis=basis, places=who)]
    if doubted := [value for value in values if value.doubt]:
        facts += [words("In grave doubt: {places}.", places=_who(doubted, words))]
    if unfit := [value for value in values if not (value.set or value.doubt)]:
        facts += [words("Not ranked: {places}.", places=_who(unfit, words))]
        facts += dict.fromkeys(words.stored(value.left_out) for value in unfit)
    yield Paragraph([" ".join(facts), " ", *credit(sources_of(values), words)])


def _cited(values: Sequence[Value], words: Words) -> Iterator[list[Entry]]:
    """A row for each printed figure that a value is worked out from."""
    for value in values:
        cell = value.cell
        assert cell
        sources = {source.key: source for source in cell.sources}
        for name, cited in cell.citations.items():
            for quote in cited.quotes if name in cell.raw else ():
                source, label = sources[quote.source], words.label(value.entry.labels)
                where = words.stored(str(quote.excerpt.locator))
                yield [
                    Entry([value.city_name]),
                    Entry([label]),
                    Entry([str(quote.year or "–")]),
                    Entry([quote.excerpt.printed]),
                    Entry([f"{source.producer}, {where}", cite([source])]),
                ]


def _limitations(values: Sequence[Value], words: Words) -> Iterator[Paragraph]:
    """Each grave doubt, and then each caveat, with the places and indicators that it concerns."""
    caveats = notes.merged_caveats(values)
    concerned: dict[str, list[Value]] = defaultdict(list)
    for value in values:
        if value.doubt:
            grave = words("This is a grave doubt.")
            concerned[f"{words.stored(value.doubt)} {grave}"].append(value)
    for value in values:
        for caveat in dict.fromkeys(caveats[one] for one in value.caveats):
            concerned[words.stored(caveat)].append(value)
    for sentence, own in concerned.items():
        labels = [*dict.fromkeys(words.label(value.entry.labels) for value in own)]
        many = words.plural("{count} indicator", "{count} indicators", len(labels))
        what = "; ".join(labels) if len(labels) <= MAX_NAMED else many
        affects = words("It affects: {indicators}.", indicators=what)
        yield Paragraph([Styled(f"{_who(own, words)}.", "italic"), f" {sentence} {affects}"])


def _rules(values: Sequence[Value], words: Words) -> Iterator[str]:
    """The rules of comparison and rounding, as far as these values needed them."""
    published = [value.entry.method == HUNT for value in values]
    sentences = [
        words(
            "Values are ranked only within a set that shares one basis: the same tier of area "
            "and, where the indicator depends on them, the same kind of outline, product and "
            "grid resolution."
        )
    ]
    if not all(published):
        sentences.append(
            words(
                "Measured values in a set are at most {years} years apart.", years=MAX_YEARS_APART
            )
        )
    if any(published):
        sentences.append(
            words(
                "Published figures in a set are at most {years} years apart.",
                years=CENSUS_ROUND_YEARS,
            )
        )
    if any(value.doubt for value in values):
        sentences.append(
            words(
                "A value that fails its check against an independent figure is in grave doubt, as "
                "is every value that is weighted or divided by it. It enters no rank, and is shown "
                "with one figure fewer."
            )
        )
    yield " ".join(sentences)
    yield words(
        "Counts are given in full, and shares to one decimal. Other values, and totals from a "
        "grid, have at most three significant figures."
    )
