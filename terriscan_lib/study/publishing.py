"""Taking results out of a study, and bringing a researcher's spreadsheets in."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.gates import rereading
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.study.reading import Reading, many

if TYPE_CHECKING:
    import geopandas as gpd
    import xarray as xr

_RESULTS = ("matrix", "scoring", "context", "sources")
# Each format's tables: how many it can hold, and which it holds unless told otherwise.
_FORMATS: dict[str, tuple[int | None, tuple[str, ...]]] = {
    ".csv": (1, ("matrix",)),
    ".parquet": (1, ("matrix",)),
    ".xlsx": (None, _RESULTS),
    ".gpkg": (None, _RESULTS),
    ".nc": (0, ("matrix",)),
    ".tex": (0, ("matrix",)),
    ".svg": (0, ("matrix",)),
    ".pdf": (0, ("matrix",)),
    ".bib": (0, ("sources",)),
}


def _tables(file: Path, asked: Sequence[str]) -> Sequence[str]:
    if file.suffix.lower() not in _FORMATS:
        raise BadInput(f"{file.name}: the extension must be one of {', '.join(_FORMATS)}")
    most, usual = _FORMATS[file.suffix.lower()]
    if most is not None and len(asked) > most and tuple(asked) != usual:
        holds = "one table" if most else f"the {usual[0]} only"
        raise BadInput(f"{file.name}: this format holds {holds}; .xlsx holds any")
    return asked or usual


def _content(
    suffix: str, matrix: Matrix, commit: str, names: Sequence[str], codes: Sequence[str]
) -> tuple[bytes, dict[str, int]]:
    """A file's bytes, and the number of rows in each of its tables."""
    from terriscan_lib.exports import formats, tables

    made = {name: tables.table(matrix, name, codes) for name in names}
    first, last = made[names[0]], matrix.ledger.last_entry
    assert last
    if suffix == ".csv":
        # These two are edited in a spreadsheet; the others are read by programs.
        data = formats.csv(first, marked=names[0] in ("registry", "panel"))
    elif suffix == ".parquet":
        data = formats.parquet(first)
    elif suffix == ".xlsx":
        data = formats.xlsx(made, datetime.fromisoformat(last.at))
    elif suffix == ".gpkg":
        data = formats.geopackage(matrix, codes, made, datetime.fromisoformat(last.at))
    elif suffix == ".bib":
        data = formats.bibliography(tables.used_sources(matrix, codes))
    elif not first.rows:
        raise BadInput("The study has no cities yet; add one with `terriscan city add`")
    elif suffix == ".nc":
        data = formats.netcdf(matrix, codes)
    elif suffix == ".tex":
        valued = {*codes, *(row["indicator"] for row in first.rows if row["value"] is not None)}
        first.rows[:] = [row for row in first.rows if row["indicator"] in valued]
        data = formats.latex(first.rows, commit)
    else:
        import pandas as pd

        from terriscan_lib.figures import comparisons, states

        figure = (
            comparisons.comparison(first.rows)
            if codes
            else states.heatmap(pd.DataFrame(first.rows))
        )
        data = comparisons.to_bytes(figure, suffix[1:])
    return data, {name: len(table.rows) for name, table in made.items()}


class Publishing(Reading):
    def geodataframe(self) -> "gpd.GeoDataFrame":
        """The long table, with each cell's envelope as its geometry."""
        from terriscan_lib.exports import formats

        return formats.geodataframe(self._matrix)

    def dataset(self) -> "xr.Dataset":
        """The matrix over the dimensions city and indicator."""
        from terriscan_lib.exports import formats

        return formats.dataset(self._matrix)

    def _version(self, name: str) -> tuple[str, Matrix]:
        from terriscan_lib.exports import versions

        if not (name or self._at):
            return self._current()
        commit = versions.resolve(self._git, name) if name else self._current()[0]
        return commit, versions.Version(rereading.open_ledger(self._git, commit))

    def _outside_ledger(self, target: str | Path) -> Path:
        path = Path(target).expanduser().resolve()
        for root in path.parents:
            # Any study's, and in any letter case, which Windows and macOS ignore.
            inner = path.relative_to(root).as_posix().lower()
            kept = layout.in_ledger(inner) or inner.split("/")[0] in (".git", layout.STATE)
            if kept and (root / layout.MARKER).is_file():
                raise BadInput(f"{target} is inside the ledger; choose another folder")
        return path

    def export(
        self,
        file: str | Path,
        *,
        table: str | Iterable[str] = (),
        indicator: str | Iterable[str] = (),
        epochs: bool = False,
        at: str = "",
    ) -> Reply:
        """Write a file in the format that its extension names.

        `table` is matrix, scoring, context, epochs, sources, registry or panel. `epochs` adds every
        dated measurement and earlier value. `at` is a tag or a lot.
        """
        path = self._outside_ledger(file)
        if path.is_dir():
            raise BadInput(f"{file} is a folder; name a file, such as matrix.csv")
        asked = [name.strip().lower() for name in many(table)]
        if epochs:
            several = path.suffix.lower() in (".xlsx", ".gpkg")
            asked = [*(asked or (_RESULTS if several else ())), "epochs"]
        names = _tables(path, list(dict.fromkeys(asked)))
        commit, matrix = self._version(at)
        codes = [matrix.ledger.registry.find(name).code for name in many(indicator)]
        data, counts = _content(path.suffix.lower(), matrix, commit, names, codes)
        try:
            layout.write_atomically(path, data)
        except OSError as error:
            raise BadInput(
                f"{file} cannot be written ({error.strerror}). Is it open in another program?"
            ) from None
        told = ", ".join(f"{name} {count:,}" for name, count in counts.items())
        facts = {"path": str(path), "rows": counts[names[0]], "tables": counts, "commit": commit}
        return Reply(facts, f"Wrote {path} (rows: {told})")

    def tag(self, name: str = "") -> Reply:
        """Name the study as it stands, for good. With no name, list the tags."""
        from terriscan_lib.exports import versions

        if not name:
            found = versions.tags(self._git)
            lines = [f"{commit[:12]}  {tag}" for tag, commit in found.items()]
            return Reply({"tags": found}, lines or "No tags yet; `terriscan tag NAME` makes one.")
        commit = self._current()[0]
        versions.tag(self._git, name, commit)
        text = f"{name} is commit {commit[:12]}. `terriscan export FILE --at {name}` reads it."
        return Reply({"tag": name, "commit": commit}, text)

    def diff(self, first: str, second: str = "") -> Reply:
        """What changed between two tags or lots, and why. The second is by default the present."""
        from terriscan_lib.commands import adopt, importing
        from terriscan_lib.exports import versions

        before, after = self._version(first)[1], self._version(second)[1]
        later = importing.as_drafts(after.ledger, after.ledger.panel, after.ledger.registry)
        names = (first, second or "now")
        return versions.difference(before, after, names, adopt.edits(before.ledger, later))

    def import_(
        self,
        file: str | Path,
        *,
        sheet: str | Iterable[str] = (),
        replace: bool = False,
        dry_run: bool = False,
        reason: str = "",
    ) -> Reply:
        """Adopt a spreadsheet's panel or registry, and keep its matrix of values as leads.

        Rows add to the study or update it. With `replace`, what the file leaves out is removed.
        """
        from terriscan_lib.commands import importing, sources

        path, only = sources.existing(file), many(sheet)
        if dry_run:
            found = importing.prepare(self.path, self._ledger, path, only=only, whole=replace)
        else:
            writer = self._writer()
            with writer.turn() as ledger:
                found = importing.prepare(self.path, ledger, path, only=only, whole=replace)
                found.apply(writer, reason)
        (new, held, against), stale = found.leads, found.effect.stale
        leads = [
            {"city": city, "indicator": code, **lead._asdict()}
            for (city, code), some in new.items()
            for lead in some
        ]
        as_text = (lead for some in new.values() for lead in some if lead.value is None)
        unclear = [lead.text for lead in as_text if any(map(str.isdigit, lead.printed))]
        kept = f"{'Would keep' if dry_run else 'Kept'} as leads, never as values or absences"
        lines = [
            *listed("Would adopt:" if dry_run else "Adopted:", found.effect.edits),
            *listed(f"Stale cells: {len(stale)}", stale),
            *listed(
                f"{kept}: {len(leads):,}",
                (f"{one['city']} {one['indicator']}: {one['printed']}" for one in leads),
                10,
            ),
            *listed("Kept as text, since they are not one clear number:", unclear, 10),
            *[f"Entries that the study already holds: {held:,}"] * bool(held),
            *listed("Not kept, until `terriscan retract` reopens these absences:", against),
            *listed("Not read:", found.unread),
            *["The study is unchanged."] * (not found.lots),
        ]
        data = {"edits": found.effect.edits, "stale": stale, "leads": leads, "held": held}
        more = {"against_absence": against, "not_read": found.unread, "lots": found.lots}
        return Reply(data | more, lines)

    def bundle(
        self,
        target: str | Path,
        *,
        title: str = "",
        licence: str = "",
        reason: str = "",
        dry_run: bool = False,
        confirm: Callable[[], bool] | None = None,
    ) -> Reply:
        """Publish the study as an RO-Crate, in a new folder or a .zip file. It must verify.

        Its documents and personal names are shown first. `dry_run` stops there, and so does a
        `confirm` that answers no.
        """
        from terriscan_lib.commands import bundle

        path, title = self._outside_ledger(target), title.strip() or self.path.name
        if path.exists() and not (path.is_dir() and not any(path.iterdir())):
            raise BadInput(f"{path} already exists, and a bundle is never written over")
        writer = self._writer()
        shown = bundle.contents(self._ledger, writer.git.person)
        if dry_run:
            return Reply(shown, [str(shown), "Nothing was written."])
        self._progress(str(shown))
        if confirm and not confirm():
            return Reply(shown, "Nothing was written.", ok=False)
        return bundle.publish(
            writer, path, shown, title=title, licence=licence.strip(), reason=reason
        )

    @staticmethod
    def check_bundle(folder: str | Path, *, run_notebooks: bool = False) -> Reply:
        """Recalculate a bundle, with no study. `run_notebooks` runs its author's own methods."""
        from terriscan_lib.commands import bundle

        return bundle.check(Path(folder).expanduser().resolve(), run_notebooks=run_notebooks)
