"""Whole runs and audits, pinned: every column of every file, what the terminal shows, and every request.

To pin a change that is meant, run these tests with EVALKIT_PIN=1, and read the difference in git.
"""

import csv
import hashlib
import io
import json
import os
import re
from pathlib import Path

import pytest
import sample_traces as traces
from places import TESTS
from servers import PROVIDERS

import evalkit

SNAPSHOTS = TESTS / "snapshots"
MODELS = [f"{provider}:one-at-a-time@sim" for provider in PROVIDERS]
STRATEGIES = ["native", "batch", "serial+batch-object+nudge"]
CASES = ["one-station-down", "cancel-two"]
pytestmark = pytest.mark.slow


def assert_pinned(name, text):
    path = SNAPSHOTS / name
    if os.environ.get("EVALKIT_PIN"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    assert text.splitlines() == path.read_text(encoding="utf-8").splitlines(), name


def steady(text, folder):
    """Without the days on which it was run and recorded, or its version."""
    today = json.loads((folder / "run.json").read_text(encoding="utf-8"))["created"][:10]
    trials = map(json.loads, (folder / "trials.jsonl").read_text(encoding="utf-8").splitlines())
    days = {today, *(each["date"] for each in trials if each["origin"] == "replay")}
    return re.sub("|".join(days), "TODAY", text).replace(f"evalkit {evalkit.__version__}", "evalkit VERSION")


def by_column_name(text):
    """Rounded, since the last digits of a statistic differ between machines."""

    def rounded(cell):
        return f"{float(cell):.6g}" if re.fullmatch(r"-?\d+\.\d+(e-?\d+)?", cell) else cell

    header, *rows = csv.reader(io.StringIO(text))
    order, out = sorted(range(len(header)), key=header.__getitem__), io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([rounded(row[each]) for each in order] for row in (header, *rows))
    return out.getvalue()


def assert_folder_is_pinned(name, folder, cli, transcripts):
    files = {path.name: steady(path.read_text(encoding="utf-8"), folder) for path in folder.glob("*.*")}
    tables = {file: by_column_name(text) for file, text in files.items() if file.endswith(".csv")}
    texts = {file: files[file] for file in ("report.md", "junit.xml") if file in files}
    shown = steady(cli("show", folder).text + cli("show", folder, transcripts).text, folder)
    for file, text in (tables | texts | {"files.txt": "\n".join(sorted(files)), "shown.txt": shown}).items():
        assert_pinned(f"{name}/{file}", text)


def simulate(**options):
    return evalkit.run(models=MODELS, strategies=STRATEGIES, cases=CASES, record="tapes", out="run", **options)


@pytest.mark.parametrize("stream", [False, True])
def test_the_requests_of_a_simulated_run(stream):
    simulate(stream=stream)
    lines = []
    for path in sorted(Path("tapes").rglob("*.json")):
        requests = [each["request"] for each in json.loads(path.read_text(encoding="utf-8"))["interactions"]]
        sent = "".join(request["uri"] + request["body"] for request in requests)
        lines.append(f"{path.as_posix()},{len(requests)},{hashlib.sha256(sent.encode()).hexdigest()[:16]}\n")
    name = "streamed-requests.csv" if stream else "simulated-requests.csv"
    assert_pinned(name, "".join(["cassette,requests,sha256\n", *lines]))


def test_a_simulated_run_and_its_audit(cli):
    assert_folder_is_pinned("simulated", simulate().path, cli, "cancel-two")
    assert cli("audit", "tapes", "--out", "audit").code == 0
    assert_folder_is_pinned("audit-of-cassettes", Path("audit"), cli, "c1")


def wasteful(tag):
    """A chain, two tools that could go together, and a repeat."""
    made = [
        ("find_customer", {"email": "a@example.com"}, '{"id": "K-77"}'),
        ("list_orders", {"customer": "K-77"}, '["A-1"]'),
        ("get_weather", {"city": "Oslo"}, "rain"),
        ("get_weather", {"city": "Oslo"}, "rain"),
    ]
    calls = [{"id": f"call_{tag}_{n}_abcdefgh", "name": a, "args": b, "result": c} for n, (a, b, c) in enumerate(made)]
    asked = ("user", f"What has a@example.com ordered, and how is the weather in Oslo?{tag}")
    return [asked, *(("calls", [call]) for call in calls), ("text", "A-1, and it rains.")]


def test_an_audit_with_every_kind_of_waste_and_its_draft(cli, write):
    spans = [*traces.spans(traces.conversation("!"), tag="a"), *traces.spans(wasteful("?"), tag="b", start=100)]
    files = [
        write("spans.jsonl", traces.as_lines(spans)),
        write("log.jsonl", traces.as_lines([traces.anthropic(wasteful(".")), traces.chat(traces.conversation())[:3]])),
        write("traffic.jsonl", traces.as_lines(traces.exchanges(wasteful(" "), parallel_tool_calls=False))),
    ]
    assert cli("audit", *files, "--out", "audit").code == 0
    assert_folder_is_pinned("audit-of-traces", Path("audit"), cli, "*")
    assert cli("draft", "audit", "--out", "cases.yaml").code == 0
    assert_pinned("audit-of-traces/draft.yaml", Path("cases.yaml").read_text(encoding="utf-8"))


def test_the_demo(cli):
    assert cli("demo", "--out", "demo").code == 0
    assert_folder_is_pinned("demo", Path("demo"), cli, "three-cities")
