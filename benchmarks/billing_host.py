"""Scripted hosts that keep their own bill, with a tokenizer and a prefix cache that owe nothing to evalkit's."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

Json = dict[str, Any]

TOKEN = re.compile(r" ?[A-Za-z]{1,8}|\d{1,3}| ?[^\sA-Za-z\d]{1,2}|\s+")
MINIMUM_TOKENS = 1024
LIFETIME_S = 300


@lru_cache(maxsize=20_000)
def tokens(text: str) -> tuple[str, ...]:
    return tuple(TOKEN.findall(text))


@dataclass(frozen=True)
class Prices:
    """Dollars for a million tokens."""

    fresh: float
    read: float
    written: float
    output: float


# List prices from genai-prices 0.4.1. No request here reaches a long-context tier.
PRICES = {
    "claude-sonnet-4-5": Prices(fresh=3, read=0.3, written=3.75, output=15),
    "gpt-4.1": Prices(fresh=2, read=0.5, written=2, output=8),
}


@dataclass(frozen=True)
class Call:
    """A tool call, with what it will return."""

    id: str
    tool: str
    arguments: Json
    result: str
    failed: bool = False


@dataclass(frozen=True)
class Message:
    """What a user or the model said. The results of its calls follow it in a request."""

    role: str
    text: str = ""
    calls: tuple[Call, ...] = ()


@dataclass(frozen=True)
class Prompt:
    """A request in no vendor's form."""

    system: str
    tools: list[Json]
    history: tuple[Message, ...]
    marked: bool


class Host(ABC):
    """Answers with the reply that it is handed, and charges for it. Requests must come in the order of their times."""

    name: str
    model: str
    url: str

    def __init__(self) -> None:
        self.bill_usd = 0.0
        self._expiries: dict[int, float] = {}

    @abstractmethod
    def request(self, prompt: Prompt) -> Json:
        """The body that a client of this host would send."""

    @abstractmethod
    def respond(self, request: Json, reply: Message, now: float) -> Json: ...

    def _holds(self, prefix: int, now: float) -> bool:
        return self._expiries.get(prefix, 0) > now

    def _keep(self, prefix: int, now: float) -> None:
        self._expiries[prefix] = now + LIFETIME_S

    def _charge(self, model: str, fresh: int, read: int, written: int, output: int) -> None:
        price = PRICES[model]
        self.bill_usd += (
            fresh * price.fresh + read * price.read + written * price.written + output * price.output
        ) / 1e6


class MessagesHost(Host):
    """Anthropic Messages, which caches only at `cache_control` marks."""

    name, model, url = "Anthropic", "claude-sonnet-4-5", "https://api.anthropic.com/v1/messages"
    LOOK_BACK = 20
    # The vendor adds instructions of its own to a request that offers tools.
    HIDDEN_TOKENS = 346

    def request(self, prompt: Prompt) -> Json:
        messages = []
        for message in prompt.history:
            messages.append({"role": message.role, "content": self._content(message)})
            if results := [
                {"type": "tool_result", "tool_use_id": call.id, "content": call.result, "is_error": call.failed}
                for call in message.calls
            ]:
                messages.append({"role": "user", "content": results})
        system = [{"type": "text", "text": prompt.system}]
        tools = [
            {"name": tool["name"], "description": tool["description"], "input_schema": tool["parameters"]}
            for tool in prompt.tools
        ]
        if prompt.marked:
            for blocks in (tools, system, messages[-1]["content"]):
                blocks[-1]["cache_control"] = {"type": "ephemeral"}
        return {"model": self.model, "max_tokens": 1024, "tools": tools, "system": system, "messages": messages}

    def respond(self, request: Json, reply: Message, now: float) -> Json:
        blocks = [*request["tools"], *request["system"]]
        blocks += [block for message in request["messages"] for block in message["content"]]
        prefix, size, ends = hash(request["model"]), self.HIDDEN_TOKENS, []
        for block in blocks:
            text = self._text(block)
            prefix, size = hash((prefix, text)), size + len(tokens(text))
            ends.append((prefix, size))
        marks = [at for at, block in enumerate(blocks) if "cache_control" in block and ends[at][1] >= MINIMUM_TOKENS]
        in_reach = [end for at in marks for end in ends[max(0, at + 1 - self.LOOK_BACK) : at + 1]]
        found = [end for end in in_reach if self._holds(end[0], now)]
        hit, read = max(found, key=lambda end: end[1], default=(0, 0))
        for kept in (hit, *(ends[at][0] for at in marks)):
            self._keep(kept, now)
        written = ends[marks[-1]][1] - read if marks else 0
        fresh, content = size + 3 - read - written, self._content(reply)
        output = sum(len(tokens(self._text(block))) for block in content)
        self._charge(request["model"], fresh, read, written, output)
        return {
            "id": f"msg_{now:.6f}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": content,
            "stop_reason": "tool_use" if reply.calls else "end_turn",
            "usage": {
                "input_tokens": fresh,
                "cache_read_input_tokens": read,
                "cache_creation_input_tokens": written,
                "output_tokens": output,
            },
        }

    @staticmethod
    def _content(message: Message) -> list[Json]:
        calls = [{"type": "tool_use", "id": c.id, "name": c.tool, "input": c.arguments} for c in message.calls]
        return [{"type": "text", "text": message.text}, *calls] if message.text else calls

    @staticmethod
    def _text(block: Json) -> str:
        match block.get("type"):
            case "text":
                return f"<turn>{block['text']}\n"
            case "tool_use":
                return f"<call name={block['name']}>{json.dumps(block['input'])}</call>\n"
            case "tool_result":
                return f"<result>{block['content']}</result>\n"
        return json.dumps([block["name"], block["description"], block["input_schema"]])


class ChatHost(Host):
    """OpenAI Chat Completions, which caches unasked and reads in blocks of 128 tokens."""

    name, model, url = "OpenAI", "gpt-4.1", "https://api.openai.com/v1/chat/completions"
    BLOCK = 128

    def request(self, prompt: Prompt) -> Json:
        messages = [{"role": "system", "content": prompt.system}]
        for message in prompt.history:
            messages.append(self._message(message))
            messages += [{"role": "tool", "tool_call_id": call.id, "content": call.result} for call in message.calls]
        tools = [{"type": "function", "function": tool} for tool in prompt.tools]
        return {"model": self.model, "tools": tools, "messages": messages}

    def respond(self, request: Json, reply: Message, now: float) -> Json:
        sent: list[str] = []
        for text in self._texts(request):
            sent += tokens(text)
        prefix, read = hash(request["model"]), 0
        for end in range(self.BLOCK, len(sent) + 1, self.BLOCK):
            prefix = hash((prefix, *sent[end - self.BLOCK : end]))
            if end >= MINIMUM_TOKENS:
                read = end if self._holds(prefix, now) else read
                self._keep(prefix, now)
        message = self._message(reply)
        size, output = len(sent) + 3, len(tokens(self._text(message))) - 3
        self._charge(request["model"], size - read, read, 0, output)
        return {
            "id": f"chatcmpl-{now:.6f}",
            "object": "chat.completion",
            "created": int(now),
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if reply.calls else "stop"}],
            "usage": {
                "prompt_tokens": size,
                "completion_tokens": output,
                "total_tokens": size + output,
                "prompt_tokens_details": {"cached_tokens": read},
            },
        }

    def _texts(self, request: Json) -> list[str]:
        # The vendor does not say whether tools or the system text come first.
        return [*(json.dumps(tool["function"]) for tool in request["tools"]), *map(self._text, request["messages"])]

    @staticmethod
    def _message(message: Message) -> Json:
        calls = [
            {"id": c.id, "type": "function", "function": {"name": c.tool, "arguments": json.dumps(c.arguments)}}
            for c in message.calls
        ]
        return {"role": message.role, "content": message.text or None} | ({"tool_calls": calls} if calls else {})

    @staticmethod
    def _text(message: Json) -> str:
        functions = [call["function"] for call in message.get("tool_calls", ())]
        calls = "".join(f" to=functions.{each['name']} {each['arguments']}" for each in functions)
        return f"<{message['role']}>{message['content'] or ''}{calls}\n"
