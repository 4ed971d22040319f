"""The child process in which papermill runs one notebook, and the account of how it ended.

papermill changes the working directory of a whole process, so each notebook has one to itself.
`execution.execute` calls `main` in the run folder, through `child_processes`.
"""

import errno
import json
import logging
import os
import sys
import traceback
from pathlib import Path
from typing import Any, Literal, NamedTuple

REQUEST, ENDING, IMPORTED = "request.json", "ending.json", "imported.json"
Status = Literal["finished", "raised", "timed out", "kernel died", "ran out of room", "was lost"]
"""How a run ended. Only `raised` is the notebook's own fault; the other failures are the
machine's. `was lost` is for a cluster that lost the job."""

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_WINDOWS_DISK_FULL = "[WinError 112]"


class Ending(NamedTuple):
    """How papermill ended."""

    status: Status
    error: str = ""
    """The class name of the exception, raised either by a cell or by papermill itself."""
    text: str = ""
    """The exception's message."""
    retry: bool = False
    """The kernel never started, as when another process took its port. No cell has run."""


def ending_of(error: Exception) -> Ending:
    """Classify an exception that `papermill.execute_notebook` raised."""
    from nbclient.exceptions import CellTimeoutError, DeadKernelError
    from papermill.exceptions import PapermillExecutionError
    from zmq import ZMQError

    name, text = type(error).__name__, str(error)
    match error:
        case PapermillExecutionError(ename=name, evalue=text):
            # Of a cell's exception, only the name and the message leave the kernel.
            full = (*map(os.strerror, _NO_ROOM), _WINDOWS_DISK_FULL)
            no_room = name.endswith("MemoryError") or any(cause in text for cause in full)
            return Ending("ran out of room" if no_room else "raised", name, text)
        case CellTimeoutError():
            return Ending("timed out", name, text)
        case DeadKernelError():
            return Ending("kernel died", name, text)
        case MemoryError():
            return Ending("ran out of room", name, text)
        case OSError(errno=number) if number in _NO_ROOM:
            return Ending("ran out of room", name, text)
        case RuntimeError() | ZMQError():
            # jupyter_client has no class of its own for a kernel that fails to start.
            return Ending("kernel died", name, text, retry=True)
    return Ending("kernel died", name, text)


def import_papermill() -> Any:
    """Import papermill without two slow options, for IRI formats and Hadoop."""
    hidden = dict.fromkeys({"rfc3987_syntax", "pyarrow"} - sys.modules.keys())
    sys.modules.update(hidden)  # type: ignore[arg-type]
    try:
        import papermill
    finally:
        for name in hidden:
            del sys.modules[name]
    return papermill


def _run(scratch: Path) -> Ending:
    request = json.loads((scratch / REQUEST).read_bytes())
    try:
        papermill = import_papermill()
        if request.pop("forked"):
            from terriscan_lib.notebook import forked_kernel

            request["kernel_manager_class"] = forked_kernel.manager_class(scratch / IMPORTED)
    except ImportError as error:
        return Ending("kernel died", type(error).__name__, str(error))
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        papermill.execute_notebook(
            **request, kernel_name="python3", progress_bar=False, request_save_on_cell_execute=False
        )
    except Exception as error:
        traceback.print_exc()
        return ending_of(error)
    return Ending("finished")


def main(scratch: str) -> None:
    """Run the notebook that the folder's REQUEST describes, and write its ENDING there."""
    Path(scratch, ENDING).write_bytes(json.dumps(_run(Path(scratch))).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
