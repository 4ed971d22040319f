import zipfile

import pytest
from pytest import approx
from support.layers import calendar, frequencies, write_feed

from terriscan_lib.measure import gtfs
from terriscan_lib.model.errors import BadInput

STOPS = {name: (10 + number / 100, 45) for number, name in enumerate("ABCD")}


def hourly(name, calls, hours=range(6, 22)):
    return {f"{name}/{hour}{calls[0]}": calls.format(h=hour) for hour in hours}


BUS = hourly("bus/week", "A {h}:00:00, B, C {h}:40:00")


@pytest.fixture
def feed(tmp_path):
    return lambda trips=BUS, /, **tables: write_feed(tmp_path / "feed.zip", STOPS, trips, **tables)


def waits(path, where=None, year=None):
    stops = gtfs.read(path, where or {}, year=year).chosen
    return dict(zip(stops["stop_id"], stops["headway_min"].fillna(-1), strict=True))


def test_a_stop_with_blank_times_is_served_and_one_with_no_trip_is_not(feed):
    assert waits(feed()) == {"A": 60, "B": 60, "C": 60}


def test_frequencies_replace_a_trips_own_time_and_end_before_their_end(feed):
    periods = frequencies("bus/week/1,6:00:00,9:00:00,300", "bus/week/1,09:00:00,25:00:00,1200")
    path = feed({"bus/week/1": "A 12:00:00, B 12:10:00"}, frequencies=periods)
    assert waits(path)["A"] == approx(720 / (24 + 30))


@pytest.mark.parametrize("table", [None, [], frequencies()])
def test_a_feed_that_lost_its_frequencies_says_so(feed, table):
    patterns = {"bus/week/1": "A 6:00:00, B 6:10:00", "bus/week/2": "B 18:30:00, A 18:40:00"}
    said = gtfs.read(feed(patterns, frequencies=table), {}).limitations
    assert "frequencies.txt was lost, emptied" in said["lone_trips"]
    assert not gtfs.read(feed(frequencies=table), {}).limitations


def test_times_past_midnight_belong_to_the_day_before(feed):
    night = {"owl/week/1": "D 25:10:00, C 25:30:00"}
    assert waits(feed(BUS | night)) == {"A": 60, "B": 60, "C": 60, "D": -1}
    # It leaves on Monday at 08:00, under Sunday's service.
    days = calendar("week,1,0,0,0,0,0,0,20190101,20191231", "sun,0,0,0,0,0,0,1,20190101,20191231")
    assert waits(feed(BUS | {"far/sun/1": "D 32:00:00, C 33:00:00"}, calendar=days))["D"] == 720


def test_routes_add_up_and_directions_do_not(feed):
    back = hourly("bus/week", "C {h}:30:00, B, A {h}:50:00")
    other = hourly("tram/week", "B {h}:20:00, D {h}:25:00")
    assert waits(feed(BUS | back | other)) == {"A": 60, "B": 30, "C": 60, "D": 60}


def test_services_of_other_days_and_other_years_are_not_added(feed):
    days = calendar(
        "week,1,1,1,1,1,0,0,20190101,20191231",
        "sat,0,0,0,0,0,1,0,20190101,20191231",
        "old,1,1,1,1,1,0,0,20170101,20181231",
    )
    saturday, old = (hourly(f"bus/{s}", "D {h}:00:00, A {h}:10:00") for s in ("sat", "old"))
    path = feed(BUS | saturday | old, calendar=days)
    assert waits(path) == {"A": 60, "B": 60, "C": 60}
    assert waits(path, year=2018) == {"A": 60, "D": 60}


def test_an_expired_feed_describes_its_own_year_and_no_other(feed):
    found = gtfs.describe(feed())
    assert (found["year"], found["producer"]) == (2019, "Town buses")
    assert found["product"] == "GTFS valid from 2019-01-01 to 2019-12-31"
    with pytest.raises(BadInput, match=r"no trip on a weekday of 2024: .* to 2019-12-31"):
        gtfs.describe(feed(), 2024)
    endless = feed(calendar=calendar("week,1,1,1,1,1,0,0,20080101,99991231"))
    assert gtfs.describe(endless)["year"] is None and waits(endless, year=2024)["A"] == 60


def test_holidays_are_passed_over_and_dates_alone_are_a_calendar(feed):
    header = "service_id,date,exception_type"
    assert waits(feed(calendar_dates=[header, "week,20190101,2"]))["A"] == 60
    assert waits(feed(calendar=None, calendar_dates=[header, "week,20190305,1"]))["A"] == 60


def test_a_timetable_of_part_of_the_day_says_so(feed):
    afternoon = gtfs.read(feed(hourly("bus/week", "A {h}:00:00, B {h}:05:00", range(12, 17))), {})
    assert "only from 12:00 to 16:00" in afternoon.limitations["short_timetable"]
    assert not gtfs.read(feed(), {}).limitations


def test_trips_of_a_service_that_no_calendar_has_are_declared(feed):
    found = gtfs.read(feed(BUS | {"bus/Week/1": "D 8:00:00"}), {})
    assert "undefined service_id, such as “Week”" in found.limitations["undefined_trips"]


def test_nobody_boards_where_there_is_no_pickup(feed):
    header = "trip_id,departure_time,stop_id,stop_sequence,pickup_type"
    calls = [header, "bus/week/1,8:10:00,B,10,1", "bus/week/1,8:00:00,A,9,"]
    assert waits(feed({"bus/week/1": "A"}, stop_times=calls)).keys() == {"A"}


def test_where_takes_the_fields_of_routes_and_stops(feed):
    path = feed(BUS | hourly("rail/week", "C {h}:15:00, D {h}:25:00"))
    assert waits(path, {"Route_Type": ["2"]}) == {"C": 60, "D": 60}
    assert waits(path, {"stop_id": ["c"]}) == {"C": 30}
    with pytest.raises(BadInput, match=r"no field 'mode'; its fields are .*route_type"):
        waits(path, {"mode": ["2"]})


def rewritten(path, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(path.with_name("new.zip"), "w") as new:
        for name in old.namelist():
            new.writestr(f"gtfs/{name}", change(old.read(name).decode()))
    return path.with_name("new.zip")


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n",
        lambda text: text.replace(",", " , "),
        lambda text: '"' + text.replace(",", '","').replace("\n", '"\n"') + '"',
        lambda text: text + "\n" + text.partition("\n")[2],
        lambda text: text.replace("\n", ",\n") + ",\n,,",
        lambda text: text.replace("0:00,", "0,"),
    ],
    ids=["windows", "spaces", "quoted", "repeated rows", "empty cells", "no seconds"],
)
def test_a_feed_as_agencies_save_it(feed, change):
    assert waits(rewritten(feed(), change)) == {"A": 60, "B": 60, "C": 60}


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"calendar": None}, "neither calendar.txt nor calendar_dates.txt"),
        ({"calendar": calendar("wk,1,1,1,1,1,0,0,20190101,20191231")}, "undefined service_id"),
        ({"trips": None}, "trips.txt is missing"),
        ({"stops": ["stop_id;stop_lon;stop_lat", "A;10;45"]}, "no column stop_id. .* commas"),
        ({"calendar": calendar("week,1,1,1,1,1,0,0,01/01/2019,20191231")}, "not YYYYMMDD"),
        ({"frequencies": frequencies("bus/week/6A,6:00:00,9:00:00,0")}, "“0” for headway_secs"),
        ({"frequencies": frequencies("bus/week/6A,6 AM,9:00:00,60")}, "not HH:MM:SS"),
    ],
)
def test_a_faulty_feed_is_refused_with_its_cause(feed, tables, cause):
    with pytest.raises(BadInput, match=cause):
        gtfs.describe(feed(**tables))


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "year", "stop", "minutes"),
    [
        # From frequencies.txt: 2 hours at 300 s, 6 at 900 s and 4 at 300 s.
        ("nairobi_digital_matatus", 2019, "0110BNI", 720 / (24 + 24 + 48)),
        ("sao_paulo_sptrans", None, None, None),
    ],
)
def test_real_feeds_of_frequencies(shared, name, year, stop, minutes):
    path = shared / f"geo/transit/{name}_gtfs.zip"
    assert gtfs.describe(path)["year"] == year
    found = waits(path, {"trip_id": ["10106110"]} if stop else {})
    assert found[stop] == approx(minutes) if stop else len(found) == 654
