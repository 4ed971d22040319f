"""What a hunt notebook works with: pinned documents, the web if there is a GO, and its fiches."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Self
from urllib.parse import unquote, urlsplit

from terriscan_lib.gates import candidates, citing, joining, sweep
from terriscan_lib.model.briefs import HuntBrief, HuntResult
from terriscan_lib.model.calls import Budget
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Attempt, Consultation, Fiche, Query, Search, place_names
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.model.offers import Offer
from terriscan_lib.model.orders import Targets, pairs
from terriscan_lib.model.quotes import Quote
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source, suffix_of
from terriscan_lib.notebook.context import Context
from terriscan_lib.read.documents import Document, open_document
from terriscan_lib.store import layout

if TYPE_CHECKING:
    import pandas as pd

    from terriscan_lib.agents.failures import ModelFailure
    from terriscan_lib.agents.wrapper import Model
    from terriscan_lib.fetch.web import Web


def _brief_for_exploring(root: Path) -> HuntBrief:
    from terriscan_lib.notebook import hunt_lots  # the runner's side, which a lot's kernel spares

    return hunt_lots.brief_for_exploring(root)


class Hunt(Context[HuntBrief]):
    """One run of a hunt notebook. It files fiches; a person maps them, and a lot engraves them.

    `brief` says what to look for and in which documents, and `pages_left` is how many more
    requests to the web the GO allows.
    """

    _records = HuntBrief, HuntResult

    def __init__(self, brief: HuntBrief, root: Path, folder: Path, order: str) -> None:
        super().__init__(brief, root, folder, order)
        self.pages_left = brief.go.pages if brief.go and brief.go.web else 0
        self._fiches: list[Fiche] = []
        self._consultations: list[Consultation] = []
        self._snapshots: dict[str, Source] = {}
        self._notes: list[str] = []
        self._model_stopped = False

    @classmethod
    def open(cls, *, study: str = "", run_folder: str = "", order: str = "") -> Self:
        """Start a run, from the notebook's parameters of the same names.

        With no `order`, it only explores the study's own documents, and leaves nothing behind.
        """
        return cls._open(study, run_folder if order else "", order, _brief_for_exploring)

    def wanted(self, city: City) -> list[Indicator]:
        """Return the indicators that this hunt is after in a city."""
        codes = self.brief.targets.get(city.code, ())
        return [entry for entry in self.brief.indicators if entry.code in codes]

    def cells(self, cities: Sequence[City]) -> Targets:
        """Return the hunted cells of these cities, as a fiche names them."""
        targets = self.brief.targets
        return {city.code: targets[city.code] for city in cities if city.code in targets}

    def read(self, source: Source) -> Document:
        """Open a document of the brief, or a snapshot that `keep` returned."""
        new = self.folder / layout.SNAPSHOTS / source.sha256
        path = new if new.exists() else self.root / layout.parent(source)
        index, header = self.root / layout.INDEX, source.content_type
        return open_document(path.read_bytes(), source.file, index=index, content_type=header)

    def readable(self, source: Source, cities: Sequence[City]) -> Document | None:
        """Open a document, or return None if it cannot be read at all.

        Whatever cannot be searched in it is filed as a FLAG for these cities, so that it is never
        taken for an absence.
        """
        try:
            document = self.read(source)
            flaws = [f"{source.file}: {flaw}" for flaw in sweep.unsearched(document)]
        except BadInput as error:
            document, flaws = None, [str(error)]
        if flaws:
            near = [city for city in cities if source.country in (None, city.country)]
            cities = (document and self.named(source, document, near)) or near
            text = flaws[0] + (f", and {len(flaws) - 1} more parts" if len(flaws) > 1 else "")
            self.file(Fiche(kind="FLAG", cells=self.cells(cities), by="reader", text=text))
        return document

    def named(self, source: Source, document: Document, cities: Sequence[City]) -> list[City]:
        """Return those of the cities that a document names, or is all about."""
        return [city for city in cities if joining.is_named(document, source, city)]

    def offers(self, source: Source, document: Document, cities: Sequence[City]) -> list[Fiche]:
        """Return what a document's tables and sentences offer for the cities' hunted cells.

        Every figure has been checked, and each cell's best offer comes first. A cell that is
        filled is offered only the years that it lacks.
        """
        brief, wanted = self.brief, set(pairs(self.cells(cities)))
        found = sweep.sweep(
            document,
            source,
            cities,
            brief.indicators,
            brief.sizes,
            year=brief.year,
            settled=brief.settled,
        )
        kept: list[Offer] = []
        for (city, code), own in groupby(found, lambda offer: offer.cell):
            if years := brief.filled.get(city, {}).get(code):
                kept += sweep.for_other_years([*own], years)
            elif (city, code) in wanted:
                kept += own
        return [
            Fiche.offering(
                offer.replace(doubts=(*offer.doubts, *citing.scan_doubts(document, offer.quotes))),
                "search",
            )
            for offer in kept
        ]

    def checked(
        self, document: Document, city: City, entry: Indicator, raw: str, quote: Quote, by: str
    ) -> Fiche | None:
        """Check a quote in its document, as the raw value `raw` of one cell, proposed `by` someone.

        Returns a VALUE fiche that lists what code could not establish, or None if code refutes it.
        """
        fiche = Fiche(kind="VALUE", cells={city.code: (entry.code,)}, by=by, raw=raw, quote=quote)
        return citing.judged(document, fiche)

    def search(
        self,
        source: Source,
        document: Document,
        city: City,
        entry: Indicator,
        loosely: bool = False,
    ) -> Iterator[Fiche]:
        """Yield, as checked fiches, the single figures whose words best fit each cited raw value.

        `loosely` lowers the bar, for the last look before an absence.
        """
        for raw in candidates.cited_raws(entry):
            coverage = candidates.WORTH_DISMISSING if loosely else candidates.WORTH_PROPOSING
            for quote, score in candidates.search(
                document, source, city, entry, raw, year=self.brief.year, coverage=coverage
            ):
                if fiche := self.checked(document, city, entry, raw, quote, "search"):
                    yield fiche.replace(score=score)

    @cached_property
    def _model(self) -> "Model":
        from terriscan_lib.agents.wrapper import Model
        from terriscan_lib.lots.model_roles import spool

        go = self.brief.go
        return Model(
            "hunter",
            self.brief.settings.models["hunter"],
            spool(self.root, go) if go and go.night else self.folder / layout.CALLS,
            go.budget if go else Budget(calls=0),
            live=bool(go and go.model),
            earlier=layout.stored_calls(self.root),
        )

    def _failed(self, about: str, failure: "ModelFailure") -> None:
        """Note why the model gave no answer, and ask it no more if it would only fail again."""
        from terriscan_lib.agents import failures

        self.note(f"{about}: {failure}")
        passing = (failures.UnreadableReply, failures.PromptTooLong, failures.NotStored)
        self._model_stopped = not isinstance(failure, passing)

    def proposals(self, source: Source, document: Document, cities: Sequence[City]) -> list[Fiche]:
        """Return what the hunter model proposes in a document, if the hunt has one.

        It writes joins for each table that has one of the cities, and code checks them like any
        other. For a cell that has no offer by then, it reads the sentences that might fit.
        """
        if not self.brief.model:
            return []
        cities = [city for city in cities if city.code in self.brief.targets]
        fiches = list(self._joins(source, document, cities))
        offered = {one.cell for one in (*self._fiches, *fiches) if one.source == source.key}
        for city in self.named(source, document, cities):
            for entry in (e for e in self.wanted(city) if (city.code, e.code) not in offered):
                if candidates.in_a_sentence(document, source, city, entry, self.brief.year):
                    fiches += self.ask_model(source, document, city, entry)
        return fiches

    def _joins(self, source: Source, document: Document, cities: Sequence[City]) -> Iterator[Fiche]:
        from terriscan_lib.agents import failures, table_hunter

        by = f"model {self._model.settings.model}"
        for shown in table_hunter.tables_to_show(document, source, cities, self.brief):
            if self._model_stopped:
                return
            where = f"Table {shown.table.number} of {source.file}"
            try:
                found = table_hunter.propose(self._model, shown, source, cities, self.brief)
            except failures.ModelFailure as failure:
                self._failed(where, failure)
                continue
            for refusal in found.refusals:
                self.note(f"{where}: the model's join is refused. {refusal}")
            yield from (Fiche.offering(one, by, f"Proposed by the {by}.") for one in found.offers)

    def ask_model(
        self, source: Source, document: Document, city: City, entry: Indicator
    ) -> Iterator[Fiche]:
        """Yield the single figures and leads that the hunter model picks for one cell, if any.

        Code checks each figure like any other.
        """
        if not self.brief.model:
            return
        from terriscan_lib.agents import failures, hunter

        for raw in candidates.cited_raws(entry) if not self._model_stopped else ():
            question = hunter.HuntQuestion(
                about=entry.raw[raw].about or entry.label,
                unit=entry.raw[raw].unit,
                places=city.spellings,
                year=self.brief.year,
                terms=(tuple(candidates.wordings(entry, raw)),),
            )
            try:
                proposal = hunter.hunt(
                    self._model,
                    question,
                    document,
                    title=source.product,
                    charter=self.brief.charter,
                )
            except failures.ModelFailure as failure:
                self._failed(f"{city.code}/{entry.code} in {source.file}", failure)
                return
            verdict, by = proposal.verdict, f"model {self._model.settings.model}"
            if verdict and verdict.excerpt and verdict.outcome != "refuted":
                quote = candidates.quote_of(verdict.excerpt, source, city, self.brief.year)
                if fiche := self.checked(document, city, entry, raw, quote, by):
                    doubts = tuple(dict.fromkeys([*fiche.doubts, *verdict.reasons]))
                    fitting = candidates.search(document, source, city, entry, raw, limit=10)
                    score = next((s for one, s in fitting if one.spot == quote.spot), 0)
                    misfit = "" if score else " The words around it do not fit the subject."
                    remarks = {"text": f"Chosen by the {by}.{misfit}", "score": score}
                    yield fiche.replace(proposed_tier=proposal.tier, doubts=doubts, **remarks)
            elif verdict:
                self.note(f"{city.code}/{entry.code}: refuted. {' '.join(verdict.reasons)}")
            elif proposal.kind == "lead" and proposal.note:
                text = f"A model's unchecked remark on {source.file}: {proposal.note}"
                yield Fiche(kind="LEAD", cells={city.code: (entry.code,)}, by=by, text=text)

    def sweep(self, source: Source, cities: Sequence[City], *, loosely: bool = False) -> None:
        """File all that a document offers for these cities, with a model's proposals if it has one.

        `loosely` adds any figure whose words might fit, for the last look before an absence.
        """
        if not (document := self.readable(source, cities)):
            return
        offers = self.offers(source, document, cities)
        self.file(*offers)
        offered = {fiche.cell for fiche in offers}
        for city in self.named(source, document, cities) if loosely else ():
            for entry in self.wanted(city):
                if (city.code, entry.code) not in offered:
                    self.file(*self.search(source, document, city, entry, loosely))
        self.file(*self.proposals(source, document, cities))

    def queries(self, cities: Sequence[City], *, second_pass: bool = False) -> list[Query]:
        """Return the web queries for these cities, in each of their publication languages.

        Each is an indicator's main term, or on a second pass one of its others, followed by the
        city's name in the same script where the panel has one.
        """
        queries = []
        for city in cities:
            for entry in self.wanted(city):
                for language in self.brief.producers.languages_of(city):
                    terms = entry.terms.get(language, ())
                    others = terms[1:] or [entry.labels.get(language, entry.label)]
                    queries += [
                        Query(
                            language=language, text=f"{term} {name}".strip(), indicator=entry.code
                        )
                        for term in (others if second_pass else terms[:1])
                        for name in place_names(city, term, language) or [""]
                    ]
        return queries

    @cached_property
    def web(self) -> "Web":
        """The client that fetches pages. Raises BadInput unless a GO allows the web."""
        from terriscan_lib.fetch.web import Web

        if not (self.brief.go and self.brief.go.web):
            raise BadInput("The web is reached only under a GO; see `terriscan go --web`")
        settings = self.brief.settings
        return Web(
            allow_hosts=settings.allow_hosts,
            contact=settings.contact,
            interval_s=settings.interval_s,
        )

    def _snapshot(self, attempt: Attempt, data: bytes) -> Source:
        if sha256(data) not in self._snapshots:
            address, producer = urlsplit(attempt.url), self.brief.producers.of(attempt.url)
            name = PurePosixPath(unquote(address.path)).name.strip() or address.netloc
            layout.write_atomically(self.folder / layout.SNAPSHOTS / sha256(data), data)
            self._snapshots[sha256(data)] = Source(
                sha256=sha256(data),
                size=len(data),
                file=name[-120:],
                suffix=suffix_of(name),
                role="document",
                producer=producer.name if producer else address.netloc,
                country=producer.country if producer else None,
                url=attempt.final_url,
                retrieved=attempt.archived or attempt.time,
                content_type=attempt.content_type,
                in_git=True,
            )
        return self._snapshots[sha256(data)]

    def keep(
        self,
        attempt: Attempt,
        data: bytes | None,
        cities: Sequence[City],
        queries: Sequence[Query],
        *,
        second_pass: bool = False,
        archive: bool = True,
    ) -> Source | None:
        """Log a request as a consultation, and return its snapshot if it gave one.

        A barrier is filed as a LEAD. With `archive`, the Wayback Machine's copy is then tried.
        """
        from terriscan_lib.fetch import wayback

        self.pages_left -= 1
        codes = {query.indicator for query in queries}
        cells = {
            city: tuple(code for code in wanted if code in codes)
            for city, wanted in self.cells(cities).items()
        }
        source = None if data is None else self._snapshot(attempt, data)
        by = "absence pass" if second_pass else "web hunt"
        self._consultations.append(
            Consultation(
                url=attempt.url,
                at=attempt.time,
                by=by,
                cells=cells,
                queries=tuple(queries),
                source=source and source.key,
                barrier=attempt.barrier,
                second_pass=second_pass,
                attempt=attempt,
            )
        )
        if attempt.barrier is None:
            return source
        text, base = attempt.barrier.reason, self.brief.settings.wayback
        if archive and base and wayback.worth_trying(attempt):
            # A copy may hold a figure. It is no consultation, since it is not today's page.
            copy, data = wayback.archived(self.web, attempt.url, base=base)
            source = None if data is None else self._snapshot(copy, data)
            text += (
                f"; its archived copy of {copy.archived} was searched"
                if source
                else "; no archived copy was had"
            )
        self.file(Fiche(kind="LEAD", cells=cells, by=by, text=text, url=attempt.url))
        return source

    def keep_search(self, found: Search, reply: bytes | None, city: City, query: Query) -> None:
        """Log a search as a consultation. One that could not have matched is only noted."""
        if found.barrier and found.barrier.kind == "no_content":
            self.pages_left -= 1
            self.note(str(found.barrier))
            return
        blocked = (
            found.attempt.replace(sha256=None, barrier=found.barrier) if found.barrier else None
        )
        self.keep(
            blocked or found.attempt, None if blocked else reply, [city], [query], archive=False
        )

    def file(self, *fiches: Fiche) -> None:
        """Add fiches to the result."""
        self._fiches += fiches

    def note(self, text: str) -> None:
        """Add a remark to the result, which the command prints."""
        self._notes.append(text)

    def not_found(self, city: City, where: str) -> None:
        """File a NOT-FOUND, saying `where` was searched, for each cell with no VALUE fiche."""
        valued = {key for one in self._fiches if one.kind == "VALUE" for key in pairs(one.cells)}
        codes = tuple(e.code for e in self.wanted(city) if (city.code, e.code) not in valued)
        if codes:
            text = f"no figure was found in {where}"
            self.file(Fiche(kind="NOT-FOUND", cells={city.code: codes}, by="search", text=text))

    def log(self) -> "pd.DataFrame":
        """Return a table of every request so far, with its duration in seconds."""
        import pandas as pd

        attempts = [one.attempt for one in self._consultations if one.attempt]
        rows = [
            (a.url, a.status, a.duration_s, len(a.redirects), a.barrier and a.barrier.kind)
            for a in attempts
        ]
        return pd.DataFrame(rows, columns=["address", "status", "seconds", "redirects", "barrier"])

    def finish(self) -> "pd.DataFrame":
        """Write the result record, and return a table of the fiches. It is the last step."""
        import pandas as pd

        from terriscan_lib.exports.receipts import quote_line
        from terriscan_lib.languages.words import number

        result = HuntResult(
            parameters={"order": self._order},
            fiches=tuple(self._fiches),
            sources=tuple(self._snapshots.values()),
            consultations=tuple(self._consultations),
            notes=tuple(self._notes),
        )
        self._finish(result)
        names = {entry.code: entry.name for entry in self.brief.indicators}
        rows = []
        for fiche in result.fiches:
            cells = pairs(fiche.cells)
            about = names[cells[0][1]] if len(cells) == 1 else f"{len(cells)} cells"
            raws = fiche.offer.raw.items() if fiche.offer else ()
            said = [f"{name} = {one.expression} = {number(one.value)}" for name, one in raws]
            others = fiche.offer.other_years if fiche.offer else ()
            said += map(quote_line, (*fiche.quotes, *(q for one in others for q in one.quotes)))
            text = ". ".join(said) or f"{fiche.url} {fiche.text}".strip()
            doubts = " ".join((fiche.offer or fiche).doubts)
            rows.append((fiche.kind, ", ".join(fiche.cells), about, text, doubts))
        return pd.DataFrame(rows, columns=["kind", "city", "indicator", "finding", "for a person"])
