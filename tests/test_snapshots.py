"""Whole results, pinned. A new column may be added, but no pinned value or request may change.

To pin a corrected result, delete its file in tests/snapshots and run the test twice.
"""

import hashlib
import json
from pathlib import Path

import pandas as pd
import pytest
from servers import PROVIDERS

import evalkit

SNAPSHOTS = Path(__file__).parent / "snapshots"
RUN_TABLES = ("trials", "turns", "calls", "summary", "comparison")
CHANGES_DAILY = ["date"]


def assert_pinned(name, frame):
    path = SNAPSHOTS / f"{name}.csv"
    frame = frame.drop(columns=CHANGES_DAILY, errors="ignore")
    if not path.exists():
        path.write_text(frame.to_csv(index=False, float_format="%.6g"), encoding="utf-8")
        pytest.fail(f"{path.name} was not pinned, and now is.")
    pinned = path.read_text(encoding="utf-8")
    columns = pinned.partition("\n")[0].split(",")
    assert frame[columns].to_csv(index=False, float_format="%.6g").splitlines() == pinned.splitlines()


def assert_run_is_pinned(name, folder):
    for table in RUN_TABLES:
        assert_pinned(f"{name}-{table}", pd.read_csv(folder / f"{table}.csv"))
    records = map(json.loads, (folder / "trials.jsonl").read_text(encoding="utf-8").splitlines())
    notes = [(each["case"], each["model"], each["strategy"], note) for each in records for note in each["reasons"]]
    assert_pinned(f"{name}-notes", pd.DataFrame(sorted(notes), columns=["case", "model", "strategy", "note"]))


def simulate(**options):
    return evalkit.run(
        models=[f"{provider}:one-at-a-time@sim" for provider in PROVIDERS],
        strategies=["native", "batch", "serial+batch-object+nudge"],
        cases=["one-station-down", "cancel-two"],
        record="tapes",
        **options,
    )


@pytest.mark.slow
@pytest.mark.parametrize("stream", [False, True])
def test_the_requests_of_a_simulated_run(stream):
    simulate(stream=stream)
    rows = []
    for path in sorted(Path("tapes").rglob("*.json")):
        requests = [each["request"] for each in json.loads(path.read_text(encoding="utf-8"))["interactions"]]
        sent = "".join(request["uri"] + request["body"] for request in requests)
        rows.append((path.as_posix(), len(requests), hashlib.sha256(sent.encode()).hexdigest()[:16]))
    name = "streamed-requests" if stream else "simulated-requests"
    assert_pinned(name, pd.DataFrame(rows, columns=["cassette", "requests", "sha256"]))


@pytest.mark.slow
def test_a_simulated_run_and_its_audit(cli):
    assert_run_is_pinned("simulated", simulate().path)
    assert cli("audit", "tapes", "--out", "audit").code == 0
    for table in ("turns", "calls", "summary", "findings"):
        assert_pinned(f"audit-{table}", pd.read_csv(f"audit/{table}.csv"))


@pytest.mark.slow
def test_the_demo(cli):
    assert cli("demo", "--out", "demo").code == 0
    assert_run_is_pinned("demo", Path("demo"))
