"""A PDF is read as a person sees it. All the figures are made up."""

import io

import pytest
from PIL import Image

from terriscan_lib.gates import citing
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.quotes import Locator, Quote
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document, render_page
from terriscan_lib.read.search import find

END = 370 + 5 * 5.56
"""Where Borsund's figure ends: Helvetica's digits are 5.56 points wide at size 10."""
PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID {}> EI Q\n"


def text(x, y, words, state="", size=10):
    return f"q BT /F {size} Tf {state} {x} {y} Td ({words}) Tj ET Q\n"


def table(figure="22761", state="", top=750, after=""):
    """`after` is drawn straight after Borsund's figure for 2024."""
    rows = [("Town", "2014", "2024"), ("Arvella", "41250", "48317"), ("Borsund", "18904", figure)]
    rows += [("Caldrin", "73112", "80455"), ("Dovrek", "9630", "11208")]
    drawn = text(70, top, "Table 3. Resident population by town", state)
    for n, row in enumerate(rows):
        for x, cell in zip((70, 250, 370), row, strict=True):
            drawn += text(x, top - 30 - 18 * n, cell, state)
        drawn += after if n == 2 else ""
    return drawn


def pdf(content, page="", form="", form_keys="", media="0 0 595 842", pages=1):
    resources = (
        "/Resources<</Font<</F 4 0 R>>/XObject<</X 6 0 R>>/Properties<</Off 7 0 R/On 8 0 R>>"
        "/ExtGState<</Clear<</ca 0>>/Half<</ca 0.5>>>>>>"
    )
    objects = [
        "<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[7 0 R 8 0 R]/D<</OFF[7 0 R]>>>>>>",
        f"<</Type/Pages/Kids[{'3 0 R ' * pages}]/Count {pages}>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[{media}]{page}{resources}/Contents 5 0 R>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        f"<</Subtype/Form/BBox[0 0 595 842]{form_keys}/Length {len(form)}>>"
        f"stream\n{form}\nendstream",
        "<</Type/OCG/Name(Draft)>>",
        "<</Type/OCG/Name(Final)>>",
    ]
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    data = f"%PDF-1.5\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")
    return open_document(data, "table.pdf")


def outcome(document, value):
    return check(document, Locator(page=1), value=value, places=["Borsund"], year=2024).outcome


def found(document):
    candidates = find(document, places=["Borsund"], about="population", year=2024)
    return [candidate.excerpt.value for candidate in candidates]


def reads_only_22761(document):
    return found(document) == [22761] and outcome(document, 22761) == "holds"


ZERO = text(END, 684, "0")
UNSEEN_ZERO = {
    "invisible": text(END, 684, "0", "3 Tr"),
    "only a clip": text(END, 684, "0", "7 Tr"),
    "transparent": text(END, 684, "0", "/Clear gs"),
    "white": text(END, 684, "0", "1 g"),
    "nearly white": text(END, 684, "0", "0 0 0 0.02 k"),
    "white outline": text(END, 684, "0", "1 Tr 1 G"),
    "black on black": f"{END} 682 8 11 re f\n{ZERO}",
    "microscopic": text(END, 684, "0", size=0.3),
    "scaled down": f"q 0.1 0 0 0.1 {END} 684 cm {text(0, 0, '0')} Q\n",
    "squeezed": text(END, 684, "0", "1 Tz"),
    "covered": f"{ZERO}q 1 g {END} 680 20 14 re f Q\n",
    "struck by a wide line": f"{ZERO}q 1 G 14 w {END} 687 m 420 687 l S Q\n",
    "clipped": f"q 0 0 10 10 re W n {ZERO}Q\n",
    "in a layer that is off": f"/OC /Off BDC {ZERO}EMC\n",
}


@pytest.mark.parametrize("zero", UNSEEN_ZERO.values(), ids=UNSEEN_ZERO)
def test_an_unseen_digit_does_not_pad_a_figure(zero):
    for document in (pdf(table(after=zero)), pdf("/X Do", form=table(after=zero))):
        assert reads_only_22761(document)
        assert outcome(document, 227610) == "refuted"


SEEN = {
    "a last digit drawn apart": table(after=ZERO),
    "white on dark": f"0 0 0.3 rg 60 600 400 170 re f\n{table('227610', '1 g')}",
    "white on a dark picture": PICTURE.format("20") + table("227610", "1 g"),
    "light grey": table("227610", "0.8 g"),
    "half transparent": table("227610", "/Half gs"),
    "outlined": table("227610", "1 Tr 0.3 w"),
    "under a tint": f"{table('227610')}/Half gs 1 1 0 rg 60 680 400 14 re f",
    "in a frame": f"{table('227610')}60 600 400 170 re S",
    "in a layer that is on": f"/OC /On BDC {table('227610')}EMC",
    "painted through": table(
        "", after="q BT /F 10 Tf 7 Tr 370 684 Td (227610) Tj ET 0 0 595 842 re f Q\n"
    ),
    "small throughout": f"0.18 0 0 0.18 0 0 cm {table('227610')}",
}


@pytest.mark.parametrize("content", SEEN.values(), ids=SEEN)
def test_what_shows_is_kept(content):
    assert outcome(pdf(content), 227610) == "holds"


def test_a_small_minus_on_a_dark_ground_is_kept():
    for shift in range(10):
        ground = f"0.5 0 0 0.5 0 {shift / 20} cm 60 600 400 170 re f\n"
        assert found(pdf(ground + table("-5.2", "1 g"))) == [-5.2]


@pytest.mark.parametrize(
    "content",
    [
        table("227610", after=f"q 1 g {END} 680 20 14 re f Q\n"),
        f"0 0 {END} 842 re W n {table('227610')}",
        table("19999") + f"q 1 g 365 680 40 14 re f Q\n{text(370, 684, '22761')}",
        table("22999", after=f"q 1 g 365 680 40 14 re f Q\n{text(370, 684, '22761')}"),
        table("22799", after=f"q 1 g 381.1 680 40 14 re f Q\n{text(381.12, 684, '761')}"),
        table("22761", after=f"q 1 g 365 680 40 14 re f Q\n{text(372, 684, '22761')}"),
        table("19999", "3 Tr") + table(),
        table("", after=text(371, 683, "22761", "1 g") + text(370, 684, "22761")),
        PICTURE.format("f0") + table(after=UNSEEN_ZERO["invisible"]),
    ],
    ids=[
        "end covered",
        "end clipped",
        "replaced",
        "at once",
        "in part",
        "moved",
        "under",
        "halo",
        "paper",
    ],
)
def test_only_what_is_left_in_sight_is_read(content):
    assert reads_only_22761(pdf(content))


def test_a_form_or_an_annotation_may_hide_text():
    old = table("19999", top=400)
    assert reads_only_22761(pdf(f"{table()}/X Do", form=old, form_keys="/OC 7 0 R"))
    assert reads_only_22761(pdf(f"{table()}/Clear gs /X Do", form=old))
    assert reads_only_22761(pdf(f"{table()}/X Do", form=old, form_keys="/Matrix[1 0 0 1 0 -500]"))
    patch = "/Annots[<</Subtype/Square/Rect[50 250 450 420]/IC[1 1 1]/C[1 1 1]>>]"
    assert reads_only_22761(pdf(table() + old, page=patch))
    assert sorted(found(pdf(f"{table()}/X Do", form=old))) == [19999, 22761]


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize(
    ("media", "crop"), [("0 0 595 842", "/CropBox[40 500 540 800]"), ("40 500 540 800", "")]
)
def test_text_off_the_page_is_not_read_and_the_box_is_still_marked(turn, media, crop):
    content = f"0 0 595 842 re f {table(state='1 g')}{table('19999', '1 g', top=400)}"
    document = pdf(content, page=f"{crop}/Rotate {turn}", media=media)
    assert reads_only_22761(document)
    assert outcome(document, 19999) == "refuted"
    assert "19999" not in document.text
    spot = find(document, places=["Borsund"], about="population", year=2024)[0].excerpt.locator
    image = Image.open(io.BytesIO(render_page(document, spot))).rotate(turn, expand=True)
    # 3.2 pixels a point; the figure starts 330 from the left, on a baseline 116 from the top.
    red = [x for x in range(1600) if image.getpixel((x, 360)) == (220, 0, 0)]
    assert (red[0], red[-1]) == pytest.approx((330 * 3.2 - 4, (END - 40) * 3.2 + 4), abs=2)


def copies(x, words, shifts, *, by_glyph):
    widths = {"B": 6.67, "r": 3.33, "s": 5}
    pieces = [(x, words)]
    if by_glyph:
        pieces = [(x + sum(widths.get(c, 5.56) for c in words[:n]), c) for n, c in enumerate(words)]
    return "".join(text(at + dx, 684 + dy, piece) for at, piece in pieces for dx, dy in shifts)


@pytest.mark.parametrize("by_glyph", [False, True])
@pytest.mark.parametrize(
    "shifts",
    [[(0, 0)], [(0.3, 0)], [(1, 0)], [(1.5, -1.5)], [(0.25, 0), (0, 0.25), (-0.25, -0.25)]],
)
def test_overprinted_text_is_read_once(shifts, by_glyph):
    def row(shifts):
        cells = ((70, "Borsund"), (250, "18904"), (370, "22761"))
        return "".join(copies(x, words, shifts, by_glyph=by_glyph) for x, words in cells)

    others = table("").replace("(Borsund)", "()").replace("(18904)", "()")
    assert reads_only_22761(pdf(table() + row(shifts)))
    assert reads_only_22761(pdf(others + row([(0, 0), *shifts])))


def test_doubled_letters_and_digits_are_not_copies():
    document = pdf(table("11100", "70 Tz -0.3 Tc"))
    verdict = check(document, Locator(page=1), value=48317, places=["Arvella"])
    assert verdict.excerpt.text == "Arvella | 41250 | 48317"
    assert found(document) == [11100]


@pytest.mark.parametrize(
    "content",
    [table() + text(370.4, 684, "19999"), f"0 0 {END - 3.4} 842 re W n {table('22768')}"],
    ids=["two figures in one place", "cut through a digit"],
)
def test_a_figure_that_nobody_could_read_goes_to_a_person(content):
    document = pdf(content)
    assert found(document) == []
    assert {outcome(document, v) for v in (22761, 19999, 2276, 22768)} == {"undecidable"}


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize(
    "mark",
    [
        text(END, 688, "1", size=6),
        text(END, 685.5, "12", size=7),
        text(END, 684, "1", "3.5 Ts"),
        text(END, 682, "2", size=6),
        text(END, 684, "3", size=5),
        text(END, 688, "1,2", size=6),
        text(END, 688, "4\\)", size=6),
        text(END, 688, "a", size=6),
        text(366.5, 688, "1", size=6),
        text(END, 684, "²"),
    ],
)
def test_a_footnote_mark_is_no_digit(mark, at_once):
    assert reads_only_22761(pdf(table(after=mark) if at_once else table() + mark))


@pytest.mark.parametrize("step", [3, 4, 5])
def test_stacked_numbers_are_not_joined(step):
    stack = text(370, 684 + step, "227", size=7) + text(370, 684 - step, "610", size=7)
    document = pdf(table("", after=stack))
    assert outcome(document, 227610) != "holds"
    assert set(found(document)) <= {227, 610}


def test_text_meant_for_speech_does_not_replace_a_figure():
    def spoken(said, drawn):
        return pdf(table("", after=f"/Span<</ActualText({said})>>BDC {text(370, 684, drawn)}EMC\n"))

    assert reads_only_22761(spoken("227610", "22761"))
    assert reads_only_22761(spoken("22761", "#####"))


def test_a_long_document_is_searched_by_what_shows():
    def long(content, state=""):
        filler = "".join(
            text(70, y, "The towns were counted in May.", state) for y in range(520, 620, 12)
        )
        return pdf(filler + content, page="/CropBox[0 500 595 842]", pages=11)

    name = copies(70, "Borsund", [(0, 0), (1, 0)], by_glyph=True)
    assert set(found(long(table().replace("(Borsund)", "()") + name))) == {22761}
    assert set(found(long(table(after=UNSEEN_ZERO["white"])))) == {22761}
    renamed = f"(Oldtown) Tj ET Q q 1 g 65 680 60 14 re f Q {text(70, 684, 'Borsund')}q BT"
    assert set(found(long(table().replace("(Borsund) Tj", renamed)))) == {22761}
    assert "19999" not in long(table() + table("19999", top=400)).text
    assert not long(table()).flaws
    assert len(long(table() + PICTURE.format("f0")).flaws) == 10  # the first is a cover
    assert len(long(PICTURE.format("f0") + table(state="3 Tr"), "3 Tr").flaws) == 11


def test_an_unseen_letter_does_not_change_a_name():
    names = table().replace("(Borsund) Tj", "(Borsund) Tj 1 g (x) Tj")
    assert reads_only_22761(pdf(names))


def test_a_hidden_year_dates_nothing():
    rows = table().replace("(2014)", "(Male)").replace("(2024)", "(Female)")
    assert outcome(pdf(rows + text(70, 100, "Census of 2024")), 22761) == "holds"
    assert outcome(pdf(rows + text(70, 100, "Census of 2024", "1 g")), 22761) == "undecidable"


def test_the_recognised_text_of_a_scan_is_read_and_refutes_nothing():
    document = pdf(PICTURE.format("f0") + table(state="3 Tr"))
    assert reads_only_22761(document)
    assert [flaw.kind for flaw in document.flaws] == ["scan"]
    assert outcome(document, 22781) == "undecidable"
    excerpt = find(document, places=["Borsund"], about="population", year=2024)[0].excerpt
    quote = Quote(source="scan", excerpt=excerpt, names=("Borsund",), year=2024)
    typed = Fiche(kind="VALUE", cells={"BOR": ("RA-US1",)}, by="cite", raw="people", quote=quote)
    assert citing.judged(document, typed).doubts == ()
    assert "misread" in citing.judged(document, typed.replace(by="search")).doubts[0]


def test_text_under_a_pasted_picture_is_left_to_a_person():
    document = pdf(table() + PICTURE.format("f0"))
    assert found(document) == []
    assert outcome(document, 22761) == "undecidable"
