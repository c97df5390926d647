"""Datasets as people save them, and `check`, `draft` and the schema."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from harness import cases_in
from hypothesis import given
from hypothesis import strategies as st
from places import ROOT
from servers import script

import evalkit
from evalkit.bundled import BUILTIN_DATASET
from evalkit.datasets.documents import dump, read_yaml

CASE = {
    "id": "two",
    "prompt": "Zürich, then a note",
    "tags": ["a", "b"],
    "steps": [
        {"id": "w", "tool": "get_weather", "args": {"city": "Zürich"}},
        {"tool": "list_reminders", "after": ["w"]},
    ],
    "answer": ["9"],
}
CSV = (
    'case,prompt,step,tool,args,after,answer,tags\ntwo,"Zürich, then a note",w,get_weather,"{""city"": '
    '""Zürich""}",,9,a b\ntwo,,,list_reminders,,w,,\n'
)
SAVED = {
    "d.yaml": yaml.safe_dump({"cases": [CASE]}, allow_unicode=True),
    "list.YML": "---\n" + yaml.safe_dump([CASE]).replace("\n", "\r\n"),
    "tabs.json": "\ufeff" + json.dumps({"cases": [CASE]}, indent="\t"),
    "d.jsonl": f"\n{json.dumps(CASE)}\r\n\n",
    "d.csv": CSV,
    "bom.csv": "\ufeff" + CSV.replace("\n", "\r\n"),
    "semicolons.csv": "sep=;\n" + CSV.replace(",", ";").replace("Zürich;", "Zürich,"),
    "d.tsv": CSV.replace(",", "\t").replace("Zürich\t", "Zürich,"),
    "titled.csv": "My cases,,\n\n"
    + CSV.replace("case,prompt", " Case , PROMPT").replace("\ntwo,,", "\n,,,\n,,")
    + ",,,\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_case(name):
    Path(name).write_bytes(SAVED[name].encode())
    stored = cases_in(Path(name))["two"].stored()
    assert {key: value for key, value in stored.items() if key != "tools"} == CASE


def test_unquoted_values_are_the_text_that_was_typed():
    assert read_yaml(
        Path("d"), "[2025-03-12, 09:30, 10:30, no, on, 007, 1_000, 0x1F, 1e3, 5, 7.5, true, null]"
    ).value == [*("2025-03-12", "09:30", "10:30", "no", "on", "007", "1_000", "0x1F", "1e3", 5, 7.5, True, None)]


@given(
    st.recursive(
        st.text("01.-e:~ nul<é#\n") | st.integers(-(10**9), 10**9) | st.booleans() | st.floats(-1e30, 1e30, width=64),
        lambda inner: st.lists(inner) | st.dictionaries(st.text("a1 "), inner),
        max_leaves=6,
    )
)
def test_written_yaml_reads_back_the_same(value):
    assert read_yaml(Path("d"), dump({"v": value})).value == {"v": value}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
HEAD = "cases:\n  - id: a\n    prompt: p\n"
BROKEN = [
    ("d.yaml", "cases:\n  - id: a\n    promt: p\n", ["line 3", "cases[0].promt", "Did you mean 'prompt'?"]),
    (
        "d.yaml",
        HEAD + "    steps:\n      - tool: get_wether\n",
        ["line 5", "steps[0].tool", "Did you mean 'get_weather'?"],
    ),
    ("d.yaml", HEAD + "    steps: [{id: a, tool: calculate, after: b}]\n", ["unknown step 'b'"]),
    (
        "d.yaml",
        HEAD + "    steps: [{id: a, tool: calculate, after: b}, {id: b, tool: calculate, after: a}]\n",
        ["cycle"],
    ),
    ("d.yaml", HEAD + "    steps: [{tool: get_weather, args: {city: 5}}]\n", ["line 4", "breaks the schema"]),
    ("d.yaml", HEAD + "    steps: [{tool: get_weather, args: {cty: Oslo}}]\n", ["Did you mean 'city'?"]),
    ("d.yaml", HEAD + "    answer: [{$dat: 2025-01-01}]\n", ["line 4", "Did you mean '$date'?"]),
    ("d.yaml", HEAD + "    answer: [{$date: 01/02/2025}]\n", ["2025-05-01"]),
    ("d.yaml", HEAD + "    answer: [{$regex: '('}]\n", ["not a valid pattern"]),
    ("d.yaml", HEAD + "    prompt: q\n", ["line 4", "given twice"]),
    ("d.yaml", HEAD + HEAD[7:], ["line 4", "already used"]),
    ("d.yaml", HEAD + "    tools: [{name: t, parameters: {type: object, required: 3}}]\n", ["not a valid JSON Schema"]),
    ("d.yaml", HEAD + "    tools: [{name: t, runs_after: u}, {name: u, runs_after: t}]\n", ["cycle"]),
    ("d.yaml", "cases:\n\t- id: a\n", ["line 2", "spaces"]),
    ("d.yaml", "cases: !!python/object/apply:os.getcwd []", ["tags are not read"]),
    ("d.yaml", "format: 4\n" + HEAD, ["Upgrade"]),
    ("d.yaml", "", ["no cases"]),
    ("d.yaml", BOMB, ["aliases expand"]),
    ("d.yaml", "a: &a [*a]", ["alias"]),
    ("d.yaml", "[" * 100_000, ["nested more than 64"]),
    ("d.json", "[" * 100_000, ["nested more than 64"]),
    ("d.json", '{"cases": [\n{"id": "a",}]}', ["line 2", "not valid JSON"]),
    ("d.jsonl", '{"id": "a", "prompt": "p"}\n\n{"id": "b"}', ["line 3", "prompt", "required"]),
    ("d.csv", "case,prompt\na,p\n", ["missing: tool"]),
    ("d.csv", "case,prompt,tool,arg\na,p,calculate,{}\n", ["Did you mean 'args'?"]),
    ("d.csv", "case,prompt,tool,args\na,p,calculate,{oops}\n", ["row 2", "args", "not valid JSON"]),
    ("d.csv", "case,prompt,tool\na,p,calculate\na,,nope\n", ["row 3", "unknown tool 'nope'"]),
    ("d.csv", "case,prompt,tool\na,one, two,calculate\n", ["row 2", "quotes"]),
    ("d.csv", 'case,prompt,tool\na,"open,calculate\nb,p,calculate\n', ["row 2", "quote"]),
    ("d.csv", "case,prompt,tool,answer\na,p,calculate,01/05/2025\n", ["row 2", "could be two dates"]),
    ("d.csv", "case,prompt,tool\nRefund,p,calculate\nrefund,,calculate\n", ["row 3", "Did you mean 'Refund'?"]),
    ("d.xlsx", "PK", [".csv"]),
]


@pytest.mark.parametrize(("name", "text", "parts"), BROKEN, ids=[parts[-1] for _, _, parts in BROKEN])
def test_a_broken_dataset_gives_the_place_and_the_fix(cli, write, name, text, parts):
    outcome = cli("check", write(name, text))
    assert outcome.code == 2 and outcome.text.count("\n") == 1
    assert all(part in outcome.text for part in (name, *parts)), outcome.text


def test_other_encodings_and_huge_files_are_refused(cli):
    Path("d.csv").write_bytes(CSV.encode("cp1252"))
    assert "line 2: this is not UTF-8" in cli("check", "d.csv").text
    with Path("d.yaml").open("wb") as file:
        file.truncate(51 * 2**20)
    assert "limit of 50 MB" in cli("check", "d.yaml").text


@pytest.mark.filterwarnings("ignore:`strict` of chat")
def test_pasted_definitions_are_declared_tools(write):
    schema = {"type": "object", "properties": {"type": {"type": "string"}}}
    pasted = [
        {"type": "function", "function": {"name": "chat", "parameters": schema, "strict": True}},
        {"type": "function", "name": "responses", "parameters": schema},
        {"name": "messages", "input_schema": schema},
        {
            "functionDeclarations": [
                {"name": "gemini", "parameters": {"type": "OBJECT", "properties": {"type": {"type": "STRING"}}}}
            ]
        },
    ]
    tools = cases_in(Path(write("d.json", {"tools": pasted, "cases": [{"id": "a", "prompt": "p"}]})))["a"].tools
    assert [(tool.name, tool.parameters) for tool in tools] == [
        (name, schema) for name in ("chat", "responses", "messages", "gemini")
    ]
    table = write("d.csv", 'case,prompt,tool,returns\na,p,messages,"{""n"": 1}"\n')
    assert evalkit.run(table, tools=write("tools.json", pasted), models="openai@sim").trials["correct"].all()


def test_a_csv_step_with_returns_declares_its_tool(write):
    (tool,) = cases_in(Path(write("d.csv", 'case,prompt,tool,args,returns\na,p,find,"{""id"": 1}",5\n')))["a"].tools
    assert (tool.name, tool.parameters["properties"]) == ("find", {"id": {"type": "number"}})


def test_check_audits_tools_and_writes_a_list_that_then_passes(cli, write):
    tools = [
        {"name": "create_file", "side_effects": True},
        {"name": "write_file"},
        {"name": "search", "description": "Rate limited."},
        {"name": "read"},
    ]
    cases = [{"id": "a", "prompt": "p", "steps": [{"tool": "read"}] * 10}]
    outcome = cli("check", write("d.json", {"tools": tools, "cases": cases}), "--write-tools", "t.yaml")
    assert outcome.code == 0
    assert all(
        text in outcome.text
        for text in ("side effects yet is marked", "runs_after: [create_file]", "mentions a limit", "10 times at once")
    )
    revised = yaml.safe_load(Path("t.yaml").read_text())["tools"]
    assert [(tool["parallel_safe"], tool.get("max_concurrency")) for tool in revised] == [
        (False, None),
        (False, None),
        (True, 4),
        (True, 4),
    ]
    assert "No tool looks unsafe" in cli("check", write("d.json", cases), "--tools", "t.yaml").text


@pytest.mark.slow
def test_the_published_schema_is_current_and_tells_good_from_bad(cli):
    schema = json.loads(cli("schema").text)
    assert schema == json.loads((ROOT / "docs" / "dataset.schema.json").read_text())
    jsonschema.validate(read_yaml(BUILTIN_DATASET, BUILTIN_DATASET.read_text(encoding="utf-8")).value, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"cases": [{"id": "a", "promt": "p"}]}, schema)
    assert cli("check").code == 0


def test_prompts_alone_are_compared_and_then_drafted_into_steps(cli, serve, write):
    cli("init")
    solution = (
        [("lookup_order", {"order_id": "A1"})],
        [("lookup_order", {"order_id": "B2"})],
        [("locate_parcel", {"parcel": "PX-977"})],
    )
    dataset = write("prompts.yaml", "- {id: find, prompt: Check A1 and find the parcel of B2.}")
    outcome = cli("run", dataset, "-m", serve(script(*solution, "Leipzig")).model(), "--out", "r")
    assert "unchecked" in outcome.text and evalkit.load("r").trials["correct"].isna().all()
    assert cli("draft", "r", "--out", "draft.yaml").code == 0
    steps = yaml.safe_load(Path("draft.yaml").read_text())["cases"][0]["steps"]
    assert [step.get("after") for step in steps] == [None, None, ["s2"]]
    assert cli("report", "r", "--rescore", "--dataset", "draft.yaml", "--out", "scored").code == 0
    assert evalkit.load("scored").trials["excess_round_trips"].tolist() == [1, 1]
