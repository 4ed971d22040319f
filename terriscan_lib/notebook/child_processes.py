"""Running a module's `main` in a process of its own, without importing the libraries anew.

Imports take longer than most notebooks do. So on Linux one *template* process imports them and
does nothing else, and each child is a fork of it. Forking is unsafe on macOS and absent on
Windows, where each child is a new interpreter. multiprocessing's fork server would not do, since
it imports the user's script again and inherits every secret.
"""

import atexit
import gc
import importlib
import json
import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn, TypeVar

T = TypeVar("T")
FORKS = sys.platform == "linux"
PACKAGES = frozenset(
    {"geopandas", "matplotlib", "numpy", "pandas", "rioxarray", "scipy", "terriscan_lib", "xarray"}
)
"""Those that a template may import on a notebook's behalf."""
_NEED_A_KERNEL = ("terriscan_lib.widgets", "matplotlib.backends", "terriscan_lib.__main__")
_INLINE = "module://matplotlib_inline.backend_inline"


def may_import(module: str) -> bool:
    """Whether a module behaves the same if it is imported before a kernel starts."""
    return module.partition(".")[0] in PACKAGES and not module.startswith(_NEED_A_KERNEL)


def _stop(process: "subprocess.Popen[bytes]", control: socket.socket) -> None:
    control.close()
    process.kill()
    process.wait()


class _Template:
    """The template process, which ends with this one."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.settings = _interpreter_settings(environment)
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                # A kernel would set this before matplotlib is imported.
                env={**environment, "MPLBACKEND": _INLINE},
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        weakref.finalize(self, _stop, self.process, self.control)


def _interpreter_settings(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that are read on import, and so cannot differ between two forks."""
    early = ("PYTHON", "LD_", "GDAL", "PROJ", "MPL", "OMP", "OPENBLAS", "LANG", "LC_", "TZ")
    return {name: value for name, value in environment.items() if name.startswith(early)}


_templates: list[_Template] = []
_starting = threading.Lock()


def template(environment: Mapping[str, str]) -> _Template:
    """The template for this environment, which must hold no secret. It starts if need be."""
    with _starting:
        settings = _interpreter_settings(environment)
        _templates[:] = [t for t in _templates if t.settings == settings and not t.process.poll()]
        if not _templates:
            _templates.append(_Template(environment))
        return _templates[0]


def run(
    module: str,
    arguments: Sequence[str],
    *,
    cwd: Path,
    environment: Mapping[str, str],
    secrets: Mapping[str, str],
    log: Path,
    timeout_s: float,
    imports: Iterable[str] = (),
) -> bool:
    """Call `module.main(*arguments)` in a child process, and return whether it ended normally.

    Only this child sees `secrets`. `imports` are modules that it is likely to need. Raises
    TimeoutError, after killing the child, if it outlasts `timeout_s`.
    """
    whole = {**environment, **secrets}
    # A file and not a pipe, which a kernel that outlives the child would hold open.
    with log.open("wb") as output:
        if not FORKS:
            command = [sys.executable, "-m", module, *arguments]
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            try:
                done = subprocess.run(command, cwd=cwd, env=whole, timeout=timeout_s, **streams)  # type: ignore[call-overload]
            except subprocess.TimeoutExpired:
                raise TimeoutError from None
            return not done.returncode
        parent = template(environment)
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as replies, suppress(ConnectionError):
            with theirs:
                wanted = json.dumps([module, *filter(may_import, imports)]).encode()
                socket.send_fds(parent.control, [wanted], [theirs.fileno(), output.fileno()])
            ours.settimeout(timeout_s)
            ours.sendall(json.dumps([module, arguments, str(cwd.absolute()), whole]).encode())
            ours.shutdown(socket.SHUT_WR)
            child = replies.readline()
            try:
                return bool(replies.readline())
            except TimeoutError:
                os.kill(int(child), signal.SIGKILL)
                raise
    return False


def side_by_side(first: Callable[[], T], second: Callable[[], T]) -> tuple[T, T]:
    """Return the results of two pieces of work. On Linux, a fork of this process does the second.

    If the fork fails, this process does that work again, and so meets the error itself.
    """
    if not FORKS:
        return first(), second()
    with tempfile.TemporaryFile() as answer:
        gc.freeze()  # or a collection in either would copy all that the two share
        if (child := os.fork()) == 0:
            try:
                pickle.dump(second(), answer)
                answer.flush()
                os._exit(0)
            finally:
                os._exit(1)
        try:
            own = first()
        except BaseException:
            os.kill(child, signal.SIGKILL)
            raise
        finally:
            failed = os.waitpid(child, 0)[1]
            gc.unfreeze()
        answer.seek(0)
        return own, second() if failed else pickle.load(answer)


def end_fork(work: Callable[[], object]) -> NoReturn:
    """Do a fork's work and end it, without the time that unloading the libraries would take."""
    status = 1
    try:
        work()
        status = 0
    except BaseException:
        traceback.print_exc()
    finally:
        atexit._run_exitfuncs()
        for stream in (sys.__stdout__, sys.__stderr__):
            with suppress(Exception):
                stream.flush()  # type: ignore[union-attr]
        os._exit(status)


def _become_the_child(runner: int, log: int) -> None:
    connection = socket.socket(fileno=runner)
    os.nice(5)  # the runner accepts lots one at a time, so it must not wait for a core
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(log, 1)
    os.dup2(log, 2)
    with connection.makefile("rb") as request:
        module, arguments, cwd, environment = json.load(request)
    connection.sendall(b"%d\n" % os.getpid())
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    # If this process dies, the runner must not wait for a kernel that has inherited the socket.
    os.register_at_fork(after_in_child=connection.close)
    importlib.import_module(module).main(*arguments)
    connection.sendall(b"ended\n")


def _import(name: str) -> None:
    """Import a module, or a name in one. If that fails, the child will meet and report it."""
    package, _, last = name.rpartition(".")
    with suppress(Exception):
        try:
            importlib.import_module(name)
        except ModuleNotFoundError:
            getattr(importlib.import_module(package), last)


def _serve() -> None:
    """Fork a child for each request on standard input, until the runner closes it."""
    control = socket.socket(fileno=0)
    gc.set_threshold(50_000)
    while True:
        message, descriptors, _, _ = socket.recv_fds(control, 1 << 20, 2)
        if not message:
            return
        for name in json.loads(message):
            if name not in sys.modules:
                _import(name)
        gc.freeze()  # so that collections in a child neither walk nor copy the libraries' objects
        if os.fork() == 0:
            control.detach()
            end_fork(partial(_become_the_child, *descriptors))
        for descriptor in descriptors:
            os.close(descriptor)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


if __name__ == "__main__":
    _serve()
