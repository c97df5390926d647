"""Keeps what has been read on disk until all of it has, since any file may continue any other.

The database has no name, and goes when it is closed. Its pickles are all this process's own.
"""

import json
import pickle
import sqlite3
from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json
from evalkit.traces.observed import ToolRun
from evalkit.traces.rows import Row

_SCHEMA = """
PRAGMA page_size = 32768;
PRAGMA journal_mode = OFF;
PRAGMA temp_store = FILE;
CREATE TABLE blobs (id INTEGER PRIMARY KEY, value);
CREATE TABLE contexts (digest PRIMARY KEY, value);
CREATE TABLE requests (
    id INTEGER PRIMARY KEY, file, instrument, conversation, trace, span, parent_span, start, "end", response, previous,
    provider, model, context, size, tokens, left_cache_out, omits_calls, has_failed, has_reply, has_content, has_calls,
    asks, needs_exact, needs_loose, needs_reply, needs_call, needs_older_call,
    gives_exact, gives_loose, gives_reply, gives_call, gives_older_call,
    position, twin_of, parent, child, is_joined, host, UNIQUE (trace, span)
);
CREATE TABLE transcripts (
    id INTEGER PRIMARY KEY, file, conversation, parent, model, size, start, "end", contexts, is_unique, last_stage,
    stages, superseded_by
);
CREATE TABLE replies (reply, transcript);
CREATE TABLE trace_names (trace, conversation);
CREATE TABLE trace_outcomes (trace, outcome);
CREATE TABLE held_back (id INTEGER PRIMARY KEY, "group");
CREATE TABLE tool_runs (id INTEGER PRIMARY KEY, trace, span, call_id, start, "end", UNIQUE (trace, span));
CREATE INDEX tool_runs_by_trace ON tool_runs (trace, start);
CREATE INDEX tool_runs_by_call ON tool_runs (call_id, start);
"""


class RequestIndex:
    """Every request, conversation and tool run that has been read, with the fingerprints that join them."""

    def __init__(self) -> None:
        self.db = sqlite3.connect("")
        self.db.executescript(_SCHEMA)

    def close(self) -> None:
        self.db.close()

    def add(self, row: Row) -> None:
        """A span that was exported twice is kept once."""
        columns = {name: _storable(each) for name, each in row.columns.items()}
        if row.blob is not None:
            columns["id"] = self.db.execute("INSERT INTO blobs VALUES (NULL, ?)", (row.blob,)).lastrowid
        names, marks = ", ".join(f'"{name}"' for name in columns), ", ".join("?" * len(columns))
        self.db.execute(f"INSERT OR IGNORE INTO {row.table} ({names}) VALUES ({marks})", list(columns.values()))
        if row.contexts:
            self.db.executemany("INSERT OR IGNORE INTO contexts VALUES (?, ?)", row.contexts.items())
        if row.reply_ids:
            self.db.executemany(
                "INSERT INTO replies VALUES (?, ?)", ((_storable(each), columns["id"]) for each in row.reply_ids)
            )

    def blob(self, number: int) -> bytes:
        return bytes(self.db.execute("SELECT value FROM blobs WHERE id = ?", (number,)).fetchone()[0])

    def load(self, number: int) -> Any:
        return pickle.loads(self.blob(number))

    def held_back(self) -> Iterator[list[Any]]:
        """Each group's values, in the order in which they were added."""
        for (numbers,) in self.db.execute(
            'SELECT group_concat(id) FROM held_back GROUP BY "group" ORDER BY min(id)'
        ).fetchall():
            yield [self.load(number) for number in sorted(map(int, numbers.split(",")))]

    def context(self, digest: str) -> Json:
        row = self.db.execute("SELECT value FROM contexts WHERE digest = ?", (digest,)).fetchone()
        return dict(json.loads(row[0])) if row else {"system": "", "tools": []}

    def has_span(self, trace: str | None, span: str | None) -> bool:
        return bool(self.db.execute("SELECT 1 FROM requests WHERE trace IS ? AND span = ?", (trace, span)).fetchone())

    def tool_runs(self, trace: str | None, call_ids: list[str], start: float, end: float) -> list[ToolRun]:
        """Those between two requests."""
        within, numbers = "start BETWEEN ? AND ?", set()
        for column, value in (("trace", trace), *(("call_id", each) for each in call_ids)):
            query = f"SELECT start, id FROM tool_runs WHERE {column} = ? AND {within}"
            numbers |= set(self.db.execute(query, (_storable(value), start, end)))
        return [self.load(number) for _, number in sorted(numbers)]


def _storable(value: Any) -> Any:
    return value.encode(errors="replace").decode() if isinstance(value, str) and not value.isascii() else value
