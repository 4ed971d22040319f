"""Running an audit notebook's own cells in this process, which spares a test a kernel."""

import csv
from pathlib import Path

import nbformat

from terriscan_lib.model.briefs import AuditBrief, AuditResult
from terriscan_lib.notebook import audit_lots, execution
from terriscan_lib.notebook.execution import Run
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git

NOTEBOOKS = Path(__file__).parents[2] / audit_lots.FOLDER


def run_cells(name, root, folder, go=None, names=None, **parameters):
    """The result record, unsealed. Kept files are left in `folder`, and variables in `names`."""
    given = {"study": str(root), "run_folder": str(folder), **parameters}
    if go:
        brief = AuditBrief(name=name, commit=history.accepted(Git(root)).id, go=go)
        folder.mkdir(exist_ok=True)
        (folder / layout.AUDIT_BRIEF).write_bytes(brief.to_bytes())
        given["order"] = "9999"
    names = {} if names is None else names
    for cell in nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
            names |= given if "parameters" in cell.metadata.get("tags", ()) else {}
    return AuditResult.model_validate_json((folder / layout.AUDIT_RESULT).read_bytes())


def defined_in(notebook, function, **names):
    """A function that has a cell of an audit notebook to itself. `names` are those that it uses."""
    cells = nbformat.read(NOTEBOOKS / f"{notebook}.ipynb", as_version=4).cells
    exec(next(cell.source for cell in cells if cell.source.startswith(f"def {function}(")), names)
    return names[function]


def as_if_run(job, folder):
    """What an executor leaves and gives, for a test that starts no kernel."""
    job.write_inputs(folder)
    executed = job.source.replace(b'"execution_count": null', b'"execution_count": 1')
    (folder / layout.NOTEBOOK).write_bytes(executed)
    return Run(job, folder, "finished", 0)


def stand_in_for(monkeypatch, prefix, stand_in=as_if_run):
    """Have `stand_in` run the notebooks whose path begins with `prefix`, and kernels the others."""
    real = execution.execute

    def execute(job, folder):
        return (stand_in if job.path.startswith(prefix) else real)(job, folder)

    monkeypatch.setattr(execution, "execute", execute)


def kept(folder, name):
    with (folder / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def add_audit(study, name, body, parameters=""):
    """Write an audit notebook of the researcher's own, which runs `body` with `audit` open."""
    first = nbformat.v4.new_code_cell(f'study = ""\nrun_folder = ""\norder = ""\n{parameters}')
    first.metadata["tags"] = ["parameters"]
    opening = (
        "from terriscan_lib import Audit\n"
        f"audit = Audit.open({name!r}, study=study, run_folder=run_folder, order=order)\n"
    )
    notebook = nbformat.v4.new_notebook(cells=[first, nbformat.v4.new_code_cell(opening + body)])
    nbformat.write(notebook, study.path / audit_lots.path(name))
    study.trust()
    return study.path / audit_lots.path(name)
