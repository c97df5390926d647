"""Counts once what several logs hold: a log that grew, two exports that overlap, a resumed session or a fork."""

import pickle
import sqlite3
from collections import defaultdict


def find_copies(db: sqlite3.Connection) -> dict[int, set[str]]:
    """Marks each transcript that another holds whole. Gives, for the others, the replies that count elsewhere."""
    _by_their_words(db)
    return _by_their_replies(db)


def _by_their_words(db: sqlite3.Connection) -> None:
    """A log that is written after each message holds every conversation many times, a little longer each time."""
    db.execute("CREATE INDEX by_stage ON transcripts (last_stage) WHERE superseded_by IS NULL")
    db.execute(
        "UPDATE transcripts AS a SET superseded_by = (SELECT min(id) FROM transcripts b WHERE superseded_by IS NULL "
        "AND b.last_stage = a.last_stage AND b.id < a.id) WHERE is_unique AND last_stage IS NOT NULL"
    )
    for number, stages in db.execute("SELECT id, stages FROM transcripts"):
        for stage in pickle.loads(stages):
            db.execute(
                "UPDATE transcripts SET superseded_by = ? WHERE id = "
                "(SELECT id FROM transcripts WHERE last_stage = ? AND superseded_by IS NULL LIMIT 1)",
                (number, stage),
            )


def _by_their_replies(db: sqlite3.Connection) -> dict[int, set[str]]:
    """A reply belongs to the longest transcript that holds it."""
    shared = db.execute(
        """
        SELECT reply, transcript, size, owner FROM (
            SELECT reply, transcript, size,
                first_value(transcript) OVER (PARTITION BY reply ORDER BY size DESC, id) AS owner
            FROM replies JOIN transcripts ON id = transcript
        ) WHERE owner != transcript
        """
    )
    copied: defaultdict[int, set[str]] = defaultdict(set)
    for reply, number, size, owner in shared.fetchall():
        copied[number].add(reply)
        if len(copied[number]) == size:
            db.execute("UPDATE transcripts SET superseded_by = ? WHERE id = ?", (owner, number))
            del copied[number]
    return copied
