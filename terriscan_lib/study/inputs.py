"""Bringing cities, outlines and sources into a study."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from terriscan_lib.exports.receipts import number
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.source_kinds import kind_of
from terriscan_lib.study.reading import Reading, many

Where = Mapping[str, str | Iterable[str]]


class Inputs(Reading):
    def city_add(
        self,
        code: str,
        *,
        name: str | Iterable[str],
        country: str,
        lon: float,
        lat: float,
        geonames: Iterable[int] = (),
        language: str | Iterable[str] = (),
        typology: str = "",
        radius_km: float = 5,
    ) -> Reply:
        """Add a city, with a provisional disc for its envelope."""
        from terriscan_lib.commands import cities

        where = {
            "code": code,
            "country": country,
            "lon": lon,
            "lat": lat,
            "geonames": list(geonames),
        }
        wording = {"names": many(name), "languages": many(language), "typology": typology}
        city, writer = City.checked(where | wording, f"The city {code}"), self._writer()
        with writer.turn():
            city = cities.add_city(writer, city, radius_km)
        ids = ", ".join(map(str, city.geonames))
        bound = f"It is GeoNames {ids}." if ids else "The gazetteer has no town of that name there."
        next_step = f"Its envelope is provisional until `terriscan envelope add {city.code} FILE`."
        return Reply(city.model_dump(mode="json"), [f"Added {city.name}. {bound}", next_step])

    def envelope_add(
        self,
        city: str,
        file: str | Path,
        *,
        where: Where | None = None,
        crs: str | None = None,
        repair: bool = False,
        dry_run: bool = False,
    ) -> Reply:
        """Freeze the union of the features that match `where` as the city's envelope."""
        from terriscan_lib.commands import cities, sources
        from terriscan_lib.measure import outlines

        path, place = sources.existing(file), self._ledger.panel.find(city)
        fields = {field: many(values) for field, values in (where or {}).items()}
        outline = outlines.read(path, place, where=fields, crs=crs, repair=repair)
        origin = cities.origin_of(path, outline)
        done = self._envelope(
            place,
            outline.shape,
            "supplied",
            origin,
            freeze=not dry_run,
            compare=dry_run or bool(outline.repair),
        )
        lines = listed("Matched:", outline.features) + [outline.repair] * bool(outline.repair)
        return Reply(done | {"features": outline.features}, [*lines, str(done)])

    def envelope_import(
        self, file: str | Path, *, by: str, where: Where | None = None, crs: str | None = None
    ) -> Reply:
        """Freeze, in one lot, the envelope of each city whose code or name is in the field `by`."""
        from terriscan_lib.commands import cities, sources
        from terriscan_lib.measure import outlines

        path, panel = sources.existing(file), self._ledger.panel
        fields = {field: many(values) for field, values in (where or {}).items()}
        found, strangers = outlines.read_each(path, panel.cities, by, where=fields, crs=crs)
        if not found:
            raise BadInput(f"{path}: {by} names no city of the panel: {', '.join(strangers[:5])}")
        writer = self._writer()
        with writer.turn():
            frozen = cities.freeze_each(writer, path, found)
        absent = [code for code in panel.by_code if code not in found]
        lines = [
            f"Envelopes frozen: {len(frozen):,}. Already in force: {len(found) - len(frozen):,}.",
            *listed("Features that name no city:", strangers),
            *listed("Cities that are not in the file:", absent),
        ]
        return Reply({"frozen": frozen, "unmatched": strangers, "absent": absent}, lines)

    def envelope_propose(self, city: str, *, rule: str = "centre", accept: bool = False) -> Reply:
        """Derive a functional envelope from a population grid. `accept` freezes it."""
        from terriscan_lib.commands import cities

        place = self._ledger.panel.find(city)
        shape, origin = cities.functional(self._matrix, self.path, place, rule)
        done = self._envelope(place, shape, "functional", origin, freeze=accept, compare=True)
        hint = [] if accept else ["Add --accept to freeze it."]
        return Reply(done, [f"Proposed: {origin}.", str(done), *hint])

    def _envelope(
        self, city: City, shape: Any, kind: str, origin: str, *, freeze: bool, compare: bool
    ) -> Reply:
        from terriscan_lib.commands import cities
        from terriscan_lib.measure import geometry
        from terriscan_lib.notebook import previews

        changes = previews.changes(self._matrix, self.path, city.code, shape) if compare else []
        effects = [
            f"{one['indicator']}: {number(one['now'])} becomes "
            f"{'none' if one['then'] is None else number(one['then'])} {one['unit']}"
            for one in changes
        ]
        area, old = geometry.area_km2(shape), self._ledger.envelope(city.code)
        data = {"area_km2": area, "origin": origin, "changes": changes}
        lines = listed("On this outline:", effects, limit=100)
        if not freeze:
            was = f", against {old.area_km2:,.1f} km² now" if old else ""
            text = f"It covers {area:,.1f} km²{was}. Nothing was changed."
            return Reply(data | {"geometry": shape.__geo_interface__}, [*lines, text])
        writer = self._writer()
        with writer.turn():
            new = cities.freeze(writer, city, shape, kind=kind, origin=origin, effects=effects)
        text = f"The envelope of {city.code} is version {new.version}, {area:,.1f} km²."
        return Reply(data | new.plain(), [*lines, f"{text} `terriscan run` measures on it."])

    def fetch(
        self,
        *,
        dry_run: bool = False,
        city: str | Iterable[str] = (),
        dataset: str | Iterable[str] = (),
    ) -> Reply:
        """Download and pin the open datasets that the panel lacks. Sizes are shown first."""
        from terriscan_lib.commands import sources
        from terriscan_lib.fetch.datasets import Fetched, Size, size
        from terriscan_lib.fetch.downloads import Connection
        from terriscan_lib.model.fiches import Barrier

        writer = self._writer()
        with Connection() as connection:
            items = sources.plan(self._matrix, self.path, many(city), many(dataset), connection)
            sizes = [size(item, connection=connection) for item in items]
            known = sum(one.bytes or 0 for one in sizes if isinstance(one, Size))
            lines = [
                f"{i.file}: {sources.size_in_words(s)}" for i, s in zip(items, sizes, strict=True)
            ]
            lines.append(
                f"Files to download: {len(items)}. The known sizes make {known / 1e6:,.0f} MB."
            )
            plan = [
                {
                    "dataset": i.dataset,
                    "url": i.url,
                    "cities": list(i.cities),
                    "bytes": getattr(s, "bytes", None),
                }
                for i, s in zip(items, sizes, strict=True)
            ]
            if dry_run or not items:
                return Reply({"downloads": plan, "pinned": [], "barriers": []}, lines)
            with writer.turn():
                self._progress("\n".join(lines))
            got = [sources.download(writer, item, connection) for item in items]
        blocked = [(i, g) for i, g in zip(items, got, strict=True) if isinstance(g, Barrier)]
        with writer.turn(scan=False):
            sources.record_barriers(writer, blocked)
        pinned = [one.path.name for one in got if isinstance(one, Fetched)]
        barriers = [str(barrier) for _, barrier in blocked]
        lines = [
            f"Files pinned: {len(pinned)}. `terriscan run` measures on them.",
            *listed("Barriers:", barriers),
        ]
        return Reply(
            {"downloads": plan, "pinned": pinned, "barriers": barriers}, lines, ok=not blocked
        )

    def source_add(
        self,
        file: str | Path,
        *,
        role: str,
        producer: str = "",
        year: int | None = None,
        product: str = "",
        per: str | None = None,
        constrained: bool = False,
        projected: bool = False,
        country: str | None = None,
        url: str = "",
        licence: str = "",
        variable: str = "",
        band: int | None = None,
        crs: str = "",
        polygon: str | Path | None = None,
    ) -> Reply:
        """Pin a file by its hash. `role` is the command line's --as."""
        from terriscan_lib.commands import sources

        typed: dict[str, Any] = {
            "role": role.strip().lower().replace("-", "_"),
            "per": per and per.strip().lower(),
        }
        told = {"producer": producer, "product": product, "year": year, "country": country}
        more = {"constrained": constrained, "projected": projected, "url": url, "licence": licence}
        typed |= {"variable": variable, "band": band, "crs": crs}
        given, writer = sources.existing(file), self._writer()
        if polygon or kind_of(typed["role"]).is_extract:
            typed["polygon"] = sources.published_polygon(given, polygon)
        with sources.unpacked(given, typed) as path:
            source = sources.describe(self.path, path, {**typed, **told, **more})
            with writer.turn():
                source = sources.add(writer, path, source)
        text = f"{source.file} is pinned as {source.role} ({source.title}), sha256 {source.sha256}."
        return Reply(source.model_dump(mode="json") | {"key": source.key}, text)

    def source_list(self) -> Reply:
        """The sources in use."""
        sources = self._ledger.sources.active
        data = [one.model_dump(mode="json") | {"key": one.key} for one in sources]
        return Reply({"sources": data}, [f"{one.key}  {one.file}  {one.title}" for one in sources])

    def source_withdraw(self, source: str, *, reason: str) -> Reply:
        """Stop using a source, named by its key, file name or hash."""
        from terriscan_lib.commands import sources

        writer = self._writer()
        with writer.turn():
            gone = sources.withdraw(writer, source, reason)
        return Reply({"key": gone.key}, f"Withdrew {gone.file}. The cells built on it are stale.")
