"""Whether a conversation went well, from a reward, a score or feedback."""

import re
from collections.abc import Iterable
from typing import Any

from evalkit.trial import Outcome

_WORDS: dict[str, Outcome] = {
    **dict.fromkeys("good true yes pass passed success successful correct resolved positive up 👍".split(), "good"),
    **dict.fromkeys("bad false no fail failed failure incorrect wrong unresolved negative down 👎".split(), "bad"),
}
_JUDGES_THE_WHOLE = re.compile(
    r"(is_|user_|task_)?(outcome|reward|score|feedback|success(ful)?|correct(ness)?|passed|resolved|thumbs(_up)?)"
)


def outcome_of(value: Any) -> Outcome | None:
    """None for a value such as 0.7 or 4, whose scale is not known."""
    text = str(value).strip().lower().removeprefix("thumbs_")
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return _WORDS.get(text)
    return "good" if abs(number - 1) < 1e-6 else "bad" if number <= 0 else None


def outcome_among(scores: Iterable[tuple[Any, Any]]) -> Outcome | None:
    """Takes names with values. One such as `is_question` or `toxicity` is no outcome, and one bad score decides."""
    named = ((re.sub(r"[-. ]", "_", str(name).lower()), value) for name, value in scores)
    found = {outcome_of(value) for name, value in named if _JUDGES_THE_WHOLE.fullmatch(name) and _is_plain(value)}
    return "bad" if "bad" in found else "good" if "good" in found else None


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float)
