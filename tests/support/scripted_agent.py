"""An agent whose tools and printing are given as JSON in its first argument. A `sub` tool runs a sub-agent."""

import json
import os
import sys
import urllib.request

GIVEN = json.loads(sys.argv[1])


def result_of(name, arguments):
    if name in GIVEN.get("sub", {}):
        return converse([{"role": "user", "content": "sub-task"}], GIVEN["sub"][name])
    if items := arguments.get("invocations") or arguments.get("calls") or arguments.get("items"):
        return [GIVEN.get("result", "ok") for _ in items]
    return GIVEN.get("result", "ok")


def converse(messages, names):
    tools = [{"type": "function", "function": {"name": name, "parameters": {}}} for name in names]
    while True:
        body = json.dumps({"model": "m", "messages": messages, "tools": tools} | GIVEN.get("body", {})).encode()
        request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body)
        messages.append(reply := json.load(urllib.request.urlopen(request))["choices"][0]["message"])
        if not reply.get("tool_calls"):
            return reply["content"]
        for call in reply["tool_calls"]:
            result = result_of(call["function"]["name"], json.loads(call["function"]["arguments"]))
            print(GIVEN.get("logs", "").format(result=result), end="")
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})


history = []
for number, line in enumerate(sys.stdin):
    history.append({"role": "user", "content": line.strip()})
    answer = converse(history, GIVEN["tools"])
    print(GIVEN.get("warns", ""), file=sys.stderr)
    print(GIVEN.get("prints", ["{answer}"] * 2)[number].format(answer=answer, history=history))
