"""Joins requests into conversations, whatever their order and their files."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evalkit.traces.fingerprints import SHORTEST_UNIQUE_ID
from evalkit.traces.index import RequestIndex
from evalkit.traces.observed import Conversation, ObservedRequest
from evalkit.traces.rows import RowMaker
from evalkit.trial import Turn

_IS_A_TURN = "NOT has_failed AND twin_of IS NULL"
_MEASURES = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens", "billing", "model_s", "ttft_s")
# What a request and the one that it continues must share. The surest ways claim their requests first.
_WAYS = (
    ("previous", "file"),
    ("previous",),
    ("exact", "conversation"),
    ("exact", "file"),
    ("exact",),
    ("loose", "call"),
    ("loose", "reply"),
    ("loose", "conversation"),
    ("call", "reply"),
    ("call", "trace"),
    ("call", "conversation"),
    ("loose", "file"),
    ("call",),
    ("older_call",),
    ("reply", "conversation"),
    ("reply", "file"),
)
_IS_A_FIRST = "parent IS NULL AND twin_of IS NULL AND host IS NULL"
_SIDES = {
    "previous": ("previous", "response"),
    "older_call": ("needs_older_call", "gives_call"),
    **{name: (f"needs_{name}", f"gives_{name}") for name in ("exact", "loose", "reply", "call")},
}


class Joiner:
    """Ties each request in an index to the one that it continues."""

    def __init__(self, index: RequestIndex) -> None:
        self._index, self._db = index, index.db
        self.seen_twice = 0
        self._leave_the_cache_out: set[tuple[str, str]] = set()  # instruments, with their providers

    def join(self) -> None:
        self._db.executescript(
            """
            UPDATE requests SET position = ranked.number
            FROM (SELECT id, row_number() OVER (ORDER BY start, id) AS number FROM requests) ranked
            WHERE requests.id = ranked.id;
            -- Often only the span at a trace's root names its conversation. One that names several names none.
            UPDATE requests SET conversation = named.conversation FROM (
                SELECT trace, conversation FROM trace_names GROUP BY trace HAVING count(DISTINCT conversation) = 1
            ) named WHERE requests.trace = named.trace AND requests.conversation IS NULL;
            """
        )
        self._find_twins()
        self._find_omitted_calls()
        for way in _WAYS:
            self._link(way)
        for column in ("conversation", "trace"):
            self._join_by(column)
        self._place_failures()
        self._db.execute("CREATE INDEX by_host ON requests (host) WHERE host IS NOT NULL")
        self._leave_the_cache_out = set(
            self._db.execute("SELECT instrument, provider FROM requests WHERE left_cache_out")
        )

    def _find_twins(self) -> None:
        """Two instruments may see one request. The sighting with more in it stands for both."""
        both_have_words = "a.has_content AND b.has_content AND a.has_reply AND b.has_reply"
        agree = f"(a.gives_reply = b.gives_reply OR NOT ({both_have_words}))"
        overlap = 'a.start <= b."end" AND b.start <= a."end"'
        self._db.executescript(
            """
            CREATE INDEX by_response ON requests (response, instrument) WHERE response IS NOT NULL;
            CREATE INDEX by_parent_span ON requests (trace, parent_span) WHERE parent_span IS NOT NULL;
            CREATE INDEX by_reply ON requests (gives_reply, start) WHERE start IS NOT NULL;
            CREATE INDEX by_tokens ON requests (trace, tokens) WHERE tokens IS NOT NULL;
            CREATE INDEX by_copy ON requests (response, asks, start) WHERE response IS NOT NULL;
            CREATE INDEX by_twin ON requests (twin_of) WHERE twin_of IS NOT NULL;
            """
        )
        is_inside = "b.trace = a.trace AND b.parent_span = a.span"
        self._db.execute(  # around several requests it is an agent's span, whatever it calls itself
            f"UPDATE requests AS a SET twin_of = 0 WHERE (SELECT count(*) FROM requests b WHERE {is_inside} "
            "AND NOT b.has_failed) > 1"
        )
        for condition in (
            f"{is_inside} AND a.has_failed = b.has_failed AND ({agree} OR a.response IS b.response)",
            f"b.response = a.response AND b.instrument > a.instrument "
            f"AND ({overlap} OR {agree} AND (a.start IS NULL OR b.start IS NULL))",
            'b.gives_reply = a.gives_reply AND b.start BETWEEN a.start AND a."end" AND b."end" <= a."end" '
            "AND b.instrument != a.instrument AND (b.asks = a.asks OR b.trace = a.trace) "
            "AND (a.response IS NULL OR b.response IS NULL)",
            'b.trace = a.trace AND b.tokens = a.tokens AND b.start >= a.start AND b."end" <= a."end" AND b.id != a.id '
            "AND (b.parent_span = a.span OR b.instrument != a.instrument AND NOT (a.has_reply AND b.has_reply))",
            "b.response = a.response AND b.asks = a.asks AND b.start IS a.start AND b.gives_exact IS a.gives_exact "
            f"AND b.id > a.id AND length(a.response) >= {SHORTEST_UNIQUE_ID} "
            "AND (a.start OR a.file != b.file AND a.instrument != 'cassette')",
        ):
            self._db.execute(
                "CREATE TEMP TABLE pairs AS SELECT a.id AS one, b.id AS other "
                f"FROM requests a JOIN requests b ON {condition}"
            )
            for pair in self._db.execute("SELECT one, other FROM pairs"):
                self._merge(*pair)
            self._db.execute("DROP TABLE pairs")

    def _merge(self, *pair: int) -> None:
        kept = self._db.execute(
            "SELECT id, conversation, response FROM requests WHERE twin_of IS NULL AND id IN "
            "(SELECT coalesce(twin_of, id) FROM requests WHERE id IN (?, ?)) "
            "ORDER BY has_content DESC, has_reply DESC, instrument",
            pair,
        ).fetchall()
        if len(kept) == 2:
            (one, *_), (other, conversation, response) = kept
            self._db.execute("UPDATE requests SET twin_of = ? WHERE id = ? OR twin_of = ?", (one, other, other))
            self._db.execute(
                "UPDATE requests SET conversation = coalesce(conversation, ?), response = coalesce(response, ?) "
                "WHERE id = ?",
                (conversation, response, one),
            )
            self.seen_twice += 1

    def _find_omitted_calls(self) -> None:
        """In a trace where no reply shows a call, a tool that ran after one was called by it."""
        self._db.executescript(
            f"""
            CREATE INDEX by_trace ON requests (trace, start) WHERE {_IS_A_TURN};
            UPDATE requests AS a SET has_calls = 1, omits_calls = 1 WHERE {_IS_A_TURN}
            AND trace IN (SELECT trace FROM requests WHERE trace IS NOT NULL GROUP BY trace HAVING NOT max(has_calls))
            AND EXISTS (
                SELECT 1 FROM tool_runs t WHERE t.trace = a.trace AND t.start >= a.start AND t.start < coalesce(
                    (SELECT min(start) FROM requests WHERE trace = a.trace AND start > a.start AND {_IS_A_TURN}), 1e99
                )
            );
            """
        )

    def _link(self, way: tuple[str, ...]) -> None:
        needs, gives = zip(*(_SIDES.get(name, (name, name)) for name in way), strict=True)
        wanting = f"parent IS NULL AND {_IS_A_TURN} AND " + " AND ".join(f"{name} IS NOT NULL" for name in needs)
        if gives == ("gives_call",):
            wanting += f" AND length({needs[0]}) >= {SHORTEST_UNIQUE_ID}"
        if not self._db.execute(f"SELECT 1 FROM requests WHERE {wanting}").fetchone():
            return
        is_free = f"child IS NULL AND {_IS_A_TURN}"
        self._db.execute(f"CREATE INDEX free ON requests ({', '.join(gives)}, position) WHERE {is_free}")
        matching = f"SELECT id FROM requests INDEXED BY free WHERE {is_free} AND " + " AND ".join(
            f"{name} = ?" for name in gives
        )
        grows = way[0] in ("exact", "loose")  # then a history's length gives the order, and files may come in any
        matching += " AND (? IS NULL OR conversation IS NULL OR conversation = ?)" + (" AND size < ?" if grows else "")
        queries = [f"{matching} AND position < ? ORDER BY position DESC LIMIT 1"]
        if grows or way[0] == "previous":
            queries.append(f"{matching} AND position > ? ORDER BY position LIMIT 1")
        self._db.execute(
            f"CREATE TEMP TABLE wanting AS SELECT id, position, size, conversation AS named, {', '.join(needs)} "
            f"FROM requests WHERE {wanting} ORDER BY position"
        )
        for number, position, size, named, *values in self._db.execute("SELECT * FROM wanting"):
            named = None if way[0] in ("exact", "previous") else named  # some give each request an id of its own
            arguments = (*values, named, named, *([size] if grows else []), position)
            if found := next(filter(None, (self._db.execute(each, arguments).fetchone() for each in queries)), None):
                self._tie(found[0], number)
        self._db.executescript("DROP INDEX free; DROP TABLE wanting;")

    def _tie(self, parent: int, child: int, *, only_by_id: bool = False) -> None:
        self._db.execute("UPDATE requests SET child = ? WHERE id = ?", (child, parent))
        self._db.execute("UPDATE requests SET parent = ?, is_joined = ? WHERE id = ?", (parent, only_by_id, child))

    def _join_by(self, column: str) -> None:
        """A thread that starts after another of the same id has ended carries on from it. One inside it is a sub-agent.

        A script may put many conversations in one trace, so there the earlier thread must have ended in mid-air.
        """
        self._db.executescript(
            f"""
            CREATE TEMP TABLE wanting AS SELECT id, position, conversation, {column} AS shared FROM requests
            WHERE parent IS NULL AND {_IS_A_TURN} AND {column} IS NOT NULL ORDER BY position;
            CREATE INDEX busy ON requests ({column}, position) WHERE {_IS_A_TURN};
            """
        )
        for number, position, named, shared in self._db.execute("SELECT * FROM wanting"):
            before = self._db.execute(
                f"SELECT id, child, has_calls OR NOT has_reply, conversation FROM requests INDEXED BY busy "
                f"WHERE {_IS_A_TURN} AND {column} = ? AND position < ? ORDER BY position DESC LIMIT 1",
                (shared, position),
            ).fetchone()
            if before and before[1] is None and (column == "conversation" or (before[2] and named == before[3])):
                self._tie(before[0], number, only_by_id=True)
        self._db.executescript("DROP INDEX busy; DROP TABLE wanting;")

    def _place_failures(self) -> None:
        """A failed request goes with its retry, or else after the reply that it holds."""
        if not self._db.execute("SELECT 1 FROM requests WHERE has_failed").fetchone():
            return
        self._db.executescript(
            """
            CREATE INDEX by_question ON requests (asks, position);
            CREATE INDEX by_answer ON requests (gives_exact, position);
            """
        )
        turn = "NOT b.has_failed AND b.twin_of IS NULL"
        for condition in (
            f"b.asks = a.asks AND b.position > a.position AND b.previous IS a.previous AND {turn} "
            "AND b.conversation IS a.conversation AND (a.size OR b.trace IS a.trace) AND (a.file = b.file OR a.start)",
            f"b.gives_exact = a.needs_exact AND {turn}",
            f"b.response = a.previous AND {turn}",
            f"b.trace = a.trace AND b.span = a.parent_span AND {turn}",
        ):
            self._db.execute(
                f"UPDATE requests AS a SET host = (SELECT b.id FROM requests b WHERE {condition} "
                "ORDER BY b.position LIMIT 1) WHERE has_failed AND twin_of IS NULL AND host IS NULL"
            )

    def threads(self) -> Iterator[list[int]]:
        """The requests of each conversation, by the order in which they were added."""
        for (first,) in self._db.execute(f"SELECT id FROM requests WHERE {_IS_A_FIRST} ORDER BY position"):
            yield [number - 1 for number in self._numbers_from(first, Conversation("", ()))]

    def list_threads(self) -> None:
        """Makes the table `threads`, with each conversation's first request, end, outcome and parent."""
        self._db.executescript(
            f"""
            CREATE TEMP TABLE members (id INTEGER PRIMARY KEY, first);
            INSERT INTO members WITH RECURSIVE thread (id, first) AS (
                SELECT id, id FROM requests WHERE {_IS_A_FIRST}
                UNION ALL SELECT child, first FROM thread JOIN requests USING (id) WHERE child IS NOT NULL
            ) SELECT * FROM thread;
            CREATE INDEX by_outcome ON trace_outcomes (trace);
            CREATE TEMP TABLE threads AS SELECT first AS id, NULL AS parent, max(coalesce("end", start)) AS "end",
                min((SELECT min(outcome) FROM trace_outcomes o WHERE o.trace = requests.trace)) AS outcome
            FROM members JOIN requests USING (id) GROUP BY first;
            -- A sub-agent starts while a tool runs, and the last request with calls before that tool is its parent's.
            UPDATE threads SET parent = (
                SELECT (
                    SELECT first FROM requests b JOIN members USING (id)
                    WHERE b.trace = t.trace AND b.start < t.start AND b.has_calls
                    AND first != threads.id AND {_IS_A_TURN} ORDER BY b.start DESC LIMIT 1
                ) FROM requests a
                JOIN tool_runs t ON t.trace = a.trace AND t.start <= a.start AND t."end" >= threads."end"
                WHERE a.id = threads.id ORDER BY t.start DESC LIMIT 1
            );
            """
        )

    def conversation_from(self, first: int) -> Conversation:
        start: ObservedRequest = self._index.load(first)
        conversation = Conversation(start.source, (), format=start.format)
        conversation.rounds = map(self._with_its_twins, self._numbers_from(first, conversation))
        return conversation

    def _numbers_from(self, number: int, conversation: Conversation) -> list[int]:
        """Also gives the conversation its id, and the places where only an id joins it."""
        numbers: list[int] = []
        while number:
            child, named, is_joined, position = self._db.execute(
                "SELECT child, conversation, is_joined, position FROM requests WHERE id = ?", (number,)
            ).fetchone()
            failed = self._db.execute("SELECT position, id FROM requests WHERE host = ?", (number,))
            numbers += [each for _, each in sorted([*failed, (position, number)])]
            if is_joined:
                conversation.joins.add(numbers.index(number))
            conversation.conversation_id, number = conversation.conversation_id or named, child
        return numbers

    def _with_its_twins(self, number: int) -> ObservedRequest:
        current = self._with_its_cache(self._index.load(number))
        current.omits_calls = bool(
            self._db.execute("SELECT omits_calls FROM requests WHERE id = ?", (number,)).fetchone()[0]
        )
        for (twin,) in self._db.execute("SELECT id FROM requests WHERE twin_of = ?", (number,)).fetchall():
            other = self._with_its_cache(self._index.load(twin))
            current.model, current.serial = current.model or other.model, current.serial or other.serial
            if current.turn and other.turn:
                _take_what_it_knows(current.turn, other.turn)
        return current

    def _with_its_cache(self, current: ObservedRequest) -> ObservedRequest:
        """One span may not show that its input leaves the cache out, but others from its instrument do."""
        turn, leaves_it_out = current.turn, (current.instrument, current.provider) in self._leave_the_cache_out
        if turn and turn.input_tokens and leaves_it_out and not current.left_cache_out:
            turn.input_tokens += (turn.cached_tokens or 0) + (turn.cache_write_tokens or 0)
        return current


def _take_what_it_knows(turn: Turn, other: Turn) -> None:
    """A framework's span may say that nothing was cached, around an SDK's span that knows better."""
    knows_better = other.used_a_cache and not turn.used_a_cache
    for name in _MEASURES:
        is_replaced = knows_better and name in ("input_tokens", "cached_tokens", "cache_write_tokens")
        if is_replaced or getattr(turn, name) is None:
            setattr(turn, name, getattr(other, name))


def joined(requests: Sequence[ObservedRequest]) -> list[list[ObservedRequest]]:
    """The conversations among one program's requests, which are given in the order in which it sent them."""
    offers = [[tool["name"] for tool in each.tools] for each in requests]
    with contextlib.closing(RequestIndex()) as index:
        for request, offered in zip(requests, offers, strict=True):
            # Those with the same tools are likelier to belong together, as those of one file are.
            index.add(RowMaker(offers.index(offered)).request(replace(request, start=None)))
        (joiner := Joiner(index)).join()
        return [[requests[number] for number in thread] for thread in joiner.threads()]
