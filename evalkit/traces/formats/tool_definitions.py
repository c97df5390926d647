"""A list of tools in any vendor's form. It serves the conversations that recorded none."""

from collections.abc import Iterator
from typing import Any

from evalkit.protocols.definitions import definitions_in
from evalkit.traces.format import Entry, Format
from evalkit.traces.observed import Definitions

_SCHEMA_KEYS = {"parameters", "input_schema", "inputSchema", "functionDeclarations", "function_declarations"}


class ToolDefinitions(Format):
    """The list stands alone, or under `tools`."""

    name, order = "tools", 95

    @staticmethod
    def claims(value: Any) -> bool:
        items = value["tools"] if isinstance(value, dict) and value.keys() == {"tools"} else value
        return isinstance(items, list) and any(map(_is_one, items[:3]))

    @staticmethod
    def needs_its_array(value: Any) -> bool:
        return True

    def read(self, entry: Entry) -> Iterator[Definitions]:
        yield Definitions(definitions_in(entry.value))


def _is_one(item: Any) -> bool:
    return isinstance(item, dict) and (bool(item.keys() & _SCHEMA_KEYS) or _is_one(item.get("function")))


FORMAT = ToolDefinitions
