"""Cuts a tool's result to a number of tokens. A cut result says so, and JSON stays JSON."""

from functools import lru_cache
from typing import Any

from evalkit.json_values import structured_if_it_is
from evalkit.text import BYTES_A_TOKEN, as_text

FEWEST_TOKENS = 50
_ROOM_FOR_A_NOTE = 48  # bytes


def cut(result: Any, tokens: int) -> Any:
    """Text gives text. The same result always gives the same cut, so that a cache still holds it."""
    room = tokens * BYTES_A_TOKEN
    if _size(result) <= room:
        return result
    if not isinstance(result, str):
        return _fitted(result, room)
    return _cut_whole_text(result, room)


@lru_cache(maxsize=128)  # every later request of its conversation brings it again
def _cut_whole_text(text: str, room: int) -> str:
    value = structured_if_it_is(text)
    return _cut_text(text, room) if isinstance(value, str) else as_text(_fitted(value, room))


def _size(value: Any) -> int:
    return len(as_text(value).encode(errors="replace"))


def _size_in_json(value: Any) -> int:
    return _size([value])  # whose brackets stand for its separator


def _cut_text(text: str, room: int) -> str:
    kept = text.encode(errors="replace")[: max(room - _ROOM_FOR_A_NOTE, 0)].decode(errors="ignore")
    return f"{kept} [cut: {len(text) - len(kept):,} more characters]"


def _fitted(value: Any, room: int) -> Any:
    if not isinstance(value, str | list | dict) or (size := _size_in_json(value) - 2) <= room:
        return value
    if isinstance(value, list):
        return _first_items(value, room)
    if isinstance(value, dict):
        return _shared_among_fields(value, room)
    shorter = _cut_text(value, room * _size(value) // size)
    while (excess := _size_in_json(shorter) - 2 - room) > 0 and not shorter.startswith(" [cut"):  # escapes take room
        shorter = _cut_text(value, _size(shorter) - max(excess, _ROOM_FOR_A_NOTE) // 2)
    return shorter


def _first_items(items: list[Any], room: int) -> list[Any]:
    kept, room = [], room - _ROOM_FOR_A_NOTE
    for item in items:
        if (size := _size_in_json(item)) > room:
            break
        kept.append(item)
        room -= size
    if not kept and room > _ROOM_FOR_A_NOTE:
        kept = [_fitted(items[0], room)]
    return [*kept, f"[cut: {len(items) - len(kept):,} more items]"] if len(kept) < len(items) else kept


def _shared_among_fields(fields: dict[str, Any], room: int) -> dict[str, Any]:
    """Small fields stay whole, since a total or a next page often comes last."""
    sizes = {name: _size_in_json(value) for name, value in fields.items()}
    left, shares = room - sum(map(_size_in_json, fields)), {}
    if left < sum(min(size, _ROOM_FOR_A_NOTE) for size in sizes.values()):
        return _first_fields(fields, room)
    for position, name in enumerate(sorted(fields, key=sizes.__getitem__)):
        shares[name] = min(sizes[name], max(left // (len(fields) - position), _ROOM_FOR_A_NOTE))
        left -= shares[name]
    return {name: _fitted(value, shares[name] - 2) for name, value in fields.items()}


def _first_fields(fields: dict[str, Any], room: int) -> dict[str, Any]:
    kept, room = {}, room - _ROOM_FOR_A_NOTE
    for name, value in fields.items():
        if (room := room - _size({name: value})) < 0:
            break
        kept[name] = value
    return kept | {"[cut]": f"{len(fields) - len(kept):,} more fields"}
