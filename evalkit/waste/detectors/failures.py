"""Calls that failed, and had to be made again."""

import re
from collections.abc import Iterator, Sequence

from evalkit.effects.names import is_a_shell
from evalkit.text import shorten
from evalkit.trial import Opportunity
from evalkit.waste.dependence import Link, tools_of
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind

FAILURE = Kind(
    "failure",
    '{tools} fails with "{cause}" and is called again, in {where}. Getting it right at once {would} save',
    "fails, and is tried again in message {other}",
    "Say in the description of {first} what it accepts, or have it accept or retry this.",
    "Say in {rules} how to avoid this error.",
    preset='descriptions = {{ {first} = "..." }}',
    brief="Stop {tools} from failing and being retried.",
)
_MOST_TURNS_TO_A_RETRY, _LONGEST_CAUSE = 3, 80
# A command that ran and reported a fault, as a failing test does, has done its work.
_MISUSE = re.compile(
    r"command not found|no such file or directory|permission denied|not a git repository|no module named"
    r"|(unknown|unrecognized|invalid|illegal) (option|flag|argument|command)s?|unexpected EOF|timed out",
    re.IGNORECASE,
)
_PARTICULARS = re.compile(r"""(?<!\w)(['"`]).*?\1(?!\w)|[^\s,;:()]*[\d/\\@][^\s,;()]*""")
_WRAPPING = re.compile(r"</?tool_use_error>|^An error occurred while running the tool. Please try again.|^\W*Error: ")


class Failures(Detector):
    """A message counts if all its calls failed, and the first was soon tried again."""

    kinds, order = (FAILURE,), 6

    def find(self, conversation: Examined) -> Iterator[Opportunity]:
        turns = conversation.trial.turns
        messages = conversation.messages() if any(call.error for turn in turns for call in turn.calls) else {}
        for number, links in messages.items():
            failed = links[0].call
            if not all(link.call.error for link in links) or failed.error_kind == "cancelled":
                continue
            later = [
                link for n in range(number + 1, number + 1 + _MOST_TURNS_TO_A_RETRY) for link in messages.get(n, ())
            ]
            retry = next((link for link in later if link.is_retry and link.call.name == failed.name), None)
            if retry is None or any(turn.user is not None for turn in turns[number : retry.turn]):
                continue
            if cause := _cause_of(failed.name, conversation.surroundings.redact(failed.error or "")):
                doubt = _doubt(retry, later)
                yield conversation.without_turn(
                    number, FAILURE, tools_of(links[:1]), other_turn=retry.turn, doubt=doubt, cause=cause
                )


def _doubt(retry: Link, later: Sequence[Link]) -> str:
    if is_a_shell(retry.call.name):
        return "a command whose failure may have told the model something"
    has_worked = any(not link.call.error for link in later if link.call.name == retry.call.name)
    return "" if has_worked else "a call that did not work later either"


def _cause_of(tool: str, error: str) -> str:
    """Its first line, without the values that differ from call to call."""
    if is_a_shell(tool):
        return found[0] if (found := _MISUSE.search(error)) else ""
    while (bare := _WRAPPING.sub("", error).strip()) != error:
        error = bare
    line = error.partition("\n")[0][: 10 * _LONGEST_CAUSE]
    general = re.sub(r"[\w-]*\d[\w.-]*", "…", line) if line.startswith(("{", "[")) else _PARTICULARS.sub("…", line)
    return shorten(general, _LONGEST_CAUSE) or "no message"


DETECTOR = Failures
