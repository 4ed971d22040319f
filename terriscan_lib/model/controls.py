"""The controls: the named checks that stand between a piece of work and the ledger."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Controls:
    """Applies every control. The engine calls each through this object, which its writer holds.

    Nothing here can switch a control off. To measure what one is worth, an audit gives the writer
    of a scratch study a subclass that can: see `audit.scratch`.
    """

    def apply(self, name: str, check: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Return what `check`, which is the control called `name`, makes of these arguments."""
        return check(*args, **kwargs)


ALL_CONTROLS = Controls()
