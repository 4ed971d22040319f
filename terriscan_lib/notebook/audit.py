"""What an audit notebook works with: one accepted commit to read, and its own run folder."""

import json
import re
import tempfile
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
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import parse

if TYPE_CHECKING:
    import pandas as pd

    from terriscan_lib.agents.wrapper import Model


_RESERVED = {
    *(
        layout.AUDIT_BRIEF,
        layout.AUDIT_RESULT,
        layout.ORDER,
        layout.RECORD,
        layout.BRIEF,
        layout.RESULT,
        layout.HUNT_RESULT,
    ),
    *(layout.NOTEBOOK, layout.CALLS, "source.ipynb", "parameters.yaml", "log.txt"),
    *("report.json", "dossier.json", "refused.diff"),
}


def can_be_kept(name: str) -> bool:
    flat = re.fullmatch(r"\w[\w.-]{0,99}", name, re.ASCII)
    return bool(flat) and name.lower() not in _RESERVED


def _as_json(value: Any) -> Any:
    """Plain JSON, from numpy's numbers too. What is not a number becomes null, never zero."""
    try:
        text = json.dumps(value, default=lambda one: one.tolist())
    except (AttributeError, TypeError) as error:
        raise BadInput(f"an audit's figures must be JSON values: {error}") from None
    return json.loads(text, parse_constant=lambda _: None)


class Audit:
    """One run of an audit. It reads the study and changes nothing; the runner seals its folder."""

    def __init__(self, brief: AuditBrief, root: Path, folder: Path, order: str) -> None:
        self.root, self.folder, self.commit, self.git = root, folder, brief.commit, Git(root)
        self.ledger = history.open_ledger(self.git, brief.commit)
        self._brief, self._order = brief, order
        self._files: dict[str, str] = {}
        self._orders: list[dict[str, JsonValue]] = []
        self._scratch: object = None

    @classmethod
    def open(cls, name: str, *, study: str = "", run_folder: str = "", order: str = "") -> Self:
        """Start a run. With no run folder it only explores, and leaves nothing behind."""
        root = layout.find_root(Path(study) if study else None)
        scratch = None if run_folder else tempfile.TemporaryDirectory(prefix="terriscan-")
        folder = Path(scratch.name if scratch else run_folder).resolve()
        if order and (folder / layout.AUDIT_BRIEF).is_file():
            brief = parse(
                AuditBrief, (folder / layout.AUDIT_BRIEF).read_bytes(), layout.AUDIT_BRIEF
            )
            if brief.name != name:
                raise BadInput(f"{brief.name}.ipynb must open the audit under its own name")
        elif order:
            raise BadInput("leave `order` empty: only `terriscan audit` sets it")
        else:
            commit = history.accepted(Git(root)).id
            brief = AuditBrief.checked({"name": name, "commit": commit}, "The audit")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / layout.AUDIT_RESULT).unlink(missing_ok=True)
        audit = cls(brief, root, folder, order)
        audit._scratch = scratch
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
        """The GO of a live run, if it allows what is asked for."""
        go = self._brief.go
        return go if go and (go.web or not web) and (go.model or not model) else None

    def model(self, role: str, settings: ModelSettings) -> "Model":
        """A recorded model. It is live only under a GO, and only at an address that the GO showed.

        Otherwise it replays the study's stored replies.
        """
        from terriscan_lib.agents.wrapper import Model

        go = self.go(model=True)
        shown = {(one.provider, one.base_url, one.key_variable) for one in self._brief.models}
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
        """Write the result record, and show the verdict. An audit of nothing does not pass."""
        if taken := {"result", "lot"} & figures.keys():
            raise BadInput(f"a figure cannot be called {taken.pop()}")
        fields = {
            "name": self._brief.name,
            "commit": self.commit,
            "order": self._order,
            "passed": bool(passed and examined),
            "examined": int(examined),
            "summary": summary,
            "figures": _as_json(figures),
            "files": self._files,
            "orders": self._orders,
        }
        found = AuditResult.checked(fields, "The audit's result")
        layout.write_atomically(self.folder / layout.AUDIT_RESULT, found.to_bytes())
        verdict = f"{found.result.capitalize()} ({found.examined:,} examined). {found.summary}"
        return Reply(found.plain(), verdict, ok=found.passed)
