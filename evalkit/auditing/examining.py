"""Makes the stored line of one conversation: builds its trial, prices it, finds its waste and removes its secrets."""

import functools
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evalkit.auditing.pricing import TracedPrices
from evalkit.auditing.scoring import Assumptions, score_traced
from evalkit.cases.tools import OfferedTool
from evalkit.json_values import Json
from evalkit.profiling.layout import Opening
from evalkit.profiling.preamble import Preamble
from evalkit.redaction.redactor import Mask
from evalkit.traces.file_reading import surprises_as_unreadable
from evalkit.traces.listing import Listed
from evalkit.traces.observed import Conversation, Unreadable
from evalkit.traces.reminders import set_reminders_apart
from evalkit.traces.trials import ToolRuns, TrialBuilder
from evalkit.trial import Outcome, Trial
from evalkit.waste.examined import Examined, Surroundings


@dataclass
class Packed:
    """A transcript with all that another process needs to examine it."""

    listed: Listed
    blob: bytes = b""
    contexts: dict[str, Json] = field(default_factory=dict)
    masks: dict[str, Mask] = field(default_factory=dict)


@dataclass
class Examination:
    """It has a line or a problem."""

    line: bytes = b""
    problem: str = ""
    side_effects: dict[str, bool] = field(default_factory=dict)
    was_cut: bool = False
    outcome_name: str | None = None  # by which --outcomes knows it


@dataclass
class Examiner:
    """What all of an audit's conversations share."""

    tools: Mapping[str, OfferedTool]
    definitions: Sequence[Json]
    outcomes: Mapping[str, Outcome]
    called: frozenset[str]
    price_as: str | None

    def __call__(self, packed: Packed) -> Examination:
        return self.examine(
            pickle.loads(packed.blob),
            packed.listed,
            packed.contexts.__getitem__,
            packed.masks.__getitem__,
            lambda *_: [],
        )

    def examine(
        self,
        conversation: Conversation,
        listed: Listed,
        context_of: Callable[[str], Json],
        mask_of: Callable[[str], Mask],
        tool_runs: ToolRuns,
    ) -> Examination:
        if listed.copied:
            conversation.rounds = [each for each in conversation.rounds if each.response_id not in listed.copied]
        builder = TrialBuilder(
            conversation, tool_runs, lambda each: frozenset(tool["name"] for tool in context_of(each)["tools"])
        )
        assumptions = Assumptions(self.tools)
        try:
            with surprises_as_unreadable():
                trial = builder.build()
                assert trial.traced is not None
                name = self._place(trial, listed)
                set_reminders_apart(trial.turns, builder.beside_results)
                mask = mask_of(trial.traced.contexts[0][1] if trial.turns else "")
                preamble_of = functools.cache(lambda each: assumptions.preamble(context_of(each), self.definitions))
                around = Surroundings(
                    {number: preamble_of(each) for number, each in trial.traced.contexts},
                    builder.edits,
                    [(preamble_of(each), seconds) for each, seconds in listed.neighbours.items()],
                    self.called,
                    lambda text: mask.copy()(text),
                )
                opening = Opening(around.preambles, trial.traced.history, builder.edits)
                prices = TracedPrices(trial, builder.served_by, self.price_as)
                bill = prices.bill(opening, conversation.total) if trial.turns else None
                setting = assumptions.setting(trial, around.preambles.get(1, Preamble()))
                score_traced(Examined(trial, setting, bill, around), conversation)
                line = mask.copy()(trial.to_json()).encode()
        except Unreadable as cause:
            return Examination(problem=f"{conversation.source}, one conversation: {cause}.")
        return Examination(line, "", assumptions.side_effects, builder.was_cut, name)

    def _place(self, trial: Trial, listed: Listed) -> str | None:
        traced = trial.traced
        assert traced is not None
        trial.case, traced.conversation, traced.parent = listed.case, listed.number, listed.parent
        names = (traced.conversation_id, listed.case, traced.source, Path(traced.source).name, Path(traced.source).stem)
        name = next((each for each in names if each in self.outcomes), None)
        traced.outcome = self.outcomes[name] if name else traced.outcome or listed.outcome
        return name
