"""Small layers and GTFS feeds of a researcher's own."""

import zipfile

import geopandas as gpd
from support.grids import METRES


def write_features(path, shapes, crs=METRES, **fields):
    frame = gpd.GeoDataFrame(fields, geometry=list(shapes), crs=crs)
    (frame.to_crs(4326) if path.suffix == ".geojson" else frame).to_file(path)
    return path


def write_feed(path, stops, trips, /, **tables):
    """Write a feed whose service `week` runs on the weekdays of 2019.

    `stops` is `{id: (lon, lat)}`, and `trips` is `{id: "A 7:00:00, B, C 7:20:00"}`. A trip's id
    is `route/service/number`. `tables` add files or replace them, and None leaves one out.
    """
    calls = [
        f"{trip},{time},{time},{stop},{number}"
        for trip, text in trips.items()
        for number, (stop, _, time) in enumerate(call.partition(" ") for call in text.split(", "))
    ]
    routes = dict.fromkeys(trip.split("/")[0] for trip in trips)
    files = {
        "agency": ["agency_name", "Town buses"],
        "stops": ["stop_id,stop_lon,stop_lat", *(f"{s},{x},{y}" for s, (x, y) in stops.items())],
        "routes": ["route_id,route_type", *(f"{r},{2 if r == 'rail' else 3}" for r in routes)],
        "trips": [
            "route_id,service_id,trip_id",
            *(",".join([*trip.split("/")[:2], trip]) for trip in trips),
        ],
        "stop_times": ["trip_id,arrival_time,departure_time,stop_id,stop_sequence", *calls],
        "calendar": calendar("week,1,1,1,1,1,0,0,20190101,20191231"),
    } | tables
    with zipfile.ZipFile(path, "w") as archive:
        for name, lines in files.items():
            if lines is not None:
                archive.writestr(f"{name}.txt", "\n".join(lines))
    return path


def calendar(*rows):
    days = "monday,tuesday,wednesday,thursday,friday,saturday,sunday"
    return [f"service_id,{days},start_date,end_date", *rows]


def frequencies(*rows):
    return ["trip_id,start_time,end_time,headway_secs", *rows]
