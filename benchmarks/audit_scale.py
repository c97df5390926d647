"""An audit's time and memory, by the number of conversations and by one conversation's length.

It takes tau-bench's airline conversations, as a JSON array with the messages under `traj`.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import EVALKIT, measure, print_header, print_row


def write_copies(path: Path, conversations: list[dict], total: int) -> None:
    """As one JSON array on one line, which is the hardest form to stream."""
    with path.open("w") as file:
        for number in range(total):
            text = json.dumps(conversations[number % len(conversations)]).replace('"call_', f'"call_{number}_')
            file.write(("," if number else "[") + text)
        file.write("]")


def exchanges(turns: int) -> Iterator[dict]:
    """Of one conversation, whose every call has the same id and every fifth uses the result before it."""
    messages = [{"role": "user", "content": "Read the files."}]
    for turn in range(turns):
        arguments = json.dumps({"path": f"file{turn}.py" if turn % 5 else f"next{turn - 1}"})
        call = {"id": "call_0", "type": "function", "function": {"name": "read", "arguments": arguments}}
        reply = {"role": "assistant", "tool_calls": [call]}
        yield {"request": {"model": "m", "messages": messages}, "response": {"choices": [{"message": reply}]}}
        result = " ".join([f"next{turn}", *(f"word{turn}x{n}" for n in range(40))])
        messages += [reply, {"role": "tool", "tool_call_id": "call_0", "content": result}]


def audit(title: str, path: Path) -> None:
    used = measure(*EVALKIT, "audit", path, "--out", path.with_name("audit"), "--overwrite")
    print_row(title, f"{path.stat().st_size / 1e6:.0f} MB", f"{used.cpu_s:.1f} s", f"{used.peak_mb:.0f} MB")


if __name__ == "__main__":
    conversations = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    print_header(["Input", "Size", "CPU", "Peak memory"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "traces.json")
        for total in (1000, 10_000):
            write_copies(path, conversations, total)
            audit(f"{total:,} conversations", path)
        for turns in (250, 500, 1000):
            with path.open("w") as file:
                file.writelines(json.dumps(each) + "\n" for each in exchanges(turns))
            audit(f"The requests of one conversation of {turns:,} turns", path)
