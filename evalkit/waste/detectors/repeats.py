"""A look-up made again, with the same arguments and the same result."""

from collections.abc import Iterator

from evalkit.trial import Finding, Opportunity, Trial
from evalkit.waste.dependence import tools_of
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind


def _as_a_finding(trial: Trial, found: list[Opportunity]) -> Finding:
    other, names = (
        found[0].other_turn,
        ", ".join(trial.tools_called_in(found[0].other_turn, *(each.turn for each in found))),
    )
    return Finding(found[0].turn, "repeated_calls", f"It repeats a look-up of turn {other} ({names}).")


REPEAT = Kind(
    "repeat",
    "{tools} is called again, with the same arguments and result, in {where}. Remembering it {would} save",
    "repeats message {other}",
    "Say in the prompt that an earlier result still holds, and need not be fetched again.",
    'Add to {rules}: "Do not read again what has not changed."',
    is_a_saveable_trip=True,
    as_a_finding=_as_a_finding,
    brief="Do not call {tools} again for the same result.",
)


class Repeats(Detector):
    """A message counts only if all its calls are repeats."""

    kinds, order = (REPEAT,), 10

    def find(self, conversation: Examined) -> Iterator[Opportunity]:
        messages = conversation.messages()
        for turn, links in messages.items():
            if all(link.repeats in messages for link in links):  # and so not the last of some polls
                doubt = next((link.doubt_of_repeat for link in links if link.doubt_of_repeat), "")
                earlier = max(link.repeats or 0 for link in links)
                yield conversation.without_turn(turn, REPEAT, tools_of(links), other_turn=earlier, doubt=doubt)


DETECTOR = Repeats
