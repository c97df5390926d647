"""What a turn's answer is, and whether it is a tool call that the server did not parse."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from evalkit.text import as_text
from evalkit.trial import Trial, Turn

_TAG = "think|thinking|thought|reasoning|seed:think"
_OPENS = re.compile(rf"<(?:{_TAG})>|\[THINK\]|◁think▷", re.IGNORECASE)
_CLOSES = re.compile(rf"</(?:{_TAG})>|\[/THINK\]|◁/think▷", re.IGNORECASE)
_CALL_MARKERS = re.compile(r"<\|?tool_call>|<function_calls>|\[TOOL_CALLS\]|<\|python_tag\|>|<[|｜]tool[_▁]calls?[_▁]")
_ALIKE = 0.7
_WORD = re.compile(r"\w+")
_KEY = r"""\\?["'](?:%s)\\?["']\s*:\s*"""
_NAMED, _ARGUMENTS = _KEY % "name|tool|tool_name|function|action", _KEY % "arguments|parameters|(?:action_)?input|args"
_CALL_FORMS = (
    rf"""(?s)\A(?=.*{_ARGUMENTS}).*{_NAMED}\\?["']{{name}}\\?["']""",
    r"""<(?:function|invoke)(?:=| name=)["']?{name}\b""",
    r"(?m)(?:to=functions\.|default_api\.|^Action: *|```tool_\w+\s+(?:print\()?){name}\b",
    r"\A\s*(?:```\w*\s*)?\[?{name} ?[({](?s:.*)[)}]\]?\s*(?:```\s*)?\Z",
)


def without_reasoning(text: str) -> str:
    """A host with no reasoning parser leaves it in the text. Its template may have written the opening tag."""
    *closed, last = _CLOSES.split(text)
    before_a_block = [parts[0] for parts in map(_OPENS.split, closed) if len(parts) > 1]
    return "".join([*before_a_block, _OPENS.split(last)[0]]).strip()


def answer_in(turn: Turn, trial: Trial) -> str:
    """What an agent printed, or else its model's message. In a printed transcript, a tool's result is no answer."""
    written, printed = without_reasoning(turn.text), without_reasoning(turn.printed or "")
    before, message, after = _words(printed).partition(_words(written))
    results = (_words(as_text(call.output)) for each in trial.turns for call in each.calls if call.output)
    is_a_transcript = message.strip() and any(each.strip() and each in f"{before} | {after}" for each in results)
    if not is_a_transcript:
        return printed or written
    last_line = printed.splitlines()[-1]  # which may be the message again, as the agent changed it
    return last_line if SequenceMatcher(None, last_line[:1000], written[:1000]).ratio() > _ALIKE else written


def _words(text: str) -> str:
    """However it was quoted or laid out."""
    return f" {' '.join(_WORD.findall(text))} "


def holds_a_call(text: str, tools: Iterable[str]) -> bool:
    names = "|".join(re.escape(name) for name in tools if name in text)
    return bool(names) and bool(
        _CALL_MARKERS.search(text)
        or any(re.search(form.replace("{name}", f"(?:{names})"), text) for form in _CALL_FORMS)
    )
