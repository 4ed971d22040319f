"""`envelope fetch`: an outline from open data for each town that has only a disc."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from terriscan_lib.commands import envelopes, towns
from terriscan_lib.commands.options import Names, OnlyCities, Option, command, many
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.sources import Catalogue, Service
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.ledger import Ledger

if TYPE_CHECKING:
    from terriscan_lib.fetch.downloads import Connection
    from terriscan_lib.fetch.outlines import OutlineFile, Sought
    from terriscan_lib.measure.outlines import Outline

DATASETS = ("ucdb", "geoboundaries")
FOLDER = f"{layout.STATE}/outlines"


@command("envelope fetch")
def envelope_fetch(
    study: StudyFolder,
    *,
    city: OnlyCities = (),
    dataset: Annotated[Names, Option("Only this one: ucdb or geoboundaries.", "KEY")] = (),
) -> Reply:
    """Download and freeze an outline for each town that has none. Sizes are shown first.

    It is the town's centre in the GHS Urban Centre Database, or else its area in geoBoundaries.
    """
    from terriscan_lib.fetch import outlines
    from terriscan_lib.fetch.downloads import Connection

    keys = [key.strip().lower() for key in many(dataset)] or list(DATASETS)
    if unknown := set(keys) - set(DATASETS):
        raise BadInput(f"--dataset is {' or '.join(DATASETS)}, not {min(unknown)}")
    writer = study._writer()
    with writer.turn() as ledger:  # a study that takes no work refuses before any download
        asked = [ledger.panel.find(name) for name in many(city)] or ledger.panel.cities
    lacking, index = [one for one in asked if _lacks_outline(ledger, one)], towns.of_study(ledger)
    wanted = [outlines.seek(c, index.by_country[c.country]) for c in lacking if c.tier == "city"]
    with Connection() as connection:
        search = _Search(study, connection, wanted)
        if "ucdb" in keys:
            search.urban_centres()
        if "geoboundaries" in keys:
            search.boundaries()
    with writer.turn() as ledger:
        # An outline that the researcher froze during the download stays.
        still = {one.code for one in ledger.panel.cities if _lacks_outline(ledger, one)}
        found = {code: one for code, one in search.found.items() if code in still}
        frozen = envelopes.freeze_all(writer, found, "open data")
    missing = {
        one.code: "; ".join(dict.fromkeys(search.reasons.get(one.code, [])))
        or f"a {one.tier} takes its boundary from `terriscan envelope import`"
        for one in lacking
        if one.code not in search.found
    }
    lines = [
        *listed("Outlines:", (f"{code}: {found[code].origin}" for code in frozen)),
        *listed(
            "These keep their provisional disc, until `terriscan envelope add` or "
            "`terriscan envelope propose`:",
            (f"{code}: {why}" for code, why in missing.items()),
        ),
    ]
    barriers = search.barriers if missing else []
    data = {"frozen": frozen, "missing": missing, "barriers": barriers}
    return Reply(data, lines or "Every city has its outline.", ok=not barriers)


def _lacks_outline(ledger: Ledger, city: City) -> bool:
    envelope = ledger.envelope(city.code)
    return envelope is None or envelope.status == "provisional"


class _Search:
    """Goes through files of outlines until each town has one, and notes why any has none."""

    def __init__(self, study: StudyFolder, connection: "Connection", wanted: list["Sought"]):
        self._study, self._connection, self._waiting = study, connection, wanted
        self._catalogue = drafts.read(Catalogue, study.path, drafts.CATALOGUE)
        self.found: dict[str, envelopes.Supplied] = {}
        self.reasons: dict[str, list[str]] = {}
        self.barriers: list[str] = []

    def urban_centres(self) -> None:
        from terriscan_lib.fetch import outlines

        if service := self._service("ghsl"):
            self._read(outlines.urban_centres(service), outlines.urban_centre)

    def boundaries(self) -> None:
        from terriscan_lib.fetch import outlines
        from terriscan_lib.fetch.barriers import Blocked

        if not (service := self._service("geoboundaries")):
            return
        for country in sorted({one.city.country for one in self._waiting}):
            try:
                files = outlines.boundaries(self._connection, service, country)
            except Blocked as blocked:
                self._blocked(blocked.barrier, country)
                continue
            if not files:
                self._note("geoBoundaries has no areas within its country", country)
            for file in files:
                self._read(file, outlines.administrative_area, country)

    def _service(self, key: str) -> Service | None:
        if key not in self._catalogue.services:
            self._note(f"{drafts.CATALOGUE} has no service {key}, which `terriscan upgrade` adds")
        return self._catalogue.services.get(key)

    def _of(self, country: str) -> list["Sought"]:
        return [one for one in self._waiting if country in ("", one.city.country)]

    def _note(self, reason: str, country: str = "") -> None:
        for one in self._of(country):
            self.reasons.setdefault(one.city.code, []).append(reason)

    def _blocked(self, barrier: object, country: str) -> None:
        self.barriers.append(str(barrier))
        self._note(str(barrier), country)

    def _read(
        self, file: "OutlineFile", choose: Callable[[Any, "Sought"], "Outline"], country: str = ""
    ) -> None:
        from terriscan_lib.fetch import outlines
        from terriscan_lib.fetch.barriers import Blocked

        if not (sought := self._of(country)):
            return
        folder = self._study.path / FOLDER
        try:
            frame, credit = outlines.load(self._connection, file, folder, self._study._progress)
        except Blocked as blocked:
            self._blocked(blocked.barrier, country)
            if file.partial(folder).exists():
                # The next try resumes it. Which outline a town gets must not depend on a cut.
                self._waiting = [one for one in self._waiting if one not in sought]
            return
        for one in sought:
            try:
                outline = choose(frame, one)
            except BadInput as reason:
                self.reasons.setdefault(one.city.code, []).append(str(reason))
            else:
                origin = envelopes.origin_of(credit.product, outline)
                self.found[one.city.code] = envelopes.Supplied(outline.shape, origin, credit)
        self._waiting = [one for one in self._waiting if one.city.code not in self.found]
