"""Running, checking and deciding."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from terriscan_lib.exports import replies
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import history, layout, private, starter
from terriscan_lib.store.writer import Writer
from terriscan_lib.study.hunting import Hunting
from terriscan_lib.study.reading import many


class Governing(Hunting):
    def run(
        self,
        *,
        live: bool = False,
        retry: bool = False,
        jobs: int | None = None,
        scheduler: str = "",
    ) -> Reply:
        """Plan and run all that is authorised.

        `live` adds the hunt or the night that a GO allows. `retry` repeats refused lots and tries.
        `scheduler` is the address of a Dask cluster that runs the method notebooks.
        """
        from terriscan_lib.commands.campaign import Campaign
        from terriscan_lib.commands.run import Night, run_reply
        from terriscan_lib.lots import decisions
        from terriscan_lib.lots.model_roles import ModelRoles
        from terriscan_lib.notebook.cluster import ClusterExecutor
        from terriscan_lib.notebook.execution import LocalExecutor

        writer, morning = self._writer(), None
        executor = ClusterExecutor(scheduler, jobs) if scheduler else LocalExecutor(jobs)
        if nights := decisions.usable_gos(self._ledger, self.path, night=True) if live else []:
            name, go = nights[0][0].removeprefix("go:"), nights[0][1]
            campaign = Campaign(writer, executor, ModelRoles(self.path, name, go), retry)
            morning = Night(campaign, name, go).run()
            campaign.lots.append(morning)
        else:
            hunted = self._hunt_under_go() if live else []
            campaign = Campaign(writer, executor, ModelRoles(self.path), retry, lots=hunted)
            with campaign.alone():
                campaign.work()
        return run_reply(campaign, morning)

    def stop(self) -> Reply:
        """Ask a run to end once its lots in hand are settled. The next run carries on."""
        from terriscan_lib.commands import campaign

        self._check_format()
        running = campaign.ask_to_stop(self.path)
        text = "The run will stop after its lots in hand." if running else "No run is at work."
        return Reply({"running": running}, text)

    def cost(self, by: str = "role") -> Reply:
        """What models have used and cost, by "lot", "role" or "cell"."""
        from terriscan_lib.exports import replies

        by = by.strip().lower()
        return replies.reply(replies.rows(self._ledger, by), by)

    def head(self) -> Reply:
        """One hash that covers the whole record so far. Lodge it elsewhere, for `verify`."""
        last = self._ledger.last_entry
        assert last
        data = {"head": last.digest(), "lot": last.lot, "at": last.at}
        return Reply(data, f"{last.digest()}\nIt covers the study up to lot {last.lot}, {last.at}.")

    def verify(self, *, head: str = "") -> Reply:
        """Recalculate and check everything, trusting no cache. `head` is a hash once lodged."""
        from terriscan_lib.lots import verification
        from terriscan_lib.notebook.methods import replay

        if head and not re.fullmatch(r"[0-9a-f]{64}", head := head.strip().lower()):
            raise BadInput("A head hash is the 64 characters that `terriscan head` prints")
        verdicts, scope = verification.verify(Writer(self._git, self._progress, replay))
        verdicts += (verification.lodged(scope.ledger, head),) if head else ()
        values = sum(cell.state.has_value for _, cell in scope.cells)
        frozen = history.open_ledger(self._git).frozen
        return replies.verification(verdicts, values, frozen, scope.values_skipped)

    def inbox(self) -> Reply:
        """The questions and edits that wait for a person."""
        from terriscan_lib.commands import adopt

        ledger = self._ledger
        questions = [private.whole(self.path, one) for one in ledger.open_questions]
        briefs = private.briefs(self.path, ledger)
        return replies.inbox(questions, briefs, adopt.unadopted(self.path, ledger))

    def decide(
        self,
        question: str,
        answer: str,
        *,
        reason: str,
        choose: int | Iterable[int] = (),
        tier: str | None = None,
        statistical_unit: str = "",
        scale: float | None = None,
        money: Mapping[str, Any] | None = None,
        justification: str = "",
    ) -> Reply:
        """Answer a question with accept, reject or request-changes.

        To accept from a candidate table, `choose` its row, or several to sum, and state the `tier`.
        """
        from terriscan_lib.commands import upgrade
        from terriscan_lib.lots import decisions

        writer, answer = self._writer(), answer.strip().lower()
        with writer.turn():
            upgrade.reread(writer)
            asked = decisions.open_question(writer, question)
            if (asked.kind, answer) == ("candidates", "accept"):
                from terriscan_lib.lots import cited_values

                told = {
                    "tier": tier,
                    "statistical_unit": statistical_unit,
                    "scale": scale,
                    "money": money,
                }
                ruling = cited_values.Ruling.checked(
                    {**told, "justification": justification, "reason": reason},
                    f"The answer to {asked.id}",
                )
                rows = [choose] if isinstance(choose, int) else list(choose)
                where = cited_values.choose(writer, asked, rows, ruling)
                cited_values.complete(writer, where.city.code)
                return self.show(where.city.code, where.entry.code)
            decision = decisions.decide(writer, asked, answer, reason)
            if (asked.kind, answer) == ("unsupported", "accept"):
                from terriscan_lib.lots import cited_values

                cited_values.retract(writer, *asked.cell, reason)
                return self.show(*asked.cell)
        waits = decision.answer == "accept" and asked.kind != "lead"
        after = " `terriscan run` carries it out." if waits else ""
        return Reply(decision.plain(), f"Recorded: {decision.answer} {decision.id}.{after}")

    def adopt(self, *, reason: str = "", dry_run: bool = False) -> Reply:
        """Put hand edits of the registry, panel, charter and method notebooks into effect."""
        from terriscan_lib.commands import adopt
        from terriscan_lib.store import drafts

        if dry_run:
            found = adopt.effect(self._ledger, drafts.read_all(self.path))
        else:
            writer = self._writer()
            with writer.turn():
                found = adopt.adopt(writer, reason)
        lines = listed("Would adopt:" if dry_run else "Adopted:", found.edits)
        lines += listed(f"Stale cells that `terriscan run` renews: {len(found.stale)}", found.stale)
        return Reply(vars(found), lines or "Nothing has been edited.")

    def upgrade(self, *, dry_run: bool = False, reason: str = "") -> Reply:
        """Bring the starter definitions and notebooks that you have not edited up to this release.

        Those that you have edited stay as they are, and their differences are shown.
        """
        from terriscan_lib.commands import adopt, upgrade

        writer = self._writer()
        with nullcontext(self._ledger) if dry_run else writer.turn() as ledger:
            found = upgrade.plan(self.path, ledger)
            stale = adopt.effect(ledger, upgrade.upgraded_drafts(ledger, found)).stale
            if not dry_run:
                upgrade.reread(writer)
                if found.names:
                    upgrade.upgrade(writer, found, reason)
        asked = [one.id for one in self._ledger.open_questions if one.kind == "unsupported"]
        outdated = sum(bool(self._matrix.stale(cell)) for cell in self._ledger.cells())
        outdated += len(stale) if dry_run else 0
        lines = listed("Would upgrade:" if dry_run else "Upgraded:", found.names, 200)
        lines = lines or ["No unedited definition or notebook needs an upgrade."]
        for name, difference in found.kept.items():
            lines += [
                f"Kept, since you edited it or its notebook: {name}",
                difference,
            ]
        lines += ["Carry over what applies, then run `terriscan adopt`."] if found.kept else []
        lines += listed("Questions for you in `terriscan inbox`:", asked)
        lines += [f"Stale cells: {outdated:,}. Next: `terriscan run`."] if outdated else []
        data = {"upgraded": found.names, "edited": found.kept, "questions": asked}
        return Reply(data | {"stale": outdated}, lines)

    def trust(
        self,
        notebook: str | Iterable[str] = (),
        *,
        dry_run: bool = False,
        confirm: Callable[[str], bool] | None = None,
    ) -> Reply:
        """Allow the study's own notebooks, or those named, to run on this machine.

        Those that a release shipped, or that you adopted here, need no consent. `confirm` is shown
        the list first. The consent is kept outside the study, and lapses when a notebook changes.
        """
        found = starter.untrusted(self.path, self._ledger)
        if named := many(notebook):
            chosen = {d: p for d, p in found.items() if {p, Path(p).stem, Path(p).name} & {*named}}
            if not chosen:
                raise BadInput(f"{named[0]} needs no consent; see `terriscan trust --dry-run`")
            found = chosen
        names = [f"{path} (source {digest[:12]})" for digest, path in found.items()]
        lines = listed("These can do whatever you can on this machine:", names, len(names))
        agreed = bool(found) and not dry_run and (confirm is None or confirm("\n".join(lines)))
        for digest, path in found.items() if agreed else ():
            starter.trust(digest, path)
        ending = "They are now trusted here." if agreed else "They will not run until trusted."
        data = {
            "notebooks": [{"path": p, "sha256": d} for d, p in found.items()],
            "trusted": agreed,
        }
        return Reply(data, [*lines, ending] if found else "Every notebook may already run.")

    def thaw(self, *, reason: str, restore: bool = False, reopen: bool = False) -> Reply:
        """Lift a freeze, once the study verifies."""
        from terriscan_lib.lots import verification
        from terriscan_lib.notebook.methods import replay

        writer = Writer(self._git, self._progress, replay)
        with writer.turn(scan=False, even_frozen=True, restore=restore):
            restored = verification.restore(writer) if restore else []
            reopened, drifting = verification.thaw(writer, reason, reopen=reopen)
        lines = listed(f"Restored (what was there is in {layout.AUTOPSY}):", restored)
        lines += listed("Reopened:", reopened)
        lines += listed("These do not recompute here; `--reopen` gives them up:", drifting)
        lines += ["The study takes work." if drifting else "The study verifies and takes work."]
        return Reply({"restored": restored, "reopened": reopened, "drift": drifting}, lines)
