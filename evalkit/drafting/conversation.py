"""One audited conversation as a recording, and the cases that are drafted from it."""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evalkit.cases.history import PastMessage
from evalkit.cases.model import AS_RECORDED, KNOWN_GOOD, NOTHING_TO_CHECK
from evalkit.cases.recordings import Recording
from evalkit.drafting.steps import drafted_steps
from evalkit.effects.deciding import depends_on_its_command
from evalkit.json_values import Json
from evalkit.matching.told import REMEMBERED, RecordedAnswer
from evalkit.text import as_text
from evalkit.traces.trials import as_past
from evalkit.trial import DEFAULT_MAX_TURNS, Trial
from evalkit.waste.dependence import Link
from evalkit.waste.detector import kind_named

_SPARE_TURNS = 5


@dataclass
class Span:
    """One user message, and the turns that answer it."""

    prompt: str
    message: int  # its number in the recording
    turns: range
    has_calls: bool


@dataclass
class DraftedCase:
    """With what its tools and its system text are made from."""

    case: Json
    contexts: list[str]
    links: list[Link]
    ends_at: int  # the last user message of its recording that it needs


def spans_of(trial: Trial) -> list[Span]:
    """Those whose words were recorded."""
    assert trial.traced is not None
    spans, first, message = [], 1, sum("user" in past for past in trial.traced.history)
    for _, group in itertools.groupby(trial.turns, key=lambda turn: turn.part):
        turns = list(group)
        if (prompt := (trial.prompt if first == 1 else turns[0].user) or "").strip():
            has_calls = any(call.arguments is not None and call.name for turn in turns for call in turn.calls)
            spans.append(Span(prompt, message := message + 1, range(first, first + len(turns)), has_calls))
        first += len(turns)
    return spans


def recording_of(trial: Trial) -> list[Json]:
    """Results are text, which is far quicker to read than YAML."""
    assert trial.traced is not None
    messages, prompts = list(trial.traced.history), {each.turns[0]: each.prompt for each in spans_of(trial)}
    for number, turn in enumerate(trial.turns, 1):
        if number in prompts:
            messages.append({"user": prompts[number]})
        messages += as_past(turn)
    for call in (
        call for past in messages for call in past.get("calls", ()) if isinstance(call.get("returns"), dict | list)
    ):
        call["returns"] = as_text(call["returns"])
    return list(itertools.dropwhile(lambda past: "user" not in past, messages))  # vendors want the user first


class CaseDrafter:
    """`links` are those of all the conversation's calls."""

    def __init__(self, trial: Trial, links: Sequence[Link], recording: Sequence[Json]) -> None:
        assert trial.traced is not None
        self._trial, self._traced, self._links = trial, trial.traced, links
        self._turns = [link.turn for link in links]
        self._recording = Recording(list(map(PastMessage.model_validate, recording)))

    def cases(self, *, is_whole: bool) -> Iterator[DraftedCase]:
        spans = spans_of(self._trial)
        if is_whole:
            yield self._case(self._trial.case, spans)
        else:
            for span in (each for each in spans if each.has_calls):
                yield self._case(f"{self._trial.case}-{self._trial.turns[span.turns[0] - 1].part}", [span])

    def _case(self, name: str, spans: Sequence[Span]) -> DraftedCase:
        traced, first, last = self._traced, spans[0].turns[0], spans[-1].turns[-1]
        parts, checks = zip(*map(self._part, spans), strict=True)
        found = {each.kind for each in traced.opportunities if first <= each.turn <= last}
        tags = [AS_RECORDED, *sorted(kind for kind in found if kind_named(kind).is_a_saveable_trip)]
        if traced.outcome == "good":
            tags.append(KNOWN_GOOD)
        if not any(checks):
            tags.append(NOTHING_TO_CHECK)
        case: Json = {"id": name, "group": self._trial.case, "tags": tags, "recording": self._trial.case}
        case |= {"message": spans[0].message} | parts[0] | ({"then": list(parts[1:])} if parts[1:] else {})
        if (turns := max(len(each["steps"]) for each in parts) + _SPARE_TURNS) > DEFAULT_MAX_TURNS:
            case["max_turns"] = turns
        in_force = [context for number, context in traced.contexts if number <= first][-1:]
        in_force += [
            context for number, context in traced.contexts if first < number <= last and number in traced.handoffs
        ]
        return DraftedCase(case, in_force, list(self._links[self._among(first, last)]), spans[-1].message)

    def _among(self, first: int, last: int) -> slice:
        return slice(bisect.bisect_left(self._turns, first), bisect.bisect_right(self._turns, last))

    def _part(self, span: Span) -> tuple[Json, bool]:
        """And whether it has anything to check. Where commands are all that there is, they are required."""
        among = self._among(span.turns[0], span.turns[-1])
        links = self._links[among]
        steps = drafted_steps(links, among.start)
        if not (any("optional" not in step for step in steps) or self._tells_something(span, links)):
            for step in (each for each in steps if depends_on_its_command(each["tool"]) and "error" not in each):
                del step["optional"]
                step.pop("after", None)
            return {"prompt": span.prompt, "steps": steps}, any("optional" not in step for step in steps)
        return {"prompt": span.prompt, "steps": steps}, True

    def _tells_something(self, span: Span, links: Sequence[Link]) -> bool:
        answer, earlier = self._recording.answer_of(span.message), self._recording.before(span.message)[-REMEMBERED:]
        said = [*(past.user or past.assistant or "" for past in earlier), span.prompt]
        results = [link.call.error or link.call.output for link in links]
        return bool(answer and RecordedAnswer(answer, results, said).has_something_to_check)
