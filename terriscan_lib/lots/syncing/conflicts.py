"""The question on a cell that two copies filled in different ways, and its answer."""

from terriscan_lib.languages.words import number
from terriscan_lib.lots import cited_values, decisions
from terriscan_lib.lots.candidate import Candidate, engrave
from terriscan_lib.model.cells import Cell, Citation, Justification
from terriscan_lib.model.decisions import Decision, Permission, Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.messages import N_
from terriscan_lib.store import layout
from terriscan_lib.store.writer import Writer


def rivals(cell: Cell | None, year: int | None) -> list[Cell]:
    """Return what a cell holds that a figure of this year would replace."""
    held = (one for one in (cell.every_year if cell else ()) if one.raw or one.absence)
    return [one for one in held if year is None or one.year in (None, year)]


def under(cell: Cell, key: tuple[str, str]) -> Cell:
    """Return a cell with the key that a rename in the other copy has given it."""
    if key == (cell.city, cell.indicator):
        return cell
    others = [under(one, key) for one in cell.series]
    return cell.replace(city=key[0], indicator=key[1], series=others)


def _in_words(cell: Cell) -> str:
    figures = ", ".join(f"{name} = {number(raw.value)}" for name, raw in cell.citations.items())
    what = figures or cell.state.shown
    if cell.value is not None:
        what = f"{number(cell.value)} {cell.unit}" + (f" ({figures})" if len(cell.raw) > 1 else "")
    quoted = {quote.source for raw in cell.citations.values() for quote in raw.quotes}
    files = [source.file for source in cell.sources if source.key in quoted]
    tier = f"{cell.tier} tier" if cell.tier else ""
    return ", ".join(filter(None, [what, cell.period, tier, *files]))


def ask(candidate: Candidate, offered: Cell, why: str = "", *, retract: bool = False) -> None:
    """Ask whether one year of a cell, which the lot made or retracted, is to be so after all."""
    matrix, lot = candidate.matrix, candidate.order.id
    held = rivals(matrix.cell(offered.city, offered.indicator), offered.year)
    name = matrix.ledger.registry.indicators[offered.indicator].name
    city, own = matrix.cities[offered.city].name, _in_words(offered)
    kept = [N_(f"In the study: {_in_words(one)} (lot {one.lot}).") for one in held]
    text = N_(f"Two copies differ on {name} of {city}. Take the figure of lot {lot}?")
    other = N_(f"Lot {lot} had: {own}.")
    if retract:
        text = N_(f"Two copies differ on {name} of {city}. Retract what the study holds?")
        other = N_(f"Lot {lot} retracted: {own}.")
    candidate.ask(
        kind="conflict",
        text=text,
        context=(*(kept or [N_("In the study: no value.")]), other, *([why] if why else [])),
        options=("accept", "reject"),
        recommendation=N_("Reject to keep the cell as it is. Either way, both stay on record."),
        scopes=(Permission.conflict(offered, retract=retract),),
    )
    candidate.pin(offered.core())


def cite(candidate: Candidate, like: Cell, cited: dict[str, Citation], reason: str = "") -> None:
    """Work one year of a cell out from these citations, on the ledger as it now stands.

    `like` is what the other copy made of them. Raises BadInput if they give no cell here.
    """
    key = like.city, like.indicator
    held = rivals(candidate.matrix.cell(*key), like.year)
    if len(held) > 1:
        raise BadInput("The cell has several years, and this figure has none.")
    known = {source.key: source for cell in (*held, like) for source in cell.sources}
    sources = [known[quote.source] for raw in cited.values() for quote in raw.quotes]
    said = like.justification
    defence = said.text if said and not said.decision else ""
    trial = Candidate(candidate.view(), candidate.order, in_force=candidate.in_force)
    for one in (trial, candidate):
        before = one.matrix.cell(*key)
        engrave(one, *key, cited, sources, defence, reason=reason, replaces=next(iter(held), None))
        after = one.matrix.cell(*key)
        if after and len(after.tries) > len(before.tries if before else ()):
            raise BadInput(f"Here it gives no value: {after.tries[-1].reason}.")


def remove(candidate: Candidate, gone: list[Cell], reason: str) -> None:
    """Take these years out of their cell. They stay readable in its history."""
    key = gone[0].city, gone[0].indicator
    years = {one.year for one in gone}
    held = rivals(candidate.matrix.cell(*key), None)
    if kept := [one for one in held if one.citations and one.year not in years]:
        candidate.put_years(kept, f"it was withdrawn: {reason}")
        candidate.fail(*key, outcome="withdrawn", reason=reason, year=gone[0].year)
    else:
        candidate.withdraw(*key, reason)


def settle(
    writer: Writer, question: Question, answer: str, reason: str, justification: str = ""
) -> Decision:
    """Record the answer to a conflict, and on acceptance change the cell, in one lot."""
    ledger = writer.ledger
    city, code = ledger.today(*question.cell)
    if answer != "accept":
        return decisions.decide(writer, question, answer, reason)
    if city not in ledger.panel.by_code or code not in ledger.registry.listed:
        raise BadInput(f"{city}/{code} is no longer in the matrix; reject question {question.id}")
    decision = decisions.decision_on(writer, question, answer, reason)
    [scope] = question.scopes
    offered = under(ledger.pinned(Cell, scope.subject.rpartition(":")[2]), (city, code))
    held = rivals(ledger.cell(city, code), offered.year)
    retract = scope.kind == "retract"
    if retract and not held:
        return decisions.decide(writer, question, answer, reason)
    candidate = decisions.begin(
        writer,
        "decide",
        f"Record the answer accept to question {decision.id}",
        files=[layout.decision(decision.id)],
        subject={"decision": decision.digest()},
        cells={city: (code,)},
        reason=reason,
    )
    candidate.decide(decision)
    matrix, why = candidate.matrix, f"the other copy's was chosen: {reason}"
    if retract:
        remove(candidate, held, reason)
    elif offered.absence:
        candidate.put(offered.replace(lot=candidate.order.id, basis=matrix.basis(city, code)), why)
    else:
        entry, names = matrix.indicators[code], offered.citations.keys()
        others = cited_values.already_cited(matrix, next(iter(held), None), entry, names)[1]
        if justification:
            offered = offered.replace(justification=Justification(text=justification))
        cite(candidate, offered, others | offered.citations, why)
    decisions.apply(writer, candidate)
    return decision
