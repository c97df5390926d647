"""The time that the shipped wrapper adds to a request with a history of 100 kB, all of it batches."""

import json
import statistics
import time

import httpx2

from benchmarks.measuring import print_header, print_row
from evalkit.messages import Message, Request, ToolOffer
from evalkit.protocols import chat, generate_content, messages, responses
from evalkit.protocols.response import read_response
from evalkit.shipped.fix import Fix
from evalkit.shipped.sending import through
from evalkit.strategies.registry import resolve_strategy

_TOOL = ToolOffer("get_order", "", {"type": "object", "properties": {"id": {"type": "string"}}})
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


def long_request(inner: httpx2.Client, path: str, result_bytes: int):
    """And the number of its batches."""
    codec, url, batches = PATHS[path].codec, f"http://127.0.0.1/v1/{path}", 0
    body = codec.write_request(Request([Message.said("user", "Go.")], tools=(_TOOL,)))
    result = [{"sku": "item", "price": 12.5}] * (result_bytes // 32)
    while len(json.dumps(body)) < _SIZE:
        reply = read_response(codec, 200, {}, fixed(inner, path).post(url, json=body).content)
        results = tuple(codec.result_for(reply, number, result, is_error=False) for number in range(3))
        body, batches = codec.next_request(body, reply, Message("user", results)), batches + 1
    return inner.build_request("POST", url, json=body), batches


def fixed(inner: httpx2.Client, path: str):
    return through(inner, Fix(resolve_strategy("batch", {}).model_dump()), PATHS[path].vendor)


def milliseconds(clients, request) -> float:
    def once(client) -> float:
        start = time.perf_counter()
        client.send(request)
        return 1000 * (time.perf_counter() - start)

    return statistics.median(map(once, clients))


if __name__ == "__main__":
    print_header(["Protocol", "Batches in the history", "Added", "Added, in a process that has not seen it"])
    plain = httpx2.Client(transport=httpx2.MockTransport(answer))
    for path in PATHS:
        for size in (3000, 600):
            request, batches = long_request(plain, path, size)
            bare, warm = (milliseconds([each] * 500, request) for each in (plain, fixed(plain, path)))
            cold = milliseconds([fixed(plain, path) for _ in range(30)], request)
            print_row(path, batches, f"{warm - bare:.1f} ms", f"{cold - bare:.1f} ms")
