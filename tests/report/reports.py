"""A synthetic study with a cell of every kind, and ways to read its report."""

import json
import re
import shutil
from urllib.parse import urldefrag

import lxml.html
import pytest
from support import studies
from support.publications import BEDS, CENSUS, write

from terriscan_lib.exports.comparison import Comparison
from terriscan_lib.exports.gauges import Tally
from terriscan_lib.exports.site.pages import Edition, Site
from terriscan_lib.figures.sketches import Sketches
from terriscan_lib.languages.words import Words
from terriscan_lib.lots import acceptance, decisions
from terriscan_lib.model.briefs import AuditResult, HuntBrief
from terriscan_lib.store import layout

HOSTILE = '<script>alert("$x$")</script><img src=//127.0.0.1/x>'
ARABIC, VIETNAMESE = "المدينة الوهمية", "Thị xã Giả Định"
TITLE = 'Villes "moyennes" </style> du Sud'
MATHS = r"Entropy is $-\sum p_i \ln p_i$."
SITES = ("hcp.ma", "finances.gov.ma", "collectivites-territoriales.gov.ma", "data.gov.ma")


def build_varied(measured, folder):
    """To ALPHA and BETA it adds a hostile name, citations, an absence and a barrier.

    The addresses are only recorded; nothing is fetched from them.
    """
    study = studies.copy(measured, folder / "study")
    shown = f"from IPython.display import HTML, display; display(HTML({HOSTILE + 'shown'!r}))"
    miss = (
        f"lot.not_found(city, PRODUCES, 'closed', barriers=[{HOSTILE!r}], leads=['ask the port'])"
    )
    studies.add_method(study, "mine", [shown, miss])
    study.adopt(reason="A method that meets a barrier.")
    cells = {"alpha": ["weighted_density"]}
    studies.write_order(study, action="withdraw", summary="Remove duplicates", cells=cells)
    assert study.run().ok

    study.city_add("GAMMA", name=[ARABIC, "Gamma"], country="MA", lon=-5, lat=31)
    study.city_add("DELTA", name=[HOSTILE, VIETNAMESE], country="MA", lon=-5, lat=31.5)
    table = folder / "census.csv"
    rows = f"Commune,Population 2020\n{ARABIC},12345\n{VIETNAMESE},23456\n"
    table.write_text(rows, encoding="utf-8")
    for city, row, value, tier in (("GAMMA", 2, 12345, "city"), ("DELTA", 3, 23456, "province")):
        spot = {"locator": {"row": row, "column": 2}, "value": value, "tier": tier, "year": 2020}
        study.cite(city, "census_population", table, producer="Synthetic", title=HOSTILE, **spot)

    for number, site in enumerate(SITES):
        page = folder / f"page-{number}.html"
        text = f"<h1>Recherche, site {number}</h1><p>Aucun résultat pour « personnel ».</p>"
        page.write_text(f"<html><body>{text}</body></html>", encoding="utf-8")
        second = site == SITES[-1]
        query = ["fr:agents"] if second else ["fr:personnel", "ar:موظفو الجماعة"]
        seen = {"url": f"https://{site}/", "query": query, "second_pass": second}
        study.absence_consult("GAMMA", "municipal_staff", file=page, **seen)
    claim = {"tier": "city", "period": "2015-2024", "by": "The researcher"}
    assert (done := study.absence_attest("GAMMA", "municipal_staff", **claim)).ok, done
    refused = {"url": f"https://{SITES[0]}/staff", "query": "fr:personnel", "barrier": "a login"}
    study.absence_consult("DELTA", "municipal_staff", **refused)

    study.report()


def add_lot(study, action, outcome="accepted", evidence=None, agents=(), **subject):
    writer = study._writer()
    with writer.turn():
        candidate = decisions.begin(writer, action, f"A lot of {action}", subject=subject)
        candidate.evidence |= evidence or {}
        candidate.agents = list(agents)
        return acceptance.close(writer, candidate, outcome, ["A reason."]).lot


def add_run(study, name, **result):
    found = AuditResult(name=name, commit="0" * 40, summary=HOSTILE, **result)
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": MATHS}]}).encode()
    files = {layout.AUDIT_RESULT: found.to_bytes(), layout.NOTEBOOK: notebook}
    return add_lot(study, "audit", evidence=files, name=name)


def build_revised(varied, folder):
    """The varied study, tagged `draft`, then revised and reported on since that tag.

    ALPHA shrinks from 16 cells to 9, and a census puts BETA's grid in doubt. A hunt, titled as the
    first release did, cannot read a table for BETA, and asks two questions. One is answered.
    """
    study = studies.copy(varied, folder / "study")
    study.tag("draft")
    add_run(study, "operations", passed=True, examined=12)
    study.envelope_add("ALPHA", studies.write_outline(folder / "small.geojson", studies.square(3)))
    table = write(folder, "beta.csv", "Commune,Population 2020\nBeta,50000\n")
    spot = {"locator": {"row": 2, "column": 2}, "value": 50000, "tier": "city", "year": 2020}
    study.cite("BETA", "census_population", table, producer="Synthetic", **spot)
    study.run()

    (documents := folder / "documents").mkdir()
    write(documents, "census.csv", CENSUS)
    write(documents, "beds.csv", BEDS)
    write(documents, "unknown.csv", "Xyl,Qwv,Zzt\nBeta,12,13\nOmega,14,15\n")
    (documents / "damaged.pdf").write_bytes(b"%PDF-1.4 cut short")
    wanted = ["census_population", "hospital_beds", "literacy_rate"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(HuntBrief, "title", lambda *_: "Hunt 9 cells by document_sweep for 4 cities")
        study.hunt(documents, producer="Synthetic", country="DZ", indicator=wanted)
    [census] = (one for one in study.inbox()["offers"] if one["indicator"] == "RA-DE2")
    study.decide(census["question"], "reject", reason="It is another Alpha.")
    add_run(study, "incidents", passed=True, examined=3)
    study.report(since="draft", title=TITLE, author="Awa Koné")


def render(study, language="en"):
    """Write the pages with no kernel, and so without the notebook's figures."""
    comparison = Comparison(study._matrix, words=Words(language))
    sketches = Sketches(study._matrix, comparison.words, comparison)
    site = Site(comparison, Edition("A study", "A", "0" * 40), sketches, Tally(comparison.matrix))
    empty = b'{"cells": []}'
    shutil.rmtree(study.path / layout.REPORT, ignore_errors=True)
    for name, data in [
        ("overview.ipynb", empty),
        *site.of_cities(comparison.cities),
        *site.pages(empty),
    ]:
        layout.write_atomically(
            study.path / layout.REPORT / name, data() if callable(data) else data
        )


def page(root, name):
    return lxml.html.fromstring((root / "outputs/report" / name).read_bytes())


def text(element):
    return re.sub(r"[ \n]+", " ", " ".join(element.itertext())).strip()


def rows(element):
    return [[text(cell) for cell in row] for row in element.iter("tr")]


def files(root):
    """Each file of the report, with its bytes and when it was written."""
    folder = root / "outputs/report"
    found = (file for file in folder.rglob("*") if file.is_file())
    return {
        file.relative_to(folder).as_posix(): (file.read_bytes(), file.stat().st_mtime_ns)
        for file in found
    }


def faults(folder):
    """Broken links, pages that nothing leads to, and all that could run or reach a network."""
    folder = folder.resolve()
    pages = {file: lxml.html.fromstring(file.read_bytes()) for file in folder.rglob("*.html")}
    linked = {folder / "index.html"}
    for file, tree in pages.items():
        for element in tree.xpath("//script|//iframe|//object|//embed|//form|//base|//style"):
            yield f"{file.name}: <{element.tag}>"
        for name in tree.xpath("//@*[starts-with(name(), 'on')]"):
            yield f"{file.name}: the handler {name}"
        for _, _, link, _ in tree.iterlinks():
            if not link.startswith("data:"):
                path, anchor = urldefrag(link)
                target = (file.parent / path).resolve() if path else file
                linked |= {target} - {file}
                if not (target.is_file() and target.is_relative_to(folder)):
                    yield f"{file.name}: {link} is not in the report"
                elif anchor and not pages[target].xpath("//*[@id=$name]", name=anchor):
                    yield f"{file.name}: {link} has no such anchor"
    yield from (f"nothing leads to {file.name}" for file in pages.keys() - linked)
    if re.search(r"url\(|@import", (folder / "style.css").read_text(encoding="utf-8")):
        yield "style.css loads something"
