"""Puts Anthropic's `cache_control` marks on a request, in its own protocol or behind a gateway's."""

from typing import Any

from evalkit.json_values import Json

_MOST_MARKS = 4
_MARK = {"type": "ephemeral"}
_TAKE_A_MARK = ("text", "tool_result", "image", "document", "image_url")


def with_marks(body: Json) -> Json:
    """On the newest message, the system text, the end of the request before, and the tools, as far as there is room.

    A read looks back only 20 blocks, which many parallel calls can pass, so the request before is marked too.
    """
    messages, tools = list(body.get("messages") or ()), list(body.get("tools") or ())
    holders: list[Json] = [{"content": tools}, {"content": body.get("system")}, *messages]  # in the order of the prefix
    own = [(position, mark) for position, each in enumerate(holders) for mark in _marks_in(each)]
    if automatic := body.get("cache_control"):
        own.append((len(holders) - 1, automatic))
    # A longer lifetime may not come after a shorter one.
    earliest = max((position for position, mark in own if mark.get("ttl", "5m") != "5m"), default=-1) + 1
    roles = [each.get("role") for each in holders]
    system = max((n for n, role in enumerate(roles) if role in ("system", "developer")), default=1)
    before = max((n - 1 for n, role in enumerate(roles) if role == "assistant" and n > 2), default=system)
    room, taken = _MOST_MARKS - len(own), {position for position, _ in own}
    for position in dict.fromkeys((len(holders) - 1, system, before, 0)):
        is_free = room > 0 and position >= earliest and position not in taken
        if is_free and (content := _marked(holders[position].get("content"), is_of_tools=not position)):
            holders[position], room = holders[position] | {"content": content}, room - 1
    changed = {"tools": holders[0]["content"], "system": holders[1]["content"], "messages": holders[2:]}
    return body | {name: value for name, value in changed.items() if value}


def _marks_in(holder: Json) -> list[Json]:
    parts = holder.get("content")
    inner = (mark for part in parts for mark in _marks_in(part)) if isinstance(parts, list) else ()
    return [*inner, holder["cache_control"]] if holder.get("cache_control") else list(inner)


def _marked(content: Any, *, is_of_tools: bool) -> list[Json] | None:
    """None if nothing in it can carry a mark."""
    parts: list[Json] = [{"type": "text", "text": content}] if isinstance(content, str) else list(content or ())
    for position, part in reversed(list(enumerate(parts))):
        can_carry = part.get("type") in _TAKE_A_MARK and (part["type"] != "text" or part["text"].strip())
        if not part.get("defer_loading") if is_of_tools else can_carry:
            return [*parts[:position], part | {"cache_control": _MARK}, *parts[position + 1 :]]
    return None
