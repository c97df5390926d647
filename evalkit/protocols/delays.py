"""How long a server asked us to wait: in its headers, in a field of its body, or only in words."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

_AMOUNT = r"(\d{1,9}(?:\.\d+)?) ?(ms|milliseconds?|s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hours?)(?![a-z])"
_IN_WORDS = re.compile(
    rf"(?:try again|retry(?:ing)?|wait|resets?|available|come back)(?: again)?(?: in| after| for)?"
    rf" (?:about |at least |~)?((?:{_AMOUNT},? ?)+)",
    re.IGNORECASE,
)


def delay_in_headers(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "")):
            return float(value) / per_second
    try:
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    except (KeyError, ValueError):
        return None


def delay_in_body(body: str) -> float | None:
    """Gemini's field is rounded down, so its words come first."""
    if words := _IN_WORDS.search(body):
        return sum(float(amount) * _seconds_in(unit) for amount, unit in re.findall(_AMOUNT, words[1].lower()))
    field = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', body)
    return float(field[1]) if field else None


def _seconds_in(unit: str) -> float:
    return 0.001 if unit.startswith(("ms", "milli")) else {"s": 1, "m": 60, "h": 3600}[unit[0]]
