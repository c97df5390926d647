"""Presets that replace the system prompt, and hide or reword tools."""

import json

import pytest
from servers import PROVIDERS, script

import evalkit

ONE = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
SEVERAL = {"type": "object", "properties": {"ids": {"type": "array", "items": {"type": "string"}}}}
ONE_BY_ONE = [{"tool": "get_order", "args": {"id": each}} for each in "ABC"]
AT_ONCE = [{"tool": "get_orders", "args": {"ids": list("ABC")}}]
DATASET = {
    "system": "The old prompt.",
    "tools": [
        {"name": "get_order", "description": "The old words.", "parameters": ONE, "returns": "sent"},
        {"name": "get_orders", "parameters": SEVERAL, "returns": "all sent"},
    ],
    "cases": [{"id": "abc", "prompt": "Where are A, B and C?", "plans": [ONE_BY_ONE, AT_ONCE]}],
}
PRESETS = """
[strategies.single]
hide_tools = ["get_orders"]
[strategies.plural]
hide_tools = "get_order"
[strategies.reworded]
replace_system = "The <new> prompt."
descriptions = {get_order = "The new words."}
[strategies.bare]
replace_system = ""
[strategies.typo]
descriptions = {get_ordr = "x"}
"""


@pytest.fixture
def run(cli, write):
    def start(*flags, dataset=DATASET, presets=PRESETS):
        write("evalkit.toml", presets)
        return cli("run", write("d.json", dataset), "--out", "r", *flags)

    return start


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.slow
def test_two_sets_of_tools_are_one_paired_run(run, provider):
    assert run("-m", f"{provider}:one-at-a-time@sim", "-s", "single", "-s", "plural", "--record", "tapes").code == 0
    for each in (evalkit.load("r"), evalkit.run(replay="tapes")):
        scores = each.trials.set_index("strategy").loc[["single", "plural"], ["correct", "round_trips", "calls"]]
        assert scores.to_numpy().tolist() == [[True, 4, 3], [True, 2, 1]]
    assert "the tools less get_orders" in (each.path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_model_sees_only_the_new_words(run, serve, provider):
    server = serve(script("No idea."))
    run("-m", server.model(provider), "-s", "reworded+nudge")
    sent = json.dumps(server.requests[0].body)
    assert "The <new> prompt.\\n\\nWhen several" in sent and "The new words." in sent and "The old" not in sent
    assert "replaced by “The &lt;new&gt; prompt.”" in evalkit.load("r").path.joinpath("report.html").read_text("utf-8")


def test_an_empty_replacement_sends_no_system_prompt(run, serve):
    server = serve(script("No idea."))
    run("-m", server.model(), "-s", "bare")
    assert [message["role"] for message in server.requests[0].body["messages"]] == ["user"]


def test_a_hidden_tool_has_no_twin_never_runs_and_meets_no_step(run, serve):
    server = serve(script([("get_orders", {"ids": list("ABC")})], "All sent."))
    run("-m", server.model(), "-s", "single+list")
    assert [tool["function"]["name"] for tool in server.requests[0].body["tools"]] == ["get_order", "get_order_many"]
    assert "There is no tool" in server.requests[1].body["messages"][-1]["content"]
    trial = evalkit.load("r").trials.iloc[0]
    assert (trial.correct, trial.faults) == (False, "missing unknown_tool")


def test_a_case_that_needs_the_hidden_tool_is_named(run):
    dataset = DATASET | {"cases": [{"id": "abc", "prompt": "Where?", "steps": ONE_BY_ONE}]}
    assert "every plan needs in 1 case, such as 'abc'" in run("-m", "openai@sim", "-s", "plural", dataset=dataset).text
    assert "the strategy hides get_order" in evalkit.load("r").trials.detail[0]


@pytest.mark.parametrize(
    ("strategy", "words"), [("typo", "no case has the tool 'get_ordr'. Did you mean"), ("bare+reworded", "twice")]
)
def test_a_preset_that_cannot_be_meant_is_refused(run, strategy, words):
    outcome = run("-m", "openai@sim", "-s", strategy)
    assert outcome.code == 2 and words in outcome.text


def test_a_changed_preset_is_not_resumed_or_replayed(run):
    run("-m", "openai@sim", "-s", "reworded", "--record", "tapes")
    changed = PRESETS.replace("The new words.", "Newer words.")
    assert "descriptions of the strategy 'reworded'" in run("--resume", presets=changed).text
    replayed = run("--replay", "tapes", "--config", "evalkit.toml", "--overwrite", presets=changed)
    assert replayed.code == 3 and "Newer words." in replayed.text


def test_a_passage_is_removed_however_its_lines_break(run, serve):
    server, presets = serve(script("No idea.")), '[strategies.less]\nremove_system = "Call one tool at a time."'
    dataset = DATASET | {"system": "Be brief.\nCall one tool\n at a time.\nBe kind. Call one tool at a time. Bye."}
    run("-m", server.model("anthropic"), "-s", "less", dataset=dataset, presets=presets)
    assert server.requests[0].body["system"] == "Be brief.\nBe kind. Bye."
    refused = run("-m", "openai@sim", "-s", "less", "--overwrite", presets=presets)
    assert refused.code == 2 and "no system prompt holds 'Call one tool at a time.'" in refused.text
