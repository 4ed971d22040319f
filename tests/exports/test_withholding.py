"""A bundle holds only what its cells rest on, even of a study whose documents are all in git."""

import hashlib
import json
import shutil

import pytest
from support import studies
from support.private import CELLS, FILES, MARKERS, documents, row_of, table
from support.publications import CENSUS

from terriscan_lib import Study
from terriscan_lib.exports import check_bundle
from terriscan_lib.model.errors import Stopped
from terriscan_lib.store import layout, private


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture(scope="module")
def published(measured, tmp_path_factory):
    """The census is cited, the wards were cited and then withdrawn, and the rest only hunted."""
    folder = tmp_path_factory.mktemp("withholding")
    study = studies.copy(measured, folder / "study")
    studies.git(study.path, "config", "user.name", "Awa Koné")
    with pytest.MonkeyPatch.context() as patch:
        # As release 0.1.0 did, commit every document that is hunted.
        patch.setattr(private, "as_held", lambda ledger, source: source)
        study.hunt(documents(folder), producer="Test office", **CELLS)
    people, beds = table(study, "RA-DE2"), table(study, "ULV-PS1")
    study.decide(people["id"], "accept", choose=row_of(people, "40000"), tier="city", reason="Ok.")
    study.decide(beds["id"], "accept", choose=1, tier="city", scale=1e-5, reason="A misprint.")
    study.source_withdraw("wards.csv", reason="It was given in confidence.")
    with pytest.raises(Stopped, match=r"(?s)ALPHA/ULV-PS1 rests on wards\.csv.*retract"):
        study.bundle(folder / "bundle")
    study.retract("ALPHA", "hospital_beds", reason="It was given in confidence.")
    said = []
    watched = Study(study.path, progress=lambda text: said.append((text, list(folder.glob("b*")))))
    watched.bundle(folder / "bundle")
    return study, folder / "bundle", said


def test_nothing_of_a_withdrawn_or_merely_hunted_document_is_published(published):
    study, bundle, _ = published

    def holding(folder, text):
        files = (one for one in folder.rglob("*") if one.is_file())
        return {one.name for one in files if text.encode() in one.read_bytes()}

    assert all(holding(study.path / "outputs/questions", marker) for marker in MARKERS[2:])
    found = {marker: names for marker in MARKERS if (names := holding(bundle, marker))}
    # The journal is a hash chain, and says which figure was once cited.
    assert found == {"791931.0": {"journal.jsonl"}}
    assert holding(bundle, CENSUS) == {f"{digest(CENSUS)}.csv"}
    withheld = {*check_bundle.withheld(bundle).values()}
    assert {digest(text) for text in FILES.values()} - withheld == {digest(CENSUS)}


def test_it_still_checks(published):
    assert check_bundle.check(published[1])[0] == []
    found = Study.check_bundle(published[1])
    results = {one["validator"]: one["result"] for one in found["validators"]}
    assert (found["findings"], results["V12"]) == ([], "passed")


def test_its_documents_and_people_are_shown_before_it_is_written(published, tmp_path):
    study, _, said = published
    text, written = said[0]
    assert "census.csv" in text and "Awa Koné" in text and written == []
    before = studies.head(study)
    done = studies.terriscan("bundle", tmp_path / "b", "--dry-run", "--json", cwd=study.path)
    shown = json.loads(done.stdout)
    assert FILES.keys() & {one["file"] for one in shown["documents"]} == {"census.csv"}
    assert {one["file"] for one in shown["withheld"]} == FILES.keys() - {"census.csv"}
    assert not study.bundle(tmp_path / "b", confirm=lambda: False).ok
    assert (studies.head(study), list(tmp_path.iterdir())) == (before, [])


@pytest.mark.parametrize(
    "pattern",
    [layout.pinned(digest(CENSUS), ".csv"), "outputs/pinned/*/*.tif", "outputs/lots/*/result.json"],
)
def test_a_file_that_a_cell_rests_on_cannot_be_called_withheld(published, tmp_path, pattern):
    bundle = shutil.copytree(published[1], tmp_path / "bundle")
    hashes, withheld = check_bundle.listed(bundle), check_bundle.withheld(bundle)
    for file in list(bundle.glob(pattern)):
        name = file.relative_to(bundle).as_posix()
        withheld[name] = hashes.pop(name)
        file.unlink()
    (bundle / "withheld.json").write_text(json.dumps(withheld), encoding="utf-8")
    hashes["withheld.json"] = digest(json.dumps(withheld))
    manifest = "".join(f"{found}  {name}\n" for name, found in hashes.items())
    (bundle / "SHA256SUMS").write_bytes(manifest.encode())
    faults = check_bundle.check(bundle)[0]
    assert faults and all("which is missing" in fault for fault in faults)
    assert not Study.check_bundle(bundle).ok
