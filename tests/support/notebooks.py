"""A method's notebook, or a bare `Lot`, run in this process on a synthetic town."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

import matplotlib
import matplotlib.pyplot as plt
import nbformat
from support.grids import METRES, box_site, source_of, write_grid

from terriscan_lib.model.briefs import MethodBrief, MethodResult
from terriscan_lib.model.cities import City, Envelope
from terriscan_lib.model.indicators import ANY_UNIT
from terriscan_lib.model.records import sha256
from terriscan_lib.store import drafts, layout

ROOT = Path(__file__).parents[2]
SITE = box_site(1000, -3000, 3000, -1000)
"""4 km²: rows and columns 10 to 29 of a grid from `add_grid`."""
CITY = City(**SITE.place.model_dump(), names=("Synthetic $town",))


@cache
def definitions(method):
    entries = drafts.read_registry(ROOT).indicators.values()
    return tuple(entry.meaning() for entry in entries if entry.method == method)


def add_file(root, path, role, per=None, **described):
    source = source_of(path, role, per, **described).replace(suffix=path.suffix)
    layout.write_atomically(root / layout.parent(source), path.read_bytes())
    return source


def add_grid(root, role, per, year, values, *, west=0, nodata=None, **described):
    """Pin a grid of 100 m cells."""
    placed = {"west": west, "north": 0, "cell": 100, "crs": METRES, "nodata": nodata}
    path = write_grid(root / "a.tif", values, **placed)
    return add_file(root, path, role, per, year=year, **described)


def brief(root, entries, sources, cities=(CITY,)):
    """Write a run folder, and give the parameters with which a notebook opens it."""
    layout.write_atomically(root / layout.MARKER, b"{}")
    envelope = Envelope(
        city="XX",
        version=1,
        sha256=sha256(SITE.geojson),
        status="frozen",
        kind="supplied",
        origin="drawn for the test",
        area_km2=4,
        bounds=SITE.outline.bounds,
    )
    layout.write_atomically(root / envelope.path, SITE.geojson)
    written = MethodBrief(
        targets={city.code: tuple(entry.code for entry in entries) for city in cities},
        cities=cities,
        definitions=entries,
        envelopes={"XX": envelope},
        sources=tuple(sources),
        offered={"XX": tuple(source.key for source in sources)},
    )
    layout.write_atomically(root / "run" / layout.BRIEF, written.to_bytes())
    folders = {"study": str(root), "run_folder": str(root / "run")}
    return {**folders, "order": "0001", "cities": list(written.targets)}


@dataclass
class Ran:
    result: MethodResult
    panels: list
    """The first axes of each figure that was shown."""

    @property
    def measured(self):
        """Each proposed raw value, by its column."""
        raws = (raw for proposal in self.result.proposals for raw in proposal.values.values())
        return {raw.column: raw.value for raw in raws}


def run(method, root, sources, cities=(CITY,), *, entries=()):
    """Run a notebook for its indicators in the starter, or for these `entries` on own layers."""
    entries = entries or definitions(method)
    parameters, scope, panels = brief(root, entries, sources, cities), {}, []

    def show():
        plt.gcf().canvas.draw()
        panels.append(plt.gcf().axes[0])
        plt.close()

    matplotlib.use("agg")
    with patch.object(plt, "show", show):
        for cell in nbformat.read(ROOT / f"notebooks/telemetry/{method}.ipynb", 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, scope)
            if "parameters" in cell.metadata.get("tags", ()):
                scope.update(parameters)
    named = {name: unit for name, unit in scope["PRODUCES"].items() if unit != ANY_UNIT}
    assert named == {entry.name: entry.unit for entry in entries if not entry.layer}
    return Ran(
        MethodResult.model_validate_json((root / "run" / layout.RESULT).read_bytes()), panels
    )
