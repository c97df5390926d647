"""An agent on the standard library alone, which starts at once. Its arguments make it misbehave."""

import json
import os
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

HABITS = sys.argv[1:]
TOOLS = [{"type": "function", "function": {"name": name, "parameters": {}}} for name in ("get_weather", "cancel_trip")]
TOOLS += [{"type": "function", "function": {"name": "final_result", "parameters": {}}}] * ("answers-by-call" in HABITS)


def post(path, body, attempts=2):
    headers = {"authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "content-type": "application/json"}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + path, json.dumps(body).encode(), headers)
    try:
        return json.load(urllib.request.urlopen(request))
    except urllib.error.HTTPError as error:
        if attempts == 1:
            sys.exit(f"{error.code} {error.read().decode()}")
        time.sleep(0.3 if "backs-off" in HABITS else 0)
        return post(path, body, attempts - 1)


def ask(messages, tools=TOOLS):
    body = {"model": "its-own", "messages": messages} | ({"tools": tools} if tools else {})
    return post("/chat/completions", body)["choices"][0]["message"]


def misbehave():
    if "leaves-children" in HABITS:
        sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
        children = [subprocess.Popen(sleeper, start_new_session=apart).pid for apart in (False, True)]
        with Path("pids").open("a") as file:
            print(os.getpid(), *children, file=file)
    if "crashes" in HABITS:
        raise RuntimeError(f"it broke with {os.environ['OPENAI_API_KEY']}")
    if "hangs" in HABITS:
        time.sleep(600)
    while "floods" in HABITS:
        print("x" * 10_000)


def run_tool(call):
    if "delegates" in HABITS:
        ask([{"role": "user", "content": "Look it up."}], TOOLS[1:])
    result = "Error: connection refused" if "is-down" in HABITS else call["function"]["arguments"]
    return {"role": "tool", "tool_call_id": call["id"], "content": result}


def work_on(messages):
    while (reply := ask(messages)).get("tool_calls"):
        if reply["tool_calls"][0]["function"]["name"] == "final_result":
            break
        misbehave()
        messages += [reply, *map(run_tool, reply["tool_calls"])]
        if "trims" in HABITS:
            del messages[2:-2]
        if "sums-up" in HABITS:
            summary = ask([{"role": "user", "content": f"Sum up: {messages}"}], None)["content"]
            messages[1:] = [{"role": "user", "content": summary}]
    messages.append(reply)


def main():
    time.sleep(0.5 if "starts-slowly" in HABITS else 0)
    messages = [{"role": "system", "content": os.environ.get("AGENT_PROMPT", "Be brief.")}]
    lines = [habit.removeprefix("say=") for habit in HABITS if habit.startswith("say=")] + list(sys.stdin)
    for line in lines[: 1 if "stops-early" in HABITS else None]:
        if "titles" in HABITS:
            ask([{"role": "user", "content": f"Give a title to: {line}"}], None)
        messages = [*messages[: 1 if "forgets" in HABITS else None], {"role": "user", "content": line.strip()}]
        while "loops" in HABITS:
            ask(messages)
        if "asks-twice" in HABITS:
            ask(messages)
        if "starts-over" in HABITS:
            work_on(list(messages))
        work_on(messages)
    if "titles" in HABITS:
        ask([*messages, {"role": "user", "content": "Sum that up."}], None)
    if "prints" in HABITS:
        print("Sorry." if "loses-it" in HABITS else messages[-1]["content"])
    if "adds-one" in HABITS:
        ask([*messages, {"role": "user", "content": "One more."}], None)
    if "reports" in HABITS:
        given = json.loads(Path(os.environ["EVALKIT_CASE"]).read_text())
        Path(os.environ["EVALKIT_STATE"]).write_text(json.dumps({"given": given, "environment": dict(os.environ)}))


if __name__ == "__main__":
    main()
