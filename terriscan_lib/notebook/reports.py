"""Writing the report: check the counts, run the overview notebook, and write the changed pages."""

import json
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from importlib import metadata
from itertools import chain
from pathlib import Path
from typing import Any

from terriscan_lib import exports, figures, languages
from terriscan_lib.exports import gauges
from terriscan_lib.exports.comparison import Comparison
from terriscan_lib.exports.site import changes, notebooks, pages, rendering, sections
from terriscan_lib.exports.site.pages import Edition
from terriscan_lib.gates.file_rules import counted_in_table
from terriscan_lib.gates.recalculation import packages
from terriscan_lib.languages.words import LANGUAGES, Words
from terriscan_lib.lots import outlook
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.notebook import execution
from terriscan_lib.notebook.child_processes import side_by_side
from terriscan_lib.notebook.execution import Job
from terriscan_lib.store import history, layout, starter
from terriscan_lib.store.ledger import Ledger, Unreadable
from terriscan_lib.store.matrix import Matrix

OVERVIEW = "notebooks/reports/overview.ipynb"
EXECUTED = "overview.ipynb"
STAMP = "inputs.json"
MANY_CELLS = 2000
"""With this many tried cells, two processes share the cities' pages."""
_Written = tuple[dict[str, str], int]
_Put = Callable[[Iterable[rendering.Page]], _Written]


class _ReportFolder:
    """The folder outputs/report, with the hashes of its files and the inputs of its last build."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            stamp = json.loads(history.read_working(path, STAMP) or b"")
            self.inputs, self.files = dict(stamp["inputs"]), dict(stamp["files"])
        except (ValueError, KeyError, TypeError):
            self.inputs, self.files = {}, {}

    def intact(self, name: str) -> bytes | None:
        """A file's bytes, if it is as the last build left it."""
        data = history.read_working(self.path, name)
        return data if data is not None and sha256(data) == self.files.get(name) else None

    def _put(self, made: Iterable[rendering.Page], *, reuse: bool) -> _Written:
        """Write the files that differ. Return the hashes of all, and how many were written."""
        files, written = {}, 0
        for name, page in made:
            data = (reuse and self.intact(name)) or page() if callable(page) else page
            files[name] = sha256(data)
            if history.read_working(self.path, name) != data:
                layout.write_atomically(self.path / name, data)
                written += 1
        return files, written

    def fill(
        self,
        made: Iterable[rendering.Page],
        inputs: dict[str, Any],
        of_cities: Callable[[_Put], Iterable[_Written]] = lambda put: (),
    ) -> int:
        """Write the files that differ and return their number. Remove the pages no longer made.

        `of_cities` writes more pages. The index comes last, so that its links all work.
        """
        put = partial(self._put, reuse=inputs.get("renderer") == self.inputs.get("renderer"))
        index: list[rendering.Page] = []

        def others() -> Iterator[rendering.Page]:
            for page in made:
                if page[0] == rendering.INDEX:
                    index.append(page)
                else:
                    yield page

        parts = [put(others()), *of_cities(put), put(index)]
        files = {name: digest for hashes, _ in parts for name, digest in hashes.items()}
        # Whatever else the reader has saved here, such as a PDF, is theirs.
        own = [file for file in self.path.iterdir() if file.name in self.files]
        for name, suffix in pages.FOLDERS.items():
            own += (self.path / name).rglob(f"*.{suffix}")
        for file in own:
            if file.relative_to(self.path).as_posix() not in files:
                file.unlink(missing_ok=True)
        layout.write_atomically(self.path / STAMP, canonical({"inputs": inputs, "files": files}))
        self.inputs, self.files = inputs, files
        return sum(written for _, written in parts)


def _renderer() -> list[str]:
    """The release and a hash of what makes pages, so that an upgrade rebuilds the pages."""
    parts = (exports, figures, languages)
    files = sorted(file for part in parts for file in Path(*part.__path__).rglob("*"))
    own = (file for file in files if file.suffix in (".py", ".html", ".css", ".po"))
    return [metadata.version("terriscan"), sha256(b"".join(file.read_bytes() for file in own))]


def _divergences(matrix: Matrix, tally: gauges.Tally) -> Iterator[str]:
    """Where the cells' own count differs from that of the cities' tables or of the journal."""
    for (city,), gauge in tally.by("city").items():
        cells = {str(state): n for state, n in sorted(gauge.states.items())}
        table = {str(state): n for state, n in sorted(counted_in_table(matrix, city).items())}
        if cells != table:
            yield f"{city}: the cells count {cells}, and the table {table}"
    yield from sections.unjournalled(matrix.ledger)


def _misdrawn(tally: gauges.Tally, executed: bytes) -> Iterator[str]:
    """The notebook's figures whose counts of cells are not the ledger's."""
    held = tally.whole().counts()
    for name, figure in notebooks.figures(executed).items():
        if figure.counts and figure.counts != held:
            yield f"{OVERVIEW}: the figure {name} counts {figure.counts}, and the ledger {held}"


def _execute(root: Path, source: bytes, parameters: dict[str, str], timeout_s: int) -> bytes:
    """Run the overview notebook, and return it with its outputs."""
    with execution.executed(Job(root, OVERVIEW, source, parameters, timeout_s)) as run:
        if not run.finished:
            raise TerriScanError(
                f"{run.failure}. The report is unchanged; "
                f"if the notebook was edited, `git diff HEAD -- {OVERVIEW}` shows how."
            )
        return (run.folder / layout.NOTEBOOK).read_bytes()


def _write_cities(site: pages.Site, put: _Put) -> Iterable[_Written]:
    """Write the pages of the cities and their cells."""
    # By country, since the pages of one country's cities read the same list of towns.
    cities = sorted(site.matrix.cities, key=lambda code: site.matrix.cities[code].country)
    if len(site.tried) < MANY_CELLS:
        return [put(site.of_cities(cities))]
    for city in cities:  # or the fork would come to hold a copy of every cell
        site.comparison.forget(city)
    first, second = site.of_cities(cities[::2]), site.of_cities(cities[1::2])
    return side_by_side(partial(put, first), partial(put, second))


def write(
    root: Path,
    ledger: Ledger,
    edition: Edition,
    language: str | None,
    since: tuple[str, Matrix] | None = None,
) -> dict[str, Any]:
    """Bring the report up to the version that `edition` names, whose ledger this is.

    Returns its path, its language, and how many files it has and were written. With no language,
    it keeps the one that it has. `since` is the name and matrix of a version to compare it with.
    """
    from terriscan_lib.figures.sketches import Sketches

    folder = _ReportFolder(root / layout.REPORT)
    last = folder.inputs.get("language")
    words = Words(language or (last if last in LANGUAGES else "en"))
    parameters = {"commit": edition.commit, "language": words.language}
    source = starter.notebook(root, OVERVIEW, ("study", *parameters))
    matrix, renderer = Matrix(ledger), _renderer()
    done = {"path": str(folder.path / rendering.INDEX), "language": words.language}
    try:
        # An absence goes stale by the clock alone, with no new commit.
        stale = outlook.gauge(matrix).stale.total()
        drawn = sha256(canonical([parameters, stale, sha256(source), packages(), renderer]))
        compared = since and [since[0], len(since[1].ledger.journal)]
        heading = sha256(canonical([asdict(edition), compared]))
        inputs = {**parameters, "figures": drawn, "edition": heading, "renderer": renderer}
        if inputs == folder.inputs and all(map(folder.intact, folder.files)):
            return done | {"files": len(folder.files), "written": 0}
        kept = folder.intact(EXECUTED) if folder.inputs.get("figures") == drawn else None
        with ThreadPoolExecutor(1) as pool:  # the notebook reads every cell too
            timeout_s = ledger.charter.lot_timeout_s
            running = pool.submit(lambda: kept or _execute(root, source, parameters, timeout_s))
            tally = gauges.Tally(matrix)
            if not (problems := list(_divergences(matrix, tally))):
                comparison = Comparison(matrix, words=words)
                changed = since and changes.since(*since, comparison)
                drawings = Sketches(matrix, comparison.words, comparison)
                site = pages.Site(comparison, edition, drawings, tally)
                problems = list(_misdrawn(tally, executed := running.result()))
        if not problems:
            made = chain([(EXECUTED, executed)], site.pages(executed, changed))
            written = folder.fill(made, inputs, partial(_write_cities, site))
            return done | {"files": len(folder.files), "written": written}
    except Unreadable as error:
        problems = [str(error)]
    folder.fill(rendering.refusal(words, problems), {"language": words.language})
    raise TerriScanError(
        f"The gauges do not agree with the ledger, so the report shows no figures. {problems[0]}. "
        "Run `terriscan verify`."
    )
