"""The synthetic study on which drills are played: one square town, two grids and one table."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import shapely
from rasterio.transform import from_origin

from terriscan_lib import Study
from terriscan_lib.audit.scratch import Passage, Scratch, blank
from terriscan_lib.commands.campaign import Campaign
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.model_roles import ModelRoles
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.errors import Stopped, TerriScanError
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.records import canonical
from terriscan_lib.notebook.execution import Job, Run
from terriscan_lib.store import drafts, history, layout, yaml_files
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
    """Return one indicator's entry in the registry."""
    label = name.replace("_", " ")
    words = {
        "labels": {"en": label},
        "terms": {"en": [label]},
        "definition": f"Synthetic {label}.",
    }
    measured = {"perimeter": "envelope", "needs": ["population"]} if "method" in more else {}
    stated = {"code": code, "name": name, "kind": kind, "unit": unit, "formula": formula}
    return stated | words | {"bounds": [0, None]} | measured | more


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
    """Return the study's registry, panel, producers and two method notebooks, by path."""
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

    def submit(self, job: Job, folder: Path) -> Future[Run]:
        """Run the method's one step at once, and leave the notebook as papermill would."""
        job.write_inputs(folder)
        notebook: Any = json.loads(job.source)
        names = {**job.parameters, "study": str(job.root), "run_folder": str(folder)}
        exec(notebook["cells"][1]["source"], names)
        notebook["cells"][1]["execution_count"] = 1
        notebook["metadata"]["papermill"] = {"parameters": dict(job.parameters)}
        layout.write_atomically(folder / layout.NOTEBOOK, canonical(notebook))
        done: Future[Run] = Future()
        done.set_result(Run(job, folder, "finished", 0))
        return done

    def close(self) -> None:
        """Do nothing, since nothing was started."""


class ScratchStudy(Study):
    """A `Study` whose commands work under the controls of a scratch study."""

    def __init__(self, scratch: Scratch) -> None:
        super().__init__(scratch.root, progress=lambda text: None)
        self._scratch = scratch

    def _writer(self) -> Writer:
        return self._scratch.writer()


class Stage:
    """What a drill acts on: the synthetic study, its repository and its controls."""

    def __init__(self, scratch: Scratch) -> None:
        self.scratch, self.git, self.controls = scratch, scratch.git, scratch.controls
        self.study, self.models = ScratchStudy(scratch), ModelRoles(scratch.root)

    def run(self) -> list[LotRecord]:
        """Do what `terriscan run` does, without starting kernels, and return the lots."""
        campaign = Campaign(self.scratch.writer(), InProcess(), self.models)
        with suppress(Stopped), campaign.alone():
            campaign.work()
        return campaign.lots

    def first_is_accepted(self) -> bool:
        """Run the study, and tell whether the first lot was accepted."""
        return [lot.outcome for lot in self.run()][:1] == ["accepted"]

    def order(self, **fields: Any) -> None:
        """Write an order by hand."""
        self.scratch.write(f"{drafts.ORDERS}/drill.yaml", yaml_files.dump(fields))

    def questions(self, kind: str) -> list[str]:
        """Return the ids of the questions of this kind that wait in the inbox."""
        waiting = history.open_ledger(self.git).open_questions
        return [question.id for question in waiting if question.kind == kind]

    def approve(self) -> None:
        """Let the order reach the inbox, and accept it there as a person would."""
        self.run()
        for question in self.questions("order"):
            self.study.decide(question, "accept", reason="Approved for the drill.")
        self.controls.objections.pop("routing", None)

    def tamper(self, fault: Callable[[Candidate], object]) -> None:
        """Corrupt each lot of the method `counting` on its way to the first reviewer."""

        def corrupted(candidate: Candidate) -> Candidate:
            if candidate.order.subject.get("method") == "counting":
                fault(candidate)
            return candidate

        self.controls.faults["reviewer"] = corrupted

    def add_grid(self, year: int = 2021, people: float = 210) -> None:
        """Add a grid of so many people per cell. A later year makes measured cells stale."""
        path = self.scratch.folder / f"synthetic-{year}.tif"
        shape = {"count": 1, "width": 10, "height": 10, "dtype": "float64", "crs": "EPSG:4326"}
        with rasterio.open(path, "w", transform=from_origin(2, 25, 0.01, 0.01), **shape) as grid:
            grid.write(np.full((10, 10), people), 1)
        self.study.source_add(path, role="population", producer="Synthetic", year=year, per="cell")

    def add_remote(self) -> None:
        """Give the study a remote: a bare repository in the same temporary folder."""
        remote = tempfile.mkdtemp(dir=self.scratch.folder, suffix=".git")
        self.git.run("init", "--quiet", "--bare", "--object-format=sha1", "--template=", remote)
        self.git.run("config", "--file", f"{remote}/config", "core.hooksPath", "hooks")
        self.git.run("remote", "add", "origin", remote)
        self.git.run("push", "--quiet", "origin", "HEAD")

    def commit(self, name: str = "HEAD") -> str:
        """Return the id of a commit, by default the latest."""
        return self.git.run("rev-parse", name).strip()

    def cell(self, code: str, commit: str = "HEAD") -> Cell | None:
        """Return the town's cell for an indicator, as a commit holds it."""
        return history.open_ledger(self.git, self.commit(commit)).cell(CITY, code)


def _make_study(scratch: Scratch) -> str:
    """Make the study, with nothing measured and one candidate table, and return its commit."""
    Study.init(scratch.root, empty=True, progress=lambda text: None)
    scratch.configure_git()
    for path in drafts.yaml_paths(scratch.root, drafts.REGISTRY):
        scratch.write(path, None)
    for path, data in _drafts().items():
        scratch.write(path, data)
    stage = Stage(scratch)
    stage.study.adopt(reason="A synthetic study for the drills.")

    square = scratch.folder / "synthetic.geojson"
    square.write_text(shapely.to_geojson(shapely.box(2.02, 24.94, 2.06, 24.98)), "utf-8")
    stage.study.envelope_add(CITY, square)
    stage.add_grid(2010, 100)
    stage.add_grid(2020, 200)

    table = scratch.folder / "synthetic.csv"
    table.write_bytes(b"Place,Year,Hospital beds\nMadeup,2021,120\nElsewhere,2021,3100\n")
    # Consulting it puts it in git. An audit's kernel is shown no figure of a document outside git.
    stage.study.absence_consult(CITY, BEDS, url=f"{HOMES[0]}/beds.csv", query="en:beds", file=table)
    hunted = stage.study.hunt(city=CITY, indicator=BEDS)
    if not stage.questions("candidates"):
        raise TerriScanError(f"The drills' study could not be made: {hunted}")
    return stage.commit()


@dataclass(frozen=True)
class Drill:
    """One known failure, and the control that must stop it."""

    name: str
    control: str
    about: str
    measured: bool
    """Whether it starts from a study whose cells are measured."""
    play: Callable[[Stage, bool], bool]
    """Stages the fault, or with False its sound twin, and tells whether the work went through."""


class DrillStudy:
    """The synthetic study, put back as it was before each drill. Open it with `open_study`."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch, self._unmeasured = scratch, _make_study(scratch)

    @cached_property
    def _measured(self) -> str:
        stage = self._stage(self._unmeasured, off=())
        stage.run()
        return stage.commit()

    def _stage(self, commit: str, off: Iterable[str]) -> Stage:
        self._scratch.git.ask("remote", "remove", "origin")
        self._scratch.reset(commit)
        self._scratch.switch_off(off)
        return Stage(self._scratch)

    def play(self, drill: Drill, *, faulty: bool = True, off: Iterable[str] = ()) -> Passage:
        """Play a drill, or its sound twin, without the controls named in `off`."""
        stage = self._stage(self._measured if drill.measured else self._unmeasured, off)
        through = drill.play(stage, faulty)
        objections = dict(stage.controls.objections)
        if drill.control != "isolation":
            objections.pop("isolation", None)  # it follows every refusal; only two drills test it
        return Passage(through, objections)


@contextmanager
def open_study() -> Iterator[DrillStudy]:
    """Make the synthetic study in a temporary folder, and delete it afterwards."""
    with blank() as scratch:
        yield DrillStudy(scratch)
