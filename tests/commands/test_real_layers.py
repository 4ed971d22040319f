"""The manual's two examples of own layers, typed as they stand, on the real files."""

import csv
import io
import re
import shlex
import zipfile
from collections import Counter, defaultdict

import geopandas as gpd
import networkx as nx
import numpy as np
import osmium
import pandas as pd
import pytest
import shapely
from pyproj import Transformer
from pytest import approx
from scipy.spatial import KDTree
from support.grids import write_grid
from support.notebooks import ROOT
from support.studies import QUIET, terriscan, write_outline

from terriscan_lib import Study

pytestmark = pytest.mark.long


def example(page, geo):
    """The commands of a page's first example, with its files found among the shared ones."""
    block = re.search(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)[1]
    files = {path.name: path for path in geo.rglob("*.*")}
    lines = re.findall(r"(?m)^terriscan .*", block.replace("\\\n", ""))
    return [[files.get(w.removeprefix("../"), w) for w in shlex.split(line)[1:]] for line in lines]


def type_in(commands, folder):
    for words in commands:
        done = terriscan(*words, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr


def test_senegals_departments_have_their_clinics_in_six_commands(shared, tmp_path):
    init, *commands = example("layers.md", shared / "geo")
    assert 1 + len(commands) <= 6
    regions = ["Dakar", "Kédougou", "Kaffrine"]
    commands[0] += [word for region in regions for word in ("--where", f"ADM1_FR={region}")]
    type_in([init], tmp_path)
    type_in(commands, tmp_path / "senegal")

    study = Study(tmp_path / "senegal", **QUIET)
    values = study.table().pivot(index="city", columns="name", values="value")
    values = values.rename({city.code: city.official_code for city in study._ledger.panel.cities})
    units = gpd.read_file(commands[0][2]).set_index("ADM2_PCODE")
    units = units[units["ADM1_FR"].isin(regions)]
    joined = gpd.sjoin(gpd.read_file(commands[2][2]), units, predicate="within")
    counts = joined.groupby("ADM2_PCODE").size().reindex(units.index, fill_value=0)
    assert len(counts) == 12 and counts.min() == 0 and counts.max() > 30
    assert values["clinic_count"].to_dict() == counts.to_dict()
    assert (values["population"] > 10_000).all()
    rates = 100_000 * counts / values["population"]
    assert values["clinic_rate"].to_dict() == approx(rates.to_dict())
    assert study.verify().ok


def frequent_stops(path, minutes):
    """The positions of a feed's frequent stops on Tuesday 16 April 2019, by plain counting."""
    with zipfile.ZipFile(path) as archive:
        calendar, trips, calls, stops = (
            list(csv.DictReader(io.TextIOWrapper(archive.open(f"{name}.txt"), "utf-8-sig")))
            for name in ("calendar", "trips", "stop_times", "stops")
        )
    running = {row["service_id"] for row in calendar if row["tuesday"] == "1"}
    trips = {row["trip_id"]: row for row in trips if row["service_id"] in running}
    by_trip, starts, counts = defaultdict(list), [], defaultdict(Counter)
    for call in sorted(calls, key=lambda call: int(call["stop_sequence"])):
        by_trip[call["trip_id"]].append(call)
    for name, trip in trips.items():
        hour, minute, second = map(int, by_trip[name][0]["departure_time"].split(":"))
        starts.append(60 * hour + minute + second / 60)
        ids = [call["stop_id"] for call in by_trip[name]]
        for stop, after in zip(ids, [*ids[1:], None], strict=True):
            way = after and (trip.get("direction_id") or after)
            counts[stop][trip["route_id"], way] += 7 <= hour < 19
    span = min(max(starts), 19 * 60) - max(min(starts), 7 * 60)
    for stop in stops:
        busier = defaultdict(int)
        for (route, _), count in counts[stop["stop_id"]].items():
            busier[route] = max(busier[route], count)
        if sum(busier.values()) * minutes >= span:
            yield float(stop["stop_lon"]), float(stop["stop_lat"])


def share_within_walk(extract, stops, homes, people, metres):
    """The same share by networkx, on every highway but motorways, with no obstacle or gate."""
    flat = Transformer.from_crs(4326, 31982, always_xy=True).transform
    graph = nx.Graph()
    for way in osmium.FileProcessor(extract).with_locations():
        if way.is_way() and not way.tags.get("highway", "motorway").startswith("motorway"):
            if {way.tags.get("access"), way.tags.get("foot")} & {"no", "private"}:
                continue
            line = shapely.LineString([flat(node.lon, node.lat) for node in way.nodes])
            nx.add_path(graph, line.segmentize(20).coords)
    graph = graph.subgraph(max(nx.connected_components(graph), key=len)).copy()
    nodes = list(graph)
    nx.set_edge_attributes(
        graph, {(a, b): np.hypot(*np.subtract(a, b)) for a, b in graph.edges}, "m"
    )
    tree = KDTree(nodes)
    for gap, at in zip(*tree.query(np.column_stack(flat(*np.transpose(stops)))), strict=True):
        graph.add_edge(
            "stops", nodes[at], m=min(gap, graph.get_edge_data("stops", nodes[at], {"m": gap})["m"])
        )
    onward = nx.single_source_dijkstra_path_length(graph, "stops", metres, "m")
    gaps, nearest = tree.query(np.column_stack(flat(*homes.T)))
    walks = gaps + [onward.get(nodes[at], np.inf) for at in nearest]
    return 100 * people[walks <= metres].sum() / people.sum()


def test_porto_alegres_frequent_transit_agrees_with_a_second_route(shared, tmp_path):
    geo, (west, north, cell) = shared / "geo", (-51.26, -29.99, 0.001)
    # The census is on hexagons about 350 m wide, whose people go to their nearest cells.
    hexagons = pd.read_csv(geo / "other/porto_alegre_hexgrid_population.csv").fillna(0)
    rows, columns = np.indices((125, 125))
    centres = np.stack([west + (columns + 0.5) * cell, north - (rows + 0.5) * cell], axis=-1)
    away, nearest = KDTree(hexagons[["lon", "lat"]]).query(centres)
    shares = np.bincount(nearest[away < 0.002], minlength=len(hexagons)).clip(1)
    people = np.where(away < 0.002, (hexagons["population"].to_numpy() / shares)[nearest], 0)
    grid = write_grid(tmp_path / "people.tif", people, west=west, north=north, cell=cell)
    outline = shapely.box(-51.25, -30.105, -51.14, -29.995)

    study = Study.init(tmp_path / "study", empty=True, **QUIET)
    study.city_add("POA", name="Porto Alegre", country="BR", lon=-51.23, lat=-30.033)
    study.envelope_add("POA", write_outline(tmp_path / "centre.geojson", outline))
    study.source_add(grid, role="population", producer="IPEA", year=2019, per="cell")
    extract = geo / "osm/porto_alegre.osm.pbf"
    study.source_add(extract, role="osm", producer="OpenStreetMap", year=2019)
    study.indicator_on("population", only=True)
    type_in(example("transit.md", geo), study.path)

    receipt = study.show("POA", "frequent_transit")
    feeds = [geo / f"transit/porto_alegre_{name}_gtfs.zip" for name in ("eptc", "trensurb")]
    assert {feed.name for feed in feeds} < {source["file"] for source in receipt["sources"]}
    assert "short_timetable" in {limit["code"] for limit in receipt["limitations"]}
    stops = [stop for feed in feeds for stop in frequent_stops(feed, 10)]
    zone = (
        gpd.GeoSeries([outline.segmentize(0.01)], crs=4326).to_crs(31982).buffer(500).to_crs(4326)
    )
    places = study._ledger.cell("POA", receipt["indicator"]).context["places"].value
    assert places == approx(shapely.contains_xy(zone[0], stops).sum(), abs=1)
    inside = shapely.contains_xy(outline, centres[..., 0], centres[..., 1])
    second = share_within_walk(extract, stops, centres[inside], people[inside], 500)
    assert receipt["value"] == approx(second, abs=1)
    assert (round(receipt["value"], 1), round(second, 1), places) == (68.3, 68.6, 966)
    assert study.verify().ok
