"""Tools whose definitions every request pays for, and that no conversation calls."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from evalkit.profiling.bill import Change
from evalkit.trial import Opportunity, Trial
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind
from evalkit.waste.tally import Key, Tallies, Tally

FEWEST_CONVERSATIONS = 20

UNUSED_TOOLS = Kind(
    "unused_tools",
    "No call was made to {tools}, on offer in {where}. Not offering them {would} save",
    "",
    "Remove them, or offer them only where they can be needed.",
    "Switch off the MCP servers or plug-ins that bring them.",
    preset="hide_tools = {names}",
    needs_the_whole_audit=True,
    brief="Drop {number} never called.",
)


class UnusedTools(Detector):
    """A conversation names the tools that might be unused, and only the whole audit can tell which are."""

    kinds = (UNUSED_TOOLS,)

    def __init__(self) -> None:
        self._called: set[str] = set()
        self._weights: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)  # tokens, by a row's tools

    def find(self, conversation: Examined) -> Iterator[Opportunity]:
        trial, around = conversation.trial, conversation.surroundings
        if not (conversation.bill and trial.traced) or trial.traced.lacks_calls:
            return
        offered = {name for each in around.preambles.values() for name, _ in each.definitions}
        if unused := sorted(offered.difference(around.called, _called_in(trial))):
            is_sure = all(each.is_as_sent for each in around.preambles.values())
            doubt = "" if is_sure else "requests that do not show their tools"
            change = Change(kept={("definitions", name, 0, 0): 0 for name in unused})
            yield conversation.saved_by(change, 1, UNUSED_TOOLS, unused, doubt=doubt)

    def observe(self, trial: Trial) -> None:
        assert trial.traced is not None
        self._called |= _called_in(trial)
        for found in (each for each in trial.traced.opportunities if each.kind == UNUSED_TOOLS.name):
            defined = (each for each in trial.traced.profile if each.part == "definitions")
            self._weights[tuple(found.tools)].update({each.tool: each.input_tokens or 0 for each in defined})

    def conclude(self, found: Tallies) -> Tallies:
        offered = Counter[str]()
        for key, tally in found.items():
            offered.update(dict.fromkeys(key.tools, tally.conversations))
        unused = {name for name, times in offered.items() if times >= FEWEST_CONVERSATIONS} - self._called
        by_confidence: defaultdict[str, list[tuple[Key, Tally]]] = defaultdict(list)
        for key, tally in found.items():
            if not unused.isdisjoint(key.tools):
                by_confidence[key.confidence].append((key, tally))
        return dict(self._as_one(rows, unused) for rows in by_confidence.values())

    def _as_one(self, rows: list[tuple[Key, Tally]], unused: set[str]) -> tuple[Key, Tally]:
        """Each row gives the share of its saving that is due to the unused tools."""
        whole, sums = (
            max((tally for _, tally in rows), key=lambda tally: tally.conversations),
            defaultdict[str, float](float),
        )
        for key, tally in rows:
            weights = self._weights[key.tools]
            share = sum(weights[name] for name in unused & {*key.tools}) / (
                sum(weights[name] for name in key.tools) or 1
            )
            for name, amount in tally.sums.items():
                sums[name] += amount * share
        for _, tally in (row for row in rows if row[1] is not whole):
            whole.conversations, whole.found = whole.conversations + tally.conversations, whole.found + tally.found
            whole.cases = [*whole.cases, *tally.cases]
            whole.known, whole.is_estimated = whole.known + tally.known, whole.is_estimated or tally.is_estimated
        whole.sums = sums
        return rows[0][0]._replace(tools=tuple(sorted(unused & {name for key, _ in rows for name in key.tools}))), whole


def _called_in(trial: Trial) -> set[str]:
    earlier = (
        call["tool"] for past in (trial.traced.history if trial.traced else ()) for call in past.get("calls", ())
    )
    names = {*earlier, *(call.name for turn in trial.turns for call in turn.calls)}
    return names | {block.name for turn in trial.turns for block in turn.blocks}


DETECTOR = UnusedTools
