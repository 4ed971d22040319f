"""The state of one study, read without the writer, so that nothing is repaired on the way."""

import json
import os
import shutil
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from terriscan_lib.agents.keys import Key
from terriscan_lib.doctor.checks import Check, Finding, examined, some
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Settings
from terriscan_lib.store import drafts, history, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import Ledger, check_format
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import edited_message, frozen_message

LEAST_FREE, AMPLE_FREE = 100 * 10**6, 2 * 10**9


class Examination:
    def __init__(self, root: Path) -> None:
        self._root, self._git = root, Git(root)

    def checks(self) -> list[Check]:
        found = examined([self.format])
        # What another format means by its files is not known.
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
        check_format((self._root / layout.MARKER).read_bytes())
        return "ok", f"Format {layout.FORMAT}, which this release reads."

    def ledger(self) -> Finding:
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
        if not self._held("run.lock"):
            return "ok", "No run is at work."
        beat = "It has no heartbeat yet."
        with suppress(OSError, ValueError, LookupError, TypeError):
            last = json.loads((self._root / layout.STATE / "heartbeat.json").read_bytes())
            beat = "Its last heartbeat: lot {lot}, {phase}, at {at}, process {pid}.".format(**last)
        return "warning", f"A run is at work. {beat}\nWait for it, or run `terriscan stop`."

    def step(self) -> Finding:
        if self._held("write.lock"):
            return "ok", "A command is writing the study now."
        if (self._root / history.PENDING).exists():
            return "warning", "A lot was cut short. `terriscan run` finishes or discards it."
        if (self._git.folder / "index.lock").exists():
            return "stop", "git holds .git/index.lock. If no git is running, delete that file."
        return "ok", "No lot is half written."

    def freeze(self) -> Finding:
        return ("stop", frozen_message(self._ledger)) if self._ledger.frozen else ("ok", "None.")

    @cached_property
    def _trouble(self) -> tuple[str | None, list[str]] | None:
        return None if (self._root / history.PENDING).exists() else history.trouble(self._git)

    def history(self) -> Finding:
        if self._trouble is None:
            return "warning", "Not checked. Ask again once the lot in hand is finished."
        problem = self._trouble[0]
        return ("stop", problem) if problem else ("ok", "No foreign commit, and none rewritten.")

    def edits(self) -> Finding:
        if self._trouble is None:
            return "warning", "Not checked. Ask again once the lot in hand is finished."
        paths = self._trouble[1]
        return ("stop", edited_message(paths)) if paths else ("ok", "No ledger file was edited.")

    def drafts(self) -> Finding:
        from terriscan_lib.lots import adoption

        if edits := some(adoption.unadopted(self._root, self._ledger), "\n"):
            way = (
                "Put your edits into effect with `terriscan adopt`. Until then they change nothing."
            )
            return "warning", f"{edits}\n{way}"
        return "ok", "All are adopted."

    def orders(self) -> Finding:
        from terriscan_lib.lots import requests

        works, problems = requests.pending(Matrix(self._ledger), self._root)
        if problems:
            return "warning", some(problems, "\n") + "\nMend or remove these files."
        return "ok", f"Written, and not yet carried out: {len(works)}."

    def questions(self) -> Finding:
        if asked := [question.id for question in self._ledger.open_questions]:
            return "warning", f"Open: {some(asked)}. See `terriscan inbox`."
        return "ok", "None is open."

    def sources(self) -> Finding:
        large = [one for one in self._ledger.sources.active if not one.in_git]
        files = {one: self._root / layout.parent(one) for one in large}
        absent = [one for one, file in files.items() if not file.is_file()]
        cut = [one for one in large if one not in absent and files[one].stat().st_size != one.size]
        if cut:
            return "stop", (
                f"Changed in size: {some(one.file for one in cut)}. `terriscan thaw --restore "
                "--reason TEXT` sets them aside; then add the originals again."
            )
        if absent:
            return "warning", (
                f"This copy lacks {some(one.file for one in absent)}. It still verifies. To "
                "use them, give them to `terriscan source add` again, or run `terriscan fetch`."
            )
        return "ok", f"Sources outside git, all present: {len(large)}."

    def versions(self) -> Finding:
        from terriscan_lib.gates.recalculation import packages

        ledger, now = self._ledger, packages()
        lots = [e.lot for e in ledger.journal if (e.action, e.outcome) == ("measure", "accepted")]
        other: dict[str, list[str]] = defaultdict(list)
        for lot in lots:
            execution = ledger.record(lot).execution
            for name, then in execution.packages.items() if execution else ():
                if now.get(name, then) != then:
                    other[f"{name} {then} is now {now[name]}"].append(lot)
        if other:
            lines = [f"{change} (lots {some(used)})" for change, used in other.items()]
            way = "If `terriscan verify` reports drift, install those versions to check it."
            return "warning", "\n".join([*lines, way])
        return "ok", f"Measuring lots, all under today's packages: {len(lots)}."

    def models(self) -> Finding:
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
        # Names only: an address may hold a token.
        if not (names := self._git.run("remote").split()):
            return "ok", "None is set, so nothing is pushed."
        name = "origin" if "origin" in names else names[0]
        if count := int(self._git.run("rev-list", "--count", "HEAD", "--not", f"--remotes={name}")):
            return "warning", f"Commits that {name} lacks: {count}. Run `git push {name} HEAD`."
        return "ok", f"{name} had every commit when it was last reached."

    def disk(self) -> Finding:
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
