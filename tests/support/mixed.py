"""A synthetic study with every kind of cell and record. Use it as `built_once("mixed", ...)`."""

from support import scripted_roles, studies
from support.model_server import ModelServer
from support.publications import (
    BEDS,
    CENSUS,
    LIGHTING,
    give_units,
    page,
    register_producers,
    settle_settings,
    write,
)

from terriscan_lib.commands import absences, sources
from terriscan_lib.model.briefs import HuntResult
from terriscan_lib.model.fiches import Consultation
from terriscan_lib.model.records import now

HOMES = ["https://stats.example", "https://finance.example", "https://town.example"]
ABSENT = ("ALPHA", "literacy_rate")


def write_streets(folder):
    """Nine streets each way over ALPHA's square, with a school and a clinic."""
    steps = range(9)
    nodes = [
        f'<node id="{1 + 9 * x + y}" lon="{2.02 + x / 200:.3f}" lat="{24.94 + y / 200:.3f}"/>'
        for x in steps
        for y in steps
    ]
    nodes += [
        f'<node id="{100 + n}" lon="2.04{n}" lat="24.96"><tag k="amenity" v="{kind}"/></node>'
        for n, kind in enumerate(["school", "clinic"])
    ]
    lines = [[1 + 9 * x + y for y in steps] for x in steps]
    lines += [[1 + 9 * x + y for x in steps] for y in steps]
    ways = [
        f'<way id="{n}">'
        + "".join(f'<nd ref="{node}"/>' for node in line)
        + '<tag k="highway" v="residential"/></way>'
        for n, line in enumerate(lines, 1)
    ]
    bounds = '<bounds minlon="1.9" minlat="24.86" maxlon="2.15" maxlat="25.1"/>'
    text = "\n".join(['<osm version="0.6">', bounds, *nodes, *ways, "</osm>"])
    return write(folder, "streets.osm", text)


def _open(study, kind):
    return [one for one in study.inbox()["questions"] if one["kind"] == kind]


def _consult(study, folder):
    """Put a folder's documents in git, so that a hunt of them commits its rows and replies."""
    writer = study._writer()
    for file in sorted(folder.iterdir()):
        source, data = sources.document(study.path, study._ledger, file, {"producer": "Synthetic"})
        told = {"url": f"{HOMES[0]}/{file.name}", "at": now(), "by": "The tester"}
        seen = Consultation(**told, cells={"BETA": ("RA-FI1",)}, source=source.key)
        with writer.turn():
            absences.add_to_trail(
                writer, "consult", "Consult", HuntResult(consultations=(seen,)), {source: data}
            )


def _hunt_private_notes(study, folder):
    """A table whose rows stay outside git."""
    notes = write(folder, "notes.csv", "Place,Year,Hospital beds\nBeta,2021,45\n")
    hunted = study.hunt(notes, producer="Synthetic", city="BETA", indicator="hospital_beds")
    study.decide(hunted["questions"][0], "reject", reason="It is hearsay.")


def _hunt_with_a_model(study, folder):
    """A census is cited, a model's join of two communes is accepted, and all beds are rejected."""

    def join(request):
        lit = "Abodes" in scripted_roles.prompt(request)
        return scripted_roles.terms(**{"electricity_access": "100 * (D + E) / C"} if lit else {})

    planned = {"kind": "value", "passage": 1, "printed": "150", "tier": "city", "note": ""}
    (folder / "documents").mkdir()
    write(folder / "documents", "census.csv", CENSUS)
    write(folder / "documents", "beds.csv", BEDS)
    write(folder / "documents", "lighting.csv", LIGHTING)
    write(folder / "documents", "plan.txt", "Alpha will have 150 hospital beds in 2025.\n")
    _consult(study, folder / "documents")
    gates = [{"name": name, "kind": "commune", "tier": "city"} for name in ("Eastgate", "Westgate")]
    give_units(study, gates, "Beta")
    cells = {"indicator": ["census_population", "hospital_beds", "electricity_access", "RA-FI1"]}
    with ModelServer(then=scripted_roles.answering(join=join, hunt=lambda _: planned)) as server:
        hunter = server.settings(input_price=1, output_price=5)
        settle_settings(study, models={"hunter": hunter.plain()})
        study.go(model=True, calls=20, confirm=lambda plan: True, **cells)
        assert study.hunt(folder / "documents", producer="Synthetic", model=True, **cells).ok

    def asked():
        return [one["id"] for one in _open(study, "candidates")]

    right = ["census_population", "electricity_access"]
    filled = study.decide(asked(), "accept", indicator=right, reason="They are the totals.")
    assert sorted(cell["value"] for cell in filled["cells"]) == [80, 40000]
    study.decide(asked(), "reject", reason="These beds are planned.")


def _prove_an_absence(study, folder):
    def consult(url, query, **options):
        saved = write(folder, "saved.html", page(f"Nothing about schooling at {url}."))
        study.absence_consult(*ABSENT, file=saved, url=url, query=query, **options)

    for home in HOMES:
        consult(f"{home}/reports", ["en:literacy Alpha", "fr:alphabétisation Alpha"])
    consult(f"{HOMES[0]}/archive", "en:able to read and write", second_pass=True)
    assert study.absence_attest(*ABSENT, tier="city", period="2015-2024", by="The tester").ok


def build_mixed(folder, measured=None):
    """Raster, street, cited, joined and absent cells, model replies and reviews, and refused lots.

    It starts from a copy of the measured study, if its path is given.
    """
    path = folder / "study"
    if measured is None:
        studies.build_measured(folder)
    study = studies.copy(measured, path) if measured else studies.Study(path, **studies.QUIET)
    study.source_add(write_streets(folder), role="osm", producer="Synthetic", year=2024)
    register_producers(study, *HOMES)
    _hunt_with_a_model(study, folder)
    told = {"locator": {"row": 2, "column": "Hospital beds"}, "value": 120, "year": 2021}
    beds = folder / "documents" / "beds.csv"
    study.cite("ALPHA", "hospital_beds", beds, **told, tier="city", reason="They are open now.")
    _hunt_private_notes(study, folder)
    _prove_an_absence(study, folder)

    growth = {"cells": {"BETA": ["population_growth"]}}
    as_count = {"population_growth": {"kind": "count", "unit": "people", "formula": "people"}}
    studies.write_order(study, action="withdraw", summary="Withdraw it", **growth)
    studies.write_order(
        study, "wrong", action="measure", summary="Count it", produces=as_count, **growth
    )
    study.run()  # the census has made the population stale, so it gains an earlier value
    study.decide(_open(study, "order")[0]["id"], "accept", reason="The disc is too small.")
    with ModelServer(then=scripted_roles.answering()) as server:
        scripted_roles.hire(study, server, "reviewer")
        study.go(night=True, indicator="hospital_beds", calls=5, **scripted_roles.YES)
        study.run(live=True)
    return study.path
