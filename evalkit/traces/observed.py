"""What the formats give: requests to a model as someone saw them, and the tool runs between them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from evalkit.json_values import Json
from evalkit.messages import Message
from evalkit.protocols.failures import FailureKind
from evalkit.trial import Outcome, Turn


class Unreadable(Exception):
    """An entry cannot be read. The text says why, in the user's terms."""


@dataclass
class Returned:
    """What a session's log says that a call gave."""

    value: Any
    is_error: bool | None  # None where the log does not mark failures
    start: float | None = None
    end: float | None = None
    was_cancelled: bool = False  # by the user, or because a call beside it failed


@dataclass
class ObservedRequest:
    """One request. Whatever its recorder left out is empty."""

    history: list[Message]
    turn: Turn | None  # None where it failed
    source: str = ""
    instrument: str = ""  # what recorded it
    format: str = ""
    failure: str = ""
    failure_kind: FailureKind | None = None
    model: str = ""
    provider: str = ""
    protocol: str | None = None  # where the history is as it was sent, so that its faults are the client's
    system: str = ""
    tools: list[Json] = field(default_factory=list)
    context: str = ""  # stands for the two above, once it is stored
    serial: bool = False
    has_reply: bool = True  # false where only its usage and times were kept
    omits_calls: bool = False  # from its reply, so that only its tools' spans show them
    returned: dict[int, Returned] | None = None  # by block. If None, the next request's history holds the results
    left_cache_out: bool = False  # of its count of input, which has been put right
    is_undercounted: bool = False
    is_cut: bool = False  # its recorder dropped some of it
    response_id: str | None = None
    previous_id: str | None = None
    conversation_id: str | None = None
    trace: str | None = None
    span: str | None = None
    parent_span: str | None = None
    start: float | None = None  # in seconds since 1970
    end: float | None = None
    signatures_sent: set[str] = field(default_factory=set)
    signatures_given: set[str] = field(default_factory=set)
    signatures_by_reference: dict[str, set[str]] = field(default_factory=dict)  # those that an item's id may stand for
    references_sent: set[str] = field(default_factory=set)


@dataclass
class ToolRun:
    """A tool's own span."""

    name: str
    call_id: str | None
    trace: str | None
    start: float | None
    end: float | None
    arguments: Any = None
    output: Any = None
    error: str | None = None
    span: str | None = None
    definition: Json | None = None


@dataclass
class Conversation:
    """Requests of which each continues the one before."""

    source: str
    rounds: Iterable[ObservedRequest]  # in order, the failed ones too
    conversation_id: str | None = None
    last_messages: list[Message] = field(default_factory=list)  # that no request carried
    holds_only_news: bool = False  # each round's history starts at the reply before it
    joins: set[int] = field(default_factory=set)  # positions of the rounds that only an id ties to the one before
    format: str = ""
    parent_id: str | None = None  # of the conversation that started this sub-agent
    outcome: Outcome | None = None
    total: Turn | None = None  # its tokens, where they are not given request by request


@dataclass
class TraceOutcome:
    """For the conversations in a trace of spans."""

    trace: str
    outcome: Outcome


@dataclass
class Definitions:
    """Tools that are listed apart from any request."""

    tools: list[Json]


@dataclass
class PassedOver:
    """Something that is no request to a model, and is only counted."""

    what: str
