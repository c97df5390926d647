"""Which calls change things, and that a wrong one fails its trial."""

import json
from pathlib import Path

import pytest
from harness import cases_in, play, run_trials
from servers import script

import evalkit
from evalkit.effects.deciding import has_side_effects

CHANGES = [
    *((name, {}) for name in "terminate_instance drop_view wipe_history kill_query frobnicate search_replace".split()),
    *(
        ("bash", {"command": command})
        for command in (
            "rm -rf build",
            "cat a > b",
            "ls && git push",
            "ls\nrm a",
            "echo $(touch a)",
            "find . -name '*.pyc' -delete",
            "sed -i s/a/b/ c",
            "git branch -D old",
            "sort -o a a",
            "cat a | tee b",
            "python script.py",
            "cat 'unclosed",
        )
    ),
    ("shell", {"command": ["bash", "-lc", "ls; rm a"]}),
    ("query", {"sql": "select 1; DROP TABLE users"}),
    ("query_db", {"q": "WITH gone AS (DELETE FROM a RETURNING *) SELECT * FROM gone"}),
    ("save_query", {"sql": "SELECT 1"}),
    ("fetch", {"url": "u", "method": "delete"}),
    ("transfer_to_savings", {"amount": "50"}),
    ("transfer_to_human_agents", {"summary": "Help."}),
    ("update_plan", {"plan": "premium"}),
    *((name, {}) for name in "adjust_balance alter_status deposit_check flight_check_in empty_list".split()),
    *((name, {}) for name in "convert_lead load_fixtures find_delete_duplicates mark_read set_status".split()),
    *(
        ("query", {"q": statement})
        for statement in (
            "BEGIN TRANSACTION; DELETE FROM orders; COMMIT;",
            "USE shop; UPDATE orders o JOIN users u ON o.u = u.id SET paid = 1",
            "EXEC cancel_all_orders",
            "COPY orders FROM '/a.csv'",
            "mutation { deleteUser(id: 1) { id } }",
            "MATCH (n) DETACH DELETE n",
        )
    ),
    *(("bash", {"command": each}) for each in ('echo "$(rm a)"', "ls | xargs rm", "curl -d a=1 h", "env rm a")),
    ("bash", {"command": "for f in *; do rm $f; done"}),
    ("query", {"sql": "VACUUM"}),
    ("fetch", {"url": "u", "options": {"method": "DELETE"}}),
    ("transfer_to_account", {"sum": "500 USD"}),
    ("transfer_to_savings", {"amount": "all"}),
    ("str_replace_editor", {"command": "create"}),
]
LOOK_UPS = [
    *((name, {}) for name in "get_refund_status mcp__shop__listOrders think final_result transfer_to_billing".split()),
    *(
        ("Bash", {"command": command})
        for command in (
            "cat a.py | head -20",
            "cd src && rg -n 'a > b|c' 2>/dev/null",
            "git --no-pager log --oneline; git branch -a",
            "sed -n '1,40p' new.py",
        )
    ),
    ("shell", {"command": ["bash", "-lc", "ls -la"]}),
    ("execute_sql", {"query": "-- counts\nSELECT updated_at FROM a WHERE note = 'delete; me';"}),
    ("search", {"query": "delete from cart button"}),
    ("update_plan", {"plan": [{"step": "Read."}]}),
    *((name, {}) for name in "github_get_issue refund_status book_search get_check_in_time convert_units".split()),
    *(
        ("bash", {"command": command})
        for command in (
            "grep -rn '>' src",
            "grep 'a`b' c",
            "# Let's look\nls",
            "kubectl -n prod get pods",
            "find . -name '*.py' | xargs grep x",
            "for f in *.py; do wc -l $f; done",
            "python --version",
        )
    ),
    ("query", {"sql": "BEGIN; SET search_path = shop; SELECT 1; COMMIT"}),
    ("str_replace_editor", {"command": "view"}),
    ("http_request", {"method": "GET"}),
]


@pytest.mark.parametrize(("name", "arguments"), CHANGES + LOOK_UPS)
def test_a_declaration_decides_and_else_the_name_or_the_command(name, arguments):
    assert has_side_effects(name, arguments) == ((name, arguments) in CHANGES)
    assert [has_side_effects(name, arguments, declared) for declared in (True, False)] == [True, False]


@pytest.mark.parametrize(
    ("decorator", "correct"),
    [(lambda f: f, False), (evalkit.tool(timeout_s=5), False), (evalkit.tool(side_effects=False), True)],
)
def test_a_function_that_declares_nothing_goes_by_its_name(serve, write, decorator, correct):
    def cancel_order(id: str):
        return "cancelled"

    dataset = write("d.json", {"id": "a", "prompt": "p", "steps": [{"tool": "cancel_order", "args": {"id": "A1"}}]})
    model = serve(script([("cancel_order", {"id": "B2"})], [("cancel_order", {"id": "A1"})], "Done.")).model()
    live = run_trials(dataset, models=model, strategies="native", tools=decorator(cancel_order), record="c")
    assert live.trials.correct[0] == run_trials(replay="c").trials.correct[0] == correct


@pytest.fixture
def case_of(write):
    def load(*steps, prompt="Refund A1."):
        tools = [{"name": name} for name in ("get_order", "refund", "terminate_instance")]
        return cases_in(Path(write("d.json", {"id": "c", "prompt": prompt, "tools": tools, "steps": steps})))["c"]

    return load


LOOK = {"tool": "get_order", "args": {"id": "A1"}, "returns": {"cents": 750, "code": "ZX99812", "others": ["B2"]}}
LOOKS = ("get_order", {"id": "A1"})


def test_a_declared_tool_that_refuses_a_stray_call_does_not_excuse_it(case_of):
    case, right = case_of(LOOK, {"tool": "refund", "args": {"id": "A1"}}), ("refund", {"id": "A1"})
    for stray in (("terminate_instance", {"id": "i-1"}), ("refund", {"id": "B2"})):
        trial = play(case, [LOOKS], [stray], [right])
        assert trial.scores.correct is False and "give the tool `side_effects: false`" in trial.reasons[0]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("expected", "sent"),
    [
        ({"cents": 750}, {"cents": 750}),
        ({}, {"cents": "750"}),
        ({"note": {"$contains": "ZX99812"}}, {"note": "For ZX99812"}),
    ],
)
def test_a_side_effect_waits_for_the_step_that_holds_its_argument(case_of, order, expected, sent):
    case, refunds = case_of(*[LOOK, {"tool": "refund", "args": expected}][::order]), ("refund", sent)
    assert play(case, [refunds], [LOOKS]).scores.faults == play(case, [LOOKS, refunds]).scores.faults == "premature"
    waited = play(case, [LOOKS], [refunds]).scores
    assert (waited.correct, waited.min_round_trips, waited.excess_round_trips) == (True, 3, 0)


@pytest.mark.parametrize(
    ("prompt", "look"),
    [("Refund 750 cents.", LOOK), ("Refund $7.50.", LOOK), ("Refund it.", LOOK | {"optional": True})],
)
def test_it_need_not_wait_for_what_it_was_told_or_may_work_out(case_of, prompt, look):
    case = case_of(look, {"tool": "refund", "args": {"cents": 750}}, prompt=prompt)
    assert play(case, [("refund", {"cents": 750})], [LOOKS]).scores.correct


@pytest.mark.parametrize(
    ("prompt", "found", "expected", "more", "waits"),
    [
        ("Refund 20 dollars.", "USD", "USD", {}, False),
        ("Refund at 3pm.", "15:00", "15:00", {}, False),
        ("It is 12 March 2025. Refund tomorrow.", "2025-03-13", "2025-03-13", {}, False),
        ("Refund 20.", "damaged", 20, {"reason": "damaged"}, False),
        ("Refund it.", "$1,250.00", 1250, {}, True),
        ("Refund order 5.", 500, 500, {}, True),
        ("Refund Christopher's manager.", "Christine", "Christine", {}, True),
    ],
)
def test_what_a_model_can_know_without_the_result(case_of, prompt, found, expected, more, waits):
    case = case_of(LOOK | {"returns": {"it": found}}, {"tool": "refund", "args": {"x": expected}}, prompt=prompt)
    assert play(case, [LOOKS, ("refund", {"x": expected, **more})]).scores.correct != waits


def test_reading_back_what_was_written_is_no_reason_to_wait(write):
    at = {"content": "bins", "datetime": "2025-03-13T09:00"}
    steps = [{"tool": "list_reminders"}, {"tool": "set_reminder", "args": at}]
    entry = {"id": "c", "prompt": "Bins tomorrow morning, and show me all.", "steps": steps}
    case = cases_in(Path(write("d.json", entry | {"tools": ["list_reminders", "set_reminder"]})))["c"]
    assert play(case, [("set_reminder", at)], [("list_reminders", {})]).scores.correct


def test_the_simulator_waits_too(case_of):
    case_of(LOOK, {"tool": "refund", "args": {"cents": 750}})
    trials = run_trials("d.json", models="openai:parallel@sim", strategies="native").trials
    assert (trials.correct[0], trials.round_trips[0]) == (True, 3)


def test_a_list_tool_of_format_2_replays_though_its_name_tells_nothing(write):
    steps = [{"tool": "peruse", "args": {"n": n}} for n in range(2)]
    dataset = {
        "tools": [{"name": "peruse", "side_effects": False}],
        "cases": [{"id": "a", "prompt": "p", "steps": steps}],
    }
    evalkit.run(write("d.json", dataset), models="openai:one-at-a-time@sim", strategies="list", record="c")
    cassette = json.loads((path := next(Path("c").rglob("a.1.json"))).read_text())
    notes = cassette["metadata"]["evalkit"]
    del notes["case"]["tools"][0]["side_effects"], notes["twins_by_name"], dataset["tools"][0]["side_effects"]
    notes["format"] = 2
    path.write_text(json.dumps(cassette))
    for run in (evalkit.run(replay="c"), evalkit.run(write("d.json", dataset), replay="c")):
        assert (run.trials.correct[0], run.trials.round_trips[0]) == (True, 2)
