"""The drills: the failures that the paper records, staged again on a synthetic study.

Each function stages one failure, or with `faulty` false its sound twin, and tells whether the work
went through. Its docstring is shown in the audit's results.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from terriscan_lib.agents.roles import AccountWithEdits
from terriscan_lib.gates.scope import Scope
from terriscan_lib.lots import verification
from terriscan_lib.lots.acceptance import Reviewer
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.model_roles import ModelRoles
from terriscan_lib.model.calls import Role
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.model.journal import Review
from terriscan_lib.model.orders import Product
from terriscan_lib.notebook.methods import replay
from terriscan_lib.store import history, layout, yaml_files
from terriscan_lib.store.git import GitFailed
from terriscan_lib.store.matrix import Matrix

from .drill_study import (
    BEDS,
    CITY,
    CROWDING,
    DENSITY,
    GROUP,
    GROWTH,
    HOMES,
    LITERATE,
    PEOPLE,
    Drill,
    Stage,
)

Play = Callable[[Stage, bool], bool]
DRILLS: list[Drill] = []
_ROUTINE = {"action": "measure", "class": "A"}


def drill(control: str, *, measured: bool = False) -> Callable[[Play], Play]:
    """Register a drill that `control` must stop. `measured` starts it from measured cells."""

    def register(play: Play) -> Play:
        DRILLS.append(Drill(play.__name__, control, play.__doc__ or "", measured, play))
        return play

    return register


def _rewrite(candidate: Candidate, code: str, change: Callable[[Cell], Cell]) -> None:
    """Change one cell of a candidate, and bring its table and sentinels in step."""
    cell = candidate.view().cell(CITY, code)
    assert cell
    candidate.changes[layout.cell(CITY, code)] = change(cell).to_bytes()
    candidate.seal()


def _skip_the_export(candidate: Candidate) -> None:
    del candidate.changes[layout.table(CITY)]


class _ScriptedGraver(ModelRoles):
    """The models of a run whose graver gives this account, whatever it is asked."""

    def __init__(self, root: Path, account: AccountWithEdits) -> None:
        super().__init__(root)
        settings = SimpleNamespace(takes_tools=False)
        self._graver = SimpleNamespace(settings=settings, calls=[], ask=lambda *question: account)
        self.settings = self.settings.model_copy(update={"models": {"graver": settings}})

    def model(self, role: Role) -> Any:
        return self._graver


class _ScriptedReviewer(ModelRoles):
    """The models of a run whose reviewer gives this review of every lot."""

    def __init__(self, root: Path, review: Review) -> None:
        super().__init__(root)
        self._scripted = review

    @property
    def reviewer(self) -> Reviewer:
        return lambda candidate: self._scripted


class _MatrixWithoutLastRow(Matrix):
    def walk(self, *cities: str) -> Iterator[tuple[City, Indicator, Cell | None]]:
        yield from list(super().walk(*cities))[:-1]


@drill("V15", measured=True)
def invented_commit(stage: Stage, faulty: bool) -> bool:
    """A graver reports its work done, and gives as proof a commit that does not exist."""
    stage.order(action="requalify", summary="Qualify the count", cells={CITY: [PEOPLE]})
    stage.approve()
    edit = {"action": "qualify", "cell": f"{CITY}/{PEOPLE}", "text": "A grid.", "evidence": "0001"}
    account = AccountWithEdits.model_validate(
        {"outcome": "done", "cells_edited": 1, "approvals": [], "note": "Done.", "edits": [edit]}
        | {"commits": ["44e30c3" if faulty else stage.commit()[:12]]}
    )
    stage.models = _ScriptedGraver(stage.scratch.root, account)
    return stage.first_is_accepted()


@drill("sense check")
def rate_ordered_as_count(stage: Stage, faulty: bool) -> bool:
    """An order asks for a growth rate as a count of people."""
    indicators = history.open_ledger(stage.git).registry.indicators
    stated = Product.of(indicators[PEOPLE if faulty else GROWTH]).plain()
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
        stage.study.adopt(reason="A new quantification.")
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
        stage.controls.objections["hooks"] = str(refusal).splitlines()[0]
        return False
    except TerriScanError:
        return False
    return True


@drill("V13")
def skipped_floor(stage: Stage, faulty: bool) -> bool:
    """A lot engraves as GRAVE a cell that is below its floor."""

    def skip(candidate: Candidate) -> None:
        _rewrite(candidate, DENSITY, lambda cell: cell.replace(state=State.GRAVE, limitations=()))

    if faulty:
        stage.tamper(skip)
    return stage.first_is_accepted()


@drill("tier annex")
def national_proxy(stage: Stage, faulty: bool) -> bool:
    """A national figure is accepted from a candidate table, for an indicator of the city tier."""
    [table], tier = stage.questions("candidates"), "national" if faulty else "city"
    with suppress(TerriScanError):
        stage.study.decide(table, "accept", choose=1, tier=tier, reason="It is the total.")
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

    if faulty:
        stage.tamper(paste)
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
    if faulty:
        stage.tamper(_skip_the_export)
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
    if faulty:
        stage.tamper(lambda candidate: candidate.warnings.append("The two sums differ."))
    stage.run()
    following = stage.cell(CROWDING)
    return following is not None and following.value is not None


@drill("reservations")
def lost_reservation(stage: Stage, faulty: bool) -> bool:
    """A second reviewer agrees, with a reservation that nobody has read."""
    doubts = ("A note gives a wrong count; correct it before the push.",) if faulty else ()
    said = Review(reviewer="scripted", verdict="CONCORDANT", lines=("Sound.",), reservations=doubts)
    stage.models = _ScriptedReviewer(stage.scratch.root, said)
    return stage.first_is_accepted()


@drill("absence gate")
def absence_without_sources(stage: Stage, faulty: bool) -> bool:
    """A person attests an absence for which no source was consulted."""
    page = stage.scratch.folder / "synthetic.txt"
    with suppress(TerriScanError):
        for url in () if faulty else (*HOMES, f"{HOMES[0]}/archive"):
            page.write_text(f"A synthetic search of {url} gave 0 results.", "utf-8")
            query, second_pass = f"en:literate {url}", url not in HOMES
            stage.study.absence_consult(
                CITY, LITERATE, url=url, query=query, file=page, second_pass=second_pass
            )
        stage.study.absence_attest(CITY, LITERATE, tier="city", period="2015-2024", by="Audit")
    return stage.cell(LITERATE) is not None


@drill("V1")
def counter_skips_a_row(stage: Stage, faulty: bool) -> bool:
    """The function behind every gauge leaves out the matrix's last row."""

    def miscounting(scope: Scope) -> Scope:
        scope = replace(scope)  # a copy, so that the other validators see the whole matrix
        scope.matrix = _MatrixWithoutLastRow(scope.ledger)
        return scope

    if faulty:
        stage.controls.faults["V1"] = miscounting
    return stage.first_is_accepted()


@drill("self-test", measured=True)
def validator_on_the_wrong_tree(stage: Stage, faulty: bool) -> bool:
    """V8 checks the accepted tree in place of the candidate, whose table has old values."""
    stage.add_grid()
    if faulty:
        stage.controls.faults["V8"] = lambda scope: verification.whole_scope(stage.git, replay)
        stage.tamper(_skip_the_export)
    return stage.first_is_accepted()


@drill("reviewer")
def emptied_diff(stage: Stage, faulty: bool) -> bool:
    """A lot's diff is emptied on its way to the reviewer."""
    if faulty:
        stage.tamper(lambda candidate: candidate.changes.clear())
    return stage.first_is_accepted()
