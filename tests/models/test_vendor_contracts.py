"""Requests keep to each vendor's rules. What no rewriting can mend is named before anything is sent."""

import json
import math
from pathlib import Path

import jsonschema
import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from harness import run_trials
from hypothesis import given
from hypothesis import strategies as st
from servers import PROVIDERS, THREE_CITIES, THREE_TEMPERATURES, Response, script

import evalkit
from evalkit.models.model import parse_model
from evalkit.models.prices import pricer_for
from evalkit.protocols.portable import portable
from evalkit.protocols.protocol import protocols
from evalkit.protocols.response import read_response
from evalkit.trial import Turn

SOLVE = script(THREE_CITIES, THREE_TEMPERATURES)
SIMULATED = [f"{provider}@sim" for provider in PROVIDERS]


def plot(at: tuple[int, int], style: dict, tags: list, limit: float = math.inf):
    return {"schema": {"$ref": "#/$defs/a"}}


@pytest.fixture
def with_tool(write):
    def dataset(args=None, **tool):
        steps = [{"tool": tool.get("name", "plot"), "args": args or {}}]
        return write(
            "d.json", {"cases": [{"id": "a", "prompt": "p", "steps": steps}]} | ({"tools": [tool]} if tool else {})
        )

    return dataset


@pytest.mark.slow
def test_awkward_hints_and_results_pass_on_every_protocol(with_tool):
    dataset = with_tool({"at": [1, 2], "style": {"a": 1}, "tags": []})
    assert run_trials(dataset, tools=plot, models=SIMULATED).trials["correct"].tolist() == [True] * 10


@pytest.mark.parametrize(
    ("tool", "model", "words"),
    [
        ({"parameters": {"type": "object"}}, "openai", "an object has no properties"),
        ({"parameters": {"properties": {"a": {"type": "array"}}}}, "openai-chat", "an array has no items"),
        ({"parameters": {"properties": {}, "anyOf": [{}]}}, "anthropic", "at the top level"),
        ({"parameters": {"properties": {"a b": {}}}}, "anthropic", "not allowed"),
        ({"name": "3d"}, "gemini", "must start with a letter"),
        ({"name": "3d"}, "gemini-interactions", "must start with a letter"),
        ({"returns": 1, "parameters": {"properties": {"a": {"default": math.inf}}}}, "gemini", "not valid JSON"),
    ],
)
def test_the_simulator_refuses_what_the_vendors_refuse(with_tool, write, monkeypatch, tool, model, words):
    monkeypatch.setattr("evalkit.protocols.portable.portable", lambda schema: schema)
    monkeypatch.setattr("evalkit.protocols.portable.is_strict", lambda schema: False)
    monkeypatch.setattr("evalkit.running.plan.check_models", lambda models, cases: None)
    dataset = write("d.yaml", Path(with_tool(**{"name": "plot"} | tool)).read_text().replace("Infinity", "1.0e+999"))
    assert words in evalkit.run(dataset, models=f"{model}@sim", strategies="native").trials["detail"][0]


@pytest.mark.parametrize("model", ["gemini@sim", "gemini-interactions@sim"])
def test_the_simulator_refuses_a_ref_in_a_result(with_tool, monkeypatch, model):
    for codec in ("generate_content", "interactions"):
        monkeypatch.setattr(f"evalkit.protocols.{codec}.codec.without_references", lambda value: value)
    dataset = with_tool({"at": [1, 2], "style": {}, "tags": []})
    assert "$ref" in run_trials(dataset, tools=plot, models=model).trials["detail"][0]


VALUES = st.recursive(
    st.integers(0, 1) | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
)
SCHEMAS = st.recursive(
    st.sampled_from([{}, {"type": "integer"}, {"type": "object"}, {"type": ["array", "null"]}]),
    lambda inner: st.one_of(
        st.fixed_dictionaries(
            {"type": st.just("object")},
            optional={
                "properties": st.dictionaries(st.sampled_from("ab"), inner),
                "required": st.just(["a"]),
                "additionalProperties": st.booleans() | inner,
                "allOf": st.lists(inner, min_size=1, max_size=2),
            },
        ),
        st.fixed_dictionaries(
            {"type": st.just("array")},
            optional={"items": inner, "prefixItems": st.lists(inner, min_size=1, max_size=2)},
        ),
    ),
    max_leaves=6,
)


@given(SCHEMAS, st.lists(VALUES, min_size=5, max_size=10))
def test_a_repair_changes_no_meaning(schema, values):
    before, after = (jsonschema.Draft202012Validator(each) for each in (schema, portable(schema)))
    assert list(map(before.is_valid, values)) == list(map(after.is_valid, values))
    assert portable(portable(schema)) == portable(schema)


def test_a_root_that_only_joins_properties_is_merged(with_tool):
    parts = [{"properties": {"a": {}}, "required": ["a"]}, {"properties": {"b": {}}}]
    dataset = with_tool({"a": 1}, name="plot", parameters={"allOf": parts})
    assert run_trials(dataset, models="anthropic@sim").trials["correct"].all()


@pytest.mark.parametrize(
    ("tool", "model", "words"),
    [
        ({"name": "t", "parameters": {"oneOf": [{}]}}, "anthropic", "refuses the oneOf at the root of t's"),
        ({"name": "t", "parameters": {"properties": {"ids[]": {}}}}, "anthropic", "property name 'ids[]'"),
        ({"name": "3d"}, "gemini", "refuses the tool name '3d'"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_mended_is_named_in_check_and_before_a_run(with_tool, cli, serve, tool, model, words):
    dataset = with_tool(**tool)
    refused, warned = (cli("run", dataset, "-m", each) for each in (model, serve(script("ok")).model(model)))
    assert (refused.code, warned.code) == (2, 0)
    assert words in refused.text and words in warned.text and words in cli("check", dataset).text
    assert cli("run", dataset, "-m", "openai@sim").code == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("openai:gpt-6-astra --reasoning-effort none", "refuses the reasoning effort"),
        ("openai-chat:gpt-6-astra", "Use openai:gpt-6-astra"),
        ("openai-chat:gpt-5.4-mini --reasoning-effort low", "refuses tools on Chat Completions"),
        ("openai:gpt-6-luna --temperature 0", "refuses a temperature"),
        ("openai-chat:o4-mini --temperature 0", "refuses a temperature"),
        ("openai:gpt-6-luna --temperature 0 --reasoning-effort none", "Rough cost"),
        ("openai-chat:gpt-5.4-mini --temperature 0", "Rough cost"),
        ("openai-chat:gpt-5.2 --reasoning-effort low", "Rough cost"),
        ("openai:gpt-4.1 --temperature 0", "Rough cost"),
    ],
)
def test_settings_that_a_model_refuses(cli, flags, words):
    assert words in cli("run", "--limit", "1", "--dry-run", "-m", *flags.split()).text


CLOSED = {"properties": {"a": {"type": "string"}}, "required": ["a"], "additionalProperties": False}


@pytest.mark.parametrize(
    ("tool", "sent", "is_said"),
    [
        ({"parameters": CLOSED}, "left out", False),
        ({"parameters": CLOSED, "strict": True}, True, False),
        ({"parameters": CLOSED, "strict": False}, False, False),
        ({"parameters": CLOSED | {"required": []}}, False, False),
        ({"parameters": CLOSED | {"required": []}, "strict": True}, False, True),
    ],
)
@pytest.mark.slow
def test_strict_is_as_the_users_own_client_has_it_unless_that_changes_the_schema(
    with_tool, cli, serve, tool, sent, is_said
):
    responses, chat = serve(script("ok")), serve(script("ok"))
    outcome = cli("run", with_tool(name="t", **tool), "-m", responses.model("openai"), "-m", chat.model())
    assert responses.requests[0].body["tools"][0].get("strict", "left out") == sent
    assert chat.requests[0].body["tools"][0]["function"].get("strict", False) is (sent is True)
    assert ("`strict` of t is not sent" in outcome.text) is is_said


def test_responses_asks_for_its_reasoning_and_batch_object_is_open(converse):
    body = converse(SOLVE, provider="openai", strategies="batch-object")[1].requests[0].body
    invocation = body["tools"][-1]["parameters"]["properties"]["invocations"]["items"]
    assert body["include"] == ["reasoning.encrypted_content"]
    assert invocation["properties"]["arguments"]["additionalProperties"] is True


def streamed(*choices, **rest):
    events = (f"data: {json.dumps({'choices': [choice]} | rest)}\n\n" for choice in choices)
    return read_response(protocols()["chat"].codec, 200, {}, "".join(events).encode())


def test_empty_reasoning_goes_back():
    reply = streamed({"delta": {"reasoning_content": ""}}, {"delta": {"content": "a"}, "finish_reason": "stop"})
    assert reply.echo[0]["reasoning_content"] == ""


@pytest.mark.parametrize("field", ["cached_tokens", "prompt_cache_hit_tokens"])
def test_compatible_hosts_usage(field):
    usage, choice = {"prompt_tokens": 9, "completion_tokens": 1, field: 8}, {"finish_reason": "stop"}
    for reply in (streamed(choice, usage=usage), streamed(choice | {"usage": usage})):
        assert (reply.turn.input_tokens, reply.turn.cached_tokens) == (9, 8)


@pytest.mark.parametrize("direct", ["anthropic:claude-haiku-4-5", "gemini:gemini-2.5-flash", "openai:gpt-4.1"])
@pytest.mark.parametrize("prefix", ["", "vendor/"])
def test_a_closed_model_behind_a_gateway_has_its_vendors_price(direct, prefix):
    turn, gateway = Turn(input_tokens=1000, output_tokens=100), "openai-chat:{}@http://127.0.0.1:9/v1"
    behind = pricer_for(parse_model(gateway.format(prefix + direct.split(":")[1])))
    assert behind(turn) == pricer_for(parse_model(direct))(turn) > 0
    assert pricer_for(parse_model(gateway.format("gpt-oss-120b"))) is None


def test_strategies_are_compared_on_cost_without_caching(serve, write, instant):
    def cached_for_the_batch(request):
        body = json.loads(SOLVE(request).parts[0])
        body["usage"]["prompt_tokens_details"] = {"cached_tokens": 100 * ("batch_tool" in str(request.body))}
        return Response([json.dumps(body)])

    price = "price = {input = 10, output = 0, cached_input = 1}"
    write("evalkit.toml", f'[models.m]\nmodel = "{serve(cached_for_the_batch).model()}"\n{price}')
    for run in (run_trials(cases="three-cities", record="c"), run_trials(replay="c")):
        row = run.comparison.iloc[0]
        assert (row["cost_usd_diff"], row["billed_cost_usd_diff"]) == (0, pytest.approx(-0.0018))
        assert run.summary["uncached_cost_usd"].tolist() == [0.002, 0.002]


@pytest.mark.parametrize("provider", ["anthropic", "openai", "openai-chat"])
def test_bedrock_with_aws_credentials_is_signed_as_it_is_sent(serve, write, monkeypatch, instant, provider):
    server, credentials = serve(SOLVE), Credentials("MADEUPACCESSKEY1", "made-up-secret-key-1")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", credentials.access_key)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", credentials.secret_key)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    write("evalkit.toml", f'[models.m]\nmodel = "{server.model(provider)}"\ncloud = "bedrock"\nlocation = "us-east-1"')
    assert evalkit.run(cases="three-cities", stream=True).trials["correct"].all()
    request = server.requests[-1]
    fields = dict(part.split("=") for part in request.headers["authorization"].split(" ", 1)[1].split(", "))
    signed = {name: request.headers[name] for name in fields["SignedHeaders"].split(";")}
    received = AWSRequest("POST", server.url + request.path, signed, request.raw)
    received.context["timestamp"] = request.headers["x-amz-date"]
    auth = SigV4Auth(credentials, "bedrock-mantle", "us-east-1")
    assert (
        auth.signature(auth.string_to_sign(received, auth.canonical_request(received)), received) == fields["Signature"]
    )
