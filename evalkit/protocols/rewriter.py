"""What every rewriter does. A codec writes a whole request; a rewriter keeps all that it does not have to change."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from evalkit.json_values import Json, listed
from evalkit.messages import Message, Request, ToolOffer, ToolResult, ToolUse
from evalkit.protocols.codec import Codec, Reply

Edit = Callable[[str], str]
_ABOUT_TOOLS = ("tools", "tool_choice", "parallel_tool_calls", "toolConfig", "tool_config")


@dataclass
class Shown:
    """A reply as the client is to see it."""

    reply: Reply
    calls: list[list[ToolUse] | None]  # for each block, the calls that stand in for it; None where it stays
    sent_before: list[Json] | None = None  # what the client has had of an earlier reply, in one stream
    first_id: str | None = None  # of that reply, which a client holds the rest of the stream to
    keeps_fields: bool = False

    def kept_by(self, use: ToolUse) -> Json:
        """The first call that stands in for a block may keep its other fields, so that they come back with it."""
        blocks = zip(self.reply.call_items, self.calls, strict=True)
        return next((item for item, uses in blocks if self.keeps_fields and uses and uses[0] is use), {})


class Rewriter(ABC):
    """Edits one protocol's requests, replies and streams."""

    codec: ClassVar[Codec]
    id_prefix: ClassVar[str] = "call_"
    names_its_events: ClassVar[bool] = False
    has_arguments_as_text: ClassVar[bool] = False
    may_hold_the_history: ClassVar[bool] = False  # on the server, so that results come with no calls
    ping: ClassVar[bytes] = b": ping\n\n"  # which its clients pass over

    def with_tools(self, body: Json, offers: Sequence[ToolOffer]) -> Json:
        added = self.codec.write_request(Request([], tools=tuple(offers)))["tools"]
        *own, last = body["tools"]
        marks = last_breakpoint([last])  # which is meant to cache every tool
        last = {name: value for name, value in last.items() if name not in marks}
        return body | {"tools": [*own, last, *added[:-1], added[-1] | marks]}

    @abstractmethod
    def with_system(self, body: Json, text: str) -> Json: ...

    @abstractmethod
    def with_system_edited(self, body: Json, edit: Edit) -> Json:
        """Each text of its system prompt goes through `edit`, and one that comes out empty is left out."""

    def with_system_replaced(self, body: Json, text: str) -> Json:
        """The last text is the one replaced, as a cache's breakpoint is most often there."""
        old: list[str] = []
        self.with_system_edited(body, lambda each: old.append(each) or each)  # type: ignore[func-returns-value]
        if not old:
            return self.with_system(body, text) if text else body
        new = iter([""] * (len(old) - 1) + [text])
        return self.with_system_edited(body, lambda each: next(new))

    @abstractmethod
    def with_results_edited(self, item: Json, edit: Callable[[Any], Any]) -> Json:
        """Of one item of a history."""

    def with_cache_marks(self, body: Json) -> Json:
        """As it is, where the vendor caches unasked."""
        return body

    def tools_insisted_on(self, body: Json) -> set[str]:
        """The one that the request forces, or allows alone, and would be refused without."""
        choice = body.get("tool_choice")
        forced = choice.get("function", choice).get("name") if isinstance(choice, dict) else None
        allowed = self.allowed_tools(body) or set()
        return {forced} if forced else allowed if len(allowed) == 1 else set()

    def with_only(self, body: Json, tools: Any, hidden: Collection[str]) -> Json:
        """`tools` are those that are left, if any."""
        if not tools:
            return {name: value for name, value in body.items() if name not in _ABOUT_TOOLS}
        marks, (*others, last) = last_breakpoint(listed(body["tools"])[-1:]), listed(tools)
        return body | {"tools": [*others, last if last.get("defer_loading") else last | marks]}

    def without_parallel_calls(self, body: Json) -> Json:
        return body | {"parallel_tool_calls": False}

    @abstractmethod
    def leaves_no_choice(self, body: Json) -> bool:
        """Whether it forces one tool or forbids all, or asks for several replies."""

    def allowed_tools(self, body: Json) -> set[str] | None:
        """None where the model may choose among them all."""
        return None

    def allowing(self, body: Json, names: Sequence[str]) -> Json:
        """For a request that allows only some."""
        return body

    def history(self, body: Json) -> list[Json]:
        items = body.get(self.codec.history_field) or []
        return [{"role": "user", "content": items}] if isinstance(items, str) else listed(items)

    def read(self, items: Sequence[Json]) -> list[Message]:
        return self.codec.read_request({self.codec.history_field: items}).messages

    def is_the_models(self, item: Json) -> bool:
        return item.get("role") in ("assistant", "model")

    def holds_results(self, item: Json) -> bool:
        return item.get("role") == "tool"

    def marks_in(self, item: Json) -> list[str]:
        """What tells a message of the model's from any other, besides its calls' ids."""
        return []

    def own_message(self, reply: Reply, request: Json) -> list[Json]:
        return reply.echo

    @abstractmethod
    def as_a_response(self, said: Sequence[Json]) -> Json:
        """A body that holds this message of the model's, as an agent sent it back."""

    @abstractmethod
    def call_item(self, like: Json, use: ToolUse) -> Json:
        """As a reply's `call_items` has them, with the other fields of `like`."""

    def is_often_sent_back_changed(self, reply: Reply) -> bool:
        """In more than its calls' arguments. Clients keep what a vendor would refuse a request without."""
        return False

    def with_calls_replaced(self, items: Sequence[Json], by: Mapping[int, list[Json]]) -> list[Json]:
        """`by` has what takes the place of a call item, by its `id()`."""
        replaced = []
        for item in items:
            lists = (name for name in ("tool_calls", "content") if isinstance(item.get(name), list))
            inner = {name: self.with_calls_replaced(item[name], by) for name in lists if item.get("role")}
            replaced += by.get(id(item), [item | inner])
        return replaced

    def with_breakpoints(self, message: list[Json], sent_back: Sequence[Json]) -> list[Json]:
        """The model's own message, cached as the agent asked for its copy to be."""
        return message

    def take_apart(self, items: Sequence[Json]) -> tuple[list[Json], list[Json]]:
        """Each result in items that hold some, and whatever else they hold."""
        return list(items), []

    def put_together(self, results: list[Json], others: list[Json]) -> list[Json]:
        return results

    def written(self, result: ToolResult, merged_from: Sequence[Json]) -> Json:
        """As `take_apart` gives it."""
        return self.take_apart(self.codec.write_message(Message("user", (result,))))[0][0]

    @abstractmethod
    def readdressed(self, result: Json, call_id: str | None) -> Json: ...

    def following(self, request: Json, reply: Reply, results: list[Json]) -> Json:
        """The request that answers a reply which the client never sees."""
        history = [*self.history(request), *self.own_message(reply, request), *results]
        return request | {self.codec.history_field: history}

    @abstractmethod
    def whole(self, body: Any, shown: Shown) -> Any: ...

    @abstractmethod
    def starts_the_calls(self, event: Json) -> bool: ...

    def part_passed_on(self, event: Json) -> Json | None:
        """The numbered part of a reply that this event stands for, where a later part's number depends on it."""
        return None

    @abstractmethod
    def tail(self, events: list[Json], shown: Shown) -> list[Json]:
        """The events from the first call on, or all of them if they carry on an earlier reply's."""

    @abstractmethod
    def error(self, status: int, message: str) -> Json: ...


def last_breakpoint(parts: Iterable[Json]) -> Json:
    """The marks that tell a host to cache up to here. Without them, the bill would rise under a strategy."""
    return {
        name: part[name] for part in parts for name in ("cache_control", "prompt_cache_breakpoint") if part.get(name)
    }


def texts_edited(content: Any, edit: Edit) -> Any:
    """Of a text, or a list of parts. A part that comes out empty goes, and leaves its breakpoint to the one before."""
    if not isinstance(content, list):
        return edit(content) if isinstance(content, str) and content else content
    kept: list[Json] = []
    for part in content:
        if not part.get("text"):
            kept.append(part)
        elif (text := edit(part["text"])).strip() or text == part["text"]:
            kept.append(part | {"text": text})
        elif kept:
            kept[-1] = kept[-1] | last_breakpoint([part])
    return kept


def with_field(fields: Json, name: str, value: Any) -> Json:
    """Without it, if the value is empty."""
    return fields | {name: value} if value else {each: old for each, old in fields.items() if each != name}


def parts_of(items: Iterable[Json]) -> list[Json]:
    return [part for item in items if isinstance(item.get("content"), list) for part in item["content"]]


class Renumbering:
    """Gives a stream's numbered parts their new numbers, where one block has become several calls."""

    def __init__(self, shown: Shown) -> None:
        self._standing_in = iter(shown.calls)
        self._free = None if shown.sent_before is None else len(shown.sent_before)
        self.numbers: dict[int, int | None] = {}  # by its own; None for a part that is replaced

    def begin(self, own: int, *, is_a_call: bool) -> list[tuple[int, ToolUse]]:
        """The calls that take this part's place, with their numbers."""
        first = own if self._free is None else self._free
        uses = next(self._standing_in) if is_a_call else None
        self.numbers[own], self._free = (first, first + 1) if uses is None else (None, first + len(uses))
        return list(enumerate(uses or (), first))

    def applied_to(self, event: Json, field: str) -> list[Json]:
        """Nothing, for an event of a part that is replaced."""
        if field not in event:
            return [event]
        number = self.numbers.get(event[field], event[field])
        return [] if number is None else [event | {field: number}]
