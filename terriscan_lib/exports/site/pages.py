"""Every page of the report, as a path and its bytes. The templates escape all text."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import PurePosixPath
from typing import Protocol

from terriscan_lib.exports import gaps, gauges, outside, receipts, remaining, tables
from terriscan_lib.exports.comparison import Comparison, Value, with_unit
from terriscan_lib.exports.gaps import Gaps, Key
from terriscan_lib.exports.site import changes, notebooks, rendering, sections
from terriscan_lib.exports.site.findings import Findings
from terriscan_lib.exports.site.rendering import INDEX, Page, Templates
from terriscan_lib.languages.words import Words
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.cities import City
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.model.records import sha256
from terriscan_lib.model.text import name_key
from terriscan_lib.store import layout

FOLDERS = {"cells": "html", "cities": "html", "indicators": "html", "lots": "html", "maps": "svg"}
"""The report's folders, each with the kind of file that it makes there."""
FIRST_PAGE_CITIES = 20


class Map(Protocol):
    """A map that is drawn only when asked for. Equal names stand for equal pictures."""

    @property
    def name(self) -> str: ...

    def svg(self) -> str: ...


class Drawings(Protocol):
    """The report's maps and trends. `figures.sketches` draws them, and lies above this layer."""

    def cell(self, cell: Cell, /) -> Map | None: ...

    def city(self, code: str, /) -> Map | None: ...

    def indicator(self, code: str, /) -> Map | None: ...

    def panel(self) -> Map | None: ...

    def trend(self, cell: Cell, /) -> str | None: ...


@dataclass(frozen=True)
class Edition:
    """Which version of a study a report shows, and under what heading."""

    title: str
    author: str
    commit: str
    tags: tuple[str, ...] = ()
    later: int = 0
    """How many lots have followed this version."""
    stopped: str | None = None
    """Why the study takes no work, if it takes none."""
    leading: tuple[str, ...] = ()
    """The codes of the indicators that the researcher wants on the first page."""


class Site:
    """The report of one version of a study.

    Few pages name the commit, so a lot leaves most of them unchanged.
    """

    def __init__(
        self, comparison: Comparison, edition: Edition, drawings: Drawings, tally: gauges.Tally
    ) -> None:
        matrix, words = comparison.matrix, comparison.words
        self.matrix, self.ledger, self.comparison = matrix, matrix.ledger, comparison
        self.edition, self.drawings = edition, drawings
        self.tried: set[Key] = {
            (city, code)
            for city, code in self.ledger.stored()
            if city in matrix.cities and code in matrix.indicators
        }
        codes = {code for _, code in self.tried}
        self.codes = [code for code in matrix.indicators if code in codes]
        self.findings, self.gaps = Findings(comparison, self.codes), Gaps(matrix)
        self.audits, self.steps = sections.audit_runs(matrix), list(sections.steps(self.ledger))
        self.pending = [sections.pending(matrix, one) for one in matrix.open_questions]
        self.leading = self.findings.leading(edition.leading)
        self.by_name = sorted(matrix.cities.values(), key=lambda city: name_key(city.name))
        self._tally, self._by_city = tally, tally.by("city")
        self._trend = lru_cache(len(self.codes))(self._draw_trend)  # for its cell and its city
        self._maps: set[str] = set()
        envelopes = filter(None, map(self.ledger.envelope, matrix.cities))
        self.templates = Templates(
            words,
            edition=edition,
            last=self.steps[-1].entry,
            charter=self.ledger.charter,
            cities=matrix.cities,
            indicators=matrix.indicators,
            groups={group.group: group for group in self.ledger.registry.listed_groups},
            findings=self.findings,
            value_of=comparison.value,
            with_unit=with_unit,
            reason=lambda cell: gaps.reason(matrix, cell, cell.tries[-1]),
            perimeter=tables.perimeter,
            tried=self.tried,
            asked={
                one.question.id: rendering.page_name("decisions", 1 + place // rendering.ROWS)
                for place, one in enumerate(self.pending)
            },
            outlines=sorted({str(one.credit) for one in envelopes if one.credit}),
        )

    def pages(self, executed: bytes, since: changes.Since | None = None) -> Iterator[Page]:
        """Every page but those `of_cities`, with the index last.

        `executed` is the report's executed notebook, which holds the figures of progress.
        """
        page, paged, ledger = self.templates.page, self.templates.paged, self.ledger
        yield rendering.style()
        yield rendering.version_style(self._stamp(self.comparison.words))
        yield from self._frontier()
        yield from self._cities()
        yield from self._indicators()
        yield from self._lots()
        yield from paged("values", {"codes": [city.code for city in self.by_name]})
        yield from paged("decisions", {"questions": self.pending})
        yield from paged("journal", {"steps": self.steps[::-1]})
        yield from paged("audits", {"runs": [*reversed(self.audits.values())]})
        envelopes = [one for code in self.matrix.cities for one in ledger.envelopes(code)[::-1]]
        listed = {"sources": ledger.sources.sources, "envelopes": envelopes}
        yield from paged("methods", listed, ledger=ledger)
        if since:
            between = self.steps[len(self.steps) - since.lots :]
            yield from paged("changes", {"rows": since.rows, "steps": between}, since=since)
        figures, gauge = notebooks.figures(executed), self._tally.whole()
        blocks = notebooks.blocks(executed, linked=True)
        yield page("notebook", blocks=blocks, digest=sha256(executed))
        yield page("galaxy", figures=figures)
        yield page(
            "progress",
            figures=figures,
            steps=self.steps,
            gauge=gauge,
            axes=self._tally.by("axis"),
            for_publications=remaining.for_publications(self.matrix),
        )
        yield from self._first_page(gauge, since)

    def _stamp(self, words: Words) -> str:
        """The study, version and date, as every printed page gives them."""
        edition, last = self.edition, self.steps[-1].entry
        version = words(
            "Version {name}, lot {lot}",
            name=", ".join([*edition.tags[:2], edition.commit[:12]]),
            lot=last.lot,
        )
        earlier = [words("An earlier version")] if edition.later else []
        title = textwrap.shorten(edition.title, 50, placeholder="…")
        return " · ".join([title, *earlier, version, words.date(last.at)])

    def _drawn(self, drawn: Map | None) -> Iterator[Page]:
        """A map's file, the first time that a page shows it."""
        if drawn and drawn.name not in self._maps:
            self._maps.add(drawn.name)
            yield f"maps/{drawn.name}", lambda: drawn.svg().encode()

    def _first_page(self, gauge: gauges.Gauge, since: changes.Since | None) -> Iterator[Page]:
        columns = self.leading
        ordered = [value.city.code for value in columns[0].ordered] if columns else []
        drawn = self.drawings.indicator(columns[0].entry.code) if columns else self.drawings.panel()
        yield from self._drawn(drawn)
        standing = (run for run in self.audits.values() if not run.withdrawn)
        yield self.templates.page(
            "overview",
            INDEX,
            columns=columns,
            sentences=list(self.findings.sentences(columns)),
            tables=self.findings.tables(columns, ordered[:FIRST_PAGE_CITIES]),
            is_cut=len(ordered) > FIRST_PAGE_CITIES,
            shown=FIRST_PAGE_CITIES,
            map=drawn,
            since=since,
            gauge=gauge,
            runs=list({run.name: run for run in standing}.values()),
            questions=self.pending,
            for_open_data=remaining.for_open_data(self.matrix),
        )

    def of_cities(self, codes: Iterable[str]) -> Iterator[Page]:
        """The page of each of these cities, and of each of its cells that was tried."""
        for code in codes:
            tried = ((code, one) for one in self.codes if (code, one) in self.tried)
            yield from chain.from_iterable(map(self._cell, tried))
            yield from self._city(self.matrix.cities[code], self._by_city[code,])
            self.comparison.forget(code)

    def _cell(self, key: Key) -> Iterator[Page]:
        value, receipt = self.comparison.value(*key), receipts.receipt(self.matrix, *key)
        cell, notebook = value.cell, receipt["notebook"]
        assert cell
        drawn = self.drawings.cell(cell) if cell.state.has_value else None
        yield from self._drawn(drawn)
        yield self.templates.page(
            "cell",
            f"cells/{cell.key}.html",
            value=value,
            receipt=receipt,
            sections=dict(receipts.sections(receipt)),
            map=drawn,
            trend=self._trend(value),
            barriers=self.gaps.barriers.get(key, {}),
            shown_in=notebook and PurePosixPath(notebook["path"]).parent.name,
        )

    def _frontier(self) -> Iterator[Page]:
        """The pages that list the gaps."""
        absences, annex = [], []
        for key in sorted(self.tried):
            cell = self.matrix.cell(*key)
            if cell and cell.absence:
                absences.append(receipts.receipt(self.matrix, *key))
            elif cell and cell.state is State.NFE and cell.context:
                annex.append(receipts.receipt(self.matrix, *key))
        barriers, leads = self.gaps.barriers, self.gaps.leads
        cells = {"absences": absences, "barriers": barriers, "leads": leads, "annex": annex}
        lists = {"barriers": sections.by_city(barriers), "leads": sections.by_city(leads)}
        yield from self.templates.paged(
            "frontier",
            {"absences": absences, "annex": annex, **lists},
            counts={kind: len(held) for kind, held in cells.items()},
        )

    def _draw_trend(self, value: Value) -> str | None:
        cell = value.cell
        return self.drawings.trend(cell) if cell and cell.series and value.text else None

    def _city(self, city: City, gauge: gauges.Gauge) -> Iterator[Page]:
        keys = [(city.code, code) for code in self.matrix.indicators]
        tried = [self.comparison.value(*key) for key in keys if key in self.tried]
        values = [value for value in tried if value.number is not None]
        barred = {key: self.gaps.barriers[key] for key in keys if key in self.gaps.barriers}
        lacking = defaultdict(list)
        for value in tried:
            if value.number is None and (city.code, value.entry.code) not in barred:
                lacking["stale" if value.stale else value.state].append(value.entry.code)
        untried = (key[1] for key in keys if key not in self.tried and key not in barred)
        drawn = self.drawings.city(city.code)
        yield from self._drawn(drawn)
        yield self.templates.page(
            "city",
            f"cities/{city.code}.html",
            city=city,
            gauge=gauge,
            map=drawn,
            envelope=self.ledger.envelope(city.code),
            values=values,
            leading=[column.values[city.code] for column in self.leading],
            trends=[(value, trend) for value in values if (trend := self._trend(value))],
            outside=outside.comparisons(self.matrix, city),
            barriers=sections.by_city(barred),
            lacking=lacking,
            untried=Counter(self.matrix.indicators[code].group for code in untried),
        )

    def _cities(self) -> Iterator[Page]:
        drawn = self.drawings.panel()
        yield from self._drawn(drawn)
        listed = {"listed": self.by_name}
        yield from self.templates.paged("cities", listed, gauges=self._by_city, map=drawn)

    def _indicator(self, entry: Indicator, mixed: str) -> Iterator[Page]:
        waiting, barred = defaultdict(list), []
        for city in self.matrix.cities:
            if (city, entry.code) in self.gaps.barriers:
                barred.append(city)
            elif (city, entry.code) not in self.tried:
                waiting[receipts.obstacle(self.matrix, city, entry)].append(city)
        column = self.comparison.column(entry.code) if entry.code in self.codes else None
        drawn = self.drawings.indicator(entry.code) if entry.code in self.findings.columns else None
        yield from self._drawn(drawn)
        yield from self.templates.paged(
            "indicator",
            {"values": [value for value in (column.ordered if column else ()) if value.cell]},
            f"indicators/{entry.code}",
            entry=entry,
            column=column,
            mixed=mixed.split(", ") if mixed else [],
            map=drawn,
            barred=barred,
            waiting=waiting,
        )

    def _indicators(self) -> Iterator[Page]:
        mixed = tables.mixtures(self.matrix)
        for code, entry in self.matrix.indicators.items():
            yield from self._indicator(entry, mixed[code])
        yield self.templates.page("indicators", gauges=self._tally.by("indicator"))

    def _lots(self) -> Iterator[Page]:
        questions = defaultdict(list)
        for question, decision in self.ledger.questions:
            for lot in question.waiting:
                questions[lot].append((question, decision))
        for step in self.steps:
            lot = step.entry.lot
            record, order = self.ledger.record(lot), self.ledger.order(lot)
            rows = list(changes.of_lot(self.comparison, record))
            valued = {(row.city, row.indicator) for row in rows}
            moves: dict[tuple[State, State], dict[str, list[str]]] = defaultdict(dict)
            for (city, code), move in self.ledger.moves(lot).items():
                if (city, code) not in valued:
                    moves[move.before, move.after].setdefault(city, []).append(code)
            hunted = self.ledger.hunt_results.get(lot) if order.action == "hunt" else None
            digest, path = record.files.get(layout.NOTEBOOK), layout.lot(lot, layout.NOTEBOOK)
            yield from self.templates.paged(
                "lot",
                {"rows": rows},
                f"lots/{lot}",
                entry=step.entry,
                title=step.title,
                record=record,
                order=order,
                moves=moves,
                questions=questions[lot],
                met=hunted and sorted({city for fiche in hunted.fiches for city in fiche.cells}),
                audit=self.audits.get(lot),
                decision=self.ledger.decision(order.decision) if order.decision else None,
                blocks=notebooks.blocks(self.ledger.checked(path, digest)) if digest else None,
            )
