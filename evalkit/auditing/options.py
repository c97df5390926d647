"""What the user chose for an audit."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from evalkit.cases.tools import OfferedTool
from evalkit.errors import EvalkitError
from evalkit.models.prices import pricer_for_traced
from evalkit.traces.format import Format
from evalkit.trial import Outcome

_SECONDS = {"h": 3600, "d": 86_400, "w": 7 * 86_400}


@dataclass(frozen=True)
class AuditOptions:
    """Each is one of the command's flags."""

    tools: Mapping[str, OfferedTool] = field(default_factory=dict)
    format: type[Format] | None = None
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)
    since: float | None = None
    price_as: str | None = None
    workers: int = 1


def priced_model(given: str) -> str:
    """A vendor's own name for it, or that after `vendor:`, as -m takes it."""
    for name in (given.strip(), given.strip().partition(":")[2]):
        if name and pricer_for_traced(name, ""):
            return name
    raise EvalkitError(f"--price-as: no list price is known for '{given}'. Name a model, such as gpt-4o.")


def moment_since(given: str | dt.date) -> float:
    """A date or time, which is UTC unless it says otherwise, or an age such as 7d."""
    text = str(given).strip()
    if age := re.fullmatch(r"(\d{1,5}) ?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)", text.lower()):
        return dt.datetime.now(dt.UTC).timestamp() - int(age[1]) * _SECONDS[age[2][0]]
    try:
        start = dt.datetime.fromisoformat(text.replace("/", "-"))
    except ValueError:
        raise EvalkitError(f"--since: '{text}' is not a date like 2026-03-31, or an age like 12h, 7d or 2w.") from None
    return start.replace(tzinfo=start.tzinfo or dt.UTC).timestamp()
