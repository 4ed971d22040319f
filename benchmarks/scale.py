"""What governance costs, and how it grows with the panel. Each figure stands beside its peer.

    python benchmarks/scale.py FOLDER [overhead|idle|growth|accept|cores]...

The panels are Egypt's 365 districts from ../shared/data/geo, each cut into three strips where
more are needed, on WorldPop's 2025 grid. Studies are kept in FOLDER. It needs Linux and two cores.
"""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import geopandas as gpd
import numpy as np
import psutil
import shapely
import yaml

from terriscan_lib import Study
from terriscan_lib.commands.campaign import Campaign
from terriscan_lib.lots import decisions, planner
from terriscan_lib.lots.model_roles import ModelRoles
from terriscan_lib.notebook.execution import PAPERMILL, LocalExecutor
from terriscan_lib.store.matrix import Matrix

GEO = Path(__file__).resolve().parents[2] / "shared" / "data" / "geo"
QUIET = {"progress": lambda text: None}
TERRISCAN = (sys.executable, "-m", "terriscan_lib")


def timed(*command, cwd=None, cores=None):
    began = time.perf_counter()
    pin = cores and (lambda: os.sched_setaffinity(0, cores))
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, preexec_fn=pin)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return time.perf_counter() - began


def watched(*command):
    """Seconds, and the peak memory in MB of the command with all its kernels."""
    began, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(list(map(str, command)), **quiet)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(one.memory_info().rss for one in family))
        time.sleep(0.1)
    assert process.returncode == 0, command
    return time.perf_counter() - began, peak / 1e6


def strips(shape):
    west, south, east, north = shape.bounds
    edges = np.linspace(west, east, 4)
    cut = (shape & shapely.box(edges[n], south, edges[n + 1], north) for n in range(3))
    return [part for part in cut if part.area]


def found(path, count):
    """A study of this many cities that has not been run."""
    districts = gpd.read_file(GEO / "boundaries/egy_geoboundaries_adm2_simplified.geojson")
    shapes = list(districts.geometry)
    if count != len(shapes):
        shapes = [part for shape in shapes for part in strips(shape)]
        shapes = [shapes[n] for n in np.random.default_rng(1).permutation(len(shapes))]
    frame = gpd.GeoDataFrame(geometry=shapes, crs=4326)
    # The largest desert districts are beyond what an envelope may cover; they keep a disc.
    frame["fits"] = frame.to_crs("ESRI:54009").area < 29_000e6
    frame = frame[:count].assign(code=[f"D{n:04}" for n in range(count)])
    cities = [
        {"code": code, "names": [code], "country": "EG", "lon": point.x, "lat": point.y}
        for code, point in zip(frame["code"], frame.representative_point(), strict=True)
    ]
    study = Study.init(path, empty=True, **QUIET)
    (path / "data/panel.yaml").write_text(yaml.safe_dump({"cities": cities}), "utf-8")
    study.adopt()
    frame[frame["fits"]].to_file(path.with_suffix(".gpkg"))
    study.envelope_import(path.with_suffix(".gpkg"), by="code")
    grid = GEO / "population/egy_pop_2025_CN_1km_R2025A_UA_v1.tif"
    study.source_add(grid, role="population", producer="WorldPop")


def fresh(folder, count, name):
    """A copy of the unrun study of `count` cities, or of the starter for none."""
    origin, path = folder / f"unrun-{count}", folder / name
    if not origin.exists():
        found(origin, count) if count else Study.init(origin, **QUIET)
    shutil.rmtree(path, ignore_errors=True)
    return shutil.copytree(origin, path)


def finished(folder, count):
    if not (path := folder / f"run-{count}").exists():
        timed(*TERRISCAN, "-C", fresh(folder, count, path.name), "run")
    return path


def compare(label, ours, peer_label, peer, target):
    ratio = ours / peer
    print(f"{label}: {ours:.3f} s; {peer_label}: {peer:.3f} s; {ratio:.2f}× (target {target})")


def overhead(folder):
    """The starter's one lot, as the whole `run` command, against papermill on its notebook."""
    ours, bare, lean = [], [], []
    for _ in range(5):
        path = fresh(folder, 0, "scratch")
        notebook = ("notebooks/telemetry/urban_system.ipynb", folder / "bare.ipynb")
        bare.append(timed(sys.executable, "-m", "papermill", *notebook, cwd=path))
        lean.append(timed(*PAPERMILL, *notebook, cwd=path))
        ours.append(timed(*TERRISCAN, "run", cwd=path))
    compare("A governed lot", median(ours), "bare papermill", median(bare), "≤ 2.5")
    compare("A governed lot", median(ours), "papermill started as we do", median(lean), "≤ 2.5")


def idle(folder):
    path = finished(folder, 0)
    lines = [(sys.executable, "-c", "import pandas"), (*TERRISCAN, "run"), (*TERRISCAN, "status")]
    times = [[timed(*line, cwd=path) for line in lines] for _ in range(9)]
    pandas, run, status = map(median, zip(*times, strict=True))
    compare("run with nothing to do", run, "import pandas", pandas, "≤ 4")
    compare("status", status, "import pandas", pandas, "≤ 2")


def growth(folder):
    for count in (100, 365, 1000):
        path = fresh(folder, count, f"run-{count}")
        for label in ("run", "verify", "report", "status", "run again"):
            seconds, peak = watched(*TERRISCAN, "-C", path, label.split()[0])
            print(f"{count} cities, {label}: {seconds:.1f} s, {peak:.0f} MB", flush=True)
        print(f"  {Study(path).status()['states']}")


def withdraw(writer, city, code):
    with writer.turn(scan=False):
        candidate = decisions.begin(writer, "withdraw", "Withdraw it", cells={city: (code,)})
        candidate.withdraw(city, code, "To be measured again.")
        decisions.apply(writer, candidate)


def one_cell(study, city):
    """From pre-flight to commit, less the time that the notebook ran."""
    writer, code = study._writer(), study.show(city, "distance_to_capital")["indicator"]
    withdraw(writer, city, code)
    campaign = Campaign(writer, LocalExecutor(1), ModelRoles(study.path), _id="0001")
    work = planner.measuring(Matrix(writer.ledger), "urban_system", {city: (code,)})
    with campaign.alone():
        began = time.perf_counter()
        campaign._carry_out([work], wave=1)
        seconds = time.perf_counter() - began
    [record] = campaign.lots
    assert record.outcome == "accepted" and len(record.moves) == 1
    return seconds - record.execution.seconds


def accept(folder):
    if not (old := folder / "old").exists():
        study = Study(shutil.copytree(finished(folder, 0), old), **QUIET)
        writer, cells = study._writer(), study._ledger.stored()[8:]
        for number in range(1000):
            withdraw(writer, *cells[number % len(cells)])
    cases = [(finished(folder, 0), "BINH"), (finished(folder, 1000), "D0500"), (old, "BINH")]
    times = [[one_cell(Study(path, **QUIET), city) for path, city in cases] for _ in range(7)]
    starter, wide, long = map(median, zip(*times, strict=True))
    compare("One cell at 1,000 cities", wide, "the starter", starter, "≤ 2")
    compare("One cell after 1,000 lots", long, "the starter", starter, "≤ 2")


def cores(folder):
    seconds, tables = {1: [], 2: []}, []
    for count in (1, 2) * 3:
        path = fresh(folder, 365, "scratch")
        allowed = sorted(os.sched_getaffinity(0))[:count]
        seconds[count].append(timed(*TERRISCAN, "run", "--jobs", count, cwd=path, cores=allowed))
        tables.append(Study(path).table())
    assert all(table.equals(tables[0]) for table in tables), "the cells differ"
    compare("365 districts on one core", median(seconds[1]), "on two", median(seconds[2]), "≥ 1.6")
    print(
        "  Each round:", *(f"{one / two:.2f}×" for one, two in zip(*seconds.values(), strict=True))
    )


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    parts = {part.__name__: part for part in (overhead, idle, growth, accept, cores)}
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]).resolve())
