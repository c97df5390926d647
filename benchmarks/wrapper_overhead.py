"""The time that the shipped wrapper adds to a request with a history of 100 kB, all of it batches."""

import itertools
import json
import statistics
import time
from functools import partial

import httpx2

from benchmarks.measuring import print_header, print_row
from evalkit.messages import Message, Request, ToolOffer
from evalkit.protocols import chat, generate_content, messages, responses
from evalkit.protocols.response import read_response
from evalkit.rewriting.batch import Batch
from evalkit.shipped.clients import through
from evalkit.shipped.sending import FixWithTools
from evalkit.strategies.registry import resolve_strategy

_SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}}
_TOOLS = tuple(ToolOffer(name, "Finds one. " * 20, _SCHEMA) for name in ("get_order", *(f"get_{n}" for n in range(11))))
_SYSTEM = "Be polite, and follow the policy.\n" * 300 + "Make one tool call at a time."
FIXES = {
    "batch": {},
    "batch, cache and every edit": {
        "cache": True,
        "hide_tools": ["get_1"],
        "remove_system": ["Make one tool call at a time."],
        "descriptions": {"get_2": "Finds two."},
        "max_result_tokens": 100,
    },
}
_BATCH = {"invocations": [{"name": "get_order", "arguments": json.dumps({"id": f"A-{n}"})} for n in range(3)]}
_CALL = {"name": "batch_tool", "arguments": json.dumps(_BATCH)}
_SIZE = 100_000
PATHS = {
    "chat/completions": chat.PROTOCOL,
    "responses": responses.PROTOCOL,
    "messages": messages.PROTOCOL,
    "models/m:generateContent": generate_content.PROTOCOL,
}


def answer(request: httpx2.Request) -> httpx2.Response:
    call_id = f"call_{len(request.content):024}"
    said = {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": _CALL}]}
    use = {"type": "tool_use", "id": call_id, "name": "batch_tool", "input": _BATCH}
    parts = [{"functionCall": {"name": "batch_tool", "args": _BATCH}}]
    bodies = (
        {"choices": [{"message": said, "finish_reason": "tool_calls"}]},
        {"status": "completed", "output": [{"type": "function_call", "call_id": call_id, **_CALL}]},
        {"type": "message", "role": "assistant", "content": [use], "stop_reason": "tool_use"},
        {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]},
    )
    return httpx2.Response(200, json=bodies[list(PATHS).index(request.url.path.removeprefix("/v1/"))])


def last_two_requests(inner: httpx2.Client, path: str, result_bytes: int):
    """And the number of batches in the last."""
    codec, url, requests = PATHS[path].codec, f"http://127.0.0.1/v1/{path}", []
    body = codec.write_request(Request([Message.said("user", "Go.")], system=_SYSTEM, tools=_TOOLS))
    result = [{"sku": "item", "price": 12.5}] * (result_bytes // 32)
    while len(json.dumps(body[codec.history_field])) < _SIZE:
        reply = read_response(codec, 200, {}, fixed(inner, path).post(url, json=body).content)
        results = tuple(codec.result_for(reply, number, result, is_error=False) for number in range(3))
        body = codec.next_request(body, reply, Message("user", results))
        requests.append(inner.build_request("POST", url, json=body))
    return requests[-2:], len(requests)


def fixed(inner: httpx2.Client, path: str, fix: str = "batch"):
    settings = resolve_strategy("batch", {}).model_dump() | FIXES[fix]
    return through(inner, FixWithTools(settings, [Batch]), PATHS[path].vendor)


def milliseconds(new_client, requests) -> float:
    """Of the last request, on a client that has sent only the others."""

    def once() -> float:
        client = new_client()
        for request in requests:
            start = time.perf_counter()
            client.send(request)
        return 1000 * (time.perf_counter() - start)

    return statistics.median(once() for _ in range(50))


if __name__ == "__main__":
    print_header(["Protocol", "Fix", "Batches in the history", "Added", "Added, in a process that has not seen it"])
    plain = httpx2.Client(transport=httpx2.MockTransport(answer))
    for path, fix, size in itertools.product(PATHS, FIXES, (3000, 600)):
        requests, batches = last_two_requests(plain, path, size)
        bare = milliseconds(lambda: plain, requests)
        warm, cold = (milliseconds(partial(fixed, plain, path, fix), each) for each in (requests, requests[1:]))
        print_row(path, fix, batches, f"{warm - bare:.1f} ms", f"{cold - bare:.1f} ms")
