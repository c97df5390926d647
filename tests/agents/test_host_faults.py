"""The host's fault is never scored as the model's, nor the reverse, and every failure names its cause."""

import itertools
import json
from pathlib import Path

import pytest
from harness import run_trials
from servers import PROVIDERS, THREE_CITIES, THREE_TEMPERATURES, Response, chat, error, in_turn, script

import evalkit
from evalkit.protocols.failures import http_failure

SOLVE = script(THREE_CITIES, THREE_TEMPERATURES)
FINISH_REASON = {
    "openai": '"status": "completed", "error"',
    "openai-chat": '"finish_reason": "tool_calls"',
    "anthropic": '"stop_reason": "tool_use"',
    "gemini": '"finishReason": "STOP"',
    "gemini-interactions": '"status": "requires_action"',
}


def finishing(provider, reason):
    """The three calls, in a message that ends for this reason."""
    usual = FINISH_REASON[provider]
    changed = usual.replace(usual.split('"')[3], reason)
    return lambda request: Response([part.replace(usual, changed) for part in SOLVE(request).parts])


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.slow
def test_a_finish_reason_says_whose_fault_it_is(converse, provider, stream):
    for reason, status, requests in [("network_error", "error", 2), ("sensitive", "refused", 1), ("novel", "error", 1)]:
        run, server = converse(finishing(provider, reason), provider=provider, stream=stream, max_retries=1)
        assert (run.trials["status"][0], len(server.requests)) == (status, requests), reason
        assert run.calls["started_s"].isna().all()
        assert status != "error" or reason in run.trials["detail"][0]


@pytest.mark.parametrize("reason", ["abort", "insufficient_system_resource"])
def test_a_retry_after_such_a_reason_is_scored_and_replays(converse, reason):
    run, _ = converse(in_turn(finishing("openai-chat", reason), SOLVE), record="c")
    for trials in (run.trials, run_trials(replay="c").trials):
        assert trials[["correct", "retries", "calls"]].to_numpy().tolist() == [[True, 1, 3]]


@pytest.mark.parametrize("reason", ["PUP_LIMITED_DISABLED", "MISSING_THOUGHT_SIGNATURE"])
def test_geminis_reasons_that_are_not_the_models_doing(converse, reason):
    run, server = converse(finishing("gemini", reason), provider="gemini")
    assert (run.trials["status"][0], len(server.requests)) == ("error", 1)


def test_a_recording_that_went_on_after_a_failed_message_replays_as_an_error(converse, monkeypatch, cli):
    with monkeypatch.context() as patch:
        patch.setattr("evalkit.protocols.chat.codec.stop_of", lambda reason: "end")
        assert converse(finishing("openai-chat", "abort"), record="c", out="r")[0].trials["correct"][0]
    cli("report", "r", "--rescore", "--out", "again")
    for trial in (evalkit.run(replay="c").trials.iloc[0], evalkit.load("again").trials.iloc[0]):
        assert trial["status"] == "error" and "abort" in trial["detail"]


def test_a_policy_block_inside_a_200_is_final(converse):
    blocked = {"status": "failed", "output": [], "error": {"code": "bio_policy", "message": "Blocked."}}
    run, server = converse(in_turn(Response([json.dumps(blocked)])), provider="openai", record="c")
    assert (run.trials["status"][0], len(server.requests)) == ("refused", 1)
    assert run_trials(replay="c").trials["status"][0] == "refused"


@pytest.mark.parametrize(
    ("arguments", "refusal", "status"),
    [
        ('{"city": "To', error(500, "Failed to parse tool call arguments as JSON"), "malformed"),
        ('{"city": "To', error(400, "Unterminated string"), "malformed"),
        ('{"city": "To', error(500, "out of memory"), "error"),
        ("{}", error(500, "the request exceeds the available context size"), "overflowed"),
        ("{}", error(200, "This model's maximum context length is 8192 tokens"), "overflowed"),
        ('{"city": "To', error(400, "maximum context length is 10"), "overflowed"),
        ('{"city": "Tokyo"}', error(400, "Unterminated string"), "error"),
    ],
)
def test_a_history_refused_for_the_models_broken_arguments_is_malformed(converse, arguments, refusal, status):
    run, _ = converse(in_turn(chat(("a", "get_weather", arguments)), refusal), max_retries=1, record="c")
    for each in (run, run_trials(replay="c")):
        assert (each.trials["status"][0], len(each.turns)) == (status, 1)
        assert (each.summary["accuracy"][0] == 0) == (status != "error")


def test_calls_that_arrive_as_text_bring_a_hint_about_the_parser(serve, cli):
    server = serve(script('<tool_call>{"name": "get_weather", "arguments": {"city": "Tokyo"}}</tool_call>'))
    assert "tool-call parser" in cli("run", "-m", server.model(), "--case", "three-cities").text


def quick(server, **options):
    return run_trials(models=server.model(), tags="quick", concurrency=1, **options)


@pytest.mark.parametrize("refusal", [error(403, "Your input was flagged"), error(400, code="content_filter")])
def test_moderated_prompts_lose_only_their_own_trials(serve, refusal):
    run = quick(serve(in_turn(*[refusal] * 6, script("ok"))), strategies="native")
    assert run.summary[["errors", "scored"]].to_numpy().tolist() == [[6, 6]]


@pytest.mark.parametrize("status", [400, 403, 500])
def test_a_set_up_whose_first_requests_are_all_refused_alike_stops(serve, status):
    ids = itertools.count()

    def answer(request):
        refused = "batch_tool" in str(request.body)
        return error(status, f"No such schema (req_{next(ids)})") if refused else script("ok")(request)

    run = quick(server := serve(answer), max_retries=0)
    assert len(server.requests) == 12 + 5
    assert run.summary["errors"].tolist() == [0, 12]
    assert run.trials["detail"].dropna().str.contains("No such schema").all()


def test_refusals_that_outrun_the_first_answer_stop_nothing(serve):
    def slowly(request):
        return Response([0.5, *script("ok")(request).parts])

    server = serve(in_turn(slowly, *[error(400)] * 6, script("ok")))
    assert run_trials(models=server.model(), tags="quick", strategies="native", concurrency=2).summary["errors"][0] == 6


@pytest.mark.parametrize(
    "spent",
    [
        error(429, details={"error_code": "enforced_spend_limit_reached"}),
        error(429, type="contract_spend_limit_reached"),
        error(429, code="billing_not_active"),
        error(429, type="budget_exceeded"),
        error(429, "Your prepayment credits are depleted.", status_="RESOURCE_EXHAUSTED"),
    ],
)
def test_a_spent_budget_stops_the_model(serve, spent):
    assert quick(server := serve(in_turn(spent))).summary["errors"].sum() == 24
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("Please try again in 4.0s.", 4),
        ("Try again in 1m30.5s", 90.5),
        ("try again in 250ms", 0.25),
        ("Please retry after 20 seconds.", 20),
        ("Please wait 2 minutes before retrying", 120),
        ("Wait at least 3 seconds", 3),
        ("Expected available in 3 seconds.", 3),
        ("Limit 30 requests in 1 minute. Try again later", None),
    ],
)
def test_a_delay_in_words_is_read(words, seconds):
    assert http_failure(429, {}, json.dumps({"error": {"message": words}})).delay == seconds


def test_a_delay_in_words_inside_a_200_is_waited_for(converse):
    first, second, _ = converse(in_turn(error(200, "Try again in 200ms", code="rate_limit"), SOLVE))[1].requests
    assert second.at - first.at >= 0.2


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response([], 307, {"location": "http://127.0.0.1:9/v2?key=hunter2"}), "to http://127.0.0.1:9/v2?key=[RED"),
        (Response(["{}"], 429), "Too Many Requests"),
        (Response(["{}"], 429, {"retry-after": "86400"}), "a wait of 86,400 s"),
        (Response(["<html><style>p {}</style><p>Please log in</p></html>"]), "an HTML page: Please log in"),
        (Response(["<h1>Bad gateway</h1>"], 502), "an HTML page: Bad gateway"),
        (Response([]), "It is empty"),
        (error(400, "Provider returned error", metadata={"raw": "tools are off"}), "tools are off"),
    ],
)
def test_every_failure_names_its_cause(converse, response, cause):
    run, _ = converse(in_turn(response), max_retries=0, record="c")
    assert cause in run.trials["detail"][0]
    assert run_trials(replay="c").trials["detail"][0] == run.trials["detail"][0]


def test_an_endless_response_ends_one_trial_and_is_not_kept(converse, monkeypatch):
    monkeypatch.setattr("evalkit.transport.network._MAX_RESPONSE_BYTES", 2**20)
    run, server = converse(lambda request: Response(itertools.repeat(": ping" * 10_000 + "\n\n")), record="c")
    assert "limit of 1 MB" in run.trials["detail"][0] and len(server.requests) == 1
    assert next(Path("c").rglob("*.json")).stat().st_size < 50_000
    assert "limit of 1 MB" in evalkit.run(replay="c").trials["detail"][0]


@pytest.mark.slow
def test_an_oversized_cassette_spoils_no_other(cli, serve, monkeypatch):
    server = serve(in_turn(script("x" * 2**21), script("ok")))
    command = ("run", "-m", server.model(), "--limit", "2", "-s", "native", "--record")
    cli(*command, "c")
    monkeypatch.setattr("evalkit.store.cassette_folder.MAX_MEGABYTES", 1)
    replay = cli("run", "--replay", "c", "--out", "r")
    assert replay.code == 3 and "passes 1 MB" in replay.text and evalkit.load("r").summary["scored"][0] == 1
    server.answer = script("x" * 2**21)
    cli(*command, "new")
    assert "too large to record" in cli("run", "--replay", "new").text
