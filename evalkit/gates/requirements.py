"""`--require`: limits on one run's summary. What is unknown never passes."""

import operator
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from evalkit.analysis.audit_results import AUDIT_METRICS
from evalkit.analysis.results import Results
from evalkit.analysis.summary import METRICS
from evalkit.errors import EvalkitError, suggest
from evalkit.store.frames import plain_records
from evalkit.text import count

_OPERATORS = {">=": operator.ge, "<=": operator.le, "==": operator.eq, ">": operator.gt, "<": operator.lt}
_REQUIREMENT = re.compile(r"\s*(\w+)\s*(>=|<=|==|>|<)\s*(-?\d*\.?\d+(?:[eE]-?\d+)?)\s*(%?)\s*")
_SHARES = (
    "accuracy",
    "accuracy_low",
    "accuracy_high",
    "pass_k",
    "batch_use",
    "first_message_accuracy",
    "saveable_share",
)


@dataclass(frozen=True)
class Requirement:
    """One `--require`, such as `accuracy>=0.9`."""

    text: str
    metric: str
    comparison: str
    limit: float

    @classmethod
    def parse(cls, text: str, metrics: Collection[str]) -> "Requirement":
        parts = _REQUIREMENT.fullmatch(text)
        if not parts:
            raise EvalkitError(
                f"--require '{text}': write a metric, a comparison and a number in quotes, as in 'accuracy>=0.9'."
            )
        if parts[1] not in metrics:
            raise EvalkitError(f"--require '{text}': unknown metric '{parts[1]}'. {suggest(parts[1], metrics)}")
        limit = float(parts[3]) / (100 if parts[4] else 1)
        if parts[1] in _SHARES and limit > 1:
            raise EvalkitError(f"--require '{text}': {parts[1]} is a share from 0 to 1. Write 0.9 or 90%.")
        return cls(text, parts[1], parts[2], limit)


def of_a_run(texts: Sequence[str]) -> list[Requirement]:
    return [Requirement.parse(text, METRICS) for text in texts]


def of_an_audit(texts: Sequence[str]) -> list[Requirement]:
    return [Requirement.parse(text, AUDIT_METRICS) for text in texts]


def unverified(requirements: Sequence[Requirement], results: Results) -> Iterator[str]:
    """Why requirements that hold may not be true. One that names the gap says how much of it is acceptable."""
    named = {requirement.metric for requirement in requirements}
    if not requirements:
        return
    if "unjudged" not in named and (unjudged := results.total("unjudged")):
        yield f"The gate cannot pass: {count(unjudged, '`judge` check')} never ran. Add --judge MODEL."
    if "skipped" not in named and (skipped := results.total("skipped")):
        yield (
            f"The gate cannot pass: it could not check {count(skipped, 'skipped trial')}. "
            f"Leave those cases out, or allow them with --require 'skipped<={skipped}'."
        )


def unmet(requirements: Sequence[Requirement], summary: pd.DataFrame) -> Iterator[str]:
    """Each requirement must hold for every model and strategy."""
    for requirement in requirements:
        for arm in plain_records(summary):
            value = arm[requirement.metric]
            if value is None or not _OPERATORS[requirement.comparison](round(value, 9), requirement.limit):
                found = "empty" if value is None else f"{value:.6g}"
                subject = " under ".join(arm[name] for name in ("model", "strategy") if name in arm)
                yield f"{requirement.text} fails for {subject}: {requirement.metric} is {found}."
