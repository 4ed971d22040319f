import hashlib
import json
import math
import shutil
import subprocess
import sys
import zipfile

import pytest
from rocrate.rocrate import ROCrate
from support import studies
from support.publications import page, register_producers, write

from terriscan_lib import Study
from terriscan_lib.exports import check_bundle
from terriscan_lib.model import formulas
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.store import drafts

CELL = "outputs/cells/ALPHA/RA-DE1.json"


@pytest.fixture(scope="module")
def published(measured, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    study = studies.copy(measured, folder / "study")
    study.bundle(folder / "bundle", title="Two towns", licence="CC BY 4.0")
    study._git.close()
    study.path.rename(folder / "gone")
    return folder / "bundle"


@pytest.fixture
def bundle(published, tmp_path):
    return shutil.copytree(published, tmp_path / "a stranger's {copy} é")


def script(bundle):
    """With no site packages, so that it cannot reach terriscan_lib."""
    command = [sys.executable, "-I", "-S", "check_bundle.py"]
    return subprocess.run(command, cwd=bundle, capture_output=True, encoding="utf-8")


def rehash(bundle):
    names = check_bundle.listed(bundle)
    lines = (f"{hashlib.sha256((bundle / n).read_bytes()).hexdigest()}  {n}\n" for n in names)
    (bundle / "SHA256SUMS").write_bytes("".join(lines).encode())


def forge(bundle, *, raw):
    cell = json.loads((bundle / CELL).read_bytes())
    studies.edit(bundle / "matrix.csv", f"RA-DE1,GRAVE,{cell['value']},", "RA-DE1,GRAVE,3300.0,")
    cell["value"] = 3300.0
    if raw:
        cell["raw"]["people"]["value"] = 3300.0
    (bundle / CELL).write_text(json.dumps(cell), "utf-8")
    rehash(bundle)


def test_it_verifies_with_the_study_gone_and_no_git(bundle, measured):
    values = sum(one.state.has_value for one in Study(measured)._ledger.every_year())
    done = script(bundle)
    assert done.returncode == 0 and f"{values} values follow" in done.stdout
    before = sorted(bundle.rglob("*"))
    done = studies.terriscan("bundle", "--check", ".", "--json", cwd=bundle, env={"PATH": ""})
    found = json.loads(done.stdout)
    assert (done.returncode, found["passed"], found["values"]) == (0, True, values)
    assert {one["validator"]: one["result"] for one in found["validators"]}["V7"] == "passed"
    assert len(found["not_rechecked"]) == 2  # the two whole grids
    assert sorted(bundle.rglob("*")) == before


def test_it_is_an_ro_crate(bundle):
    crate = ROCrate(bundle)
    assert crate.metadata["conformsTo"] == "https://w3id.org/ro/crate/1.1"
    assert (crate.name, crate.license) == ("Two towns", "CC BY 4.0")
    assert crate.description and crate.datePublished
    files = {one.relative_to(bundle).as_posix() for one in bundle.rglob("*") if one.is_file()}
    assert {one.id for one in crate.data_entities} == files - {"SHA256SUMS", crate.metadata.id}
    for one in crate.data_entities:
        assert one["sha256"] == hashlib.sha256((bundle / one.id).read_bytes()).hexdigest()
    assert "Synthetic, 2020" in [source["name"] for source in crate.get(CELL)["isBasedOn"]]
    assert any(name.endswith("/notebook.ipynb") for name in files)
    last = json.loads((bundle / "outputs/journal.jsonl").read_bytes().splitlines()[-1])
    assert last["action"] == "bundle" and f"outputs/decisions/{last['lot']}.json" in files


@pytest.mark.parametrize(
    "pattern", [CELL, "outputs/pinned/*/*.tif", "envelopes/*/*.geojson", "outputs/lots/*/*.ipynb"]
)
def test_one_changed_byte_fails(bundle, pattern):
    file = next(bundle.glob(pattern))
    file.write_bytes(file.read_bytes()[:-1] + b"~")
    done = script(bundle)
    assert done.returncode == 1 and f"{file.name}: its bytes have changed" in done.stdout
    assert not Study.check_bundle(bundle).ok


def test_a_changed_value_fails_even_with_new_hashes(bundle):
    forge(bundle, raw=False)
    done = script(bundle)
    assert done.returncode == 1 and "the value is 3300.0, and people gives" in done.stdout


def test_a_changed_measurement_fails_when_it_is_measured_again(bundle):
    forge(bundle, raw=True)
    assert script(bundle).returncode == 0
    found = Study.check_bundle(bundle)
    assert not found.ok and f"V7 {CELL}: people is 3300.0, and measures" in str(found)


def test_a_changed_table_or_a_removed_cell_fails(bundle):
    studies.edit(bundle / "matrix.csv", "ALPHA,RA-DE2,A_FAIRE,,", "ALPHA,RA-DE2,A_FAIRE,0,")
    rehash(bundle)
    (bundle / CELL).unlink()
    output = script(bundle).stdout
    assert "ALPHA/RA-DE2 is not the value of its cell" in output and "it is missing" in output


def test_the_script_works_out_every_formula_and_nothing_else():
    assert check_bundle.FUNCTIONS == formulas.FUNCTIONS
    assert check_bundle.evaluate("-ln(a) / year + 2 ** b", {"a": math.e, "b": 3}) == 7
    for entry in drafts.starter_registry().indicators.values():
        values = {name: n + 2.5 for n, name in enumerate(entry.raw)}
        expected = formulas.evaluate(entry.formula, values)
        assert check_bundle.evaluate(entry.formula, values) == pytest.approx(expected)
    for formula in ("open('x')", "a.real", "[1][0]", "'a' * 3", "9 ** 9 ** 9"):
        with pytest.raises(check_bundle.UNREADABLE):
            check_bundle.evaluate(formula, {"a": 1})


def test_a_study_that_fails_verification_is_not_published(study, tmp_path):
    next(study.path.glob("outputs/parents/*.tif")).write_bytes(b"changed")
    with pytest.raises(Stopped, match="No bundle was made"):
        study.bundle(tmp_path / "out" / "bundle")
    assert list((tmp_path / "out").iterdir()) == []
    assert "bundle" not in [entry["action"] for entry in study.log()["entries"]]


def test_nothing_is_written_over(study, tmp_path):
    for target, message in {
        tmp_path: "already exists",
        study.path / "envelopes/x": "ledger",
    }.items():
        with pytest.raises(BadInput, match=message):
            study.bundle(target)


@pytest.mark.long
def test_a_zip_with_a_citation_and_the_author_s_own_method(study, cite, tmp_path):
    cite()
    body = [
        "peak = grids.read(lot.site(city), grid).amounts().max()",
        "lot.propose(city, PRODUCES, lot.record(city, {'amount': peak}, grid=grid))",
    ]
    studies.add_method(study, "mine", body)
    study.adopt()
    assert study.run().ok and study.show("ALPHA", "mine")["value"] == 200
    study.bundle(tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
        archive.extractall(tmp_path / "bundle")
    shutil.rmtree(study.path / "outputs/parents")
    wary = Study.check_bundle(tmp_path / "bundle")
    assert not wary.ok and all("--run-notebooks" in line for line in wary["findings"])
    found = Study.check_bundle(tmp_path / "bundle", run_notebooks=True)
    results = {one["validator"]: one["result"] for one in found["validators"]}
    assert found.ok and results["V12"] == "passed"


def test_an_absence_is_exported_kept_from_leads_and_derived_again(study, tmp_path):
    cell = ("ALPHA", "hospital_beds")
    homes = ["https://stats.example", "https://finance.example", "https://town.example"]
    register_producers(study, *homes)
    queries = ["en:hospital beds Alpha", "fr:lits d'hôpital Alpha"]
    for n, url in enumerate([*homes, f"{homes[0]}/archive"]):
        file = write(tmp_path, "saved.html", page(f"Nothing about health at {url}."))
        asked = ["en:bed capacity"] if n == 3 else queries
        study.absence_consult(*cell, file=file, url=url, query=asked, second_pass=n == 3)
    study.absence_attest(*cell, tier="city", period="2015-2024", by="The tester")

    row = study.table().set_index(["city", "name"]).loc[cell]
    assert (row["role"], row["period"], row["tier"]) == ("absence", "2015–2024", "city")
    found = study.import_(write(tmp_path, "old.csv", "indicator,ALPHA\nhospital_beds,12\n"))
    assert found["lots"] == [] and len(found["against_absence"]) == 1
    study.bundle(tmp_path / "bundle")
    found = Study.check_bundle(tmp_path / "bundle")
    results = {one["validator"]: one["result"] for one in found["validators"]}
    assert found.ok and results["V14"] == "passed"
