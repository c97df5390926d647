"""Writes a log of requests whose usage the test states, so that the right figures can be worked out on paper."""

import json

from session_logs import at

SONNET, GPT = "claude-sonnet-4-5", "gpt-4.1"  # $3, $0.30 read, $3.75 written and $15; $2, $0.50 read and $8


def words(tokens, word="abc"):
    return f"{word} " * tokens


class Traffic:
    """One conversation, in Chat Completions. Change `system`, `tools`, `model` or `messages` between requests."""

    def __init__(self, name="a", system="", tools=(), model=GPT, start=0):
        self.name, self.system, self.tools, self.model, self.clock = name, system, dict(tools), model, start
        self.messages, self.lines = [{"role": "user", "content": f"Help {name}."}], []

    def request(self, sent, read=0, *calls, written=0, out=10, wait=1, usage=None):
        """A call is a name, arguments and a result. With none, the model answers and the user goes on."""
        ids = [f"call_{self.name}_{len(self.lines)}_{number}_abcdef" for number in range(len(calls))]
        uses = [
            {"id": each, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for each, (name, arguments, _) in zip(ids, calls, strict=True)
        ]
        reply = {"role": "assistant"} | ({"tool_calls": uses} if uses else {"content": f"Answer {ids} {self.clock}."})
        tools = [{"type": "function", "function": {"name": n, "description": d}} for n, d in self.tools.items()]
        details = {"prompt_tokens_details": {"cached_tokens": read, "cache_write_tokens": written}}
        counts = {"prompt_tokens": sent, "completion_tokens": out} | (details if read is not None else {})
        messages = [{"role": "system", "content": self.system}, *map(dict, self.messages)]
        choice = {"message": reply, "finish_reason": "tool_calls" if uses else "stop"}
        self.lines.append(
            {
                "request": {"model": self.model, "messages": messages, "tools": tools},
                "response": {"model": self.model, "choices": [choice], "usage": counts if usage is None else usage},
                "start_time": at(self.clock),
                "elapsed_s": 2,
                "conversation_id": self.name,
            }
        )
        results = [{"role": "tool", "tool_call_id": i, "content": c[2]} for i, c in zip(ids, calls, strict=True)]
        self.messages += [reply, *(results or [{"role": "user", "content": "Go on."}])]
        self.clock += 2 + wait
        return self
