"""Plain functions offered to a model, and the record of their use."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, cast

from pydantic import JsonValue, TypeAdapter, validate_call
from pydantic_core import to_jsonable_python

from terriscan_lib.model.calls import ModelCall, ToolUse
from terriscan_lib.model.errors import TerriScanError

Tool = Callable[..., Any]
"""A function with typed parameters and a docstring, which returns text, JSON or a record."""


def describe_tool(tool: Tool) -> dict[str, JsonValue]:
    """A tool's name, docstring and parameters, as a call's record keeps them."""
    return {
        "name": tool.__name__,
        "description": inspect.getdoc(tool),
        "parameters": TypeAdapter(cast(Any, tool)).json_schema(),
    }


def use_tool(tool: Tool, arguments: dict[str, Any]) -> ToolUse:
    """Run a tool for a model. A TerriScanError goes back to the model as the result."""
    given = to_jsonable_python(arguments)
    try:
        result = to_jsonable_python(validate_call(tool)(**given), inf_nan_mode="strings")
    except TerriScanError as refusal:
        result = {"refused": str(refusal)}
    return ToolUse(tool=tool.__name__, arguments=given, result=result)


def tools_agree(tools: Sequence[Tool], call: ModelCall) -> bool:
    """Whether the tools still return what they returned in a stored call.

    If not, the study has changed, and the stored answer is about another state of it.
    """
    by_name = {tool.__name__: tool for tool in tools}
    return all(
        use_tool(by_name[earlier.tool], earlier.arguments) == earlier
        for try_ in call.tries
        for earlier in try_.tool_uses
    )
