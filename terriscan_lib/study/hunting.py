"""Figures from publications: hunting, citing and retracting them."""

from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.calls import Budget
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.sources import Source
from terriscan_lib.store import private
from terriscan_lib.study.reading import Reading, many

Names = str | Iterable[str]


def _visible_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files under a folder, and the hidden or temporary entries that are passed over."""
    files: list[Path] = []
    hidden: list[Path] = []
    try:
        entries = sorted(folder.iterdir())
    except PermissionError:
        return [folder], []  # it is listed as skipped, like any file that cannot be read
    for entry in entries:
        if entry.name.startswith((".", "~")):
            hidden.append(entry)
        elif entry.is_dir() and not entry.is_symlink():
            below = _visible_files(entry)
            files, hidden = files + below[0], hidden + below[1]
        else:
            files.append(entry)
    return files, hidden


class Hunting(Reading):
    def cite(
        self,
        city: str,
        indicator: str,
        file: str | Path,
        *,
        locator: Mapping[str, Any],
        value: float,
        tier: str,
        year: int | None = None,
        producer: str = "",
        title: str = "",
        url: str = "",
        place: Names = (),
        raw: str = "",
        statistical_unit: str = "",
        scale: float | None = None,
        money: Mapping[str, Any] | None = None,
        add: bool = False,
        attest: bool = False,
        justification: str = "",
        reason: str = "",
    ) -> Reply:
        """Engrave a figure, if code finds it at `locator` for that place and year.

        `money` holds currency, price_year and status. `add` sums it with those already cited.
        """
        from terriscan_lib.commands import sources
        from terriscan_lib.lots import cited_values
        from terriscan_lib.notebook import citation_lots

        where, writer = cited_values.find_target(self._ledger, city, indicator, raw), self._writer()
        told = {"tier": tier, "statistical_unit": statistical_unit, "scale": scale, "money": money}
        why = {"add": add, "justification": justification, "reason": reason}
        ruling = cited_values.Ruling.checked({**told, **why}, "The citation")
        described = {"producer": producer, "product": title, "url": url}
        source, data = sources.document(self.path, self._ledger, file, described)
        claim = citation_lots.TypedFigure(locator, value, year, many(place))
        with writer.turn():
            citation_lots.cite(writer, where, source, data, claim, ruling, attest=attest)
            cited_values.complete(writer, where.city.code)
        return self.show(city, indicator)

    def retract(self, city: str, indicator: str, *, reason: str) -> Reply:
        """Withdraw a cited value or an absence. It stays readable in the cell's history."""
        from terriscan_lib.lots import cited_values

        writer = self._writer()
        with writer.turn() as ledger:
            code = ledger.panel.find(city).code
            cited_values.retract(writer, code, ledger.registry.find(indicator).code, reason)
            cited_values.complete(writer, code)
        return self.show(city, indicator)

    def go(
        self,
        *,
        confirm: Callable[[str], bool],
        web: bool = False,
        model: bool = False,
        city: Names = (),
        indicator: Names = (),
        pages: int = 200,
        calls: int = 200,
        tokens: int | None = None,
        cost: float | None = None,
        hours: float = 24,
        standing: bool = False,
        night: bool = False,
    ) -> Reply:
        """Allow a live hunt, or a `night` of every role.

        `confirm` is shown the plan, and must be a person's answer.
        """
        from terriscan_lib.commands import hunts
        from terriscan_lib.notebook import hunt_lots

        cities, codes = hunt_lots.selection(self._matrix, many(city), many(indicator))
        budget = Budget.checked({"calls": calls, "tokens": tokens, "cost": cost}, "The budget")
        terms = {"web": web, "model": model, "pages": pages, "standing": standing, "night": night}
        go, plan = hunts.propose_go(self._matrix, self.path, cities, codes, budget, hours, **terms)
        if not confirm("\n".join(plan)):
            return Reply({"go": None, "plan": plan}, "No GO was given.", ok=False)
        writer = self._writer()
        with writer.turn():
            name = hunts.give_go(writer, go, plan)
        return Reply({"go": name, "plan": plan}, f"GO {name} holds until {go.expires}.")

    def _documents(
        self, folder: str | Path, described: Mapping[str, Any]
    ) -> tuple[dict[Source, bytes], list[str]]:
        """A folder's documents as the study would hold them, and why other files are skipped."""
        from terriscan_lib.commands import sources

        path, ledger = Path(folder).expanduser(), self._ledger
        files, hidden = _visible_files(path) if path.is_dir() else ([sources.existing(path)], [])
        found, skipped = {}, []
        for file in files:
            try:
                source, data = sources.document(self.path, ledger, file, described)
            except BadInput as error:
                skipped.append(str(error))
            except OSError as error:
                skipped.append(f"{file}: {error.strerror}")
            else:
                found[private.as_held(ledger, source)] = data
        if not found:
            raise BadInput(skipped[0] if skipped else f"{path} holds no document")
        return found, [*skipped, *(f"{one}: it is hidden or temporary" for one in hidden)]

    def hunt(
        self,
        folder: str | Path | None = None,
        *,
        producer: str = "",
        country: str | None = None,
        city: Names = (),
        indicator: Names = (),
        year: int | None = None,
        web: bool = False,
        model: bool = False,
        second_pass: bool = False,
        daily: str = "",
    ) -> Reply:
        """Search a folder, the study's own documents or the web, and fill the inbox.

        The web and new model calls need a GO. `daily` is "office" or "group".
        """
        from terriscan_lib.commands import hunts
        from terriscan_lib.notebook import hunt_lots

        matrix, web = self._matrix, web or second_pass or bool(daily)
        chosen = hunt_lots.selection(matrix, many(city), many(indicator))
        if daily and chosen[0]:
            chosen = hunts.rotation(matrix, daily, datetime.now(UTC).date())
        cells = hunt_lots.targets(matrix, *chosen)
        if not cells:
            return Reply({"lot": None, "questions": []}, "None of these cells is left to hunt.")
        fields: dict[str, Any] = {"year": year, "model": model}
        documents: dict[Source, bytes] = {}
        skipped: list[str] = []
        work = ""
        if folder is not None:
            documents, skipped = self._documents(folder, {"producer": producer, "country": country})
            fields["documents"] = list(documents)
        elif second_pass or not web:
            skipped = [
                f"{one.file}: it is kept outside git, and this copy lacks it"
                for one in hunt_lots.documents(self._ledger, self.path)[1]
            ]
        try:
            if web or model:
                live = {"web": web, "model": model}
                work, fields["go"] = hunts.covering(
                    self._ledger, self.path, cells, **live, daily=daily
                )
        except Stopped:
            if web:
                raise
            self._progress("No GO covers this hunt, so only the model's stored replies are used.")
        brief = hunt_lots.brief(matrix, self.path, cells, **fields)
        if daily == "office":
            offices = [one for one in brief.producers.producers if one.kind == "statistics"]
            brief = brief.replace(producers=brief.producers.replace(producers=offices))
        if not (web or brief.documents):
            raise BadInput(
                "This copy of the study has no document; name a folder of them, or use --web"
            )
        name = "absence_pass" if second_pass else "web_hunt" if web else "document_sweep"
        if name == "web_hunt":
            skipped += [f"{one.file}: a web hunt reads no folder" for one in documents]
        files = {source.sha256: data for source, data in documents.items()}
        read = [] if name == "web_hunt" else [one.file for one in brief.documents]
        record, haul = hunt_lots.run(self._writer(), name, brief, files, work)
        asked = [one for one in self._ledger.open_questions if record.lot in one.waiting]
        flags = list(dict.fromkeys(one.text for one in haul.fiches if one.kind == "FLAG"))
        data = {
            "lot": record.lot,
            "outcome": record.outcome,
            "questions": [one.id for one in asked],
        }
        lines = [
            f"Lot {record.lot} {record.outcome}. New questions in `terriscan inbox`: {len(asked)}.",
            *record.reasons,
            *listed(
                "Read (a file enters git only once it is cited or consulted):", read, len(read)
            ),
            *listed("Not searched:", [*skipped, *flags], len(skipped) + 20),
            *listed("Notes:", haul.notes),
        ]
        more = {"read": read, "not_searched": [*skipped, *flags], "notes": list(haul.notes)}
        return Reply({**data, **more}, lines, ok=record.outcome == "accepted")

    def _hunt_under_go(self) -> list[LotRecord]:
        from terriscan_lib.lots import decisions

        if not (given := decisions.usable_gos(self._ledger, self.path)):
            raise Stopped("A live run needs an unused GO; give one with `terriscan go`.")
        go = given[0][1]
        done = self.hunt(city=go.cities, indicator=go.indicators, web=go.web, model=go.model)
        return [self._ledger.record(done["lot"])] if done["lot"] else []
