"""What is kept of each city between commands always equals a walk through every cell."""

from support import studies

from terriscan_lib import Study
from terriscan_lib.exports import gauges
from terriscan_lib.lots import outlook
from terriscan_lib.store import city_memo


def remembered(study, monkeypatch):
    """The cities that had to be read again, after comparing the answers with a whole walk."""
    matrix, read, real = Study(study.path)._matrix, [], outlook._of_city
    with monkeypatch.context() as patch:
        patch.setattr(outlook, "_of_city", lambda part, city: read.append(city) or real(part, city))
        assert outlook.gauge(matrix).plain() == gauges.gauge(matrix).plain()
        assert outlook.all_due(matrix) == {c: outlook.due(matrix, c) for c in matrix.cities}
    return read


def test_only_what_has_changed_is_read_again(study, tmp_path, monkeypatch):
    remembered(study, monkeypatch)
    assert remembered(study, monkeypatch) == []
    study.envelope_add("ALPHA", studies.write_outline(tmp_path / "a.geojson", studies.square(3)))
    assert remembered(study, monkeypatch) == ["ALPHA"]
    assert study.status()["stale"] > 0
    study.city_add("GAMMA", name="Gamma", country="DZ", lon=2.1, lat=24.9)
    assert remembered(study, monkeypatch) == ["GAMMA"]
    everyone = ["ALPHA", "BETA", "GAMMA"]
    studies.add_grid(study, tmp_path, 2025, 300)
    assert sorted(remembered(study, monkeypatch)) == everyone
    study.indicator_off("population_growth")
    assert sorted(remembered(study, monkeypatch)) == everyone
    (study.path / city_memo.FILE).write_text("[half a fi")
    assert sorted(remembered(study, monkeypatch)) == everyone


def test_what_a_run_works_out_between_its_lots_equals_a_walk(study, tmp_path, monkeypatch):
    studies.add_grid(study, tmp_path, 2025, 300)
    assert study.run()["lots"]
    assert remembered(study, monkeypatch) == []
    studies.add_grid(study, tmp_path, 2024, 280)
    outlook.prepare(Study(study.path)._matrix, ["ALPHA"])
    assert remembered(study, monkeypatch) == ["BETA"]
