"""Made-up pages that are, and are not, something to consult. All are model-labelled."""

import json
import textwrap

import pytest

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.text import decode
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.screening import screen
from terriscan_lib.read.search import find

URL = "https://stats.example/health"
SECTIONS = ["Accueil", "Statistiques de la population", "Publications", "Recensement 2014"]
SECTIONS += ["Annuaire statistique 2022", "Santé et hôpitaux", "Résultats", "Budget communal"]
SECTIONS += [f"Rubrique {n} du portail" for n in range(20)] + [f"Thème {n}" for n in range(20)]
FOOT = [
    "© 2026 Institut national de la statistique. Tous droits réservés.",
    "12, avenue de la République, BP 116",
    "Tél. 33 869 21 39",
    "Fax 33 824 36 15",
]
NOTICES = [
    "Accès refusé",
    "403 Forbidden",
    "Site en maintenance",
    "Zugriff verweigert. Fehler 403, Vorgang 8839201.",
    "Erişim engellendi. Lütfen 30 dakika sonra tekrar deneyin.",
    "Доступ ограничен. Попробуйте позже.",
    "访问被拒绝",
    "Huduma haipatikani kwa sasa.",
    "عذرا، لا يمكنك الاطلاع على هذا المحتوى.",
    "Hệ thống đang nâng cấp, xin quay lại sau.",
    "Chargement…",
    "Résultats de la recherche",
    "Identifiez-vous pour consulter les publications et les statistiques de la population.",
    "Cochez la case pour continuer.",
    "Los datos del censo y las estadísticas de población volverán el 15 de marzo de 2027.",
    "The search for hospital beds Alpha could not be run. Try again in 30 minutes, or in 2 hours.",
    "stats.example has expired. Related searches: population, census reports, hospital beds.",
    "Nous faisons peau neuve. Nos équipes travaillent à une nouvelle présentation des statistiques "
    "de la population, des rapports et des publications. Les travaux dureront du 12 au 15 mars. "
    "Vous retrouverez bientôt les 250 tableaux du recensement et les 40 annuaires. Pour toute "
    "demande urgente, écrivez-nous. Nous vous remercions de votre patience et de votre fidélité.",
    "Why am I seeing this? A security service protects these statistics and reports from attacks. "
    "Something that you did set it off. That can be a word, a command or data in a bad form. You "
    "can write to the owner and say what you were doing at the time. Quote the number below, "
    "which identifies the event. Event 7d1c22, 203.0.113.9, 2026-12-29 06:10:22.",
    "Wegen Wartungsarbeiten ist das Angebot des Statistischen Amtes heute nicht erreichbar. " * 30,
]


def links(tag="li"):
    return "".join(f"<{tag}><a href=/s{n}>{name}</a></{tag}>" for n, name in enumerate(SECTIONS))


def in_site(body):
    foot = "".join(f"<p>{line}</p>" for line in FOOT)
    return (
        "<html><title>Institut national de la statistique</title><body class=has-sidebar><header>"
        f"<nav><ul>{links()}</ul></nav><form><input type=password></form></header>"
        "<aside><table><tr><td>Population<td>36 828 330<tr><td>Inflation<td>2,1 %</table></aside>"
        f"<main>{body}</main><footer>{foot}</footer><script src=site.js></script></body></html>"
    )


def in_old_site(body):
    foot = "<br>".join(FOOT)
    return f"<html><table><tr><td>{links('div')}<td>{body}<tr><td colspan=2>{foot}</table></html>"


def marked_up(text):
    heading, _, body = text.rpartition("\n")
    return f"<h1>{heading}</h1><p>{body}</p>"


def printed(text):
    lines = [line for part in text.splitlines() for line in textwrap.wrap(part, 90)]
    return [*SECTIONS, *lines, *FOOT, f"{URL} 1/1"]


DRESSES = {
    "bare": lambda text: f"<html><body>{marked_up(text)}</body></html>",
    "heading": lambda text: f"<h1>{text}</h1>",
    "site": lambda text: in_site(marked_up(text)),
    "old site": lambda text: in_old_site(marked_up(text)),
    "text": lambda text: text,
    "text with menu": lambda text: "\n".join(printed(text)),
    "text with bar": lambda text: f"{' | '.join(SECTIONS)}\n\n{text}\n\n{' | '.join(FOOT)}",
    "json": lambda text: json.dumps({"code": 403, "timestamp": 1798524622, "message": text}),
    "json list": lambda text: json.dumps(
        {"count": 0, "results": [], "status": 503, "detail": text}
    ),
}


def screened(page, url=URL):
    return screen(open_document(page if isinstance(page, bytes) else page.encode(), "saved"), url)


def as_pdf(pdf, lines):
    return pdf([(20, 20 + 12 * n, 8, line) for n, line in enumerate(lines[:64])])


@pytest.mark.parametrize("dress", DRESSES)
def test_no_notice_counts_however_it_is_dressed(dress):
    assert [text for text in NOTICES if screened(DRESSES[dress](text)).counts] == []


def test_nor_when_it_is_printed(pdf):
    assert [text for text in NOTICES if screen(as_pdf(pdf, printed(text)), URL).counts] == []


@pytest.mark.parametrize("dress", ["bare", "site", "text", "json"])
def test_a_notice_that_stands_alone_is_a_barrier(dress):
    assert [text for text in NOTICES if not screened(DRESSES[dress](text)).barrier] == []


@pytest.mark.parametrize(
    "page",
    [
        in_site("<div id=app></div>"),
        in_site("<div id=app></div><p hidden>0 results</p><template>No results</template>"),
        in_site("<form><label>Benutzer</label><input><input type=password></form>"),
        "<table><tr><td>Fehlercode<td>403<tr><td>Vorgang<td>8839201<tr><td>Zeit<td>06:10</table>",
        "<table><tr><th>Lu<th>Ma<th>Me<tr><td>1<td>2<td>3<tr><td>8<td>9<td>10</table>",
        "status,message\n403,Interdit\n",
        '[{"message": [{"id": "120", "key": "Invalid value", "value": "Not valid"}]}]',
        '{"success": false, "error": {"__type": "Authorization Error"}}',
        '{"maintenance": true, "retryAfter": 3600, "data": []}',
        '{"query": "beds", "results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}',
        "{}",
    ],
    ids=range(11),
)
def test_shells_forms_and_failures_are_barriers(page):
    assert screened(page).barrier


ABOUT = (
    "<div>L'Institut est chargé de produire et de diffuser les statistiques officielles. Il fait "
    "le recensement de la population et les enquêtes auprès des ménages. Il publie chaque année un "
    "annuaire et des rapports sur l'économie du pays, la santé, l'éducation et le logement, par "
    "région et par commune.</div>"
)


@pytest.mark.parametrize(
    "page",
    [
        f"<h1>Zugriff verweigert</h1><p>Sie haben keine Berechtigung.</p>{ABOUT}",
        f"<h1>Connexion</h1><input type=password>{ABOUT}",
        f"<div id=root></div>{ABOUT}<script src=app.js></script>",
        "".join(f"<a href=/{n}.pdf>Rapport {n}</a>" for n in range(30)) + "<h1>Gesperrt</h1>",
        "<h1>x.example</h1><p>Buy this name today.<table><tr><th>Plan<th>Fee<tr><td>Now<td>$2,495",
        "<div id=app><p v-if=empty>Aucun résultat</p></div><script src=app.js></script>",
        "<p>0 résultats. Le moteur de recherche est momentanément hors service.</p>",
        "<p>Connectez-vous pour voir les 25 résultats.</p>",
        "<p>You have no access to results.</p>",
        "<style>.empty {display: none}</style><div id=app><p class=empty>No results</p></div>",
        '{"data": [{"titre": "Interdit", "statut": 403}]}',
    ],
    ids=range(11),
)
def test_nor_does_a_notice_borrow_the_signs_around_it(page):
    assert not screened(page).counts


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("403 - Forbidden", "access_refused"),
        ("Erreur 404", "not_found"),
        ("The domain stats.example is for sale", "unreachable"),
        ("الموقع تحت الصيانة", "server_error"),
    ],
)
def test_a_known_notice_names_its_barrier(text, kind):
    assert screened(in_site(marked_up(text))).barrier == kind


GENUINE = [
    "Aucun document ne correspond.",
    "Su búsqueda no produjo resultados",
    "Budget 2022\nLe budget de la commune s'élève à 12,5 millions de dirhams en 2022.",
    "0 results for hospital beds Alpha",
    "Your search for “hospital beds” did not match any documents.",
    "Sorry, but nothing matched your search terms. Please try other words.",
    'No datasets found for "hospital beds"',
    "Aucun résultat pour « lits d'hôpital ».",
    "Votre recherche n'a donné aucun résultat.",
    "Résultats : 0",
    "Nenhum resultado encontrado para camas hospitalares",
    "No se encontraron resultados para camas",
    "لا توجد نتائج للبحث عن أسرة المستشفيات",
    "Không tìm thấy kết quả nào cho giường bệnh",
    "2 résultats pour « budget »",
    "En 2014, la commune comptait 431 282 habitants, répartis en 102 177 ménages.",
    "بلغ عدد سكان المدينة 431282 نسمة سنة 2014، موزعين على 102177 أسرة.",
    "Năm 2019, dân số thành phố là 321.607 người, với 98.120 hộ gia đình.",
    "The council spent 1,250,000 cedis on road maintenance, and 310,000 cedis on its schools.",
    "Relatório anual\n"
    "O conselho municipal aprovou o relatório anual na sua sessão ordinária. O documento descreve "
    "as obras feitas nas escolas e nos mercados da cidade. A recolha de resíduos chegou a novos "
    "bairros, e a rede de água foi alargada até ao porto. Os vereadores pediram mais atenção à "
    "drenagem antes da época das chuvas, que no ano passado cortou várias ruas.",
]


@pytest.mark.parametrize("dress", ["bare", "site", "old site", "text", "text with menu"])
def test_search_results_and_publications_count(dress):
    assert [text for text in GENUINE if not screened(DRESSES[dress](text)).counts] == []


def test_and_count_when_printed(pdf):
    latin = [text for text in GENUINE if not any("\u0600" < c < "\u0700" for c in text)]
    tables = [["Place Year Beds", "Alpha 2021 120", "Omega 2021 3 100"], *map(printed, latin)]
    assert [lines for lines in tables if not screen(as_pdf(pdf, lines), URL).counts] == []


@pytest.mark.parametrize(
    "page",
    [
        "Place,Year,Hospital beds\nAlpha,2021,120\n",
        "Place,Year,Hospital beds\nAlpha,2021,403\n",
        "Nom;Type\n"
        + "".join(f"Centre {c};{'Clinique' if c < 'D' else 'Poste'}\n" for c in "ABCDEF"),
        in_site("<table><tr><th>Ville<th>Lits<tr><td>Alpha<td>120</table>"),
        in_old_site("<table><tr><td>Alpha<td>120<tr><td>Omega<td>3 100</table>"),
        in_site("".join(f"<p><a href=/{y}.pdf>Annuaire {y}</a>" for y in (2019, 2020, 2021))),
        in_site("<h1>Search results</h1><p><a href=/a>Annual report on parks</a>"),
        "<h1>Access denied: who reaches a clinic?</h1><table><tr><th>Ward<th>People"
        + "".join(f"<tr><td>Ward {n}<td>{1000 + n}" for n in range(30)),
        '{"help": "https://x.example/h", "success": true, "result": {"count": 0, "results": []}}',
        '{"success": true, "result": {"count": 1, "results": [{"title": "Page not found rates"}]}}',
        '{"query": "lits Alpha", "results": [], "unresponsive_engines": []}',
        '[{"place": "Alpha", "year": 2021, "beds": 120}]',
        '{"Alpha": {"population": 40000}}',
        "<table><tr><th>Poste<th>Budget<tr><td>Maintenance<td>404<tr><td>Port<td>403</table>",
        "<table><tr><th>2020<th>2021<tr><td>1200<td>1300</table>",
    ],
    ids=range(15),
)
def test_small_tables_lists_and_replies_count(page):
    assert screened(page).counts


@pytest.mark.parametrize(
    ("page", "url"),
    [
        (f"<h1>Thèmes</h1><p>Choisissez un thème.</p><ul>{links()}</ul>", URL),
        (in_site("<p>Bienvenue sur notre portail.</p>"), "https://stats.example/"),
        (
            '{"success": true, "result": {"count": 0, "results": []}}',
            "https://x.example/api/3/action/package_search?q=السكان+Kenitra",
        ),
    ],
    ids=["menu", "home page", "hopeless query"],
)
def test_a_way_through_is_neither_a_source_nor_a_barrier(page, url):
    found = screened(page, url)
    assert (found.counts, found.barrier, found.of_use) == (False, None, True)


def test_every_real_publication_counts(shared):
    files = [*shared.glob("documents/*_*"), *shared.glob("hunts/??_*")]
    small = [path for path in files if path.stat().st_size < 300_000]
    assert len(small) > 20
    assert [path.name for path in small if not screened(path.read_bytes()).counts] == []


TABLE = "<table><tr><th>x<th>{about} 2019<tr><td>{place}<td>321607<tr><td>Omega<td>5</table>"
WORDS = {
    "windows-1258": ("Thu\u0309 Dâ\u0300u Mô\u0323t", "Dân sô\u0301"),
    "iso-8859-6": ("القنيطرة", "السكان"),
    "windows-1256": ("القنيطرة", "السكان"),
    "windows-1252": ("Thiès", "Ménages"),
    "utf-8": ("Thủ Dầu Một", "Dân số"),
}


@pytest.mark.parametrize("encoding", WORDS)
@pytest.mark.parametrize("declared", ["mark", "header", "page"])
def test_a_page_is_read_by_what_it_declares(encoding, declared):
    place, about = WORDS[encoding]
    own = encoding if declared == "page" else "koi8-r"
    page = f"<meta charset={own}>{TABLE.format(place=place, about=about)}"
    # The first byte of a letter, whose second was lost.
    data = page.encode("utf-8-sig" if declared == "mark" else encoding) + b"<p>\xc3 </p>"
    charset = {"mark": "; charset=koi8-r", "header": f"; charset={encoding}", "page": ""}[declared]
    document = open_document(data, "page", content_type=f"text/html{charset}")
    assert find(document, places=[place], about=about)[0].excerpt.value == 321607


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Ville;Total\nFès;12\xa0345\n", "cp1252"),
        ("Cidade;km²\nSão Tomé;–5,2\n", "cp1252"),
        ("Town,x\nA,£5\nB,½\n", "cp1252"),
        ("x,y\nسلا,5\n", "cp1256"),
        ("المدينة,السكان\nالقنيطرة,5\n", "iso8859_6"),
        ("Bouaké,5\n", "utf-16"),
    ],
)
def test_a_short_table_that_declares_nothing(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", WORDS)
@pytest.mark.parametrize("header", ["", "; charset=utf-8", "; charset=iso-8859-1"])
def test_a_misread_table_is_never_searched_in_silence(encoding, header):
    place, about = WORDS[encoding]
    data = f"x,{about}\n{place},321607\nOmega,5\n".encode(encoding)
    for saved in (data, data + b"\xc3,1\n"):
        try:
            document = open_document(saved, "table.csv", content_type=f"text/csv{header}")
        except BadInput:
            continue
        assert document.flaws or find(document, places=[place], about=about), document.text
