"""Signs, bounds and ranges, in sentences and in tables. All the figures are made up."""

import pytest

from terriscan_lib.model.quotes import Locator
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.notation import scale_and_unit
from terriscan_lib.read.search import find

PLUS, MINUS = ("holds", "refuted"), ("refuted", "holds")
EITHER, BOUND = ("undecidable", "undecidable"), ("undecidable", "refuted")


def outcomes(document, locator, place="Tema", value=5.2):
    """Of the value, and of its negative."""
    return tuple(check(document, locator, value=v, places=[place]).outcome for v in (value, -value))


def in_text(sentence, place="Tema", value=5.2):
    return outcomes(
        open_document(f"<p>{sentence}".encode(), "a.html"), Locator(line=1), place, value
    )


FORMS = {
    "5.2": PLUS,
    "+5.2": PLUS,
    "5.2¹": PLUS,
    "5.2¹,²": PLUS,
    "5.2ᵃ": PLUS,
    **{f"{dash}5.2": MINUS for dash in "-‐‑‒–—−﹣－"},
    "− 5.2": MINUS,
    "-$5.2": MINUS,
    "(5.2)": EITHER,
    "(5.2%)": EITHER,
    "$(5.2)": EITHER,
    "5.2-": EITHER,
    "5.2−": EITHER,
    "▼5.2": EITHER,
    **{f"{sign}5.2": BOUND for sign in ("<", "< ", ">", "≤", "≥ ", ">=", "±")},
    "5.2+": BOUND,
    "<-5.2": ("refuted", "undecidable"),
}


@pytest.mark.parametrize(
    ("form", "expected"), [*FORMS.items(), ("- 5.2", EITHER), ("\u200e-\u200e5.2", MINUS)]
)
def test_a_sign_in_a_sentence(form, expected):
    assert in_text(f"The rate in Tema was {form.replace('<', '&lt;')} last year.") == expected


@pytest.mark.parametrize(("form", "expected"), [*FORMS.items(), ("- 5.2", MINUS)])
def test_a_sign_in_a_table(form, expected, pdf, workbook):
    rows = [["Town", "Rate"], ["Ho", "1.5"], ["Tema", form], ["Keta", "2.5"], ["Wa", "3.5"]]
    csv = open_document("\n".join(map(";".join, rows)).encode(), "a.csv")
    cells = [
        (50 + 150 * c, 100 + 16 * r, t) for r, row in enumerate(rows) for c, t in enumerate(row)
    ]
    for document, locator, next_row in (
        (csv, Locator(row=3, column=2), Locator(row=4, column=2)),
        (workbook(rows), Locator(sheet="T", cell="B3"), Locator(sheet="T", cell="B4")),
        (pdf(cells), Locator(page=1), Locator(page=1)),
    ):
        assert outcomes(document, locator) == expected
        assert outcomes(document, next_row, "Keta", 2.5) == PLUS
        assert "holds" not in outcomes(document, next_row, "Tema", 2.5)


@pytest.mark.parametrize(
    "sentence",
    [
        "Tema has under 5.2 percent.",
        "Tema has at least GHS 5.2 million.",
        "Tema has 5.2 percent or more.",
        "Tema compte plus de 5,2 millions.",
        "Le taux de Tema est inférieur à 5,2 %.",
        "Tema tiene más del 5,2 %.",
        "Tema tem pelo menos 5,2 %.",
        "Tema có hơn 5,2 triệu người.",
        "Tema có 5,2 triệu người trở lên.",
        "في Tema أقل من 5.2 مليون.",
        "Tema has 5.2–6.1 percent.",
        "Tema has 4.1 – 5.2 percent.",
        "Tema has 4.1 to 5.2 percent.",
        "Tema has between 5.2 million and 6.1 million.",
        "The growth of Tema was 5.2 to 6.1 per cent.",
        "Tema compte entre 4,1 et 5,2 millions.",
        "Tema có từ 4,1 đến 5,2 triệu người.",
        "Tema has 40.1 ± 5.2 percent.",
        "Tema has 40.1 +/-5.2 percent.",
        "Tema has 5.2 × 10⁴ people.",
    ],
)
def test_a_bound_or_a_range_goes_to_a_person(sentence):
    as_printed, negative = in_text(sentence)
    assert as_printed == "undecidable"
    assert negative != "holds"


@pytest.mark.parametrize(
    "sentence",
    [
        "Tema grew -5.2 percent.",
        "Tema:-5.2 percent.",
        "Tema recorded (5.2) last year.",
        "Net migration in Tema (5.2) was low.",
        "Tema (5.2) million.",
        "The balance of Tema was ($5.2 million).",
        "Tema had minus 5.2 percent.",
        "The population of Tema fell by 5.2 percent.",
        "Tema a connu une baisse de 5,2 %.",
        "Tema tăng trưởng âm 5,2%.",
        "بلغ النمو في Tema ٥٫٢- بالمئة.",
        "بلغ النمو في Tema (5.2) بالمئة.",
    ],
)
def test_an_unsure_sign_goes_to_a_person(sentence):
    assert in_text(sentence) == EITHER


@pytest.mark.parametrize(
    "sentence",
    [
        "The rate is highest in Tema (5.2%).",
        "The densest town is Tema (5.2).",
        "Tema has few doctors (5.2 per ward).",
        "Tema has a 5.2-km road.",
        "Tema has 5.2 – the highest rate.",
        "Tema has about 5.2 percent.",
        "Tema has 5.2 ± 0.3 percent.",
        "Tema rose from 4.1 to 5.2 percent.",
        "Tema có 5,2 triệu người.",
    ],
)
def test_ordinary_sentences_hold(sentence):
    assert in_text(sentence) == PLUS


def test_a_bound_reaches_over_a_wrapped_line():
    document = open_document(b"The rate stays below\n5.2 percent in Tema.\n", "a.txt")
    assert outcomes(document, Locator(line=2)) == BOUND


@pytest.mark.parametrize(("sign", "expected"), [("-", EITHER), ("<", BOUND)])
def test_a_sign_at_the_far_side_of_a_pdf_cell(pdf, sign, expected):
    page = [(50, 100, "Town"), (240, 100, "Rate"), (200, 132, sign)]
    for n, (town, rate) in enumerate([("Ho", "1.5"), ("Tema", "5.2"), ("Keta", "2.5")], 1):
        page += [(50, 100 + 16 * n, town), (245, 100 + 16 * n, rate)]
    assert outcomes(pdf(page), Locator(page=1)) == expected
    if sign == "-":
        assert outcomes(pdf([*page, (185, 100, "Beds")]), Locator(page=1)) == PLUS


def test_a_doubtful_figure_is_offered_with_each_reading():
    document = open_document(b'Town,Balance\nHo,"(2,500)"\nTema,"(5,200)"\nKeta,7\n', "a.csv")
    assert find(document, places=["Tema"], about="balance")[0].excerpt.value == -5200
    for value in (5200, -5200, 5.2, -5.2):
        verdict = check(document, Locator(row=3, column=2), value=value, places=["Tema"])
        assert verdict.outcome == "undecidable"
        assert value in (verdict.excerpt.value, verdict.excerpt.other_reading)


def test_a_power_of_ten_is_a_scale_and_no_footnote():
    labels = ["Water (10³ m³)", "Water ×10⁶", "10³ habitants", "Top 10³"]
    assert [scale_and_unit([label])[0] for label in labels] == [1000, 10**6, 1000, 1]
    document = open_document("Tema has 5.2 × 10⁶ people.".encode(), "a.txt")
    assert check(document, Locator(line=1), value=5.2, places=["Tema"]).excerpt.scale == 10**6
    assert not check(document, Locator(line=1), value=10, places=["Tema"]).holds
