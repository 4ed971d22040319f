"""A made-up question set, protocols, and a quick way to run an evaluation's notebook."""

import json

import pytest
import yaml
from support.audits import as_if_run, stand_in_for

from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.notebook import audit_lots
from terriscan_lib.notebook.execution import Run

TRAP = "Only the key knows this sentence"
TOWNS = [f"{a}{b}ton" for a in ("Ash", "Elm", "Oak", "Fir") for b in ("a", "e", "i", "o", "u")]


def write_questions(folder, change=lambda labels: labels):
    """Twenty towns. The first ten are asked their households, and the rest their population."""
    folder.mkdir(exist_ok=True)
    rows = [f"{town},2020,{50_000 + n},{7_000 + n}" for n, town in enumerate(TOWNS)]
    (folder / "census.csv").write_text("\n".join(["Town,Year,Population,Households", *rows]))
    labels = [
        {
            "id": f"q{n:02}",
            "file": "census.csv",
            "question": "Number of households?" if n < 10 else "Population?",
            "names": [town],
            "year": 2020,
            "expect": "value",
            "value": (7_000 if n < 10 else 50_000) + n,
            "trap": TRAP,
            "decoy": {"value": 987654},
            "labelled_by": "script",
        }
        for n, town in enumerate(TOWNS)
    ]
    (folder / "questions.jsonl").write_text("\n".join(map(json.dumps, change(labels))))
    return folder / "questions.jsonl"


def commit_protocol(study, audit, fails_if, margin=0.5, **configuration):
    plan = {"audit": audit, "predictions": ["It works."], "margin": margin, "fails_if": [fails_if]}
    file = study.path.parent / "protocol.yaml"
    file.write_text(yaml.safe_dump(plan | {"configuration": configuration}))
    return study.protocol(file)


def in_process(job, folder):
    """Stands in for a kernel: the notebook's own cells, run here, and sealed as usual."""
    given = {**job.parameters, "study": str(job.root), "run_folder": str(folder)}
    finished = as_if_run(job, folder)
    names = audit_lots.defaults(job.source) | given
    try:
        for cell in json.loads(job.source)["cells"]:
            if cell["cell_type"] == "code" and "parameters" not in cell["metadata"].get("tags", []):
                exec(cell["source"], names)
    except TerriScanError as error:
        return Run(job, folder, "raised", 0, type(error).__name__, str(error))
    return finished


@pytest.fixture
def no_kernel(monkeypatch):
    stand_in_for(monkeypatch, audit_lots.FOLDER, in_process)
