"""Made-up publications about the synthetic city Alpha, and the bodies that publish them."""

import yaml
from support.studies import edit

CENSUS = "Place,Year,Total population\nAlpha,2020,40000\nAlpha North,2020,9000\nOmega,2020,700000\n"
BEDS = "Place,Year,Hospital beds\nAlpha,2021,120\nOmega,2021,3100\n"
LIGHTING = """Abodes by what lights them in 2020
Commune,Area,Abodes,Wired,Panels,Candles
Eastgate,Total,3000,2400,300,300
Eastgate,Urban,2000,1900,60,40
Westgate,Total,1000,350,150,500
Westgate,Urban,100,90,6,4
Omega,Total,70000,63000,2000,5000
"""
"""In words that the sweep does not know. Of the two gates' 4,000 abodes, 80% have electricity."""


def write(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def cite_census(study, folder, **changes):
    told = {"locator": {"row": 2, "column": "Total population"}, "value": 40000, "year": 2020}
    told |= {"tier": "city", "producer": "Test office"}
    file = write(folder, "census.csv", changes.pop("text", CENSUS))
    return study.cite(
        "ALPHA", changes.pop("indicator", "census_population"), file, **told | changes
    )


def page(*paragraphs, links=()):
    anchors = "".join(f'<a href="{href}">{text}</a> ' for href, text in links)
    body = "".join(f"<p>{text}</p>" for text in paragraphs)
    filler = (
        "This is the site of a public body, where it reports on the work that it has done. " * 4
    )
    return f"<html><body><h1>Publications</h1><p>{filler}</p>{body}{anchors}</body></html>"


def register_producers(study, office, ministry, town):
    """Three producers for Algeria, each given as the address of its home page."""
    kinds = {"statistics": office, "finance": ministry, "city": town}
    producers = [
        {
            "key": kind,
            "name": f"Test {kind} body",
            "country": "DZ",
            "kind": kind,
            "tiers": ["city" if kind == "city" else "national"],
            "hosts": [home.partition("//")[2]],
            "home": f"{home}/",
        }
        for kind, home in kinds.items()
    ]
    register = {"languages": {"DZ": ["en", "fr"]}, "producers": producers}
    (study.path / "data/producers.yaml").write_text(yaml.safe_dump(register), encoding="utf-8")
    study.adopt()


def settle_settings(study, **settings):
    """Settings that reach nothing but the test's own servers."""
    local = {"allow_hosts": ["127.0.0.1"], "interval_s": 0, "wayback": None}
    (study.path / "data/settings.yaml").write_text(yaml.safe_dump(local | settings), "utf-8")


def give_units(study, units, city="Alpha"):
    edit(
        study.path / "data/panel.yaml",
        f"    names: [{city}]\n",
        f"    names: [{city}]\n    units: {units}\n",
    )
    study.adopt()
