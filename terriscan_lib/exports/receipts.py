"""A cell's receipt: all that a reader needs to follow its value back to the source's bytes."""

import textwrap
from typing import Any

from terriscan_lib.exports import gaps, outside, rounding
from terriscan_lib.exports.comparability import Rules
from terriscan_lib.exports.rounding import with_unit
from terriscan_lib.exports.tables import outline_of, perimeter, years_with_breaks
from terriscan_lib.languages.words import ENGLISH, number
from terriscan_lib.model.cells import Cell, CellValue, Citation, Earlier, Measurement, Raw, State
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import HUNT, Definition
from terriscan_lib.model.messages import N_
from terriscan_lib.model.quotes import Quote
from terriscan_lib.store import drafts, layout, ledger
from terriscan_lib.store.matrix import Matrix


def obstacle(matrix: Matrix, city: str, entry: Definition) -> str | None:
    """What must be supplied before a method can be tried on this cell."""
    if entry.method == HUNT:
        return "a figure from a publication"
    if entry.method not in matrix.ledger.methods.notebooks:
        return f"the notebook {drafts.method_path(entry.method)} (`terriscan adopt`)"
    if entry.perimeter == "envelope" and not matrix.ledger.envelope(city):
        return "an envelope (`terriscan envelope add`)"
    if role := matrix.lacking(city, entry):
        return f"a source of {role} (`terriscan source add FILE --as {role}`)"
    return None


def quote_line(quote: Quote) -> str:
    """A cited figure on one line, with the row and headers that show what it counts."""
    excerpt = quote.excerpt
    attested = ", attested by the title" if quote.period == "attested" else ""
    attested = ", stated by a person" if quote.year_stated else attested
    parts = {
        "row": " > ".join(excerpt.row_labels),
        "column": " > ".join(excerpt.column_headers),
        "under": textwrap.shorten(excerpt.caption, 160, placeholder="…"),
        "in": "" if excerpt.row_labels else excerpt.text,
        "scale": f"× {quote.scale or excerpt.scale:g}" if quote.scale or excerpt.scale != 1 else "",
        "covers": quote.covers,
        "place": "attested by the title" if quote.place == "attested" else "",
        "year": f"{quote.year or ''}{attested}",
    }
    said = (f"{name}: {text}" for name, text in parts.items() if text)
    operand = f"{quote.operand} = " if quote.operand else ""
    return "; ".join([f"{operand}“{excerpt.printed}” at {excerpt.locator}", *said])


def _quoted(quote: Quote, cell: Cell) -> dict[str, Any]:
    source = next(source for source in cell.sources if source.key == quote.source)
    where = {"title": source.title, "file": source.file, "sha256": source.sha256}
    fields = quote.model_dump(mode="json", exclude={"excerpt", "title", "scale"})
    excerpt = quote.excerpt.model_dump(mode="json") | {"locator": quote.excerpt.locator.plain()}
    return fields | excerpt | where | {"covers": quote.covers, "line": quote_line(quote)}


def _trail(matrix: Matrix, cell: Cell) -> list[dict[str, Any]]:
    trail = ledger.trail(matrix.ledger, cell.city, cell.indicator, before=cell.lot)
    shown = {"url", "at", "by", "queries", "second_pass", "barrier"}
    return [visit.model_dump(mode="json", include=shown) for visit in trail.counted]


def _town(matrix: Matrix, cell: Cell, raw: Measurement) -> dict[str, str]:
    """The town that a measurement of the gazetteer refers to, with a phrase that names it."""
    call = cell.calls[raw.row]
    if call.primitive != "gazetteer.position" or not raw.column.startswith(("capital", "large")):
        return {}
    from terriscan_lib.measure import gazetteer

    window, place = call.all_windows[0], matrix.ledger.pinned(Place, cell.basis.place)
    table = matrix.ledger.checked(layout.pinned(window.sha256, window.suffix), window.sha256)
    name = gazetteer.town_behind(table, place, raw.column, raw.value)
    phrases = {
        "capital_km": N_(f"to the capital, {name!s}"),
        "larger_km": N_(f"to the nearest larger city, {name!s}"),
        "largest": N_(f"in the largest city, {name!s}"),
    }
    return {"names": name, "about": phrases[raw.column]} if name else {}


def _raw(matrix: Matrix, name: str, raw: Raw, cell: Cell, entry: Definition) -> dict[str, Any]:
    spec = entry.specs[name]
    shown: dict[str, Any] = {"value": raw.value, "unit": spec.unit, "about": spec.about}
    shown["text"] = number(raw.value) if isinstance(raw, Citation) else rounding.of_raw(raw.value)
    if isinstance(raw, CellValue):
        code = matrix.ledger.today(cell.city, raw.indicator)[1]
        return shown | {"origin": f"cell {code}", "cell": raw.cell}
    if isinstance(raw, Citation):
        decision = matrix.ledger.decision(raw.decision)
        whose = f" of the {decision.by}" if decision and decision.role == "arbiter" else ""
        return shown | {
            "origin": f"cited, {raw.tier} tier, by decision {raw.decision}{whose}",
            "expression": raw.expression,
            "money": raw.money and raw.money.plain(),
            "notebook": layout.lot(raw.found_in, layout.NOTEBOOK),
            "citations": [_quoted(quote, cell) for quote in raw.quotes],
        }
    call = cell.calls[raw.row]
    origin = f"{call.primitive or 'the notebook'}, row {raw.row}, column {raw.column}"
    windows = [window.plain() for window in call.all_windows]
    shown |= _town(matrix, cell, raw)
    return shown | {"origin": origin, "parameters": call.parameters, "windows": windows}


def shown_value(rules: Rules, entry: Definition, cell: Cell | None) -> dict[str, Any]:
    """A value in full, rounded, and with its unit; and any grave doubt on it."""
    if cell is None or cell.value is None:
        return dict.fromkeys(("value", "text", "quantity", "doubt"))
    doubt = rules.doubt(cell)
    text = str(rounding.of_value(entry, cell, doubted=bool(doubt)))
    quantity = with_unit(text, cell.unit)
    return {"value": cell.value, "text": text, "quantity": quantity, "doubt": doubt or None}


def _years(matrix: Matrix, rules: Rules, entry: Definition, cell: Cell) -> list[dict[str, Any]]:
    return [
        {"year": one.year, "unit": one.unit, "state": one.state.value, "headline": one is cell}
        | {"break": break_ or None, "stale": bool(matrix.stale(one))}
        | shown_value(rules, entry, one)
        for one, break_ in years_with_breaks(matrix, cell)
    ]


def _earlier(matrix: Matrix, rules: Rules, old: Earlier) -> dict[str, Any]:
    if old.value is None:
        return old.plain()
    cell = matrix.ledger.pinned(Cell, old.cell)
    return old.plain() | shown_value(rules, matrix.ledger.definition(cell), cell)


def _of_year(cell: Cell | None, year: int, name: str) -> Cell:
    if cell and (found := cell.of_year(year)):
        return found.replace(tries=cell.tries, earlier=cell.earlier)
    years = sorted(one.year for one in (cell.every_year if cell else ()) if one.raw and one.year)
    held = f" It has {', '.join(map(str, years))}." if years else ""
    tried = [f" Tried: {one.reason}." for one in (cell.tries if cell else ()) if one.year == year]
    raise BadInput(f"{name} has no value for {year}.{held}{''.join(tried[-1:])}")


def receipt(matrix: Matrix, city: str, code: str, year: int | None = None) -> dict[str, Any]:
    """A cell's value, state and provenance as JSON values, as `terriscan show` gives them.

    It is the headline's, or else that of `year`. Raises BadInput if the cell lacks that year.
    """
    entry, whole = matrix.indicators[code], matrix.cell(city, code)
    cell = whole if year is None else _of_year(whole, year, f"{entry.name} of {city}")
    state, stale = cell.state if cell else State.A_FAIRE, matrix.stale(cell)
    rules = Rules(matrix)
    fields: dict[str, Any] = {
        "city": city,
        "city_name": matrix.cities[city].name,
        "indicator": code,
        "name": entry.name,
        "label": entry.label,
        "state": state.value,
        "stale": stale,
        **shown_value(rules, entry, None),
        "not_applicable": cell.notes[0] if cell and state is State.NOT_APPLICABLE else None,
        "unit": entry.unit,
        "formula": entry.formula,
        "definition": entry.definition,
        "sources": [],
        "waiting_for": None if state.has_value and not stale else obstacle(matrix, city, entry),
    }
    if others := outside.comparisons(matrix, matrix.cities[city], entry.name):
        fields["outside"] = others
    if cell is None or whole is None:
        return fields
    pinned = matrix.ledger.definition(cell)
    shown_in = next((raw.found_in for raw in cell.citations.values()), cell.lot)
    files = matrix.ledger.record(shown_in).files
    notebook = {"path": layout.lot(shown_in, layout.NOTEBOOK), "sha256": files.get(layout.NOTEBOOK)}
    if cell.state is State.EN_ATTENTE_G2:
        absent = (spec.cell or (name,) for name, spec in pinned.raw.items() if name not in cell.raw)
        fields["waiting_for"] = " and ".join(map(" or ".join, absent))
    if cell.absence:
        trail = {"consultations": _trail(matrix, cell)}
        fields |= {"absence": cell.absence.plain() | trail, "waiting_for": None}
    credit = outline_of(matrix.ledger, cell)
    return fields | {
        **shown_value(rules, pinned, cell),
        "unit": pinned.unit,
        "formula": pinned.formula,
        "definition": pinned.definition,
        "period": cell.period,
        "year": cell.year,
        "series": _years(matrix, rules, pinned, whole),
        "tier": cell.tier,
        "raw": {name: _raw(matrix, name, raw, cell, pinned) for name, raw in cell.raw.items()},
        "context": {
            name: _raw(matrix, name, raw, cell, pinned) for name, raw in cell.context.items()
        },
        "sources": [
            source.plain()
            | {"title": source.title, "path": layout.parent(source)}
            | ({"notice": source.notice} if source.notice else {})
            for source in cell.sources
        ],
        "perimeter": perimeter(cell),
        "envelope": cell.envelope.plain() | {"path": cell.envelope.path} if cell.envelope else None,
        "outline": credit and credit.plain() | {"title": str(credit)},
        "limitations": [limit.plain() for limit in cell.limitations],
        "notes": list(cell.notes),
        "justification": cell.justification.plain() if cell.justification else None,
        "lot": cell.lot,
        "notebook": notebook if notebook["sha256"] else None,
        "tries": [
            attempt.model_dump(mode="json") | {"reason": gaps.reason(matrix, cell, attempt)}
            for attempt in cell.tries
        ],
        "earlier": [_earlier(matrix, rules, old) for old in cell.earlier],
    }


def barriers(matrix: Matrix, city: str, code: str) -> list[str]:
    """What keeps a cell from its value, beside what its tries say. An open cell may have some."""
    cell = matrix.cell(city, code)
    if cell and cell.state.has_value:
        return []
    told = {text for one in (cell.tries if cell else ()) for text in (one.reason, *one.barriers)}
    standing = gaps.Gaps(matrix, city).barriers.get((city, code), {})
    return [text for text in standing if text not in told]


def _outside_lines(other: dict[str, Any]) -> list[str]:
    dated = (f"{number(one['value'])} {other['unit']} in {one['year']}" for one in other["figures"])
    who = " from ".join(filter(None, [other["producer"], other["supplier"]]))
    return [
        f"{who}, for {other['city']}: {'; '.join(dated) or 'withheld'} ({other['file']})",
        " ".join(filter(None, [other["doubt"], "For comparison only.", *other["differences"]])),
    ]


def _year_line(row: dict[str, Any]) -> str:
    marks = [
        "headline" if row["headline"] else "",
        "stale" if row["stale"] else "",
        f"break: another {row['break']}" if row["break"] else "",
        "in doubt" if row["doubt"] else "",
    ]
    value = f"{row['year']}: {row['quantity']}, {row['state']}"
    return value + (f" ({said})" if (said := "; ".join(filter(None, marks))) else "")


def _for_year(past: dict[str, Any]) -> str:
    return f" for {past['year']}" if past.get("year") else ""


def sections(receipt: dict[str, Any]) -> list[tuple[str, list[str]]]:
    """A receipt as headed lines of plain text, for a terminal or a page."""

    def values(kind: str) -> list[str]:
        return [
            " = ".join(filter(None, [name, raw.get("expression"), raw["text"]]))
            + ("" if raw["unit"] in rounding.UNITLESS else f" {ENGLISH.unit(raw['unit'])}")
            + f"  ({'; '.join(filter(None, [raw['about'], raw['origin']]))})"
            for name, raw in receipt.get(kind, {}).items()
        ]

    def if_any(value: Any, text: str = "{}") -> list[str]:
        return [text.format(value)] if value else []

    envelope = receipt.get("envelope")
    absence, years = receipt.get("absence"), receipt.get("series", [])
    tries = [
        f"lot {try_['lot']}{_for_year(try_)}: "
        + "; ".join([try_["reason"], *try_["leads"], *try_["barriers"]])
        for try_ in receipt.get("tries", [])
    ]
    parts = {
        "Value": if_any(receipt["quantity"]),
        "Doubt": if_any(receipt["doubt"], "{} The value enters no rank and no score."),
        "Period": if_any(receipt.get("period")),
        "State": [f"{receipt['state']} ({State(receipt['state']).shown})"],
        "Stale": if_any(receipt["stale"]),
        "Limitations": [limit["text"] for limit in receipt.get("limitations", [])],
        "Notes": receipt.get("notes", []),
        "Justified": if_any(receipt.get("justification"), "{0[text]}"),
        "Years": [*map(_year_line, years)] if len(years) > 1 else [],
        "Definition": [receipt["definition"]],
        "Formula": [receipt["formula"]],
        "Raw values": values("raw"),
        "Cited": [
            f"{quote['file']}: {quote['line']}"
            for kind in ("raw", "context")
            for raw in receipt.get(kind, {}).values()
            for quote in raw.get("citations", [])
        ],
        "Absence": if_any(
            absence, "not published at the {0[tier]} tier; attested by {0[by]}, {0[at]}"
        ),
        "Consulted": [
            f"{visit['url']} on {visit['at'][:10]} by {visit['by']}"
            f"{' (second pass)' if visit['second_pass'] else ''}: "
            + ", ".join(f"“{query['text']}”" for query in visit["queries"])
            for visit in (absence["consultations"] if absence else [])
        ],
        "Beside it": values("context"),
        "Elsewhere": [x for other in receipt.get("outside", []) for x in _outside_lines(other)],
        "Sources": [
            f"{source['title']}: {source['file']}, sha256 {source['sha256']}"
            + (f". {source['notice']}" if "notice" in source else "")
            for source in receipt["sources"]
        ],
        "Perimeter": [
            f"{receipt['perimeter']}, {rounding.of_raw(envelope['area_km2'])} km²: "
            + envelope["origin"],
            f"{envelope['path']}, sha256 {envelope['sha256']}",
        ]
        if envelope
        else if_any(receipt.get("perimeter")),
        "Outline": if_any(receipt.get("outline"), "{0[title]}: {0[file]}, sha256 {0[sha256]}"),
        "Lot": if_any(receipt.get("lot")),
        "Notebook": if_any(receipt.get("notebook"), "{0[path]}, sha256 {0[sha256]}"),
        "Tried": [*map(gaps.readable, tries)],
        "Barriers": receipt.get("barriers", []),
        "Earlier": [
            f"{old.get('text', old['state'])}{_for_year(old)}"
            f"{' (in doubt)' if old.get('doubt') else ''} "
            f"in lot {old['lot']}, until {old['reason']}"
            for old in receipt.get("earlier", [])
        ],
        "Waiting for": if_any(receipt["waiting_for"]),
    }
    return [(heading, lines) for heading, lines in parts.items() if lines]
