"""An agent on the Anthropic SDK, with thinking. It streams with --stream."""

import json
import sys

import anthropic
from weather import DESCRIPTION, SCHEMA, get_weather

client, messages = anthropic.Anthropic(), []
tools = [{"name": "get_weather", "description": DESCRIPTION, "input_schema": SCHEMA}]
settings = {"model": "claude-haiku-5-5", "max_tokens": 4096, "thinking": {"type": "adaptive"}, "tools": tools}


def ask():
    if "--stream" not in sys.argv:
        return client.messages.create(messages=messages, **settings)
    with client.messages.stream(messages=messages, **settings) as stream:
        return stream.get_final_message()


for line in sys.stdin:
    news = line.strip()
    while news:
        messages.append({"role": "user", "content": news})
        reply = ask()
        messages.append({"role": "assistant", "content": reply.content})
        results = [(block.id, get_weather(**block.input)) for block in reply.content if block.type == "tool_use"]
        news = [{"type": "tool_result", "tool_use_id": id_, "content": json.dumps(each)} for id_, each in results]
    print(reply.content[-1].text)
