"""Tool results that are long, and are paid for again by every later request."""

from collections.abc import Iterator

from evalkit.profiling.bill import Change
from evalkit.trial import Opportunity
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind

MOST_TOKENS = 2000
_FRAMING = 50  # tokens that a request spends around a result, at most

LARGE_RESULT = Kind(
    "large_result",
    f"{{tools}} returns over {MOST_TOKENS:,} tokens in {{where}}. Cutting it there {{would}} save",
    f"gets a result of over {MOST_TOKENS:,} tokens",
    "Have {first} return less: fewer items or fields, with a way to ask for more.",
    'Add to {rules}: "Search first, read only the lines that you need, and cut long output with head or tail."{limit}',
    preset=f"max_result_tokens = {MOST_TOKENS}",
    brief="Have {tools} return less.",
)


class LargeResults(Detector):
    """Never more than possible, since the model may have needed all of it."""

    kinds = (LARGE_RESULT,)

    def find(self, conversation: Examined) -> Iterator[Opportunity]:
        stretches = dict.fromkeys(each.held.stretch for each in conversation.bill.charges) if conversation.bill else {}
        large = {
            piece[:4]: piece
            for stretch in reversed(stretches)
            for piece in stretch.pieces
            if piece.tokens > MOST_TOKENS + _FRAMING and piece.part == "results"
        }
        for key, piece in sorted(large.items(), key=lambda each: each[1].turn):
            change, doubt = Change(kept={key: MOST_TOKENS}), "text that the model may have needed"
            found = conversation.saved_by(change, piece.turn or 1, LARGE_RESULT, [piece.tool], doubt=doubt)
            found.detail = f"About {piece.tokens:,} tokens."
            yield found


DETECTOR = LargeResults
