"""Writes small sessions as coding agents log them."""

import datetime as dt
import itertools


def at(second):
    return (dt.datetime(2026, 9, 1, tzinfo=dt.UTC) + dt.timedelta(seconds=second)).isoformat()


class ClaudeLog:
    """Each line follows the one before, unless `parent` is set to an earlier one's uuid."""

    def __init__(self, session="s-1", *, day=0, **fields):
        self.lines, self.parent, self.fields = [], None, {"sessionId": session, "isSidechain": False} | fields
        self.clock, self._numbers = day * 86_400, itertools.count()
        self._name = f"{session}{fields.get('agentId', '')}"

    def line(self, kind, **fields):
        self.clock += 1
        uuid = f"{self._name}-{next(self._numbers)}"
        self.lines.append(
            {"type": kind, "uuid": uuid, "parentUuid": self.parent, "timestamp": at(self.clock)} | self.fields | fields
        )
        self.parent = uuid
        return self

    def user(self, content, **fields):
        return self.line("user", message={"role": "user", "content": content}, **fields)

    def reply(self, name, *blocks, read=0, written=1000, out=50, model="claude-haiku-4-5"):
        usage = {"input_tokens": 5, "cache_read_input_tokens": read, "cache_creation_input_tokens": written}
        message = {"id": f"msg_{name:0>12}", "role": "assistant", "model": model, "stop_reason": "end_turn"}
        for block in blocks:
            content = {"type": "text", "text": block} if isinstance(block, str) else block
            self.line("assistant", message=message | {"content": [content], "usage": usage | {"output_tokens": out}})
        return self

    def result(self, name, text="x = 1", **fields):
        return self.user([{"type": "tool_result", "tool_use_id": f"toolu_{name}", "content": text, **fields}])


def use(name, tool="Read", **arguments):
    return {"type": "tool_use", "id": f"toolu_{name}", "name": tool, "input": arguments or {"file_path": f"{name}.py"}}


def two_reads(session="s-1", **options):
    log = ClaudeLog(session, **options).user("Read a.py and b.py.")
    log.reply(f"{session}1", use("a")).result("a").reply(f"{session}2", use("b"), read=1000).result("b")
    return log.reply(f"{session}3", "Done.", read=2000)


def codex(order, **meta):
    """A letter an event: the user, a count, the same count again, a call, its output, an answer."""
    lines = [("session_meta", {"id": "019d-b", **meta}), ("turn_context", {"model": "gpt-5"})]
    counts, calls, outputs = 0, itertools.count(), itertools.count()
    for letter in order:
        counts += letter == "T"
        usage = {"input_tokens": 2000, "cached_input_tokens": 1024, "output_tokens": 30}
        info = {"total_token_usage": {"input_tokens": 2000 * counts}, "last_token_usage": usage} if counts else None
        if letter in "Tt":
            lines.append(("event_msg", {"type": "token_count", "info": info}))
        elif letter == "U":
            injected = {"type": "message", "role": "user", "content": [{"text": "# AGENTS.md\nBe brief."}]}
            lines += [("response_item", injected), ("event_msg", {"type": "user_message", "message": "Look."})]
        elif letter == "c":
            call = {"name": "exec_command", "arguments": '{"cmd": "cat a.py"}', "call_id": f"call_{next(calls)}"}
            lines.append(("response_item", {"type": "function_call", **call}))
        elif letter == "o":
            output = (
                f"Chunk ID: {len(lines)}\nWall time: 0.{len(lines)} seconds\nProcess exited with code 0\nOutput:\nx = 1"
            )
            lines.append(
                (
                    "response_item",
                    {"type": "function_call_output", "call_id": f"call_{next(outputs)}", "output": output},
                )
            )
        elif letter == "a":
            lines.append(("response_item", {"type": "message", "role": "assistant", "content": [{"text": "Done."}]}))
        else:  # M, the parent's own first line; P, a turn of the parent's; S, one of this session's
            payload = (
                {"id": "019d-a"}
                if letter == "M"
                else {"type": "task_started", "turn_id": "019d-" + "ac"[letter == "S"]}
            )
            lines.append(("session_meta" if letter == "M" else "event_msg", payload))
    return [{"timestamp": at(n), "type": kind, "payload": payload} for n, (kind, payload) in enumerate(lines)]
