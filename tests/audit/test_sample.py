import csv
import io
import re

import openpyxl
import pytest
from support import studies
from support.evaluations import commit_protocol, no_kernel  # noqa: F401
from support.publications import cite_census

from terriscan_lib import Audit
from terriscan_lib.audit.companions import sample_sheets
from terriscan_lib.audit.statistics import error_bound
from terriscan_lib.model.errors import BadInput

pytestmark = pytest.mark.usefixtures("no_kernel")


def drawn(study, **parameters):
    run = study.audit("sample", **parameters)
    assert run["result"] == "not applicable"
    text = (study.path / "outputs/lots" / run["lot"] / "sheet.csv").read_text("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def key(row):
    return f"{row['city']}/{row['indicator']}"


def honest(study, rows):
    return [
        row | {"found": f"{study.show(row['city'], row['indicator'])['value']:.6f}"} for row in rows
    ]


def save(path, rows, separator=",", above="", encoding="utf-8"):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        file.write(above)
        writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_the_sheet_is_blind_and_a_published_figure_must_be_met_exactly(study, tmp_path):
    cite_census(study, tmp_path)
    rows = drawn(study, size=999)
    cited = f"ALPHA/{study.show('ALPHA', 'census_population')['indicator']}"
    summed = f"BETA/{study.show('BETA', 'population')['indicator']}"
    where = {key(row): row["where"] for row in rows}
    assert "row 2" in where[cited] and "Synthetic" in where[summed]
    people = study.show("BETA", "population")["value"]
    words = set(re.findall(r"\w+", str(rows).replace(",", "")))
    assert not {"40000", str(int(people))} & words and {row["found"] for row in rows} == {""}

    rows = honest(study, rows)
    right = study.audit("sample", sheet=str(save(tmp_path / "a.csv", rows)))
    assert right.ok and right["bound"] == 0  # every cell was checked
    near = {cited: "40001", summed: f"{people * 1.005:.1f}"}
    rows = [row | {"found": near.get(key(row), row["found"])} for row in rows]
    second = study.audit("sample", sheet=str(save(tmp_path / "a.csv", rows)))
    assert second["wrong"] == [cited]
    assert f"re-scores lot {right['lot']}" in second["labels"]


def test_unchecked_rows_never_count_as_right(study, tmp_path):
    frozen = commit_protocol(study, "sample", {"figure": "bound", "above": 0.9}, size=5)
    blank = drawn(study, **frozen["parameters"])
    nothing = study.audit("sample", sheet=str(save(tmp_path / "a.csv", blank)), margin=0.5)
    assert (nothing["result"], nothing["bound"]) == ("not applicable", 1)

    rows = honest(study, blank)
    # The study moves on, and the sheet is still judged against the values that were drawn.
    studies.add_grid(study, tmp_path, 2021, 999)
    rows = [*rows[:3], blank[3]]
    run = study.audit("sample", sheet=str(save(tmp_path / "a.csv", rows)), margin=0.5)
    assert (run["outcomes"], run["excluded"]) == ({"right": 3, "wrong": 0}, {"unchecked": 2})
    assert run["bound"] == error_bound(2, 5) and run["disposition"] == "confirmatory" and not run.ok


def test_a_protocol_written_after_the_draw_does_not_count(study, tmp_path):
    rows = honest(study, drawn(study, size=5))
    commit_protocol(study, "sample", {"figure": "bound", "above": 0.5}, size=5)
    run = study.audit("sample", sheet=str(save(tmp_path / "a.csv", rows)), margin=0.5)
    assert run.ok and run["labels"] == ["no protocol"]
    assert run["bound"] == pytest.approx(1 - 0.05 ** (1 / 5))


def test_sheets_as_people_save_them(study, tmp_path):
    blank = drawn(study, size=4)
    ledger, path = Audit.open("sample", study=str(study.path)).ledger, tmp_path / "a.csv"

    def filled(*found):
        return [row | {"found": one} for row, one in zip(blank, found, strict=True)]

    def read(file):
        return list(sample_sheets.read_sheet(ledger, file).found.values())

    expected = [1234.5, 2.645, None, "wrong"]
    french = filled("1\u00a0234,5", "2,645", "-", "Faux")[::-1]
    french.insert(2, dict.fromkeys(blank[0], ""))
    assert read(save(path, french, ";", "Contrôle;;\r\n\r\n", "cp1252")) == expected
    english = filled("1,234.5", "2.645", "n/a", "wrong")
    english.append({"sample": "Total", "found": "1237.145"})
    assert read(save(path, english, "\t", encoding="utf-16")) == expected
    book = openpyxl.Workbook()
    for row in (list(blank[0]), *(list(one.values()) for one in filled(*expected))):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == expected

    for rows, message in (
        (filled("2,645", "", "", ""), "row 2: “2,645” reads in two ways"),
        (filled("1", "about 3", "", ""), "row 3: “about 3” is not a number"),
        ([*filled(1, 2, 3, 4), blank[0] | {"found": 9}], "row 6: .* earlier row"),
        ([blank[0] | {"city": "GAMMA"}], "not in the sample"),
        ([blank[0] | {"sample": "S0"}], "one sample of this study"),
        ([{"city": "ALPHA", "value": 1}], "columns"),
    ):
        with pytest.raises(BadInput, match=message):
            read(save(path, rows))
    # A decimal comma typed into the text of a file that commas separate.
    studies.edit(save(path, filled("12345", "", "", "")), "12345", "123,45")
    with pytest.raises(BadInput, match=r"row 2.*shifted"):
        read(path)
