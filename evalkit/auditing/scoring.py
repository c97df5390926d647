"""Scores a trial that evalkit did not run, and so has no case for."""

import itertools
from collections.abc import Mapping, Sequence

from evalkit.cases.tools import OfferedTool
from evalkit.effects.deciding import has_side_effects
from evalkit.json_values import Json
from evalkit.profiling.preamble import Preamble
from evalkit.profiling.profile import profile_of
from evalkit.scoring.scores import count_effort
from evalkit.text import as_text
from evalkit.traces.observed import Conversation
from evalkit.trial import Trial
from evalkit.waste.dependence import Setting
from evalkit.waste.detector import find_waste
from evalkit.waste.examined import Examined
from evalkit.waste.origins import instruction_tokens


class Assumptions:
    """What an audit knows of its tools, and what it has had to assume."""

    def __init__(self, tools: Mapping[str, OfferedTool]) -> None:
        self.stated = {name: each.side_effects for name, each in tools.items() if each.side_effects is not None}
        self._definitions = [tool.for_model for tool in tools.values()]
        self.side_effects: dict[str, bool] = {}  # of every tool that has been called, in any of its calls
        self._decided: dict[tuple[str, int], tuple[Json | None, bool]] = {}  # for the latest conversation

    def has_side_effects(self, name: str, arguments: Json | None = None) -> bool:
        if (key := (name, id(arguments))) not in self._decided:  # each call is asked about twice
            self._decided[key] = arguments, has_side_effects(name, arguments, self.stated.get(name))
        return self._decided[key][1]

    def preamble(self, context: Json, other_definitions: Sequence[Json]) -> Preamble:
        tools = context.get("tools")
        return Preamble(context.get("system", ""), tools or self._definitions or other_definitions, bool(tools))

    def setting(self, trial: Trial, preamble: Preamble) -> Setting:
        assert trial.traced is not None
        self._decided = {}
        for call in (call for turn in trial.turns for call in turn.calls):
            had_any = self.side_effects.get(call.name, False)
            self.side_effects[call.name] = had_any or self.has_side_effects(call.name, call.arguments)
        traced, instructions = trial.traced, instruction_tokens(preamble.system, as_text(preamble.tools))
        history = list(map(as_text, traced.history))
        return Setting(
            self.has_side_effects, instructions, history, traced.has_content, traced.is_trimmed, set(traced.handoffs)
        )


def score_traced(conversation: Examined, logged: Conversation) -> None:
    """What the trace does not have stays unknown."""
    trial = conversation.trial
    assert trial.traced is not None
    scores, turns = trial.scores, trial.turns
    scores.retries = len(trial.failed_attempts)
    if not turns:
        return
    count_effort(trial)
    if any(turn.cache_write_tokens is not None for turn in turns):
        trial.traced.cache_write_tokens = sum(turn.cache_write_tokens or 0 for turn in turns)
    if logged.parent_id or trial.traced.parent:
        scores.user_messages = 0  # it is another agent that speaks
    scores.tool_errors = sum(bool(call.error) for turn in turns for call in turn.calls)
    if any(turn.model_s is None for turn in turns):
        scores.model_s = None
    waits = (turn.tool_s for turn, following in itertools.pairwise(turns) if turn.calls and following.user is None)
    if scores.model_s is None or not all(waits):
        scores.tool_s = scores.latency_s = None
    trial.traced.opportunities, trial.traced.profile = find_waste(conversation), profile_of(trial, conversation.bill)
    preambles = conversation.surroundings.preambles.values()
    trial.traced.lacks_tools = bool(scores.calls) and not any(each.is_as_sent for each in preambles)
    if trial.traced.lacks_calls:
        scores.calls = scores.calls_per_message = scores.blocks_per_message = None
        scores.saveable_round_trips = scores.possibly_saveable_round_trips = None
