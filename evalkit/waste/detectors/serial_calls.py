"""Calls made one message after another, though none needed another's result."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from evalkit.trial import Finding, Opportunity, Trial
from evalkit.waste.dependence import tools_of
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined, Messages
from evalkit.waste.kind import Kind


def _as_a_finding(trial: Trial, found: list[Opportunity]) -> Finding:
    first, names = (
        found[0].other_turn,
        ", ".join(trial.tools_called_in(found[0].other_turn, *(each.turn for each in found))),
    )
    detail = f"Turns {first} to {found[-1].turn} make calls ({names}), and no argument comes from an earlier result."
    return Finding(first, "serial_calls", detail)


FAN_OUT = Kind(
    "fan_out",
    "{tools} is called one message after another in {where}. Together they {would} save",
    "{could} have gone with message {other}",
    "Have the model send these calls in one message: allow parallel calls, offer a batch tool, "
    "or let {first} take a list.",
    'Add to {rules}: "Make calls that do not depend on each other in one message."',
    tested_with=("batch", "list"),
    is_a_saveable_trip=True,
    moves_calls=True,
    as_a_finding=_as_a_finding,
    brief="Send the calls to {tools} together.",
)
INDEPENDENT = replace(
    FAN_OUT,
    name="independent",
    sentence="{tools} are called in separate messages, though none uses another's result, in {where}. "
    "Together they {would} save",
    fix="Have the model send these calls in one message: allow parallel calls, or offer a batch tool.",
)


class SerialCalls(Detector):
    """Likely where no wait is even suspected, and possible where none is shown."""

    kinds, order = (FAN_OUT, INDEPENDENT), 20

    def find(self, conversation: Examined) -> list[Opportunity]:
        messages = conversation.messages()
        at_most = list(_joinable(conversation, messages, is_sure=False))
        likely = list(_joinable(conversation, messages, is_sure=True))
        turns = {each.turn for each in likely}
        # With fewer waits a different message may be the one that goes, so only the totals can be compared.
        return likely + [each for each in at_most if each.turn not in turns][: len(at_most) - len(likely)]


def _joinable(conversation: Examined, messages: Messages, *, is_sure: bool) -> Iterator[Opportunity]:
    """A message is needed only if one of its calls lies deeper than all before it."""
    links = conversation.links
    deepest = [0]  # by turn, up to and including it
    depths: defaultdict[int, int] = defaultdict(int)  # by a link's identity
    first_at: dict[tuple[int, str | None], int] = {}  # the first turn at a depth, and the first there with each tool
    for turn, own in messages.items():
        deepest += deepest[-1:] * (turn - len(deepest))
        depth = 0
        for link in own:
            below = deepest[
                link.suspected_after if is_sure and link.suspected_after > link.shown_after else link.shown_after
            ]
            for each in link.copies_from:
                below = max(below, depths[id(links[each])])
            depths[id(link)] = below + 1
            depth = max(depth, below + 1)
        if depth <= deepest[-1]:
            tools = tools_of(own)
            doubt = "" if is_sure else max(own, key=lambda link: link.suspected_after).doubt
            if not (other := first_at.get((depth, tools[0])) if len(tools) == 1 else None):
                other = first_at[depth, None]
                tools = tools_of([*messages[other], *own])
            kind = INDEPENDENT if tools[1:] else FAN_OUT
            yield conversation.without_turn(turn, kind, tools, other_turn=other, doubt=doubt, is_sure=is_sure)
        deepest.append(max(depth, deepest[-1]))
        for link in own:
            for tool in (None, link.call.name):
                first_at.setdefault((depths[id(link)], tool), turn)


DETECTOR = SerialCalls
