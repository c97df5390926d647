"""An agent on the OpenAI SDK's Responses, whose server keeps the history. It streams with --stream."""

import json
import sys

import openai
from weather import DESCRIPTION, SCHEMA, get_weather

client, previous = openai.OpenAI(), openai.omit
tools = [{"type": "function", "name": "get_weather", "description": DESCRIPTION, "parameters": SCHEMA}]


def ask(news):
    request = {"model": "gpt-5.4-mini", "input": news, "tools": tools, "previous_response_id": previous}
    if "--stream" not in sys.argv:
        return client.responses.create(**request)
    with client.responses.stream(**request) as stream:
        return stream.get_final_response()


for line in sys.stdin:
    news = line.strip()
    while news:
        reply = ask(news)
        calls, previous = [item for item in reply.output if item.type == "function_call"], reply.id
        results = [(call.call_id, get_weather(**json.loads(call.arguments))) for call in calls]
        news = [{"type": "function_call_output", "call_id": id_, "output": json.dumps(each)} for id_, each in results]
    print(reply.output_text)
