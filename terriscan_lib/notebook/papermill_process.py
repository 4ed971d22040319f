"""The child process in which papermill runs one notebook, and the account of how it ended.

papermill changes the working directory of a whole process, so each notebook has one to itself.
`execution.execute` starts it in the run folder, as `python -m` this module REQUEST ENDING, where
both arguments name JSON files.
"""

import errno
import json
import logging
import os
import sys
import traceback
from pathlib import Path
from typing import Any, Literal, NamedTuple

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


def _run(request: dict[str, Any]) -> Ending:
    # Two optional imports, for IRI formats and Hadoop, are four fifths of papermill's start-up.
    sys.modules.update(rfc3987_syntax=None, pyarrow=None)  # type: ignore[call-overload]
    try:
        import papermill
    except ImportError as error:
        return Ending("kernel died", type(error).__name__, str(error))
    try:
        papermill.execute_notebook(
            **request, kernel_name="python3", progress_bar=False, request_save_on_cell_execute=False
        )
    except Exception as error:
        traceback.print_exc()
        return ending_of(error)
    return Ending("finished")


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    request_file, ending_file = map(Path, sys.argv[1:])
    ending = _run(json.loads(request_file.read_bytes()))
    ending_file.write_bytes(json.dumps(ending).encode())
