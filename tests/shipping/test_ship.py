"""`evalkit ship`, and versions of an agent."""

import shlex
import sys
from pathlib import Path

import pytest
import yaml
from places import TESTS

import evalkit

MODEL, AGENT = "openai-chat:one-at-a-time@sim", TESTS.parent / "examples/openai_chat.py"


def job_in(note):
    text = Path(note).read_text().partition("```yaml\n")[2].partition("```")[0]
    return shlex.split(yaml.safe_load(text)["jobs"]["fix"]["steps"][-1]["run"])[1:]


@pytest.mark.slow
def test_it_ships_only_what_was_adopted_unless_told_and_says_what_is_unproven(cli):
    cli("run", "-m", MODEL, "--limit", 5, "--record", "tapes", "--out", "r")
    assert "name it with -s: batch" in cli("ship", "r", "--out", "s").text and not Path("s").exists()
    said = cli("ship", "r", "-s", "batch", "--out", "s").text
    assert "too few cases" in said and "simulated" in said and '"invocations"' in Path("s/FIX.md").read_text()
    assert cli(*job_in("s/FIX.md")).code == 0
    assert "--overwrite" in cli("ship", "r", "-s", "batch", "--out", "s").text
    assert "nothing to ship" in cli("ship", "r", "-s", "native", "--out", "t").text


def test_a_presets_note_has_the_prompts_diff_and_the_tools_to_remove(cli, write):
    write("evalkit.toml", '[strategies.lean]\nhide_tools = ["get_time"]\nremove_system = "One at a time."\n')
    tools = [{"name": name, "returns": "ok"} for name in ("get_order", "get_time")]
    case = {"id": "c", "prompt": "Go.", "steps": [{"tool": "get_order"}]}
    write("d.json", {"system": "Be kind.\nOne at a time.\nBe brief.", "tools": tools, "cases": [case]})
    cli("run", "d.json", "-m", MODEL, "-s", "native", "-s", "lean", "--out", "r")
    cli("ship", "r", "-s", "lean", "--out", "s")
    note = Path("s/FIX.md").read_text()
    assert "\n-One at a time.\n" in note and "```text\nget_time\n```" in note and cli(*job_in("s/FIX.md")).code == 0


def test_code_gets_a_note_and_no_package(cli):
    cli("run", "-m", MODEL, "--limit", 1, "-s", "native", "-s", "code", "--out", "r")
    assert cli("ship", "r", "-s", "code", "--out", "s").code == 0
    assert [each.name for each in Path("s").iterdir()] == ["FIX.md"] and "run_code" in Path("s/FIX.md").read_text()


@pytest.mark.slow
def test_the_job_runs_the_agent_with_the_fix_and_without(cli, write):
    source = AGENT.read_text().replace("openai.OpenAI()", "__import__('evalkit_fix').wrap(openai.OpenAI())")
    write("agent.py", source), write("weather.py", AGENT.with_name("weather.py").read_text())
    cli("run", "-m", MODEL, "--case", "three-cities", "--out", "r")
    cli("ship", "r", "-s", "batch", "--agent", f"{sys.executable} agent.py", "--out", ".")
    record = shlex.split(Path("FIX.md").read_text().partition("```sh\n")[2].partition("```")[0])[1:]
    assert cli(*record, "-m", MODEL).code == 0 and cli(*job_in("FIX.md"), "--out", "ci").code == 0
    assert evalkit.load("ci").trials[["strategy", "round_trips"]].to_numpy().tolist() == [["old", 4], ["new", 2]]
    write("agent.py", source.replace("line.strip()", "line.upper()"))
    assert cli(*job_in("FIX.md")).code == 3


@pytest.mark.parametrize(
    "flags", [("python a.py", "--agent", "python b.py"), ("a=python a.py", "--agent", "a=python b.py")]
)
def test_a_second_agent_never_replaces_the_first(cli, flags):
    outcome = cli("run", "--agent", *flags)
    assert outcome.code == 2 and "a name of its own" in outcome.text
