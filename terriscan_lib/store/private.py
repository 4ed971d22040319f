"""What is kept outside git: documents that nothing rests on yet, and the records that quote them.

The ledger names each by its hash. A clone has the names, and not the bytes.
"""

import os
from collections.abc import Container
from pathlib import Path

from terriscan_lib.model.decisions import Question, QuestionDetails
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, parse

PUBLIC_ONLY = "TERRISCAN_PUBLIC_ONLY"
"""Set for a notebook whose outputs are committed or published, so that it shows none of this."""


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
    """A question with its withheld rows. If this copy lacks them, `withheld` stays set."""
    if (data := _read(root, question.withheld)) is None:
        return question
    details = parse(QuestionDetails, data, layout.PRIVATE)
    return question.replace(context=details.context, fiches=details.fiches, withheld=None)


def lacks(root: Path, question: Question) -> bool:
    """Whether this copy is without the question's rows."""
    return whole(root, question).withheld is not None


def required(root: Path, question: Question) -> Question:
    """A question with its withheld rows, or else an error that says how to get them."""
    if (found := whole(root, question)).withheld:
        raise BadInput(f"This copy lacks the rows of question {found.id}. {found.context[-1]}")
    return found


def briefs(root: Path, ledger: Ledger) -> dict[str, str]:
    """The arbiter's advice by question, with the withheld words that this copy holds."""
    return {
        question: (_read(root, report.withheld, ".txt") or report.text.encode()).decode()
        for question, report in ledger.briefs.items()
    }


def as_held(ledger: Ledger, source: Source) -> Source:
    """A source as the study would hold it with nothing resting on it. A document is outside git."""
    if source.role != "document":
        return source
    return ledger.sources.by_key.get(source.key) or source.replace(in_git=False)


def outside_git(root: Path, ledger: Ledger, keys: Container[str]) -> dict[Source, bytes]:
    """Those of these registered documents that are not in git yet, with their bytes."""
    held = (one for one in ledger.sources.sources if not one.in_git and one.key in keys)
    return {one: document_bytes(root, one) for one in held}


def document_bytes(root: Path, source: Source) -> bytes:
    """A document that is kept outside git."""
    if not (root / layout.parent(source)).is_file():
        raise BadInput(
            f"This copy lacks {source.file} (sha256 {source.sha256[:12]}), which is kept outside "
            "git. Get the file, and run `terriscan hunt` on it here."
        )
    return layout.read_checked(root, layout.parent(source), source.sha256)
