"""Where things lie in a study folder, and plain access to those files."""

import hashlib
import os
import re
import uuid
from pathlib import Path

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source

FORMAT = 1
MARKER = "terriscan.json"

JOURNAL = "outputs/journal.jsonl"
ADOPTED = "outputs/adopted"
CELLS = "outputs/cells"
DECISIONS = "outputs/decisions"
ENVELOPES = "envelopes"
LOTS = "outputs/lots"
PINNED = "outputs/pinned"
QUESTIONS = "outputs/questions"
SENTINELS = "outputs/sentinels.json"
SOURCES = "outputs/sources.json"
TABLES = "outputs/tables"
LEDGER = (
    MARKER,
    ".gitattributes",
    JOURNAL,
    ADOPTED,
    CELLS,
    DECISIONS,
    ENVELOPES,
    LOTS,
    PINNED,
    QUESTIONS,
    SENTINELS,
    SOURCES,
    TABLES,
)
"""Only an accepted lot changes these. Everything else in a study is the researcher's own."""

# Outside git.
PARENTS = "outputs/parents"
PRIVATE = "outputs/private"
"""Records that quote a document which is not in git."""
PRIVATE_CALLS = f"{PRIVATE}/calls"
RUNS = "outputs/runs"
REPORT = "outputs/report"
AUTOPSY = "outputs/autopsy"
STATE = ".terriscan"
INDEX = f"{STATE}/index"
STOP = f"{STATE}/stop"
SPOOL = f"{STATE}/calls"
"""A night's calls as they are made, so that a crash loses no paid reply and no spending."""

# In a run folder, and then in the lot's folder.
ORDER = "order.yaml"
RECORD = "record.json"
BRIEF = "brief.json"
RESULT = "result.json"
ZONAL_TABLE = "table.csv"
HUNT_BRIEF = "hunt.json"
HUNT_RESULT = "haul.json"
AUDIT_BRIEF = "audit-brief.json"
AUDIT_RESULT = "audit.json"
SNAPSHOTS = "snapshots"
CALLS = "calls"
DOSSIER = "dossier.json"
REPORT_OF_AGENT = "report.json"
REQUEST = "request.json"
NOTEBOOK = "notebook.ipynb"
REPLAY = "replay.json"
WINDOWS = "windows"
WITHHELD = "withheld.txt"


def in_ledger(path: str) -> bool:
    """Whether a path is one that only an accepted lot may change."""
    return any(path == part or path.startswith(f"{part}/") for part in LEDGER)


def is_derived(path: str) -> bool:
    """Whether a ledger file only follows from the cells, and is made again by each lot."""
    return path == SENTINELS or path.startswith(f"{TABLES}/")


def cell(city: str, indicator: str) -> str:
    """The path of a cell's file. Like every path here, it starts at the study's root."""
    return f"{CELLS}/{city}/{indicator}.json"


def cell_key(path: str) -> tuple[str, str] | None:
    """The city and indicator of a cell's file, or None for any other path."""
    match = re.fullmatch(rf"{CELLS}/([A-Z0-9_]+)/([A-Z]+-[A-Z]+\d+)\.json", path)
    return (match[1], match[2]) if match else None


def table(city: str) -> str:
    """The path of a city's table of cells."""
    return f"{TABLES}/{city}.csv"


def envelope_register(city: str) -> str:
    """The path of the list of a city's envelopes."""
    return f"{ENVELOPES}/{city}/register.json"


def register_city(path: str) -> str | None:
    """The city whose list of envelopes is at this path, or None for any other path."""
    match = re.fullmatch(rf"{ENVELOPES}/([A-Z0-9_]+)/register\.json", path)
    return match[1] if match else None


def adopted(name: str) -> str:
    """The path of the adopted "registry", "panel", "charter", "methods" or "producers"."""
    return f"{ADOPTED}/{name}.json"


def lot(serial: str, name: str) -> str:
    """The path of a file in a lot's folder."""
    return f"{LOTS}/{serial}/{name}"


def decision(serial: str) -> str:
    """The path of a decision."""
    return f"{DECISIONS}/{serial}.json"


def question(serial: str) -> str:
    """The path of a question."""
    return f"{QUESTIONS}/{serial}.json"


def window(digest: str, suffix: str) -> str:
    """The path of a window in a notebook's run folder."""
    return f"{WINDOWS}/{digest}{suffix}"


def pinned(digest: str, suffix: str = ".json") -> str:
    """The path of the bytes with this hash, in git."""
    return f"{PINNED}/{digest[:2]}/{digest}{suffix}"


def private(digest: str, suffix: str = ".json") -> str:
    """The path of the bytes with this hash, outside git."""
    return f"{PRIVATE}/{digest}{suffix}"


def stored_calls(root: Path) -> list[Path]:
    """The folders that hold the model calls of earlier lots."""
    return [*sorted((root / LOTS).glob(f"*/{CALLS}")), root / PRIVATE_CALLS]


def parent(source: Source) -> str:
    """The path of a source's whole file, from which windows are cut."""
    if source.in_git:
        return pinned(source.sha256, source.suffix)
    return f"{PARENTS}/{source.sha256}{source.suffix}"


def find_root(start: Path | None = None) -> Path:
    """The study that holds this folder. By default, TERRISCAN_STUDY or the working directory."""
    folder = (start or Path(os.environ.get("TERRISCAN_STUDY", "."))).expanduser().resolve()
    for candidate in (folder, *folder.parents):
        if folder.is_dir() and (candidate / MARKER).is_file():
            return candidate
    raise BadInput(
        f"{folder} is not in a study: no {MARKER} was found. "
        "Name one with -C DIR, or make one with `terriscan start DIR`."
    )


def file_hash(path: Path) -> str:
    """The SHA-256 hash of a file, which is read in pieces."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def read_checked(root: Path, path: str, digest: str) -> bytes:
    """The bytes of a working file. Raises BadInput unless they have this hash."""
    data = (root / path).read_bytes()
    if sha256(data) != digest:
        raise BadInput(f"{path} no longer has the hash {digest}; run `terriscan verify`")
    return data


def checked_parent(root: Path, source: Source) -> Path:
    """The whole file of a source. Raises BadInput if it is missing or has changed."""
    path = root / parent(source)
    if not path.is_file():
        raise BadInput(f"{source.file} is not in this copy; add it with `terriscan source add`")
    if file_hash(path) != source.sha256:
        raise BadInput(f"{parent(source)} ({source.file}) has changed; run `terriscan verify`")
    return path


def write_atomically(path: Path, data: bytes, *, durably: bool = False) -> None:
    """Write a file so that a crash leaves the old bytes or the new, never a part.

    With `durably`, that holds after a power cut too.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex[:12]}.partial")
    try:
        with partial.open("wb") as stream:
            stream.write(data)
            if durably:
                stream.flush()
                os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def is_executed(path: str) -> bool:
    """Whether a path is that of a lot's executed notebook."""
    return path.startswith(f"{LOTS}/") and path.endswith(".ipynb")
