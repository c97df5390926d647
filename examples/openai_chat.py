"""An agent on the OpenAI SDK's Chat Completions. It streams with --stream."""

import json
import sys

import openai
from weather import DESCRIPTION, SCHEMA, get_weather

client, messages = openai.OpenAI(), []
tools = [{"type": "function", "function": {"name": "get_weather", "description": DESCRIPTION, "parameters": SCHEMA}}]


def ask():
    request = {"model": "gpt-5.4-mini", "messages": messages, "tools": tools}
    if "--stream" not in sys.argv:
        return client.chat.completions.create(**request).choices[0].message
    with client.chat.completions.stream(**request) as stream:
        return stream.get_final_completion().choices[0].message


for line in sys.stdin:
    messages.append({"role": "user", "content": line.strip()})
    while (reply := ask()).tool_calls:
        messages.append(reply)
        for call in reply.tool_calls:
            result = get_weather(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)})
    messages.append(reply)
    print(reply.content)
