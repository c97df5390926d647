"""Cassette and replay."""

import json
import socket
import tomllib
import warnings
from pathlib import Path

import anthropic
import openai
import pytest
import vcr
from harness import run_trials
from places import ROOT
from servers import DROP, PROVIDERS, THREE_CITIES, THREE_TEMPERATURES, Response, error, in_turn, script

import evalkit
from evalkit.errors import WireDriftWarning

KEY = "sk-planted/0123456789abcdef"
SOLVE = script(THREE_CITIES, THREE_TEMPERATURES)
SHOP = {
    "tools": [{"name": "look_up", "description": "Find an order."}],
    "cases": [
        {"id": name, "prompt": f"Find {name}.", "steps": [{"tool": "look_up", "returns": 5}], "answer": ["found"]}
        for name in "ab"
    ],
}


def forbid_sockets(monkeypatch):
    def refuse(*arguments):
        raise AssertionError("a replay opened a socket")

    monkeypatch.setattr(socket.socket, "connect", refuse)


def assert_same(replayed, recorded):
    assert replayed.trials.drop(columns="origin").equals(recorded.trials.drop(columns="origin"))
    assert replayed.turns.equals(recorded.turns) and replayed.calls.equals(recorded.calls)


@pytest.mark.parametrize(
    "options", [{}, {"tool_mode": "eager", "reply_order": "completion"}], ids=["whole", "streamed"]
)
@pytest.mark.slow
def test_100_trials_recorded_32_at_a_time_replay_identically_with_no_key_in_any_file(
    serve, instant, monkeypatch, tmp_path, options
):
    def answer(request):
        if len(server.requests) % 7 == 0:
            return error(503, f"bad key {KEY}", {"set-cookie": f"session={KEY}", "x-echo": KEY})
        response = script(THREE_CITIES, f"{THREE_TEMPERATURES} {len(server.requests)}")(request)
        return Response([DROP] if len(server.requests) % 11 == 0 else [0.02, *response.parts], headers=response.headers)

    server = serve(answer)
    monkeypatch.setenv("MY_KEY", KEY)
    models = [server.model(provider) for provider in PROVIDERS]
    recorded = evalkit.run(
        models=models,
        cases="three-cities",
        repeats=10,
        concurrency=32,
        record="c",
        api_key_env="MY_KEY",
        max_retries=9,
        **options,
    )
    assert len(recorded.trials) == 100 and recorded.trials["correct"].all() and recorded.trials["retries"].sum() > 20
    assert all(KEY in json.dumps(request.headers) and "cookie" not in request.headers for request in server.requests)
    assert [path for path in tmp_path.rglob("*") if path.is_file() and b"0123456789abcdef" in path.read_bytes()] == []

    monkeypatch.delenv("MY_KEY")
    forbid_sockets(monkeypatch)
    replayed = evalkit.run(replay="c")
    assert set(replayed.trials["origin"]) == {"replay"}
    assert_same(replayed, recorded)


@pytest.mark.slow
def test_errors_and_skips_replay_as_they_were(serve, instant):
    models = [serve(in_turn(error(401, "bad key"))).model(), "gemini@sim"]
    recorded = run_trials(models=models, limit=2, strategies=["native", "serial"], record="c")
    replayed = run_trials(replay="c")
    assert set(replayed.trials["status"]) == {"error", "skipped", "completed"}
    assert set(replayed.trials.loc[replayed.trials["model"] == "gemini@sim", "origin"]) == {"simulated"}
    assert_same(replayed, recorded)


@pytest.mark.parametrize("provider", ["openai-chat", "anthropic"])
@pytest.mark.parametrize("stream", [False, True])
def test_stock_vcrpy_plays_a_cassette(converse, provider, stream):
    _, server = converse(SOLVE, provider=provider, record="c", stream=stream)
    server.stop()
    (path,) = Path("c").rglob("*.json")
    sdk = openai.OpenAI if provider == "openai-chat" else anthropic.Anthropic
    with vcr.use_cassette(
        str(path), serializer="json", record_mode="none", match_on=["method", "uri", "body"]
    ) as cassette:
        client = sdk(base_url=server.url, api_key="none", max_retries=0)
        create = client.chat.completions.create if provider == "openai-chat" else client.messages.create
        replies = [create(**request.body) for request in server.requests]
        assert "Bengaluru" in str(list(replies[-1]) if stream else replies[-1])
        assert cassette.all_played


@pytest.fixture
def shop(serve, write, cli):
    server = serve(script([("look_up", {})], "found"))
    assert cli("run", write("shop.json", SHOP), "-m", server.model(), "--record", "c").code == 0
    return server


@pytest.mark.parametrize(
    ("old", "new"), [("Find a.", "Seek a."), ("Find an order.", "Seek an order."), ('"returns": 5', '"returns": 6')]
)
def test_a_change_is_a_miss_that_shows_the_difference_and_the_command(shop, cli, write, old, new):
    outcome = cli("run", write("shop.json", json.dumps(SHOP).replace(old, new)), "--replay", "c")
    assert outcome.code == 3 and len(shop.requests) == 8
    lines = outcome.text.splitlines()
    assert any(line.startswith("-") and old in line for line in lines) and any(
        line.startswith("+") and new in line for line in lines
    )
    assert "evalkit run shop.json -m" in outcome.text and "--record c --record-missing" in outcome.text


def test_a_changed_setting_or_a_deleted_cassette_is_a_miss(shop, cli):
    assert "settings changed" in cli("run", "--replay", "c", "--temperature", "1").text
    next(Path("c").rglob("a.1.json")).unlink()
    outcome = cli("run", "--replay", "c")
    assert outcome.code == 3 and "never recorded" in outcome.text


def test_corrected_expectations_need_no_new_recording(shop, write):
    trials = run_trials(write("shop.json", json.dumps(SHOP).replace("found", "lost")), replay="c").trials
    assert set(trials["faults"]) == {"wrong_answer"}


def test_recording_again_needs_a_flag_and_can_take_only_what_changed(shop, cli, write):
    again = (
        "run",
        write("shop.json", json.dumps(SHOP).replace("Find a.", "Seek a.")),
        "-m",
        shop.model(),
        "--record",
        "c",
    )
    assert cli(*again).code == 2 and len(shop.requests) == 8
    assert cli(*again, "--record-missing", "--out", "r").code == 0 and len(shop.requests) == 12
    assert evalkit.load("r").trials["origin"].tolist() == ["live", "live", "replay", "replay"]
    assert cli("run", "shop.json", "--replay", "c").code == 0


def test_other_differences_on_the_wire_only_warn(shop, monkeypatch):
    from evalkit.protocols.chat.codec import ChatCodec

    original = ChatCodec.write_request
    monkeypatch.setattr(ChatCodec, "write_request", lambda self, opening: original(self, opening) | {"new_field": 1})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert run_trials(replay="c").trials["correct"].all()
    assert ["new_field" in str(each.message) for each in caught if each.category is WireDriftWarning] == [True]


@pytest.mark.slow
def test_a_replay_runs_no_tool_and_imports_no_code(cli, write):
    write("tools.py", "def look_up():\n    return 5\n")
    write("evalkit.toml", 'tools = ["tools.py"]\ndatasets = ["shop.json"]')
    write("shop.json", SHOP["cases"])
    assert cli("run", "-m", "openai@sim", "--record", "c").code == 0
    write("tools.py", "raise SystemExit('imported')")
    assert cli("run", "--replay", "c", "--require", "accuracy>=1").code == 0
    assert cli("run", "shop.json", "--replay", "c", "--require", "accuracy>=1").code == 0
    write("tools.py", "def look_up(order: int = 1):\n    return 5\n")
    assert "tools changed" in cli("run", "--replay", "c", "--tools", "tools.py").text


def test_a_damaged_or_newer_cassette_is_named(shop, cli):
    path = next(Path("c").rglob("a.1.json"))
    text = path.read_text()
    for damage, message in ((text[:200], "damaged"), (text.replace('"format": 3', '"format": 4'), "newer evalkit")):
        path.write_text(damage)
        outcome = cli("run", "--replay", "c")
        assert outcome.code == 2 and str(path) in outcome.text and message in outcome.text


@pytest.mark.slow
def test_the_demo_replays_real_recordings_and_says_what_they_are(cli, monkeypatch):
    forbid_sockets(monkeypatch)
    outcome = cli("demo", "--out", "r")
    assert outcome.code == 0 and "Warning" not in outcome.text
    for text in (
        outcome.text,
        Path("r/report.html").read_text(encoding="utf-8"),
        Path("r/report.md").read_text(encoding="utf-8"),
    ):
        assert "one small open model" in text.lower()
    trials = evalkit.load("r").trials
    assert {"openai", "anthropic", "gemini"} <= set(trials["provider"])
    assert "No model is clearly ahead." in repr(evalkit.load("r"))  # they are the same weights
    committed = evalkit.load(ROOT / "reports" / "demo")
    assert committed.trials.equals(trials)


@pytest.mark.slow
def test_the_demo_was_recorded_from_todays_dataset():
    from evalkit.bundled import BUILTIN_DATASET, DEMO_CASSETTES

    recipe = ROOT / "cassettes" / "recipe" / "evalkit.toml"
    cases = tomllib.loads(recipe.read_text(encoding="utf-8"))["run"]["cases"]
    run = evalkit.run(BUILTIN_DATASET, replay=DEMO_CASSETTES, cases=cases, models="smollm2-responses")
    assert (len(run.trials), run.summary["errors"].sum()) == (120, 0)


@pytest.mark.slow
def test_the_pytest_plugin_makes_a_test_of_each_trial(pytester):
    run = run_trials(models="gemini:sloppy@sim", tags="weather", limit=12, strategies=["native", "serial"], record="c")
    correct = int(run.trials["correct"].sum())
    assert 0 < correct < 12
    result = pytester.runpytest_subprocess("--evalkit-replay", "c")
    result.assert_outcomes(passed=correct, failed=12 - correct, skipped=12)


def test_the_pytest_plugin_costs_other_suites_nothing(pytester):
    pytester.makepyfile(
        "import sys\ndef test_it():\n    assert 'evalkit.pytest_plugin' in sys.modules\n    assert not "
        "{'pandas', 'pydantic', 'evalkit.api'} & set(sys.modules)"
    )
    pytester.runpytest_subprocess("--disable-plugin-autoload", "-p", "evalkit").assert_outcomes(passed=1)


def test_a_folder_that_lost_a_whole_case_is_incomplete(shop, cli):
    for path in Path("c").rglob("a.1.json"):
        path.unlink()
    outcome = cli("run", "--replay", "c", "--require", "accuracy>=1")
    assert outcome.code == 3 and "2 of 4 trials were not run" in outcome.text


def test_an_outage_does_not_replace_good_cassettes(shop, cli):
    shop.answer = in_turn(error(401))
    assert cli("run", "shop.json", "-m", shop.model(), "--record", "c", "--overwrite").code == 3
    assert cli("run", "--replay", "c", "--require", "accuracy>=1").code == 0
