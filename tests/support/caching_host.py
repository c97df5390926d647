"""A Chat Completions host that caches prefixes as OpenAI documents: from 1,024 tokens, in blocks of 128."""

import json

from servers import Response

PRICED = '[models.m]\nmodel = "{}"\nprice = {{ input = 3, output = 15, cached_input = 0.3 }}\n'
LOOK_UPS = [("get", {"n": n}) for n in range(2)]


def billed(message, tokens, cached=0):
    """The message is text, or a list of calls."""
    calls = [
        {"id": f"c{n}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for n, (name, arguments) in enumerate([] if isinstance(message, str) else message)
    ]
    said = {"role": "assistant"} | ({"tool_calls": calls} if calls else {"content": message})
    usage = {"prompt_tokens": tokens, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": cached}}
    choice = {"message": said, "finish_reason": "tool_calls" if calls else "stop"}
    return Response([json.dumps({"choices": [choice], "usage": tokens and usage})])


def next_message(request, messages=(LOOK_UPS, "ok")):
    return messages[sum(message["role"] == "assistant" for message in request.body["messages"])]


class CachingHost:
    def __init__(self):
        self._prefixes = set()

    def __call__(self, request):
        text = json.dumps([request.body["tools"], request.body["messages"]])
        tokens = len(text) // 4
        prefixes = {size: hash(text[: 4 * size]) for size in range(1024, tokens, 128)}
        cached = max((size for size, prefix in prefixes.items() if prefix in self._prefixes), default=0)
        self._prefixes.update(prefixes.values())
        return billed(next_message(request), tokens, cached)


def tasks(count, system_words=0, own_words=0, result_words=0):
    def case(number):
        result = f"result{number} " * result_words
        steps = [{"tool": tool, "args": args, "returns": result} for tool, args in LOOK_UPS]
        prompt = f"Task {number}. " + "detail " * own_words * (1 + number % 3)
        return {"id": f"c{number}", "system": "rule " * system_words, "prompt": prompt, "steps": steps}

    return {"tools": [{"name": "get"}], "cases": [case(number) for number in range(count)]}
