"""A tool that takes a large share of all the time."""

from collections import defaultdict

from evalkit.effects.names import waits_for_someone
from evalkit.trial import Opportunity, Trial
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind
from evalkit.waste.tally import Key, Tallies, Tally

_LEAST_SHARE = 0.2

SLOW_TOOL = Kind(
    "slow_tool",
    "{tools} takes over a fifth of all the time. In {where} it ran for",
    "",
    "Make {first} quicker, cache its results, or run its calls together.",
    "Its time includes any wait for your approval. Allow its safe uses in the permissions, "
    "and name quicker commands in {rules}.",
    brief="Make {tools} quicker.",
)


class SlowTools(Detector):
    """It goes by the audit's profile. The time is measured, and how much of it could be saved is not known."""

    kinds = (SLOW_TOOL,)

    def __init__(self) -> None:
        self._all_seconds = 0.0
        self._by_tool: defaultdict[str, Tally] = defaultdict(Tally)

    def find(self, conversation: Examined) -> list[Opportunity]:
        return []

    def observe(self, trial: Trial) -> None:
        assert trial.traced is not None
        for share in (each for each in trial.traced.profile if each.seconds):
            self._all_seconds += share.seconds or 0
            if share.part == "running" and not waits_for_someone(share.tool):
                turns = (each for each in enumerate(trial.turns, 1) if any(c.name == share.tool for c in each[1].calls))
                number, slowest = max(turns, key=lambda each: each[1].tool_s)
                found = Opportunity(
                    number, SLOW_TOOL.name, "possible", [share.tool], round_trips=0, seconds=share.seconds
                )
                found.doubt, found.detail = "work that may need that long", f"A wait of {slowest.tool_s:,.1f} s."
                self._by_tool[share.tool].add(trial, [found])

    def conclude(self, found: Tallies) -> Tallies:
        slow = (each for each in self._by_tool.items() if each[1].sums["seconds"] > _LEAST_SHARE * self._all_seconds)
        return {Key(SLOW_TOOL.name, (tool,), "possible"): tally for tool, tally in slow}


DETECTOR = SlowTools
