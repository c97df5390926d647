"""What a span says of a model or a tool: by the GenAI conventions old and new, OpenInference and OpenLLMetry."""

import re
from collections.abc import Sequence
from typing import Any

from evalkit.json_values import Json, first, listed, structured_if_it_is
from evalkit.messages import HIDDEN, plain_text
from evalkit.protocols.definitions import definitions_in
from evalkit.protocols.usage import add_billing
from evalkit.text import as_text
from evalkit.traces import payloads
from evalkit.traces.logged import read_logged
from evalkit.traces.observed import ObservedRequest, ToolRun, Unreadable
from evalkit.traces.replies import read_usage, set_tokens, turn_of
from evalkit.traces.spans import Event, Span, structured, unflattened
from evalkit.trial import Turn

DETAILS_EVENT, CHOICE_EVENT = "gen_ai.client.inference.operation.details", "gen_ai.choice"
_MESSAGE_EVENT = re.compile(r"gen_ai\.(system|developer|user|assistant|tool)\.message")
_INFERENCE = ("chat", "generate_content", "text_completion", "completion", "responses", "call_llm")
_CONVERSATION = (
    *("gen_ai.conversation.id", "session.id", "gen_ai.thread.id", "gen_ai.session.id"),
    *(f"traceloop.association.properties.{name}_id" for name in ("conversation", "session", "thread", "chat")),
)
_USAGE = (
    ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"),
    ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"),
    (
        *("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens"),
        *("gen_ai.usage.details.cache_read_tokens", "llm.token_count.prompt_details.cache_read"),
        *("gen_ai.usage.cache_read_tokens", "gen_ai.usage.input_cached_tokens", "gen_ai.usage.cached_tokens"),
    ),
    (
        *("gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_creation.input_tokens"),
        *("gen_ai.usage.cache_creation_input_tokens", "llm.token_count.prompt_details.cache_write"),
        *("gen_ai.usage.cache_write_tokens", "gen_ai.usage.input_cache_creation"),
        "gen_ai.usage.details.cache_write_tokens",
    ),
    ("gen_ai.usage.total_tokens", "llm.usage.total_tokens", "llm.token_count.total"),
)
_TOOL_ARGUMENTS = (
    *("gen_ai.tool.call.arguments", "tool_arguments", "gen_ai.tool.args", "gcp.vertex.agent.tool_call_args"),
    payloads.INPUT,
)
_TOOL_RESULTS = (
    "gen_ai.tool.call.result",
    "tool_response",
    "gen_ai.output",
    "gcp.vertex.agent.tool_response",
    payloads.OUTPUT,
)
_RESPONSE_IDS = [re.compile(rf'"id": ?"({prefix}[\w-]+)"') for prefix in ("resp_", "chatcmpl-", "msg_")]


def is_about_a_request(event: Event) -> bool:
    return event.name in (DETAILS_EVENT, CHOICE_EVENT) or bool(_MESSAGE_EVENT.fullmatch(event.name))


def is_a_request(span: Span) -> bool:
    """Spans of agents and chains carry messages too, and must not count."""
    attributes = span.attributes
    if kind := attributes.get("openinference.span.kind"):
        return str(kind).upper() == "LLM"
    if operation := first(attributes, "gen_ai.operation.name", "llm.request.type"):
        return str(operation).lower() in _INFERENCE
    is_other_work = attributes.get("traceloop.span.kind") or "embed" in span.name.lower()
    return bool(attributes.keys() & {"gen_ai.request.model", "gen_ai.response.model"}) and not is_other_work


def conversation_of(span: Span) -> str | None:
    stated = first(span.attributes, *_CONVERSATION)
    return str(stated) if stated else None


def read_tool_run(span: Span) -> ToolRun | None:
    attributes = span.attributes
    kind = first(attributes, "openinference.span.kind", "traceloop.span.kind", "gen_ai.operation.name")
    if str(kind).lower() not in ("tool", "execute_tool") and (kind or "gen_ai.tool.name" not in attributes):
        return None
    name = str(
        first(attributes, "gen_ai.tool.name", "tool.name", "traceloop.entity.name")
        or span.name.removeprefix("execute_tool ")
    )
    arguments = structured_if_it_is(first(attributes, *_TOOL_ARGUMENTS))
    if isinstance(arguments, dict) and arguments.keys() >= {"args", "kwargs"}:  # of the Python call
        arguments = arguments["kwargs"] or {"args": arguments["args"]}
    call_id, output = (
        first(attributes, "gen_ai.tool.call.id", "tool.id", "tool_call.id"),
        first(attributes, *_TOOL_RESULTS),
    )
    return ToolRun(
        name,
        call_id,
        span.trace,
        span.start,
        span.end,
        arguments,
        None if output == HIDDEN else output,
        span.error,
        span.id,
        _definition(name, attributes),
    )


def _definition(name: str, attributes: Json) -> Json | None:
    description = first(attributes, "gen_ai.tool.description", "tool.description")
    schema = structured_if_it_is(first(attributes, "tool.parameters", "gen_ai.tool.json_schema"))
    if not isinstance(schema, dict):
        return {"name": name, "description": str(description)} if description else None
    is_a_schema = schema.get("type") == "object" or "properties" in schema
    parameters = schema if is_a_schema else {"type": "object", "properties": schema}
    return {"name": name, "description": str(description or ""), "parameters": parameters}


def read_request(span: Span, records: Sequence[Event], source: str) -> ObservedRequest:
    """`records` are the log records that name the span."""
    events = [*span.events, *records, *_events_in_an_attribute(span.attributes)]
    attributes = dict(span.attributes)
    for event in events:
        if event.name == DETAILS_EVENT or event.name.startswith("gen_ai.content."):
            attributes = event.attributes | (event.body if isinstance(event.body, dict) else {}) | attributes
    sent, received = _messages(attributes, events)
    is_cut = span.dropped_attributes
    request = structured_if_it_is(first(attributes, payloads.INPUT, "gcp.vertex.agent.llm_request"))
    reply = structured_if_it_is(first(attributes, payloads.OUTPUT, "gcp.vertex.agent.llm_response"))
    if is_cut or not (sent or received):  # OpenInference also keeps each side whole, in one attribute
        whole = payloads.sent_in(request), payloads.received_in(reply)
        if all(whole) or not (sent or received):
            (sent, received), is_cut = whole, is_cut and not all(whole)
    received = received or _as_any_agent_writes_it(attributes.get("gen_ai.output"))
    inputs, outputs = [read_logged(each) for each in sent], [read_logged(each) for each in received]
    reasons = first(attributes, "gen_ai.response.finish_reasons", "llm.finish_reason", "gen_ai.response.finish_reason")
    reason = next(filter(None, (each.fields.get("finish_reason") for each in outputs)), None)
    reason = (
        reason
        or next(iter(listed(structured_if_it_is(reasons))), None)
        or attributes.get("anthropic.message.stop_reason")
    )
    turn = turn_of([each.message for each in outputs if each.message], reason)
    left_cache_out = set_tokens(turn, *(first(attributes, *names) for names in _USAGE))
    add_billing(turn, {}, tier=first(attributes, "openai.response.service_tier", "gen_ai.openai.response.service_tier"))
    if turn.input_tokens is None or turn.cached_tokens is None:
        _read_usage_of_the_reply(turn, payloads.usage_in(reply) or attributes.get(payloads.USAGE) or {})
    turn.model_s = round(max(span.end - span.start, 0), 6) if span.start and span.end else None
    turn.ttft_s = (seconds := attributes.get("gen_ai.response.time_to_first_chunk")) and float(seconds)
    settings = structured_if_it_is(attributes.get("llm.invocation_parameters"))
    settings = settings if isinstance(settings, dict) else {}
    system = plain_text(structured_if_it_is(attributes.get("gen_ai.system_instructions")))
    has_failed = (span.error or reason == "error") and not (turn.blocks or turn.text)
    return ObservedRequest(
        [each.message for each in inputs if each.message],
        None if has_failed else turn,
        source,
        span.scope or span.name,
        span.format,
        failure=span.error or "It failed.",
        model=str(
            first(attributes, "gen_ai.response.model", "llm.model_name", "gen_ai.request.model")
            or _model_in(reply, request)
        ),
        provider=str(first(attributes, "gen_ai.provider.name", "llm.provider", "gen_ai.system", "llm.system") or ""),
        system=system or "\n".join(each.system for each in inputs if each.system),
        tools=definitions_in(_tools(attributes) or settings.get("tools") or payloads.tools_in(request)),
        serial=settings.get("parallel_tool_calls") is False,
        has_reply=bool(outputs),
        is_cut=is_cut,
        left_cache_out=left_cache_out,
        response_id=_response_id(attributes),
        previous_id=attributes.get("gen_ai.request.previous_response.id") or settings.get("previous_response_id"),
        conversation_id=conversation_of(Span("", attributes)),
        trace=span.trace,
        span=span.id,
        parent_span=span.parent,
        start=span.start,
        end=span.end,
    )


def _messages(attributes: Json, events: Sequence[Event]) -> tuple[list[Any], list[Any]]:
    """The request's, and the reply's. Of several choices, only the first is a reply."""
    sent, received = _listed_in(attributes, "gen_ai.input.messages"), _listed_in(attributes, "gen_ai.output.messages")
    if not (sent or received):
        sent, received = (
            [_from_openinference(each) for each in unflattened(attributes, f"llm.{name}_messages")]
            for name in ("input", "output")
        )
    if not (sent or received):
        sent, received = (unflattened(attributes, f"gen_ai.{name}") for name in ("prompt", "completion"))
        sent = [{"role": "user", "content": sent}] if isinstance(sent, str) else sent
        received = [{"content": received}] if isinstance(received, str) else received
    if not (sent or received):
        sent, received = _in_events(events)
    has_choices = int(attributes.get("gen_ai.request.choice.count") or 1) > 1
    sent = [each for each in sent if not isinstance(each, dict) or each.keys() & {"role", "type"}]  # else half dropped
    return sent, [each | {"role": "assistant"} for each in received[: 1 if has_choices else None]]


def _read_usage_of_the_reply(turn: Turn, usage: Json) -> None:
    """Where it agrees with the span's own counts, it may add what was cached."""
    read_usage(whole := Turn(), usage)
    if whole.input_tokens and turn.input_tokens in (None, whole.input_tokens):
        turn.input_tokens, turn.output_tokens = whole.input_tokens, turn.output_tokens or whole.output_tokens
        turn.cached_tokens, turn.cache_write_tokens = whole.cached_tokens, whole.cache_write_tokens
        turn.billing = whole.billing or turn.billing


def _model_in(*sides: Any) -> str:
    return next((each["model"] for each in sides if isinstance(each, dict) and isinstance(each.get("model"), str)), "")


def _as_any_agent_writes_it(output: Any) -> list[Json]:
    items = listed(structured_if_it_is(output))
    if items and all(isinstance(each, dict) and "tool.name" in each for each in items):
        calls = [{"name": each["tool.name"], "arguments": each.get("tool.args")} for each in items]
        return [{"role": "assistant", "tool_calls": calls}]
    return [{"role": "assistant", "content": output}] if isinstance(output, str) else []


def _listed_in(attributes: Json, name: str) -> list[Any]:
    try:
        return [structured(each) for each in listed(structured(attributes.get(name)) or [])]
    except ValueError:
        raise Unreadable(f"its {name} is cut short. Raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT") from None


def _from_openinference(item: Json) -> Json:
    message = dict(item.get("message") or {})
    message["tool_calls"] = [each.get("tool_call") or {} for each in message.get("tool_calls") or ()]
    if name := message.get("function_call_name"):
        message["tool_calls"].append({"name": name, "arguments": message.get("function_call_arguments_json")})
    parts = [each.get("message_content") or {} for each in message.pop("contents", None) or ()]
    if texts := [part for part in parts if part.get("type", "text") in ("text", "input_text", "output_text")]:
        message["content"] = message.get("content") or texts
    return message | ({"role": "tool"} if message.get("tool_call_id") else {})


def _events_in_an_attribute(attributes: Json) -> list[Event]:
    """As early pydantic-ai wrote them."""
    written = structured_if_it_is(attributes.get("events"))
    return [Event(each.get("event.name", ""), {}, each) for each in written] if isinstance(written, list) else []


def _in_events(events: Sequence[Event]) -> tuple[list[Any], list[Any]]:
    sent, choices = [], []
    for event in events:
        body = structured_if_it_is(event.body or event.attributes.get("gen_ai.event.content") or event.attributes)
        body = body if isinstance(body, dict) else {"content": body}
        if role := _MESSAGE_EVENT.fullmatch(event.name):
            sent.append(body | {"role": role[1]})
        elif event.name == CHOICE_EVENT and not int(body.get("index") or 0):
            message = structured_if_it_is(body.get("message") or {})
            message = message if isinstance(message, dict) else {"content": message}
            choices.append({name: body.get(name) for name in ("finish_reason", "tool_calls", "content")} | message)
    return sent, choices[:1]


def _tools(attributes: Json) -> list[Any]:
    if defined := structured_if_it_is(attributes.get("gen_ai.tool.definitions")):
        return [structured_if_it_is(each) for each in listed(defined)]
    schemas = [
        structured_if_it_is((each.get("tool") or {}).get("json_schema"))
        for each in unflattened(attributes, "llm.tools")
    ]
    functions = unflattened(attributes, "llm.request.functions")
    return schemas or [{name: structured_if_it_is(value) for name, value in each.items()} for each in functions]


def _response_id(attributes: Json) -> str | None:
    if stated := attributes.get("gen_ai.response.id"):
        return str(stated)
    found = (pattern.search(as_text(attributes.get(payloads.OUTPUT, ""))) for pattern in _RESPONSE_IDS)
    return next((each[1] for each in found if each), None)
