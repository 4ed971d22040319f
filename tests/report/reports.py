"""A synthetic study with a cell of every kind, and ways to read its report."""

import re
from urllib.parse import urldefrag

import lxml.html
from support import studies

HOSTILE = '<script>alert("$x$")</script><img src=//127.0.0.1/x>'
ARABIC, VIETNAMESE = "المدينة الوهمية", "Thị xã Giả Định"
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
    studies.write_order(study, action="withdraw", summary="The grid is doubted", cells=cells)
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
