"""Forms that bring sources in: a file of one's own, open datasets, and documents to search."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets as w

from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.source_kinds import KINDS, kind_of
from terriscan_lib.model.sources import Catalogue
from terriscan_lib.store import drafts
from terriscan_lib.study import Study
from terriscan_lib.widgets.elements import aside, field, figure, reveal, row, table, tag, text_field
from terriscan_lib.widgets.file_choice import FileChoice
from terriscan_lib.widgets.screen import Status

Done = Callable[[Reply], None]
"""Takes a command's reply, to show it beside the study as it then stands."""


def _whole_number(control: Any) -> int | None:
    if (typed := control.value.strip()) and not typed.isdecimal():
        raise BadInput(f"“{control.description}” takes a whole number, not {typed}.")
    return int(typed) if typed else None


class FileForm:
    """`source add`, for a file that is named or uploaded."""

    def __init__(self, study: Study, status: Status, done: Done) -> None:
        self._study, self._status, self._done = study, status, done
        self._file = FileChoice(study.path, status, "File", "its path, or upload it")
        self._kind, self._about = field(w.Dropdown, "Kind"), w.HTML()
        self._year, self._band = text_field("Year", "120px"), text_field("Band", "110px")
        self._covers = text_field("Covers", "330px", "a file of the area that was surveyed")
        self._stated = {
            "producer": text_field("Producer", "260px", "who published it"),
            "per": field(w.Dropdown, "Per"),
            "licence": text_field("Licence", "200px"),
            "product": text_field("Product", "260px", "the same for all its years"),
            "country": text_field("Country code", "220px", "if only one, as CI"),
            "variable": text_field("Layer", "190px", "in a file of several"),
            "crs": text_field("CRS", "170px", "the file's own"),
            "constrained": field(w.Checkbox, "No data means unsettled or dry land", indent=False),
            "projected": field(w.Checkbox, "It is a forecast", indent=False),
        }
        producer, per, licence, *others, constrained, projected = self._stated.values()
        more = w.VBox([row(*others, self._band), row(self._covers, constrained, projected)])
        add = status.writing_button("Add the file", "Checking the file", self._add, "primary")
        self.view = w.VBox(
            [
                w.HTML(tag("h4", "Add a file of your own")),
                row(self._file.view, self._kind, self._about),
                row(producer, self._year, per, licence, add),
                w.Accordion([more], titles=["More about the file"]),
            ]
        )
        self._kind.observe(lambda _: self._describe(), "value")

    def offer(self, roles: Sequence[str]) -> None:
        """Let a file be added as one of these kinds."""
        options = tuple((kind_of(role).label, role) for role in roles)
        if options != self._kind.options:
            self._kind.options = options
            self._kind.value = next(iter(roles), None)
        reveal(self.view, bool(roles))

    def _describe(self) -> None:
        """Empty the form, since what was said of one kind of file is not true of another."""
        role = self._kind.value
        pers = KINDS[role].pers if role in KINDS else ("value", "cell", "km2", "class")
        self._about.value = aside(KINDS[role].files if role in KINDS else "a layer of your own")
        self._stated["per"].options = [("as the file says", ""), *((per, per) for per in pers)]
        reveal(self._stated["per"], len(pers) > 1)
        for control in (self._year, self._band, self._covers, *self._stated.values()):
            control.value = False if isinstance(control, w.Checkbox) else ""

    def _add(self) -> None:
        stated = {name: control.value for name, control in self._stated.items()}
        stated = {k: v.strip() if isinstance(v, str) else v for k, v in stated.items() if v}
        stated |= {"year": _whole_number(self._year), "band": _whole_number(self._band)}
        if covers := self._covers.value.strip().strip('"'):
            stated["polygon"] = self._study.path / Path(covers).expanduser()
        lines = []
        for file in self._file.files():
            self._status.tell(f"Checking {file.name}…")
            self._study.source_add(file, role=self._kind.value, **stated)
            lines.append(f"Added {file.name}.")
        self._file.clear()
        self._describe()
        self._done(Reply({}, lines))


class FetchForm:
    """`fetch`, which shows the files and their sizes before it downloads them."""

    def __init__(self, study: Study, status: Status, done: Done) -> None:
        self._study, self._done = study, done
        self._about, self._plan = w.HTML(), w.HTML()
        self._asked: dict[str, Any] = {}
        self._go = status.writing_button("Download", "Downloading", self._fetch, "primary")
        show = status.button("Show the downloads", "Asking for their sizes", self._show)
        heading = w.HTML(tag("h4", "Fetch open data"))
        self.view = w.VBox([heading, row(self._about, show, self._go), self._plan])

    def offer(self, roles: Sequence[str], cities: Sequence[str]) -> None:
        """Offer the catalogue's datasets of these kinds, for these cities."""
        catalogue, chosen = drafts.read(Catalogue, self._study.path, drafts.CATALOGUE), []
        for role in roles:
            own = [one for one in catalogue.datasets if one.role == role and one.path]
            chosen += [one for one in own if one.fetch] or own[:1]
        self._asked = {"city": cities, "dataset": [one.key for one in chosen]}
        names = (one.product.partition("{")[0].strip(", ") for one in chosen)
        products = "; ".join(dict.fromkeys(names))
        self._about.value, self._plan.value = tag("span", f"{products}. It needs the network."), ""
        reveal(self._go, False)
        reveal(self.view, bool(chosen))

    def _show(self) -> None:
        files = self._study.fetch(dry_run=True, **self._asked)["downloads"]
        sizes = [one["bytes"] for one in files if one["bytes"] is not None]
        lines = [
            (one["url"], figure("unknown" if (n := one["bytes"]) is None else f"{n / 1e6:,.1f} MB"))
            for one in files
        ]
        total = f"Files to download: {len(files)}. The known sizes make {sum(sizes) / 1e6:,.1f} MB."
        listing = tag("div", table((), lines, "ts-downloads"), css="ts-scroll ts-short")
        self._plan.value = listing + tag("p", total)
        reveal(self._go, bool(files))

    def _fetch(self) -> None:
        reply = self._study.fetch(**self._asked)
        lines = [f"Files downloaded: {len(reply['pinned'])}.", *reply["barriers"]]
        self._done(Reply(reply, lines, reply.ok))


class SearchForm:
    """`hunt`, offline, in documents that are named or uploaded. `scope` narrows its cells."""

    def __init__(self, study: Study, status: Status, done: Done) -> None:
        self._study, self._done = study, done
        self.scope: dict[str, Any] = {}
        self._documents = FileChoice(study.path, status, "Documents", "a folder or a file")
        self._producer = text_field("Producer", "290px", "who published them")
        search = status.writing_button("Search", "Searching the documents", self._search)
        self.view = row(self._documents.view, self._producer, search)

    def _search(self) -> None:
        producer = self._producer.value.strip()
        self._done(self._study.hunt(self._documents.path(), producer=producer, **self.scope))
