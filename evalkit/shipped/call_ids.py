"""The id of a call that stands in for part of a batch. It holds what is needed to write that batch again.

    call_AbC123_ek057f3x0    the model's own id; `ek`, its form and a check; `x` and the call's number

That fits OpenAI's 40 characters, so a conversation can go on without the fix. Where a server holds the history, the
tool's name follows. Where the batch cannot be written again from its calls, `z` and the whole message follow.
"""

import base64
import hashlib
import itertools
import json
import re
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

from evalkit.json_values import Json
from evalkit.messages import ToolUse
from evalkit.rewriting.batch import BATCH_TOOL
from evalkit.rewriting.lists import SUFFIX

_ID = re.compile(
    r"(?P<stem>(?P<own>.*?)_ek(?P<form>[0-9a-f]{2})[0-9a-f]{3,12})(?P<kind>[xz])\d+(?:_(?P<rest>.*))?", re.DOTALL
)
_UNIQUE_FROM, _MOST_CARRIED = 20, 2**22  # characters of a model's own id; bytes
_COMPACT, _SPACED = (",", ":"), (", ", ": ")


class Form(NamedTuple):
    """One of the ways in which models write a batch."""

    is_escaped: bool
    has_the_name_last: bool
    inner: tuple[str, str]  # separators
    outer: tuple[str, str]
    kind: str

    def written(self, own_id: str | None, uses: list[ToolUse], *, as_text: bool) -> ToolUse:
        def text(value: Any, separators: tuple[str, str]) -> str:
            return json.dumps(value, separators=separators, ensure_ascii=self.is_escaped)

        def invocation(use: ToolUse) -> Json:
            arguments = {"arguments": text(use.arguments, self.inner) if self.kind == "batch" else use.arguments}
            return arguments | {"name": use.name} if self.has_the_name_last else {"name": use.name} | arguments

        name, value = BATCH_TOOL, {"invocations": list(map(invocation, uses))}
        if self.kind == "list":
            name, value = f"{uses[0].name}{SUFFIX}", {"items": [use.arguments for use in uses]}
        return ToolUse(own_id, name, text(value, self.outer) if as_text else value)


# An id holds a position in this list, so add only to its end.
FORMS = [
    Form(*each)
    for each in itertools.product(
        (False, True), (False, True), (_COMPACT, _SPACED), (_COMPACT, _SPACED), ("batch", "batch-object", "list")
    )
]


@dataclass(frozen=True)
class CallId:
    """One that has been read."""

    stem: str  # the same for all the calls of a batch
    own: str | None
    form: Form
    tool: str | None
    packed: str | None

    @property
    def carried(self) -> Json:
        packed = base64.urlsafe_b64decode(f"{self.packed}==")
        return dict(json.loads(zlib.decompressobj().decompress(packed, _MOST_CARRIED)))


def read_id(text: str | None) -> CallId | None:
    """None for an id of the model's own."""
    if not (text and "_ek" in text and (found := _ID.fullmatch(text))) or int(found["form"], 16) >= len(FORMS):
        return None
    tool, packed = (found["rest"], None) if found["kind"] == "x" else (None, found["rest"])
    return CallId(found["stem"], found["own"] or None, FORMS[int(found["form"], 16)], tool, packed)


def stem_for(own: str | None, form: int, seed: Any) -> str:
    check = hashlib.sha256(json.dumps(seed).encode()).hexdigest()
    return f"{own or ''}_ek{form:02x}{check[: 3 if len(own or '') >= _UNIQUE_FROM else 12]}"


def plain_id(stem: str, number: int, tool: str | None) -> str:
    return f"{stem}x{number}_{tool}" if tool else f"{stem}x{number}"


def id_that_carries(stem: str, value: Json) -> str:
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(value).encode()))
    return f"{stem}z0_{packed.decode().rstrip('=')}"
