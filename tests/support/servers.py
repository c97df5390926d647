"""A loopback server for tests, and ways to script what it answers."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from evalkit.simulator.behaviours import Message
from evalkit.simulator.dialects import dialect_at
from evalkit.simulator.dialects.base import Outgoing, Rejected

PROVIDERS = ("openai", "openai-chat", "anthropic", "gemini", "gemini-interactions")
DROP = object()


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    at: float
    raw: bytes = b""


@dataclass
class Response:
    """`parts` are text to send, seconds to wait, functions to call, or DROP."""

    parts: list
    status: int = 200
    headers: dict = field(default_factory=dict)


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests = answer, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def model(self, provider="openai-chat", name="scripted"):
        return f"{provider}:{name}@{self.url}"

    def stop(self):
        self.shutdown()
        self.socket.close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in these tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"]))
        request = Request(
            self.path,
            {name.lower(): value for name, value in self.headers.items()},
            json.loads(raw),
            time.monotonic(),
            raw,
        )
        self.server.requests.append(request)
        response = self.server.answer(request)
        self.send_response(response.status)
        for name, value in (
            {"content-type": "application/json", "transfer-encoding": "chunked"} | response.headers
        ).items():
            self.send_header(name, value)
        self.end_headers()
        for part in response.parts:
            if part is DROP:
                self.close_connection = True
                return
            if callable(part):
                part()
            elif isinstance(part, float):
                time.sleep(part)
            else:
                data = part.encode() if isinstance(part, str) else part
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *arguments):
        pass


def script(*messages, earlier_user_messages=0):
    """Answers in the request's protocol, as strictly as the simulator. A message is text, or a list of calls."""

    def answer(request):
        dialect = dialect_at(request.path)
        try:
            turn = dialect.check_history(request.body, earlier_user_messages).turns
        except Rejected as rejection:
            return Response([json.dumps(dialect.error(str(rejection)))], 400)
        message = messages[min(turn, len(messages) - 1)]
        outgoing = Outgoing(
            "scripted", turn + 1, Message(message) if isinstance(message, str) else Message("", message), 100, 10
        )
        if request.body.get("stream") or "stream" in request.path:
            return Response(list(dialect.stream(outgoing)), headers={"content-type": "text/event-stream"})
        return Response([json.dumps(dialect.whole(outgoing))])

    return answer


def in_turn(*answers):
    """Each request gets the next answer, and the last is repeated. An answer is a response or a function."""
    left = list(answers)

    def answer(request):
        chosen = left.pop(0) if len(left) > 1 else left[0]
        return chosen(request) if callable(chosen) else chosen

    return answer


def error(status, message="it failed", headers=None, **fields):
    return Response([json.dumps({"error": {"message": message, **fields}})], status, headers or {})


def chat(*calls, text=None, finish=None):
    """A Chat Completions reply. A call is its id, its name and its raw arguments."""
    tool_calls = [
        {"id": id_, "type": "function", "function": {"name": name, "arguments": raw}} for id_, name, raw in calls
    ]
    message = {"role": "assistant", "content": text} | ({"tool_calls": tool_calls} if calls else {})
    return Response(
        [
            json.dumps(
                {"choices": [{"message": message, "finish_reason": finish or ("tool_calls" if calls else "stop")}]}
            )
        ]
    )


def batch(*calls):
    return "batch_tool", {
        "invocations": [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in calls]
    }


def weather(*cities):
    return [("get_weather", {"city": city}) for city in cities]


THREE_CITIES = weather("Bengaluru", "Tokyo", "Zurich")
THREE_TEMPERATURES = "Bengaluru is 27°C, Tokyo is 18°C and Zurich is 9°C."
