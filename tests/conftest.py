import gc
import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import run_trials
from hypothesis import settings
from servers import Server

import evalkit
from evalkit.cli import main

pytest_plugins = ["pytester"]
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
gc.set_threshold(50_000)  # with every SDK loaded, a full collection takes a good part of a second


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """A folder of its own, and none of the developer's keys or endpoints."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "CLOUD_ML_", "AWS_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("EVALKIT_VERBOSE", "1")  # most tests look for a reason or a figure


@pytest.fixture
def briefly(monkeypatch):
    """Commands print what they do by default."""
    monkeypatch.delenv("EVALKIT_VERBOSE")


@pytest.fixture
def unpriced(monkeypatch):
    """Simulated models stand for real ones whose price is not known."""
    monkeypatch.setattr("evalkit.models.prices.SIMULATED_PRICE", None)


@pytest.fixture
def instant(monkeypatch):
    """The weather answers at once, and back-off is brief."""
    monkeypatch.setattr("evalkit.tools.builtin.builtin_latency_s", lambda name, arguments: 0.0)
    monkeypatch.setattr("evalkit.requesting.lines._FIRST_BACKOFF_S", 0.001)


@dataclass
class Outcome:
    code: int
    text: str


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        with pytest.raises(SystemExit) as exited:
            main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return Outcome(exited.value.code or 0, captured.out + captured.err)

    return call


@pytest.fixture
def serve():
    servers = []

    def start(answer):
        servers.append(Server(answer))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def write():
    def to_file(name, content):
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return name

    return to_file


@pytest.fixture
def audit_of(write):
    """Of some `billed_traffic.Traffic`, in the folder `a`."""

    def run(*conversations, **options):
        text = "".join(json.dumps(line) + "\n" for each in conversations for line in each.lines)
        return evalkit.audit(write("t.jsonl", text), **{"out": "a", "overwrite": True} | options)

    return run


@pytest.fixture
def converse(serve, instant):
    """Runs one built-in case against a scripted server, and gives the run and the server."""

    def run(answer, case="three-cities", provider="openai-chat", strategies="native", runner=run_trials, **options):
        server = serve(answer)
        return runner(models=server.model(provider), cases=case, strategies=strategies, **options), server

    return run


@pytest.fixture
def compare_models(serve, write):
    def run(dataset, strategies="native", **answers):
        write(
            "evalkit.toml", "".join(f'[models.{name}]\nmodel = "{serve(f).model()}"\n' for name, f in answers.items())
        )
        return evalkit.run(write("d.json", dataset), strategies=strategies, max_turns=5, max_retries=0)

    return run
