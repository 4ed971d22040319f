"""`doctor`: explaining the state of a study and of its environment, and changing neither."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import Literal, NamedTuple

from filelock import FileLock, Timeout

from terriscan_lib.agents.keys import USUAL_VARIABLES, Key
from terriscan_lib.commands import adopt
from terriscan_lib.commands.options import command
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.errors import BadInput, TerriScanError
from terriscan_lib.model.fiches import Settings
from terriscan_lib.model.records import canonical
from terriscan_lib.store import drafts, history, layout, remote
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import Ledger, check_format
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import edited_message, frozen_message

Status = Literal["ok", "warning", "stop"]
Finding = tuple[Status, str]
"""What one check found. The text of a warning or a stop says how to mend it."""


class Check(NamedTuple):
    """One line of the diagnosis."""

    name: str
    status: Status
    text: str


@command("doctor")
def doctor(study: StudyFolder) -> Reply:
    """Check the study and this installation, and say how to mend each problem.

    It changes nothing, and exits 1 if something stops work.
    """
    return diagnose(study.path)


def diagnose(root: Path | None) -> Reply:
    """Check the environment, and the study at `root` if there is one."""
    own = _StudyChecks(root).checks() if root else []
    around = examined(CHECKS)
    stops = [check.name for check in (*own, *around) if check.status == "stop"]
    lines = [
        *_lines(f"Study {root}" if root else "This folder is in no study. Name one with -C.", own),
        *_lines("Environment", around),
        f"Work is stopped by: {', '.join(stops)}." if stops else "Nothing here stops work.",
    ]
    checks = {c.name: {"status": c.status, "text": c.text} for c in (*own, *around)}
    return Reply({"study": root and str(root), "stops": stops, "checks": checks}, lines, not stops)


def _lines(heading: str, checks: list[Check]) -> Iterator[str]:
    yield heading
    for check in checks:
        yield f"  {check.status:<8}{check.name:<12}{indent(check.text, ' ' * 22).lstrip()}"


def examined(checks: Iterable[Callable[[], Finding]]) -> list[Check]:
    """Run each check, named after its function. One that raises is a stop; the rest go on."""
    found = []
    for check in checks:
        try:
            status, text = check()
        except TerriScanError as error:
            status, text = "stop", str(error)
        except Exception as error:
            status, text = "stop", f"It could not be checked: {type(error).__name__}: {error}"
        found.append(Check(check.__name__, status, text))
    return found


def _first_few(items: Iterable[str], separator: str = ", ") -> str:
    every = list(items)
    more = [f"and {len(every) - 5:,} more"] if len(every) > 5 else []
    return separator.join(every[:5] + more)


# The environment

OLDEST_GIT = (2, 30)
KERNEL_TIMEOUT_S = 120
# These hold compiled code, which can be installed and yet fail to load.
PROBE = "import terriscan_lib, exactextract, osmium, pyogrio, pypdfium2, pyproj, rasterio, shapely"


def python() -> Finding:
    """The interpreter and the system."""
    system = f"{platform.system()} {platform.machine()}"
    return "ok", f"{platform.python_version()} on {system}, at {sys.executable}"


def git() -> Finding:
    """Whether git is installed, and recent enough."""
    if not (program := shutil.which("git")):
        return "stop", "It is not on the PATH. Install git, and open a new terminal."
    said = subprocess.run([program, "--version"], capture_output=True, timeout=60, check=True)
    version = tuple(map(int, re.findall(rb"\d+", said.stdout)[:3]))
    shown = ".".join(map(str, version))
    if version < OLDEST_GIT:
        return "stop", f"{shown} is too old. Install {OLDEST_GIT[0]}.{OLDEST_GIT[1]} or later."
    return "ok", shown


def _missing() -> dict[str, list[str]]:
    """The absent packages of each extra, and under "" those that are always needed."""
    found: dict[str, list[str]] = {}
    for line in metadata.requires("terriscan") or ():
        name, extra = re.split(r"[^\w.-]", line)[0], re.search(r"extra == .([\w-]+)", line)
        absent = found.setdefault(extra[1] if extra else "", [])
        try:
            metadata.version(name)
        except metadata.PackageNotFoundError:
            absent.append(name)
    return found


def packages() -> Finding:
    """Whether every required package is installed."""
    if packages := " ".join(_missing()[""]):
        return "stop", f"Some are missing. Run `pip install {packages}`."
    return "ok", f"TerriScan {metadata.version('terriscan')} has all that it needs."


def extras() -> Finding:
    """Which optional groups of packages are installed."""
    states = [
        f"{name}: absent, until it is installed as terriscan[{name}]"
        if absent
        else f"{name}: installed"
        for name, absent in _missing().items()
        if name not in ("", "dev")
    ]
    return "ok", "; ".join(states)


def ocr() -> Finding:
    """Whether scans and photographs can be read, and in which languages."""
    from terriscan_lib.read.ocr import LANGUAGES, installed, missing

    engine = installed()
    present = engine.languages if engine else ()
    absent = [code for code in LANGUAGES if code not in present]
    if engine:
        lines = [
            f"Tesseract {engine.version} reads {', '.join(map(LANGUAGES.__getitem__, present))}."
        ]
        lines += [f"It lacks {', '.join(map(LANGUAGES.__getitem__, absent))}."] if absent else []
    else:
        needs = " and ".join(missing()) or "a Tesseract that starts, with its language data"
        lines = [f"Scans and photographs are not read. That needs {needs}."]
        lines += (
            ['In a clone of TerriScan: `pip install ".[ocr]"`'] if _missing().get("ocr") else []
        )
    if absent:
        packs = " ".join(f"tesseract-ocr-{code}" for code in absent)
        lines += [
            f"Debian, Ubuntu: sudo apt install tesseract-ocr {packs}",
            "macOS: brew install tesseract tesseract-lang",
            "Windows: run UB Mannheim's Tesseract installer, tick the languages, and add its "
            "folder to the PATH",
        ]
    return "ok", "\n".join(lines)


def kernel() -> Finding:
    """Whether a notebook of one cell runs, in the way that a lot runs its own."""
    from terriscan_lib.notebook import execution

    cell = {"cell_type": "code", "metadata": {}, "source": PROBE}
    source = drafts.notebook_source(canonical({"cells": [cell]}), "the probe")
    with TemporaryDirectory(prefix="terriscan-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        run = execution.execute(
            execution.Job(folder, "the probe", source, {}, KERNEL_TIMEOUT_S), folder
        )
    if run.status == "finished":
        return "ok", f"A notebook ran and loaded the geographic packages in {run.seconds:.0f} s."
    way = (
        "Install that package again, or TerriScan in a new environment."
        if run.status == "raised"
        else "Install ipykernel and papermill again, and let Python listen on this computer."
    )
    return "stop", f"A test notebook failed ({run.status}): {run.message}\n{way}"


def keys() -> Finding:
    """The names of the variables that hold a model's key. The keys are never shown."""
    held = [name for name in USUAL_VARIABLES.values() if os.environ.get(name, "").strip()]
    return "ok", f"Set: {', '.join(held)}." if held else "None is set. Only hosted models need one."


CHECKS = (python, git, packages, extras, ocr, kernel, keys)


# The study

LEAST_FREE, AMPLE_FREE = 100 * 10**6, 2 * 10**9


class _StudyChecks:
    """The checks of one study. Each public method is one, and gives it its name."""

    def __init__(self, root: Path) -> None:
        self._root, self._git = root, Git(root)

    def checks(self) -> list[Check]:
        """Run every check that the earlier ones leave possible."""
        found = examined([self.format])
        # The files of another format cannot be read.
        if found[0].status == "ok":
            found += examined([self.ledger, self.runner, self.step])
        if ("ledger", "ok") in [(one.name, one.status) for one in found]:
            found += examined([self.freeze, self.history, self.edits, self.drafts, self.orders])
            found += examined([self.questions, self.sources, self.versions, self.models])
            found += examined([self.remote])
        self._git.close()
        return found + examined([self.disk])

    @cached_property
    def _ledger(self) -> Ledger:
        return history.open_ledger(self._git)

    def _held(self, lock: str) -> bool:
        if (path := self._root / layout.STATE / lock).exists():
            try:
                with FileLock(path, timeout=0):
                    pass
            except Timeout:
                return True
        return False

    def format(self) -> Finding:
        """Whether this release reads the study's format."""
        check_format((self._root / layout.MARKER).read_bytes())
        return "ok", f"Format {layout.FORMAT}, which this release reads."

    def ledger(self) -> Finding:
        """Whether the last accepted commit can be read."""
        try:
            ledger = self._ledger
            size = f"{len(ledger.panel.cities):,} cities, {len(ledger.registry.indicators):,}"
            last = ledger.journal[-1]
        except Exception as error:
            way = (
                "If `git fsck` finds damage, clone the study into a new folder from its remote or "
                "a backup. Keep this one, for your own files and the sources that are outside git."
            )
            return "stop", f"It cannot be read. {error}\n{way}"
        return "ok", (
            f"{size} indicators, up to lot {last.lot} of {last.at}.\n"
            "Its values are checked by `terriscan verify`, not here."
        )

    def runner(self) -> Finding:
        """Whether a `terriscan run` is at work."""
        if not self._held("run.lock"):
            return "ok", "No run is at work."
        beat = "It has no heartbeat yet."
        with suppress(OSError, ValueError, LookupError, TypeError):
            last = json.loads((self._root / layout.STATE / "heartbeat.json").read_bytes())
            beat = "Its last heartbeat: lot {lot}, {phase}, at {at}, process {pid}.".format(**last)
        return "warning", f"A run is at work. {beat}\nWait for it, or run `terriscan stop`."

    def step(self) -> Finding:
        """Whether a lot was left half written."""
        if self._held("write.lock"):
            return "ok", "A command is writing the study now."
        if (self._root / history.PENDING).exists():
            return "warning", "A lot was cut short. `terriscan run` finishes or discards it."
        if (self._git.folder / "index.lock").exists():
            return "stop", "git holds .git/index.lock. If no git is running, delete that file."
        return "ok", "No lot is half written."

    def freeze(self) -> Finding:
        """Whether a failed verification has frozen the study."""
        return ("stop", frozen_message(self._ledger)) if self._ledger.frozen else ("ok", "None.")

    @cached_property
    def _trouble(self) -> tuple[str | None, list[str]] | None:
        return None if (self._root / history.PENDING).exists() else history.trouble(self._git)

    def history(self) -> Finding:
        """Whether the git history was rewritten, or the ledger changed by a commit by hand."""
        if self._trouble is None:
            return "warning", "Not checked. Ask again once the lot in hand is finished."
        problem = self._trouble[0]
        return ("stop", problem) if problem else ("ok", "No foreign commit, and none rewritten.")

    def edits(self) -> Finding:
        """Whether a ledger file was edited in the working folder."""
        if self._trouble is None:
            return "warning", "Not checked. Ask again once the lot in hand is finished."
        paths = self._trouble[1]
        return ("stop", edited_message(paths)) if paths else ("ok", "No ledger file was edited.")

    def drafts(self) -> Finding:
        """Whether edits wait for `adopt`."""
        if edits := _first_few(adopt.unadopted(self._root, self._ledger), "\n"):
            way = (
                "Put your edits into effect with `terriscan adopt`. Until then they change nothing."
            )
            return "warning", f"{edits}\n{way}"
        return "ok", "All are adopted."

    def orders(self) -> Finding:
        """Whether the orders written in data/orders can be read."""
        from terriscan_lib.lots import planner

        works, problems = planner.pending(Matrix(self._ledger), self._root)
        if problems:
            return "warning", _first_few(problems, "\n") + "\nMend or remove these files."
        return "ok", f"Written, and not yet carried out: {len(works)}."

    def questions(self) -> Finding:
        """Whether questions wait in the inbox."""
        if asked := [question.id for question in self._ledger.open_questions]:
            return "warning", f"Open: {_first_few(asked)}. See `terriscan inbox`."
        return "ok", "None is open."

    def sources(self) -> Finding:
        """Whether the large sources, which git does not hold, are present and of their size."""
        large = [one for one in self._ledger.sources.active if not one.in_git]
        files = {one: self._root / layout.parent(one) for one in large}
        absent = [one for one, file in files.items() if not file.is_file()]
        cut = [one for one in large if one not in absent and files[one].stat().st_size != one.size]
        if cut:
            return "stop", (
                f"Changed in size: {_first_few(one.file for one in cut)}. `terriscan thaw "
                "--restore --reason TEXT` sets them aside; then add the originals again."
            )
        if absent:
            return "warning", (
                f"This copy lacks {_first_few(one.file for one in absent)}. It still verifies. To "
                "use them, give them to `terriscan source add` again, or run `terriscan fetch`."
            )
        return "ok", f"Sources outside git, all present: {len(large)}."

    def versions(self) -> Finding:
        """Whether values were measured under other versions of the packages."""
        from terriscan_lib.gates import recalculation

        ledger, now = self._ledger, recalculation.packages()
        lots = [e.lot for e in ledger.journal if (e.action, e.outcome) == ("measure", "accepted")]
        other: dict[str, list[str]] = defaultdict(list)
        for lot in lots:
            execution = ledger.record(lot).execution
            for name, then in execution.packages.items() if execution else ():
                if now.get(name, then) != then:
                    other[f"{name} {then} is now {now[name]}"].append(lot)
        if other:
            lines = [f"{change} (lots {_first_few(used)})" for change, used in other.items()]
            way = "If `terriscan verify` reports drift, install those versions to check it."
            return "warning", "\n".join([*lines, way])
        return "ok", f"Measuring lots, all under today's packages: {len(lots)}."

    def models(self) -> Finding:
        """Whether each configured model has its key."""
        try:
            models = drafts.read(Settings, self._root, drafts.SETTINGS).models
        except BadInput as error:
            return "warning", f"{error}\nHunts and models wait until you mend it."
        lines, lacking = [], False
        for role, model in models.items():
            try:
                key = "its key is set" if Key(model).secret else "it needs no key"
            except BadInput as error:
                key, lacking = str(error), True
            lines.append(f"{role}, {model.provider}: {key}")
        return "warning" if lacking else "ok", "\n".join(lines) or "None is configured."

    def remote(self) -> Finding:
        """Whether the git remote has every commit."""
        # Names only: an address may hold a token.
        if not (name := remote.name(self._git)):
            return "ok", "None is set, so nothing is pushed."
        if count := int(self._git.run("rev-list", "--count", "HEAD", "--not", f"--remotes={name}")):
            return "warning", f"Commits that {name} lacks: {count}. Run `terriscan sync`."
        branch = self._git.ask("symbolic-ref", "--short", "HEAD")
        if int(self._git.ask("rev-list", "--count", f"HEAD..refs/remotes/{name}/{branch}") or 0):
            return "warning", f"{name} has commits that this copy lacks. Run `terriscan sync`."
        return "ok", f"{name} had every commit when it was last reached."

    def disk(self) -> Finding:
        """Whether the folder can be written, and has room."""
        if not os.access(self._root, os.W_OK):
            return "stop", "The folder is read-only. Copy the study to one that you can write."
        free = shutil.disk_usage(self._root).free
        if free < AMPLE_FREE:
            way = f"Make room; {layout.REPORT} can be deleted and written again."
            return (
                "stop" if free < LEAST_FREE else "warning",
                f"{free / 1e6:,.0f} MB are free. {way}",
            )
        return "ok", f"{free / 1e9:,.0f} GB are free."
