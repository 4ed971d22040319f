import pytest
from support.grids import registered

from terriscan_lib.gates import sense
from terriscan_lib.model import units

UNITS = {
    "a": "people",
    "b": "people",
    "beds": "beds",
    "area": "km²",
    "park": "ha",
    "share": "%",
    "part": "%",
    "span": "years",
    "waste": "tonnes per year",
    "trip": "hours",
    "thousands": "1000 people",
}


@pytest.mark.parametrize(
    ("formula", "unit", "advice"),
    [
        ("a / b", "%", "multiply it by 100,"),
        ("(a - b) / b", "%", "multiply it by 100,"),
        ("1 - a / b", "%", "multiply it by 100,"),
        ("(a / b + b / a) / 2", "%", "multiply it by 100,"),
        ("min(1, a / b)", "%", "multiply it by 100,"),
        ("ln(a / b) / span", "% per year", "multiply it by 100,"),
        ("((a / b) ** (year / span) - 1) / year", "% per year", "multiply it by 100,"),
        ("1000 * a / b", "%", "divide it by 10,"),
        ("100 * share", "%", "divide it by 100,"),
        ("100 * a / b", "ratio", "divide it by 100,"),
        ("share * a", "people", "divide it by 100,"),
        ("beds / a", "beds per 1,000 people", "multiply it by 1000,"),
        ("1000 * beds / a", "beds per 100 000 people", "multiply it by 100,"),
        ("area / a", "m² per person", "multiply it by 1000000,"),
        ("a / park", "people per km²", "multiply it by 100,"),
        ("thousands / area", "people per km²", "multiply it by 1000,"),
        ("sqrt(area)", "m", "multiply it by 1000,"),
        ("trip", "minutes", "multiply it by 60,"),
        ("waste / a / 365", "kg per person per day", "multiply it by 1000,"),
        ("1000 * waste / a", "kg per person per day", "divide it by 365.25,"),
        ("area + park", "km²", "differ by a factor of 100;"),
        ("1 - share", "%", "differ by a factor of 100;"),
    ],
)
def test_a_missing_factor_is_named(formula, unit, advice):
    assert advice in units.fault(formula, UNITS, unit)


@pytest.mark.parametrize(
    ("formula", "unit"),
    [
        ("a / b * 100", "%"),
        ("a / (b / 100)", "%"),
        ("100 * a / b - 100", "%"),
        ("100 - share", "%"),
        ("(share + part) / 2", "%"),
        ("0.1 * share + 0.9 * part", "%"),
        ("0.3 * share + 0.7 * part", "%"),
        ("50 * (a / b + b / a)", "%"),
        ("200 * a / (a + b)", "%"),
        ("100 * a / b / 12", "%"),
        ("park / area", "%"),
        ("share * a / 100", "people"),
        ("area + park / 100", "km²"),
        ("1000 * waste / a / 365", "kg per person per day"),
        ("60 * trip", "minutes"),
        ("365 * a", "people"),
        ("100 * a / b", "index"),
        ("0 * a", "people"),
    ],
)
def test_a_right_scale_passes_however_it_is_written(formula, unit):
    assert units.fault(formula, UNITS, unit) is None


def test_the_sense_check_refuses_a_share_without_its_100():
    entry = registered("women_council_share").replace(formula="women / seats")
    [fault] = sense.definition_faults(entry)
    assert fault.startswith("RA-PA2: women / seats is out by a factor of 100 ")
