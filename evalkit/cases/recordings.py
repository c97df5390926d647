"""The conversations that a draft was made from, and the results that they hold for a look-up."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from evalkit.cases.history import PastCall, PastMessage
from evalkit.effects.names import is_an_answer
from evalkit.json_values import Json
from evalkit.text import as_text

HasSideEffects = Callable[[str, Json | None], bool]


def key_of(tool: str, arguments: Json | None) -> str:
    """A null is an argument left out."""
    return json.dumps(
        [tool, {name: value for name, value in (arguments or {}).items() if value is not None}], sort_keys=True
    )


def answer_among(text: str, calls: Iterable[tuple[str, Json | None]]) -> str:
    """Frameworks may have the model give its answer as a call."""
    given = (as_text(value) for name, arguments in calls if is_an_answer(name) for value in (arguments or {}).values())
    return "\n".join([text, *given]).strip()


class Recording:
    """One conversation. Its parts count from 1, by its user's messages."""

    def __init__(self, messages: Sequence[PastMessage]) -> None:
        self.messages = list(messages)
        self.starts = [position for position, each in enumerate(messages) if each.user]
        self.by_key: defaultdict[str, list[tuple[int, PastCall]]] = defaultdict(list)  # each with its part
        for number in range(1, len(self.starts) + 1):
            for call in self.calls_of(number):
                self.by_key[key_of(call.tool, call.args)].append((number, call))

    def before(self, part: int) -> list[PastMessage]:
        return self.messages[: self.starts[part - 1]]

    def _replies_in(self, part: int) -> list[PastMessage]:
        return self.messages[self.starts[part - 1] + 1 : self.starts[part] if part < len(self.starts) else None]

    def calls_of(self, part: int) -> list[PastCall]:
        return [call for each in self._replies_in(part) for call in each.calls]

    def answer_of(self, part: int) -> str | None:
        """None if it made no call, or the recording ends before it answered."""
        if not self.calls_of(part):
            return None
        last = self._replies_in(part)[-1]
        return answer_among("" if last.calls else last.assistant or "", ((c.tool, c.args) for c in last.calls)) or None


@dataclass(frozen=True)
class LookUps:
    """What answers a look-up that is none of a case's steps."""

    recording: Recording
    first_part: int  # of the case, in its recording
    agreed: Mapping[str, PastCall]

    def result_for(self, tool: str, arguments: Json | None, part: int) -> PastCall | None:
        """Its own conversation's latest, or else its next, or else the one that all the others agree on."""
        own = self.recording.by_key.get(key := key_of(tool, arguments))
        if not own:
            return self.agreed.get(key)
        return next((call for number, call in reversed(own) if number < self.first_part + part), own[0][1])


def agreed_results(
    recordings: Iterable[Recording], others: Iterable[PastCall], has_side_effects: HasSideEffects
) -> dict[str, PastCall]:
    """A result that followed a side effect may show it, so it can only disagree."""
    agreed: dict[str, PastCall] = {}
    first: dict[str, PastCall] = {}
    disputed = set()
    for calls in (
        *([c for each in one.messages for c in each.calls] for one in recordings),
        *([each] for each in others),
    ):
        has_changed = False
        for call in calls:
            if has_side_effects(call.tool, call.args):
                has_changed |= not call.error
            elif call.error or call.returns is not None:
                if first.setdefault(key := key_of(call.tool, call.args), call).output != call.output:
                    disputed.add(key)
                if not has_changed:
                    agreed.setdefault(key, call)
    return {key: call for key, call in agreed.items() if key not in disputed}
