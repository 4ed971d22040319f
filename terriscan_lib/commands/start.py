"""`start` and `init`: making a new study, and taking it from names to a report."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from terriscan_lib.commands import adopt, cities, fetching, towns
from terriscan_lib.commands.hints import quoted
from terriscan_lib.commands.open_outlines import envelope_fetch
from terriscan_lib.commands.options import Argument, Names, Option, command, many
from terriscan_lib.commands.report import report
from terriscan_lib.commands.run import run
from terriscan_lib.commands.status import status
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports import remaining
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.cities import Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.orders import Methods
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.model.sources import Source, SourceRegister
from terriscan_lib.model.text import name_key
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Progress, Writer

if TYPE_CHECKING:
    from terriscan_lib.measure.gazetteer import Town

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
def start(
    path: NewFolder,
    *,
    city: Annotated[
        Names, Option('A city of your own in place of the starter\'s, as "Bouaké, CI".', "NAME")
    ] = (),
    fetch: Annotated[bool, Option("Download their outlines and the open datasets.")] = False,
    progress: Progress,
) -> Reply:
    """Create a study if it is absent, run it and write its report.

    Without --fetch it needs no network. After a cut, the same command carries on.
    """
    from terriscan_lib.notebook.methods import replay

    root = Path(path).expanduser().resolve()
    # Every name is settled first, so that a wrong one leaves no folder behind.
    named = [_named(text, progress) for text in many(city)]
    if _is_study(root):
        if (root / layout.MARKER).exists():
            StudyFolder(root)._check_format()
        with Writer(Git(root), progress, replay).locked():
            pass  # taking the lock finishes an `init` that was cut short after its commit
    else:
        init(root, empty=bool(named), progress=progress)
    study = StudyFolder(root, progress=progress)
    for name, town in named:
        _add_once(study, name, town)
    outlines, datasets = (_outlines(study), fetching.fetch(study)) if fetch else (None, None)
    ran, written = run(study), report(study)
    if not ran.ok:
        raise BadInput(str(ran))
    counts = status(study)
    data, lines = counts | {"report": written["path"]}, [str(counts)]
    barriers = []
    if outlines is not None and datasets is not None:
        barriers = [*outlines["barriers"], *datasets["barriers"]]
        data |= {"outlines": dict(outlines), "pinned": datasets["pinned"], "barriers": barriers}
        lines = [str(outlines), _download_size(datasets), *lines]
    lines += [*_what_is_left(study._matrix, str(path), fetch), str(written)]
    if barriers:
        lines += listed("These could not be downloaded:", barriers, 3)
        lines.append("Run the same command again to carry on from here.")
    elif first := next(iter(study._matrix.cities), None):
        indicator = "population" if fetch else "distance_to_capital"
        lines.append(f"Next: `terriscan -C {quoted(path)} show {first} {indicator}`")
    return Reply(data, lines, ok=not barriers)


def _named(text: str, progress: Progress) -> tuple[str, "Town"]:
    """The name and the gazetteer's place for NAME, then perhaps a country and a GeoNames id."""
    from terriscan_lib.measure.national import iso3_codes
    from terriscan_lib.read.place_names import countries_named

    parts = [" ".join(part.split()) for part in re.split("[,;\u060c]", text) if part.strip()]
    ids = [int(parts.pop())] if len(parts) > 1 and parts[-1].isdecimal() else []
    if not parts:
        raise BadInput('--city takes a name and a country, such as "Bouaké, CI"')
    country = ""
    if len(parts) > 1:
        typed = parts.pop()
        codes = {two for two, three in iso3_codes().items() if typed.upper() in (two, three)}
        if len(codes := codes or countries_named(typed) & iso3_codes().keys()) != 1:
            raise BadInput(f"--city {text}: give its country as a two-letter code, such as CI")
        [country] = codes
    name = ", ".join(parts)
    how = f'--city "{name}, {country or "COUNTRY"}, ID"'
    town, passed_over = towns.named([name], country, ids, how)
    for line in passed_over:
        progress(line)
    return town.name if name_key(name) == name_key(town.name) else name, town


def _add_once(study: StudyFolder, name: str, town: "Town") -> None:
    """Add a town to the panel, unless it is there already."""
    panel = study._ledger.panel
    for city in (c for c in panel.cities if (c.country, c.tier) == (town.country, "city")):
        named = not city.geonames and name_key(name) in map(name_key, city.names)
        if named or town.id in city.geonames:
            return
    code = cities.new_code(town.name, town.country, panel.by_code)
    added = cities.city_add(study, code, name=name, country=town.country, geonames=[town.id])
    study._progress(str(added).partition("\n")[0])


def _outlines(study: StudyFolder) -> Reply:
    """Download the cities' outlines, unless every indicator that needs one is off."""
    if any(entry.perimeter == "envelope" for entry in study._matrix.indicators.values()):
        return envelope_fetch(study)
    return Reply({"barriers": []}, "None of the study's indicators needs an outline.")


def _download_size(fetched: Reply) -> str:
    size = sum(item["bytes"] or 0 for item in fetched["downloads"])
    pinned, wanted = len(fetched["pinned"]), len(fetched["downloads"])
    if not wanted:
        return "The study has every open dataset already."
    known = f", whose known sizes make {size / 1e6:,.1f} MB" if size else ""
    return f"Downloaded {pinned:,} of {wanted:,} files of open data{known}."


def _what_is_left(matrix: Matrix, path: str, fetched: bool) -> Iterator[str]:
    """How many cells open data would still fill, and how many only publications can."""
    if (measured := remaining.for_open_data(matrix)) and not fetched:
        yield (
            f"`terriscan start {quoted(path)} --fetch` would download outlines and open data, for "
            f"up to {measured.total():,} more values of {len(measured):,} indicators."
        )
    if published := remaining.for_publications(matrix):
        yield (
            f"Left for publications: {published.total():,} cells of {len(published):,} indicators. "
            "Put censuses, yearbooks and budgets in a folder, and run "
            f"`terriscan -C {quoted(path)} hunt FOLDER --producer NAME`."
        )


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
