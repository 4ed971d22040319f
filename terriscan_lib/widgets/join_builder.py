"""Opening any table of a publication, and joining it to the panel by hand."""

import textwrap
from pathlib import Path

import ipywidgets as w

from terriscan_lib.commands import tables
from terriscan_lib.gates import sweep
from terriscan_lib.languages.words import ENGLISH
from terriscan_lib.model.indicators import HUNT
from terriscan_lib.read import numbered_tables
from terriscan_lib.study import Study
from terriscan_lib.widgets.desk import Desk
from terriscan_lib.widgets.elements import aside, field, notice, reveal, row, text_field
from terriscan_lib.widgets.offer_review import OfferReview
from terriscan_lib.widgets.proposals import Proposals, Recipe
from terriscan_lib.widgets.screen import Screen


class JoinBuilder(Screen):
    """Fill an indicator for every city from one table, as `terriscan table cite` does.

    Only the Accept button changes the study.

    Args:
        study: The study to fill.
        file: The publication to open first.
    """

    def __init__(self, study: Study, file: str | Path = "") -> None:
        super().__init__(study)
        status, matrix = self._status, self._matrix
        self._held = field(w.Dropdown, "Document", "330px")
        self._file = text_field("or a new file", "380px", "from the study's folder, or in full")
        self._file.value = str(Path(file).expanduser().absolute()) if file else ""
        self._described = {
            "producer": text_field("Producer", "290px", "who published it"),
            "title": text_field("Title", "330px", "as printed on it"),
            "country": text_field("Country", "150px", "such as EC"),
        }
        self._description = row(*self._described.values())
        self._table = field(w.Dropdown, "Table", "48%")
        published = [e for e in matrix.indicators.values() if e.method == HUNT]
        options = sorted((f"{e.label} ({ENGLISH.unit(e.unit)})", e.code) for e in published)
        self._indicator = field(w.Dropdown, "Indicator", "48%", options=[("choose…", ""), *options])
        self._choice, self._about = row(self._table, self._indicator), w.HTML()
        accept = status.writing_button("Accept", "Filling the cells", self._accept, "primary")
        self._desk = Desk(status, [accept], status.button("Go on", "Reading the table", self._draw))
        self._review = OfferReview(self._study, self._desk)
        refresh = status.button("Refresh", "Reading the document", self._open)
        self._lay_out(
            row(self._held, self._file, refresh),
            self._description,
            self._choice,
            self._about,
            self._desk.view,
        )
        status.watch([self._held], "Reading the document", self._open_held)
        status.watch([*self._described.values()], "Reading the document", self._describe)
        status.watch([self._table, self._indicator], "Reading the table", self._draw)
        self._watch([self._file], "Reading the document", self._open)

    def _open_held(self) -> None:
        self._file.value = ""
        self._open()

    def _read(self) -> None:
        """Open the document. A new one can be looked at before its producer is known."""
        typed = self._file.value.strip().strip('"')
        file = self._study.path / Path(typed).expanduser() if typed else self._held.value
        said = {name: box.value.strip() for name, box in self._described.items()}
        said["country"] = said["country"].upper() or None
        self._publication = {"file": file, **(said if typed else {})}
        described = {"producer": said["producer"] or "not stated", "product": said["title"]}
        described["country"] = said["country"]
        self._source, _, self._document = tables.open_publication(self._study, file, described)

    def _open(self) -> None:
        self._desk.clear()
        self._review.close()
        reveal(self._choice, False)
        self._about.value = ""
        typed, chosen = self._file.value.strip(), self._held.value
        held = {s.key: s.file for s in self._matrix.ledger.sources.active if s.kind.is_cited}
        self._held.options = [("choose…", ""), *((file, key) for key, file in held.items())]
        self._held.value = chosen if chosen in held and not typed else ""
        # What was said of one file is not said of the next.
        for box in self._described.values():
            box.value = ""
        reveal(self._description, bool(typed))
        if not (typed or self._held.value):
            return
        self._read()
        found = numbered_tables.tables(self._document)
        self._table.options = [
            (
                textwrap.shorten(f"{t.number}. {t.where}: {t.caption}", 150, placeholder="…"),
                t.number,
            )
            for t in found
        ]
        self._table.value = 1 if found else None
        reveal(self._choice, bool(found))
        self._draw()

    def _describe(self) -> None:
        """Take another description of the document, and keep the join that is being written."""
        self._read()
        if self._table.value and self._indicator.value:
            self._proposals.hold(self._source, self._document, self._publication)
            self._review.redraw()

    def _draw(self) -> None:
        self._desk.clear()
        self._review.close()
        unread = sweep.unsearched(self._document)[:3]
        about = notice("\n".join(unread), "warning") if unread else aside("")
        if not self._table.value:
            self._about.value = notice(f"No table was found in {self._source.file}.") + about
        elif not self._indicator.value:
            self._about.value = about + aside("Choose the indicator that this table gives.")
            self._desk.source.show_table(
                numbered_tables.table_numbered(self._document, self._table.value)
            )
        else:
            entry = self._matrix.indicators[self._indicator.value]
            self._about.value = about + aside(entry.definition)
            self._proposals = Proposals(self._study)
            self._proposals.hold(self._source, self._document, self._publication)
            self._proposals.join(Recipe(self._source, self._table.value, entry.code))
            self._review.open(self._proposals)

    def _accept(self) -> None:
        cells, before = self._review.ticked("accept"), self._matrix
        unfilled = self._proposals.accept(cells, self._desk.reason.value.strip())
        self._review.close()
        self._desk.conclude("Accepted", before, self._matrix, cells, unfilled)
