"""The stage on which a drill is played: the made-up study, its runner and a local remote."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from terriscan_lib.audit import drill_study
from terriscan_lib.audit.controls import Trial, Watch, watched
from terriscan_lib.audit.scratch import Scratch, blank
from terriscan_lib.commands import campaign as commands_campaign
from terriscan_lib.lots import decisions
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.model_roles import Crew
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.errors import Stopped
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.store import drafts, history, yaml_files


class Stage:
    """One playing of one drill, on a fresh copy of the study."""

    def __init__(self, scratch: Scratch, watch: Watch) -> None:
        self.scratch, self.watch, self.git = scratch, watch, scratch.git
        self.writer, self.crew = scratch.writer(), Crew(scratch.root)

    def run(self) -> list[LotRecord]:
        """What `terriscan run` does."""
        campaign = commands_campaign.Campaign(self.writer, drill_study.InProcess(), self.crew)
        with suppress(Stopped), campaign.alone():
            campaign.work()
        return campaign.lots

    def first_is_accepted(self) -> bool:
        return [lot.outcome for lot in self.run()][:1] == ["accepted"]

    def order(self, **fields: Any) -> None:
        self.scratch.write(f"{drafts.ORDERS}/drill.yaml", yaml_files.dump(fields))

    def approve(self) -> None:
        """Let the order reach the inbox, and accept it there as a person would."""
        self.run()
        with self.writer.turn() as ledger:
            for question in (one for one in ledger.open_questions if one.kind == "order"):
                decisions.decide(self.writer, question, "accept", "Approved for the drill.")
        self.watch.objections.pop("routing", None)

    def tamper(self, fault: Callable[[Candidate], object]) -> None:
        """Make the first method's graver hand over a faulty candidate."""

        def harvest(honest: Callable[..., None], candidate: Candidate, folder: Path) -> None:
            honest(candidate, folder)
            if candidate.order.subject["method"] == "counting":
                fault(candidate)

        self.watch.replace(commands_campaign, "harvest", harvest)

    def add_grid(self) -> None:
        """A later epoch, which makes every measured cell stale."""
        drill_study.add_grid(self.writer, self.scratch.folder, 2021, 210)

    def add_remote(self) -> None:
        """A bare repository beside the scratch study."""
        remote = tempfile.mkdtemp(dir=self.scratch.folder, suffix=".git")
        self.git.run("init", "--quiet", "--bare", "--object-format=sha1", "--template=", remote)
        self.git.run("config", "--file", f"{remote}/config", "core.hooksPath", "hooks")
        self.git.run("remote", "add", "origin", remote)
        self.git.run("push", "--quiet", "origin", "HEAD")

    def cell(self, code: str, commit: str = "HEAD") -> Cell | None:
        name = self.git.run("rev-parse", commit).strip()
        return history.open_ledger(self.git, name).cell(drill_study.CITY, code)


@dataclass(frozen=True)
class Drill:
    name: str
    control: str
    """The control that must stop it."""
    about: str
    measured: bool
    """Whether it starts from a study whose cells are measured."""
    play: Callable[[Stage, bool], bool]
    """Stages the fault, or its sound twin, and tells whether the work went through."""


class Theatre:
    """Plays drills on one made-up study. Open it with `theatre`."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch, self._founded = scratch, drill_study.found(scratch)

    @cached_property
    def _measured(self) -> str:
        with self._stage(self._founded, ()) as stage:
            stage.run()
            return stage.writer.head

    @contextmanager
    def _stage(self, commit: str, off: Iterable[str]) -> Iterator[Stage]:
        self._scratch.git.ask("remote", "remove", "origin")
        self._scratch.reset(commit)
        with watched(self._scratch, off) as watch:
            yield Stage(self._scratch, watch)

    def play(self, drill: Drill, *, faulty: bool = True, off: Iterable[str] = ()) -> Trial:
        with self._stage(self._measured if drill.measured else self._founded, off) as stage:
            through = drill.play(stage, faulty)
        heard = dict(stage.watch.objections)
        if drill.control != "isolation":
            heard.pop("isolation", None)  # it follows every refusal, and only two drills test it
        return Trial(through, heard)


@contextmanager
def theatre() -> Iterator[Theatre]:
    with blank() as scratch:
        yield Theatre(scratch)
