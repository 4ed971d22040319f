"""The made-up study on which drills are staged: one square town, with made-up grids and tables."""

import json
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from terriscan_lib.audit.scratch import Scratch
from terriscan_lib.commands import adopt, cities, hunts, sources, start
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.records import canonical
from terriscan_lib.notebook import hunt_lots
from terriscan_lib.notebook.execution import Job, Run
from terriscan_lib.store import drafts, layout, yaml_files
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

CITY, GROUP = "MADEUP", f"{drafts.REGISTRY}/ZZ-DR.yaml"
PEOPLE, DENSITY, GROWTH, CROWDING, BEDS, LITERATE = (f"ZZ-DR{number}" for number in range(1, 7))
HOMES = [f"https://{kind}.example" for kind in ("statistics", "finance", "city")]

_PANEL = f"cities: [{{code: {CITY}, names: [Madeup], country: DZ, lon: 2.04, lat: 24.96}}]"
_COUNT = {"unit": "people", "measure": "population.count.people"}
_FLOOR = {"code": "too_few", "formula": "people", "range": [5000, None], "text": "Too few people."}
_CHANGE = {"first": ("people", "first"), "last": ("people", "last"), "span": ("years", "years")}
_COMPOUND = "100 * ((last / first) ** (year / span) - 1) / year"


def _entry(code: str, name: str, kind: str, unit: str, formula: str, **more: Any) -> dict[str, Any]:
    label = name.replace("_", " ")
    told = {"labels": {"en": label}, "terms": {"en": [label]}, "definition": f"Synthetic {label}."}
    measured = {"perimeter": "envelope", "needs": ["population"]} if "method" in more else {}
    stated = {"code": code, "name": name, "kind": kind, "unit": unit, "formula": formula}
    return stated | told | {"bounds": [0, None]} | measured | more


def _indicators() -> list[dict[str, Any]]:
    area = {"unit": "km²", "measure": "population.count.area_km2"}
    change = {n: {"unit": u, "measure": f"population.change.{c}"} for n, (u, c) in _CHANGE.items()}
    other = {"people": {"unit": "people", "cell": ["people"]}, "area": area}
    dense, counting = ("ratio", "people per km²", "people / area"), {"method": "counting"}
    return [
        _entry(PEOPLE, "people", "count", "people", "people", raw={"people": _COUNT}, **counting),
        _entry(DENSITY, "density", *dense, raw={"people": _COUNT, "area": area}, **counting)
        | {"checks": [_FLOOR]},
        _entry(GROWTH, "growth", "rate", "% per year", _COMPOUND, raw=change, **counting),
        _entry(CROWDING, "crowding", *dense, raw=other, method="following"),
        _entry(BEDS, "hospital_beds", "count", "beds", "beds", raw={"beds": {"unit": "beds"}}),
        _entry(
            LITERATE, "literate", "count", "people", "adults", raw={"adults": {"unit": "people"}}
        ),
    ]


_METHOD = """
from terriscan_lib import Lot
from terriscan_lib.measure import epochs, grids, population

PRODUCES = {produces}
lot = Lot.open(PRODUCES, study=study, cities=cities, run_folder=run_folder, order=order)
for city in lot.cities:
    spanned = epochs.span(lot.sources(city, "population"))
    first, last = (lot.cut(grids.box, city, epoch) for epoch in spanned)
    change = lot.measure(population.change, city, first=first, last=last)
    lot.propose(city, PRODUCES, change, lot.measure(population.count, city, grid=last))
lot.finish()
"""


def _drafts() -> dict[str, bytes]:
    group = {"group": "ZZ-DR", "labels": {"en": "Synthetic"}, "indicators": _indicators()}
    files = {GROUP: yaml_files.dump(group), drafts.PANEL: _PANEL.encode()}
    bodies = [
        {"key": kind, "name": f"Synthetic {kind} body", "country": "DZ", "kind": kind}
        | {"tiers": ["city"], "hosts": [f"{kind}.example"], "home": f"https://{kind}.example"}
        for kind in ("statistics", "finance", "city")
    ]
    files[drafts.PRODUCERS] = yaml_files.dump({"languages": {"DZ": ["en"]}, "producers": bodies})
    for method in ("counting", "following"):
        made = {e["name"]: e["unit"] for e in _indicators() if e.get("method") == method}
        parameters = 'study = ""\ncities = []\nrun_folder = ""\norder = ""'
        cells = [
            {"cell_type": "code", "metadata": {"tags": ["parameters"]}, "source": parameters},
            {"cell_type": "code", "metadata": {}, "source": _METHOD.format(produces=made)},
        ]
        files[drafts.method_path(method)] = canonical({"cells": cells})
    return files


class InProcess:
    """An executor for the two methods above, which spares each drill the start of a kernel."""

    def submit(self, job: Job) -> Future[Run]:
        notebook: Any = json.loads(job.source)
        names = {**job.parameters, "study": str(job.root), "run_folder": str(job.folder)}
        exec(notebook["cells"][1]["source"], names)
        notebook["cells"][1]["execution_count"] = 1
        notebook["metadata"]["papermill"] = {"parameters": dict(job.parameters)}
        layout.write_atomically(job.folder / layout.NOTEBOOK, canonical(notebook))
        done: Future[Run] = Future()
        done.set_result(Run("finished", 0))
        return done

    def close(self) -> None:
        pass


def add_grid(writer: Writer, folder: Path, year: int, people: float) -> None:
    """Pin a grid with this many people in every cell."""
    import numpy as np
    import rasterio
    from rasterio.transform import from_origin

    path = folder / f"synthetic-{year}.tif"
    shape = {"count": 1, "width": 10, "height": 10, "dtype": "float64", "crs": "EPSG:4326"}
    with rasterio.open(path, "w", transform=from_origin(2, 25, 0.01, 0.01), **shape) as grid:
        grid.write(np.full((10, 10), people), 1)
    told = {"role": "population", "producer": "Synthetic", "year": year, "per": "cell"}
    with writer.turn():
        sources.add(writer, path, sources.describe(writer.root, path, told))


def found(scratch: Scratch) -> str:
    """Make the study, with nothing measured and one candidate table, and give its commit."""
    import shapely

    root, writer = scratch.root, scratch.writer()
    start.found(root, empty=True, progress=lambda text: None)
    scratch.settle_git()
    for path in drafts.yaml_paths(root, drafts.REGISTRY):
        scratch.write(path, None)
    for path, data in _drafts().items():
        scratch.write(path, data)
    with writer.turn():
        adopt.adopt(writer, "A synthetic study for the drills.")
        town, outline = writer.ledger.panel.find(CITY), shapely.box(2.02, 24.94, 2.06, 24.98)
        cities.freeze(writer, town, outline, kind="supplied", origin="a synthetic square")
    add_grid(writer, scratch.folder, 2010, 100)
    add_grid(writer, scratch.folder, 2020, 200)

    table = scratch.folder / "synthetic.csv"
    table.write_bytes(b"Place,Year,Hospital beds\nMadeup,2021,120\nElsewhere,2021,3100\n")
    source, data = sources.document(root, writer.ledger, table, {"producer": "Synthetic"})
    brief = hunts.brief(Matrix(writer.ledger), root, {CITY: (BEDS,)}, documents=[source])
    record, _ = hunt_lots.run(writer, "document_sweep", brief, {source.sha256: data})
    if not writer.ledger.open_questions:
        raise TerriScanError(f"The drills' study could not be made: {' '.join(record.reasons)}")
    return writer.head
