"""List tools: beside each look-up, a twin that takes a list of its arguments."""

from typing import Any

from evalkit.effects.deciding import has_side_effects
from evalkit.effects.names import sounds_like_a_look_up
from evalkit.json_values import Json
from evalkit.messages import ToolOffer
from evalkit.protocols.portable import portable
from evalkit.rewriting.calls import CallReader, entries_of
from evalkit.rewriting.technique import Technique
from evalkit.trial import Block, Call, read_block

NO_LOOK_UPS = "A list tool is offered only beside a look-up: give those `side_effects: false`."
SUFFIX = "_many"
LIST_DESCRIPTION = "Call {tool} once for each item, and get the results as a list"
_SHAPE = 'The valid shape is {"items": [{"x": 1}, {"x": 2}]}, where each item is the arguments of one call.'
_LONGEST_NAME = 64
_SHARED = ("$defs", "definitions")


def _list_of(offer: ToolOffer) -> Json:
    """Shared definitions stay at the root, which is where vendors look for them."""
    moved = _with_references_moved(offer.parameters)
    item = {key: value for key, value in moved.items() if key not in (*_SHARED, "$schema", "$id")}
    items = {"type": "array", "description": f"The arguments of each call to {offer.name}", "items": item}
    schema = {"type": "object", "properties": {"items": items}, "required": ["items"]}
    closed = {} if offer.strict is False else {"additionalProperties": False}
    return portable(schema | closed | {key: moved[key] for key in _SHARED if key in moved})


def _with_references_moved(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_with_references_moved, schema))
    if not isinstance(schema, dict):
        return schema
    moved = {key: _with_references_moved(value) for key, value in schema.items()}
    root, *path = str(moved.get("$ref")).split("/")
    if root == "#" and not (path and path[0] in _SHARED):
        moved["$ref"] = "/".join(["#/properties/items/items", *path])
    return moved


def _is_someone_elses(block: Block) -> bool:
    match block.arguments:
        case {"items": [*items], **others} if items and not others and block.name.endswith(SUFFIX):
            return all(isinstance(item, dict) for item in items) and sounds_like_a_look_up(block.name)
    return False


class Lists(Technique):
    """Offers the twins, and unwraps them."""

    key = "list_tools"
    noun = "a list tool"
    gist = "offers a version of each look-up that takes a list"
    only_adds_tools = True

    def offer(self, offers: list[ToolOffer]) -> list[ToolOffer]:
        taken = {offer.name for offer in offers}
        twins = [
            ToolOffer(name, self._description_for(offer.name), _list_of(offer), offer.strict)
            for offer in offers
            if not has_side_effects(offer.name, declared=offer.side_effects)
            if (name := offer.name + SUFFIX) not in taken and len(name) <= _LONGEST_NAME
        ]
        return [*offers, *twins]

    def has_added(self, name: str, description: str) -> bool:
        return name.endswith(SUFFIX) and description == self._description_for(name.removesuffix(SUFFIX))

    def _description_for(self, tool: str) -> str:
        return str((self.wording or {})["description"]).replace("{tool}", tool)

    def describe(self) -> str:
        return f"NAME{SUFFIX} beside each look-up (“{self._description_for('NAME')}”)"

    def calls_in(self, block: Block, reader: CallReader) -> list[Call] | None:
        name, repairs = reader.resolve(block.name, also=reader.added)
        is_on_offer = bool(self.wording) and name in reader.added
        if not (is_on_offer or (reader.tools is None and _is_someone_elses(block))):
            return None
        items, more = entries_of((block.arguments or {}).get("items"), "items")
        if not items:
            block.error = f"The call holds no list of items. {_SHAPE}"
            return []
        calls = []
        for number, item in enumerate(items, 1):
            own = [*block.repairs, *repairs, *more, *(["arguments_as_string"] if isinstance(item, str) else [])]
            calls.append(call := reader.inner_call(block, number, read_block(name.removesuffix(SUFFIX), item), own))
            call.error = call.error and f"{call.error} {_SHAPE}"
        return calls
