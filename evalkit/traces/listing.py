"""Puts an audit's conversations in order, and names each one's case and parent."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from evalkit.traces.copies import find_copies
from evalkit.traces.index import RequestIndex
from evalkit.trial import Outcome

_ALL = """
SELECT threads.id, 0, file, threads."end", threads.parent, outcome, context, position, model, start
FROM threads JOIN requests USING (id)
UNION ALL SELECT id, 1, file, "end", parent, NULL, contexts, id, model, start
FROM transcripts WHERE superseded_by IS NULL
ORDER BY 3, 8
"""
_MOST_NEIGHBOURS = 6


@dataclass
class Listed:
    """A conversation that is still in the index."""

    key: int  # its transcript's, or its first request's
    is_a_transcript: bool
    case: str
    number: int  # within its file
    outcome: Outcome | None
    contexts: list[str]  # all of a transcript's, or else the first
    parent: str | None = None
    copied: set[str] = field(default_factory=set)  # the ids of replies that count in another conversation
    neighbours: dict[str, float] = field(default_factory=dict)  # its model's latest contexts, and how long unused


def listed(index: RequestIndex, since: float | None, passed_over: Counter[str]) -> list[Listed]:
    """By file, and then in the order in which they began. Those that ended before `since` are only counted."""
    copied = find_copies(index.db)
    index.db.execute("CREATE INDEX by_name ON transcripts (conversation)")
    found: dict[int, Listed] = {}
    parents, by_file, spans = {}, Counter[int](), []
    for key, is_a_transcript, file, end, parent, outcome, contexts, _, model, start in index.db.execute(_ALL):
        by_file[file] += 1
        if since and not (end and end >= since):
            passed_over["earlier conversation" if end else "undated conversation"] += 1
            continue
        found[key] = Listed(key, is_a_transcript, f"c{len(found) + 1}", by_file[file], outcome, contexts.split())
        found[key].copied, parents[key] = (
            copied.get(key, set()),
            _named(index, parent, key) if is_a_transcript else parent,
        )
        if start and found[key].contexts:
            spans.append((start, end or start, key, model))
    _find_neighbours(found, sorted(spans))
    for key, parent in parents.items():
        found[key].parent = found[parent].case if parent in found and parent != key else None
    return list(found.values())


def _find_neighbours(found: dict[int, Listed], spans: list[tuple[float, float, int, str]]) -> None:
    """What other conversations may have left in the cache by the time that each began."""
    in_use_until: defaultdict[str, dict[str, float]] = defaultdict(dict)  # by model and context, the latest last
    for start, end, key, model in spans:
        recent, context = in_use_until[model], found[key].contexts[0]
        found[key].neighbours = {name: max(start - until, 0) for name, until in reversed(recent.items())}
        recent[context] = max(end, recent.pop(context, 0))
        if len(recent) > _MOST_NEIGHBOURS:
            del recent[next(iter(recent))]


def _named(index: RequestIndex, name: str | None, near: int) -> int | None:
    """The transcript with that id, or the one that holds it whole. Of several, the nearest among the files."""
    query = "SELECT coalesce(superseded_by, id) FROM transcripts WHERE conversation = ? ORDER BY abs(id - ?) LIMIT 1"
    return next((key for (key,) in index.db.execute(query, (name, near))), None)
