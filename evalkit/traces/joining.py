"""Joins requests into conversations, whatever their order and their files."""

import contextlib
import pickle
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evalkit.traces.index import RequestIndex
from evalkit.traces.observed import Conversation, ObservedRequest

_IS_A_TURN = "NOT has_failed AND twin_of IS NULL"
_MEASURES = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens", "billing", "model_s", "ttft_s")
_SHORTEST_UNIQUE_ID = 12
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
_FIRSTS = """
SELECT id, 0, file, position FROM requests WHERE parent IS NULL AND twin_of IS NULL AND host IS NULL
UNION ALL SELECT id, 1, file, id FROM transcripts WHERE NOT is_superseded
"""
_SIDES = {
    "previous": ("previous", "response"),
    "older_call": ("needs_older_call", "gives_call"),
    **{name: (f"needs_{name}", f"gives_{name}") for name in ("exact", "loose", "reply", "call")},
}


class Joiner:
    """Ties each request in an index to the one that it continues."""

    def __init__(self, index: RequestIndex) -> None:
        self._index, self._db = index, index.db
        self.seen_twice = self.superseded = 0

    def join(self) -> None:
        self._db.executescript(
            """
            UPDATE requests SET position = ranked.number
            FROM (SELECT id, row_number() OVER (ORDER BY start, id) AS number FROM requests) ranked
            WHERE requests.id = ranked.id;
            UPDATE requests SET conversation = (SELECT conversation FROM traces WHERE trace = requests.trace)
            WHERE conversation IS NULL;
            """
        )
        self._find_twins()
        for way in _WAYS:
            self._link(way)
        for column in ("conversation", "trace"):
            self._join_by(column)
        self._place_failures()
        self._drop_earlier_copies()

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

    def _link(self, way: tuple[str, ...]) -> None:
        needs, gives = zip(*(_SIDES.get(name, (name, name)) for name in way), strict=True)
        wanting = f"parent IS NULL AND {_IS_A_TURN} AND " + " AND ".join(f"{name} IS NOT NULL" for name in needs)
        if gives == ("gives_call",):
            wanting += f" AND length({needs[0]}) >= {_SHORTEST_UNIQUE_ID}"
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

    def _drop_earlier_copies(self) -> None:
        """A log that is written after each message holds every conversation many times, a little longer each time."""
        self._db.execute("CREATE INDEX by_stage ON transcripts (last_stage) WHERE NOT is_superseded")
        for (stages,) in self._db.execute("SELECT stages FROM transcripts"):
            for stage in pickle.loads(stages):
                self.superseded += self._db.execute(
                    "UPDATE transcripts SET is_superseded = 1 WHERE id = "
                    "(SELECT id FROM transcripts WHERE last_stage = ? AND NOT is_superseded LIMIT 1)",
                    (stage,),
                ).rowcount

    def count(self) -> int:
        return int(self._db.execute(f"SELECT count(*) FROM ({_FIRSTS})").fetchone()[0])

    def conversations(self) -> Iterator[Conversation]:
        """By file, and then in the order in which they began."""
        self._db.execute("CREATE INDEX by_host ON requests (host) WHERE host IS NOT NULL")
        for number, is_a_transcript, *_ in self._db.execute(f"{_FIRSTS} ORDER BY file, position"):
            yield self._index.load(number) if is_a_transcript else self._from_requests(number)

    def threads(self) -> Iterator[list[int]]:
        """The requests of each conversation, by the order in which they were added."""
        for first, *_ in self._db.execute(f"{_FIRSTS} ORDER BY position"):
            yield [number - 1 for number in self._numbers_from(first, Conversation("", ()))]

    def _from_requests(self, first: int) -> Conversation:
        conversation = Conversation(self._index.load(first).source, ())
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
        current: ObservedRequest = self._index.load(number)
        for (twin,) in self._db.execute("SELECT id FROM requests WHERE twin_of = ?", (number,)).fetchall():
            other: ObservedRequest = self._index.load(twin)
            current.model, current.serial = current.model or other.model, current.serial or other.serial
            for name in _MEASURES:
                if current.turn and other.turn and getattr(current.turn, name) is None:
                    setattr(current.turn, name, getattr(other.turn, name))
        return current


def joined(requests: Sequence[ObservedRequest]) -> list[list[ObservedRequest]]:
    """The conversations among one program's requests, which are given in the order in which it sent them."""
    offers = [[tool["name"] for tool in each.tools] for each in requests]
    with contextlib.closing(RequestIndex()) as index:
        for request, offered in zip(requests, offers, strict=True):
            # Those with the same tools are likelier to belong together, as those of one file are.
            index.add_request(replace(request, start=None), file=offers.index(offered))
        (joiner := Joiner(index)).join()
        return [[requests[number] for number in thread] for thread in joiner.threads()]
