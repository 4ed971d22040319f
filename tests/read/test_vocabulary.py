"""The registry's words for tables: their form, and what the starter's count."""

import pytest
from support.studies import INDICATORS

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.read import vocabulary
from terriscan_lib.read.words import stems

BY_NAME = {entry.name: entry for entry in INDICATORS.values()}


def worded(name, **tables):
    return Indicator.checked(BY_NAME[name].plain() | {"tables": tables}, "mine.yaml")


def test_words_are_no_part_of_what_a_cell_pins():
    edited = worded("electricity_access", printed=[{"sw": "umeme"}])
    assert edited.meaning().digest() == BY_NAME["electricity_access"].meaning().digest()


@pytest.mark.parametrize(
    "typed",
    [[{"sw": "umeme, taa"}], {"sw": "umeme,taa,"}, {"sw": ["umeme", "taa"]}, {"sw": "umeme، taa"}],
)
def test_phrases_may_be_typed_in_several_ways(typed):
    printed = worded("electricity_access", printed=typed).tables.printed
    assert vocabulary.phrases(printed) == ("umeme", "taa")


@pytest.mark.parametrize(
    ("name", "tables", "message"),
    [
        ("sex_ratio", {"topic": ["people"]}, "needs printed or numerator"),
        ("sex_ratio", {"numerator": {"never": ["people"]}}, "needs named, add or ages"),
        ("sex_ratio", {"numerator": {"ages": [15, 4]}}, "youngest, oldest"),
        ("sex_ratio", {"printed": ["males"], "others": ["females"]}, "need a numerator"),
        ("sex_ratio", {"numerator": {"raw": "ratio", "named": ["males"]}}, "takes no raw"),
        ("hospital_beds", {"numerator": {"raw": "people", "named": ["people"]}}, "among beds$"),
    ],
)
def test_words_that_cannot_give_the_indicator_are_refused(name, tables, message):
    with pytest.raises(BadInput, match=message):
        worded(name, **tables)


def test_an_unknown_list_is_named_with_the_likely_cause():
    first, second = vocabulary.faults(worded("households", printed=["household", "kaya"]))
    assert "did you mean households?" in first and "write `en: kaya`" in second


def test_a_quotient_is_scaled_to_the_unit():
    names = ("urban_share", "sex_ratio", "household_size", "under_five_mortality")
    assert [BY_NAME[name].ratio_factor for name in names] == [100, 100, 1, 1000]


def test_no_phrase_of_the_starter_both_counts_and_is_ruled_out():
    def spelt(*words):
        return {stems(phrase) for listed in words for phrase in vocabulary.phrases(listed)}

    clashes = {}
    for name, entry in BY_NAME.items():
        if words := entry.tables:
            top = words.numerator
            counted = spelt(top.named, top.add) if top else set()
            wanted = spelt(words.printed, *(f.named + f.add for f in words.figures))
            both = counted & spelt(words.others) | wanted & spelt(words.never)
            if both := both.union(*(spelt(f.prefer) & spelt(f.never) for f in words.figures)):
                clashes[name] = both
    assert not clashes
