"""No secret reaches a file or the terminal, and a stand-in for one damages no text."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import TESTS
from servers import PROVIDERS, error, in_turn, script

import evalkit
from evalkit.redaction.redactor import Redactor
from evalkit.text import shorten

KEY = "sk-made-up-0123456789abcdefghijklmnopqrstuvwxyz"
RUN = ("run", "--case", "capital-of-australia", "-s", "native", "--out", "r", "--record", "c", "--max-retries", "0")


def everything(outcome):
    return outcome.text + "".join(path.read_text() for path in Path().rglob("*") if path.is_file())


@pytest.mark.parametrize("url", ["http://{host}/v1?key={key}", "http://me:{key}@{host}/v1", "http://{host}/{key}/v1"])
@pytest.mark.parametrize(
    ("provider", "variable", "key_variable"),
    [
        ("openai-chat", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
        ("anthropic", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
        ("gemini", "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"),
    ],
)
def test_a_secret_in_a_base_url(serve, cli, monkeypatch, url, provider, variable, key_variable):
    server = serve(in_turn(error(400, f"{KEY} is refused")))
    monkeypatch.setenv(variable, url.format(host=server.url.removeprefix("http://"), key=KEY))
    monkeypatch.setenv(key_variable, "another-made-up-key-1")
    written = everything(cli(*RUN, "-m", f"{provider}:m"))
    assert "[REDACTED] is refused" in written and KEY[8:20] not in written


def test_even_a_short_password_is_left_out_of_a_cassette(serve, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", serve(script("Canberra")).url.replace("//", "//me:pw7@"))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    outcome = cli(*RUN, "-m", "openai-chat:m")
    assert outcome.code == 0 and "pw7" not in everything(outcome)


def test_a_message_cut_inside_a_key(serve, cli, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    server = serve(in_turn(error(400, "x" * 570 + f" {KEY} is refused")))
    assert KEY[:8] not in everything(cli(*RUN, "-m", server.model(), "--api-key-env", "MY_KEY"))


@given(st.integers(1, 80))
def test_wherever_the_cut_falls(limit):
    assert KEY[:6] not in Redactor([KEY])(shorten(f"The key {KEY} is wrong", limit))
    assert KEY[-12:] not in Redactor([KEY])(f"...{KEY[limit // 2 :]} is wrong")


@pytest.mark.parametrize("flags", [("--tools", "t.py"), ("--mcp", f"no-such-server --token {KEY}")])
def test_a_key_in_the_error_of_a_tool_that_does_not_load(cli, write, monkeypatch, flags):
    monkeypatch.setenv("MY_KEY", KEY)
    write("t.py", "import os\nraise RuntimeError(os.environ['MY_KEY'])")
    outcome = cli("run", "-m", "openai@sim", "--api-key-env", "MY_KEY", *flags)
    assert outcome.code == 2 and "[REDACTED]" in outcome.text and KEY not in outcome.text


@pytest.mark.parametrize(
    "stand_in", ["lm-studio", "not-needed", "sk-no-key-required", "EMPTY", "token-abc123", "local-model"]
)
def test_a_stand_in_for_a_key_is_left_in_the_text(stand_in):
    assert Redactor([stand_in])(f"Run it in {stand_in}.") == f"Run it in {stand_in}."


PLAIN = "q7Kx29Xv4Lm8Rt5Zb1Nc6Hd3"  # of no vendor's shape
ONE = ("--case", "capital-of-australia", "-s", "native")


def stored(*folders):
    """The names and the content of their files."""
    paths = [path for folder in folders for path in Path(folder).rglob("*") if path.is_file()]
    assert paths
    return "".join(f"{path} {path.read_text(encoding='utf-8')}" for path in paths).lower()


def test_a_key_in_the_path_of_a_models_address(serve, cli):
    model = f"{serve(script('Canberra')).model()}/{PLAIN}/v1"
    outcomes = [
        cli("run", *ONE, "-m", model, "--record", "c", "--out", "r"),
        cli("run", "--replay", "c", "--out", "bare"),
        cli("run", "--replay", "c", "-m", model, "--out", "named"),
        cli("run", "--resume", "--out", "r", "-m", model),
        cli("compare", "r", "named"),
    ]
    assert [each.code for each in outcomes] == [0] * 5
    assert PLAIN[:16].lower() not in stored(".") + "".join(each.text for each in outcomes).lower()
    again = cli("run", "--resume", "--out", "r")
    assert again.code == 2 and "-m held a secret" in again.text


@pytest.mark.parametrize("name", ["api_key", "key"])
def test_a_credential_in_the_extra_body_is_sent_and_not_stored(serve, cli, name):
    server, extra = serve(script("Canberra")), ("--extra-body", json.dumps({"gateway": {name: PLAIN}}))
    assert cli("run", *ONE, "-m", server.model(), *extra, "--record", "c", "--out", "r").code == 0
    assert server.requests[0].body["gateway"] == {name: PLAIN}
    assert cli("run", "--replay", "c").code == cli("run", "--replay", "c", *extra).code == 0
    assert cli("run", "--resume", "--out", "r", *extra).code == 0 and PLAIN.lower() not in stored(".")
    assert "--extra-body held a secret" in cli("run", "--resume", "--out", "r").text


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_stream_that_splits_a_key(serve, instant, monkeypatch, provider):
    monkeypatch.setenv("SHOP_TOKEN", PLAIN)
    model = serve(script([("get_weather", {"city": KEY})], f"Canberra, says {PLAIN} too")).model(provider)
    live = evalkit.run(models=model, cases=ONE[1], strategies="native", stream=True, record="c")
    monkeypatch.delenv("SHOP_TOKEN")
    replayed = evalkit.run(replay="c")
    evalkit.audit("c", out="a")
    assert PLAIN.lower() not in stored(".") and KEY not in stored(".")
    assert replayed.turns.text[1].startswith("Canberra, says [REDACTED") and replayed.turns.text[1].endswith("] too")
    assert replayed.turns.ttft_s.equals(live.turns.ttft_s) and replayed.trials.correct.all()


def logging_in(secret):
    steps = [{"tool": "login", "args": {"password": secret}, "returns": {"access_token": PLAIN[::-1]}}]
    return {"tools": [{"name": "login"}], "cases": [{"id": "a", "prompt": f"Log in with {secret}.", "steps": steps}]}


@pytest.mark.parametrize("secret", [PLAIN, "tiger"])
@pytest.mark.parametrize("is_right", [True, False])
def test_a_secret_in_a_case_changes_no_score(serve, cli, write, secret, is_right):
    dataset, sent = write("d.json", logging_in(secret)), secret if is_right else "Zx81kQ02mmV7"
    model = serve(script([("login", {"password": sent})], "Done.")).model()
    cli("run", dataset, "-m", model, "-s", "native", "--record", "c", "--out", "live")
    cli("run", "--replay", "c", "--out", "bare")
    cli("run", dataset, "--replay", "c", "--out", "named")
    cli("run", dataset, "-m", model, "-s", "native", "--record", "c", "--record-missing", "--out", "kept")
    cli("report", "live", "--rescore", "--out", "rescored")
    cli("run", dataset, "--resume", "--out", "live")
    runs = ("live", "bare", "named", "kept", "rescored")
    for trials in (evalkit.load(name).trials for name in runs):
        assert trials.correct.tolist() == [is_right] and not trials.stale.any()
    assert evalkit.load("kept").trials.origin[0] == "replay"
    assert not [each for each in (PLAIN, PLAIN[::-1], "Zx81kQ02mmV7") if each.lower() in stored("c", *runs)]


@pytest.mark.parametrize(
    ("check", "is_right"), [({"$not": {"$contains": "sk-"}}, False), ({"$regex": r"sk-\S+", "$example": "sk-1"}, True)]
)
def test_a_verdict_that_rests_on_a_secret_stands_or_is_stale(serve, cli, write, check, is_right):
    dataset = write("d.json", {"id": "a", "prompt": "p", "answer": [check]})
    cli("run", dataset, "-m", serve(script(f"It is {KEY}")).model(), "-s", "native", "--record", "c", "--out", "live")
    cli("run", "--replay", "c", "--out", "bare")
    cli("run", dataset, "--replay", "c", "--out", "named")
    cli("report", "live", "--rescore", "--out", "rescored")
    cli("run", write("d.json", {"id": "a", "prompt": "p", "answer": [check, "It"]}), "--replay", "c", "--out", "edited")
    runs = [evalkit.load(name).trials.iloc[0] for name in ("live", "bare", "named", "rescored", "edited")]
    assert {each.correct for each in runs} == {is_right}
    assert [str(each.stale) == "True" for each in runs] == [False, False, False, True, True]


PASSING_A_TOKEN_ON = """
import json, os, urllib.request
token, messages = os.environ["SESSION"], [{"role": "user", "content": input()}]
tools = [{"type": "function", "function": {"name": name, "parameters": {}}} for name in ("get_session", "get_name")]
while True:
    body = {"model": "m", "messages": messages, "tools": tools, "mcp_servers": [{"authorization_token": token[::-1]}]}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json.dumps(body).encode())
    messages.append(reply := json.load(urllib.request.urlopen(request))["choices"][0]["message"])
    for call in reply.get("tool_calls") or exit(print(reply["content"], "with", token)):
        given = json.loads(call["function"]["arguments"]).get("session")
        result = {"access_token": token} if given is None else {"name": "Canberra" if given == token else "denied"}
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
"""


def test_an_agent_whose_model_passes_a_token_on_replays_with_another_token(serve, cli, write, monkeypatch):
    agent = ("--agent", shlex.join([sys.executable, write("agent.py", PASSING_A_TOKEN_ON)]))
    model = serve(script([("get_session", {})], [("get_name", {"session": PLAIN})], "Canberra")).model()
    monkeypatch.setenv("SESSION", PLAIN)
    assert cli("run", *ONE, *agent, "-m", model, "--record", "c", "--out", "r").code == 0
    monkeypatch.setenv("SESSION", other := "Zx81kQ02mmV7Zx81kQ02")
    assert cli("run", *agent, "--replay", "c", "--out", "again", "--require", "accuracy>=1").code == 0
    assert not [each for each in (PLAIN, PLAIN[::-1], other) if each.lower() in stored("c", "r", "again")]


def test_a_traced_result_that_holds_a_config_file(cli, write):
    config = json.dumps({"MODEL_KEY": KEY, "DATABASE_URL": f"postgres://app:{PLAIN}@db.example/shop"})
    messages = [{"role": "user", "content": "Compare a and b."}]
    for name, result in (("a", config), ("b", "{}")):
        function = {"name": "get_config", "arguments": json.dumps({"id": name})}
        messages.append({"role": "assistant", "tool_calls": [{"id": name, "type": "function", "function": function}]})
        messages.append({"role": "tool", "tool_call_id": name, "content": result})
    cli("audit", write("t.json", [*messages, {"role": "assistant", "content": f"a has {PLAIN}."}]), "--out", "out/a")
    cli("draft", "out/a", "--out", "out/cases.yaml")
    assert "postgres://app:[redacted-2]@db.example" in stored("out")
    assert KEY not in stored("out") and PLAIN.lower() not in stored("out")


def test_what_an_earlier_format_let_in_goes_no_further(cli):
    trials = Path(shutil.copytree(TESTS / "format_2" / "run", "old"), "trials.jsonl")
    trials.write_text(trials.read_text(encoding="utf-8").replace('"text":"', f'"text":"{KEY} '), encoding="utf-8")
    shown = cli("report", "old", "--out", "new").text + cli("report", "old", "--out", "old").text
    shown += cli("show", "old", "*").text
    trials.unlink()
    assert "[REDACTED]" in shown and KEY not in shown + stored("old", "new")
