"""A kind of waste, with all that a report says of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from evalkit.trial import Finding, Opportunity, Trial


@dataclass(frozen=True)
class Kind:
    """Its texts are templates.

    `sentence` may hold {tools}, {first}, {last}, {cause}, {where} and {would}, and is followed by what would be saved.
    `note` follows "Message N" in a transcript, and may hold {could}, {other} and {cause}.
    A fix may hold {first} and {cause}. In a coding agent it may also hold the fields of a `CodingAgent`.
    """

    name: str
    sentence: str
    note: str
    fix: str
    fix_in_a_coding_agent: str = ""  # whose user has habits, settings and instructions, and no code to change
    brief: str = ""  # what to change, in a few words. It may hold {tools}, {cause}, and {number} for "3 tools"
    tested_with: tuple[str, ...] = ()  # strategies. With none and no preset, the fix is tested by auditing again
    preset: str = ""  # a line of one that tests the fix. It may hold {first}, and {names} for a list
    by_cause: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # the fields that differ for a cause
    moves_calls: bool = False  # to another message, where they are still written and paid for
    is_a_saveable_trip: bool = False  # as `saveable_round_trips` counts them
    needs_the_whole_audit: bool = False  # before it is known whether to report it
    as_a_finding: Callable[[Trial, list[Opportunity]], Finding] | None = None  # of several in a row, for findings.csv

    def for_cause(self, cause: str) -> "Kind":
        return replace(self, **self.by_cause[cause]) if cause in self.by_cause else self
