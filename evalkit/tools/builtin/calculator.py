"""Arithmetic on a parsed expression. Nothing is ever passed to `eval`."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from evalkit.json_values import Json
from evalkit.tools.builtin.world import World
from evalkit.tools.errors import BadArguments, ToolFailed

_MAX_LENGTH = 500
_MAX_DIGITS = 300


def _power(base: float, exponent: float) -> Any:
    if abs(base) > 1 and exponent * math.log10(abs(base)) > _MAX_DIGITS:
        raise OverflowError
    return base**exponent


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sqrt": math.sqrt,
    "abs": abs,
    "round": lambda number, digits=0: round(float(number), digits),
    "min": min,
    "max": max,
}


def calculate(world: World, expression: str) -> Json:
    if len(expression) > _MAX_LENGTH:
        raise BadArguments(f"The expression is longer than {_MAX_LENGTH} characters.")
    plain = expression.replace("^", "**").replace("×", "*").replace("÷", "/").replace("−", "-").strip()
    try:
        value = _evaluate(ast.parse(plain, mode="eval").body)
        if not math.isfinite(value):
            raise OverflowError
    except ZeroDivisionError:
        raise ToolFailed("Division by zero is undefined.") from None
    except OverflowError:
        raise ToolFailed("The result is too large.") from None
    except (SyntaxError, ValueError, TypeError, KeyError, RecursionError, MemoryError):
        raise BadArguments("Use only real numbers, + - * / ** %, brackets, sqrt, abs, round, min and max.") from None
    if isinstance(value, float):
        value = float(f"{value:.14g}")
        value = int(value) if value.is_integer() and abs(value) < 1e14 else value
    return {"result": value}


def _evaluate(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return number
        case ast.BinOp(left, op, right):
            return _OPERATORS[type(op)](_evaluate(left), _evaluate(right))
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)](_evaluate(operand))
        case ast.Call(ast.Name(name), arguments, []):
            return _FUNCTIONS[name](*map(_evaluate, arguments))
    raise ValueError
