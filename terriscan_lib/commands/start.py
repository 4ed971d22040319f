"""`start` and `init`: making a new study from the starter."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from terriscan_lib.commands import adopt
from terriscan_lib.commands.options import Argument, Option, command
from terriscan_lib.commands.report import report
from terriscan_lib.commands.run import run
from terriscan_lib.commands.status import status
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.cities import Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.orders import Methods
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.model.sources import Source, SourceRegister
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.writer import Progress, Writer

NewFolder = Annotated[str | Path, Argument("The study's folder.", "DIR")]
_OUTSIDE_GIT = (layout.STATE, layout.PARENTS, layout.RUNS, layout.REPORT, layout.AUTOPSY)
_PLUMBING = {
    layout.MARKER: canonical({"format": layout.FORMAT}),
    ".gitattributes": b"# Hashes cover stored bytes, so line ends are never rewritten.\n* -text\n",
    ".gitignore": "".join(
        f"{line}\n"
        for line in (*(f"/{path}/" for path in _OUTSIDE_GIT), ".ipynb_checkpoints/", ".DS_Store")
    ).encode(),
}


@command("start")
def start(path: NewFolder, *, progress: Progress) -> Reply:
    """Create the starter study if it is absent, run it offline and write its report."""
    from terriscan_lib.notebook.methods import replay

    root = Path(path).expanduser().resolve()
    if _is_study(root):
        if (root / layout.MARKER).exists():
            StudyFolder(root)._check_format()
        with Writer(Git(root), progress, replay).locked():
            pass  # taking the lock finishes an `init` that was cut short after its commit
    else:
        init(root, progress=progress)
    study = StudyFolder(root, progress=progress)
    ran, written = run(study), report(study)
    if not ran.ok:
        raise BadInput(str(ran))
    counts, hint = status(study), f"Next: terriscan -C {path} show BOUA distance_to_capital"
    return Reply(counts | {"report": written["path"]}, [str(counts), str(written), hint])


@command("init")
def init(
    path: NewFolder,
    *,
    empty: Annotated[bool, Option("Keep the starter's indicators, but not its cities.")] = False,
    progress: Progress,
) -> Reply:
    """Create a study without running anything."""
    from terriscan_lib.lots import decisions
    from terriscan_lib.notebook.methods import replay

    root = Path(path).expanduser().resolve()
    files = _PLUMBING | _starter_files(empty)
    _check_free(root, files)
    draft = drafts.read_all(drafts.starter())
    draft = replace(draft, panel=Panel()) if empty else draft
    source, table = _gazetteer()

    (root / layout.STATE).mkdir(parents=True, exist_ok=True)
    writer = Writer(Git(root), progress, replay)
    writer.git.run(
        "init", "--quiet", "--initial-branch=main", "--object-format=sha1", "--template="
    )
    with writer.locked():
        summary = "Found an empty study" if empty else "Found the starter study"
        candidate = decisions.begin(
            writer, "found", summary, files=["*"], grants=adopt.grants(draft)
        )
        candidate.changes |= files | adopt.ledger_files(draft, Methods(), candidate.order.id)
        candidate.changes[layout.SOURCES] = SourceRegister(sources=(source,)).to_bytes()
        candidate.pin(table, source.suffix)
        decisions.apply(writer, candidate)
        writer.install_hooks()
    return Reply({"path": str(root)}, f"Made the study {root}")


def _is_study(root: Path) -> bool:
    """Whether a folder is a study. An `init` cut short before its commit leaves none."""
    has_commit = (root / ".git").exists() and Git(root).ask("rev-parse", "--verify", "HEAD")
    return (root / layout.MARKER).exists() or bool(has_commit and (root / layout.STATE).exists())


def _check_free(root: Path, files: dict[str, bytes]) -> None:
    """Refuse a folder where a new study would overwrite something."""
    if _is_study(root):
        raise BadInput(f"{root} is already a study")
    if root.exists() and not root.is_dir():
        raise BadInput(f"{root} is a file; a study needs a folder")
    taken = [path for path in (*files, *layout.LEDGER) if (root / path).exists()]
    if (root / ".git").exists() and not (root / layout.STATE).exists():
        taken.insert(0, ".git")
    if taken:
        raise BadInput(f"{root} already holds {taken[0]}; choose a new or empty folder")


def _starter_files(empty: bool) -> dict[str, bytes]:
    starter, files = drafts.starter(), {}
    for folder in ("data", "notebooks", *(() if empty else (layout.ENVELOPES,))):
        for file in sorted((starter / folder).rglob("*")):
            path = file.relative_to(starter).as_posix()
            # The audits' companion modules stay in the release, from which they are imported.
            if file.is_file() and "/." not in path and file.suffix not in (".py", ".pyc"):
                files[path] = file.read_bytes()
    if empty:
        files[drafts.PANEL] = b"".join(files[drafts.PANEL].partition(b"\ncities:\n")[:2])
    return files


def _gazetteer() -> tuple[Source, bytes]:
    """The table of towns that every study begins with, and its record as a source."""
    from terriscan_lib.measure import gazetteer

    table, edition = gazetteer.packaged()
    source = Source(
        sha256=sha256(table),
        size=len(table),
        file="geonames_towns.csv",
        suffix=".csv",
        role="gazetteer",
        producer="GeoNames",
        product=edition,
        url="https://www.geonames.org/",
        licence="CC BY 4.0",
        in_git=True,
    )
    return source, table
