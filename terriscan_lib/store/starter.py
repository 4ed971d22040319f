"""What releases have shipped in the starter study, and which notebooks may be run.

A notebook is code. It runs only if a release shipped it, or this user has adopted or trusted it.
That consent is kept in the user's own data folder, where no study can bring it along.
"""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.records import sha256
from terriscan_lib.store import drafts, history, layout
from terriscan_lib.store.ledger import Ledger

SHIPPED = Path(__file__).with_name("shipped.json")
_RUN_UNADOPTED = ("audits", "hunts", "reports")


class Untrusted(Stopped):
    """A notebook was not run, since nobody on this machine has vouched for it."""


@cache
def shipped() -> dict[str, list[str]]:
    """The hashes that each starter file and indicator has had in any release, the present last."""
    hashes: dict[str, list[str]] = json.loads(SHIPPED.read_bytes())
    return hashes


def file_digest(path: str, data: bytes) -> str:
    """The hash of a starter file, apart from its line ends and a notebook's outputs."""
    if path.endswith(".ipynb"):
        return sha256(drafts.notebook_source(data, path))
    return sha256(data.replace(b"\r\n", b"\n"))


def has_changed(key: str) -> bool:
    """Whether releases differ on a file or an indicator."""
    return len(shipped().get(key, ())) > 1


def is_unedited(key: str, digest: str) -> bool:
    """Whether some release shipped this version of a file or an indicator."""
    return digest in shipped().get(key, ())


def is_superseded(key: str, digest: str) -> bool:
    """Whether an earlier release shipped this version, and the present one ships another."""
    return is_unedited(key, digest) and digest != shipped()[key][-1]


def _consent(digest: str) -> Path:
    return platformdirs.user_data_path("terriscan", appauthor=False) / "trusted" / digest


@cache
def _released_notebooks() -> frozenset[str]:
    earlier = (digests for key, digests in shipped().items() if key.endswith(".ipynb"))
    present = (drafts.starter() / "notebooks").glob("*/*.ipynb")
    return frozenset(file_digest(file.name, file.read_bytes()) for file in present).union(*earlier)


def is_released(digest: str) -> bool:
    """Whether some release shipped the notebook with this hash."""
    return digest in _released_notebooks()


def is_trusted(digest: str) -> bool:
    """Whether a release shipped the notebook with this hash, or this user has consented to it."""
    return is_released(digest) or _consent(digest).is_file()


def trust(digest: str, path: str) -> None:
    """Record this user's consent to run the notebook with this source."""
    if not is_trusted(digest):
        layout.write_atomically(_consent(digest), f"{path}\n".encode())


def require_trust(digest: str, path: str) -> None:
    """Raise Untrusted unless the notebook with this hash may be run."""
    if not is_trusted(digest):
        raise Untrusted(
            f"{path} was not run: no release shipped it, and you have not adopted or trusted it on "
            "this machine. Read it, then run `terriscan trust`."
        )


def untrusted(root: Path, ledger: Ledger) -> dict[str, str]:
    """The path of each notebook that a command would refuse to run, by its hash.

    For a method that differs from its draft, the path is the pinned copy, which is what would run.
    """
    drafted = {}
    for file in sorted((root / "notebooks").glob("*/*.ipynb")):
        with suppress(BadInput):  # no command can run it
            path = file.relative_to(root).as_posix()
            drafted[file_digest(path, file.read_bytes())] = path
    methods = [method.sha256 for method in ledger.methods.notebooks.values()]
    methods += [cell.basis.method for cell in ledger.cells() if cell.calls and cell.basis.method]
    runnable = {digest: drafted.get(digest, layout.pinned(digest, ".ipynb")) for digest in methods}
    runnable |= {d: path for d, path in drafted.items() if Path(path).parent.name in _RUN_UNADOPTED}
    return {digest: path for digest, path in runnable.items() if not is_trusted(digest)}


def notebook(root: Path, path: str, parameters: tuple[str, ...]) -> bytes:
    """The source of a hunt, audit or report notebook, ready to run.

    The study's copy is used if it was edited. The release's stands in for one that is missing, or
    is an earlier release's.
    """
    data = history.read_working(root, path)
    if data is None or is_superseded(path, file_digest(path, data)):
        data = history.read_working(drafts.starter(), path)
    if data is None:
        raise BadInput(f"The study has no notebook {path}")
    source = drafts.notebook_source(data, path)
    drafts.check_parameters(source, parameters, path)
    require_trust(sha256(source), path)
    return source
