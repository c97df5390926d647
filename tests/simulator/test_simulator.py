"""Known answers from the simulator, through every SDK."""

import copy
import json

import pytest
from harness import run_trials
from servers import PROVIDERS, THREE_CITIES, THREE_TEMPERATURES, script

from evalkit.simulator.dialects import dialect_at
from evalkit.simulator.dialects.base import Rejected

COUNTS = ["case", "strategy", "status", "correct", "faults", "round_trips", "calls", "batch_blocks", "repairs"]
each_provider = pytest.mark.parametrize("provider", PROVIDERS)


@each_provider
def test_the_batch_tool_halves_the_round_trips_for_three_cities(provider):
    run = run_trials(
        models=f"{provider}:one-at-a-time@sim", cases="three-cities", strategies=["native", "batch", "batch-object"]
    )
    trials = run.trials
    assert trials["round_trips"].tolist() == [4, 2, 2]
    assert trials["calls_per_message"].tolist() == [1, 3, 3]
    assert trials["blocks_per_message"].tolist() == [1, 1, 1]
    assert trials["tool_s"].tolist() == pytest.approx([1.8, 0.8, 0.8])
    assert trials["correct"].all() and set(trials["origin"]) == {"simulated"} and trials["repairs"].sum() == 0
    batched = run.calls[run.calls["strategy"] == "batch"]
    assert batched["id"].tolist() == ["t1b1.1", "t1b1.2", "t1b1.3"]
    assert set(batched["parent_id"]) == {"t1b1"}
    assert batched["provider_id"].nunique() == (0 if provider == "gemini" else 1)


@each_provider
@pytest.mark.slow
def test_parallel_solves_the_whole_dataset_with_no_excess(provider):
    trials = run_trials(models=f"{provider}:parallel@sim", strategies="native").trials
    assert len(trials) >= 150 and trials["correct"].all() and (trials["excess_round_trips"] == 0).all()


@each_provider
@pytest.mark.slow
def test_streaming_changes_no_count_on_the_whole_dataset(provider):
    whole, streamed = (
        run_trials(
            models=f"{provider}:sloppy@sim",
            strategies="serial+batch" if "gem" not in provider else "batch",
            stream=stream,
        ).trials
        for stream in (False, True)
    )
    assert streamed[COUNTS].equals(whole[COUNTS])
    assert 0.6 < whole["correct"].mean() < 1
    assert whole["ttft_s"].isna().all() and (streamed["ttft_s"] < streamed["model_s"]).all()


@pytest.mark.slow
def test_verdicts_on_the_whole_dataset():
    run = run_trials(models=[f"anthropic:{name}@sim" for name in ("one-at-a-time", "parallel", "stubborn")])
    assert run.comparison["verdict"].tolist() == ["better", "worse", "worse"]  # for the unused tool's tokens
    assert "Accuracy is 100%, against 100% for native" in run.comparison["summary"][0]
    assert (run.comparison["offer_input_tokens"] > 50).all()
    assert run.summary["batch_use"].dropna().tolist() == [pytest.approx(0.82, abs=0.05), 0, 0]
    assert run.model_comparison["verdict"].tolist() == ["better", "same", "worse", "better", "worse", "worse"]
    assert "s (15%)" in run.model_comparison["summary"][3]  # a batch is longer to write


def test_serial_is_sent_where_it_exists_and_skipped_where_it_does_not():
    trials = run_trials(
        models=[f"{provider}:parallel@sim" for provider in PROVIDERS],
        strategies=["serial", "serial+batch"],
        cases="three-cities",
    ).trials
    assert trials["round_trips"][:6].tolist() == [4, 2] * 3
    assert set(trials["status"][6:]) == {"skipped"} and trials["correct"][6:].isna().all()
    assert "no switch" in trials["detail"][6]


def test_a_case_with_no_example_is_skipped(write):
    steps = [{"tool": "get_weather", "args": {"city": {"$regex": "T.*"}}}]
    trials = run_trials(write("d.json", [{"id": "a", "prompt": "p", "steps": steps}]), models="openai@sim").trials
    assert set(trials["status"]) == {"skipped"} and "$example" in trials["detail"][0]


def result_holders(provider, body):
    """The list that holds the results, and the one that holds the messages."""
    history = body.get("messages") or body.get("input") or body["contents"]
    return {"anthropic": history[-1].get("content"), "gemini": history[-1].get("parts")}.get(provider, history), history


@each_provider
@pytest.mark.parametrize("fault", ["missing", "unknown", "split", "signature"])
def test_it_refuses_what_the_vendors_refuse(converse, provider, fault):
    _, server = converse(script(THREE_CITIES, THREE_TEMPERATURES), provider=provider)
    request = server.requests[-1]
    dialect, body = dialect_at(request.path), copy.deepcopy(request.body)
    assert dialect.check_history(body).turns == 1
    results, history = result_holders(provider, body)
    if fault == "missing":
        results.pop()
    elif fault == "unknown":
        results[-1] = json.loads(json.dumps(results[-1]).replace("_sim_", "_other_").replace("get_weather", "other"))
    elif fault == "signature":
        body = json.loads(json.dumps(body).replace("c2ltdWxhdGVk", ""))
    elif results is history:
        history.insert(-1, {"type": "user_input", "role": "user", "content": "and"})
    else:
        history.append({"role": "user", "content" if provider == "anthropic" else "parts": [results.pop()]})
    with pytest.raises(Rejected):
        dialect.check_history(body)
