"""The next steps of the matrix browser: the cells of each, and the controls that take it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.indicators import HUNT
from terriscan_lib.study import Study
from terriscan_lib.widgets import steps
from terriscan_lib.widgets.elements import aside, columns, notice, reveal, row, table, tag
from terriscan_lib.widgets.envelopes import EnvelopeEditor
from terriscan_lib.widgets.inbox import Inbox
from terriscan_lib.widgets.screen import Screen, Status, without_flags
from terriscan_lib.widgets.source_forms import FetchForm, FileForm, SearchForm
from terriscan_lib.widgets.steps import Step, Task

_ADVICE = {
    "run": "These cells have all their inputs. A run measures every such cell of the study.",
    "decide": "Figures or leads were found for these cells, and wait for your judgement.",
    "search": "Name or upload censuses, yearbooks and budgets, as PDF, Word, workbook or CSV. "
    "They are searched offline for these cells, and you judge what is found.",
    "add": "A count is an upper limit, since a source may not cover every city.",
    "outline": "Grids and streets are measured within an outline.",
    "adopt": "Write the notebook that the registry names, and then adopt it. "
    "That puts all your edits into effect.",
    "retry": "Each cell says what stopped it. A run tries again by itself once an input changes.",
}


def _cells(tasks: Sequence[Task]) -> Markup:
    """A step's cells: a line for each indicator and reason, which names its cities."""
    cities: dict[tuple[str, str], list[str]] = {}
    for city, entry, why in tasks:
        cities.setdefault((entry.label, why), []).append(city.name)
    lines = [
        (label, tag("div", ", ".join(names)) + aside(without_flags(why)))
        for (label, why), names in cities.items()
    ]
    return tag("div", table(("Indicator", "Cities"), lines, "ts-tasks"), css="ts-scroll ts-short")


class StepDesk:
    """A list of steps. The chosen one shows its cells, and the controls that take it."""

    def __init__(self, study: Study, status: Status, redraw: Callable[[], None]) -> None:
        self._study, self._status, self._redraw = study, status, redraw
        self._steps: dict[Step, list[Task]] = {}
        self._list = w.Select(description="Next step", rows=11).add_class("ts-steps")
        self._cells, self._advice, self._screen = w.HTML(), w.HTML(), w.VBox()
        self._fetch = FetchForm(study, status, self._done)
        self._file = FileForm(study, status, self._done)
        self._search = SearchForm(study, status, self._done)
        write = partial(status.writing_button, style="primary")
        self._controls: dict[str, Any] = {
            "run": write("Run now", "Measuring", lambda: self._done(study.run())),
            "retry": write("Try again", "Measuring", lambda: self._done(study.run(retry=True))),
            "adopt": write("Adopt my edits", "Adopting", lambda: self._done(study.adopt())),
            "decide": status.button("Open the questions", "Reading the inbox", self._open_inbox),
            "outline": status.button("Open the editor", "Reading the city", self._open_editor),
            "search": self._search.view,
        }
        self._work = w.VBox(
            [
                columns(self._list, self._cells),
                self._advice,
                row(*self._controls.values()),
                self._fetch.view,
                self._file.view,
            ]
        )
        self._closed = w.HTML(notice("All these cells are closed.", "done"))
        self.view = w.VBox([self._closed, self._work, status.view, self._screen])
        status.watch([self._list], "Listing its cells", self._open)

    @property
    def _tasks(self) -> list[Task]:
        return self._steps.get(self._list.value, [])

    def show(self, found: dict[Step, list[Task]], *, any_cell: bool) -> None:
        """List these steps. The chosen one stays chosen if it is among them."""
        chosen, self._steps = self._list.value, found
        self._list.options = [
            (f"{step.title} ({len(own):,} {'cell' if len(own) == 1 else 'cells'})", step)
            for step, own in found.items()
        ]
        self._list.value = chosen if chosen in found else next(iter(found), None)
        reveal(self._closed, any_cell and not found)
        reveal(self._work, bool(found))
        self._open()

    def _open(self) -> None:
        self._screen.children = ()
        if (step := self._list.value) is None:
            return
        tasks = self._tasks
        self._cells.value, self._advice.value = _cells(tasks), aside(_ADVICE[step.action])
        for action, control in self._controls.items():
            reveal(control, action == step.action)
        cities = list(dict.fromkeys(task.city.code for task in tasks))
        # A failed cell mostly lacks another year or tile of a kind that it has already.
        needed = Counter(role for task in tasks for role in task.entry.needs).most_common()
        roles = [role for role, _ in needed if step == steps.RETRY or role == step.role]
        self._file.offer(roles)
        self._fetch.offer(roles, cities)
        # A measured cell waits for the figure of another indicator, so then all are searched.
        hunted = all(task.entry.method == HUNT for task in tasks)
        codes = list(dict.fromkeys(task.entry.code for task in tasks))
        self._search.scope = {"city": cities, "indicator": codes if hunted else ()}

    def _done(self, reply: Reply) -> None:
        """Show what an action did, and lead on to the step that it has opened."""
        taken = self._list.value
        self._redraw()
        onward = steps.DECIDE if taken == steps.SEARCH else steps.RUN
        if reply.ok and onward in self._steps and (taken != steps.SEARCH or reply["questions"]):
            self._list.value = onward
            self._open()
        self._status.report(reply)

    def _embed(self, screen: Screen) -> None:
        after = aside("When you are done here, press Refresh above to bring the steps up to date.")
        self._screen.children = [w.HTML(after), screen._view]

    def _open_inbox(self) -> None:
        self._embed(Inbox(self._study))

    def _open_editor(self) -> None:
        self._embed(EnvelopeEditor(self._study, self._tasks[0].city.code))
