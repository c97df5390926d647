"""One small conversation, written in each form that an audit reads."""

import json

SYSTEM = "You help a shop's customers."
TOOLS = [
    {"name": name, "description": "", "parameters": {"type": "object", "properties": {"id": {"type": "string"}}}}
    for name in ("get_order", "cancel_order")
]


def conversation(tag=""):
    """Seven round trips and five calls, of which one fails and one could have gone with the one before."""

    def call(number, name, order, result):
        return {"id": f"call_{tag}_{number}_abcdefgh", "name": name, "args": {"id": order}, "result": result}

    return [
        ("user", f"Where are A-1, B-2 and C-3?{tag}"),
        (
            "calls",
            [call(1, "get_order", "A-1", '{"status": "open"}'), call(2, "get_order", "B-2", '{"status": "sent"}')],
        ),
        ("calls", [call(3, "get_order", "C-3", '{"status": "lost"}')]),
        ("text", "Open, sent and lost."),
        ("user", "Cancel the first."),
        ("calls", [call(4, "cancel_order", "A-1", "Error: try again")]),
        ("calls", [call(5, "cancel_order", "A-1", "cancelled")]),
        ("text", "Cancelled."),
        ("user", "Thanks."),
        ("text", "You are welcome."),
    ]


def written(events, said, called, answered):
    """`called` and `answered` each give the items for one message's calls."""
    return [
        item
        for kind, value in events
        for item in ([*called(value), *answered(value)] if kind == "calls" else [said(kind == "user", value)])
    ]


def plain(is_user, text):
    return {"role": "user" if is_user else "assistant", "content": text}


def chat_call(call):
    return {
        "id": call["id"],
        "type": "function",
        "function": {"name": call["name"], "arguments": json.dumps(call["args"])},
    }


def chat(events):
    return written(
        events,
        plain,
        lambda calls: [{"role": "assistant", "content": None, "tool_calls": list(map(chat_call, calls))}],
        lambda calls: [{"role": "tool", "tool_call_id": c["id"], "content": c["result"]} for c in calls],
    )


def in_parts(field, roles, text, call, result):
    def write(events):
        return written(
            events,
            lambda is_user, words: roles[not is_user] | {field: [text(words, is_user)]},
            lambda calls: [roles[1] | {field: list(map(call, calls))}],
            lambda calls: [roles[0] | {field: list(map(result, calls))}],
        )

    return write


USUAL_ROLES = ({"role": "user"}, {"role": "assistant"})
anthropic = in_parts(
    "content",
    USUAL_ROLES,
    lambda words, _: {"type": "text", "text": words},
    lambda c: {"type": "tool_use", "id": c["id"], "name": c["name"], "input": c["args"]},
    lambda c: {"type": "tool_result", "tool_use_id": c["id"], "content": [{"type": "text", "text": c["result"]}]},
)
gemini = in_parts(
    "parts",
    ({"role": "user"}, {"role": "model"}),
    lambda words, _: {"text": words, "function_call": None},
    lambda c: {"functionCall": {"name": c["name"], "args": c["args"]}},
    lambda c: {"text": None, "function_response": {"name": c["name"], "response": {"result": c["result"]}}},
)
pydantic_ai = in_parts(
    "parts",
    ({"kind": "request"}, {"kind": "response"}),
    lambda words, is_user: {"part_kind": "user-prompt" if is_user else "text", "content": words},
    lambda c: {"part_kind": "tool-call", "tool_call_id": c["id"], "tool_name": c["name"], "args": c["args"]},
    lambda c: {"part_kind": "tool-return", "tool_call_id": c["id"], "tool_name": c["name"], "content": c["result"]},
)
bedrock = in_parts(
    "content",
    USUAL_ROLES,
    lambda words, _: {"text": words},
    lambda c: {"toolUse": {"toolUseId": c["id"], "name": c["name"], "input": c["args"]}},
    lambda c: {"toolResult": {"toolUseId": c["id"], "content": [{"text": c["result"]}]}},
)
gen_ai = in_parts(
    "parts",
    USUAL_ROLES,
    lambda words, _: {"type": "text", "content": words},
    lambda c: {"type": "tool_call", "id": c["id"], "name": c["name"], "arguments": c["args"]},
    lambda c: {"type": "tool_call_response", "id": c["id"], "response": c["result"]},
)


def responses(events):
    return written(
        events,
        plain,
        lambda calls: [
            {"type": "reasoning", "id": "rs_1", "summary": []},
            *({"type": "function_call", "call_id": c["id"]} | chat_call(c)["function"] for c in calls),
        ],
        lambda calls: [{"type": "function_call_output", "call_id": c["id"], "output": c["result"]} for c in calls],
    )


def langchain_messages(events):
    from langchain_core.messages import convert_to_messages

    return convert_to_messages(chat(events))


def langchain(events):
    from langchain_core.messages import messages_to_dict

    return messages_to_dict(langchain_messages(events))


def langchain_serialized(events):
    from langchain_core.load import dumpd

    return dumpd(langchain_messages(events))


LOGS = (chat, anthropic, gemini, pydantic_ai, bedrock, responses, langchain, langchain_serialized)


def requests(events):
    """Each round trip's history and reply."""
    return [(events[:number], events[number : number + 1]) for number, each in enumerate(events) if each[0] != "user"]


def exchanges(events, **fields):
    return [
        {
            "request": {"model": "m", "messages": chat(before)} | fields,
            "response": {"id": f"r{hash(str(before))}", "choices": [{"message": chat(reply)[0]}]},
        }
        for before, reply in requests(events)
    ]


def flat(prefix, value):
    if not isinstance(value, dict | list):
        return {} if value is None else {prefix: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, item in items for name, leaf in flat(f"{prefix}.{key}", item).items()}


def current_attributes(before, reply):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.system_instructions": json.dumps([{"type": "text", "content": SYSTEM}]),
        "gen_ai.tool.definitions": json.dumps(TOOLS),
        "gen_ai.input.messages": json.dumps(gen_ai(before)),
        "gen_ai.output.messages": json.dumps(gen_ai(reply)[:1]),
    }, []


def details_record(before, reply):
    attributes = {"gen_ai.input.messages": gen_ai(before), "gen_ai.output.messages": gen_ai(reply)[:1]}
    return {"gen_ai.operation.name": "chat"}, [("gen_ai.client.inference.operation.details", attributes, None)]


def message_records(before, reply):
    sent = [
        (f"gen_ai.{each.pop('role')}.message", {}, each | {"id": each.pop("tool_call_id", None)})
        for each in chat(before)
    ]
    return {"gen_ai.system": "openai"}, [*sent, ("gen_ai.choice", {}, {"index": 0, "message": chat(reply)[0]})]


def openinference(before, reply):
    def message(each):
        return {"message": each | {"tool_calls": [{"tool_call": call} for call in each.get("tool_calls", ())]}}

    sent, received = list(map(message, chat(before))), [message(chat(reply)[0])]
    return {"openinference.span.kind": "LLM"} | flat("llm.input_messages", sent) | flat(
        "llm.output_messages", received
    ), []


def openllmetry(before, reply):
    def message(each):
        return each | {"tool_calls": [{"id": call["id"]} | call["function"] for call in each.get("tool_calls", ())]}

    sent, received = list(map(message, chat(before))), [message(chat(reply)[0])]
    return {"llm.request.type": "chat"} | flat("gen_ai.prompt", sent) | flat("gen_ai.completion", received), []


def prompt_as_json(before, reply):
    return {"gen_ai.prompt": json.dumps(chat(before)), "gen_ai.completion": json.dumps(chat(reply)[:1])}, []


CONVENTIONS = (current_attributes, details_record, message_records, openinference, openllmetry, prompt_as_json)


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": key_values(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(any_value, value))}}
    return {} if value is None else {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}


def key_values(fields):
    return [{"key": name, "value": any_value(value)} for name, value in fields.items()]


def span(name, attributes, start, seconds=2, scope="instrument", trace=None, parent=None, **fields):
    """As one line of OTLP/JSON."""
    written_span = {
        "name": name,
        "traceId": trace or f"t{name}",
        "spanId": f"s{name}",
        "parentSpanId": parent and f"s{parent}",
        "startTimeUnixNano": str(int((1_750_000_000 + start) * 1e9)),
        "endTimeUnixNano": str(int((1_750_000_000 + start + seconds) * 1e9)),
        "attributes": key_values(attributes),
    }
    return {"resourceSpans": [{"scopeSpans": [{"scope": {"name": scope}, "spans": [written_span | fields]}]}]}


def spans(events, convention=current_attributes, tag="", start=0, trace=None, **shared):
    lines = []
    for number, (before, reply) in enumerate(requests(events)):
        attributes, records = convention(before, reply)
        name, usage = f"{tag}{number}", {"gen_ai.usage.input_tokens": 1000, "gen_ai.usage.output_tokens": 10}
        known = {"gen_ai.request.model": "gpt-4o", "gen_ai.response.id": f"response-{name}"} | usage | shared
        lines.append(span(name, known | attributes, start + 3 * number, trace=trace))
        ids = {"traceId": trace or f"t{name}", "spanId": f"s{name}"}
        logged = [ids | {"eventName": e, "attributes": key_values(a), "body": any_value(b)} for e, a, b in records]
        lines += [{"resourceLogs": [{"scopeLogs": [{"logRecords": logged}]}]}] if logged else []
    return lines


def as_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)
