"""What an agent printed in answer to each of its user's messages."""

import contextlib
import json
import math
import re
from collections.abc import Sequence

from evalkit.agents.external.main_conversation import turn_starts
from evalkit.store.cassette import AgentEnding
from evalkit.traces.observed import ObservedRequest
from evalkit.trial import Turn

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def take_what_was_printed(main: Sequence[ObservedRequest], turns: Sequence[Turn], ending: AgentEnding) -> None:
    """It is what follows a part's last request. Anything earlier was printed before the model had answered."""
    starts = [*turn_starts(main, turns), math.inf]
    for position, turn in enumerate(turns):
        if turn.stop == "end":
            text = "".join(text for at, text in ending.printed if starts[position] <= at < starts[position + 1])
            turn.printed = _as_it_is_read(text) or None


def _as_it_is_read(text: str) -> str:
    """Without colours, and with a JSON document's escapes undone."""
    text = _TERMINAL_CODE.sub("", text).strip()
    with contextlib.suppress(ValueError, RecursionError):
        if text.startswith(("{", "[", '"')):
            return json.dumps(json.loads(text), ensure_ascii=False).replace("\\n", "\n")
    return text
