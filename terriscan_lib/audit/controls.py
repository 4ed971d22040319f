"""Watching the controls at work on a scratch study, and switching some of them off.

The product has no such switch. Each control is wrapped for the length of one trial, and the wrapper
stands aside for every caller but the scratch study's own writer.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any
from unittest import mock

from terriscan_lib.audit.scratch import Scratch
from terriscan_lib.commands import adopt
from terriscan_lib.gates import absence, engraving, sense, validators
from terriscan_lib.lots import acceptance, preflight
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import Review, Verdict
from terriscan_lib.store import history
from terriscan_lib.store.writer import HOOKS, Writer

ABOUT = {
    "self-test": "A campaign opens by showing every validator a lot that it must refuse",
    "history": "The writer stops on a rebase, a rewritten history or a foreign commit",
    "hooks": "git refuses a rebase and a force-push",
    "sense check": "Order, registry and notebook must agree, and a formula must give its unit",
    "no-op check": "An order that has nothing to do is refused",
    "premise": "A premise that is not confirmed needs its own decision",
    "routing": "An order waits for the decision of its class",
    "tier annex": "A figure of a tier that is not admitted is context, and never a value",
    "absence gate": "An absence is attested only if its seventeen conditions hold",
    "reviewer": "The diff must answer the order, and the order its cause",
    "second reviewer": "A model's review, replayed from the archive",
    "reservations": "A warning or a reservation holds its lot until a person has read it",
    "isolation": "A lot is built apart, and only an accepted one reaches a commit",
} | validators.TITLES
AGREED = Review(reviewer="nobody", verdict="CONCORDANT", lines=("The reviewer is off.",))


@dataclass(frozen=True)
class Trial:
    through: bool
    """Whether the staged work reached the ledger, or the remote."""
    objections: dict[str, str]
    """The first words of each control that objected, in order."""


@dataclass
class Watch:
    scratch: Scratch
    off: frozenset[str]
    patches: ExitStack
    objections: dict[str, str] = field(default_factory=dict)
    _within: bool = False

    def note(self, control: str, said: Iterable[object]) -> None:
        if (first := next(iter(said), None)) is not None:
            self.objections.setdefault(control, str(first))

    def replace(self, owner: Any, name: str, stand_in: Callable[..., Any]) -> None:
        """For the scratch study alone, call `stand_in(original, ...)` in a function's place."""
        original = getattr(owner, name)

        def either(*given: Any, **named: Any) -> Any:
            if self.scratch.is_being_written:
                return stand_in(original, *given, **named)
            return original(*given, **named)

        self.patches.enter_context(mock.patch.object(owner, name, either))

    def control(
        self,
        control: str | None,
        owner: Any,
        name: str,
        *,
        nothing: Any = (),
        said: Callable[[Any], Iterable[object]] = lambda found: found,
    ) -> None:
        """Hear a control, or give `nothing` for it. With no name, the first argument names it."""

        def heard(original: Callable[..., Any], *given: Any, **named: Any) -> Any:
            called = control or given[0]
            if self._within:  # what one control borrows from another stays on
                return original(*given, **named)
            if called in self.off:
                return nothing(called) if callable(nothing) else nothing
            self._within = True
            try:
                found = original(*given, **named)
                found = list(found) if isinstance(found, Iterator) else found
            finally:
                self._within = False
            self.note(called, said(found))
            return found

        self.replace(owner, name, heard)

    def _isolate(self, describe: Callable[..., Any], *given: Any, **named: Any) -> Any:
        (candidate, outcome), (record, files) = given, describe(*given, **named)
        if outcome != "accepted" and candidate.cells:
            if "isolation" in self.off:
                return record, {**candidate.changes, **files}
            self.note("isolation", [f"lot {record.lot} is {outcome}, and no commit has its cells"])
        return record, files

    def _hook(self, install: Callable[[Writer], None], writer: Writer) -> None:
        for name in HOOKS:
            (writer.git.folder / "hooks" / name).unlink(missing_ok=True)

    def start(self) -> None:
        def halts(halt: Any) -> Iterable[object]:
            return halt[1] if halt else ()

        def unexamined(name: str) -> Verdict:
            return Verdict(validator=name, title=validators.TITLES[name], examined=0)

        def unmet(failures: list[absence.Failure]) -> Iterable[object]:
            return [one for one in failures if one.condition != 17]  # the attestation under way

        def proxies(names: list[str]) -> Iterable[object]:
            return [f"{name} is of a tier that the indicator does not admit" for name in names]

        def blind(names: list[str]) -> Iterable[object]:
            return [f"{name} failed the self-test" for name in names]

        def discord(found: Review) -> Iterable[object]:
            return found.lines if found.verdict == "DISCORDANT" else ()

        self.control("self-test", validators, "blind_validators", said=blind)
        self.control("history", history, "interference", nothing=None, said=lambda why: [why])
        self.control("sense check", sense, "sense_check")
        self.control("sense check", adopt, "faults")
        self.control("no-op check", preflight, "_missing")
        done = ["the cells are already as the order asks"]
        self.control("no-op check", preflight, "_already_done", said=lambda found: done * found)
        self.control("premise", preflight, "_test_premise", nothing=None, said=halts)
        self.control("routing", preflight, "_route", nothing=None, said=halts)
        self.control("tier annex", engraving, "proxies", said=proxies)
        self.control("absence gate", absence, "failures", said=unmet)
        self.control("reviewer", acceptance, "review", nothing=AGREED, said=discord)
        self.control(None, validators, "run_one", nothing=unexamined, said=lambda one: one.lines)
        self.control("reservations", acceptance, "_unacknowledged")
        self.replace(acceptance, "_describe", self._isolate)
        if "hooks" in self.off:
            self.replace(Writer, "install_hooks", self._hook)


@contextmanager
def watched(scratch: Scratch, off: Iterable[str] = ()) -> Iterator[Watch]:
    if unknown := {*off} - ABOUT.keys():
        raise BadInput(f"{min(unknown)} is not a control; they are {', '.join(ABOUT)}")
    with ExitStack() as patches:
        watch = Watch(scratch, frozenset(off), patches)
        watch.start()
        yield watch
