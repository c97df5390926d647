"""No secret reaches a file or the terminal, and a stand-in for one damages no text."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import error, in_turn, script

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
