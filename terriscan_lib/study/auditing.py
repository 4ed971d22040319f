"""Measuring whether the controls work."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from functools import wraps
from typing import TYPE_CHECKING, Any

from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.audits import Filing
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import layout
from terriscan_lib.study.governing import Governing
from terriscan_lib.study.reading import many

if TYPE_CHECKING:
    from terriscan_lib.notebook.audit_lots import Sealed


def _reply(name: str, sealed: "Sealed") -> Reply:
    record, found = sealed.record, sealed.result
    data = {
        "audit": name,
        "passed": bool(found and found.passed),
        "result": found.result if found else "failed",
        "lot": record.lot,
        "examined": found.examined if found else 0,
        "summary": found.summary if found else "; ".join(record.reasons),
        "queued": sealed.queued,
    }
    lines = [
        f"{name}: {data['result']}. {data['summary']}",
        f"  Evidence: {layout.lot(record.lot, layout.NOTEBOOK)}",
        *listed("Questions for you in `terriscan inbox`:", sealed.queued),
    ]
    return Reply(data | (found.figures if found else {}), lines, ok=bool(data["passed"]))


def _together(replies: dict[str, Reply]) -> Reply:
    passed, failed, idle = (
        [name for name, one in replies.items() if one["result"] == result]
        for result in ("passed", "failed", "not applicable")
    )
    result = "failed" if failed else "passed" if passed else "not applicable"
    summary = f"{len(passed)} passed, {len(failed)} failed and {len(idle)} were not applicable."
    data = {
        "passed": result == "passed",
        "result": result,
        "examined": len(passed) + len(failed),
        "summary": summary,
        "failed": failed,
        "not_applicable": idle,
        "audits": replies,
    }
    return Reply(data, [*map(str, replies.values()), summary], ok=result == "passed")


class Auditing(Governing):
    def audit(self, name: str, /, *, live: bool = False, **parameters: Any) -> Reply:
        """Run one audit notebook, or "all", and seal each as a lot. `live` uses up a GO."""
        from terriscan_lib.notebook import audit_lots

        writer, every = self._writer(), name == "all"
        if every and live:
            raise BadInput("A GO serves one run. Name the audit: " + ", ".join(audit_lots.REACHES))
        names = audit_lots.NAMES if every else (name,)
        sources = {one: audit_lots.notebook_source(self.path, one) for one in names}
        taken = {one: audit_lots.defaults(source) for one, source in sources.items()}
        if every and (unknown := set(parameters).difference(*taken.values())):
            raise BadInput(f"No audit has the parameter {min(unknown)}")
        given = {}
        for one, source in sources.items():
            own = {k: v for k, v in parameters.items() if k in taken[one] or not every}
            given[one] = audit_lots.parameters(source, one, own)
        for problem in audit_lots.seal_outside_runs(writer)[1]:
            self._progress(problem)
        replies = {
            one: _reply(one, audit_lots.run(writer, one, source, given[one], live=live))
            for one, source in sources.items()
        }
        return _together(replies) if every else replies[name]

    def incident(
        self,
        summary: str,
        *,
        defect_class: str | None = None,
        origin: str | None = None,
        interceptor: str | None = None,
        corrective: str | None = None,
        lot: str | Iterable[str] = (),
        date: str | None = None,
        operational: bool = False,
        part_of: str | None = None,
        amends: str | None = None,
    ) -> Reply:
        """Add an occurrence to the register of incidents, or amend one, as a lot."""
        from terriscan_lib.audit import incidents

        fields = {
            "summary": summary,
            "defect_class": defect_class
            and "_".join(defect_class.lower().replace("-", " ").split()),
            "origin": origin,
            "interceptor": interceptor,
            "corrective": corrective,
            "lots": [one.zfill(4) for one in many(lot)],
            "day": date,
            "operational": operational,
            "part_of": part_of and part_of.zfill(4),
            "amends": amends and amends.zfill(4),
        }
        filing, writer = Filing.checked(fields, "The incident"), self._writer()
        # A day's grace, for a person whose clock is ahead of UTC.
        if filing.day and (filing.day - datetime.now(UTC).date()).days > 1:
            raise BadInput(f"The incident: {filing.day} has not come yet")
        with writer.turn():
            found = incidents.file_incident(writer, filing)
        line = f"Occurrence {found.id} of incident {found.incident} is in the register."
        return Reply(asdict(found), line)

    @wraps(Governing.run)
    def run(self, *arguments: Any, **options: Any) -> Reply:
        if not any((self.path / layout.RUNS).glob(f"*/{layout.AUDIT_RESULT}")):
            return super().run(*arguments, **options)
        from terriscan_lib.notebook import audit_lots

        sealed, problems = audit_lots.seal_outside_runs(self._writer())
        done, lots = super().run(*arguments, **options), [one.record for one in sealed]
        shown = {"lot", "outcome", "summary", "reasons"}
        data = done | {
            "lots": [*(one.model_dump(mode="json", include=shown) for one in lots), *done["lots"]],
            "problems": [*problems, *done["problems"]],
        }
        lines = [
            *listed("Sealed:", (f"{one.lot} {one.outcome}: {one.summary}" for one in lots)),
            *listed("Not sealed:", problems),
            str(done),
        ]
        return Reply(data, lines, done.ok and not problems and all(one.result for one in sealed))
