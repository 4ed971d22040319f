"""Running the validators V1 to V15 over a scope, and the self-test that each must pass first."""

from collections.abc import Iterable, Iterator
from errno import EDQUOT, ENOSPC
from functools import partial
from pathlib import Path

# Imported for the rules that they register.
from terriscan_lib.gates import (  # noqa: F401
    absence,
    cell_rules,
    citing,
    file_rules,
    lot_rules,
    model_rules,
    recalculation,
    reversal,
)
from terriscan_lib.gates.scope import RULES, Diff, Drift, Scope, Unchecked
from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.cells import Absence, Basis, Cell, CellValue, Citation, State
from terriscan_lib.model.cities import City, Envelope, Panel
from terriscan_lib.model.controls import ALL_CONTROLS, Controls
from terriscan_lib.model.errors import Interrupted, TerriScanError
from terriscan_lib.model.indicators import Group, Indicator, RawSpec, Registry
from terriscan_lib.model.journal import Finding, Sentinel, Sentinels, Verdict
from terriscan_lib.model.orders import Order
from terriscan_lib.model.quotes import Excerpt, Locator, Quote
from terriscan_lib.model.records import now
from terriscan_lib.store import layout
from terriscan_lib.store.git import Overlay
from terriscan_lib.store.ledger import Ledger

TITLES = {
    "V1": "Counts agree by two routes",
    "V2": "Sentinels keep their values",
    "V3": "Values are within bounds",
    "V4": "Lots stay within their orders",
    "V5": "Records follow their schema",
    "V6": "Sources are in the register",
    "V7": "Values recompute from pinned bytes",
    "V8": "Tables regenerate identically",
    "V9": "Commits match the journal",
    "V10": "The tree is clean",
    "V11": "Hashes resolve to their bytes",
    "V12": "Citations hold in their documents",
    "V13": "Unit, tier, period and floors are admissible",
    "V14": "Absences meet their seventeen conditions",
    "V15": "Claims in records resolve",
}


class _Crash(str):
    """The finding of a rule that raised an unexpected error. A crash counts as a failure."""


def _contained(problems: Iterator[str]) -> Iterator[str]:
    """The problems, with an error that interrupts them turned into one more problem."""
    try:
        yield from problems
    except Interrupted:
        raise
    except TerriScanError as error:
        yield str(error)
    except Exception as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) in (ENOSPC, EDQUOT):
            raise Interrupted(f"A check ran out of memory or disk space: {error}") from None
        yield _Crash(f"the check crashed: {type(error).__name__}: {error}")


def _dated(scope: Scope, thing: object, problem: str) -> str:
    """A problem with its year, where it is in one of a cell's other years."""
    is_other = isinstance(thing, Cell) and any(
        thing is one for _, cell in scope.cells for one in cell.series
    )
    if isinstance(thing, Cell) and is_other and not isinstance(problem, Unchecked):
        return type(problem)(f"in {thing.year}, {problem}")
    return problem


def run_one(name: str, scope: Scope) -> Verdict:
    """Apply every rule of the validator `name` to its subjects, and return the verdict."""
    examined: set[str] = set()
    problems: list[tuple[str, str]] = []

    def apply_rules() -> Iterator[str]:
        for validator, over, check in RULES:
            for subject, thing in over(scope) if validator == name else ():
                examined.add(subject)
                found = _contained(iter(check(scope, thing)))
                problems.extend((subject, _dated(scope, thing, one)) for one in found)
        yield from ()

    problems += [("the ledger", problem) for problem in _contained(apply_rules())]
    findings = [
        Finding(
            subject=subject, problem=text.removeprefix(f"{subject}: "), drift=type(text) is Drift
        )
        for subject, text in problems
        if not isinstance(text, Unchecked)
    ]
    return Verdict(
        validator=name,
        title=TITLES[name],
        examined=len(examined),
        findings=tuple(dict.fromkeys(findings)),
        unchecked=tuple(dict.fromkeys(text for _, text in problems if isinstance(text, Unchecked))),
        crashed=any(isinstance(text, _Crash) for _, text in problems),
    )


def validate(
    scope: Scope, names: Iterable[str] = TITLES, controls: Controls = ALL_CONTROLS
) -> tuple[Verdict, ...]:
    """The verdict of each named validator, by default all fifteen."""
    return tuple(controls.apply(name, partial(run_one, name), scope) for name in names)


_NO_HASH = "0" * 64


def _faulty_lot() -> dict[str, bytes | None]:
    """The files of a made-up lot in which every validator has something to find."""
    city = City(code="TEST", names=("Test",), country="ZZ", lon=0, lat=0)
    entry = Indicator(
        code="ZZ-ZZ1",
        name="self_test",
        labels={"en": "Self-test"},
        definition="A share that cannot pass 1.",
        unit="ratio",
        kind="share",
        formula="part",
        raw={"part": RawSpec(unit="ratio")},
        bounds=(0, 1),
    )
    place, meaning = city.place(), entry.meaning()
    cell = Cell(
        city=city.code,
        indicator=entry.code,
        state=State.GRAVE,
        lot="0000",
        basis=Basis(definition=meaning.digest(), place=place.digest(), sources=("unknown",)),
        value=3,
        unit="people",
        formula="part",
        raw={"part": CellValue(value=2, indicator=entry.code, cell=_NO_HASH)},
        envelope=Envelope(
            city=city.code,
            version=1,
            sha256=_NO_HASH,
            status="provisional",
            kind="disc",
            origin="nowhere",
            area_km2=1,
            bounds=(0, 0, 0, 0),
        ),
    )
    excerpt = Excerpt(locator=Locator(line=1), printed="2", value=2)
    quote = Quote(source="unknown", excerpt=excerpt, names=city.names)
    cited = Citation(value=2, quotes=(quote,), decision="0000", found_in="0000")
    cell = cell.replace(context={"other": cited})
    hashes = dict.fromkeys(("city", "indicator", "producers"), _NO_HASH)
    times = {"at": now(), "expires": now(), "freshness_days": 1}
    trail = {"tier": None, "years": None, "by": "", "decision": "0000"}
    absent = Cell(
        city=city.code,
        indicator="ZZ-ZZ2",
        state=State.PUBLIC_NOT_FOUND,
        lot="0000",
        basis=cell.basis,
        absence=Absence.model_validate({**hashes, **times, **trail}),
    )
    group = Group(group=entry.group, labels=entry.labels, indicators=(entry,))
    sentinel = Sentinel(cell=cell.key, inputs=cell.inputs, value=1)
    return {
        layout.adopted("panel"): Panel(cities=(city,)).to_bytes(),
        layout.adopted("registry"): Registry(groups=(group,)).to_bytes(),
        layout.pinned(meaning.digest()): meaning.to_bytes(),
        layout.pinned(place.digest()): place.to_bytes(),
        layout.cell(city.code, entry.code): cell.to_bytes(),
        layout.cell(city.code, absent.indicator): absent.to_bytes(),
        layout.table(city.code): b"",
        layout.SENTINELS: Sentinels(axes={entry.axis: sentinel}).to_bytes(),
        layout.decision("0000"): b"{}",
        f"{layout.CELLS}/stray.txt": b"",
    }


def blind_validators(ledger: Ledger, root: Path, controls: Controls = ALL_CONTROLS) -> list[str]:
    """The validators that pass a deliberately faulty lot, or crash on it. There should be none."""
    changes = _faulty_lot()
    order = Order.model_validate(
        {"id": "0000", "campaign": "0000", "wave": 1, "class": "A", "action": "self_test"}
        | {"summary": "Self-test", "files": (), "lines": 0, "commits": 1, "timeout_s": 1}
    )
    scope = Scope(
        Ledger(Overlay(ledger.tree, changes)),
        root,
        paths=list(changes),
        replay=lambda ledger, lot: MethodResult(parameters={}),
        diffs={order.id: Diff(order, list(changes), lines=1, commits=2)},
    )
    verdicts = validate(scope, controls=controls)
    return [one.validator for one in verdicts if one.crashed or not one.findings]
