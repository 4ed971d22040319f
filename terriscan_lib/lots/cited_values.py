"""Turning a published figure into a cell, completing it with its denominator, and retracting it.

Code checks that a figure is printed where it is said to be. A person, or the arbiter where the
charter allows, then maps it to a raw value at a tier. Every function that takes a writer expects
its caller to hold the writer's turn.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from terriscan_lib.exports import gaps
from terriscan_lib.gates import candidates, citing, covered_area
from terriscan_lib.lots import acceptance, decisions, outlook, planner
from terriscan_lib.lots.candidate import Candidate, engrave
from terriscan_lib.model.cells import MAX_YEARS_APART, Cell, Citation, State
from terriscan_lib.model.cities import City
from terriscan_lib.model.decisions import Permission, Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.indicators import HUNT, PRINTED, Indicator
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.orders import Targets
from terriscan_lib.model.quotes import Attestation, Money, Quote, by_operand
from terriscan_lib.model.records import Record, Tier, sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout, private
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

if TYPE_CHECKING:
    from terriscan_lib.read.documents import Document

CheckedFigure = tuple[Fiche, "Document"]
"""A VALUE fiche that code has not refuted, with the document that it quotes."""


class Ruling(Record):
    """What a person says of a figure, beyond where it is printed."""

    tier: Tier
    statistical_unit: str = ""
    scale: float | None = None
    money: Money | None = None
    add: bool = False
    """Sum it with the figures already cited, and do not replace them."""
    justification: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Target:
    """The raw value of one cell that a figure is to fill."""

    city: City
    entry: Indicator
    raw: str

    @property
    def cells(self) -> Targets:
        """Its cell, as an order names it."""
        return {self.city.code: (self.entry.code,)}


@dataclass(frozen=True)
class MappedValue:
    """Figures made into raw values of one cell, before any decision or lot."""

    city: City
    entry: Indicator
    ruling: Ruling
    citations: dict[str, Citation]
    """The new raw values, by name."""
    others: dict[str, Citation]
    """The cell's other cited raw values, which it keeps."""
    images: list[bytes]
    """The pages that a person attests, as PNG."""
    replaces: Cell | None = None
    """The year of the cell that it takes the place of."""

    @property
    def key(self) -> tuple[str, str]:
        """The codes of its city and its indicator."""
        return self.city.code, self.entry.code

    @property
    def permissions(self) -> list[Permission]:
        """The permissions to engrave exactly these figures."""
        return [Permission.citation(*self.key, *named) for named in self.citations.items()]

    @property
    def grants(self) -> list[Permission]:
        """All that accepting it allows: engraving it now, and completing its cell later."""
        return [*self.permissions, Permission.completion(*self.key)]


def summary_of(values: Sequence[MappedValue]) -> str:
    """Return the summary of the order that engraves these values."""
    first, *others = values
    cited, *more = first.citations.values()
    if not (others or more or len(by_operand(cited.quotes)) > 1):
        printed = " + ".join(quote.excerpt.printed for quote in cited.quotes)
        return f"Cite {printed} as {first.entry.name} of {first.city.code}, {cited.tier} tier"
    names, cities = {one.entry.name for one in values}, {one.city.code for one in values}
    what = ", ".join(sorted(names)) if len(names) < 4 else f"{len(names)} indicators"
    whose = ", ".join(sorted(cities)) if len(cities) < 4 else f"{len(cities)} cities"
    return f"Cite {what} of {whose}"


def targets_of(keys: Iterable[tuple[str, str]]) -> Targets:
    """Return these cells as an order names them."""
    cells: Targets = {}
    for city, code in dict.fromkeys(keys):
        cells[city] = (*cells.get(city, ()), code)
    return cells


def cited_indicator(ledger: Ledger, name: str) -> Indicator:
    """Return an indicator by name or code. Raises BadInput if a notebook measures it."""
    entry = ledger.registry.find(name)
    if entry.method != HUNT:
        raise BadInput(f"{entry.name} is measured by a notebook, and not found in publications")
    return entry


def find_target(ledger: Ledger, city: str, indicator: str, raw: str = "") -> Target:
    """Return the raw value that these names mean. `raw` is needed only if several are cited."""
    entry = cited_indicator(ledger, indicator)
    choices = candidates.cited_raws(entry)
    if raw not in choices and (raw or len(choices) != 1):
        listed = "; ".join(f"{name} ({entry.raw[name].about})" for name in choices)
        raise BadInput(f"Say which figure of {entry.name} this is, with --raw: {listed}")
    return Target(ledger.panel.find(city), entry, raw or choices[0])


def open_source(root: Path, ledger: Ledger, source: Source) -> "Document":
    """Open a registered document, whether it is in git or kept beside it."""
    from terriscan_lib.read.documents import open_document

    if source.in_git:
        return citing.document(ledger, source, root / layout.INDEX, ocr=True)
    data = private.document_bytes(root, source)
    return open_document(data, source.file, index=root / layout.INDEX)


def area_of(city: City, tier: Tier, figure: CheckedFigure, typed: str) -> dict[str, Any]:
    """Return the fields of a quote that say which area it covers. `typed` is a person's word."""
    fiche, document = figure
    assert fiche.quote
    return covered_area.covered(city, tier, fiche.quote, typed, document.words)


def _attested_page(document: "Document", quote: Quote) -> bytes:
    """Return the picture of a quote's page. A join's many figures share one, with no mark."""
    from terriscan_lib.read.documents import render_page

    at = quote.excerpt.locator
    at = at.replace(box=None) if quote.operand else at
    if (key := ("attested page", at)) not in document.searches:
        document.searches[key] = render_page(document, at)
    return bytes(document.searches[key])


def ruled_quote(
    person: str, figure: CheckedFigure, ruling: Ruling, area: Mapping[str, Any]
) -> tuple[Quote, bytes | None]:
    """Return the quote with its area, scale and any attestation, and the page that is attested."""
    fiche, document = figure
    assert fiche.quote
    quote, attestation, image = fiche.quote, None, None
    if fiche.doubts:
        image = _attested_page(document, quote) if document.paged else None
        word = {"by": person, "reason": ruling.reason, "doubts": fiche.doubts}
        attestation = Attestation.checked(word | {"image": image and sha256(image)}, "--reason")
    changes = {**area, "scale": ruling.scale, "attestation": attestation}
    return Quote.checked(dict(quote) | changes, "The citation"), image


def year_to_fill(
    matrix: Matrix,
    key: tuple[str, str],
    year: int | None,
    names: Collection[str],
    *,
    alone: bool = True,
) -> Cell | None:
    """Return the year of a cell into which figures of this year go, or None if they start one.

    A figure that comes `alone` may also complete a cell's only year, if that is near its own.
    """
    cell = matrix.cell(*key)
    if cell is None or not cell.raw:
        return None
    if cell.series:
        if year is None:
            raise BadInput("The cell has several years. Say which this figure is for, with --year.")
        return cell.of_year(year)
    if year is None or cell.year in (None, year):
        return cell
    awaited = cell.state is State.EN_ATTENTE_G2 and not cell.raw.keys() & {*names, PRINTED}
    near = abs(year - (cell.year or 0)) <= MAX_YEARS_APART
    return cell if alone and awaited and near and PRINTED not in names else None


def already_cited(
    matrix: Matrix, cell: Cell | None, entry: Indicator, names: Collection[str]
) -> tuple[dict[str, Citation], dict[str, Citation]]:
    """Return a year's cited raw values that these would replace, and those that it would keep.

    It has none if more than its denominator has changed since they were cited.
    """
    if cell is None or {*cell.basis.differences(matrix.basis(cell.city, entry.code))} - {"cells"}:
        return {}, {}
    held = {name: raw for name, raw in cell.raw.items() if isinstance(raw, Citation)}
    kept = {n: raw for n, raw in held.items() if n in entry.given(names).raw and n not in names}
    return {name: raw for name, raw in held.items() if name not in kept}, kept


def map_figures(
    writer: Writer, target: Target, figures: Sequence[CheckedFigure], ruling: Ruling
) -> MappedValue:
    """Make one raw value of these figures, or of their sum. Raises BadInput if they give none."""
    city, entry = target.city, target.entry
    if ("LCU" in entry.raw[target.raw].unit) != (ruling.money is not None):
        raise BadInput(
            "An amount of money, and nothing else, takes --currency, --price-year and --status"
        )
    matrix = Matrix(writer.ledger)
    year = max((quote.year or 0 for fiche, _ in figures for quote in fiche.quotes), default=0)
    held = year_to_fill(matrix, (city.code, entry.code), year or None, [target.raw])
    replaced, others = already_cited(matrix, held, entry, [target.raw])
    earlier = replaced.get(target.raw)
    alike = earlier and (earlier.tier, earlier.money) == (ruling.tier, ruling.money)
    if ruling.add and not (earlier and alike and (earlier.expression or "sum").isidentifier()):
        raise BadInput("--add needs a figure already cited, of one year, tier and kind of money")
    if replaced and not (ruling.add or ruling.reason):
        raise BadInput(
            f"{city.code} already has this figure. Replace it with --reason, or sum with --add"
        )
    areas = (area_of(city, ruling.tier, figure, ruling.statistical_unit) for figure in figures)
    person = writer.git.person
    ruled = [ruled_quote(person, f, ruling, area) for f, area in zip(figures, areas, strict=True)]
    quotes = [one.replace(operand="") for one in (earlier.quotes if earlier and ruling.add else ())]
    quotes += [quote for quote, _ in ruled]
    citation = citing.citation(
        quotes, ruling.tier, city.place("unit"), ruling.money, decision="", found_in="0000"
    )
    images = [image for _, image in ruled if image]
    return MappedValue(city, entry, ruling, {target.raw: citation}, others, images, held)


def engrave_cell(
    candidate: Candidate,
    mapped: MappedValue,
    register: Mapping[str, Source],
    *,
    decision: str,
    found_in: str,
) -> None:
    """Add the cell to a candidate. Raises BadInput if the figures give no cell.

    `decision` is the one that mapped the figures, and `found_in` the lot whose notebook shows them.
    """
    ruling = mapped.ruling
    for image in mapped.images:
        candidate.pin(image, ".png")
    cited = {
        name: citation.replace(decision=decision, found_in=found_in)
        for name, citation in mapped.citations.items()
    }
    cited |= mapped.others if ruling.tier in mapped.city.admitted(mapped.entry.tiers) else {}
    sources = [register[quote.source] for raw in cited.values() for quote in raw.quotes]
    why = f"another figure was chosen: {ruling.reason}" if ruling.reason else ""
    held = candidate.matrix.cell(*mapped.key)
    how: dict[str, Any] = {"reason": why, "replaces": mapped.replaces}
    engrave(candidate, *mapped.key, cited, sources, ruling.justification, **how)
    made = candidate.matrix.cell(*mapped.key)
    last = next(iter(made.tries[len(held.tries) if held else 0 :]), None) if made else None
    if last and last.outcome != "proxy":
        out_of_band = last.outcome == "out_of_band"
        way = " If it is right, say why with --justification." if out_of_band else ""
        raise BadInput(f"Nothing was engraved: {gaps.readable(last.reason)}.{way}")


def engrave_figures(
    candidate: Candidate, root: Path, values: Sequence[MappedValue], *, decision: str, found_in: str
) -> None:
    """Add the cells to a candidate as `engrave_cell` does, and put their documents in git."""
    quoted = {q.source for one in values for raw in one.citations.values() for q in raw.quotes}
    candidate.register(private.outside_git(root, candidate.view(), quoted))
    register = candidate.view().sources.by_key
    for mapped in values:
        engrave_cell(candidate, mapped, register, decision=decision, found_in=found_in)


def begin(
    writer: Writer,
    values: Sequence[MappedValue],
    new_documents: Mapping[Source, bytes],
    *,
    found_in: str = "",
    **order_fields: Any,
) -> Candidate:
    """Return a candidate that engraves these values, in this order, on a person's word.

    `found_in` is the lot whose notebook shows them, if that is not this one.
    """
    candidate = decisions.begin(
        writer,
        "cite",
        summary_of(values),
        cells=targets_of(mapped.key for mapped in values),
        reason=values[0].ruling.reason,
        grants=[grant for mapped in values for grant in mapped.grants],
        **order_fields,
    )
    candidate.register(new_documents)
    lot = candidate.order.id
    engrave_figures(candidate, writer.root, values, decision=lot, found_in=found_in or lot)
    return candidate


def _read_again(fiche: Fiche, document: "Document") -> Fiche:
    """Return a candidate as the corrected reader has it, if that is still the figure shown."""
    assert fiche.quote
    again = citing.judged(document, fiche)
    shown = fiche.quote.value, fiche.doubts
    if again and again.quote and (again.quote.value, again.doubts) == shown:
        return again
    raise BadInput(
        f"The corrected reader does not bear out “{fiche.quote.excerpt.printed}”. Reject this "
        "question, and look at the figure with `terriscan find`."
    )


def rows_of(
    writer: Writer, question: Question, numbers: Sequence[int]
) -> tuple[Target, list[CheckedFigure]]:
    """Return the raw value that a candidate table is for, and these of its rows, counted from 1."""
    ledger, question = writer.ledger, private.required(writer.root, question)
    fiches = [question.fiches[number - 1] for number in numbers]
    [(city, codes)] = fiches[0].cells.items()
    sources = [ledger.sources.by_key[fiche.quote.source] for fiche in fiches if fiche.quote]
    documents = [open_source(writer.root, ledger, source) for source in sources]
    figures = list(zip(fiches, documents, strict=True))
    if ledger.predates_reader(question.waiting[0]):
        figures = [(_read_again(fiche, document), document) for fiche, document in figures]
    return find_target(ledger, city, codes[0], fiches[0].raw), figures


def choose(
    writer: Writer, question: Question, numbers: Sequence[int], ruling: Ruling
) -> tuple[str, str]:
    """Accept single figures for one raw value, or their sum, and return the cell's codes."""
    count = len(question.fiches)
    numbers = numbers or ([1] if count == 1 else [])
    if not numbers or not all(1 <= number <= count for number in numbers):
        raise BadInput(f"Say which figure you accept, with --choose 1 to {count}")
    target, figures = rows_of(writer, question, numbers)
    decision = decisions.decision_on(writer, question, "accept", ruling.reason)
    candidate = begin(
        writer,
        [map_figures(writer, target, figures, ruling)],
        {},
        found_in=question.waiting[0],
        files=[layout.decision(question.id), layout.SOURCES],
        subject={"decision": decision.digest(), "chosen": list(numbers)},
    )
    candidate.decide(decision)
    decisions.apply(writer, candidate)
    return target.city.code, target.entry.code


def retract(writer: Writer, city: str, code: str, reason: str, year: int | None = None) -> None:
    """Withdraw a cell's citations or absence, or one year's. They stay readable in its history."""
    old = writer.ledger.cell(city, code)
    if old is None or not (old.citations or old.absence):
        raise BadInput(f"{city}/{code} holds no citation or absence to retract")
    if not reason.strip():
        raise BadInput("A retraction needs a --reason")
    if year and not old.of_year(year):
        held = ", ".join(sorted(str(one.year or "no year") for one in old.every_year))
        raise BadInput(f"{city}/{code} holds no figure of {year}, only of {held}")
    summary = f"Retract {city}/{code}" + (f" of {year}" if year else "")
    candidate = decisions.begin(writer, "retract", summary, cells={city: (code,)}, reason=reason)
    gone = candidate.not_found(city, code, outcome="withdrawn", reason=f"retracted: {reason}")
    if kept := [one for one in old.every_year if year and one.year != year]:
        candidate.put_years(kept, f"it was retracted: {reason}")
        candidate.fail(city, code, outcome="withdrawn", reason=f"retracted: {reason}", year=year)
    else:
        candidate.put(gone, f"it was retracted: {reason}")
    decisions.apply(writer, candidate)


def _outdated_years(matrix: Matrix, cell: Cell) -> list[Cell]:
    """Return the years of a cited cell in which only a cell that they read has changed."""
    now = partial(matrix.basis, cell.city, cell.indicator)
    return [
        one for one in cell.every_year if one.basis.differences(now(one.own_years)) == ["cells"]
    ]


def _to_complete(matrix: Matrix, city: str | None) -> Iterator[tuple[Cell, str]]:
    """Yield each cited cell whose denominator has changed, with the key of that work."""
    followers = {code for code, entry in matrix.indicators.items() if entry.reads_cells}
    for key in matrix.ledger.stored(city) if city else outlook.cited(matrix):
        cell = matrix.cell(*key) if key[0] in matrix.cities and key[1] in followers else None
        if not (cell and cell.citations) or cell.state is State.NFE:
            continue
        if _outdated_years(matrix, cell) and outlook.is_due(matrix, *key):
            yield cell, f"complete:{cell.key}:{matrix.inputs(*key)}"


def work_out_again(candidate: Candidate, cell: Cell, reason: str = "") -> None:
    """Make one cited year again from the same figures, on today's definition and denominator."""
    quoted = {quote.source for raw in cell.citations.values() for quote in raw.quotes}
    sources = [source for source in cell.sources if source.key in quoted]
    # A justification was given for a number, which another denominator would change.
    cells = candidate.matrix.basis(cell.city, cell.indicator, cell.own_years).cells
    said = cell.justification if cells == cell.basis.cells else None
    why = said.text if said and not said.decision else ""
    key = cell.city, cell.indicator
    engrave(candidate, *key, cell.citations, sources, why, reason=reason, replaces=cell)


def _completion(writer: Writer, matrix: Matrix, cell: Cell, work: str) -> Candidate:
    """Return the candidate that works a cell out again, on the decision that cited its figure."""
    summary = f"Complete {matrix.indicators[cell.indicator].name} of {cell.city}"
    fields = planner.order_fields(matrix, "complete", summary, {cell.city: (cell.indicator,)})
    fields["decision"] = name = next(iter(cell.citations.values())).decision
    # The decision names the cell by the key that it had then.
    decision, keys = matrix.ledger.decision(name), matrix.ledger.keys_of(cell.city, cell.indicator)
    named = (
        "/".join(key) for key in keys if decision and decision.grants(Permission.completion(*key))
    )
    fields["subject"] = {"cell": next(named, cell.key)}
    candidate = planner.Work(fields, work).begin(writer)
    for one in _outdated_years(matrix, cell):
        work_out_again(candidate, one)
    return candidate


def complete(writer: Writer, city: str | None = None) -> list[LotRecord]:
    """Work out again each cited cell whose denominator has changed, in one city or in all.

    Each is a lot of its own, since one cell may be the denominator of the next.
    """
    records: dict[str, LotRecord] = {}
    while True:
        matrix = Matrix(writer.ledger)
        for cell, work in _to_complete(matrix, city):
            if work not in records and not planner.blocker(matrix.ledger, work):
                records[work] = acceptance.settle(writer, _completion(writer, matrix, cell, work))
                break
        else:
            return list(records.values())
