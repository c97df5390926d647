"""Keeps what has been read on disk until all of it has, since any file may continue any other.

The database has no name, and goes when it is closed. Its pickles are all this process's own.
"""

import hashlib
import json
import pickle
import sqlite3
from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json
from evalkit.traces.fingerprints import marks_of, stages_of
from evalkit.traces.formats.otel import Event, Span
from evalkit.traces.observed import Conversation, ObservedRequest, ToolRun

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA temp_store = FILE;
CREATE TABLE blobs (id INTEGER PRIMARY KEY, value);
CREATE TABLE contexts (digest PRIMARY KEY, value);
CREATE TABLE requests (
    id INTEGER PRIMARY KEY, file, instrument, conversation, trace, span, parent_span, start, "end", response, previous,
    size, has_failed, has_reply, has_content, has_calls, asks,
    needs_exact, needs_loose, needs_reply, needs_call, needs_older_call,
    gives_exact, gives_loose, gives_reply, gives_call, gives_older_call,
    position, twin_of, parent, child, is_joined, host, UNIQUE (trace, span)
);
CREATE TABLE transcripts (id INTEGER PRIMARY KEY, file, last_stage, stages, is_superseded DEFAULT 0);
CREATE TABLE tool_runs (id INTEGER PRIMARY KEY, trace, span, call_id, start, UNIQUE (trace, span));
CREATE INDEX tool_runs_by_trace ON tool_runs (trace, start);
CREATE INDEX tool_runs_by_call ON tool_runs (call_id, start);
CREATE TABLE waiting_spans (id INTEGER PRIMARY KEY, file, place, trace, span, UNIQUE (trace, span));
CREATE TABLE records (id INTEGER PRIMARY KEY, file, place, trace, span, time);
CREATE INDEX records_by_span ON records (trace, span);
CREATE TABLE loose_messages (id INTEGER PRIMARY KEY, conversation);
CREATE TABLE traces (trace PRIMARY KEY, conversation);
"""


class RequestIndex:
    def __init__(self) -> None:
        self.db = sqlite3.connect("")
        self.db.executescript(_SCHEMA)
        self._last_context: tuple[str | None, list[Json], str] = (None, [], "")

    def close(self) -> None:
        self.db.close()

    def _keep(self, table: str, value: Any, *, id: int | None = None, **columns: Any) -> None:
        blob = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        number = self.db.execute("INSERT OR REPLACE INTO blobs VALUES (?, ?)", (id, blob)).lastrowid
        names, marks = ", ".join(f'"{name}"' for name in columns), ", ?" * len(columns)
        cells = [each.encode(errors="replace").decode() if isinstance(each, str) else each for each in columns.values()]
        self.db.execute(f"INSERT OR IGNORE INTO {table} (id, {names}) VALUES (?{marks})", (number, *cells))

    def load(self, number: int) -> Any:
        return pickle.loads(self.db.execute("SELECT value FROM blobs WHERE id = ?", (number,)).fetchone()[0])

    def _set_aside_context(self, current: ObservedRequest) -> None:
        """Thousands of requests share one system text and one list of tools."""
        if (current.system, current.tools) != self._last_context[:2]:
            text = json.dumps({"system": current.system, "tools": current.tools}, default=str)
            self._last_context = current.system, current.tools, hashlib.sha256(text.encode()).hexdigest()[:16]
            self.db.execute("INSERT OR IGNORE INTO contexts VALUES (?, ?)", (self._last_context[2], text))
        current.context, current.system, current.tools = self._last_context[2], "", []

    def context(self, digest: str) -> Json:
        row = self.db.execute("SELECT value FROM contexts WHERE digest = ?", (digest,)).fetchone()
        return dict(json.loads(row[0])) if row else {"system": "", "tools": []}

    def add_request(self, current: ObservedRequest, file: int, id: int | None = None) -> None:
        """A span that was exported twice is kept once."""
        self._set_aside_context(current)
        needs, asks, gives = marks_of(current)
        self._keep(
            "requests",
            current,
            id=id,
            file=file,
            instrument=current.instrument,
            conversation=current.conversation_id,
            trace=current.trace,
            span=current.span,
            parent_span=current.parent_span,
            start=current.start,
            end=current.end,
            response=current.response_id,
            previous=current.previous_id,
            size=len(current.history),
            has_failed=current.turn is None,
            has_reply=current.has_reply,
            has_content=any(message.text for message in current.history),
            has_calls=bool(current.turn and current.turn.stop == "tool_calls"),
            asks=asks,
            **{f"needs_{name}": mark for name, mark in vars(needs).items()},
            **{f"gives_{name}": mark for name, mark in vars(gives).items()},
        )

    def add_transcript(self, conversation: Conversation, file: int) -> None:
        rounds = list(conversation.rounds)
        stages = stages_of(rounds, conversation.conversation_id)
        for current in rounds:
            self._set_aside_context(current)
        last = stages.pop() if stages else None
        self._keep("transcripts", conversation, file=file, last_stage=last, stages=pickle.dumps(stages))

    def add_tool_run(self, run: ToolRun, span: str | None) -> None:
        self._keep(
            "tool_runs", run, trace=run.trace, span=span, call_id=run.call_id and str(run.call_id), start=run.start
        )

    def tool_runs(self, trace: str | None, call_ids: list[str], start: float, end: float) -> list[ToolRun]:
        """Those between two requests."""
        within, numbers = "start BETWEEN ? AND ?", set()
        for column, value in (("trace", trace), *(("call_id", each) for each in call_ids)):
            query = f"SELECT start, id FROM tool_runs WHERE {column} = ? AND {within}"
            numbers |= set(self.db.execute(query, (value and value.encode(errors="replace").decode(), start, end)))
        return [self.load(number) for _, number in sorted(numbers)]

    def name_trace(self, trace: str, conversation_id: str) -> None:
        """Often only the span at a trace's root says which conversation it is. One that names several names none."""
        self.db.execute(
            "INSERT INTO traces VALUES (?, ?) ON CONFLICT DO UPDATE SET conversation = NULL "
            "WHERE conversation IS NOT excluded.conversation",
            (trace, conversation_id.encode(errors="replace").decode()),
        )

    def add_waiting_span(self, span: Span, file: int, place: str) -> None:
        self._keep("waiting_spans", span, file=file, place=place, trace=span.trace, span=span.id)

    def add_record(self, record: Event, file: int, place: str) -> None:
        self._keep("records", record, file=file, place=place, trace=record.trace, span=record.span, time=record.time)

    def spans_with_records(self) -> Iterator[tuple[int, int, str, Span | None, list[Event]]]:
        """The id, file and place of each span that waited for its log records, then of records that have no span."""
        for number, file, place, trace, span in self.db.execute("SELECT * FROM waiting_spans"):
            yield number, file, place, self.load(number), self._records(trace, span)
        for number, file, place, trace, span in self.db.execute(
            "SELECT min(id), file, place, trace, span FROM records r WHERE NOT EXISTS "
            "(SELECT 1 FROM waiting_spans s WHERE s.trace IS r.trace AND s.span = r.span) AND NOT EXISTS "
            "(SELECT 1 FROM requests q WHERE q.trace IS r.trace AND q.span = r.span) GROUP BY trace, span ORDER BY 1"
        ):
            yield number, file, place, None, self._records(trace, span)

    def _records(self, trace: str | None, span: str | None) -> list[Event]:
        query = "SELECT id, file FROM records WHERE trace IS ? AND span = ? ORDER BY time, id"
        first_files: dict[bytes, int] = {}  # so that one which two files both have counts once
        rows = ((self.load(number), file) for number, file in self.db.execute(query, (trace, span)))
        return [record for record, file in rows if first_files.setdefault(pickle.dumps(record), file) == file]

    def add_loose_message(self, message: Json, conversation_id: Any) -> None:
        self._keep("loose_messages", message, conversation=str(conversation_id))

    def take_loose_messages(self) -> Iterator[list[Json]]:
        """Each conversation of a file that has one message a line."""
        groups = self.db.execute("SELECT group_concat(id) FROM loose_messages GROUP BY conversation ORDER BY min(id)")
        for (numbers,) in groups:
            yield [self.load(number) for number in sorted(map(int, numbers.split(",")))]
        self.db.execute("DELETE FROM loose_messages")
