"""A Jupyter kernel that is a fork of this process, and so begins with its imports done."""

import importlib
import json
import multiprocessing
import os
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import nbformat
from ipykernel.kernelapp import IPKernelApp
from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

from terriscan_lib.notebook import child_processes, papermill_process

# A template imports this module first, and so has these ready for each of its forks.
papermill_process.import_papermill()
importlib.import_module("ipykernel.debugger")
nbformat.validate(nbformat.v4.new_notebook())  # type: ignore[no-untyped-call]


def _be_a_kernel(orders: Connection, other_end: Connection, imported: Path) -> None:
    """Wait for a command line, run a kernel, and note which modules its notebook imported."""
    other_end.close()
    os.setsid()
    sys.argv, before = orders.recv(), set(sys.modules)
    if random := sys.modules.get("numpy.random"):
        random.seed()  # or else an unseeded method would give the same numbers when it is verified
    IPKernelApp.launch_instance(sys.argv[1:], parent_handle=os.getppid())
    imported.write_text(json.dumps([name for name in sys.modules if name not in before]), "utf-8")


class _Fork:
    """A waiting fork, with the part of `subprocess.Popen` that jupyter_client uses."""

    stdin = stdout = stderr = None

    def __init__(self, imported: Path) -> None:
        theirs, self.orders = multiprocessing.Pipe(duplex=False)
        self._process = multiprocessing.get_context("fork").Process(
            target=child_processes.end_fork,
            args=(lambda: _be_a_kernel(theirs, self.orders, imported),),
        )
        self._process.start()
        theirs.close()
        self.pid = self._process.pid

    def poll(self) -> int | None:
        return self._process.exitcode

    wait = poll

    def send_signal(self, number: int) -> None:
        if self.pid and self.poll() is None:
            os.kill(self.pid, number)


def manager_class(imported: Path) -> type[AsyncKernelManager]:
    """Fork now, before any thread or event loop starts, and return a manager of that one kernel.

    The kernel lists in `imported` the modules that were not yet loaded.
    """
    fork = _Fork(imported)

    class Provisioner(LocalProvisioner):
        async def launch_kernel(self, cmd: list[str], **_: Any) -> KernelConnectionInfo:
            fork.orders.send(cmd[cmd.index("ipykernel_launcher") :])
            self.process, self.pid, self.pgid = fork, fork.pid, fork.pid  # type: ignore[assignment]
            return self.connection_info

    class Manager(AsyncKernelManager):
        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            self.provisioner = Provisioner(kernel_spec=self.kernel_spec, parent=self)
            await super().start_kernel(**options)

    return Manager
