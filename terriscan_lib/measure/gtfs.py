"""A GTFS feed as its stops, each with how often it is served on one weekday.

The day is the busiest weekday of the feed's own calendar, and never today, so a feed that has
expired still describes its year. A trip counts at all its stops by the time at which it sets out,
so blank times along the way need no estimate.

Source: the GTFS Schedule Reference, https://gtfs.org/documentation/schedule/reference/.
"""

import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from terriscan_lib.measure import features, geometry
from terriscan_lib.measure.features import Features, Where
from terriscan_lib.measure.primitives import Site, cutter
from terriscan_lib.model.errors import DAMAGED_ZIP, BadInput, NotMeasurable
from terriscan_lib.model.limits import check_limit
from terriscan_lib.model.messages import N_
from terriscan_lib.model.sources import Source

HOUR, DAY = 3600, 86_400
DAYTIME = (7 * HOUR, 19 * HOUR)
"""The part of the day over which the wait between services is averaged, in seconds."""
LEAST_SPAN = 2 * HOUR
"""A timetable that covers less of the daytime is averaged over this much all the same."""
DATED_YEARS = 3
"""A calendar that runs on for longer than this does not tell which year the feed describes."""
_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_REQUIRED = {
    "agency": (),
    "stops": ("stop_id", "stop_lon", "stop_lat"),
    "routes": ("route_id", "route_type"),
    "trips": ("route_id", "service_id", "trip_id"),
    "stop_times": ("trip_id", "stop_id", "stop_sequence"),
    "calendar": ("service_id", *_WEEK, "start_date", "end_date"),
    "calendar_dates": ("service_id", "date", "exception_type"),
    "frequencies": ("trip_id", "start_time", "end_time", "headway_secs"),
}
_OPTIONAL = {
    "agency": ("agency_name",),
    "stops": ("stop_name",),
    "trips": ("direction_id",),
    "stop_times": ("arrival_time", "departure_time", "pickup_type"),
}
Feed = dict[str, pd.DataFrame]
"""A feed's tables as text, by name. One that the feed lacks has no rows."""


def is_feed(path: Path) -> bool:
    """Whether a file is a zip with the tables of GTFS."""
    with suppress(*DAMAGED_ZIP), zipfile.ZipFile(path) as archive:
        names = {PurePosixPath(name).name.lower() for name in archive.namelist()}
        return bool(names & {"stops.txt", "stop_times.txt"})
    return False


def _table(archive: zipfile.ZipFile, name: str) -> pd.DataFrame:
    """One table. The reference fixes its form: commas, UTF-8, and the header on the first line."""
    file, wanted = f"{name}.txt", (*_REQUIRED[name], *_OPTIONAL.get(name, ()))
    members = [m for m in archive.infolist() if PurePosixPath(m.filename).name.lower() == file]
    if len(members) > 1:
        raise BadInput(f"it holds {len(members)} feeds; zip and add each by itself")
    table = pd.DataFrame(columns=list(wanted), dtype=str)
    if members:
        check_limit(file, "unzipped bytes", members[0].file_size)
        try:
            with archive.open(members[0]) as data, suppress(pd.errors.EmptyDataError):
                table = pd.read_csv(
                    data,
                    dtype=str,
                    na_filter=False,
                    index_col=False,
                    skipinitialspace=True,
                    encoding_errors="replace",
                    usecols=lambda column: name != "stop_times" or column.strip().lower() in wanted,
                )
        except pd.errors.ParserError as error:
            raise BadInput(f"{file} is not valid CSV ({str(error).strip()})") from None
    table = table.rename(columns=lambda column: column.strip().lower())
    if lacking := [column for column in _REQUIRED[name] if column not in table]:
        raise BadInput(
            f"{file} has no column {lacking[0]}. GTFS has the header on the first line, commas "
            "between cells, and text in UTF-8"
        )
    table = table.loc[:, ~table.columns.duplicated()]
    table = table.assign(**{c: table[c].str.strip() if c in table else "" for c in wanted})
    return table[(table[list(wanted)] != "").any(axis=1)].drop_duplicates()


def _open(path: Path) -> Feed:
    try:
        with zipfile.ZipFile(path) as archive:
            feed = {name: _table(archive, name) for name in _REQUIRED}
    except DAMAGED_ZIP as error:
        raise BadInput(f"it is not a whole zip ({error})") from None
    for name in ("stops", "routes", "trips", "stop_times"):
        if feed[name].empty:
            raise BadInput(f"{name}.txt is missing or empty, and GTFS requires it")
    return feed


def _parsed(feed: Feed, name: str, column: str, pattern: str, form: str) -> pd.DataFrame:
    """The groups of a pattern in each cell of a column, as numbers. Any other cell is refused."""
    cells = feed[name][column]
    codes, texts = pd.factorize(cells)
    matches = [re.fullmatch(pattern, text.removesuffix(".0")) for text in texts]
    if None in matches:
        raise BadInput(f"{name}.txt has “{texts[matches.index(None)]}” for {column}, not {form}")
    parts = [[float(part or "nan") for part in found.groups()] for found in matches if found]
    width = re.compile(pattern).groups
    return pd.DataFrame(np.reshape(parts, (-1, width))[codes], index=cells.index)


def _seconds(feed: Feed, name: str, column: str) -> pd.Series:
    """Times in seconds from the start of their service day, so 25:10:00 is past 86,400."""
    blank = "|" if name == "stop_times" else ""
    time = _parsed(feed, name, column, rf"(\d+):([0-5]\d)(?::([0-5]\d))?{blank}", "HH:MM:SS")
    return time[0] * HOUR + time[1] * 60 + time[2].fillna(0)


def _dates(feed: Feed, name: str, column: str) -> Any:
    parts = _parsed(feed, name, column, r"(\d{4})(0[1-9]|1[0-2])([0-3]\d)", "YYYYMMDD")
    year, month, day = parts.to_numpy(int).T
    return (
        ((year - 1970) * 12 + month - 1).astype("datetime64[M]").astype("datetime64[D]") + day - 1
    )


def _runs(feed: Feed, times: pd.DataFrame) -> pd.DataFrame:
    """When each trip sets out: `count` times, `every` so many seconds from `start` until `end`."""
    start = times.groupby("trip_id")["time"].first()
    timetabled = pd.DataFrame({"start": start, "end": start, "every": 1.0, "count": 1.0})
    # For a trip in frequencies.txt, stop_times.txt gives only the times between its stops.
    repeated = pd.DataFrame(
        {
            "trip_id": feed["frequencies"]["trip_id"],
            "start": _seconds(feed, "frequencies", "start_time"),
            "end": _seconds(feed, "frequencies", "end_time"),
            "every": _parsed(feed, "frequencies", "headway_secs", r"0*([1-9]\d*)", "seconds")[0],
        }
    ).set_index("trip_id")
    repeated.loc[repeated["end"] < repeated["start"], "end"] += DAY
    repeated["count"] = np.ceil((repeated["end"] - repeated["start"]) / repeated["every"])
    runs = pd.concat([timetabled.drop(repeated.index, errors="ignore"), repeated]).reset_index()
    return runs.merge(feed["trips"][["trip_id", "service_id"]].drop_duplicates("trip_id"))


class _Calendar:
    """The days on which each service runs, from calendar.txt and calendar_dates.txt."""

    def __init__(self, feed: Feed) -> None:
        self._weekly, self._dated = (feed[n]["service_id"] for n in ("calendar", "calendar_dates"))
        self._start, self._end = (_dates(feed, "calendar", f"{e}_date") for e in ("start", "end"))
        self._week = [_parsed(feed, "calendar", day, "([01])", "0 or 1")[0] == 1 for day in _WEEK]
        self._date = _dates(feed, "calendar_dates", "date")
        self._adds = _parsed(feed, "calendar_dates", "exception_type", "([12])", "1 or 2")[0] == 1
        added = self._date[self._adds.to_numpy()]
        if not len(ends := np.r_[self._start, self._end, added]):
            raise BadInput("neither calendar.txt nor calendar_dates.txt gives a day of service")
        self.first, self.last = ends.min(), ends.max()
        # Service only grows on these days, so the busiest is among them.
        self._first_weeks, self._added = np.add.outer(self._start, np.arange(14)), added

    def services(self, day: Any) -> set[str]:
        """The ids of the services that run on a day."""
        weekly = self._week[day.item().weekday()] & (self._start <= day) & (day <= self._end)
        dated = self._date == day
        running = {*self._weekly[weekly]} - {*self._dated[dated & ~self._adds]}
        return running | {*self._dated[dated & self._adds]}

    def busiest(self, runs: pd.DataFrame, year: int | None) -> Any:
        """The first weekday with the most runs, in `year` or the year of the latest timetable."""
        totals = runs.groupby("service_id")["count"].sum()

        def load(days: Any) -> dict[Any, float]:
            weekdays = np.unique(days[np.is_busday(days)])
            return {day: totals[totals.index.isin(self.services(day))].sum() for day in weekdays}

        begun = load(self._first_weeks)
        loads = begun | load(self._added)
        if year is None and (most := max(loads.values(), default=0)):
            full = [day for day, count in loads.items() if 2 * count >= most]
            year = max([day for day in full if day in begun] or full).item().year
        loads |= load(np.datetime64(f"{year or 1970}-01-01") + np.arange(21))
        of_year = sorted(day for day, count in loads.items() if count and day.item().year == year)
        if not of_year:
            raise BadInput(
                f"it has no trip on a weekday{f' of {year}' if year else ''}: its calendar runs "
                f"from {self.first} to {self.last}. Give --year as the year that it describes"
            )
        return max(of_year, key=loads.__getitem__)


def _calls(feed: Feed) -> pd.DataFrame:
    """Each call of a trip at a stop, in order, with any `time` and its `next` stop."""
    calls = feed["stop_times"][["trip_id", "stop_id", "pickup_type"]].assign(
        order=_parsed(feed, "stop_times", "stop_sequence", r"(\d+)", "a whole number")[0],
        time=_seconds(feed, "stop_times", "departure_time").fillna(
            _seconds(feed, "stop_times", "arrival_time")
        ),
    )
    calls = calls.sort_values(["trip_id", "order"], kind="stable")
    if calls["time"].isna().all() and feed["frequencies"].empty:
        raise BadInput("stop_times.txt gives no time at all, and there is no frequencies.txt")
    return calls.assign(next=calls.groupby("trip_id")["stop_id"].shift(-1).fillna(""))


def _in_daytime(runs: pd.DataFrame, days_ago: int) -> pd.Series:
    """How often each trip sets out in the daytime, if its service day was so many days ago."""
    before = [
        np.ceil((edge + days_ago * DAY - runs["start"]) / runs["every"]).clip(0, runs["count"])
        for edge in DAYTIME
    ]
    counts: pd.Series = (before[1] - before[0]).groupby(runs["trip_id"]).sum()
    return counts


def _departures(calls: pd.DataFrame) -> pd.Series:
    """Each stop's daytime departures: over its routes, the sum of each one's busier direction."""
    # A platform can serve both directions. Where a feed does not name them, the next stop tells.
    named = (calls["direction_id"] != "") & (calls["next"] != "")
    way = calls["direction_id"].where(named, ">" + calls["next"]).rename("way")
    by_way = calls.groupby(["stop_id", "route_id", way])["daytime"].sum()
    return by_way.groupby(["stop_id", "route_id"]).max().groupby("stop_id").sum()


def _chosen(feed: Feed, calls: pd.DataFrame, where: Where) -> pd.DataFrame:
    """The calls that `where` chooses, by any field of routes.txt, trips.txt or stops.txt."""
    fields = calls[["route_id", "trip_id", "stop_id"]]
    for name in ("routes", "trips", "stops") if where else ():
        key = f"{name[:-1]}_id"
        table = feed[name].drop_duplicates(key)
        new = [column for column in table.columns if column not in fields]
        asked = [column for column in new if column in {one.strip().lower() for one in where}]
        # Every field is named in a refusal, but only those that were asked for are filled.
        fields = fields.merge(table[[key, *asked]], how="left", on=key)
        fields = fields.assign(**dict.fromkeys([c for c in new if c not in asked], False))
    chosen: pd.DataFrame = calls[features.matching(fields, where)]
    return chosen


def _undefined(feed: Feed) -> list[str]:
    """A sentence for each table that names trips or services which the feed never defines."""
    trips = feed["trips"]["trip_id"]
    services = pd.concat([feed[name]["service_id"] for name in ("calendar", "calendar_dates")])
    links = {"trips": services, "stop_times": trips, "frequencies": trips}
    found = []
    for name, known in links.items():
        ids = feed[name][str(known.name)]
        if len(odd := ids[~ids.isin(known)]):
            found.append(f"{name}.txt names an undefined {known.name}, such as “{odd.iloc[0]}”.")
    return found


def _lone_share(runs: pd.DataFrame, calls: pd.DataFrame) -> float:
    """The share of the ways, each a route from one stop, that these runs take only once."""
    ways = runs.merge(calls.drop_duplicates("trip_id")).groupby(["route_id", "stop_id"])
    return float((ways["count"].sum() == 1).mean())


def _clock(seconds: float) -> str:
    return f"{seconds // HOUR:02.0f}:{seconds % HOUR // 60:02.0f}"


def _stops(feed: Feed, where: Where, year: int | None) -> tuple[Features, _Calendar, Any]:
    calendar, calls = _Calendar(feed), _calls(feed)
    runs = _runs(feed, calls)
    undefined = _undefined(feed)
    try:
        day = calendar.busiest(runs, year)
    except BadInput as error:
        raise BadInput(" ".join([f"{error}.", *undefined])) from None
    today, eve = (runs[runs["service_id"].isin(calendar.services(day - n))] for n in (0, 1))
    daytime = _in_daytime(today, 0).add(_in_daytime(eve, 1).loc[lambda n: n > 0], fill_value=0)
    trips = feed["trips"][["trip_id", "route_id", "direction_id"]].drop_duplicates("trip_id")
    calls = calls[~calls["pickup_type"].isin(["1", "1.0"])].merge(
        daytime.rename("daytime").reset_index()
    )
    calls = calls[calls["stop_id"] != ""].merge(trips)

    table = feed["stops"].drop_duplicates("stop_id").set_index("stop_id")
    stops = table.reindex(sorted({*calls["stop_id"]}))
    lon, lat = (pd.to_numeric(stops[name], errors="coerce") for name in ("stop_lon", "stop_lat"))
    placed = (lon.abs() <= 180) & (lat.abs() <= 90) & ((lon != 0) | (lat != 0))
    if not placed.any():
        raise BadInput("no stop that is served has a stop_lon and stop_lat in decimal degrees")
    points = gpd.points_from_xy(lon[placed], lat[placed])
    every = gpd.GeoDataFrame(stops.loc[placed, ["stop_name"]], geometry=points, crs=geometry.LONLAT)

    limitations = features.unplaced(int((~placed).sum()), len(stops), "stops")
    first, last = np.clip([today["start"].min(), today["end"].max()], *DAYTIME)
    if last - first < DAYTIME[1] - DAYTIME[0] - HOUR:
        limitations["short_timetable"] = (
            f"On {day} its daytime trips set out only from {_clock(first)} to {_clock(last)}, so "
            "the wait between services is that of those hours."
        )
    if (lone := _lone_share(today, calls)) > 0.5:
        limitations["lone_trips"] = N_(
            f"{lone:.0%} of its routes run only once a day each way. If frequencies.txt was lost, "
            "emptied or cut short, the waits are far too long."
        )
    if undefined:
        limitations["undefined_trips"] = " ".join([*undefined, "Those trips are left out."])
    if untimed := int(today["start"].isna().sum()):
        limitations["untimed_trips"] = f"{untimed:,} trips have no time, and add to no frequency."
    departures = _departures(_chosen(feed, calls, where)).rename("departures")
    chosen = every.join(departures, how="inner").reset_index()
    minutes = max(last - first, LEAST_SPAN) / 60
    chosen["headway_min"] = (minutes / chosen["departures"]).round(6).replace(np.inf, np.nan)
    modes = {*feed["agency"]["agency_name"], *feed["routes"]["route_type"]}
    return Features(every, chosen, limitations, "; ".join(sorted(modes))), calendar, day


def read(path: Path, where: Where, *, year: int | None = None) -> Features:
    """The stops at which people can board on a feed's busiest weekday, of `year` if it is given.

    Each has its `stop_id`, `stop_name`, daytime `departures`, and the mean minutes between them,
    `headway_min`, which is NaN if there are none. Raises BadInput for a feed that cannot be read.
    """
    return _stops(_open(path), where, year)[0]


def describe(path: Path, year: int | None = None) -> dict[str, Any]:
    """Check a new feed, and give the `producer`, `product` and `year` that it states."""
    feed = _open(path)
    _, calendar, day = _stops(feed, {}, year)
    is_dated = calendar.last - day <= np.timedelta64(366 * DATED_YEARS, "D")
    return {
        "holds": ["stops"],
        "suffix": ".zip",
        "producer": ", ".join(dict.fromkeys(feed["agency"]["agency_name"][:3])),
        "product": f"GTFS valid from {calendar.first} to {calendar.last}",
        "year": day.item().year if is_dated else None,
    }


@cutter("gtfs.stops", ".geojson.gz", same=features.same_features)
def stops(
    path: Path,
    source: Source,
    sites: Sequence[Site],
    *,
    buffer_m: float = 0,
    where: Where | None = None,
    columns: Sequence[str] | None = None,
    clip: bool = False,
) -> list[bytes | NotMeasurable]:
    """Cut from a feed the stops in each city's envelope, or `buffer_m` around it, as `read` does.

    It takes the options of `features.near`.
    """
    try:
        layer = read(path, where or {}, year=source.year)
    except BadInput as fault:
        return [NotMeasurable(f"{source.file}: {fault}")] * len(sites)
    options: dict[str, Any] = {"buffer_m": buffer_m, "columns": columns, "clip": clip}
    return [features.window(layer, source, site, **options) for site in sites]
