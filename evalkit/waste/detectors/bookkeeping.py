"""Round trips that only update the model's own to-do list or plan."""

from collections.abc import Iterator

from evalkit.effects.names import only_keeps_a_plan
from evalkit.trial import Opportunity
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind

BOOKKEEPING = Kind(
    "bookkeeping",
    "Messages hold nothing but {tools} in {where}. Leaving them out {would} save",
    "only updates the plan",
    "Say in the prompt to call {first} only in the same message as other work, and not for short tasks.",
    'Add to {rules}: "Call {first} only in the same message as other work, and not for short tasks."',
    brief="Send {tools} along with other calls, never alone.",
)


class Bookkeeping(Detector):
    """A message counts only if the model was then asked again, with nothing new from the user."""

    kinds, order = (BOOKKEEPING,), 4

    def find(self, conversation: Examined) -> Iterator[Opportunity]:
        turns = conversation.trial.turns
        for number, turn in enumerate(turns[:-1], 1):
            if turn.calls and turns[number].user is None and all(only_keeps_a_plan(call.name) for call in turn.calls):
                yield conversation.without_turn(number, BOOKKEEPING, sorted({call.name for call in turn.calls}))


DETECTOR = Bookkeeping
