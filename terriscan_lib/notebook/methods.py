"""A method notebook as a lot: its brief, the cells that it hands back, and running it again."""

import json
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from graphlib import TopologicalSorter
from pathlib import Path

from pydantic import JsonValue, ValidationError

from terriscan_lib.exports.receipts import obstacle
from terriscan_lib.exports.tables import zonal_table
from terriscan_lib.gates.lot_rules import authority_fault
from terriscan_lib.gates.recalculation import window_bytes
from terriscan_lib.lots.acceptance import Reviewer
from terriscan_lib.lots.candidate import Candidate, engrave
from terriscan_lib.model.briefs import MethodBrief, MethodResult, Miss, Proposal
from terriscan_lib.model.errors import BadInput, Interrupted, TerriScanError, explain
from terriscan_lib.model.indicators import ANY_UNIT, Indicator
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.orders import Method, Methods, Order, Targets, pairs
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook import execution, recomputing, sealing
from terriscan_lib.notebook.execution import Defect, Executor, Job, Run
from terriscan_lib.store import drafts, history, layout, starter
from terriscan_lib.store.git import Git, Overlay
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

KEPT_LOG_BYTES = 20_000
_DRAWS = re.compile(r"maps\.|plt\.|\.plot\b|\.imshow\(|matplotlib")
_ANSWERS = re.compile(r"\.(propose|not_found|measure|record|attempt)\(")
_CHECKS = re.compile(r"\.(warn|finish)\(|^\s*(assert|raise)\b", re.MULTILINE)


def _served_by(matrix: Matrix, method: str) -> list[Indicator]:
    """Return a method's indicators, even those that are off, whose settings others may share."""
    return [entry for entry in matrix.ledger.registry.indicators.values() if entry.method == method]


def _as_fixed(matrix: Matrix, method: str, sources: list[Source]) -> list[Source]:
    """Narrow the sources to the product and year that the registry fixes for supporting cells.

    So people on low land are counted on the grid that gave the city's population. An indicator's
    own product or year comes first, and a change between epochs keeps all its years.
    """
    entries = _served_by(matrix, method)
    used = {name for entry in entries for name in entry.reads_cells}
    for other in (matrix.ledger.registry.find(name, off_too=True) for name in sorted(used)):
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
    """Return what a method's notebook may read in order to measure these cells."""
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
        definitions=tuple(
            matrix.ledger.registry.briefed(e.code) for e in _served_by(matrix, method)
        ),
        envelopes={city: found for city, e in wanted if (found := matrix.envelope(city, e))},
        sources=tuple(in_order),
        gazetteer=matrix.ledger.sources.first_gazetteer,
        offered=offered,
    )


def brief_for_exploring(
    root: Path, produces: Mapping[str, str], cities: Sequence[str]
) -> tuple[MethodBrief, list[str]]:
    """Return the brief of a notebook that a person runs, and why it leaves out what it does.

    It has each of `cities` that has the inputs.
    It reads the registry as the researcher has it now, so a method can be tried before `adopt`.
    """
    registry = drafts.read_registry(root)
    own = [name for name, unit in produces.items() if unit != ANY_UNIT]
    named = [registry.find(name, off_too=True) for name in own]
    served = (e for e in registry.indicators.values() if e.layer and e.layer.method in produces)
    if not (entries := [entry for entry in (*named, *served) if entry.code in registry.listed]):
        unused = "Nothing is measured: no indicator that is switched on uses this notebook."
        return MethodBrief(targets={}, cities=(), definitions=()), [unused]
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
    given = brief(
        matrix, {city: found for city, found in ready.items() if found}, entries[0].method
    )
    return given, _left_out(matrix, codes, entries)


def _left_out(matrix: Matrix, cities: Sequence[str], entries: Sequence[Indicator]) -> list[str]:
    """Return a sentence for each input that some of these cities lack."""
    waiting: dict[tuple[str, str], list[str]] = {}
    for city in cities:
        unmet = {entry.name: obstacle(matrix, city, entry) for entry in entries}
        for lacking in dict.fromkeys(filter(None, unmet.values())):
            names = [name for name in unmet if unmet[name] == lacking]
            what = "Nothing is" if len(names) == len(entries) else f"{', '.join(names)}: not"
            waiting.setdefault((what, lacking), []).append(f"{matrix.cities[city].name} ({city})")
    return [
        f"{what} measured for {', '.join(places)}. That needs {lacking}."
        for (what, lacking), places in waiting.items()
    ]


def picture_cells(source: bytes) -> list[int]:
    """Return the positions of the cells that only draw, whose failure must not cost a value.

    Those are the cells that come after the notebook's last answer, draw, and check nothing.
    """
    positions = []
    for position, cell in reversed(list(enumerate(json.loads(source)["cells"]))):
        if cell["cell_type"] != "code":
            continue
        if _ANSWERS.search(cell["source"]):
            break
        if _DRAWS.search(cell["source"]) and not _CHECKS.search(cell["source"]):
            positions.append(position)
    return positions


def job(root: Path, ledger: Ledger, order: Order, given: MethodBrief) -> Job:
    """Return the job that runs an order's pinned method notebook on a brief."""
    digest = str(order.subject["source"])
    source = ledger.checked(layout.pinned(digest, ".ipynb"), digest)
    cities: list[JsonValue] = [city.code for city in given.cities]
    return Job(
        root,
        drafts.method_path(str(order.subject["method"])),
        source,
        {"order": order.id, "cities": cities, "run_folder": "."},
        order.timeout_s,
        given,
        may_fail=picture_cells(source),
        then=recomputing.after,
    )


def outside_run(root: Path, matrix: Matrix, folder: Path) -> tuple[str, Targets, Run]:
    """Return the method that plain papermill ran in a folder, the cells it measured, and the run.

    Raises BadInput unless the notebook is an adopted one.
    """
    written, _ = sealing.papermill_output(folder)
    if (data := history.read_working(folder, layout.BRIEF)) is None:
        raise BadInput(f"it lacks {layout.BRIEF}, which `Lot.open` writes")
    given = parse(MethodBrief, data, layout.BRIEF)
    if given.targets and _in_matrix(matrix, given.targets):
        for name, method in matrix.ledger.methods.notebooks.items():
            source = drafts.as_adopted(matrix.ledger, name, written)
            if method.sha256 == sha256(source):
                path, timeout_s = drafts.method_path(name), matrix.ledger.charter.lot_timeout_s
                starter.require_trust(method.sha256, path)
                cities: list[JsonValue] = list(given.targets)
                ran = Job(root, path, source, {"order": "", "cities": cities}, timeout_s, given)
                return name, given.targets, Run(ran, folder, "finished")
    raise BadInput("it measured nothing, or its notebook and registry are not the adopted ones")


def _in_matrix(matrix: Matrix, cells: Targets) -> bool:
    return all(city in matrix.cities and code in matrix.indicators for city, code in pairs(cells))


def _inputs_unchanged(candidate: Candidate, run: Run) -> bool:
    """Whether the notebook would be given the same source and brief if it started now."""
    matrix, order = candidate.matrix, candidate.order
    method = str(order.subject["method"])
    adopted = matrix.ledger.methods.notebooks.get(method)
    return (
        adopted is not None
        and adopted.sha256 == order.subject["source"]
        and _in_matrix(matrix, order.cells)
        and brief(matrix, order.cells, method) == run.job.brief
    )


def _read_result(run: Run) -> MethodResult:
    result = run.result(MethodResult)
    given = {name: run.job.parameters.get(name) for name in ("order", "cities")}
    if result.parameters != given:
        raise Defect(f"the notebook ran with {result.parameters}, and was given {given}")
    if any(m.row not in result.calls for p in result.every_proposal for m in p.values.values()):
        raise Defect("the notebook proposes a measurement that is not in its zonal table")
    return result


def _pin_windows(candidate: Candidate, run: Run, result: MethodResult) -> None:
    windows = [window for call in result.calls.values() for window in call.all_windows]
    if any(call.primitive is None for call in result.calls.values()):
        # The notebook itself will be run again to verify it, and may read any window that it cut.
        windows += [cut.window for cut in result.cuts]
    for digest, suffix in dict.fromkeys((window.sha256, window.suffix) for window in windows):
        if (data := run.read(layout.window(digest, suffix))) is None:
            raise Defect(f"the window {digest}{suffix} is not in the run folder")
        candidate.pin(data, suffix)


def _add_cell(
    candidate: Candidate, answer: Proposal | Miss, result: MethodResult, *, other_year: bool = False
) -> None:
    city, code = answer.city, answer.indicator
    if isinstance(answer, Miss):
        details = {"reason": answer.reason, "leads": answer.leads, "barriers": answer.barriers}
        record = candidate.fail if answer.applicable or other_year else candidate.rule_out
        record(
            city, code, outcome=answer.outcome, year=answer.year if other_year else None, **details
        )
        return
    calls = {value.row: result.calls[value.row] for value in answer.values.values()}
    keys = [window.source for call in calls.values() for window in call.all_windows]
    register = candidate.before.sources.by_key
    sources = [register[key] for key in keys if key in register]
    engrave(
        candidate,
        city,
        code,
        answer.values,
        sources,
        answer.justification,
        calls=calls,
        epoch=answer.year,
        other_year=other_year,
    )


def _add_years(candidate: Candidate, headline: Proposal | Miss, result: MethodResult) -> None:
    """Add a cell's headline and, if that gave a value, its other years."""
    key = headline.city, headline.indicator
    _add_cell(candidate, headline, result)
    cell = candidate.matrix.cell(*key)
    if cell and cell.state.has_value and cell.lot == candidate.order.id:
        for answer in result.years_by_cell.get(key, ()):
            _add_cell(candidate, answer, result, other_year=True)


def _take_cells(candidate: Candidate, run: Run) -> None:
    """Add the cells that a finished notebook proposes, each after those that it reads."""
    if not _inputs_unchanged(candidate, run):
        raise Interrupted("Its inputs changed as it ran.")
    result = _read_result(run)
    candidate.evidence[layout.RESULT] = result.to_bytes()
    candidate.evidence[layout.ZONAL_TABLE] = zonal_table(result)
    candidate.warnings += result.warnings
    candidate.recomputed = run.recomputed
    _pin_windows(candidate, run, result)
    registry = candidate.before.registry
    reads = {
        entry.code: [registry.find(name, off_too=True).code for name in entry.reads_cells]
        for entry in registry.indicators.values()
    }
    rank = {code: place for place, code in enumerate(TopologicalSorter(reads).static_order())}
    answers: list[Proposal | Miss] = [*result.proposals, *result.misses]
    for answer in answers:
        if answer.indicator not in candidate.order.cells.get(answer.city, ()):
            raise Defect(
                f"the notebook answers {answer.city}/{answer.indicator}, which was not ordered"
            )
    for answer in sorted(answers, key=lambda answer: rank[answer.indicator]):
        try:
            _add_years(candidate, answer, result)
        except ValidationError as error:
            raise Defect(f"{answer.city}/{answer.indicator}: {explain(error)}") from None


def seal(writer: Writer, candidate: Candidate, run: Run, reviewer: Reviewer | None) -> LotRecord:
    """Commit a method's run as the candidate's lot. The caller holds the writer's turn."""
    # Only a method's log is kept. That of a hunt could quote a document that is outside git.
    if not run.finished and (log := run.read(execution.LOG)):
        candidate.evidence[execution.LOG] = log[-KEPT_LOG_BYTES:]
    return sealing.seal(writer, candidate, run, _take_cells, reviewer=reviewer)


def cities_that_run(executor: Executor, failed: Job) -> list[str]:
    """Return the cities for which a notebook that has just failed does finish, found by halving."""
    whole = failed.brief
    assert isinstance(whole, MethodBrief)
    cities = tuple(whole.targets)

    @cache
    def runs(some: tuple[str, ...]) -> bool:
        part = whole.replace(
            targets={code: whole.targets[code] for code in some},
            cities=[city for city in whole.cities if city.code in some],
        )
        parameters: dict[str, JsonValue] = {**failed.parameters, "cities": [*some]}
        trial = replace(failed, brief=part, parameters=parameters, then=None)
        with tempfile.TemporaryDirectory(prefix="terriscan-") as folder:
            return executor.submit(trial, Path(folder)).result().finished

    def sound(failing: tuple[str, ...]) -> list[str]:
        halves = (failing[: len(failing) // 2], failing[len(failing) // 2 :])
        if not all(halves):
            return []
        return [city for half in halves for city in (half if runs(half) else sound(half))]

    # A notebook that is simply broken would otherwise be run twice for every city.
    samples = (cities[0], cities[len(cities) // 2], cities[-1])
    return sound(cities) if len(cities) > 1 and any(runs((city,)) for city in samples) else []


def trusted_order(ledger: Ledger, lot: str, *, consented: bool = False) -> Order:
    """Return a lot's order, or raise TerriScanError if its notebook may not be run again.

    The notebook must be trusted on this machine, unless the user has just `consented` to run it.
    """
    ran = ledger.record(lot).execution
    if ran is None:
        raise TerriScanError(f"lot {lot} ran no notebook")
    # A notebook is code: only one that a person adopted is ever run.
    order = ledger.order(lot)
    named = (order.subject.get("source"), order.subject.get("method"))
    if named != (ran.source, ran.method) or authority_fault(ledger, order):
        raise TerriScanError(f"the notebook of lot {lot} was never adopted")
    if not consented:
        starter.require_trust(ran.source, drafts.method_path(ran.method))
    return order


def replay(root: Path, ledger: Ledger, lot: str, *, consented: bool = False) -> MethodResult:
    """Run a lot's pinned notebook again on its pinned windows, and return its result record.

    `consented` is as for `trusted_order`. Raises Interrupted if the machine failed, and
    TerriScanError if the notebook did.
    """
    order = trusted_order(ledger, lot, consented=consented)
    brief_path, result_path = layout.lot(lot, layout.BRIEF), layout.lot(lot, layout.RESULT)
    given = parse(MethodBrief, ledger.file(brief_path), brief_path)
    result = parse(MethodResult, ledger.file(result_path), result_path)
    again = recomputing.replaying(
        job(root, ledger, order, given), result, partial(window_bytes, ledger)
    )
    with execution.executed(again) as run:
        if not run.finished:
            failure = TerriScanError if run.status == "raised" else Interrupted
            raise failure(f"the notebook of lot {lot} did not finish again: {run.message}")
        return run.result(MethodResult)
