"""The code that a simulated model writes. It knows every argument beforehand, which a real one has to work out."""

from collections.abc import Sequence

from evalkit.cases.signatures import function_names, parameter_names
from evalkit.json_values import Json

_OPENING = """\
import asyncio

async def settled(call):
    try:
        return await call
    except RuntimeError as error:
        return str(error)

"""


def python_for(levels: Sequence[Sequence[tuple[str, Json]]], tools: Sequence[str]) -> str:
    functions = function_names(tools)

    def call(tool: str, arguments: Json) -> str:
        spelled = parameter_names(arguments)
        listing = ", ".join(f"{spelled[name]}={value!r}" for name, value in arguments.items())
        return f"settled({functions.get(tool, tool)}({listing}))"

    lines = (f"print(await asyncio.gather({', '.join(call(*each) for each in level)}))" for level in levels)
    return _OPENING + "\n".join(lines)
