"""Citations: how printed figures become a raw value, and the rules that check them again."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, takewhile
from typing import TYPE_CHECKING

from terriscan_lib.gates.recalculation import difference
from terriscan_lib.gates.scope import Scope, Step, accepted_steps, rule
from terriscan_lib.model import formulas
from terriscan_lib.model.briefs import HuntBrief, HuntResult
from terriscan_lib.model.cells import Cell, Citation, Limitation
from terriscan_lib.model.cities import City, Place
from terriscan_lib.model.decisions import Permission, Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Fiche, item_of, part_of
from terriscan_lib.model.numbers import readings, shown
from terriscan_lib.model.orders import pairs
from terriscan_lib.model.quotes import Excerpt, Money, Quote, Verdict, by_operand, worked_out
from terriscan_lib.model.records import Tier
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger

if TYPE_CHECKING:
    from pathlib import Path

    from terriscan_lib.read.documents import Document


def document(
    ledger: Ledger, source: Source, index: "Path | None" = None, *, ocr: bool = False
) -> "Document":
    """A registered source opened from its pinned bytes. `index` is a cache folder.

    Scans are left unread unless `ocr` is set, so that a gate's verdict is the same on any machine.
    """
    from terriscan_lib.read.documents import open_document

    data = ledger.checked(layout.parent(source), source.sha256)
    return open_document(data, source.file, index=index, content_type=source.content_type, ocr=ocr)


def pinned_document(scope: Scope, source: Source) -> "Document":
    """A source opened for a validator: once for each check, and never from a cache."""
    key = ("document", source.sha256, source.file, source.content_type)
    scope.once(key, lambda: len(scope.ledger.checked(layout.parent(source), source.sha256)))
    return scope.pure(key, lambda: document(scope.ledger, source))


def check(text: "Document", quote: Quote) -> Verdict:
    """The citation check's verdict on a quote: its number, place and year."""
    from terriscan_lib.read import citations

    at, value = quote.excerpt.locator, quote.excerpt.value
    title = f"{quote.title} {quote.year}" if quote.year_stated else quote.title
    return citations.check(text, at, value=value, places=quote.names, year=quote.year, title=title)


def dated(text: "Document", quote: Quote, year: int) -> tuple[Quote, Verdict]:
    """A quote for the year that a person gives, and the verdict on it.

    Their word attests the year as a typed title would, where nothing in the document names one.
    """
    from terriscan_lib.read.notation import years

    quote = quote.replace(year=year)
    verdict = check(text, quote)
    if not (verdict.year or years(f"{quote.title} {text.name}")):
        stated = quote.replace(year_stated=True)
        if (again := check(text, stated)).year:
            quote, verdict = stated, again
    return quote.replace(period=verdict.year), verdict


def scan_doubts(text: "Document", quotes: Sequence[Quote]) -> list[str]:
    """A doubt for each of these figures' pages whose text was recognised from a scan."""
    from terriscan_lib.read.words import RECOGNISED

    pages = {f"page {quote.excerpt.locator.page}" for quote in quotes}
    scans = (flaw for flaw in text.flaws if flaw.detail == RECOGNISED and flaw.part in pages)
    return [f"{flaw}.".capitalize() for flaw in scans]


def judged(text: "Document", fiche: Fiche, verdict: Verdict | None = None) -> Fiche | None:
    """Return a VALUE fiche as code reads it in the document, or None if code refutes it.

    Pass the `verdict` if its quote has just been checked, and it is not checked again.
    """
    assert fiche.quote
    verdict = verdict or check(text, fiche.quote)
    if verdict.outcome == "refuted":
        return None
    excerpt = verdict.excerpt or fiche.quote.excerpt
    if excerpt.other_reading == fiche.quote.excerpt.value:
        excerpt = excerpt.replace(value=excerpt.other_reading, other_reading=excerpt.value)
    doubts = [*fiche.doubts, *(() if verdict.holds else verdict.reasons)]
    if fiche.by != "cite":
        # A person who types a figure confirms a scan's recognised text. A hunt only repeats it.
        doubts += scan_doubts(text, [fiche.quote])
    return fiche.replace(
        quote=fiche.quote.replace(excerpt=excerpt, place=verdict.place, period=verdict.year),
        doubts=tuple(dict.fromkeys(doubts)),
        tier_questions=verdict.tier_questions,
    )


def _units(quotes: Sequence[Quote], place: Place) -> list[str]:
    """The areas that the figures cover. The whole city is each of its units of that year."""
    first = quotes[0]
    own = [u.name for u in place.units if u.tier == place.tier and u.existed_in(first.year)]
    return sorted(own if first.whole_city and own else {one.statistical_unit for one in quotes})


def _limitations(
    quotes: Sequence[Quote], tier: Tier, place: Place, money: Money | None
) -> Iterator[tuple[str, str]]:
    dates, covered = [quote.year or 0 for quote in quotes], set(_units(quotes, place))
    year = max(dates) if all(dates) else None
    for quote in quotes:
        if quote.attestation:
            doubts = " ".join(quote.attestation.doubts)
            yield "attested", f"{quote.attestation.by} attests what code could not read. {doubts}"
        if quote.left_to_a_model:
            yield "arbitrated", f"A model settled the tier. {' '.join(quote.left_to_a_model[:2])}"
        if quote.scale not in (None, quote.excerpt.scale):
            yield "stated_scale", f"The factor {quote.scale:g} was stated by a person, not read."
    if year is None:
        yield "undated_source", "The figure has no date."
    if money and money.status == "ceiling":
        yield "ceiling", "The amount is an indicative ceiling, neither budgeted nor spent."
    units = [unit for unit in place.units if unit.tier == tier]
    in_force = {unit.name for unit in units if unit.existed_in(year)}
    if lapsed := covered & {unit.name for unit in units} - in_force:
        yield "unit_dates", f"{', '.join(sorted(lapsed))} did not exist in {year}."
    if tier == place.tier and (left_out := in_force - covered):
        yield "partial_units", f"It leaves out {', '.join(sorted(left_out))}, part of the city."


def _check_sum(quotes: Sequence[Quote]) -> None:
    """Raise BadInput unless these figures are of one year, and of areas that do not overlap."""
    if len({quote.year for quote in quotes}) > 1:
        raise BadInput("The figures of a sum must be of one year")
    for key in (lambda quote: quote.spot, lambda quote: quote.statistical_unit):
        if len(set(map(key, quotes))) < len(quotes):
            raise BadInput("A sum would count one figure or one statistical unit twice")
    if len(quotes) > 1 and any(quote.whole_city for quote in quotes):
        raise BadInput("A sum with a figure for the whole city would count a part of it twice")


def citation(
    quotes: Sequence[Quote],
    tier: Tier,
    place: Place,
    money: Money | None,
    *,
    expression: str = "",
    **record: str,
) -> Citation:
    """These figures as a raw value, with the limitations that follow from them.

    It is their sum, or else the `expression` over the sums of each operand's figures.
    """
    operands = by_operand(quotes).values()
    for summed in operands:
        _check_sum(summed)
    if len({frozenset(quote.statistical_unit for quote in own) for own in operands}) > 1:
        raise BadInput("The operands of an expression must cover the same statistical units")
    try:
        value = worked_out(expression, quotes)
    except (ArithmeticError, ValueError) as error:
        raise BadInput(str(error)) from None
    found = dict.fromkeys(_limitations(quotes, tier, place, money))
    fields = {
        "value": value,
        "years": sorted({quote.year for quote in quotes if quote.year}),
        "tier": tier,
        "units": _units(quotes, place),
        "limitations": [Limitation(code=code, text=text) for code, text in found],
        "expression": expression,
    }
    return Citation.model_validate({**fields, "quotes": quotes, "money": money, **record})


def _citing(scope: Scope) -> list[tuple[str, Cell]]:
    return [(path, cell) for path, cell in scope.cells if cell.citations]


def _wording(text: str) -> str:
    """The text without the ways of spacing it and of marking its notes: "km(2)" is "km²"."""
    return re.sub(r"[\s()\[\],/]", "", unicodedata.normalize("NFKC", text))


def _labels(excerpt: Excerpt) -> tuple[object, ...]:
    labels = (sorted(excerpt.row_labels, key=_wording), excerpt.column_headers, [excerpt.caption])
    return tuple([*map(_wording, texts)] for texts in labels)


def _misread(quote: Quote, read: Excerpt) -> str:
    """How the document differs from a quote whose number holds in it, or '' if it does not."""
    kept = quote.excerpt
    # A person may have stated the very factor that the reader finds.
    stated = quote.scale == read.scale
    if _wording(read.printed) != _wording(kept.printed) or not (stated or read.scale == kept.scale):
        return f"reads “{read.printed}” × {read.scale}"
    # A number format or a raised mark may add to a unit.
    same_unit = stated or _wording(read.unit).startswith(_wording(kept.unit))
    if _labels(read) != _labels(kept) or not same_unit:
        return "stands under other labels than it shows"
    return ""


def _versions(scope: Scope, city: str) -> set[City]:
    """The city as every version of the panel has had it."""
    path = layout.adopted("panel")
    panels = (Ledger(diff.after).panel for diff in scope.diffs.values() if path in diff.paths)
    today = scope.ledger.panel.today
    return {one for p in panels for one in p.cities if today.get(one.code, one.code) == city}


def _is_joined(ledger: Ledger, city: City, quote: Quote) -> bool:
    """Whether each of a quote's names is the city's, or that of a row which is known to be its."""
    from terriscan_lib.read.joins import same_code
    from terriscan_lib.read.place_names import without_kind

    others = {*quote.names} - {*city.spellings, *map(without_kind, city.spellings)}
    rows = [row for key, row in ledger.settlements if key.partition("/")[0] in city.codes]
    codes = [city.official_code, *(unit.official_code for unit in city.units)]
    words = re.split(r"[\s|–:-]+", quote.excerpt.text)
    coded = any(same_code(word, code) for code in codes if code for word in words)
    return coded or all(any(name in row for row in rows) for name in others)


def _is_of_the_city(scope: Scope, cell: Cell, raw: str, quote: Quote) -> bool:
    today = scope.ledger.panel.by_code.get(cell.city)
    if not scope.history or (today and {*quote.names} <= {*today.spellings}):
        return True
    versions = scope.once(("versions", cell.city), lambda: _versions(scope, cell.city))
    if {*quote.names} <= {name for one in versions for name in one.spellings}:
        return True
    if quote.operand and _is_national(scope, cell, raw, quote):
        return True
    return bool(quote.operand) and any(_is_joined(scope.ledger, one, quote) for one in versions)


def _is_national(scope: Scope, cell: Cell, raw: str, quote: Quote) -> bool:
    """Whether it is the country's figure, in an input that the registry says is the country's."""
    from terriscan_lib.read.place_names import country_names

    entry = scope.ledger.registry.indicators.get(cell.indicator)
    below = entry.tables.denominator if entry and entry.tables else None
    # A later registry may say otherwise, which makes the cell stale and no forgery.
    wanted = bool(below and below.national and below.raw in (raw, None)) or scope.matrix.stale(cell)
    country = scope.ledger.pinned(Place, cell.basis.place).country
    return bool(wanted) and {*country_names(country)} <= {*quote.names}


def _picture_fault(text: "Document", quote: Quote) -> str:
    """What can be found wrong, with no OCR, with a figure that was read by OCR. '' if nothing."""
    from terriscan_lib.read.notation import doubt_in_cell

    excerpt, page = quote.excerpt, f"page {quote.excerpt.locator.page}"
    if not any((flaw.part, flaw.kind) == (page, "scan") for flaw in text.flaws):
        return "is said to be read by OCR, but is on no scanned page"
    if not (quote.attestation and quote.attestation.image):
        return "was read by OCR, and nobody has attested it from its picture"
    number, doubt = doubt_in_cell(excerpt.printed) or (excerpt.printed, None)
    # A sentence may give its number a sign that is not part of what is printed.
    signs = doubt.signs if doubt else (1,) if excerpt.row_labels else (1, -1)
    if excerpt.value not in {sign * n for sign in signs for n in readings(number).values()}:
        return f"does not read {shown(excerpt.value)}"
    return ""


def quote_fault(text: "Document", source: Source, quote: Quote) -> str:
    """How a document, as it is read today, differs from a stored quote, or '' if it does not."""
    where = f"“{quote.excerpt.printed}” at {quote.excerpt.locator} of {source.file}"
    if quote.excerpt.recognised:
        fault = _picture_fault(text, quote)
        return fault and f"{where} {fault}"
    verdict = check(text, quote)
    if verdict.outcome == "refuted" or not (verdict.holds or quote.attestation):
        return f"{where} does not hold: {' '.join(verdict.reasons)}"
    if verdict.excerpt and (fault := _misread(quote, verdict.excerpt)):
        return f"{where} {fault}"
    if verdict.holds and (verdict.place, verdict.year) != (quote.place, quote.period):
        return f"{where} has its place {verdict.place}, its year {verdict.year}"
    return ""


def _quote_faults(scope: Scope, cell: Cell, raw: Citation, quote: Quote) -> Iterator[str]:
    source = next((one for one in cell.sources if one.key == quote.source), None)
    if source is None:
        yield f"the document {quote.source} is not described in the cell"
        return
    try:
        fault = quote_fault(pinned_document(scope, source), source, quote)
    except BadInput as refusal:
        fault = str(refusal)
    if fault and scope.ledger.excuses(cell, raw):
        yield scope.skip(cell, f"{cell.key} is stale under the corrected reader: {fault}")
    elif fault:
        yield difference(scope, cell, fault)


@rule("V12", _citing)
def citations_hold(scope: Scope, cell: Cell) -> Iterator[str]:
    """Each quoted figure is in its document, and the quotes give the raw value."""
    place = scope.ledger.pinned(Place, cell.basis.place)
    for name, raw in cell.citations.items():
        for quote in raw.quotes:
            yield from _quote_faults(scope, cell, raw, quote)
            if raw.tier == place.tier and not (
                quote.attestation or _is_of_the_city(scope, cell, name, quote)
            ):
                yield f"{name} was looked for under {', '.join(quote.names)}, not the city's names"
        record = {"expression": raw.expression, "decision": "", "found_in": raw.found_in}
        try:
            again = citation(raw.quotes, raw.tier, place, raw.money, **record)
        except BadInput as refusal:
            yield f"{name} cannot be worked out: {refusal}"
            continue
        if not formulas.agree(again.value, raw.value):
            made = f"{raw.expression} gives" if raw.expression else "its quotes add up to"
            yield f"{name} is {raw.value}, and {made} {again.value}"
        codes = [{limit.code for limit in one.limitations} for one in (raw, again)]
        if (raw.years, raw.units, codes[0]) != (again.years, again.units, codes[1]):
            yield f"{name} has other years, units or limitations than its quotes give"
        elif raw.limitations != again.limitations:
            yield difference(scope, cell, f"{name} words a limitation otherwise than it was given")


def _shown_in(ledger: Ledger, lot: str) -> set[str]:
    """The items of the figures that a lot found, or put to a person."""
    result = ledger.optional(HuntResult, layout.lot(lot, layout.HUNT_RESULT))
    asked = (ledger.optional(Question, layout.question(f"{lot}-{n}")) for n in count(1))
    holders = [result, *takewhile(bool, asked)]
    fiches = (fiche for one in holders if one for fiche in one.fiches)
    return {name for fiche in fiches for name in (fiche.item, *fiche.parts, *fiche.other_parts)}


@rule("V15", _citing)
def a_person_mapped_each_citation(scope: Scope, cell: Cell) -> Iterator[str]:
    """A decision accepted these figures for this cell, and an executed notebook shows them."""
    for name, raw in cell.citations.items():
        decision = scope.ledger.decision(raw.decision)
        keys = scope.ledger.keys_of(cell.city, cell.indicator)
        if not (
            decision and any(decision.grants(Permission.citation(*k, name, raw)) for k in keys)
        ):
            yield f"the decision {raw.decision} did not map these figures to {name} at this tier"
        items = scope.once(("shown", raw.found_in), partial(_shown_in, scope.ledger, raw.found_in))
        ran = layout.NOTEBOOK in scope.ledger.record(raw.found_in).files
        # The earlier figures of a plain sum were cited one at a time, each in a lot of its own.
        joined = raw.expression and part_of(name, raw.expression, raw.quotes)
        if not ran or (joined or item_of(raw.quotes[-1:])) not in items:
            yield f"lot {raw.found_in} has no executed notebook that shows {name}"


_Key = tuple[str, str]


def _with_hunt_result(scope: Scope) -> Iterator[tuple[str, Step]]:
    return (one for one in accepted_steps(scope) if layout.HUNT_RESULT in one[1].record.files)


def _hunts(scope: Scope) -> Iterator[tuple[str, Step]]:
    return (one for one in accepted_steps(scope) if one[1].order.action == "hunt")


@rule("V6", _with_hunt_result)
def documents_are_registered(scope: Scope, step: Step) -> Iterator[str]:
    """Every document that a hunt read is in the source register."""
    result = step.evidence(HuntResult, layout.HUNT_RESULT)
    read = {one.key for one in result.sources} | {one.source for one in result.consultations}
    read |= {one.withheld.source for one in result.fiches if one.withheld}
    if layout.HUNT_BRIEF in step.record.files:
        read |= {one.key for one in step.evidence(HuntBrief, layout.HUNT_BRIEF).documents}
    for key in sorted(filter(None, read - step.after.sources.by_key.keys())):
        yield f"it read {key}, which is not in {layout.SOURCES}"


def _leads_asked(scope: Scope) -> set[tuple[str, _Key]]:
    fiches = (fiche for question, _ in scope.ledger.every_question for fiche in question.fiches)
    return {(f.url or f.text, key) for f in fiches if f.kind == "LEAD" for key in pairs(f.cells)}


def _try_faults(step: Step, key: _Key, met: list[Fiche], tables: int) -> Iterator[str]:
    cell = step.after.cell(*key)
    tries = cell.tries if cell else ()
    mine = Counter(one.outcome for one in tries if one.lot == step.order.id)
    if mine.pop("candidates", 0) != tables:
        yield "does not have one try for each table of candidates"
    due = set()
    if any(fiche.kind in ("NOT-FOUND", "LEAD") for fiche in met):
        due = {"barrier" if any(f.url or f.kind == "FLAG" for f in met) else "not_found"}
    # A try that an earlier hunt made is not recorded again.
    if not mine.keys() <= due <= {one.outcome for one in tries}:
        yield f"does not record what the hunt met: {', '.join(due) or 'nothing'}"


@rule("V15", _hunts)
def cells_and_questions_show_the_result(scope: Scope, step: Step) -> Iterator[str]:
    """What a hunt found is what its cells' tries and its questions show."""
    met: dict[_Key, list[Fiche]] = defaultdict(list)
    for fiche in (
        one for one in step.evidence(HuntResult, layout.HUNT_RESULT).fiches if one.kind != "VALUE"
    ):
        for key in pairs(fiche.cells):
            met[key].append(fiche)
            if fiche.kind == "LEAD":
                asked = scope.once("leads", lambda: _leads_asked(scope))
                if (fiche.url or fiche.text, key) not in asked:
                    yield f"its lead for {'/'.join(key)} never reached the inbox"
    questions = (one for one in step.questions if one.kind == "candidates")
    tables = Counter(key for one in questions for key in {fiche.cell for fiche in one.fiches})
    for key in sorted({*met, *tables, *step.keys}):
        faults = _try_faults(step, key, met[key], tables[key])
        yield from (f"{'/'.join(key)} {fault}" for fault in faults)


@rule("V15", _hunts)
def hunt_kept_to_its_go(scope: Scope, step: Step) -> Iterator[str]:
    """A live hunt ran within the GO that a person gave."""
    if used := step.evidence(HuntBrief, layout.HUNT_BRIEF).go:
        decision = scope.ledger.decision(step.record.go or "")
        given = decision.question.go if decision else None
        # A hunt may use the web or the model alone, and a night's hunt gets half of the budget.
        same = given and given.replace(web=used.web, model=used.model, budget=used.budget) == used
        if not (given and same and used.budget in (given.budget, given.budget.half())):
            yield f"it ran under another GO than the decision {step.record.go} gave"


@rule("V12", lambda scope: (one for one in _hunts(scope) if one[1].questions))
def candidates_are_in_their_documents(scope: Scope, step: Step) -> Iterator[str]:
    """Every figure that a hunt puts to a person is printed in its document."""
    fiches = step.evidence(HuntResult, layout.HUNT_RESULT).fiches
    found = [quote for one in fiches for quote in one.quotes]
    brought_back = {(quote.spot, quote.excerpt.value) for quote in found}
    # An earlier reader's candidate is read again if somebody accepts it.
    same_reader = not scope.ledger.predates_reader(step.order.id)
    for question in step.questions:
        if any(row.withheld and row not in fiches for row in question.fiches):
            yield f"question {question.id} withholds a row that the hunt did not find"
        for quote in (quote for one in question.fiches for quote in one.quotes):
            # Only a figure that code has read otherwise than the notebook needs its document.
            if (quote.spot, quote.excerpt.value) not in brought_back and same_reader:
                source = step.after.sources.by_key.get(quote.source)
                text = source and pinned_document(scope, source)
                if not text or check(text, quote).outcome == "refuted":
                    yield f"its candidate {quote.excerpt.printed} is not in the document"
