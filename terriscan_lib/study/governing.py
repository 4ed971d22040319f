"""Running, checking and deciding."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from terriscan_lib.exports import replies
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import history, layout, private
from terriscan_lib.store.writer import Writer
from terriscan_lib.study.hunting import Hunting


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
        from terriscan_lib.lots import hunt_plans
        from terriscan_lib.lots.cluster import ClusterExecutor
        from terriscan_lib.lots.crew import Crew
        from terriscan_lib.lots.execution import LocalExecutor
        from terriscan_lib.lots.night import Night
        from terriscan_lib.lots.run_reply import run_reply
        from terriscan_lib.lots.runner import Campaign

        writer, morning = self._writer(), None
        executor = ClusterExecutor(scheduler, jobs) if scheduler else LocalExecutor(jobs)
        if nights := hunt_plans.usable(self._ledger, self.path, night=True) if live else []:
            name, go = nights[0][0].removeprefix("go:"), nights[0][1]
            campaign = Campaign(writer, executor, Crew(self.path, name, go), retry)
            morning = Night(campaign, name, go).run()
            campaign.lots.append(morning)
        else:
            hunted = self._hunt_under_go() if live else []
            campaign = Campaign(writer, executor, Crew(self.path), retry, lots=hunted)
            with campaign.alone():
                campaign.work()
        return run_reply(campaign, morning)

    def stop(self) -> Reply:
        """Ask a run to end once its lots in hand are settled. The next run carries on."""
        from terriscan_lib.lots import runner

        self._check_format()
        running = runner.ask_to_stop(self.path)
        text = "The run will stop after its lots in hand." if running else "No run is at work."
        return Reply({"running": running}, text)

    def cost(self, by: str = "role") -> Reply:
        """What models have used and cost, by "lot", "role" or "cell"."""
        from terriscan_lib.exports import costs

        by = by.strip().lower()
        return costs.reply(costs.rows(self._ledger, by), by)

    def head(self) -> Reply:
        """One hash that covers the whole record so far. Lodge it elsewhere, for `verify`."""
        last = self._ledger.last_entry
        assert last
        data = {"head": last.digest(), "lot": last.lot, "at": last.at}
        return Reply(data, f"{last.digest()}\nIt covers the study up to lot {last.lot}, {last.at}.")

    def verify(self, *, head: str = "") -> Reply:
        """Recalculate and check everything, trusting no cache. `head` is a hash once lodged."""
        from terriscan_lib.lots import verification

        if head and not re.fullmatch(r"[0-9a-f]{64}", head := head.strip().lower()):
            raise BadInput("A head hash is the 64 characters that `terriscan head` prints")
        verdicts, scope = verification.verify(Writer(self._git, self._progress))
        verdicts += (verification.lodged(scope.ledger, head),) if head else ()
        values = sum(cell.state.has_value for _, cell in scope.cells)
        return replies.verification(verdicts, values, history.open_ledger(self._git).frozen)

    def inbox(self) -> Reply:
        """The questions and edits that wait for a person."""
        from terriscan_lib.lots import adoption

        ledger = self._ledger
        questions = [private.whole(self.path, one) for one in ledger.open_questions]
        briefs = private.briefs(self.path, ledger)
        return replies.inbox(questions, briefs, adoption.unadopted(self.path, ledger))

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
        from terriscan_lib.lots import commands

        writer, answer = self._writer(), answer.strip().lower()
        with writer.turn():
            asked = commands.open_question(writer, question)
            if (asked.kind, answer) == ("candidates", "accept"):
                from terriscan_lib.lots import citations, completion

                told = {
                    "tier": tier,
                    "statistical_unit": statistical_unit,
                    "scale": scale,
                    "money": money,
                }
                ruling = citations.Ruling.checked(
                    {**told, "justification": justification, "reason": reason},
                    f"The answer to {asked.id}",
                )
                rows = [choose] if isinstance(choose, int) else list(choose)
                where = citations.choose(writer, asked, rows, ruling)
                completion.complete(writer, where.city.code)
                return self.show(where.city.code, where.entry.code)
            decision = commands.decide(writer, asked, answer, reason)
        waits = decision.answer == "accept" and asked.kind != "lead"
        after = " `terriscan run` carries it out." if waits else ""
        return Reply(decision.plain(), f"Recorded: {decision.answer} {decision.id}.{after}")

    def adopt(self, *, reason: str = "", dry_run: bool = False) -> Reply:
        """Put hand edits of the registry, panel, charter and method notebooks into effect."""
        from terriscan_lib.lots import adoption
        from terriscan_lib.store import drafts

        if dry_run:
            found = adoption.effect(self._ledger, drafts.read_all(self.path))
        else:
            writer = self._writer()
            with writer.turn():
                found = adoption.adopt(writer, reason)
        lines = listed("Would adopt:" if dry_run else "Adopted:", found.edits)
        lines += listed(f"Stale cells that `terriscan run` renews: {len(found.stale)}", found.stale)
        return Reply(vars(found), lines or "Nothing has been edited.")

    def thaw(self, *, reason: str, restore: bool = False, reopen: bool = False) -> Reply:
        """Lift a freeze, once the study verifies."""
        from terriscan_lib.lots import verification

        writer = Writer(self._git, self._progress)
        with writer.turn(scan=False, even_frozen=True, restore=restore):
            restored = verification.restore(writer) if restore else []
            reopened = verification.thaw(writer, reason, reopen=reopen)
        lines = listed(f"Restored (what was there is in {layout.AUTOPSY}):", restored)
        lines += [*listed("Reopened:", reopened), "The study verifies and takes work."]
        return Reply({"restored": restored, "reopened": reopened}, lines)
