"""Reading printed numbers, against Babel's printing of them."""

import math
from decimal import Decimal

from babel.numbers import format_decimal, get_decimal_symbol
from hypothesis import given
from hypothesis import strategies as st

from terriscan_lib.model import numbers

LOCALES = st.sampled_from(["en", "fr", "pt_BR", "pt_MZ", "es", "vi", "ar_MA", "ar_EG", "de_CH"])
FIGURES = st.builds(
    lambda digits, places: Decimal(digits).scaleb(-places),
    st.integers(-(10**12), 10**12),
    st.integers(0, 5),
)
NEAR_MISSES = st.text("0123456789٣.,٫٬ '\u202f-−+%e()*$x/naf–５²\n", max_size=12)
ARABIC = str.maketrans("0123456789.,", "٠١٢٣٤٥٦٧٨٩٫٬")


def printed(figure, locale, grouped=True):
    return format_decimal(
        figure, locale=locale, decimal_quantization=False, group_separator=grouped
    )


@given(FIGURES, LOCALES, st.booleans())
def test_a_number_reads_back_under_the_mark_of_its_language(figure, locale, grouped):
    read = numbers.readings(printed(figure, locale, grouped))
    assert read[get_decimal_symbol(locale)] == float(figure)


@given(FIGURES)
def test_arabic_digits_and_marks_leave_no_doubt(figure):
    text = printed(figure, "en").translate(ARABIC)
    assert set(numbers.readings(text).values()) == {float(figure)}


@given(
    FIGURES,
    LOCALES,
    st.sampled_from(["", " ", "$", "EUR "]),
    st.sampled_from(["", " ", "%", "\xa0%", " FCFA", "*", " (1)", "²", "[a]"]),
)
def test_currencies_and_footnotes_are_not_digits(figure, locale, before, after):
    text = printed(abs(figure), locale)
    assert numbers.readings(f"{before}{text}{after}") == numbers.readings(text) != {}


@given(st.lists(FIGURES, max_size=6), LOCALES)
def test_a_column_never_gets_the_wrong_decimal_mark(figures, locale):
    mark = numbers.decimal_mark(printed(figure, locale) for figure in figures)
    assert mark in ("", get_decimal_symbol(locale))


@given(st.integers(1, 999), st.integers(0, 999), st.sampled_from(".,"))
def test_one_mark_before_three_digits_keeps_both_readings(whole, rest, mark):
    found = sorted(numbers.readings(f"{whole}{mark}{rest:03}").values())
    assert found == [float(f"{whole}.{rest:03}"), whole * 1000 + rest]


@given(NEAR_MISSES)
def test_any_text_is_a_finite_number_or_none_and_a_gap_is_never_one(text):
    read = numbers.readings(text)
    assert all(map(math.isfinite, read.values()))
    assert not read or (any(map(str.isdecimal, text)) and not numbers.is_missing(text))


@given(FIGURES, FIGURES, st.sampled_from(["-", "–", "/", " to ", " ± ", "; "]))
def test_a_range_or_a_pair_is_not_one_number(first, second, between):
    assert numbers.readings(f"{abs(first):f}{between}{abs(second):f}") == {}
