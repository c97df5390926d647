"""Somewhere on disk for a file's values that can be read only once the rest of their group has come."""

import pickle
import sqlite3
from collections.abc import Iterator
from functools import cached_property
from typing import Any


class Shelf:
    """Its database has no name, and goes when it is closed. Its pickles are all this process's own."""

    @cached_property
    def _db(self) -> sqlite3.Connection:
        db = sqlite3.connect("")
        db.executescript('PRAGMA journal_mode = OFF; CREATE TABLE shelved (id INTEGER PRIMARY KEY, "group", value);')
        return db

    def put(self, group: object, value: Any) -> None:
        self._db.execute("INSERT INTO shelved VALUES (NULL, ?, ?)", (ascii(group), pickle.dumps(value)))

    def take(self) -> Iterator[list[Any]]:
        """Each group's values, in the order in which they were put. This is its last use."""
        if "_db" not in vars(self):
            return
        for (numbers,) in self._db.execute('SELECT group_concat(id) FROM shelved GROUP BY "group" ORDER BY min(id)'):
            rows = self._db.execute(f"SELECT value FROM shelved WHERE id IN ({numbers}) ORDER BY id")
            yield [pickle.loads(value) for (value,) in rows]
        self._db.close()
