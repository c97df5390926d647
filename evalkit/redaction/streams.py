"""A model streams a few characters an event, so a secret shows only once the pieces are joined."""

import contextlib
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json
from evalkit.redaction.redactor import Mask
from evalkit.redaction.values import PLACEHOLDER

_DATA = re.compile(r"(?m)(?<=^data:)( ?\{.*\})")
_POSITIONS = ("index", "output_index", "content_index", "summary_index")
Place = tuple[Any, Any]  # an object or a list, and where in it a piece stands


def masked_response(body: str, mask: Mask) -> str:
    """A secret's placeholder stands whole in the event where it began."""
    masked = _masked_events(body, mask)
    return _without_logprobs(masked) if "logprobs" in body.lower() and masked != body else masked


def _without_logprobs(body: str) -> str:
    """They spell the text out again, a token at a time, and evalkit reads none."""

    def emptied(value: Json) -> Json:
        return value | {name: type(value[name])() for name in ("logprobs", "logprobsResult") if value.get(name)}

    def without(text: str) -> str:
        try:
            return json.dumps(json.loads(text, object_hook=emptied), separators=(",", ":"))
        except (ValueError, RecursionError):
            return text

    is_whole = body.lstrip().startswith(("{", "["))
    return without(body) if is_whole else _DATA.sub(lambda event: f" {without(event[0])}", body)


def _masked_events(body: str, mask: Mask) -> str:
    is_a_list = body.lstrip().startswith("[")  # as Gemini streams unless it is asked for events
    parts = ["", body, ""] if is_a_list else _DATA.split(body)
    events: dict[int, Any] = {}
    for number in range(1, len(parts), 2):
        with contextlib.suppress(ValueError, RecursionError):
            events[number] = json.loads(parts[number])
    texts: defaultdict[tuple[Any, ...], list[tuple[int, Place]]] = defaultdict(list)
    for number, event in events.items():
        for path, place in _strings(event):
            texts[path].append((number, place))
    for places in texts.values():
        pieces = [holder[key] for _, (holder, key) in places]
        if len(set(pieces)) > 1 and (masked := mask(joined := "".join(pieces))) != joined:
            for (number, (holder, key)), piece in zip(places, _cut_alike(masked, pieces), strict=True):
                if holder[key] != piece:
                    holder[key] = piece
                    parts[number] = " " + json.dumps(events[number], separators=(",", ":"))
    return mask("".join(parts))


def _strings(event: Any) -> Iterator[tuple[tuple[Any, ...], Place]]:
    """Pieces of one text have one path. Calls that stream side by side differ in their index."""
    unread: list[tuple[tuple[Any, ...], Any, Any]] = [((), [event], 0)]
    while unread:
        path, holder, key = unread.pop()
        value = holder[key]
        if isinstance(value, str):
            yield path, (holder, key)
        elif isinstance(value, dict):
            position = [str(value[name]) for name in _POSITIONS if name in value]
            unread += [((*path, *position, name), value, name) for name in value]
        elif isinstance(value, list):
            unread += [(path, value, number) for number in reversed(range(len(value)))]


def _cut_alike(masked: str, pieces: list[str]) -> list[str]:
    """Up to its first change the cuts stay where they were, and so do those after its last."""
    joined = "".join(pieces)
    holes = [each.span() for each in PLACEHOLDER.finditer(masked)] or [(0, len(masked))]
    start, end, shift = holes[0][0], holes[-1][1], len(masked) - len(joined)
    cuts = (cut if cut <= start else max(cut + shift, end) for cut in itertools.accumulate(map(len, pieces[:-1])))
    return [masked[a:b] for a, b in itertools.pairwise([0, *cuts, len(masked)])]
