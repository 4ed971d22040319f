"""The rules that an evaluation's notebook runs under.

    audit = Audit.open("ablation", study=study, run_folder=run_folder, order=order)
    evaluation = Evaluation.open(audit, "ablation", {"seed": seed, "lots": lots})
    ...
    evaluation.finish(
        passed, summary, population=40,
        outcomes={"caught": 35, "missed": 2}, excluded={"not replayable": 3}, **figures,
    )

`open` takes every parameter of the notebook but `study`, `run_folder` and `order`, and compares
them with the protocol, if one was committed. `finish` stands in for `audit.finish`. It refuses
totals that do not reconcile, applies the protocol's failure criteria, and labels the run.
To compare set-ups, see `statistics.compare`.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from terriscan_lib.audit import protocols, run_index
from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.audits import Evaluated, Protocol, Seal, Trial
from terriscan_lib.model.errors import BadInput, Stopped, TerriScanError
from terriscan_lib.notebook.audit import Audit, _as_json
from terriscan_lib.store import layout

if TYPE_CHECKING:
    import pandas as pd


class Evaluation:
    """One run. `labels` says why it is exploratory, and is empty for a confirmatory one."""

    def __init__(self, audit: Audit, trial: Trial, protocol: Protocol | None) -> None:
        self.audit, self.trial, self.protocol = audit, trial, protocol
        self.labels, self.blind = run_index.standing(
            audit.ledger, trial, run_index.index(audit.ledger)
        )

    @classmethod
    def open(
        cls,
        audit: Audit,
        name: Evaluated,
        configuration: Mapping[str, Any],
        *,
        seal: Seal | None = None,
        rescores: str = "",
        begun: str = "",
    ) -> Self:
        """Start a run under the latest protocol for this audit and this sealed question set.

        `rescores` is the lot whose material is scored again. `begun` is the lot that began the
        work, such as a sample's draw: a protocol that came after it does not count.
        """
        if not 0 < configuration.get("margin", 0.5) < 1:
            raise BadInput("The margin is a share between 0 and 1, such as 0.1")
        if seal and (problem := protocols.overcorrected(audit.ledger, seal)):
            raise Stopped(
                f"{problem} Run `terriscan protocol FILE` again, which puts the question in the "
                "inbox, and decide it."
            )
        lots = [entry.lot for entry in audit.ledger.journal]
        in_time = set(lots[: lots.index(begun)] if begun else lots)
        lot, protocol = None, None
        for when, one in protocols.committed(audit.ledger).items():
            if one.audit == name and when in in_time and (not one.seal or one.seal.overlaps(seal)):
                lot, protocol = when, one
        departed = protocols.departures(protocol, audit.root, configuration) if protocol else []
        if protocol and protocol.seal and seal and seal.answers.keys() - protocol.seal.answers:
            departed.append("the questions")
        trial = Trial(
            protocol=lot, departures=tuple(departed), seal=seal, rescores=rescores or None
        )
        evaluation = cls(audit, trial, protocol)
        if not (
            (audit.folder / layout.AUDIT_BRIEF).exists()
            or audit.folder.parent == audit.root / layout.RUNS
        ):
            if protocol and protocol.seal and not evaluation.blind:
                raise Stopped(
                    f"These questions are held out by lot {lot}, and this run would leave no "
                    f"record. Run them once with `terriscan audit {name}`."
                )
            evaluation.labels.append("not recorded")
        return evaluation

    @property
    def disposition(self) -> str:
        return f"Exploratory ({'; '.join(self.labels)})" if self.labels else "Confirmatory"

    def __repr__(self) -> str:
        predictions = self.protocol.predictions if self.protocol else ()
        told = (f"Protocol {self.trial.protocol} predicts: {text}" for text in predictions)
        return "\n".join([f"{self.disposition}.", *told])

    def seal(self, file_name: str, content: "pd.DataFrame | bytes") -> str:
        """Keep answers before the key is read, and give their hash. They cannot change again."""
        if file_name in self.trial.sealed:
            raise TerriScanError(f"{file_name} is already sealed; start a new run")
        self.audit.keep(file_name, content)
        digest = layout.file_hash(self.audit.folder / file_name)
        self.trial = self.trial.replace(sealed=self.trial.sealed | {file_name: digest})
        return digest

    def finish(
        self,
        passed: bool,
        summary: str,
        *,
        population: int,
        outcomes: Mapping[str, int],
        excluded: Mapping[str, int] | None = None,
        **figures: Any,
    ) -> Reply:
        """Write the result. Each member of the population has one outcome or one exclusion."""
        scored = {name: int(count) for name, count in outcomes.items()}
        left = {name: int(count) for name, count in (excluded or {}).items()}
        examined = sum(scored.values())
        if examined + sum(left.values()) != population or min(
            [0, *scored.values(), *left.values()]
        ):
            raise TerriScanError(
                f"The totals do not reconcile: the population is {population}, with the outcomes "
                f"{scored} and the exclusions {left}"
            )
        for name, digest in self.trial.sealed.items():
            if layout.file_hash(self.audit.folder / name) != digest:
                raise TerriScanError(f"{name} changed after it was sealed")
        figures |= {"population": int(population), "outcomes": scored, "excluded": left}
        criteria = self.protocol.fails_if if self.protocol and examined else ()
        plain = _as_json(figures | {"examined": examined})
        failures = [text for one in criteria if (text := one.failure(plain))]
        told = [summary]
        if any(left.values()):
            told.append(f"Excluded: {', '.join(f'{n} {why}' for why, n in left.items() if n)}.")
        told += [f"It fails protocol {self.trial.protocol}: {text}." for text in failures]
        finding = " ".join(told)
        if examined:
            told.append(f"{self.disposition}.")
        if blind := self.blind:
            gone = ", withdrawn" * bool(blind.withdrawn)
            told.append(f"The blind result (lot {blind.lot}{gone}): {blind.summary}")
        self.audit.keep(run_index.TRIAL, self.trial.to_bytes())
        return self.audit.finish(
            passed and not failures,
            " ".join(told),
            examined=examined,
            finding=finding,
            disposition="exploratory" if self.labels else "confirmatory",
            labels=self.labels,
            protocol=self.trial.protocol,
            failures=failures,
            blind=blind and blind.plain(),
            **figures,
        )
