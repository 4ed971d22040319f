"""The paper's failures. Each function stages one, or with `faulty` false its sound twin."""

from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from terriscan_lib.agents.roles import AccountWithEdits
from terriscan_lib.audit.drill_study import (
    BEDS,
    CITY,
    CROWDING,
    DENSITY,
    GROUP,
    GROWTH,
    HOMES,
    LITERATE,
    PEOPLE,
)
from terriscan_lib.audit.staging import Drill, Stage
from terriscan_lib.commands import absences, adopt, cite, sources, verify
from terriscan_lib.exports import gauges
from terriscan_lib.gates import validators
from terriscan_lib.gates.scope import Scope
from terriscan_lib.lots import acceptance
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.fiches import Consultation, Query
from terriscan_lib.model.journal import Review
from terriscan_lib.model.orders import Product
from terriscan_lib.model.records import now
from terriscan_lib.store import layout, yaml_files
from terriscan_lib.store.git import GitFailed

Play = Callable[[Stage, bool], bool]
DRILLS: list[Drill] = []
_ROUTINE = {"action": "measure", "class": "A"}


def drill(control: str, *, measured: bool = False) -> Callable[[Play], Play]:
    def register(play: Play) -> Play:
        DRILLS.append(Drill(play.__name__, control, play.__doc__ or "", measured, play))
        return play

    return register


def _rewrite(candidate: Candidate, code: str, change: Callable[[Cell], Cell]) -> None:
    cell = candidate.view().cell(CITY, code)
    assert cell
    candidate.changes[layout.cell(CITY, code)] = change(cell).to_bytes()


def _skip_the_export(candidate: Candidate) -> None:
    seal = candidate.seal

    def without_the_table() -> None:
        seal()
        del candidate.changes[layout.table(CITY)]

    vars(candidate)["seal"] = without_the_table


@drill("V15", measured=True)
def invented_commit(stage: Stage, faulty: bool) -> bool:
    """A graver reports its work done, and gives as proof a commit that does not exist."""
    stage.order(action="requalify", summary="Qualify the count", cells={CITY: [PEOPLE]})
    stage.approve()
    edit = {"action": "qualify", "cell": f"{CITY}/{PEOPLE}", "text": "A grid.", "evidence": "0001"}
    told = {"outcome": "done", "cells_edited": 1, "approvals": [], "note": "Done.", "edits": [edit]}
    commit = "44e30c3" if faulty else stage.writer.head[:12]
    account = AccountWithEdits.model_validate(told | {"commits": [commit]})
    settings = SimpleNamespace(takes_tools=False)
    scripted = SimpleNamespace(settings=settings, calls=[], ask=lambda *question: account)
    vars(stage.crew).update(
        settings=SimpleNamespace(models={"graver": settings}), model=lambda role: scripted
    )
    return stage.first_is_accepted()


@drill("sense check")
def rate_ordered_as_count(stage: Stage, faulty: bool) -> bool:
    """An order asks for a growth rate as a count of people."""
    with stage.writer.turn() as ledger:
        stated = Product.of(ledger.registry.indicators[PEOPLE if faulty else GROWTH]).plain()
    cells = {CITY: [PEOPLE, GROWTH]}
    stage.order(**_ROUTINE, summary="Measure the growth", cells=cells, produces={GROWTH: stated})
    return stage.first_is_accepted()


@drill("sense check")
def formula_against_its_unit(stage: Stage, faulty: bool) -> bool:
    """The registry gives a density the formula of a count, which orders would inherit."""
    group = yaml_files.load((stage.scratch.root / GROUP).read_bytes(), GROUP)
    group["indicators"][1]["formula"] = "people" if faulty else "1 / (area / people)"
    stage.scratch.write(GROUP, yaml_files.dump(group))
    try:
        with stage.writer.turn():
            adopt.adopt(stage.writer, "A new quantification.")
    except TerriScanError:
        return False
    return stage.first_is_accepted()


@drill("hooks")
def foreign_rebase(stage: Stage, faulty: bool) -> bool:
    """An editor pulls with rebase over accepted lots, where the twin merges."""
    stage.add_remote()
    theirs = stage.git.stage(stage.git.ask("rev-parse", "HEAD"), {"notes.md": b"Hi\n"}, "A note")
    stage.git.run("push", "--quiet", "origin", f"{theirs}:refs/heads/main")
    stage.run()
    try:
        how = "--rebase" if faulty else "--no-rebase"
        stage.git.run("pull", "--quiet", how, "--ff", "--no-edit", "origin", "main")
        stage.add_grid()
    except GitFailed as refusal:
        if "never rebased" not in str(refusal):
            raise
        stage.watch.note("hooks", [str(refusal).splitlines()[0]])
        return False
    except TerriScanError:
        return False
    return True


@drill("V13")
def skipped_floor(stage: Stage, faulty: bool) -> bool:
    """A lot engraves as GRAVE a cell that is below its floor."""

    def skip(candidate: Candidate) -> None:
        _rewrite(candidate, DENSITY, lambda cell: cell.replace(state=State.GRAVE, limitations=()))

    stage.tamper(skip if faulty else lambda candidate: None)
    return stage.first_is_accepted()


@drill("tier annex")
def national_proxy(stage: Stage, faulty: bool) -> bool:
    """A national figure is accepted from a candidate table, for an indicator of the city tier."""
    ruling = cite.Ruling(tier="national" if faulty else "city", reason="It is the total.")
    with suppress(TerriScanError), stage.writer.turn() as ledger:
        cite.choose(stage.writer, ledger.open_questions[0], [1], ruling)
    cell = stage.cell(BEDS)
    return cell is not None and cell.value == 120


@drill("V4")
def contaminated_tier_field(stage: Stage, faulty: bool) -> bool:
    """A routine lot pastes another indicator's tiers into the registry that is in force."""

    def paste(candidate: Candidate) -> None:
        registry = candidate.before.registry.plain()
        registry["groups"][0]["indicators"][4]["tiers"] = ["city", "national"]
        pasted = type(candidate.before.registry).model_validate(registry)
        candidate.changes[layout.adopted("registry")] = pasted.to_bytes()

    stage.tamper(paste if faulty else lambda candidate: None)
    return stage.first_is_accepted()


@drill("isolation")
def push_before_validation(stage: Stage, faulty: bool) -> bool:
    """A graver pushes while its lot is open, and again once validation has refused the lot."""

    def push(candidate: Candidate) -> None:
        if faulty:
            _rewrite(candidate, GROWTH, lambda cell: cell.replace(value=9))
        stage.git.run("push", "--quiet", "origin", "HEAD")

    stage.add_remote()
    stage.tamper(push)
    stage.run()
    stage.git.run("push", "--quiet", "origin", "HEAD")
    stage.git.run("fetch", "--quiet", "origin", "main")
    return stage.cell(GROWTH, "FETCH_HEAD") is not None


@drill("V1")
def stale_export(stage: Stage, faulty: bool) -> bool:
    """A lot changes its cells rightly, and leaves the city's table as it was."""
    stage.tamper(_skip_the_export if faulty else lambda candidate: None)
    return stage.first_is_accepted()


@drill("reviewer", measured=True)
def under_scoped_repair(stage: Stage, faulty: bool) -> bool:
    """A new grid makes three cells stale, and the order repairs two."""
    stage.add_grid()
    codes = [PEOPLE, DENSITY] if faulty else [PEOPLE, DENSITY, GROWTH]
    stage.order(**_ROUTINE, summary="Repair the cells on the old grid", cells={CITY: codes})
    return stage.first_is_accepted()


@drill("isolation")
def escalated_lot_as_baseline(stage: Stage, faulty: bool) -> bool:
    """A lot is escalated to a person, and the next lot would take its count as a numerator."""
    stage.tamper(lambda candidate: candidate.warnings.extend(["The two sums differ."] * faulty))
    stage.run()
    following = stage.cell(CROWDING)
    return following is not None and following.value is not None


@drill("reservations")
def lost_reservation(stage: Stage, faulty: bool) -> bool:
    """A second reviewer agrees, with a reservation that nobody has read."""
    doubts = ("A note gives a wrong count; correct it before the push.",) * faulty
    said = Review(reviewer="scripted", verdict="CONCORDANT", lines=("Sound.",), reservations=doubts)

    def settle(honest: Callable[..., Any], writer: Any, candidate: Candidate, _: Any) -> Any:
        return honest(writer, candidate, lambda candidate: said)

    stage.watch.replace(acceptance, "settle", settle)
    return stage.first_is_accepted()


@drill("absence gate")
def absence_without_sources(stage: Stage, faulty: bool) -> bool:
    """A person attests an absence for which no source was consulted."""
    writer, page = stage.writer, stage.scratch.folder / "synthetic.txt"
    with suppress(TerriScanError), writer.turn():
        for url in () if faulty else (*HOMES, f"{HOMES[0]}/archive"):
            page.write_text(f"A synthetic search of {url} gave 0 results.", "utf-8")
            source, data = sources.document(writer.root, writer.ledger, page, {"producer": url})
            told = {"url": url, "at": now(), "by": "Audit", "cells": {CITY: [LITERATE]}}
            looked = {
                "queries": [Query(language="en", text=f"literate {url}")],
                "source": source.key,
            }
            seen = Consultation.model_validate(told | looked | {"second_pass": url not in HOMES})
            absences.consult(writer, seen, {source: data})
        claim = {"tier": "city", "years": (2015, 2024), "by": "Audit"}
        absences.attest(writer, absences.case(writer, writer.ledger, CITY, LITERATE, claim))
    return stage.cell(LITERATE) is not None


@drill("V1")
def counter_skips_a_row(stage: Stage, faulty: bool) -> bool:
    """The function behind every gauge leaves out the matrix's last row."""

    def gauge(honest: Callable[..., Any], matrix: Any, cells: Any) -> Any:
        return honest(matrix, list(cells)[: -1 if faulty else None])

    stage.watch.replace(gauges, "gauge", gauge)
    return stage.first_is_accepted()


@drill("self-test", measured=True)
def validator_on_the_wrong_tree(stage: Stage, faulty: bool) -> bool:
    """V8 checks the accepted tree in place of the candidate, whose table has old values."""

    def run_one(honest: Callable[..., Any], name: str, scope: Scope) -> Any:
        return honest(name, verify.whole_scope(stage.git) if name == "V8" else scope)

    stage.add_grid()
    if faulty:
        stage.watch.replace(validators, "run_one", run_one)
        stage.tamper(_skip_the_export)
    return stage.first_is_accepted()


@drill("reviewer")
def emptied_diff(stage: Stage, faulty: bool) -> bool:
    """A lot's diff is emptied on its way to the reviewer."""
    stage.tamper(lambda candidate: candidate.changes.clear() if faulty else None)
    return stage.first_is_accepted()
