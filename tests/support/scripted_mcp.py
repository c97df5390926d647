"""An MCP server that answers as the JSON in its first argument says, however wrong that is."""

import json
import sys

script = json.loads(sys.argv[1])
tool = {"name": "look", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
for line in sys.stdin:
    message = json.loads(line)
    results = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "scripted", "version": "1"},
        },
        "tools/list": {"tools": [tool], "nextCursor": script.get("cursor")},
        "tools/call": script.get("result"),
    }
    if message["method"] == "tools/call" and "result" not in script:
        sys.exit(1)
    if "id" in message:
        known = message["method"] in results
        answer = {"result": results[message["method"]]} if known else {"error": {"code": -32601, "message": "no"}}
        print(script.get("stray", "") + json.dumps({"jsonrpc": "2.0", "id": message["id"]} | answer), flush=True)
