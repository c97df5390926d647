"""The time that the shipped wrapper adds to a request with a history of 100 kB."""

import json
import statistics
import time

import httpx2

from benchmarks.measuring import print_header, print_row
from evalkit.shipped.fix import Fix
from evalkit.shipped.sending import through
from evalkit.strategies.registry import resolve_strategy

_TOOL = {
    "type": "function",
    "function": {"name": "get_order", "parameters": {"properties": {"id": {"type": "string"}}}},
}
_URL, _SIZE = "http://127.0.0.1/v1/chat/completions", 100_000


def client_and_request(result_bytes: int):
    def answer(request: httpx2.Request) -> httpx2.Response:
        calls = [{"name": "get_order", "arguments": json.dumps({"id": f"A-{n}"})} for n in range(3)]
        function = {"name": "batch_tool", "arguments": json.dumps({"invocations": calls})}
        message = {
            "role": "assistant",
            "tool_calls": [{"id": f"call_{len(request.content):024}", "function": function}],
        }
        return httpx2.Response(200, json={"choices": [{"message": message, "finish_reason": "tool_calls"}]})

    inner = httpx2.Client(transport=httpx2.MockTransport(answer))
    body = {"model": "m", "tools": [_TOOL], "messages": [{"role": "user", "content": "Go."}]}
    while len(json.dumps(body)) < _SIZE:
        said = fixed(inner).post(_URL, json=body).json()["choices"][0]["message"]
        result = json.dumps([{"sku": "item", "price": 12.5}] * (result_bytes // 32))
        body["messages"] += [
            said,
            *({"role": "tool", "tool_call_id": each["id"], "content": result} for each in said["tool_calls"]),
        ]
    return inner, inner.build_request("POST", _URL, json=body), len(body["messages"]) // 4


def fixed(inner: httpx2.Client):
    return through(inner, Fix(resolve_strategy("batch", {}).model_dump()), "openai")


def milliseconds(clients, request) -> float:
    def once(client) -> float:
        start = time.perf_counter()
        client.send(request)
        return 1000 * (time.perf_counter() - start)

    return statistics.median(map(once, clients))


if __name__ == "__main__":
    print_header(["Batches in the history", "Added", "Added, in a process that has not seen it"])
    for size in (3000, 600):
        inner, request, batches = client_and_request(size)
        plain = milliseconds([inner] * 200, request)
        warm, cold = (
            milliseconds([fixed(inner)] * 200, request),
            milliseconds([fixed(inner) for _ in range(50)], request),
        )
        print_row(batches, f"{warm - plain:.1f} ms", f"{cold - plain:.1f} ms")
