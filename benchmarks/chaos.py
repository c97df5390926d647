"""5,000 trials against a server that fails a fifth of its requests, killed and resumed three times."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

import evalkit
from benchmarks import server
from benchmarks.measuring import EVALKIT, measure

COMPARED = ["case", "strategy", "repeat", "status", "correct", "round_trips", "calls"]


def survive(scratch: Path, cases: int) -> dict[str, int]:
    dataset, record = server.write_dataset(scratch / "cases.json", cases), scratch / "rough" / "trials.jsonl"

    def command(url: str, out: str) -> list[str]:
        flags = (
            "--stream",
            "--concurrency",
            64,
            "--timeout",
            1,
            "--max-retries",
            12,
            "--out",
            scratch / out,
            "--resume",
        )
        return [str(part) for part in (*EVALKIT, "run", dataset, "-m", f"openai-chat:loopback@{url}", *flags)]

    with server.running() as url:
        measure(*command(url, "clean"))
    kills = 0
    with server.running(failing=0.2) as url:
        for share in (0.2, 0.4, 0.6):
            with subprocess.Popen(
                command(url, "rough"), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            ) as process:
                while process.poll() is None and not (
                    record.exists() and record.read_bytes().count(b"\n") >= share * 2 * cases
                ):
                    time.sleep(0.02 + cases / 10_000)
                kills += process.poll() is None
                process.kill()
        measure(*command(url, "rough"))
    clean, rough = (evalkit.load(scratch / name).trials for name in ("clean", "rough"))
    return {
        "kills": kills,
        "retries": int(rough["retries"].sum()),
        "lines": record.read_bytes().count(b"\n"),
        "distinct": len(rough),
        "same as clean": rough[COMPARED].equals(clean[COMPARED]),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(survive(Path(folder), cases=2500)))
