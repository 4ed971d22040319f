"""A method notebook's run: the brief that it reads, and the cells that it hands back."""

import tempfile
from collections.abc import Sequence
from graphlib import TopologicalSorter
from pathlib import Path

from pydantic import ValidationError

from terriscan_lib.exports.receipts import obstacle
from terriscan_lib.exports.tables import zonal_table
from terriscan_lib.gates.lot_rules import authority_fault
from terriscan_lib.lots.candidate import Candidate, engrave
from terriscan_lib.model.briefs import MethodBrief, MethodResult, Miss, Proposal
from terriscan_lib.model.errors import Interrupted, TerriScanError, explain
from terriscan_lib.model.orders import Method, Methods, Targets, pairs
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook.execution import Job, execute, sparing_pictures
from terriscan_lib.store import drafts, history, layout, starter
from terriscan_lib.store.git import Git, Overlay
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix


def _as_fixed(matrix: Matrix, method: str, sources: list[Source]) -> list[Source]:
    """Keep to the product and year that are fixed on a cell which the method's indicators use.

    So people on low land are counted on the grid that gave the city's population. An indicator's
    own product or year comes first, and a change between epochs keeps all its years.
    """
    entries = [entry for entry in matrix.indicators.values() if entry.method == method]
    used = {name for entry in entries for name in entry.reads_cells}
    for other in map(matrix.ledger.registry.find, sorted(used)):
        # What a method only `uses` is evidence of the shore, which must be alike for all methods.
        roles = {*other.needs} - {role for entry in entries for role in entry.uses}
        readers = [entry for entry in entries if roles & {*entry.needs}]
        if other.method == method or not readers:
            continue
        kin = [one for one in sources if one.role in roles]
        if any(entry.product == one.product for entry in readers for one in kin):
            continue
        kept = [one for one in kin if other.product in (None, one.product)]
        spans = any("year" in spec.unit for entry in readers for spec in entry.specs.values())
        if other.year and not spans and not any(entry.year for entry in readers):
            kept = [one for one in kept if one.year == other.year] or kept
        sources = [one for one in sources if one.role not in roles or one in kept]
    return sources


def brief(matrix: Matrix, targets: Targets, method: str) -> MethodBrief:
    wanted = [(city, matrix.indicators[code]) for city, code in pairs(targets)]
    read = {city: set[str]() for city in targets}
    for city, entry in wanted:
        read[city].update(source.key for source in matrix.offered(city, entry))
    in_order = [
        one for one in matrix.ledger.sources.active if any(one.key in k for k in read.values())
    ]
    offered = {}
    for city in targets:
        own = (None, matrix.cities[city].country)
        held = _as_fixed(matrix, method, [one for one in in_order if one.key in read[city]])
        offered[city] = tuple(one.key for one in sorted(held, key=lambda s: s.country not in own))
    return MethodBrief(
        targets=targets,
        cities=tuple(matrix.cities[city] for city in targets),
        definitions=tuple(e.meaning() for e in matrix.indicators.values() if e.method == method),
        envelopes={city: found for city, e in wanted if (found := matrix.envelope(city, e))},
        sources=tuple(in_order),
        gazetteer=matrix.ledger.sources.first_gazetteer,
        offered=offered,
    )


def brief_for_exploring(root: Path, names: Sequence[str], cities: Sequence[str]) -> MethodBrief:
    """For a notebook that the runner did not start: every city that has the inputs.

    It reads the registry as the researcher has it now, so a method can be tried before `adopt`.
    """
    registry = drafts.read_registry(root)
    entries = [registry.find(name) for name in names]
    stand_in = Method(sha256="0" * 64, decision="", produces={})
    changes = {
        layout.adopted("registry"): registry.to_bytes(),
        layout.adopted("methods"): Methods(
            notebooks={e.method: stand_in for e in entries}
        ).to_bytes(),
    }
    matrix = Matrix(Ledger(Overlay(history.open_ledger(Git(root)).tree, changes)))
    # papermill's -p gives one string where -y would give a list.
    keys = cities.replace(",", " ").split() if isinstance(cities, str) else cities
    codes = [matrix.ledger.panel.find(key).code for key in keys] or list(matrix.cities)
    ready = {c: tuple(e.code for e in entries if not obstacle(matrix, c, e)) for c in codes}
    return brief(matrix, {city: found for city, found in ready.items() if found}, entries[0].method)


class Defect(TerriScanError):
    """What the graver handed back cannot be used. Its lot is isolated."""


def _read_result(candidate: Candidate, folder: Path) -> MethodResult:
    assert candidate.execution
    if not (folder / layout.RESULT).exists():
        raise Defect("the notebook ended without a result record; its last step is lot.finish()")
    result = parse(MethodResult, (folder / layout.RESULT).read_bytes(), layout.RESULT)
    given = {name: candidate.execution.parameters.get(name) for name in ("order", "cities")}
    if result.parameters != given:
        raise Defect(f"the notebook ran with {result.parameters}, and was given {given}")
    if any(m.row not in result.calls for p in result.proposals for m in p.values.values()):
        raise Defect("the notebook proposes a measurement that is not in its zonal table")
    return result


def _pin_windows(candidate: Candidate, folder: Path, result: MethodResult) -> None:
    windows = [window for call in result.calls.values() for window in call.all_windows]
    if any(call.primitive is None for call in result.calls.values()):
        windows += [cut.window for cut in result.cuts]  # it will be run again, and may read any
    for name, suffix in {
        window.sha256 + window.suffix: window.suffix for window in windows
    }.items():
        if not (folder / layout.WINDOWS / name).is_file():
            raise Defect(f"the window {name} is not in the run folder")
        candidate.pin((folder / layout.WINDOWS / name).read_bytes(), suffix)


def _answer(candidate: Candidate, answer: Proposal | Miss, result: MethodResult) -> None:
    city, code = answer.city, answer.indicator
    if isinstance(answer, Miss):
        outcome = "barrier" if answer.barriers else "not_found"
        details = {"reason": answer.reason, "leads": answer.leads, "barriers": answer.barriers}
        candidate.fail(city, code, outcome=outcome, **details)
        return
    calls = {found.row: result.calls[found.row] for found in answer.values.values()}
    keys = [window.source for call in calls.values() for window in call.all_windows]
    register = candidate.before.sources.by_key
    sources = [register[key] for key in keys if key in register]
    engrave(candidate, city, code, answer.values, sources, answer.justification, calls=calls)


def harvest(candidate: Candidate, folder: Path) -> None:
    """Add the cells that a finished notebook proposes. Raises Defect if they cannot be read."""
    result = _read_result(candidate, folder)
    candidate.evidence[layout.RESULT] = result.to_bytes()
    candidate.evidence[layout.ZONAL_TABLE] = zonal_table(result)
    candidate.warnings += result.warnings
    _pin_windows(candidate, folder, result)
    registry = candidate.before.registry
    graph = {
        e.code: [registry.find(n).code for n in e.reads_cells] for e in registry.indicators.values()
    }
    rank = {code: place for place, code in enumerate(TopologicalSorter(graph).static_order())}
    answers: list[Proposal | Miss] = [*result.proposals, *result.misses]
    for answer in answers:
        if answer.indicator not in candidate.order.cells.get(answer.city, ()):
            raise Defect(
                f"the notebook answers {answer.city}/{answer.indicator}, which was not ordered"
            )
    for answer in sorted(answers, key=lambda answer: rank[answer.indicator]):
        try:
            _answer(candidate, answer, result)
        except ValidationError as error:
            raise Defect(f"{answer.city}/{answer.indicator}: {explain(error)}") from None


def replay(root: Path, ledger: Ledger, lot: str, *, consented: bool = False) -> MethodResult:
    """`consented` is for a user who has just asked that this notebook be run."""
    record = ledger.record(lot)
    if record.execution is None:
        raise TerriScanError(f"lot {lot} ran no notebook")
    digest = record.execution.source
    # A notebook is code: only one that a person adopted is ever run.
    order = ledger.order(lot)
    if order.subject.get("source") != digest or authority_fault(ledger, order):
        raise TerriScanError(f"the notebook of lot {lot} was never adopted")
    if not consented:
        starter.require_trust(digest, drafts.method_path(record.execution.method))
    result = ledger.file(layout.lot(lot, layout.RESULT))
    with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
        folder = Path(scratch)
        layout.write_atomically(folder / layout.BRIEF, ledger.file(layout.lot(lot, layout.BRIEF)))
        # It is told which windows were cut, and nothing of the answers.
        cuts = parse(MethodResult, result, layout.lot(lot, layout.RESULT)).cuts
        layout.write_atomically(
            folder / layout.REPLAY, MethodResult(parameters={}, cuts=cuts).to_bytes()
        )
        for window in (cut.window for cut in cuts):
            data = ledger.checked(layout.pinned(window.sha256, window.suffix), window.sha256)
            layout.write_atomically(folder / layout.WINDOWS / (window.sha256 + window.suffix), data)
        source = ledger.checked(layout.pinned(digest, ".ipynb"), digest)
        # papermill writes a parameter's name into the notebook as code, so none is taken on trust.
        cities = record.execution.parameters.get("cities", [])
        parameters = {"cities": cities, "order": lot, "run_folder": "."}
        run = execute(Job(root, folder, sparing_pictures(source), parameters, order.timeout_s))
        if run.status != "finished" or not (folder / layout.RESULT).exists():
            failure = TerriScanError if run.status in ("finished", "raised") else Interrupted
            raise failure(f"the notebook of lot {lot} did not finish again: {run.message}")
        return parse(MethodResult, (folder / layout.RESULT).read_bytes(), layout.RESULT)
