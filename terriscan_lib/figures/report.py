"""`Report`, through which the report's notebook reads a study as tables and shows its figures."""

import io
from functools import cached_property
from pathlib import Path
from typing import Self

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import publish_display_data
from matplotlib.figure import Figure

from terriscan_lib.exports import gauges
from terriscan_lib.exports.site import sections
from terriscan_lib.exports.site.notebooks import MARK
from terriscan_lib.gates import rereading
from terriscan_lib.languages.words import Words
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix

COUNTS = ["cells", "complete", "closed"]


class Report:
    """One version of a study, read-only. `words` holds the labels in the report's language."""

    def __init__(self, ledger: Ledger, language: str) -> None:
        self._ledger, self._matrix = ledger, Matrix(ledger)
        self.words = Words(language)

    @classmethod
    def open(cls, study: str = "", commit: str = "", language: str = "en") -> Self:
        """Open a study at an accepted commit: by default the nearest study, at its latest."""
        git = Git(layout.find_root(Path(study) if study else None))
        return cls(rereading.open_ledger(git, history.accepted(git, commit or "HEAD").id), language)

    def names(self, part: str) -> dict[str, str]:
        """What to call each city, country, axis, group or indicator, by code."""
        cities, entries = self._matrix.cities.values(), self._matrix.indicators.values()
        groups, words = self._ledger.registry.listed_groups, self.words
        return {
            "city": {city.code: city.name for city in cities},
            "country": {city.country: words.country(city.country) for city in cities},
            "axis": {entry.axis: words.axis(entry.axis) for entry in entries},
            "group": {group.group: words.label(group.labels) for group in groups},
            "indicator": {entry.code: words.label(entry.labels) for entry in entries},
        }[part]

    @cached_property
    def _tally(self) -> gauges.Tally:
        return gauges.Tally(self._matrix, forget=True)

    def counts(self, *parts: str) -> pd.DataFrame:
        """The number of cells, and of complete and closed ones, by parts such as "city"."""
        counted = self._tally.by(*parts).items()
        rows = [(*key, *gauge.counts().values()) for key, gauge in counted]
        return pd.DataFrame(rows, columns=[*parts, *COUNTS]).astype(dict.fromkeys(COUNTS, int))

    def states(self) -> pd.DataFrame:
        """The city, indicator and state of every cell, and whether it is stale."""
        rows = [
            (
                city.code,
                entry.code,
                str(cell.state if cell else "A_FAIRE"),
                self._matrix.stale(cell),
            )
            for city, entry, cell in self._matrix.walk()
        ]
        table = pd.DataFrame(rows, columns=["city", "indicator", "state", "stale"])
        return table.assign(stale=table["stale"].notna())

    def cities(self) -> pd.DataFrame:
        """The code, name, longitude and latitude of each city."""
        rows = [(city.code, city.name, city.lon, city.lat) for city in self._matrix.cities.values()]
        return pd.DataFrame(rows, columns=["city", "name", "lon", "lat"])

    def towns(self) -> pd.DataFrame:
        """The position of each town in the gazetteer that is kept with the study."""
        for source in self._ledger.sources.active:
            if source.kind.is_packaged and source.in_git:
                table = self._ledger.checked(layout.parent(source), source.sha256)
                return pd.read_csv(io.BytesIO(table), usecols=["lon", "lat"])
        return pd.DataFrame({"lon": [], "lat": []})

    def movements(self) -> pd.DataFrame:
        """A row for each line of the journal, with the cells complete and closed after it."""
        rows = [
            (step.entry.lot, step.entry.at[:10], step.complete, step.closed)
            for step in sections.steps(self._ledger)
        ]
        return pd.DataFrame(rows, columns=["lot", "day", "complete", "closed"])

    def events(self) -> pd.DataFrame:
        """A row for each indicator that a lot changed, oldest first.

        For a lot that was not accepted, the rows are the indicators that it was ordered to fill.
        """
        rows = []
        for entry in self._ledger.journal:
            if entry.outcome == "accepted":
                codes = [key.partition("/")[2] for key in self._ledger.record(entry.lot).moves]
            else:
                codes = [c for held in self._ledger.order(entry.lot).cells.values() for c in held]
            rows += [(entry.lot, entry.outcome, code) for code in dict.fromkeys(codes)]
        return pd.DataFrame(rows, columns=["lot", "outcome", "indicator"])

    def show(self, name: str, figure: Figure | str, counts: pd.DataFrame | None = None) -> None:
        """Display a figure, or HTML, under the name by which the report's pages place it.

        `counts` is the table that it was drawn from. The report is refused unless its totals
        are the ledger's.
        """
        if isinstance(figure, str):
            data = {"text/html": figure}
        else:
            picture = io.StringIO()
            # Text stays text, so that the browser shapes Arabic and finds a font for each letter.
            with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": MARK}):
                figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
            plt.close(figure)
            data = {"image/svg+xml": picture.getvalue()}
        totals = {} if counts is None else {column: int(counts[column].sum()) for column in COUNTS}
        mark = {"name": name, "about": self.words.figure(name), "counts": totals}
        publish_display_data(data, {MARK: mark})  # type: ignore[no-untyped-call]
