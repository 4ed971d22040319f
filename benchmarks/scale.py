"""What governance costs, and how it grows with the panel. Each figure stands beside its peer.

    python benchmarks/scale.py FOLDER [egypt|idle|export|growth|world|methods]...

Whole commands are timed by the clock, so the machine should be quiet. The studies are described in
panels.py, and kept in FOLDER. It needs Linux and ../shared/data/geo.
"""

import shutil
import sys
from functools import partial
from pathlib import Path
from statistics import median

import panels
from commands import TERRISCAN, compare, timed, watched

from terriscan_lib import Study

MAKERS = {"starter": panels.starter, "egypt": panels.egypt, "methods": panels.every_method}
MAKERS |= {f"world-{n}": partial(panels.world, count=n) for n in (100, 1000, 3000, 11_422)}
RASTERSTATS = f"""
import geopandas, rasterstats
districts = geopandas.read_file({str(panels.DISTRICTS)!r})
sums = rasterstats.zonal_stats(districts, {str(panels.EGYPT_GRID)!r}, stats="sum")
districts.assign(people=[one["sum"] for one in sums])[["shapeName", "people"]].to_csv("sums.csv")
"""


def fresh(folder, name):
    """A copy of a study that has not been run."""
    origin, path = folder / f"unrun-{name}", folder / name
    if not origin.exists():
        shutil.rmtree(draft := folder / f"draft-{name}", ignore_errors=True)
        MAKERS[name](draft)
        draft.rename(origin)
    shutil.rmtree(path, ignore_errors=True)
    return shutil.copytree(origin, path)


def finished(folder, name):
    if not (folder / name).exists():
        timed(*TERRISCAN, "run", cwd=fresh(folder, name))
    return folder / name


def egypt(folder):
    ours, peer = [], []
    for _ in range(3):
        ours.append(timed(*TERRISCAN, "run", cwd=fresh(folder, "egypt")))
        peer += [timed(sys.executable, "-c", RASTERSTATS, cwd=folder) for _ in range(2)]
    compare("run on Egypt's districts", median(ours), "rasterstats", median(peer), "≤ 8")


def _one_round(path, year):
    """The seconds of each everyday command. Each round cites another year."""
    city = Study(path)._ledger.panel.cities[0]
    (census := path.parent / "census.csv").write_text(
        f"Place,Year,Households\n{city.name},{year},123456\n", "utf-8"
    )
    cite = ["cite", city.code, "households", census, "--value", 123456, "--tier", "city"]
    cite += [
        "--locator",
        '{"row": 2, "column": "Households"}',
        "--year",
        year,
        "--producer",
        "Test",
    ]
    lines = (["status"], ["run"], ["show", city.code, "gazetteer_population"], cite)
    return {line[0]: timed(*TERRISCAN, *line, cwd=path) for line in lines}


def idle(folder):
    paths = [finished(folder, name) for name in ("starter", "egypt", "world-1000")]
    status = [[timed(*TERRISCAN, "status", cwd=path) for path in paths[:2]] for _ in range(5)]
    starter, districts = map(median, zip(*status, strict=True))
    compare("status on Egypt's districts", districts, "the starter", starter, "≤ 1.5")
    rounds = [[_one_round(path, year) for path in paths[::2]] for year in range(2010, 2013)]
    for command in rounds[0][0]:
        starter, wide = (median(one[side][command] for one in rounds) for side in (0, 1))
        compare(f"{command} at 1,000 cities", wide, "the starter", starter, "≤ 1.5")


def export(folder):
    path = finished(folder, "world-1000")
    (csv, _), (xlsx, peak) = (
        watched(*TERRISCAN, "-C", path, "export", folder / f"matrix.{suffix}")
        for suffix in ("csv", "xlsx")
    )
    compare(f"XLSX at 1,000 cities, in {peak:.0f} MB", xlsx, "CSV", csv, "≤ 3, in 400 MB")


def _whole(folder, name, commands):
    path = fresh(folder, name)
    for command in commands:
        seconds, peak = watched(*TERRISCAN, "-C", path, command)
        print(f"{name}, {command}: {seconds:.1f} s, {peak:.0f} MB", flush=True)
    print(f"  {Study(path).status()['states']}", flush=True)
    return Study(path)._ledger


def growth(folder):
    for name in ("world-100", "world-1000"):
        _whole(folder, name, ("run", "report", "verify"))


def world(folder):
    _whole(folder, "world-11422", ("run", "report", "status"))


def methods(folder):
    ledger = _whole(folder, "methods", ("run",))
    ran = filter(None, (ledger.record(entry.lot).execution for entry in ledger.journal))
    print("  Notebooks:", *(f"{one.method} {one.seconds:.0f} s," for one in ran))


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    parts = {part.__name__: part for part in (egypt, growth, idle, export, methods, world)}
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]).resolve())
