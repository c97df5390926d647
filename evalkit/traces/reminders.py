"""Tells text that an agent's harness injects from what its user says."""

import itertools
import re
from collections import Counter
from collections.abc import Collection

from evalkit.effects.names import is_an_answer
from evalkit.trial import Turn

_TAGS = (
    r"system[-_]reminder|task-notification|subagent_notification|environment_(?:context|details)|user_instructions"
    r"|(?:local-)?command-\w+|bash-(?:input|stdout|stderr)|ide_\w+|user-prompt-submit-hook|session_context|turn_aborted"
)
_OPENING = re.compile(rf"<({_TAGS})>")


def split_off_injected(text: str) -> tuple[str, str]:
    """The user's own words, and what stands in a harness's tags."""
    words, injected, done = [], [], 0
    while (opening := _OPENING.search(text, done)) and (end := text.find(f"</{opening[1]}>", opening.end())) >= 0:
        words.append(text[done : opening.start()])
        done = end + len(opening[0]) + 1
        injected.append(text[opening.start() : done])
    return ("".join([*words, text[done:]]).strip(), "\n".join(injected)) if injected else (text, "")


def set_reminders_apart(turns: list[Turn], beside_results: Collection[int]) -> None:
    """Text that follows tool results is a reminder if it is tagged, is repeated, or shares their message.

    `beside_results` has the numbers of the turns whose text did that.
    """
    midway = [
        (number, earlier, turn)
        for number, (earlier, turn) in enumerate(itertools.pairwise(turns), 2)
        if turn.user and earlier.calls and not any(is_an_answer(call.name) or call.error for call in earlier.calls)
    ]
    times_said = Counter(re.sub(r"\d+", "", turn.user or "") for _, _, turn in midway)
    for number, earlier, turn in midway:
        said = turn.user or ""
        if number in beside_results or times_said[re.sub(r"\d+", "", said)] > 1 or not split_off_injected(said)[0]:
            turn.injected, turn.user = said, None
            if turn.sent_at and earlier.sent_at and earlier.model_s is not None:
                earlier.tool_s = round(max(turn.sent_at - earlier.sent_at - earlier.model_s, 0), 6)
    for earlier, turn in itertools.pairwise(turns):
        turn.part = earlier.part + (turn.user is not None)
