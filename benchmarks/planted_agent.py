"""A shop's agent with planted waste, and a scripted model that keeps its true bill.

The model fetches orders one at a time, three tools are never used, and a search returns far more than is needed.
None of this says anything of a real model.
"""

import json
import random
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import openai

MODEL, PRICE = "scripted", {"input": 2.0, "output": 8.0}
_ID = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
_UNUSED = dict.fromkeys(("get_coupon", "get_points", "get_plan"), "Look this up in the old system. " * 30)
TOOLS = [
    {"type": "function", "function": {"name": name, "description": text, "parameters": _ID}}
    for name, text in ({"get_order": "One order.", "search_help": "The rules for an order."} | _UNUSED).items()
]


@dataclass(frozen=True)
class Planted:
    """Each is a share of the conversations."""

    needs_the_end: float = 0.0  # of the search's result, so that cutting it, which saves most, does harm
    errs_in_a_batch: float = 0.0
    errs: float = 0.0


def result_of(name: str, id: str, planted: Planted) -> str:
    if name == "get_order":
        return json.dumps({"id": id, "total": 100 + int(id[2:]) * 7 % 800})
    rule, filler = f"Returns are due within {31 + int(id[2:]) % 59} days. ", "See the terms of sale. " * 600
    return filler + rule if random.Random(id).random() < planted.needs_the_end else rule + filler


@dataclass
class Host:
    """Chat Completions on a loopback port, with no cache."""

    planted: Planted
    seed: int = 0
    bill_usd: float = 0.0
    requests: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        host, self._chance = self, random.Random(self.seed)

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def do_POST(self) -> None:
                body = json.dumps(host.answer(self.rfile.read(int(self.headers["content-length"])))).encode()
                self.send_response(200)
                self.send_header("content-type", "application/json")
                self.send_header("content-length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *arguments: object) -> None: ...

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def config(self) -> str:
        price = f"{{ input = {PRICE['input']}, output = {PRICE['output']} }}"
        return f'[models.shop]\nmodel = "openai-chat:{MODEL}@{self.url}"\nprice = {price}\n'

    def answer(self, raw: bytes) -> dict:
        body = json.loads(raw)
        message = self._message(body["messages"], {tool["function"]["name"] for tool in body["tools"]})
        usage = {"prompt_tokens": len(json.dumps(body)) // 4, "completion_tokens": len(json.dumps(message)) // 4}
        with self._lock:
            self.requests += 1
            self.bill_usd += (
                usage["prompt_tokens"] * PRICE["input"] + usage["completion_tokens"] * PRICE["output"]
            ) / 1e6
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "tool_calls" if message["content"] is None else "stop",
        }
        return {
            "id": f"r{self.requests}",
            "object": "chat.completion",
            "model": MODEL,
            "choices": [choice],
            "usage": usage,
        }

    def _message(self, messages: list[dict], offered: set[str]) -> dict:
        ids = re.findall(r"A-\d+", next(each["content"] for each in messages if each["role"] == "user"))
        read = "".join(each["content"] for each in messages if each["role"] == "tool")
        totals = re.findall(r'total\\?": (\d+)', read)
        if read and len(totals) == len(ids):
            used_a_batch = any("batch_tool" in json.dumps(each.get("tool_calls")) for each in messages)
            if self._chance.random() < self.planted.errs + used_a_batch * self.planted.errs_in_a_batch:
                totals[0] = "17"
            days = re.search(r"within (\d+)", read)
            return {"role": "assistant", "content": answer_for(totals, days[1] if days else "14")}
        name, arguments = ("get_order", {"id": ids[len(totals)]}) if read else ("search_help", {"id": ids[0]})
        if read and "batch_tool" in offered:
            calls = [{"name": "get_order", "arguments": json.dumps({"id": each})} for each in ids]
            name, arguments = "batch_tool", {"invocations": calls}
        call = {
            "id": f"call_{len(messages)}_{ids[0]}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        return {"role": "assistant", "content": None, "tool_calls": [call]}


def answer_for(totals: list[str], days: str) -> str:
    return f"They cost {', '.join(f'${each}' for each in totals)}. You have {days} days to return them."


def converse(client: openai.OpenAI, number: int, planted: Planted) -> tuple[list[dict], bool]:
    """Its requests with their responses, and whether its answer was right."""
    ids = [f"A-{1000 + 3 * number + each}" for each in range(3)]
    messages, log = [{"role": "user", "content": f"What did {', '.join(ids)} cost, and when can I return them?"}], []
    while True:
        request = {"model": MODEL, "messages": list(messages), "tools": TOOLS}
        reply = client.post("/chat/completions", body=request, cast_to=object)
        log.append({"request": request, "response": reply})
        messages.append(message := reply["choices"][0]["message"])
        if not message.get("tool_calls"):
            break
        for call in message["tool_calls"]:
            result = result_of(call["function"]["name"], json.loads(call["function"]["arguments"])["id"], planted)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    totals = [str(json.loads(result_of("get_order", each, planted))["total"]) for each in ids]
    return log, message["content"] == answer_for(
        totals, re.search(r"within (\d+)", result_of("search_help", ids[0], planted))[1]
    )


def traffic(host: Host, numbers: range, wrap=lambda client: client) -> tuple[str, float, float]:
    """The log, the bill and the share of right answers."""
    before = host.bill_usd
    with wrap(openai.OpenAI(base_url=host.url, api_key="none")) as client:
        logs, rights = zip(*(converse(client, number, host.planted) for number in numbers), strict=True)
    return (
        "".join(json.dumps(line) + "\n" for log in logs for line in log),
        host.bill_usd - before,
        sum(rights) / len(rights),
    )
