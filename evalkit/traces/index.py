"""Keeps what has been read on disk until all of it has, since any file may continue any other.

The database has no name, and goes when it is closed. Its pickles are all this process's own.
"""

import hashlib
import itertools
import json
import pickle
import sqlite3
from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json
from evalkit.traces.fingerprints import marks_of, stages_of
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
CREATE TABLE shelved (id INTEGER PRIMARY KEY, shelf, "group", value);
CREATE INDEX by_shelf ON shelved (shelf, "group");
CREATE TABLE traces (trace PRIMARY KEY, conversation);
"""


class Shelf:
    """Somewhere on disk for values that can be read only once the rest of their group has come."""

    def __init__(self, db: sqlite3.Connection, number: int) -> None:
        self._db, self._number = db, number

    def put(self, group: object, value: Any) -> None:
        self._db.execute(
            "INSERT INTO shelved VALUES (NULL, ?, ?, ?)", (self._number, ascii(group), pickle.dumps(value))
        )

    def take(self) -> Iterator[list[Any]]:
        """Each group's values, in the order in which they were put."""
        groups = 'SELECT group_concat(id) FROM shelved WHERE shelf = ? GROUP BY "group" ORDER BY min(id)'
        for (numbers,) in self._db.execute(groups, (self._number,)):
            rows = self._db.execute(f"SELECT value FROM shelved WHERE id IN ({numbers}) ORDER BY id")
            yield [pickle.loads(value) for (value,) in rows]
        self._db.execute("DELETE FROM shelved WHERE shelf = ?", (self._number,))


class RequestIndex:
    """Every request, conversation and tool run that has been read, with the fingerprints that join them."""

    def __init__(self) -> None:
        self.db = sqlite3.connect("")
        self.db.executescript(_SCHEMA)
        self._last_context: tuple[str | None, list[Json], str] = (None, [], "")
        self._shelves = itertools.count()

    def shelf(self) -> Shelf:
        return Shelf(self.db, next(self._shelves))

    def close(self) -> None:
        self.db.close()

    def _keep(self, table: str, value: Any, **columns: Any) -> None:
        blob = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        number = self.db.execute("INSERT INTO blobs VALUES (NULL, ?)", (blob,)).lastrowid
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

    def add_request(self, current: ObservedRequest, file: int) -> None:
        """A span that was exported twice is kept once."""
        self._set_aside_context(current)
        needs, asks, gives = marks_of(current)
        self._keep(
            "requests",
            current,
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

    def has_span(self, trace: str | None, span: str | None) -> bool:
        return bool(self.db.execute("SELECT 1 FROM requests WHERE trace IS ? AND span = ?", (trace, span)).fetchone())

    def add_transcript(self, conversation: Conversation, file: int) -> None:
        rounds = list(conversation.rounds)
        stages = stages_of(rounds, conversation.conversation_id)
        for current in rounds:
            self._set_aside_context(current)
        last = stages.pop() if stages else None
        self._keep("transcripts", conversation, file=file, last_stage=last, stages=pickle.dumps(stages))

    def add_tool_run(self, run: ToolRun) -> None:
        self._keep(
            "tool_runs", run, trace=run.trace, span=run.span, call_id=run.call_id and str(run.call_id), start=run.start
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
