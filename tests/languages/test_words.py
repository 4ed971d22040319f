import ast
import re

import pytest
from markupsafe import Markup
from support import catalogues, stored_text
from support.sentences import Scope

from terriscan_lib.languages.catalogue import catalogue
from terriscan_lib.languages.recognition import FIELD
from terriscan_lib.languages.words import Words
from terriscan_lib.store import drafts

FRENCH = Words("fr")


def plain(text):
    return re.sub("[\u00a0\u202f]", " ", text)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "1,320,080.3|0 cities|1 city|1,200 cities|1 March 2026|a, b and i"),
        ("fr", "1 320 080,3|0 ville|1 ville|1 200 villes|1 mars 2026|a, b et i"),
        ("es", "1.320.080,3|0 ciudades|1 ciudad|1.200 ciudades|1 de marzo de 2026|a, b y i"),
        ("pt", "1 320 080,3|0 cidades|1 cidade|1 200 cidades|1 de março de 2026|a, b e i"),
    ],
)
def test_numbers_plurals_dates_and_lists(language, expected):
    words = Words(language)
    counts = (words.plural("{count} city", "{count} cities", n) for n in (0, 1, 1200))
    shown = [words.digits("1,320,080.3"), *counts, words.date("2026-03-01T23:59:00Z")]
    assert plain("|".join([*shown, words.series("abi")])) == expected
    assert bool(words.notice) == (language != "en")


def test_only_a_field_that_is_html_stays_html():
    said = FRENCH("<{low}> to {high}", low=Markup("<b>1</b>"), high="<i>")
    assert isinstance(said, Markup) and said == "&lt;<b>1</b>&gt; to &lt;i&gt;"
    assert not isinstance(FRENCH("Charter {charter}", charter="<i>"), Markup)
    assert FRENCH.series([Markup("<b>"), "<i>"]) == Markup("<b> et &lt;i&gt;")


@pytest.mark.parametrize(
    ("stored", "french"),
    [
        (
            "64,682.1 people per km² is outside the plausible band (0.0, 60000.0)",
            "la valeur de 64 682,1 habitants par km² est hors de la plage plausible "
            "(0,0 ; 60000,0)",
        ),
        (
            "Freeze the envelope of BOUA (109.3 km², was 153.9)?",
            "Geler l’enveloppe de BOUA (109,3 km², contre 153,9 auparavant) ?",
        ),
        (
            "the envelope and a cell that it uses changed",
            "changement touchant l’enveloppe et une cellule qu’elle utilise",
        ),
        (
            "It combines figures of 2010 and 2020. The figure has no date.",
            "Elle combine des chiffres de 2010 et de 2020. Le chiffre n’est pas daté.",
        ),
        (
            "SDG 11.1.1 (component); ISO 37120 housing",
            "ODD 11.1.1 (composante) ; ISO 37120, logement",
        ),
        (
            "a.pdf: page 3 is a picture with little or no text, and 11 more parts",
            "a.pdf : la page 3 est une image avec peu ou pas de texte, et 11 autres parties",
        ),
        # What a person wrote or a source printed is kept, even where it is a message.
        ("it was withdrawn: not found", "elle a été retirée : not found"),
        ("The row under “people” has no label.", "La ligne sous « people » n’a pas de libellé."),
        (
            "Cite 8,302 as households of BOUA, city tier",
            "Citer 8,302 comme households de BOUA, échelon ville",
        ),
        (
            "My {own} check. (a / b should be at least 5.28, and is 3.)",
            "My {own} check. (a / b devrait être d’au moins 5,28, et vaut 3.)",
        ),
        # A wording of an earlier release.
        ("Built share of the envelope", "Part bâtie de l’enveloppe"),
    ],
)
def test_a_stored_sentence_is_translated_with_its_fields(stored, french):
    assert plain(FRENCH.stored(stored)) == french
    assert Words("en").stored(stored) == stored


def test_every_template_recognises_a_sentence_made_from_it():
    examples = {"n": "1,234.5", "own": "Xy"}
    for template in filter(FIELD.search, catalogue("fr").messages):
        kinds = {name: name.rstrip("0123456789") for name in FIELD.findall(template)}
        sentence = template.format_map({n: examples.get(k, "7.25") for n, k in kinds.items()})
        assert not re.search(r"1,234\.5|7\.25", FRENCH.stored(sentence)), template


def test_an_edited_definition_is_shown_as_it_was_written():
    for entry in drafts.starter_registry().indicators.values():
        assert FRENCH.stored(entry.definition) != entry.definition
        first, rest = entry.definition.split(" ", 1)
        for edited in (f"{entry.definition} I add the port.", f"{first} local {rest}"):
            assert FRENCH.stored(edited) == edited
    assert FRENCH.label({"en": "Households", "fr": "Foyers"}) == "Foyers"
    assert Words("es").label({"en": "My households", "fr": "Ménages"}) == "My households"


@pytest.mark.parametrize(
    "own",
    [
        "Complete count of dwellings.",
        "The city has no data for 2020",
        "The census has no date.",
        "Number of clinics",
        "Urban households",
        "Is this right?",
        "a. " * 900,
        "?" * 2900,
        "x: " * 900,
    ],
    ids=lambda text: text[:30],
)
def test_other_text_is_unchanged(own):
    assert FRENCH.stored(own) == own


def test_a_title_has_only_the_catalogues_parts_translated():
    title = "WorldPop, Global 1 unconstrained, 100 m, Census and survey, 2020"
    assert FRENCH.source(title) == title.replace("unconstrained", "non contraint")


def test_a_template_is_read_from_the_code_that_fills_it():
    code = """
def limit(source, share, names, reason):
    where = "the envelope" if share else "its buffer"
    return f"{share:.0%} of {where} lacks {' or '.join(names)} in {source.file}: {reason}"
"""
    function = ast.parse(code).body[0]
    scope = Scope(function)
    found = [text for text in scope.templates(scope.texts(function)) if text != "or"]
    assert found == [
        f"{{n1}} of {where} lacks {{or2}} in {{own3}}: {{own4}}"
        for where in ("the envelope", "its buffer")
    ]
    stored = ast.parse('lot.not_found(city, f"no stop within {km:g} km"); print("not stored")')
    assert list(stored_text.in_code("", stored, whole=True)) == ["no stop within {n1} km"]


def test_an_update_keeps_earlier_wordings_only_of_stored_text():
    old, new = catalogues.Catalog(locale="fr"), catalogues.Catalog()
    old.add("a reason", "un motif", auto_comments=[catalogues.STORED])
    old.add("A heading", "Un titre")
    new.add("another reason", auto_comments=[catalogues.STORED])
    for _ in range(2):
        catalogues.update(old, new)
    assert list(old.obsolete) == ["a reason"] and not old["another reason"].string


def test_own_words_are_kept_alone_and_within_a_sentence():
    words = Words("fr", ["Remove duplicates", "Barriers"])
    assert FRENCH.stored("Remove duplicates") == "Supprimer duplicates"
    assert words.stored("Remove duplicates") == "Remove duplicates"
    undone = plain(words.stored("Undo lot 0007: Remove duplicates"))
    assert undone == "Annuler le lot 0007 : Remove duplicates"
    assert words.label({"en": "Barriers"}) == "Barriers" != words("Barriers")
    assert FRENCH.label({"en": "Remove weeds"}) == "Remove weeds"
