"""`lab`: the workbench, which is JupyterLab opened on a study."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from terriscan_lib.commands import hints
from terriscan_lib.commands.options import Option, command
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply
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
# A screen's upload is one message, and by default one of over 10 MB would cut the connection.
_UPLOADS = {"websocket_max_message_size": 500 * 2**20}
# These settings turn off the pop-up that offers Jupyter's news.
_SETTINGS = Path(__file__).parents[1] / "widgets" / "jupyter"


def _shell() -> list[str]:
    """The option that names the terminal's shell. Jupyter's login shell would reset PATH."""
    shell = os.environ.get("SHELL") or "sh"
    return (
        []
        if os.name == "nt"
        else [f"--ServerApp.terminado_settings={ {'shell_command': [shell]} }"]
    )


def _variables(root: Path) -> dict[str, str]:
    """What the server, its kernels and its terminals need in their environment."""
    searched = filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(_SETTINGS)])
    return {
        "TERRISCAN_STUDY": str(root),
        "PATH": os.pathsep.join([*hints.script_folders(), *os.get_exec_path()]),
        "JUPYTER_PREFER_ENV_PATH": "1",
        "JUPYTER_CONFIG_PATH": os.pathsep.join(searched),
    }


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
        packages = " ".join(missing)
        raise BadInput(f"The workbench needs more packages: `pip install {packages}`")
    for file in (drafts.starter() / WORKBENCH).glob("*.ipynb"):
        if not (copy := study.path / WORKBENCH / file.name).exists():
            layout.write_atomically(copy, file.read_bytes())
    words = [
        *(sys.executable, "-m", "jupyterlab", "-y", "--ip=127.0.0.1", *_OFFLINE, *_shell()),
        "--allow-root",  # a container often has no other user
        f"--ServerApp.tornado_settings={_UPLOADS}",
        f"--ServerApp.root_dir={study.path}",
        f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}",
        *([] if port is None else [f"--port={port}", "--ServerApp.port_retries=0"]),
        *([] if browser else ["--no-browser"]),
    ]
    study._progress("Starting JupyterLab. Stop it with File > Shut Down, or Ctrl+C here.")
    # Its standard output joins its log, which keeps --json to one value.
    with subprocess.Popen(words, env=os.environ | _variables(study.path), stdout=2) as server:
        try:
            failed = server.wait() != 0
        except KeyboardInterrupt:
            server.terminate()
            failed = False
    text = "JupyterLab failed; its log is above." if failed else "JupyterLab has stopped."
    return Reply({"path": str(study.path), "notebook": FIRST_NOTEBOOK}, text, ok=not failed)
