"""`report` and `lab`: looking at a study in a browser."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from terriscan_lib.commands.options import Option, command
from terriscan_lib.commands.status import status
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply
from terriscan_lib.gates import rereading
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import drafts, layout

WORKBENCH = "notebooks/workbench"
FIRST_NOTEBOOK = f"{WORKBENCH}/1_start_here.ipynb"
# Otherwise JupyterLab would fetch news, its latest version and a list of extensions.
_OFFLINE = (
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)
# These settings turn off the pop-up that offers Jupyter's news.
_SETTINGS = Path(__file__).parents[1] / "widgets" / "jupyter"


@command("report")
def report(
    study: StudyFolder,
    *,
    language: Annotated[
        str | None, Option("By default, the one last used, or else English.", "en|fr|es|pt")
    ] = None,
) -> Reply:
    """Write the report, outputs/report/index.html, which opens with no network."""
    from terriscan_lib.notebook import reports

    counts = status(study)
    # The ledger of that very commit, even if a lot has been accepted since.
    ledger = rereading.open_ledger(study._git, counts["commit"])
    written = reports.write(study.path, ledger, counts, language)
    return Reply(written, f"The report is {written['path']}")


@command("lab")
def lab(
    study: StudyFolder,
    *,
    port: Annotated[
        int | None, Option("Its port. By default, a free one from 8888.", min=1, max=65535)
    ] = None,
    browser: Annotated[bool, Option("Open it in your browser.")] = True,
) -> Reply:
    """Open JupyterLab on the study, at a guided first notebook.

    It serves this computer only, until you shut it down.
    """
    study._check_format()
    if missing := [n for n in ("jupyterlab", "ipywidgets", "ipyleaflet") if not find_spec(n)]:
        raise BadInput(f"The workbench needs more packages: pip install {' '.join(missing)}")
    for file in (drafts.starter() / WORKBENCH).glob("*.ipynb"):
        if not (copy := study.path / WORKBENCH / file.name).exists():
            layout.write_atomically(copy, file.read_bytes())
    words = [
        *(sys.executable, "-m", "jupyterlab", "-y", "--ip=127.0.0.1", *_OFFLINE),
        f"--ServerApp.root_dir={study.path}",
        f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}",
        *([] if port is None else [f"--port={port}", "--ServerApp.port_retries=0"]),
        *([] if browser else ["--no-browser"]),
    ]
    study._progress("Starting JupyterLab. Stop it with File > Shut Down, or Ctrl+C here.")
    searched = filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(_SETTINGS)])
    variables = {
        "TERRISCAN_STUDY": str(study.path),
        "JUPYTER_PREFER_ENV_PATH": "1",
        "JUPYTER_CONFIG_PATH": os.pathsep.join(searched),
    }
    # Its standard output joins its log, which keeps --json to one value.
    with subprocess.Popen(words, env=os.environ | variables, stdout=2) as server:
        try:
            failed = server.wait() != 0
        except KeyboardInterrupt:
            server.terminate()
            failed = False
    text = "JupyterLab failed; its log is above." if failed else "JupyterLab has stopped."
    return Reply({"path": str(study.path), "notebook": FIRST_NOTEBOOK}, text, ok=not failed)
