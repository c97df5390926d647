"""The one schema that every protocol is read into.

These are plain values. They know no provider and do no work. A call that could not be parsed or run is data on
the call, never an exception. Times are seconds from the moment that their turn's request was sent.
"""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from evalkit.billing import Billing
from evalkit.json_values import Json, parse_json
from evalkit.text import as_text, shorten

Stop = Literal["tool_calls", "end", "truncated", "refused", "malformed", "paused"]
Status = Literal[
    "completed",
    "max_turns",
    "truncated",
    "refused",
    "malformed",
    "overflowed",
    "crashed",
    "off_record",
    "error",
    "skipped",
]
Origin = Literal["live", "replay", "simulated", "trace"]
Outcome = Literal["good", "bad"]
ErrorKind = Literal[
    "unknown_tool",
    "bad_arguments",
    "cancelled",
    "failed",
    "broke",  # a real tool, in a way that does not point to its arguments
    "unavailable",  # a real tool could not reach what it needs
    "timed_out",  # a real tool, which may have gone on
    "unreachable",  # its server had gone, or an earlier call still held it
]
TrialKey = tuple[str, str, str, int]

UNSCORED: tuple[Status, ...] = ("error", "skipped")
TOOL_FAILURES: tuple[ErrorKind, ...] = ("failed", "broke", "unavailable", "timed_out", "unreachable")
DEFAULT_MAX_TURNS = 20


@dataclass
class Block:
    """A tool call as the wire carried it. A whole batch is one block."""

    name: str
    arguments: Json | None
    provider_id: str | None = None
    raw_arguments: str | None = None  # kept only where they were not a JSON object
    repairs: list[str] = field(default_factory=list)
    ready_s: float | None = None  # when it had streamed in whole
    id: str = ""
    is_batch: bool = False  # it stands for other calls, by whichever technique
    error: str | None = None  # of a batch that held no readable invocation
    caller: str | None = None  # the id of the vendor's program that made it

    @property
    def arguments_text(self) -> str:
        return _as_sent(self.arguments, self.raw_arguments)


@dataclass
class Call:
    """One invocation of a real tool."""

    id: str
    name: str
    arguments: Json | None
    provider_id: str | None = None
    parent_id: str | None = None
    raw_arguments: str | None = None
    repairs: list[str] = field(default_factory=list)
    output: Any = None
    error: str | None = None
    error_kind: ErrorKind | None = None
    ready_s: float | None = None
    started_s: float | None = None
    ended_s: float | None = None
    wave: int = 0  # how often its message's programs had waited for results before it began
    delegates: bool = False  # to a sub-agent, whose requests were seen

    def fail(self, kind: ErrorKind, message: str) -> None:
        self.error_kind, self.error, self.output = kind, message, None

    @property
    def arguments_text(self) -> str:
        return _as_sent(self.arguments, self.raw_arguments)

    @property
    def brief(self) -> str:
        return shorten(f"{self.name}({self.arguments_text})", 140)


@dataclass
class Program:
    """Code that the model wrote to call its tools. Its calls have its id as their parent's."""

    id: str
    code: str | None  # None in a response that only ends it
    output: str | None = None  # what went back to the model, once it has ended
    is_error: bool = False
    ran_s: float = 0.0  # without its waits for tools


@dataclass
class Turn:
    """One round trip, and the tool calls that it led to."""

    text: str = ""
    stop: Stop = "end"
    provider_stop: str | None = None
    detail: str | None = None  # a refusal's text, or why the message is malformed
    blocks: list[Block] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    cost_usd: float | None = None
    model_s: float | None = None
    tool_s: float = 0.0
    ttft_s: float | None = None
    uncached_cost_usd: float | None = None  # had no token been read from a cache or written to one
    part: int = 1
    user: str | None = None  # what the user said just before it, other than the case's prompt
    programs: list[Program] = field(default_factory=list)
    requests: int = 1  # with those that only resumed its program
    billing: Billing | None = None
    printed: str | None = None  # by an agent, for its user, where this turn ends a part
    model: str | None = None  # that an agent asked for
    new_context: bool = False  # its system text or its tools are not those of the turn before
    after_turn: int = 0  # of a side request: the conversation's last turn before it
    sent_at: float | None = None  # in seconds since 1970, where a trace says
    injected: str | None = None  # just before it, by the agent's harness and not by its user
    forgets: int = 0  # so many of the turns before it had left the context, by a compaction or a rewind

    @property
    def only_resumes(self) -> bool:
        """A vendor's program went on, and the model was not sampled."""
        by_the_model = self.text.strip() or self.output_tokens or any(each.code is not None for each in self.programs)
        if not self.blocks:
            return self.stop == "paused" and not (by_the_model or self.input_tokens)
        return all(block.caller for block in self.blocks) and not by_the_model

    @property
    def brief(self) -> str:
        calls = (f"{block.name}({as_text(block.arguments)})" for block in self.blocks)
        return shorten(" ".join(filter(None, (self.text, *calls))), 300)

    @property
    def used_a_cache(self) -> bool:
        return bool(self.cached_tokens or self.cache_write_tokens)


@dataclass
class Scores:
    """The columns of a trial, with their types. docs/reference/scores.md defines each. Unknown is None."""

    correct: bool | None = None
    faults: str = ""
    round_trips: int | None = None
    min_round_trips: int | None = None
    excess_round_trips: int | None = None
    calls: int | None = None
    batch_blocks: int | None = None
    calls_per_message: float | None = None
    blocks_per_message: float | None = None
    model_s: float | None = None
    tool_s: float | None = None
    latency_s: float | None = None
    ttft_s: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    cost_usd: float | None = None
    retries: int = 0
    repairs: int | None = None
    tool_errors: int | None = None
    first_message_complete: bool | None = None
    optional_calls: int | None = None
    optional_turns: int | None = None
    first_input_tokens: int | None = None
    fan_out: int | None = None
    stale: bool | None = None
    uncached_cost_usd: float | None = None
    user_messages: int | None = None
    unjudged: int | None = None
    judge_cost_usd: float | None = None
    saveable_round_trips: int | None = None
    possibly_saveable_round_trips: int | None = None
    side_requests: int | None = None
    requests: int | None = None


@dataclass
class Mismatch:
    """What was expected beside what there was, both whole."""

    subject: str
    expected: str
    actual: str | None  # None where there was nothing
    is_a_rule: bool = False  # and not a value, so that the two cannot be compared letter by letter


@dataclass
class Ruling:
    """A judge's verdict on one criterion."""

    part: int
    criterion: str
    met: bool
    reason: str


@dataclass
class Judging:
    """What a judge made of a trial."""

    model: str
    rulings: list[Ruling] = field(default_factory=list)
    error: str | None = None
    cost_usd: float | None = None


@dataclass
class Opportunity:
    """Something that one turn wasted. What is not known is None."""

    turn: int
    kind: str
    confidence: str  # likely or possible
    tools: list[str]
    other_turn: int = 0  # which it could have joined, which it repeats, or whose result it passes on
    doubt: str = ""  # why it is only possible
    cost_usd: float | None = None
    round_trips: int = 1
    input_tokens: int | None = None
    seconds: float | None = None
    cause: str = ""  # what sets it apart from others of its kind and its tools
    detail: str = ""  # what to look at, for the first of them in a conversation
    further_usd: float | None = None  # what it adds to the savings of the others, with which it may overlap


@dataclass
class Share:
    """One row of a profile. What is not known is None."""

    part: str
    tool: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    seconds: float | None = None
    cost_usd_low: float | None = None  # only where it is not `cost_usd`


@dataclass
class Finding:
    """Something in a tool loop that is broken."""

    turn: int
    kind: str
    detail: str


@dataclass
class Traced:
    """Where a trial that evalkit did not run came from, and what an audit made of it."""

    source: str
    conversation: int  # within its source
    conversation_id: str | None = None  # the trace's own
    format: str | None = None
    parent: str | None = None  # the case that started this sub-agent
    outcome: Outcome | None = None
    cache_write_tokens: int | None = None
    cost_usd_low: float | None = None  # had all been cached that could be, where the trace does not say
    undercounted: int = 0  # requests whose usage is missing from a session, cut short or impossible
    estimated: bool = False  # the trace has no usage, so its totals of tokens and dollars come from its text
    has_content: bool = True
    lacks_calls: bool = False  # some reply was not recorded, and nothing else shows what it called
    lacks_tools: bool = False  # it made calls, and its requests do not show what was on offer
    is_a_fragment: bool = False  # one request that nothing was joined to, though it is not a whole conversation
    is_trimmed: bool = False  # some request lacked calls that had been made
    history: list[Json] = field(default_factory=list)  # what its first request already held, as a case has it
    contexts: list[tuple[int, str]] = field(default_factory=list)  # from this turn on, this system text and these tools
    handoffs: list[int] = field(default_factory=list)  # turns that another agent, or another set of tools, took over
    opportunities: list[Opportunity] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    profile: list[Share] = field(default_factory=list)


@dataclass
class Trial:
    """One conversation: a case, a model, a strategy and a repeat."""

    case: str
    model: str
    strategy: str
    repeat: int
    provider: str
    origin: Origin
    prompt: str = ""
    tags: list[str] = field(default_factory=list)
    group: str | None = None
    date: str = ""  # when the model answered, which for a replay is when it was recorded
    status: Status = "completed"
    detail: str | None = None  # why it ended in an error or was skipped
    turns: list[Turn] = field(default_factory=list)
    failed_attempts: list[str] = field(default_factory=list)
    scores: Scores = field(default_factory=Scores)
    reasons: list[str] = field(default_factory=list)  # the faults and lost round trips, in plain words
    state: Json | None = None  # the toolsets' snapshot at its end
    judging: Judging | None = None
    ending: Status | None = (
        None  # of the conversation, where its tools, its judge or its recording gave it another status
    )
    traced: Traced | None = None
    side_turns: list[Turn] = field(default_factory=list)  # an agent's requests outside its conversation with the user
    output: str | None = None  # what an agent printed
    system: str | None = None  # an agent's own system text, as its model first saw it
    offered: dict[str, int] | None = None  # with that, its tools, and the tokens that each one's text suggests
    mismatches: list[Mismatch] = field(default_factory=list)
    rejected: bool = False  # its error is that the host would not take a request
    finished_before: int | None = None  # trials of its set-up, when it began. They may have warmed a cache

    def add_turn(self, turn: Turn) -> None:
        """A response that only resumes a program becomes more of the turn that wrote it, and a wait for its tools."""
        for ended in (each for each in turn.programs if each.code is None):
            for program in (each for earlier in self.turns for each in earlier.programs if each.id == ended.id):
                program.output, program.is_error = ended.output, ended.is_error
        last = self.turns[-1] if self.turns and turn.only_resumes else None
        turn.programs = [each for each in turn.programs if each.code is not None]
        if last is None:
            self.turns.append(turn)
            return
        wave = 1 + max((call.wave for call in last.calls), default=-1)
        for call in turn.calls:
            call.wave, call.ready_s = wave, None
        last.blocks, last.calls = [*last.blocks, *turn.blocks], [*last.calls, *turn.calls]
        last.requests, last.tool_s = last.requests + 1, round(last.tool_s + (turn.model_s or 0), 6)
        for name in ("input_tokens", "cost_usd", "uncached_cost_usd"):  # which both vendors give as zero
            if getattr(turn, name) and getattr(last, name) is not None:
                setattr(last, name, getattr(last, name) + getattr(turn, name))

    def number_blocks(self, turn: Turn) -> None:
        """Gives each block its id. Call this before `add_turn`, which may merge the turn into the last."""
        is_more = bool(self.turns) and turn.only_resumes
        number, earlier = len(self.turns) + (not is_more), len(self.turns[-1].blocks) if is_more else 0
        for position, block in enumerate(turn.blocks, earlier + 1):
            block.id = f"t{number}b{position}"

    def tools_called_in(self, *turns: int) -> list[str]:
        return [call.name for number in turns for call in self.turns[number - 1].calls]

    @property
    def key(self) -> TrialKey:
        return self.case, self.model, self.strategy, self.repeat

    def to_json(self) -> str:
        return json.dumps(self, default=vars, check_circular=False, separators=(",", ":"))


def _as_sent(arguments: Json | None, raw: str | None) -> str:
    """Arguments that could not be read are given as they were sent."""
    return (raw or "") if arguments is None else as_text(arguments)


def read_block(name: str, arguments: Any, provider_id: str | None = None) -> Block:
    """A block from arguments in any form that the wire uses: an object, JSON text, or nothing."""
    if isinstance(arguments, dict):
        return Block(name, arguments, provider_id)
    raw = arguments if isinstance(arguments, str) else json.dumps(arguments)
    if not raw.strip():
        return Block(name, {}, provider_id)
    try:
        value = parse_json(raw)
        if value is None:
            return Block(name, None, provider_id, raw, ["null_arguments"])
        if isinstance(value, dict):
            return Block(name, value, provider_id)
        if isinstance(value, str) and isinstance(inner := parse_json(value), dict):
            return Block(name, inner, provider_id, raw, ["double_encoded_arguments"])
    except ValueError:
        pass
    return Block(name, None, provider_id, raw)


def verdict_of(trial: Trial) -> tuple[bool | None, str]:
    return trial.scores.correct, trial.scores.faults
