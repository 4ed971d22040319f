"""From an OpenStreetMap file to walking distances for six kinds of place, beside two peers.

    python benchmarks/streets.py [--peers PYTHON] [--runs 3]

PYTHON is an interpreter that has osmnx, pyrosm and pandarm. Each contender runs in a process of
its own, with imports untimed, on the files in ../shared/data/geo/osm. osmnx cannot read PBF, so it
is given two XML files, made beforehand and untimed: the streets alone, and the places alone. The
result is the distance, up to 2 km, from every street node to the nearest place of each kind.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared/data/geo/osm"
LIMIT_M = 2000
# The Porto Alegre extract has streets and what stands on them, but no school or clinic.
STREET_FURNITURE = ["bench", "waste_basket", "telephone", "toilets", "drinking_water"]
PEERS_KEYS = {"amenity", "healthcare", "highway", "landuse", "leisure", "public_transport"}
PEERS_KEYS |= {"railway", "shop", "type"}
OPEN = ("yes", "designated", "permissive")
TARGETS = {"pyrosm": 5}


def terriscan(job):
    import shapely

    from terriscan_lib.measure import access, networks, osm
    from terriscan_lib.measure.primitives import Layer, Site
    from terriscan_lib.model.cities import Place
    from terriscan_lib.model.sources import Source

    path = Path(job["pbf"])
    place = Place(code="ALL", country="ZZ", lon=0, lat=0)
    site = Site(place, shapely.to_geojson(shapely.box(*job["bounds"])).encode())
    source = Source(sha256="0" * 64, size=0, file=path.name, suffix="", role="osm", producer="OSM")
    yield
    (window,) = osm.window(path, source, [site], buffer_m=osm.BUFFER_M)
    extract = osm.read([Layer(window, source, None)])
    paths = access.paths(extract, **job["network"])
    found = [
        paths.metres_to(access.destinations(extract, {"tags": tags}), LIMIT_M)
        for tags in job["kinds"]
    ]
    yield
    ids, first = np.unique(extract.node_ids, return_index=True)
    known = np.isfinite(extract.lonlat[first, 0])
    gap, point = paths.points.query(networks.in_space(extract.lonlat[first[known]]))
    yield ids[known][gap == 0], np.column_stack(found)[point[gap == 0]]


def matches(frame, tags):
    chosen = np.zeros(len(frame), dtype=bool)
    for key, value in (tag.split("=") for tag in tags):
        if key in frame:
            chosen |= (frame[key] == value).fillna(False).to_numpy(dtype=bool)
    return chosen


def by_key(kinds):
    wanted = {}
    for key, value in (tag.split("=") for tags in kinds for tag in tags):
        wanted.setdefault(key, []).append(value)
    return wanted


def doors(features, kinds, lon, lat):
    """For each kind, its vertices, their nearest street nodes and the distance to them."""
    import shapely
    from scipy.spatial import KDTree

    def on_sphere(lon, lat):
        x, y = np.radians(lon), np.radians(lat)
        return 6_371_009 * np.c_[np.cos(y) * np.cos(x), np.cos(y) * np.sin(x), np.sin(y)]

    tree = KDTree(on_sphere(lon, lat), balanced_tree=False)
    for tags in kinds:
        points = shapely.get_coordinates(features.geometry[matches(features, tags)].to_numpy())
        yield points, *tree.query(on_sphere(*points.T))


def osmnx(job):
    import networkx as nx
    import osmnx as ox
    import scipy.spatial  # noqa: F401

    rules = job["network"]
    ox.settings.useful_tags_way = ["highway", "foot", "access"]

    def walkable(tags):
        held = {f"{key}={tags.get(key)}" for key in ("foot", "access")}
        is_open = held.intersection(rules["allowed"]) or held.isdisjoint(rules["barred"])
        return tags.get("highway") in rules["highways"] and is_open

    yield
    mapped = ox.graph_from_xml(job["streets"], simplify=False, retain_all=True)
    edges = mapped.edges(data=True)
    graph = nx.Graph()
    graph.add_weighted_edges_from((u, v, tags["length"]) for u, v, tags in edges if walkable(tags))
    features = ox.features_from_xml(job["places"], tags=by_key(job["kinds"]))
    ids = list(graph)
    lon, lat = np.array([(mapped.nodes[node]["x"], mapped.nodes[node]["y"]) for node in ids]).T
    found = []
    for _, metres, nearest in doors(features, job["kinds"], lon, lat):
        for at in np.argsort(-metres):
            graph.add_edge("places", ids[nearest[at]], weight=metres[at])
        reached = nx.single_source_dijkstra_path_length(graph, "places", cutoff=LIMIT_M)
        graph.remove_node("places")
        found.append([reached.get(node, np.inf) for node in ids])
    yield
    yield np.array(ids), np.transpose(found)


def pyrosm(job):
    import pandarm
    import pandas as pd
    import scipy.spatial  # noqa: F401
    from pyrosm import OSM

    rules = job["network"]
    yield
    file = OSM(job["pbf"], keep_metadata=False, **job["options"])
    nodes, edges = file.get_network(
        nodes=True,
        custom_filter={"highway": rules["highways"]},
        tags_to_keep=["highway", "foot", "access"],
    )
    edges = edges[matches(edges, rules["allowed"]) | ~matches(edges, rules["barred"])]
    nodes = nodes[nodes["id"].isin(np.r_[edges["u"], edges["v"]])]
    wanted = by_key(job["kinds"])
    features = file.get_pois(custom_filter=wanted, tags_to_keep=list(wanted))
    ids = nodes["id"].to_numpy()
    joined = list(doors(features, job["kinds"], nodes["lon"].to_numpy(), nodes["lat"].to_numpy()))
    # pandarm leaves out the stretch from a place to the street, unless it is an edge.
    points, metres, nearest = (np.concatenate(part) for part in zip(*joined, strict=True))
    own, moved = np.arange(len(points)) + ids.max() + 1, metres > 0
    index = np.r_[ids, own[moved]]
    network = pandarm.Network(
        pd.Series(np.r_[nodes["lon"], points[moved, 0]], index),
        pd.Series(np.r_[nodes["lat"], points[moved, 1]], index),
        pd.Series(np.r_[edges["u"], own[moved]]),
        pd.Series(np.r_[edges["v"], ids[nearest[moved]]]),
        pd.DataFrame({"metres": np.r_[edges["length"], metres[moved]]}),
    )
    found = []
    for kind, (points, _, _) in enumerate(joined):
        network.set_pois(str(kind), LIMIT_M, 1, pd.Series(points[:, 0]), pd.Series(points[:, 1]))
        found.append(network.nearest_pois(LIMIT_M, str(kind), max_distance=np.inf).loc[ids, 1])
    yield
    yield ids, np.transpose(found)


def work(name, job_file, out):
    """Each contender pauses after its imports and after its timed work."""
    warnings.simplefilter("ignore")
    job = json.loads(Path(job_file).read_bytes())
    steps = globals()[name](job)
    next(steps)
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    next(steps)
    seconds = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
    ids, metres = next(steps)
    np.savez(out, ids=ids, metres=metres, seconds=seconds)


def run(python, name, job, folder, runs):
    results = []
    for number in range(runs):
        # A fresh copy, so that no contender can answer from a cache of an earlier run.
        with tempfile.TemporaryDirectory() as fresh:
            copy = Path(fresh) / f"{number}.osm.pbf"
            copy.write_bytes(Path(job["pbf"]).read_bytes())
            (folder / "job.json").write_text(json.dumps({**job, "pbf": str(copy)}), "utf-8")
            command = [python, __file__, "--work", name, folder / "job.json", folder / "out.npz"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        with np.load(folder / "out.npz") as saved:
            results.append(dict(saved))
    return {**results[0], "seconds": np.min([one["seconds"] for one in results], axis=0)}


def gaps(ours, theirs):
    """Differences in metres, and distances, at the nodes that either finds well within reach."""
    _, first, second = np.intersect1d(ours["ids"], theirs["ids"], return_indices=True)
    one, two = ours["metres"][first], theirs["metres"][second]
    near = np.minimum(one, two) < 0.95 * LIMIT_M
    return np.abs(one[near] - two[near]), np.minimum(one, two)[near]


def without_what_peers_ignore(pbf, target):
    """A copy with only the tags that the peers read, so with no gate, square, wall or water."""
    import osmium

    def kept(key, value):
        if key in ("access", "foot"):
            return value in ("no", "private") or (key == "foot" and value in OPEN)
        return key in PEERS_KEYS and value not in ("motorway", "stop_position")

    with osmium.SimpleWriter(target) as writer:
        for one in osmium.FileProcessor(pbf):
            tags = {key: value for key, value in one.tags if kept(key, value)}
            if one.is_relation():
                tags.pop("highway", None)
            if tags.get("public_transport") == "station":
                del tags["public_transport"]
            writer.add(one.replace(tags=tags))
    return target


def job_for(name, folder):
    import osmium

    from terriscan_lib.measure import osm
    from terriscan_lib.store import yaml_files

    registry = yaml_files.load((ROOT / "data/registry/ULV-AC.yaml").read_bytes(), "ULV-AC.yaml")
    settings = registry["indicators"][0]["raw"]["served"]["parameters"]
    network, services = settings["network"], settings["services"].values()
    kinds = [[tag for rule in rules for tag in rule["tags"]] for rules in services]
    if name == "porto_alegre":
        kinds[1:] = [[f"amenity={value}"] for value in STREET_FURNITURE]
    pbf, xml = DATA / f"{name}.osm.pbf", {}
    wanted = {"streets": [f"highway={value}" for value in network["highways"]]}
    wanted["places"] = [tag for tags in kinds for tag in tags]
    for part, tags in wanted.items():
        xml[part] = str(folder / f"{name}-{part}.osm")
        chosen = osmium.filter.TagFilter(*(tuple(tag.split("=")) for tag in tags))
        entities = osmium.osm.WAY if part == "streets" else osmium.osm.OBJECT
        file = osmium.io.File(xml[part], "osm,add_metadata=false")
        with osmium.BackReferenceWriter(file, pbf) as writer:
            for one in osmium.FileProcessor(pbf, entities).with_filter(chosen):
                writer.add(one)
    plain = without_what_peers_ignore(pbf, folder / f"{name}-plain.osm.pbf")
    files = {"pbf": str(pbf), **xml, "bounds": osm.describe(pbf)["bounds"]}
    return {**files, "plain": str(plain), "network": network, "kinds": kinds, "options": {}}


def compare(name, folder, peers, runs):
    job = job_for(name, folder)
    ours = run(sys.executable, "terriscan", job, folder, runs)
    # The peers join places to the nearest node, keep every fragment and read fewer tags: one more
    # run does too.
    network = {**job["network"], "spacing_m": 1e9, "fragment_m": 0}
    plain = {**job, "pbf": job["plain"], "network": network}
    alike = run(sys.executable, "terriscan", plain, folder, 1)
    print("{}: TerriScan {:.2f} s, CPU {:.2f} s".format(name, *ours["seconds"]))
    engines = [{**job, "options": {"engine": one}} for one in ("in_memory", "out_of_core")]
    results = {
        "osmnx": run(peers, "osmnx", job, folder, runs),
        "pyrosm": min(
            (run(peers, "pyrosm", one, folder, runs) for one in engines),
            key=lambda result: result["seconds"][0],
        ),
    }
    ratios, agreed = {}, True
    for peer, theirs in results.items():
        ratios[peer] = theirs["seconds"] / ours["seconds"]
        gap, metres = gaps(alike, theirs)
        # The peers measure on a sphere, which is up to 0.6% out near the equator.
        share = (gap <= 1 + 0.01 * metres).mean()
        agreed &= share >= 0.99
        print(
            "  {}: {:.2f} s, CPU {:.2f} s;".format(peer, *theirs["seconds"]),
            "{:.1f}× by the clock, {:.1f}× by CPU;".format(*ratios[peer]),
            f"{share:.2%} of {len(gap):,} distances within 1 m + 1%;",
            f"median gap with the registry's snapping {np.median(gaps(ours, theirs)[0]):.1f} m",
        )
    return ratios, agreed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--work", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.work:
        return work(*options.work)
    with tempfile.TemporaryDirectory() as folder:
        cities = ("comoros", "porto_alegre")
        found = [compare(name, Path(folder), options.peers, options.runs) for name in cities]
    passed = all(agreed for _, agreed in found)
    for peer in found[0][0]:
        wall, cpu = np.exp(np.mean([np.log(ratios[peer]) for ratios, _ in found], axis=0))
        target = TARGETS.get(peer, 0)
        verdict = f"; target {target}× {'met' if wall >= target else 'MISSED'}" if target else ""
        print(f"{peer}, geometric mean: {wall:.1f}× (CPU {cpu:.1f}×){verdict}")
        passed &= wall >= target
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
