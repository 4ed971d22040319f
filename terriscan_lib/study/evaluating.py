"""Protocols, and the index of evaluation runs."""

import json
import shlex
from pathlib import Path

from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.errors import BadInput
from terriscan_lib.study.reading import Reading


class Evaluating(Reading):
    def protocol(self, file: str | Path) -> Reply:
        """Commit an evaluation's protocol before it is run, and seal its question set."""
        from terriscan_lib.audit import evaluation
        from terriscan_lib.notebook import audit_lots

        protocol, writer = (
            evaluation.read_protocol(self.path, Path(file).expanduser()),
            self._writer(),
        )
        with writer.turn():
            lot = evaluation.commit_protocol(writer, protocol)
        usual = audit_lots.defaults(audit_lots.notebook_source(self.path, protocol.audit))
        given = {key: one for key, one in protocol.configuration.items() if one != usual[key]}
        sealed = len(protocol.seal.answers) if protocol.seal else 0
        words = (one if isinstance(one, str) else json.dumps(one) for one in given.values())
        flags = [word for pair in zip(given, words, strict=True) for word in ("-p", *pair)]
        lines = [
            f"Protocol {lot} is committed.{f' {sealed} questions are sealed.' * bool(sealed)}",
            f"Run it once: {shlex.join(['terriscan', 'audit', protocol.audit, *flags])}",
        ]
        data = {"lot": lot, "audit": protocol.audit, "parameters": given, "sealed": sealed}
        return Reply(data, lines)

    def evaluations(self, *, withdraw: str = "", reason: str = "") -> Reply:
        """Every run of an evaluation, with its disposition. `withdraw` names a run's lot."""
        from terriscan_lib.audit import evaluation

        if withdraw:
            writer = self._writer()
            with writer.turn():
                evaluation.withdraw_run(writer, str(withdraw), reason)
        elif reason:
            raise BadInput("A reason goes with --withdraw LOT")
        runs, lines = evaluation.runs(self._ledger), []
        for run in runs:
            why = "; ".join(filter(None, [run.withdrawn, *run.labels]))
            result = f", {run.result.result}" if run.result else ""
            lines += [f"{run.lot} {run.audit}{result}: {run.disposition}{f' ({why})' * bool(why)}"]
            lines += [f"  {run.summary}"]
            lines += [f"  Blind, in lot {run.blind.lot}: {run.blind.summary}"] if run.blind else []
        return Reply(
            {"runs": [run.plain() for run in runs]}, lines or "No evaluation has been run."
        )
