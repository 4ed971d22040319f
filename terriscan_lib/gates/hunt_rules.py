"""V6, V12 and V15: what a hunt brought back is what its cells and questions show."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from terriscan_lib.gates import citing
from terriscan_lib.gates.scope import Scope, Step, accepted_steps, rule
from terriscan_lib.model.briefs import pairs
from terriscan_lib.model.fiches import Fiche, Haul, HuntBrief
from terriscan_lib.store import layout

_Key = tuple[str, str]


def _hauling(scope: Scope) -> Iterator[tuple[str, Step]]:
    return (one for one in accepted_steps(scope) if layout.HAUL in one[1].record.files)


def _hunts(scope: Scope) -> Iterator[tuple[str, Step]]:
    return (one for one in accepted_steps(scope) if one[1].order.action == "hunt")


@rule("V6", _hauling)
def documents_are_registered(scope: Scope, step: Step) -> Iterator[str]:
    haul = step.evidence(Haul, layout.HAUL)
    read = {one.key for one in haul.sources} | {one.source for one in haul.consultations}
    read |= {one.withheld.source for one in haul.fiches if one.withheld}
    if layout.HUNT_BRIEF in step.record.files:
        read |= {one.key for one in step.evidence(HuntBrief, layout.HUNT_BRIEF).documents}
    for key in sorted(filter(None, read - step.after.sources.by_key.keys())):
        yield f"it read {key}, which is not in {layout.SOURCES}"


def _leads_asked(scope: Scope) -> set[tuple[str, _Key]]:
    fiches = (fiche for question, _ in scope.ledger.questions for fiche in question.fiches)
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
def cells_and_questions_show_the_haul(scope: Scope, step: Step) -> Iterator[str]:
    met: dict[_Key, list[Fiche]] = defaultdict(list)
    for fiche in (one for one in step.evidence(Haul, layout.HAUL).fiches if one.kind != "VALUE"):
        for key in pairs(fiche.cells):
            met[key].append(fiche)
            if fiche.kind == "LEAD":
                asked = scope.once("leads", lambda: _leads_asked(scope))
                if (fiche.url or fiche.text, key) not in asked:
                    yield f"its lead for {'/'.join(key)} never reached the inbox"
    first = (f for one in step.questions if one.kind == "candidates" for f in one.fiches[:1])
    tables = Counter(key for fiche in first for key in pairs(fiche.cells))
    for key in sorted({*met, *tables, *step.keys}):
        faults = _try_faults(step, key, met[key], tables[key])
        yield from (f"{'/'.join(key)} {fault}" for fault in faults)


@rule("V15", _hunts)
def hunt_kept_to_its_go(scope: Scope, step: Step) -> Iterator[str]:
    if used := step.evidence(HuntBrief, layout.HUNT_BRIEF).go:
        decision = scope.ledger.decision(step.record.go or "")
        given = decision.question.go if decision else None
        # A hunt may use the web or the model alone, and a night's hunt gets half of the budget.
        same = given and given.replace(web=used.web, model=used.model, budget=used.budget) == used
        if not (given and same and used.budget in (given.budget, given.budget.half())):
            yield f"it ran under another GO than the decision {step.record.go} gave"


@rule("V12", lambda scope: (one for one in _hunts(scope) if one[1].questions))
def candidates_are_in_their_documents(scope: Scope, step: Step) -> Iterator[str]:
    fiches = step.evidence(Haul, layout.HAUL).fiches
    found = [one.quote for one in fiches if one.quote]
    hauled = {(quote.spot, quote.excerpt.value) for quote in found}
    # An earlier reader's candidate is read again if somebody accepts it.
    same_reader = not scope.ledger.predates_reader(step.order.id)
    for question in step.questions:
        if any(row.withheld and row not in fiches for row in question.fiches):
            yield f"question {question.id} withholds a row that the hunt did not find"
        for quote in (one.quote for one in question.fiches if one.quote):
            # Only a figure that code has read otherwise than the notebook needs its document.
            if (quote.spot, quote.excerpt.value) not in hauled and same_reader:
                source = step.after.sources.by_key.get(quote.source)
                text = source and citing.pinned_document(scope, source)
                if not text or citing.check(text, quote).outcome == "refuted":
                    yield f"its candidate {quote.excerpt.printed} is not in the document"
