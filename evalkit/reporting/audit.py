"""The tables and files of an audit."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evalkit.analysis import frames
from evalkit.auditing.conversations import Conversation, read_conversations
from evalkit.auditing.findings import findings
from evalkit.errors import EvalkitError
from evalkit.reporting.page import render
from evalkit.reporting.tables import UNKNOWN, Table
from evalkit.reporting.writing import csv_file
from evalkit.text import count
from evalkit.trace import Turn
from evalkit.transport.redaction import Redactor

AUDIT_FILES = ("turns.csv", "calls.csv", "summary.csv", "findings.csv", "report.md")
_KEY = ("source", "conversation", "model")
_COUNTS = (
    "conversations",
    "round_trips",
    "failed_attempts",
    "calls",
    "blocks",
    "messages_with_calls",
    "saveable_round_trips_at_most",
)
_TRAFFIC_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl", ".ndjson", ".har")


@dataclass
class Audit:
    by_model: dict[str, Counter[str]] = field(default_factory=dict)
    turns: list[list[Any]] = field(default_factory=list)
    calls: list[list[Any]] = field(default_factory=list)
    findings: list[list[Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    other_calls: int = 0

    def add(self, conversation: Conversation, redact: Redactor) -> None:
        key = [conversation.source, conversation.number, conversation.model]
        replies = [each.reply.turn for each in conversation.rounds if each.reply]
        turns = list(map(Turn.from_dict, json.loads(redact(json.dumps(replies, default=vars)))))
        found = findings(conversation)
        self.turns += frames.turn_rows(key, turns)
        self.calls += frames.call_rows(key, turns)
        self.findings += [[*key, each.turn, each.kind, each.round_trips, redact(each.detail)] for each in found]
        self.by_model.setdefault(conversation.model, Counter()).update(
            conversations=int(bool(replies)),
            round_trips=len(replies),
            failed_attempts=len(conversation.failed),
            calls=sum(len(turn.calls) for turn in replies),
            blocks=sum(len(turn.blocks) for turn in replies),
            messages_with_calls=sum(bool(turn.blocks) for turn in replies),
            saveable_round_trips_at_most=sum(each.round_trips for each in found),
        )

    @property
    def headline(self) -> str:
        totals = sum(self.by_model.values(), Counter())
        text = f"{count(totals['conversations'], 'conversation')} took {count(totals['round_trips'], 'round trip')}."
        text += (
            f" At most {totals['saveable_round_trips_at_most']:,} could be saved by making single calls "
            "together. That is an upper "
            "bound: a call can depend on a result without copying from it."
        )
        return text + (
            f" Passed over: {count(self.other_calls, 'call')} to other services." if self.other_calls else ""
        )

    def summary_table(self) -> Table:
        headers = ["Model", "Conversations", "Round trips", "Calls per message", "Failed attempts", "Saveable, at most"]
        rows = [
            [
                model,
                f"{counts['conversations']:,}",
                f"{counts['round_trips']:,}",
                UNKNOWN if (ratio := _ratio(counts, "calls", "messages_with_calls")) is None else f"{ratio:.2f}",
                f"{counts['failed_attempts']:,}",
                f"{counts['saveable_round_trips_at_most']:,}",
            ]
            for model, counts in self.by_model.items()
        ]
        return Table(headers, rows, text_columns=1)

    def findings_table(self) -> Table:
        rows = [
            [f"{source}, conversation {number}, turn {turn}", kind, detail]
            for source, number, _, turn, kind, _, detail in self.findings
        ]
        return Table(["Where", "Finding", "Detail"], rows, text_columns=3)

    def write(self, folder: Path) -> None:
        ratios = {
            "round_trips_per_conversation": ("round_trips", "conversations"),
            "calls_per_message": ("calls", "messages_with_calls"),
            "blocks_per_message": ("blocks", "messages_with_calls"),
        }
        summary = [
            [model, *(counts[name] for name in _COUNTS), *(_ratio(counts, *parts) for parts in ratios.values())]
            for model, counts in self.by_model.items()
        ]
        for name, columns, rows in (
            ("turns", (*_KEY, *frames.TURN_COLUMNS), self.turns),
            ("calls", (*_KEY, *frames.CALL_COLUMNS), self.calls),
            ("findings", (*_KEY, "turn", "kind", "saveable_round_trips_at_most", "detail"), self.findings),
            ("summary", ("model", *_COUNTS, *ratios), summary),
        ):
            with csv_file(folder / f"{name}.csv", columns) as write:
                write(rows)
        (folder / "report.md").write_text(render("audit.md", audit=self), encoding="utf-8")


def _ratio(counts: Counter[str], part: str, whole: str) -> float | None:
    return counts[part] / counts[whole] if counts[whole] else None


def audit_files(paths: Sequence[Path]) -> Audit:
    """A folder stands for the traffic files under it. A file that cannot be read is named, and the rest go on."""
    audit, redact = Audit(), Redactor()
    files = (
        file
        for path in paths
        for file in (
            sorted(each for each in path.rglob("*") if each.suffix.lower() in _TRAFFIC_SUFFIXES)
            if path.is_dir()
            else [path]
        )
    )
    for file in dict.fromkeys(files):
        try:
            reading = read_conversations(file)
        except EvalkitError as error:
            audit.problems.append(str(error))
            continue
        audit.problems += reading.problems[:3]
        if len(reading.problems) > 3:
            audit.problems.append(f"{file}: {len(reading.problems) - 3:,} more entries cannot be read.")
        audit.other_calls += reading.other_calls
        for conversation in reading.conversations:
            audit.add(conversation, redact)
    return audit
