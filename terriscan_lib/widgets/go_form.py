"""The form that gives a GO: a person's permission for a live run."""

import re
from typing import Any

import ipywidgets as w

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import HUNT
from terriscan_lib.study import Study
from terriscan_lib.widgets.elements import aside, field, notice, reveal, row
from terriscan_lib.widgets.screen import Screen


def _undated(plan: str) -> str:
    """A plan without its expiry, which runs from the moment of the GO and so always differs."""
    return re.sub(r"until \d{4}-\S+", "", plan, count=1)


class GoForm(Screen):
    """A form that shows the plan of a live hunt or a night's work, and then gives its GO.

    The GO is the recorded permission to use the web or a model. The form starts no run.

    Args:
        study: The study to authorise.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        matrix, self._shown = self._matrix, ""
        cities = [(city.name, code) for code, city in matrix.cities.items()]
        hunted = [(e.label, code) for code, e in matrix.indicators.items() if e.method == HUNT]
        self._terms = {
            "city": field(w.SelectMultiple, "Cities", "320px", options=cities),
            "indicator": field(w.SelectMultiple, "Indicators", "460px", options=hunted),
            "web": field(w.Checkbox, "Search the web", indent=False),
            "model": field(w.Checkbox, "Call a model", indent=False),
            "night": field(w.Checkbox, "A night's work by the agents", indent=False),
            "standing": field(w.Checkbox, "Also for each daily hunt", indent=False),
            "pages": field(w.IntText, "Pages", "130px", value=200),
            "calls": field(w.IntText, "Model calls", "160px", value=200),
            "cost": field(w.Text, "Cost", "150px", placeholder="no limit"),
            "hours": field(w.FloatText, "Hours", "130px", value=24),
        }
        self._plan = w.HTML()
        self._give = self._status.writing_button(
            "Give the GO", "Recording the GO", self._go, "primary"
        )
        controls = list(self._terms.values())
        self._lay_out(
            row(*controls[:2]),
            w.HTML(aside("With nothing selected, the GO covers every city or indicator.")),
            row(*controls[2:6]),
            row(*controls[6:], self._status.button("Show the plan", "Planning", self._show)),
            self._plan,
            row(self._give),
            self._status.view,
        )
        self._watch(controls, "Clearing the plan", self._forget)

    def _asked(self) -> dict[str, Any]:
        asked = {name: control.value for name, control in self._terms.items()}
        if not (asked["web"] or asked["model"] or asked["night"]):
            raise BadInput("Tick what the GO allows: the web, a model or a night's work.")
        return asked | {"cost": asked["cost"].strip() or None}

    def _forget(self) -> None:
        self._shown = self._plan.value = ""
        reveal(self._give, False)

    def _show(self) -> None:
        self._forget()
        self._shown = "\n".join(self._study.go(confirm=lambda _: False, **self._asked())["plan"])
        self._plan.value = notice(self._shown) + aside("Its hours run from when you give it.")
        reveal(self._give, True)

    def _go(self) -> None:
        shown = _undated(self._shown)
        self._forget()
        reply = self._study.go(confirm=lambda plan: _undated(plan) == shown, **self._asked())
        if not reply.ok:
            raise BadInput("No GO was given: this is not the plan that you saw. Show it again.")
        self._status.say(f"{reply} `terriscan run --live` uses it.")
