"""`export`, `tag`, `diff` and `bundle`: taking results out of a study, and naming its versions."""

import itertools
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated

from terriscan_lib.commands import adopt
from terriscan_lib.commands.hints import quoted
from terriscan_lib.commands.options import (
    Argument,
    Names,
    OnlyIndicators,
    Option,
    Reason,
    command,
    documented,
    many,
)
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.commands.verify import verdicts_reply
from terriscan_lib.exports import versions
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.gates import rereading
from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.errors import BadInput, Stopped, TerriScanError
from terriscan_lib.model.journal import Finding, Verdict
from terriscan_lib.model.sources import Source
from terriscan_lib.store import history, layout, remote
from terriscan_lib.store.ledger import Ledger, check_format
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

_RESULTS = ("matrix", "scoring", "context", "sources")
# For each format: how many tables can be chosen for it, and which it holds unless told otherwise.
_FORMATS: dict[str, tuple[int | None, tuple[str, ...]]] = {
    ".csv": (1, ("matrix",)),
    ".parquet": (1, ("matrix",)),
    ".xlsx": (None, _RESULTS),
    ".gpkg": (None, _RESULTS),
    ".docx": (0, ("comparison",)),
    ".nc": (0, ("matrix",)),
    ".tex": (0, ("matrix",)),
    ".svg": (0, ("matrix",)),
    ".pdf": (0, ("matrix",)),
    ".bib": (0, ("sources",)),
}
_FOR_A_THESIS = {"comparison": (".docx", ".tex", ".xlsx"), "methods": (".docx", ".tex")}
_NEED_GIT = ("V4", "V9")


@command("export")
def export(
    study: StudyFolder,
    file: Annotated[str | Path, Argument(f"The file to write: {', '.join(_FORMATS)}.")],
    *,
    table: Annotated[
        Names,
        Option(
            "comparison or methods, for a thesis; or matrix, series, scoring, context, epochs, "
            "sources, registry or panel.",
            "NAME",
        ),
    ] = (),
    indicator: OnlyIndicators = (),
    city: Annotated[Names, Option("For a thesis: only this city. By default, all.", "CODE")] = (),
    language: Annotated[str, Option("For a thesis: its language.", "en|fr|es|pt")] = "en",
    epochs: Annotated[bool, Option("Include every dated measurement and earlier value.")] = False,
    at: Annotated[str, Option("Export the study as it was at this tag or lot.", "TAG")] = "",
) -> Reply:
    """Write tables, references or a figure, in the format that the file's extension names.

    Only .xlsx and .gpkg hold several tables.
    """
    path = outside_ledger(file)
    if path.is_dir():
        raise BadInput(f"{file} is a folder; name a file, such as matrix.csv")
    names = _tables(path, [name.strip().lower() for name in many(table)], epochs)
    commit, matrix = _version(study, at)
    codes = [matrix.ledger.registry.find(name).code for name in many(indicator)]
    if names[0] in _FOR_A_THESIS:
        return _for_a_thesis(path, matrix, commit, names[0], many(city), codes, language)
    if many(city) or language != "en":
        raise BadInput("Cities and a language are chosen only for the comparison and the methods")
    data, counts = _content(path.suffix.lower(), matrix, commit, names, codes)
    write(path, data)
    rows = ", ".join(f"{name} {count:,}" for name, count in counts.items())
    facts = {"path": str(path), "rows": counts[names[0]], "tables": counts, "commit": commit}
    return Reply(facts, f"Wrote {path} (rows: {rows})")


def write(path: Path, data: bytes) -> None:
    """Write a result whole or not at all. Raises BadInput if it cannot be written."""
    try:
        layout.write_atomically(path, data)
    except OSError as error:
        raise BadInput(
            f"{path} cannot be written ({error.strerror}). Is it open in another program?"
        ) from None


def outside_ledger(target: str | Path) -> Path:
    """The absolute path of a file to write, unless it lies among any study's own records."""
    path = Path(target).expanduser().resolve()
    for root in path.parents:
        inner = path.relative_to(root).as_posix().lower()  # Windows and macOS ignore letter case
        kept = layout.in_ledger(inner) or inner.split("/")[0] in (".git", layout.STATE)
        if kept and (root / layout.MARKER).is_file():
            raise BadInput(f"{target} is inside the ledger; choose another folder")
    return path


def _tables(file: Path, asked: list[str], epochs: bool) -> Sequence[str]:
    """The tables to write: those asked for, if the format can hold them, or else its usual ones."""
    if file.suffix.lower() not in _FORMATS:
        raise BadInput(f"{file.name}: the extension must be one of {', '.join(_FORMATS)}")
    most, usual = _FORMATS[file.suffix.lower()]
    if epochs:
        asked = [*(asked or (usual if most is None else ())), "epochs"]
    names = tuple(dict.fromkeys(asked))
    for name in _FOR_A_THESIS.keys() & names:
        if len(names) > 1 or file.suffix.lower() not in _FOR_A_THESIS[name]:
            kinds = ", ".join(_FOR_A_THESIS[name])
            raise BadInput(f"{file.name}: the {name} table takes a file of its own ({kinds})")
        return names
    if (file.suffix.lower(), names) == (".nc", ("series",)):
        return names
    if most is not None and len(names) > most and names != usual:
        holds = "one table" if most else f"the {usual[0]} only"
        raise BadInput(f"{file.name}: this format holds {holds}; .xlsx holds any")
    return names or usual


def _for_a_thesis(
    path: Path,
    matrix: Matrix,
    commit: str,
    name: str,
    cities: Sequence[str],
    codes: Sequence[str],
    language: str,
) -> Reply:
    """Write the comparison or the methods. LaTeX comes with a .bib file of the same name."""
    from terriscan_lib.exports import thesis
    from terriscan_lib.exports.thesis import latex, word, workbook
    from terriscan_lib.languages.words import Words

    document = thesis.document(matrix, name, cities, codes, Words(language))
    writer = {".docx": word.write, ".tex": latex.write, ".xlsx": workbook.write}
    files, bib = {path: writer[path.suffix.lower()](document)}, None
    if path.suffix.lower() == ".tex":
        bib = path.with_suffix(".bib")
        if bib.is_file() and not bib.read_bytes().startswith(latex.SIGNATURE.encode()):
            raise BadInput(f"Its references would replace your own {bib.name}; choose another name")
        files[bib] = latex.bibliography(document)
    for target, data in files.items():
        write(target, data)
    rows = max(len(grid.rows) for grid in document.grids)
    facts = {"path": str(path), "rows": rows, "tables": {name: rows}, "commit": commit}
    return Reply(facts | {"bib": bib and str(bib)}, f"Wrote {' and '.join(map(str, files))}")


def _content(
    suffix: str, matrix: Matrix, commit: str, names: Sequence[str], codes: Sequence[str]
) -> tuple[bytes, dict[str, int]]:
    """A file's bytes, and the number of rows in each of its tables."""
    from terriscan_lib.exports import formats, tables, xlsx

    last = matrix.ledger.last_entry
    assert last
    if suffix == ".xlsx":
        book = xlsx.Book(datetime.fromisoformat(last.at))
        counts = {name: book.add_table(name, tables.stream(matrix, name, codes)) for name in names}
        return book.to_bytes(), counts
    if suffix == ".csv":
        (columns, rows), counter = tables.stream(matrix, names[0], codes), itertools.count()
        counted = (row for row, _ in zip(rows, counter, strict=False))
        # The registry and the panel are edited in a spreadsheet; programs read the others.
        data = formats.csv((columns, counted), marked=names[0] in ("registry", "panel"))
        return data, {names[0]: next(counter)}
    made = {name: tables.table(matrix, name, codes) for name in names}
    first = made[names[0]]
    if suffix == ".parquet":
        data = formats.parquet(first)
    elif suffix == ".gpkg":
        data = formats.geopackage(matrix, codes, made, datetime.fromisoformat(last.at))
    elif suffix == ".bib":
        data = formats.bibliography(tables.used_sources(matrix, codes))
    elif not first.rows and names[0] == "series":
        raise BadInput("There is no value to write yet; `terriscan run` measures them")
    elif not first.rows:
        raise BadInput("The study has no cities yet; add one with `terriscan city add`")
    elif suffix == ".nc":
        data = formats.netcdf(matrix, codes, years=names[0] == "series")
    elif suffix == ".tex":
        valued = {*codes, *(row["indicator"] for row in first.rows if row["value"] is not None)}
        first.rows[:] = [row for row in first.rows if row["indicator"] in valued]
        data = formats.latex(matrix, first.rows, commit)
    else:
        from terriscan_lib.figures import findings

        data = findings.exported(matrix, codes, first.rows, suffix[1:])
    return data, {name: len(table.rows) for name, table in made.items()}


# Versions


@command("tag")
def tag(
    study: StudyFolder,
    name: Annotated[str, Argument("A name, such as chapter-3. By default, list the tags.")] = "",
) -> Reply:
    """Give the study as it stands a permanent name, or list those names."""
    if not name:
        tags = versions.tags(study._git)
        lines = [f"{commit[:12]}  {tag}" for tag, commit in tags.items()]
        return Reply({"tags": tags}, lines or "No tags yet; `terriscan tag NAME` makes one.")
    commit = study._current()[0]
    versions.tag(study._git, name, commit)
    if remote.name(study._git) and not study._at:
        study._writer().push(name)
    text = f"{name} is commit {commit[:12]}. `terriscan export FILE --at {quoted(name)}` reads it."
    return Reply({"tag": name, "commit": commit}, text)


@command("diff")
def diff(
    study: StudyFolder,
    first: Annotated[str, Argument("The earlier version: a tag or a lot.")],
    second: Annotated[str, Argument("The later version. By default, the present.")] = "",
) -> Reply:
    """Explain what changed between two versions of the study, and why."""
    before, after = _version(study, first)[1], _version(study, second)[1]
    later = adopt.as_drafts(after.ledger, after.ledger.panel, after.ledger.registry)
    names = (first, second or "now")
    return versions.difference(before, after, names, adopt.edits(before.ledger, later))


def _version(study: StudyFolder, name: str) -> tuple[str, Matrix]:
    """The commit and the matrix at a tag or lot. With no name, those of the study as opened."""
    if not (name or study._at):
        return study._current()
    commit = versions.resolve(study._git, name) if name else study._current()[0]
    return commit, versions.Version(rereading.open_ledger(study._git, commit))


# Bundles


@command("bundle")
def bundle(
    study: StudyFolder,
    target: Annotated[str | Path, Argument("A new folder, or a .zip file.", "DIR")],
    *,
    title: Annotated[str, Option("Its title. By default, the name of the study's folder.")] = "",
    licence: Annotated[str, Option("The licence of your compilation.")] = "",
    reason: Reason = "",
    dry_run: Annotated[
        bool, Option("Only show the documents and personal names that it would hold.")
    ] = False,
    confirm: Annotated[
        Callable[[], bool] | None, "Is called once those are shown, and returns whether to go on."
    ] = None,
) -> Reply:
    """Publish the study as a bundle, an RO-Crate that a stranger can recalculate offline.

    The study must verify. The documents and personal names in the bundle are shown first.
    """
    from terriscan_lib.exports import crate
    from terriscan_lib.exports.check_bundle import MANIFEST

    path = outside_ledger(target)
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise BadInput(f"{path} already exists, and a bundle is never written over")
    writer = study._writer()
    shown = _contents(study._ledger, writer.git.person)
    if dry_run:
        return Reply(shown, [str(shown), "Nothing was written."])
    study._progress(str(shown))
    if confirm and not confirm():
        return Reply(shown, "Nothing was written.", ok=False)

    subject = {"title": title.strip() or study.path.name, "licence": licence.strip()}
    # The folder comes first, so that a place that cannot be written leaves no decision behind.
    with _staged(path) as staging:
        with writer.locked():
            lot = _decide_to_publish(writer, path, shown, subject, reason)
            ledger, commit = writer.ledger, history.accepted(writer.git).id
        decision = ledger.decision(lot)
        assert decision
        digest = crate.write(staging, crate.Selection(ledger), commit, decision, **subject)
    lines = [
        f"Wrote the bundle {path}, as decided in lot {lot}.",
        f"Cite the SHA-256 of its {MANIFEST}: {digest}",
    ]
    return Reply({"path": str(path), "lot": lot, "commit": commit, "sha256": digest} | shown, lines)


def _contents(ledger: Ledger, publisher: str) -> Reply:
    """The documents and personal names that a bundle would hold, and the files it would not."""
    from terriscan_lib.exports.crate import Selection

    selection = Selection(ledger)
    if cells := selection.resting_on_withdrawn():
        heading = "No bundle was made, since it would publish a document that you withdrew:"
        way = (
            "Give each figure up with `terriscan retract` and then `terriscan run`, or put its "
            "document back in use with `terriscan source add`."
        )
        raise Stopped("\n".join([*listed(heading, cells), way]))

    def named(sources: Iterable[Source]) -> list[dict[str, str]]:
        distinct = {(source.file, source.sha256): source for source in sources}.values()
        return [source.model_dump(include={"file", "sha256", "producer"}) for source in distinct]

    def shown(heading: str, files: list[dict[str, str]]) -> list[str]:
        lines = ["{file} ({producer}), sha256 {sha256:.12}".format(**file) for file in files]
        return listed(heading, lines, len(lines))

    whole = named(source for source in selection.sources if source.in_git)
    left_out, people = named(selection.left_out), sorted({publisher, *selection.people()})
    unlicensed = [one.file for one in (*selection.sources, *selection.outlines) if not one.licence]
    uncredited = (one for one in selection.envelopes if one.kind == "supplied" and not one.credit)
    unlicensed += [envelope.path for envelope in uncredited]
    lines = [
        *shown("The bundle holds these documents and tables whole:", whole),
        *shown("It gives only the name and hash of these, on which no cell rests:", left_out),
        *listed("Its records name these people:", people, len(people)),
        *listed("No licence is recorded for these. Check that you may pass them on:", unlicensed),
    ]
    data = {"documents": whole, "withheld": left_out, "people": people, "unlicensed": unlicensed}
    return Reply(data, lines)


@contextmanager
def _staged(target: Path) -> Iterator[Path]:
    """A hidden folder that becomes the target, or its zip, only if the block succeeds."""
    staging = target.with_name(f".{uuid.uuid4().hex[:12]}.partial")
    staging.mkdir(parents=True)
    try:
        yield staging
        if target.suffix.lower() == ".zip":
            Path(shutil.make_archive(str(staging), "zip", staging)).replace(target)
        else:
            if target.exists():
                target.rmdir()
            staging.rename(target)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        Path(f"{staging}.zip").unlink(missing_ok=True)


def _decide_to_publish(
    writer: Writer, target: Path, shown: Reply, subject: dict[str, str], reason: str
) -> str:
    """Verify the study, record the decision to publish what was `shown`, and return its lot."""
    from terriscan_lib.lots import decisions, verification

    verdicts, _ = verification.verify(writer)
    if findings := [line for verdict in verdicts for line in verdict.lines]:
        heading = "No bundle was made, since the study fails `terriscan verify`:"
        raise Stopped("\n".join(listed(heading, findings, 5)))
    with writer.turn() as ledger:
        if _contents(ledger, writer.git.person) != shown:
            raise Stopped("The study has changed since its contents were shown. Try again.")
        decisions.reread(writer)  # or the bundle would not know which citations are stale
        summary = f"Publish the study as the bundle {target.name}"
        candidate = decisions.begin(writer, "bundle", summary, subject={**subject}, reason=reason)
        return decisions.apply(writer, candidate).lot


@documented
def check_bundle(
    folder: Annotated[str | Path, "The bundle's folder, unzipped."],
    *,
    run_notebooks: Annotated[
        bool, Option("When checking a bundle, also run its author's own method notebooks.")
    ] = False,
) -> Reply:
    """Recalculate a bundle. It writes nothing there, and needs no study, git or network."""
    from terriscan_lib.exports import check_bundle as checker
    from terriscan_lib.gates import validators
    from terriscan_lib.gates.scope import Scope
    from terriscan_lib.notebook.methods import replay

    root = Path(folder).expanduser().resolve()
    if not (root / checker.MANIFEST).is_file():
        hint = "unzip it first" if root.is_file() else f"it has no {checker.MANIFEST}"
        raise BadInput(f"{root} is not the folder of a bundle: {hint}")
    faults, values = checker.check(root)
    if faults:
        # Bytes that are not the published ones are given to no reader, and never run.
        data = {"passed": False, "values": values, "findings": faults}
        return Reply(data, [*listed("Findings:", faults, 40), "Verification failed."], ok=False)
    paths = checker.listed(root)
    ledger = Ledger(_BundleTree(root, frozenset(paths)), checker.withheld(root))
    check_format(ledger.tree.read(layout.MARKER))
    scope = Scope(
        ledger,
        root,
        paths=[path for part in layout.LEDGER for path in ledger.tree.list(part)],
        replay=partial(replay, root, consented=True)
        if run_notebooks
        else partial(_replay_shipped, root),
    )
    verdicts = validators.validate(scope, (v for v in validators.TITLES if v not in _NEED_GIT))
    hashes = Verdict(
        validator="SUM",
        title="Files and journal have their hashes",
        examined=len(paths),
        findings=tuple(_journal_faults(ledger)),
    )
    reply = verdicts_reply((hashes, *verdicts), values, scope.values_skipped, frozen=False)
    digest = layout.file_hash(root / checker.MANIFEST)
    lines = [str(reply), f"The SHA-256 of {checker.MANIFEST} is {digest}"]
    return Reply(reply | {"sha256": digest}, lines, ok=reply.ok)


@dataclass
class _BundleTree:
    """The files that a bundle's manifest lists, and nothing else on the disk."""

    root: Path
    paths: frozenset[str]

    def read(self, path: str) -> bytes | None:
        return (self.root / path).read_bytes() if path in self.paths else None

    def list(self, prefix: str) -> list[str]:
        return sorted(path for path in self.paths if f"{path}/".startswith(f"{prefix}/"))


def _replay_shipped(root: Path, ledger: Ledger, lot: str) -> MethodResult:
    """Run a lot's notebook again, but only if it is one that TerriScan ships."""
    from terriscan_lib.notebook.methods import replay
    from terriscan_lib.store import starter

    if (ran := ledger.record(lot).execution) and starter.is_released(ran.source):
        return replay(root, ledger, lot)
    raise TerriScanError(
        f"lot {lot} measured it with the author's own code. Read {layout.lot(lot, layout.NOTEBOOK)}"
        ", and if you trust it, check again with --run-notebooks"
    )


def _journal_faults(ledger: Ledger) -> Iterator[Finding]:
    """Breaks in the journal's hash chain, which ties each lot's record to the last entry."""
    try:
        for entry, before in zip(ledger.journal, [None, *ledger.journal], strict=False):
            path = layout.lot(entry.lot, layout.RECORD)
            if ledger.tree.read(path) is not None or ledger.withheld.get(path) != entry.record:
                ledger.checked(path, entry.record)
            if entry.previous != (before and before.digest()):
                yield Finding(subject=layout.JOURNAL, problem=f"it breaks at lot {entry.lot}")
    except TerriScanError as error:
        yield Finding(subject=layout.JOURNAL, problem=str(error))
