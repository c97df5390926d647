"""Decides which call owns each tool-call fragment of a Chat Completions stream.

Compatible hosts leave out indexes, reuse them, and repeat or renew ids and names. Whether the open call's JSON is
already whole settles most of that. What it cannot settle is reported, not guessed.
"""

from dataclasses import dataclass, field

from evalkit.json_values import Json, parse_json
from evalkit.text import as_text


@dataclass
class StreamedCall:
    """A call whose pieces are still arriving."""

    index: int | None
    id: str | None = None
    name: str = ""
    arguments: str = ""
    whole: bool = False
    ready_s: float | None = None
    extras: Json = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)


class CallFragments:
    """The calls of one streamed message."""

    def __init__(self) -> None:
        self._calls: list[StreamedCall] = []
        self.ambiguous = False

    def in_order(self) -> list[StreamedCall]:
        if any(call.index is None for call in self._calls):
            return self._calls
        return sorted(self._calls, key=lambda call: call.index or 0)

    def add(self, fragment: Json) -> StreamedCall | None:
        """Returns the call, if this fragment made it whole."""
        function = fragment.get("function") or {}
        index, call_id, name = fragment.get("index"), fragment.get("id"), function.get("name") or ""
        piece = "" if function.get("arguments") is None else as_text(function["arguments"])
        extras = {key: value for key, value in fragment.items() if key not in _KNOWN and value}
        if not (call_id or name or piece or extras):
            return None
        call = self._owner(index, call_id, name, piece)
        if call is None or _starts_another(call, call_id, name, piece):
            call = self._start(index, name, after=call)
        elif name and name != call.name:
            call.name += name
        elif name and "repeated_name" not in call.repairs:
            call.repairs.append("repeated_name")
        if not call.id and call_id is not None:
            call.id = call_id
        call.extras |= extras
        if not piece:
            return None
        call.arguments += piece
        was_whole, call.whole = call.whole, _is_whole(call.arguments)
        return call if call.whole and not was_whole else None

    def _owner(self, index: int | None, call_id: str | None, name: str, piece: str) -> StreamedCall | None:
        rivals = self._calls if index is None else [call for call in self._calls if call.index == index]
        if not rivals:
            return None
        if call_id:
            if same_id := [call for call in rivals if call.id == call_id]:
                return same_id[-1]
            if name and index is None and rivals[-1].id:
                return None
        unfinished = [call for call in rivals if not call.whole]
        if name or not unfinished:
            return rivals[-1]
        # A call with no arguments yet may be finished, so it competes only for the start of an object.
        begun = [call for call in unfinished if call.arguments]
        if index is None and piece:
            opens = piece.lstrip().startswith("{")
            self.ambiguous |= len(unfinished if opens else begun) > 1
        else:
            self.ambiguous |= bool(piece) and len(begun) > 1
        return begun[-1] if begun and index is None else unfinished[-1] if index is None else rivals[-1]

    def _start(self, index: int | None, name: str, after: StreamedCall | None) -> StreamedCall:
        call = StreamedCall(index, name=name or (after.name if after else ""))
        if after and index is not None:
            call.repairs.append("shared_index")
        self._calls.append(call)
        return call


_KNOWN = frozenset(("index", "id", "type", "function"))


def _starts_another(call: StreamedCall, call_id: str | None, name: str, piece: str) -> bool:
    new_id = bool(call_id and call.id and call_id != call.id)
    new_name = bool(name and call.name and name != call.name)
    if call.whole:
        names_a_call = bool(name) or "repeated_name" in call.repairs
        return new_name or (new_id and bool(name)) or (names_a_call and piece.lstrip().startswith("{"))
    if new_name:
        return new_id or bool(call.arguments)  # otherwise it is the next piece of the name
    return new_id and bool(name) and not piece


def _is_whole(arguments: str) -> bool:
    if not arguments.rstrip().endswith(("}", "null")):
        return False
    try:
        parse_json(arguments)
    except ValueError:
        return False
    return True
