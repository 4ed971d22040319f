"""An indicator's formula: arithmetic over named raw values, which can run no other code."""

import ast
import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from simpleeval import SimpleEval

MAX_LENGTH = 500
MAX_DEPTH = 100
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ln": math.log,
    "sqrt": math.sqrt,
    "abs": abs,
    "min": min,
    "max": max,
}
# One year, so that a compound rate can be written with the right dimension.
CONSTANTS = {"year": 1.0}
OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: lambda a, b: a + b,
    ast.Sub: lambda a, b: a - b,
    ast.Mult: lambda a, b: a * b,
    ast.Div: lambda a, b: a / b,
    # The float overflows at once, where a tower of integer powers would run for hours.
    ast.Pow: lambda a, b: (1.0 * a) ** b,
    ast.USub: lambda a: -a,
}
_SYNTAX = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.Name, ast.Load, *OPERATORS)


@cache
def _parse(formula: str) -> ast.Expression:
    if len(formula) > MAX_LENGTH:
        raise ValueError(f"a formula may have {MAX_LENGTH} characters at most")
    try:
        tree = ast.parse(formula.strip(), mode="eval")
    except (SyntaxError, ValueError):
        raise ValueError(f"cannot read the formula {formula!r}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            allowed = isinstance(node.func, ast.Name) and node.func.id in FUNCTIONS
        elif isinstance(node, ast.Constant):
            allowed = type(node.value) in (int, float) and node.value != math.inf
        else:
            allowed = isinstance(node, _SYNTAX)
        if not allowed:
            raise ValueError(
                f"the formula {formula!r} may use only numbers, names, + - * / ** "
                f"and {', '.join(FUNCTIONS)}"
            )
    level: list[ast.AST] = [tree.body]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if any(isinstance(node, ast.expr) for node in level):
        raise ValueError(f"a formula may be nested {MAX_DEPTH} levels deep at most")
    return tree


@cache
def names(formula: str) -> frozenset[str]:
    """The raw values that a formula reads. Raises ValueError if it is not plain arithmetic."""
    used = {node.id for node in ast.walk(_parse(formula)) if isinstance(node, ast.Name)}
    return frozenset(used - FUNCTIONS.keys() - CONSTANTS.keys())


def _finite(operation: Callable[..., Any]) -> Callable[..., float]:
    """Make an operation raise on overflow, which a later step could turn back into a number."""

    def step(*operands: float) -> float:
        if not math.isfinite(result := float(operation(*operands))):
            raise OverflowError
        return result

    return step


_STRICT = {kind: _finite(operation) for kind, operation in OPERATORS.items()}


def apply(
    formula: str,
    values: Mapping[str, Any],
    functions: Mapping[str, Callable[..., Any]],
    operators: Mapping[type[ast.AST], Callable[..., Any]] = OPERATORS,
) -> Any:
    """Run a formula over any kind of number, such as quantities with units."""
    engine = SimpleEval(operators=dict(operators), functions=dict(functions), names=dict(values))
    return engine.eval(formula, previously_parsed=_parse(formula).body)


def evaluate(formula: str, values: Mapping[str, float]) -> float:
    """The formula's value for these raw values. Raises ArithmeticError if it has none, as 0 / 0."""
    try:
        result = float(apply(formula, {**values, **CONSTANTS}, FUNCTIONS, _STRICT))
    except (ArithmeticError, TypeError, ValueError):
        result = math.nan
    if not math.isfinite(result):
        shown = ", ".join(f"{name} = {values[name]:g}" for name in sorted(names(formula)))
        raise ArithmeticError(f"{formula} has no value where {shown}")
    return result


def agree(first: float, second: float) -> bool:
    """Whether two computations of one number agree to a millionth, which allows for the machine."""
    return math.isclose(first, second, rel_tol=1e-6, abs_tol=1e-9)
