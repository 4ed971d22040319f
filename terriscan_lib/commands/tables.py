"""`table list` and `table cite`: filling an indicator for every city from one published table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from terriscan_lib.commands import sources
from terriscan_lib.commands.cite import TIER, Justification, Money, StatisticalUnit
from terriscan_lib.commands.options import (
    Argument,
    DryRun,
    IndicatorName,
    OnlyCities,
    Option,
    Reason,
    command,
    many,
)
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports import offers, rounding
from terriscan_lib.exports.replies import Reply, aligned, listed
from terriscan_lib.languages.words import number
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import item_of
from terriscan_lib.model.indicators import PRINTED, Indicator
from terriscan_lib.model.offers import Join, Offer
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout, private

if TYPE_CHECKING:
    from terriscan_lib.gates.joining import Joined
    from terriscan_lib.lots.offered_values import Plan, Terms
    from terriscan_lib.read.documents import Document
    from terriscan_lib.store.writer import Writer

Pairs = str | Iterable[str] | Mapping[str, Any]
"""One or several texts such as NAME=TEXT, or a dict."""
_EXPRESSION = (
    "Arithmetic over columns, by letter or name: G, or '100 * (C + D) / B'. "
    "For one input of the indicator's formula, NAME=EXPR. {year} is the column of each year."
)
Publication = Annotated[str | Path, Argument("The publication.")]
Expressions = Annotated[Pairs, Option(_EXPRESSION, "EXPR")]
Where = Annotated[Pairs, Option("Only the rows with this label in that column.", "COLUMN=TEXT")]
Settle = Annotated[
    Pairs, Option("A city's row, by its number or label. It holds for later tables.", "CITY=ROW")
]
Attest = Annotated[bool, Option("Vouch, with a reason, for what TerriScan cannot read there.")]


class Changes(NamedTuple):
    """How a person would have an offer's table joined instead."""

    value: Pairs
    where: Pairs
    settle: Pairs


class Preview(Reply):
    """What a join gives: a reply that also keeps each city's `Joined`, and the plan."""

    joined: list["Joined"]
    plan: "Plan"
    settled: dict[str, str]
    """The choices of rows that can be remembered for later tables."""


def pairs_of(given: Pairs, flag: str) -> dict[str, str]:
    """The NAME=TEXT pairs that were given for a flag, as a dict."""
    if isinstance(given, Mapping):
        return {str(name): str(text) for name, text in given.items()}
    split = [text.partition("=") for text in many(given)]
    if bad := [text for text in split if not (text[0].strip() and text[2].strip())]:
        raise BadInput(f"{flag} takes a name, = and a text, and “{''.join(bad[0])}” is not that")
    found = {name.strip(): text.strip() for name, _, text in split}
    if len(found) < len(split):
        raise BadInput(f"{flag} has two texts for one name")
    return found


def expressions(entry: Indicator, given: Pairs) -> dict[str, str]:
    """The expressions that were typed, by the raw value that each names, or else under ''."""
    if isinstance(given, Mapping):
        return pairs_of(given, "--value")
    named = re.compile(rf"\s*(?:({'|'.join([PRINTED, *entry.raw])})\s*=)?(.*)", re.DOTALL)
    split = [named.findall(text)[0] for text in many(given)]
    if len(dict(split)) < len(split):
        raise BadInput(f"Give one --value, or one NAME=EXPR for each of {', '.join(entry.raw)}")
    return dict(split)


def join_of(entry: Indicator, table: int, value: Pairs, where: Pairs, terms: "Terms") -> Join:
    """The join that these options describe."""
    fields = {
        "table": table,
        "values": expressions(entry, value),
        "where": pairs_of(where, "--where"),
    }
    return Join.checked(fields | {"year": terms.year, "tier": terms.tier}, "The join")


def _choices(study: StudyFolder, settle: Pairs) -> dict[str, str]:
    """The typed choices of rows, by the city's code, and the unit's name where one is given."""
    choices = {}
    for key, row in pairs_of(settle, "--settle").items():
        name, _, unit = key.partition("/")
        city = study._ledger.panel.find(name)
        units = [one.name for one in city.units if one.name.casefold() == unit.strip().casefold()]
        if unit and not units:
            raise BadInput(f"--settle: {city.name} has no statistical unit called {unit}")
        choices["/".join([city.code, *units[:1]])] = row
    return choices


def cell_row(cell: Cell, entry: Indicator) -> dict[str, Any]:
    """What became of a cell, as JSON values."""
    absent = (spec.cell or (name,) for name, spec in entry.raw.items() if name not in cell.raw)
    awaited = " and ".join(map(" or ".join, absent))
    return {
        "city": cell.city,
        "indicator": cell.indicator,
        "state": cell.state.value,
        "value": cell.value,
        "unit": entry.unit,
        "period": cell.period,
        "year": cell.year,
        "limitations": [limit.plain() for limit in cell.limitations],
        "waiting_for": awaited if cell.state is State.EN_ATTENTE_G2 else None,
    }


def outcome(cell: Cell, entry: Indicator, *others: Cell) -> str:
    """What became of a cell, in words, with the values of its `others` years."""
    also = (f"{one.year}: {rounding.of_value(entry, one)}" for one in others if one.state.has_value)
    return _outcome(cell, entry) + (f" (and {said})" if (said := "; ".join(also)) else "")


def _outcome(cell: Cell, entry: Indicator) -> str:
    if cell.state is State.NFE:
        return f"no value: {cell.tries[-1].reason}"
    if cell.value is None:
        given = ", ".join(f"{name} = {number(raw.value)}" for name, raw in cell.raw.items())
        return f"{given}, waiting for {cell_row(cell, entry)['waiting_for']}"
    quantity = rounding.with_unit(str(rounding.of_value(entry, cell)), entry.unit)
    value = f"{quantity}, {cell.period or 'undated'}, {cell.state}"
    return " ".join(
        [value + ("." if cell.limitations else ""), *(x.text for x in cell.limitations)]
    )


def _row(study: StudyFolder, entry: Indicator, one: "Joined", plan: "Plan") -> dict[str, Any]:
    """One city's part in a join, as JSON values."""
    now = study._matrix.cell(one.city.code, entry.code)
    return {
        "city": one.city.code,
        "status": one.status,
        "area": " + ".join(match.area.key for match in one.matches if match.area),
        "rows": [match.area.row for match in one.matches if match.area and match.area.row],
        "why": "; ".join(dict.fromkeys(match.why for match in one.matches if match.why)),
        "alternatives": [
            {"for": match.key, "area": area.key, "row": area.row}
            for match in one.matches
            for area in match.alternatives
        ],
        "problem": one.problem or plan.unfilled.get((one.city.code, entry.code), ""),
        "value": offers.value_of(study._matrix, one.offer) if one.offer else None,
        "now": now.value if now else None,
    }


def _lines(
    study: StudyFolder, entry: Indicator, rows: list[dict[str, Any]], plan: "Plan"
) -> Iterable[str]:
    """The join as a table, then the cities that it leaves out, by cause."""
    cities, filled = study._matrix.cities, {}
    for code in {cell.city for cell in plan.cells}:
        *others, last = (cell for cell in plan.cells if cell.city == code)
        filled[code] = outcome(last, entry, *others)
    yield from aligned(
        [
            [
                f"  {cities[row['city']].name}",
                row["area"] + (f" (row {row['rows'][0]})" if len(row["rows"]) == 1 else ""),
                filled.get(row["city"], "already cited"),
                f"({row['why']})" if row["why"] else "",
            ]
            for row in rows
            if not row["problem"]
        ]
    )
    ambiguous = [
        f"{cities[row['city']].name}: {row['problem']} "
        + ", or ".join(
            f'--settle "{one["for"]}={one["row"] or one["area"]}" for {one["area"]}'
            for one in row["alternatives"][:4]
        )
        for row in rows
        if row["status"] == "ambiguous"
    ]
    yield from listed("Ambiguous. Run it again with your choice:", ambiguous, len(ambiguous))
    causes: dict[str, list[str]] = {}
    for row in (row for row in rows if row["problem"] and row["status"] != "ambiguous"):
        hint = " If it has a row, give --settle CITY=ROW." if row["status"] == "unmatched" else ""
        causes.setdefault(row["problem"] + hint, []).append(row["city"])
    lines = [f"{', '.join(codes)}: {cause}" for cause, codes in causes.items()]
    yield from listed("Not filled:", lines, len(lines))
    yield from listed("Years not filled:", plan.gaps)


def preview(
    study: StudyFolder,
    document: "Document",
    source: Source,
    entry: Indicator,
    join: Join,
    *,
    city: OnlyCities = (),
    settle: Pairs = (),
    years: Sequence[int] = (),
    **stated: Any,
) -> Preview:
    """What `table cite` would do with a document that is open. `stated` are fields of `Terms`.

    With `years`, the join is made for each of them.
    """
    from terriscan_lib.gates import joining
    from terriscan_lib.lots import offered_values
    from terriscan_lib.read import joins, numbered_tables

    matrix, ledger = study._matrix, study._ledger
    terms = offered_values.Terms.checked(stated, "The citation")
    table, choices = numbered_tables.table_numbered(document, join.table), _choices(study, settle)
    lasting = joins.lasting_choices(table, ledger.panel.cities, choices)
    join_for = partial(
        joining.preview,
        document,
        source,
        entry,
        ledger.panel.cities,
        sizes=offered_values.known_sizes(matrix),
        settled=ledger.settled | choices | lasting,
        only=[ledger.panel.find(name).code for name in many(city)],
    )
    wanted: Sequence[int | None] = years or [join.year]
    by_year = {year: join_for(join.of_year(year)) for year in wanted}
    joined, gaps = joining.together(by_year)
    found = [one.offer for one in joined if one.offer]
    # What nobody attests is withheld from the offer, so that planning it finds the doubt anew.
    new = [
        offer if terms.attest else offer.replace(doubts=())
        for whole in found
        for offer in whole.every_year
        if terms.reason or not offered_values.is_cited(matrix, offer)
    ]
    plan = offered_values.plan(ledger, study._git.person, lambda _: (source, document), new, terms)
    plan.gaps += gaps
    rows = [_row(study, entry, one, plan) for one in joined]
    data = {
        "table": table.number,
        "rows": rows,
        "cells": [cell_row(cell, entry) for cell in plan.cells],
        "years_not_filled": plan.gaps,
        "unfilled": [
            {"city": row["city"], "indicator": entry.code, "reason": row["problem"]}
            for row in rows
            if row["problem"]
        ],
    }
    lines = [table.heading]
    for offer in found[:1]:
        names = [name for name in offer.raw if name not in (PRINTED, entry.formula)]
        formula = f"{entry.formula}, where " if names else ""
        formula += f"{names[0]} = " if len(names) == 1 else ""
        lines.append(f"{entry.name} = {formula}{offers.reading(offer)}")
    ok = any(not row["problem"] for row in rows)
    reply = Preview(data, [*lines, *_lines(study, entry, rows, plan)], ok)
    reply.joined, reply.plan, reply.settled = joined, plan, lasting
    return reply


def open_publication(
    study: StudyFolder, file: str | Path, described: Mapping[str, Any]
) -> tuple[Source, bytes, "Document"]:
    """A publication by its path, or by its key in the register: its record, bytes and document."""
    from terriscan_lib.read.documents import open_document

    ledger = study._ledger
    if (held := ledger.sources.by_key.get(str(file))) and held.kind.is_cited:
        source = held.replace(in_git=True)
        data = (
            ledger.checked(layout.parent(held), held.sha256)
            if held.in_git
            else private.document_bytes(study.path, held)
        )
    else:
        source, data = sources.document(study.path, ledger, file, described)
    index = study.path / layout.INDEX
    return (
        source,
        data,
        open_document(data, source.file, index=index, content_type=source.content_type),
    )


@command("table list")
def table_list(study: StudyFolder, file: Publication) -> Reply:
    """List a publication's tables: each one's caption, columns, years, and your cities in it."""
    from terriscan_lib.gates import joining, sweep
    from terriscan_lib.lots import offered_values
    from terriscan_lib.read import joins, numbered_tables

    ledger, sizes = study._ledger, offered_values.known_sizes(study._matrix)
    source, _, document = open_publication(study, file, {"producer": "not stated"})
    found, lines = [], []
    for table in numbered_tables.tables(document):
        title = joining.title_of(source)
        matches = joins.join(
            table, ledger.panel.cities, sizes=sizes, settled=ledger.settled, title=title
        )
        unclear = {match.city.code for match in matches if match.status == "ambiguous"}
        named = dict.fromkeys(match.city.code for match in matches if match.status != "unmatched")
        across = any(match.area and match.area.axis != "rows" for match in matches)
        clear = [code for code in named if code not in unclear]
        dates = ", ".join(map(str, table.years)) or "none given"
        row_labels = table.row_labels if across else {}
        found.append(
            {
                "table": table.number,
                "where": table.where,
                "sheet": table.sheet or None,
                "caption": table.caption,
                "rows": table.row_count,
                "years": list(table.years),
                "columns": [
                    {"letter": c.letter, "headers": list(c.headers), "figures": c.holds_figures}
                    for c in table.columns
                ],
                "row_labels": row_labels,
                "cities": clear,
                "ambiguous": sorted(unclear),
            }
        )
        lines += [
            table.heading,
            f"  {table.row_count:,} rows. Years: {dates}.",
            *(
                f"  {c.letter:<3}{' > '.join(c.headers) or '(no header)'}"
                + ("" if c.holds_figures else "  (labels)")
                for c in table.columns
            ),
            *listed("  Rows:", (f"{name} {label}" for name, label in row_labels.items()), 40),
            f"  Cities: {', '.join(clear) or 'none'}"
            + (f". Ambiguous: {', '.join(sorted(unclear))}" if unclear else ""),
            "",
        ]
    flaws = sweep.unsearched(document)
    lines = (lines or [f"No table was found in {source.file}."]) + listed("Not read:", flaws, 5)
    return Reply({"tables": found, "flaws": flaws}, lines)


def _engrave(writer: "Writer", source: Source, data: bytes, reply: Preview) -> None:
    """Engrave a join's clear rows in one lot, and remember the rows that were settled."""
    from terriscan_lib.lots import offered_values
    from terriscan_lib.notebook import citation_lots

    offered_values.settle(writer, reply.settled)
    offered = (offer for one in reply.joined if one.offer for offer in one.offer.every_year)
    keys = {(offer.cell, offer.year) for offer in reply.plan.offers}
    if taken := [offer for offer in offered if (offer.cell, offer.year) in keys]:
        reply["lot"] = citation_lots.cite_table(writer, source, data, taken, reply.plan.mapped)


@command("table cite")
def table_cite(
    study: StudyFolder,
    indicator: IndicatorName,
    file: Publication,
    *,
    value: Expressions,
    tier: Annotated[str, TIER],
    year: Annotated[
        int | Iterable[int], Option("A year to fill. By default, all that the table has.", "YEAR")
    ] = (),
    producer: Annotated[str, Option("Who published the document.")] = "",
    sheet: Annotated[str, Option("The sheet that has the table.", "NAME")] = "",
    table: Annotated[int | None, Option("Its number in `terriscan table list`.", "N")] = None,
    where: Where = (),
    settle: Settle = (),
    city: OnlyCities = (),
    title: Annotated[str, Option("The document's title.")] = "",
    url: Annotated[str, Option("Where it was published.", "URL")] = "",
    country: Annotated[str | None, Option("The country that it is about.", "ISO2")] = None,
    statistical_unit: StatisticalUnit = "",
    money: Money = None,
    attest: Attest = False,
    justification: Justification = "",
    reason: Reason = "",
    dry_run: DryRun = False,
) -> Reply:
    """Fill an indicator for every city that a table has, by arithmetic over its columns.

    It shows the join, engraves the clear rows in one lot, and lists the others.
    """
    from terriscan_lib.figures.excerpts import picture_lines
    from terriscan_lib.lots import cited_values, offered_values
    from terriscan_lib.read import joins

    entry, cities = (
        cited_values.cited_indicator(study._ledger, indicator),
        study._ledger.panel.cities,
    )
    years = sorted({year} if isinstance(year, int) else {*(year or ())})
    stated: dict[str, Any] = {
        "year": years[0] if len(years) == 1 else None,
        "tier": tier,
        "statistical_unit": statistical_unit,
        "money": money,
    }
    stated |= {"attest": attest, "justification": justification, "reason": reason}
    terms = offered_values.Terms.checked(stated, "The citation")
    if attest and not reason.strip():
        raise BadInput("--attest needs a --reason")
    described = {"producer": producer, "product": title, "url": url, "country": country}
    source, data, document = open_publication(study, file, described)
    chosen = joins.table_chosen(document, sheet=sheet, number=table, cities=cities)
    join = join_of(entry, chosen.number, value, where, terms)
    if not (years := years or [*chosen.years]):
        raise BadInput(f"Table {chosen.number} names no year. Say which it is for, with --year.")
    narrowed: dict[str, Any] = {"city": city, "settle": settle, "years": years}
    joined = partial(preview, study, document, source, entry, join, **narrowed)
    what = "Values" if len(years) > 1 else "Cells"
    if dry_run:
        reply = joined(**stated)
        last = f"{what} that it would fill: {len(reply['cells'])}. Nothing was written."
    else:
        writer = study._writer()
        with writer.turn():
            _engrave(writer, source, data, reply := joined(**stated))
            cited_values.complete(writer)
        last = f"{what} filled: {len(reply['cells'])}."
    read = [quote.excerpt for one in reply.joined if one.offer for quote in one.offer.quotes]
    pictures = picture_lines(document, read, study.path / layout.INDEX)
    return Reply({"lot": None} | reply, [str(reply), *pictures, last], reply.ok)


def rejoin(
    study: StudyFolder,
    writer: "Writer",
    offer: Offer,
    changes: Changes,
    terms: "Terms",
    cities: Sequence[str],
) -> Preview:
    """Join an offer's table anew with these changes, and engrave it. It needs the writer's turn."""
    from terriscan_lib.read.locating import table_number_at

    source, data, document = open_publication(study, offer.source, {})
    table = table_number_at(document, offer.quotes[0].excerpt.locator)
    if table is None:
        raise BadInput("The offer's figure is in no table. Use `terriscan table cite`.")
    entry = study._matrix.indicators[offer.indicator]
    terms = terms.replace(year=terms.year or offer.year, tier=terms.tier or offer.tier)

    def joined(value: Pairs, where: Pairs, city: Sequence[str], settle: Pairs) -> Preview:
        join = join_of(entry, table, value, where, terms)
        return preview(
            study, document, source, entry, join, city=city, settle=settle, **dict(terms)
        )

    value = changes.value or {name: one.expression for name, one in offer.raw.items()}
    if not changes.value and not offer.unsure_area:
        # An offer's letters may stand for other figures than they find when they are typed.
        [again] = joined(value, (), [offer.city], ()).joined
        if not again.offer or item_of(again.offer.quotes) != item_of(offer.quotes):
            raise BadInput(f"Give the --value too. The offer is {offers.reading(offer)}.")
    _engrave(writer, source, data, reply := joined(value, changes.where, cities, changes.settle))
    return reply
