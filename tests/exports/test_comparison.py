"""Comparable sets, doubts, rounding and cells that are not applicable, on `support.unlike`."""

from collections import Counter

import pytest
import shapely
import yaml
from support import studies

from terriscan_lib.exports import comparability, rounding
from terriscan_lib.exports.comparison import Comparison, credit_line
from terriscan_lib.gates import validators
from terriscan_lib.gates.scope import Scope
from terriscan_lib.languages.words import Words
from terriscan_lib.lots import outlook
from terriscan_lib.model.cells import State
from terriscan_lib.notebook import previews
from terriscan_lib.store import layout
from terriscan_lib.store.git import Overlay
from terriscan_lib.store.ledger import Ledger

DOUBT = "The population grid holds 31% of the gazetteer's figure for the city."
ENTRIES = {entry.name: entry for entry in studies.INDICATORS.values()}


def column(study, name, *cities, language="en"):
    return Comparison(study._matrix, cities, [name], Words(language)).columns[0]


def ranks(held):
    return {code: value.rank for code, value in held.values.items() if value.rank}


def test_a_total_is_ranked_across_grids_and_not_across_outlines_years_or_tiers(panel):
    people = column(panel, "population")
    assert ranks(people) == {"FINE": 1, "ALPHA": 2, "BETA": 3}
    assert [value.text for value in people.comparable] == ["4,800", "3,200", "1,110"]
    for city, basis in {"OLD": "2005", "DISC": "in a disc", "AREA": "for a district"}.items():
        assert basis in people.values[city].left_out
    assert [value.city.code for value in people.ordered][-1] == "FOMB"
    assert (people.values["FOMB"].number, people.values["FOMB"].text) == (None, "")


def test_weighted_density_is_ranked_across_outlines_and_not_across_grids(panel):
    density = column(panel, "weighted_density")
    assert ranks(density).keys() == {"ALPHA", "BETA", "DISC"}
    assert "1 km grid" in density.sets[0].basis
    assert "100 m grid" in density.values["FINE"].left_out


def test_the_order_asked_for_is_kept_and_ranks_are_among_those_cities(panel):
    chosen = Comparison(panel._matrix, ["beta", "ALPHA"], ["weighted_density", "RA-DE1"])
    assert [one.entry.name for one in chosen.columns] == ["weighted_density", "population"]
    assert list(ranks(chosen.columns[1]).items()) == [("BETA", 2), ("ALPHA", 1)]
    assert chosen.columns[1].sets[0].basis == ()


@pytest.mark.parametrize(
    ("counts", "width", "groups"),
    [
        ({(2014, 2014): 1, (2022, 2022): 1, (2024, 2024): 1}, 10, [{2014, 2022, 2024}]),
        ({(2014, 2014): 3, (2019, 2019): 1, (2024, 2024): 1}, 5, [{2014, 2019}, {2024}]),
        ({(2000, 2020): 1, (2015, 2020): 2}, 5, [{2015}, {2000}]),
    ],
)
def test_years_are_split_only_where_they_must_be(counts, width, groups):
    found = comparability._periods(Counter(counts), width)
    assert [{first for first, _ in spans} for spans in found] == groups


def test_a_doubt_goes_with_all_that_rests_on_the_grid_and_keeps_it_out(panel):
    table = panel.table().set_index(["city", "name"])
    for name in ("population", "population_density", "weighted_density"):
        value, row = column(panel, name).values["MORO"], table.loc["MORO", name]
        assert (value.doubt, value.left_out, value.rank, value.set) == (DOUBT, DOUBT, None, None)
        assert (row["role"], row["doubt"]) == ("doubted", DOUBT)
        assert f"Doubt        {DOUBT}" in str(panel.show("MORO", name))
    assert table.loc["MORO", "population"]["value"] == pytest.approx(16 * 1448)
    assert panel.show("MORO", "population")["quantity"] == "23,000 people"
    assert table.loc["MORO", "gazetteer_population"]["role"] == "local"


def test_the_first_city_of_its_country_ranks_first(panel):
    order = column(panel, "national_rank")
    assert [(one.quantity, one.rank) for one in order.comparable] == [("rank 1", 1), ("rank 3", 2)]
    assert order.is_ordinal and "3 rank" not in str(panel.show("FOMB", "national_rank"))


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("population", 1320080.3, "1,320,000"),
        ("census_population", 258697, "258,697"),
        ("population_growth", -0.04321, "-0.0432"),
        ("built_share", 45.349, "45.3"),
        ("built_share", 0.02, "<0.1"),
        ("built_share", 100, "100.0"),
        ("national_rank", 1234, "1,234"),
    ],
)
def test_a_value_is_rounded_to_what_its_kind_can_bear(name, value, text):
    assert str(rounding.of_number(ENTRIES[name], value)) == text


def test_people_read_rounded_values_and_data_keep_theirs(panel):
    receipt = panel.show("BETA", "population")
    assert receipt["value"] == pytest.approx(1111.104) and "1,111.1" not in str(receipt)
    assert "1,110 people" in str(receipt)
    assert column(panel, "census_population", language="fr").valued[0].text == "18\u202f277"


def test_receipts_name_the_capital_and_the_larger_city(panel):
    assert "to the capital, Moroni" in str(panel.show("FOMB", "distance_to_capital"))
    # Moutsamoudou is 73 km away, and Moroni 84.
    assert "larger city, Moutsamoudou" in str(panel.show("FOMB", "distance_to_larger_city"))


def test_producers_are_credited_and_not_their_files(panel):
    chosen = Comparison(panel._matrix, ["MORO"], ["population", "national_rank"])
    line = credit_line([one.valued[0] for one in chosen.columns], chosen.words)
    assert line == "Data: Synthetic; GeoNames. Outlines: Survey & Co."


def test_what_does_not_apply_is_outside_both_rates(panel):
    largest = panel.show("MORO", "distance_to_larger_city")
    assert largest["not_applicable"] == "no town in the country is larger"
    table = panel.table()
    apart = table[table["state"] == "NOT_APPLICABLE"]
    # A district has only its distance to the capital, of the eight indicators of towns.
    assert apart["city"].value_counts().to_dict() == {"AREA": 7, "MORO": 1}
    assert {*apart["role"]} == {"not_applicable"}
    status, closed = panel.status(), table["value"].count()
    assert (status["cells"], status["applicable"]) == (len(table), len(table) - 8)
    assert status["terminal_closure"] == closed / (len(table) - 8)
    # A town that lacks its gazetteer entry is only not found.
    assert panel.show("ALPHA", "national_rank")["state"] == "NFE"


@pytest.mark.long
def test_it_is_tried_again_only_when_its_inputs_change(panel, tmp_path):
    study, code = studies.copy(panel.path, tmp_path / "study"), ENTRIES["national_rank"].code
    assert not outlook.is_due(study._matrix, "AREA", code, retry=True)
    path = study.path / "data/panel.yaml"
    drafted = yaml.safe_load(path.read_text("utf-8"))
    next(city for city in drafted["cities"] if city["code"] == "AREA")["tier"] = "city"
    path.write_text(yaml.safe_dump(drafted), "utf-8")
    study.adopt()
    assert study.status()["applicable"] == study.status()["cells"] - 1
    assert study.run().ok
    receipt = study.show("AREA", "national_rank")
    assert (receipt["state"], receipt["earlier"][0]["state"]) == ("NFE", "NOT_APPLICABLE")
    assert study.verify().ok


def test_a_gap_cannot_be_passed_off_as_not_applicable(panel):
    cell = panel._ledger.cell("ALPHA", ENTRIES["national_rank"].code)
    forged = cell.replace(state=State.NOT_APPLICABLE, notes=[cell.tries[0].reason])
    path = layout.cell(cell.city, cell.indicator)
    ledger = Ledger(Overlay(panel._ledger.tree, {path: forged.to_bytes()}))
    (verdict,) = validators.validate(Scope(ledger, panel.path, paths=[path], replay=None), ["V15"])
    assert "no method found it not applicable" in " ".join(verdict.lines)


def test_a_value_on_a_trial_outline_has_the_doubt_that_it_would_have(panel):
    def doubts(side):
        shape = shapely.box(43.24, -11.68 - side, 43.24 + side, -11.68)
        lines = previews.changes(panel._matrix, panel.path, "MORO", shape)
        return {line["doubt"] for line in lines}

    # 16, and then 49, cells of 1,448 people, against 74,749.
    assert (doubts(0.04), doubts(0.07)) == ({DOUBT}, {""})


def test_the_densest_districts_are_plausible():
    # A census gave Lalbagh, in Dhaka, about 168,000 people per km².
    assert all(
        ENTRIES[name].band[1] > 168_000 for name in ("population_density", "weighted_density")
    )
