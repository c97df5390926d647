"""The run folder, the page in a browser, and text that must stay text."""

import asyncio
import csv
import json
import time
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pandas as pd
import pytest
from servers import THREE_CITIES, script

import evalkit

HOSTILE = (
    '=cmd() </script><script>window.hacked=1</script><img src="http://127.0.0.1:9/x"> \x1b[31m [bold]x[/] \u202e '
    "\ud800 | @team"
)


@pytest.fixture
def hostile_run(serve, write, instant):
    server = serve(script([*THREE_CITIES, (HOSTILE, {"a": HOSTILE})], HOSTILE))
    cases = [
        {"id": "<b>=x|[y]</b>", "prompt": "<i>p</i>", "tags": ["<u>"], "answer": ["no"]},
        {"id": "=1+1", "prompt": "p", "answer": ["cmd"]},
    ]
    return evalkit.run(write("d.json", cases), models=[server.model(), "openai@sim"], out="r")


def test_a_models_text_is_exact_in_the_record_and_inert_everywhere_else(hostile_run, cli):
    assert HOSTILE in hostile_run.turns["text"].tolist()
    assert any(
        json.loads(line)["turns"][-1]["text"] == HOSTILE for line in Path("r/trials.jsonl").read_text().splitlines()
    )
    for path in Path("r").glob("*.csv"):
        cells = [cell for row in csv.reader(path.read_text(encoding="utf-8").splitlines()) for cell in row]
        assert not any(cell.startswith(("=", "@")) or "\x1b" in cell for cell in cells)
    for text in (
        Path("r/report.html").read_text(encoding="utf-8"),
        Path("r/report.md").read_text(encoding="utf-8"),
        hostile_run._repr_html_(),
    ):
        assert not any(markup in text for markup in ("<script>window", "<img", "<b>=", "<u>", "\x1b"))
    shown = cli("show", "r", "=1+1").text
    assert "[bold]x[/]" in shown and "\x1b" not in shown and "t1b1 call_sim_1_0" in shown
    suite = ElementTree.parse("r/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), len(suite.findall("testcase/failure"))) == ("8", "2", 2)


@pytest.mark.slow
def test_the_files_have_the_frames_columns_and_values():
    run = evalkit.run(models=["openai:sloppy@sim", "gemini@sim"], tags="quick", out="r")
    for name in ("trials", "turns", "calls", "summary", "comparison", "model_comparison", "ranking"):
        stored, frame = pd.read_csv(f"r/{name}.csv"), getattr(evalkit.load("r"), name)
        assert list(stored.columns) == list(frame.columns) and len(stored) == len(frame) > 0
    stored = pd.read_csv("r/trials.csv", dtype=str)
    assert set(stored["correct"]) == {"True", "False"} and stored["round_trips"].tolist() == [
        str(n) for n in run.trials["round_trips"]
    ]
    assert json.loads(Path("r/run.json").read_text())["format"] == 3


@pytest.mark.slow
def test_a_large_page_keeps_the_most_telling_transcripts_and_says_so(monkeypatch):
    monkeypatch.setattr("evalkit.reporting.explorer._TRANSCRIPT_BYTES", 80_000)
    page = Path(evalkit.run(models="openai:sloppy@sim", limit=60).path, "report.html").read_text(encoding="utf-8")
    columns = json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])["columns"]
    kept = [
        correct for correct, slot in zip(columns["correct"], columns["transcript"], strict=True) if slot is not None
    ]
    assert "most telling" in page and 0 < len(kept) < 100 and kept.count(False) == columns["correct"].count(False)


@pytest.mark.slow
def test_runs_from_different_days_stand_together(cli):
    for out, more in (
        ("a", ["openai@sim"]),
        ("b", ["gemini:stubborn@sim"]),
        ("c", ["openai@sim", "--stream"]),
        ("d", ["openai@sim"]),
    ):
        cli("run", "--tag", "quick", "--out", out, "-m", *more)
    assert cli("report", "a", "b", "c", "d", "--out", "all").code == 0
    summary = evalkit.load("all").summary.groupby("model", sort=False)["trials"].sum()
    assert summary.to_dict() == {"openai@sim": 24, "gemini:stubborn@sim": 24, "openai@sim [2]": 24}
    assert cli("report", "a", "--out", "all").code == cli("report", "nowhere").code == 2


def test_it_runs_inside_a_notebooks_event_loop():
    async def cell():
        return evalkit.run(models="openai@sim", cases="three-cities")

    run = asyncio.run(cell())
    assert "<table>" in run._repr_html_() and "Simulated" in repr(run)


def test_a_second_run_adds_repeats_but_a_replay_adds_nothing(cli, serve):
    delays = iter((0.01, 0.03))  # two replies at once can take the same time, to the microsecond
    model = serve(lambda request: time.sleep(next(delays)) or script("ok")(request)).model()
    for out in ("a", "b"):
        evalkit.run(models=model, cases="three-cities", strategies="native", out=out, record=f"cassettes-{out}")
    evalkit.run(replay="cassettes-a", out="again")
    assert cli("report", "a", "again", "b", "--out", "all").code == 0
    assert evalkit.load("all").trials["repeat"].tolist() == [1, 2]


def test_a_narrow_terminal_keeps_model_names_whole(cli, monkeypatch):
    monkeypatch.setattr("evalkit.cli.terminal._WIDTH_OFF_A_TERMINAL", 80)
    lines = cli("run", "-m", "gemini-interactions:one-at-a-time@sim", "--limit", "1").text.splitlines()
    assert "gemini-interactions:one-at-a-time@sim" in lines
