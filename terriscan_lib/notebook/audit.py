"""What an audit notebook works with: one accepted commit to read, and its own run folder."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import JsonValue

from terriscan_lib.exports.replies import Reply
from terriscan_lib.exports.tables import to_csv
from terriscan_lib.model.briefs import AuditBrief, AuditResult
from terriscan_lib.model.calls import Budget, ModelSettings
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Go
from terriscan_lib.model.records import sha256
from terriscan_lib.notebook.context import FILES, Context
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git

if TYPE_CHECKING:
    import pandas as pd

    from terriscan_lib.agents.wrapper import Model


_RESERVED = {
    *FILES.values(),
    *(layout.ORDER, layout.RECORD, layout.NOTEBOOK, layout.CALLS, layout.DOSSIER),
    *(layout.REPORT_OF_AGENT, "source.ipynb", "log.txt", "refused.diff"),
}


def can_be_kept(name: str) -> bool:
    """Whether an audit may keep a file under this name: a plain one that no lot uses itself."""
    flat = re.fullmatch(r"\w[\w.-]{0,99}", name, re.ASCII)
    return bool(flat) and name.lower() not in _RESERVED


def _as_json(value: Any) -> Any:
    """Return a value as plain JSON, from numpy's numbers too. NaN becomes null, never zero."""
    try:
        text = json.dumps(value, default=lambda one: one.tolist())
    except (AttributeError, TypeError) as error:
        raise BadInput(f"an audit's figures must be JSON values: {error}") from None
    return json.loads(text, parse_constant=lambda _: None)


class Audit(Context[AuditBrief]):
    """One run of an audit notebook. It reads the study, and the runner seals what it finds.

    `root` is the study's folder, `commit` the accepted commit under audit, and `folder` the run
    folder.
    """

    _records = AuditBrief, AuditResult

    def __init__(self, brief: AuditBrief, root: Path, folder: Path, order: str) -> None:
        super().__init__(brief, root, folder, order)
        self.commit, self.git = brief.commit, Git(root)
        self.ledger = history.open_ledger(self.git, brief.commit)
        self._files: dict[str, str] = {}
        self._orders: list[dict[str, JsonValue]] = []

    @classmethod
    def open(cls, name: str, *, study: str = "", run_folder: str = "", order: str = "") -> Self:
        """Start the audit `name`, from the notebook's parameters of the same names.

        With no `order` it audits the last accepted commit. With no run folder it only explores,
        and leaves nothing behind.
        """

        def explore(root: Path) -> AuditBrief:
            fields = {"name": name, "commit": history.accepted(Git(root)).id}
            return AuditBrief.checked(fields, "The audit")

        audit = cls._open(study, run_folder, order, explore)
        if audit.brief.name != name:
            raise BadInput(f"{audit.brief.name}.ipynb must open the audit under its own name")
        return audit

    def keep(self, file_name: str, content: "pd.DataFrame | bytes") -> None:
        """Add a hashed file to the evidence. A table is kept as CSV, with its index if named."""
        if not can_be_kept(file_name):
            raise BadInput(f"{file_name} cannot be kept: give it a plain name of its own")
        if not isinstance(content, bytes):
            table = content.reset_index() if any(content.index.names) else content
            rows = table.astype(object).where(table.notna(), None).itertuples(index=False)
            content = to_csv([str(column) for column in table.columns], rows)
        layout.write_atomically(self.folder / file_name, content)
        self._files[file_name] = sha256(content)

    def go(self, *, web: bool = False, model: bool = False) -> Go | None:
        """Return the GO of a live run if it allows what is asked for, and otherwise None."""
        go = self.brief.go
        return go if go and (go.web or not web) and (go.model or not model) else None

    def model(self, role: str, settings: ModelSettings) -> "Model":
        """Return a model for a role, whose calls are kept with the audit.

        It is live only under a GO, and only at an address that the GO showed. Otherwise it replays
        the study's stored replies.
        """
        from terriscan_lib.agents.wrapper import Model

        go = self.go(model=True)
        shown = {(one.provider, one.base_url, one.key_variable) for one in self.brief.models}
        if go and (settings.provider, settings.base_url, settings.key_variable) not in shown:
            raise BadInput(
                f"the GO did not show {settings.base_url or settings.provider}, where "
                f"{settings.model} is; name it in data/settings.yaml, and give a new GO"
            )
        return Model(
            role,
            settings,
            self.folder / layout.CALLS,
            go.budget if go else Budget(calls=0),
            live=bool(go),
            earlier=sorted((self.root / layout.LOTS).glob(f"*/{layout.CALLS}")),
        )

    def order(self, request: Mapping[str, Any]) -> None:
        """Propose an order, with the fields of one in data/orders. It waits for a person."""
        from terriscan_lib.lots.planner import Request

        self._orders.append(Request.checked(request, "The proposed order").plain())

    def finish(self, passed: bool, summary: str, *, examined: int, **figures: Any) -> Reply:
        """Write the result record, and return the verdict to show. It is the last step.

        `examined` counts the things checked: an audit of none does not pass. `figures` are any JSON
        values to keep.
        """
        if taken := {"result", "lot"} & figures.keys():
            raise BadInput(f"a figure cannot be called {taken.pop()}")
        fields = {
            "name": self.brief.name,
            "commit": self.commit,
            "order": self._order,
            "passed": bool(passed and examined),
            "examined": int(examined),
            "summary": summary,
            "figures": _as_json(figures),
            "files": self._files,
            "orders": self._orders,
        }
        result = AuditResult.checked(fields, "The audit's result")
        self._finish(result)
        verdict = f"{result.result.capitalize()} ({result.examined:,} examined). {result.summary}"
        return Reply(result.plain(), verdict, ok=result.passed)
