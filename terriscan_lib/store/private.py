"""What is kept outside git: documents that no cell rests on yet, and the records that quote them.

The ledger names each by its hash, or holds a stand-in without the quoted words. A clone has the
names and the stand-ins, and not the bytes.
"""

import json
import os
from collections.abc import Container
from pathlib import Path

from terriscan_lib.model.calls import ModelCall
from terriscan_lib.model.decisions import Question, QuestionDetails
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Fiche, WithheldFigure
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, parse

PUBLIC_ONLY = "TERRISCAN_PUBLIC_ONLY"
"""An environment variable that hides private records from a notebook whose outputs are shared."""


def write(root: Path, path: str, data: bytes) -> None:
    """Write a file under the private folder, which tells git to ignore it."""
    if not (ignore := root / layout.PRIVATE / ".gitignore").exists():
        layout.write_atomically(ignore, b"*\n")
    layout.write_atomically(root / path, data)


def keep(root: Path, data: bytes, suffix: str = ".json") -> str:
    """Store bytes outside git, and give their hash."""
    write(root, layout.private(sha256(data), suffix), data)
    return sha256(data)


def _read(root: Path, digest: str | None, suffix: str = ".json") -> bytes | None:
    if digest is None or os.environ.get(PUBLIC_ONLY):
        return None
    file = root / layout.private(digest, suffix)
    data = file.read_bytes() if file.is_file() else None
    return data if data is not None and sha256(data) == digest else None


def whole(root: Path, question: Question) -> Question:
    """A question with its withheld rows put back. If this copy lacks them, `withheld` stays set."""
    if (data := _read(root, question.withheld)) is None:
        return question
    details = parse(QuestionDetails, data, layout.PRIVATE)
    # The stand-ins have the keys that their cells have today.
    rows = [row.at(shown.cells) for row, shown in zip(details.fiches, question.fiches, strict=True)]
    return question.replace(context=details.context, fiches=rows, withheld=None)


def lacks(root: Path, question: Question) -> bool:
    """Whether this copy is without the question's rows."""
    return whole(root, question).withheld is not None


def required(root: Path, question: Question) -> Question:
    """A question with its withheld rows put back. Raises BadInput if this copy lacks them."""
    if (restored := whole(root, question)).withheld:
        remedy = restored.context[-1]
        raise BadInput(f"This copy lacks the rows of question {restored.id}. {remedy}")
    return restored


def briefs(root: Path, ledger: Ledger) -> dict[str, str]:
    """The arbiter's advice by question, with the withheld words that this copy holds."""
    advice: dict[str, list[str]] = {}
    for report in ledger.briefs:
        text = _read(root, report.withheld, ".txt") or report.text.encode()
        advice.setdefault(report.question or "", []).append(text.decode())
    return {question: "\n".join(texts) for question, texts in advice.items()}


def as_held(ledger: Ledger, source: Source) -> Source:
    """A source as the study holds it before a cell rests on it: a new document is outside git."""
    if not source.kind.is_cited:
        return source
    return ledger.sources.by_key.get(source.key) or source.replace(in_git=False)


def outside_git(root: Path, ledger: Ledger, keys: Container[str]) -> dict[Source, bytes]:
    """The bytes of each registered document that has one of these keys and is not in git yet."""
    held = (source for source in ledger.sources.sources if not source.in_git and source.key in keys)
    return {source: document_bytes(root, source) for source in held}


def document_bytes(root: Path, source: Source) -> bytes:
    """The bytes of a document kept outside git. Raises BadInput if they are missing or changed."""
    if not (root / layout.parent(source)).is_file():
        raise BadInput(
            f"This copy lacks {source.file} (sha256 {source.sha256[:12]}), which is kept outside "
            "git. Get the file, and run `terriscan hunt FILE --producer NAME` here."
        )
    return layout.read_checked(root, layout.parent(source), source.sha256)


def figure_stand_in(fiche: Fiche) -> Fiche:
    """A VALUE fiche that says only which cell it is for and which document it is from."""
    if not fiche.quotes:
        return fiche
    named = WithheldFigure(source=fiche.source, item=fiche.item, parts=fiche.parts)
    named = named.replace(year=fiche.year, other_parts=fiche.other_parts)
    return Fiche(kind="VALUE", cells=fiche.cells, by=fiche.by, raw=fiche.raw, withheld=named)


def call_stand_in(whole: ModelCall) -> ModelCall:
    """A model call without its text: only the model, the tokens and the cost are kept."""
    wordless = {"sent": "", "reply": None, "tool_uses": (), "problem": None}
    return whole.replace(
        instructions="",
        prompt="",
        tries=[try_.replace(**wordless) for try_ in whole.tries],
        accepted=None,
        answer=None,
        failure=None,
        withheld=whole.file,
    )


def notebook_stand_in(executed: bytes, note: str) -> bytes:
    """An executed notebook with its code, and `note` in place of each cell's outputs."""
    fields = json.loads(executed)
    fields["metadata"].pop("widgets", None)
    for cell in fields["cells"]:
        if cell.get("outputs"):
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": note}]
    return canonical(fields)
