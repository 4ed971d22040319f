"""The study's findings: each figure and table for a thesis, previewed and saved."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w
from babel import Locale

from terriscan_lib.commands import figure
from terriscan_lib.commands.options import Names, many
from terriscan_lib.exports import thesis
from terriscan_lib.exports.comparison import Comparison
from terriscan_lib.exports.thesis import html
from terriscan_lib.languages.words import LANGUAGES, Words
from terriscan_lib.model.errors import BadInput
from terriscan_lib.study import Study
from terriscan_lib.widgets.elements import aside, field, relist, reveal, row, tag, text_field
from terriscan_lib.widgets.screen import Screen, Status

FOLDER = "findings"
"""Where files are saved by default, in the study's folder."""
PIXELS_PER_CM, DPI = 48, 200
VIEWS = {
    "compare": "Figure: bars, to compare the cities",
    "map": "Figure: a map",
    "scatter": "Figure: one indicator against another",
    "trend": "Figure: trends through the years",
    "profile": "Figure: one city against the others",
    "typology": "Figure: groups of similar cities",
    "comparison": "Table: cities by indicators",
    "methods": "Table: the appendix of methods",
}
_FORMATS = {
    "comparison": {".docx": "Word", ".tex": "LaTeX", ".xlsx": "Excel"},
    "methods": {".docx": "Word", ".tex": "LaTeX"},
}
_LANGUAGES = [(Locale(code).get_display_name("en"), code) for code in LANGUAGES]
_REPLACE = "Replace it if it exists"
_PICTURES = {suffix: suffix[1:].upper() for suffix in figure.FORMATS}
_SUGGESTED = {"compare": 2, "map": 1, "scatter": 2, "trend": 2}
"""How many indicators a figure shows until some are chosen. The other views then take all."""


class _Picks:
    """Choices in the order in which they were added. A click on one takes it out."""

    def __init__(self, label: str, status: Status, changed: Callable[[], None]) -> None:
        self.codes: list[str] = []
        self._names: Mapping[str, str] = {}
        self._status, self._changed = status, changed
        self._add, self._chosen = field(w.Dropdown, label, "380px"), row()
        self.view = row(self._add, self._chosen)
        status.watch([self._add], "Drawing", self._take)

    def offer(self, names: Mapping[str, str], otherwise: str) -> None:
        """List these names, by code. `otherwise` says what is shown while none is chosen."""
        self._names, self.codes = names, [code for code in self.codes if code in names]
        relist(self._add, {"": "add…"} | {c: n for c, n in names.items() if c not in self.codes})
        buttons = [
            self._status.button(f"{names[code]} ×", "Drawing", partial(self._drop, code))
            for code in self.codes
        ]
        self._chosen.children = buttons or [w.HTML(aside(otherwise))]

    def _take(self) -> None:
        if self._add.value:
            self.codes.append(self._add.value)
            self._changed()

    def _drop(self, code: str) -> None:
        self.codes = [other for other in self.codes if other != code]
        self._changed()


def _most_telling(comparison: Comparison, kind: str) -> list[str]:
    """The indicators that have values, first those for which this figure shows the most."""
    columns = [column for column in comparison.columns if column.valued]
    if kind == "trend":
        columns = [c for c in columns if any(len(value.years) > 1 for value in c.valued)]
    columns.sort(key=lambda column: (len(column.comparable) < 2, -len(column.valued)))
    return [column.entry.code for column in columns]


class CityComparison(Screen):
    """Every figure and table of the study's findings, to look at and to save as a file.

    It changes no cell.

    Args:
        study: The study to show.
        view: What is shown first: a kind of figure, "comparison" or "methods".
        indicator: The indicators that are chosen at first, in order.
        city: The cities that are chosen at first, in order. By default, all are shown.

    Raises:
        BadInput: There is no such view, city or indicator.
    """

    def __init__(
        self, study: Study, view: str = "compare", *, indicator: Names = (), city: Names = ()
    ) -> None:
        super().__init__(study)
        if view not in VIEWS:
            raise BadInput(f"There is no view called {view!r}; choose from {', '.join(VIEWS)}")
        self._city = self._cities(next(iter(many(city)), ""))
        if not self._city.options:
            return
        status, first = self._status, Comparison(self._matrix, many(city), many(indicator))
        views = [(name, code) for code, name in VIEWS.items()]
        self._kind = field(w.Dropdown, "Show", options=views, value=view)
        self._indicators = _Picks("Indicators", status, self._draw)
        self._places = _Picks("Cities", status, self._draw)
        self._indicators.codes = list(first.indicators) if many(indicator) else []
        self._places.codes = list(first.cities) if many(city) else []
        self._language = field(w.Dropdown, "Language", options=_LANGUAGES)
        widths = [(f"{cm} cm", float(cm)) for cm in range(8, 18)]
        self._width = field(w.Dropdown, "Width", options=widths, value=figure.WIDTH)
        self._layers = field(w.Checkbox, "Each city's own grid or streets", indent=False)
        counts = [("the clearest number", 0), *((str(n), n) for n in range(2, 7))]
        self._groups = field(w.Dropdown, "Groups", options=counts)
        self._file, self._format = text_field("File", "380px"), field(w.Dropdown, "Format")
        self._replace = field(w.Checkbox, _REPLACE, indent=False)
        save = status.writing_button("Save", "Saving", self._save, "primary")
        self._saving = row(self._file, self._format, save, self._replace).add_class("ts-foot")
        self._picture, self._words = w.Image().add_class("ts-chart"), w.HTML()
        options = [self._kind, self._city, self._layers, self._groups, self._width, self._language]
        self._lay_out(
            row(*options, status.button("Refresh", "Drawing", self._draw)),
            self._indicators.view,
            self._places.view,
            self._saving,
            status.view,
            self._picture,
            self._words,
        )
        self._watch(options, "Drawing", self._draw)

    def _arrange(self, kind: str) -> None:
        """Show the controls that this view takes."""
        for control, shown in (
            (self._city, kind == "profile"),
            (self._places.view, kind != "profile"),
            (self._layers, kind == "map"),
            (self._groups, kind == "typology"),
            (self._width, kind in figure.KINDS),
        ):
            reveal(control, shown)
        relist(self._format, _FORMATS.get(kind, _PICTURES))
        self._file.placeholder = f"{FOLDER}/{kind}"
        self._list_cities(self._city)

    def _selection(self, kind: str) -> dict[str, Any]:
        """List what can be chosen, and return the choice as the arguments of a command."""
        matrix = self._matrix
        self._places.offer({c: one.name for c, one in matrix.cities.items()}, "All are shown.")
        cities = [self._city.value] if kind == "profile" else self._places.codes
        valued = {cell.indicator for cell in matrix.ledger.cells() if cell.value is not None}
        labels = {code: one.label for code, one in matrix.indicators.items() if code in valued}
        suggested: Sequence[str] = ()
        if kind in _SUGGESTED and not self._indicators.codes:
            suggested = _most_telling(Comparison(matrix, cities), kind)[: _SUGGESTED[kind]]
        shown = "; ".join(labels[code] for code in suggested) or "all that have a value"
        self._indicators.offer(labels, f"Until you choose: {shown}.")
        if not labels:
            raise BadInput("No cell has a value yet. The matrix browser lists the next steps.")
        if kind == "trend" and not (self._indicators.codes or suggested):
            raise BadInput("No indicator has values for two years yet, in these cities.")
        asked: dict[str, Any] = {"indicator": self._indicators.codes or suggested, "city": cities}
        asked |= {"language": self._language.value}
        if kind in figure.KINDS:
            asked |= {"width": self._width.value, "layers": kind == "map" and self._layers.value}
        return asked | ({"groups": self._groups.value or None} if kind == "typology" else {})

    def _draw(self) -> None:
        # A refusal must leave nothing of the last choice, to be seen or saved.
        reveal(self._picture, False)
        reveal(self._saving, False)
        self._words.value, kind = "", self._kind.value
        self._arrange(kind)
        self._asked = self._selection(kind)
        if kind in figure.KINDS:
            chart = self._study.figure(kind, **self._asked)
            self._picture.value = chart.to_bytes("png", DPI)
            self._picture.layout.width = f"{self._width.value * PIXELS_PER_CM:.0f}px"
            self._words.value = tag("div", str(chart.reply), css="ts-aside ts-lines")
            reveal(self._picture, True)
        else:
            chosen = self._asked["city"], self._asked["indicator"], Words(self._language.value)
            document = thesis.document(self._matrix, kind, *chosen)
            self._words.value = tag("div", html.write(document), css="ts-paper")
        reveal(self._saving, True)

    def _save(self) -> None:
        kind, name = self._kind.value, self._file.value.strip().strip('"') or self._file.placeholder
        if (typed := Path(name).suffix.lower()) in _FORMATS.get(kind, _PICTURES):
            self._format.value = typed
        else:
            name += self._format.value
        path = self._study.path / Path(name).expanduser()
        if path.exists() and not self._replace.value:
            raise BadInput(f"{path} exists. Name another “File”, or tick “{_REPLACE}”.")
        if kind in figure.KINDS:
            reply = self._study.figure(kind, path, **self._asked).reply
            self._status.say(str(reply).partition("\n")[0])  # the rest stands under the figure
        else:
            self._status.report(self._study.export(path, table=kind, **self._asked))
