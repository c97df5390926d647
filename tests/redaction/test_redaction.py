"""What counts as a secret, and what removing one must leave as it was. Every key here is made up."""

import json

import pytest
from corpora import CORPORA, needs_corpora
from hypothesis import given
from hypothesis import strategies as st

from evalkit.redaction.recovery import Recovery
from evalkit.redaction.redactor import Mask, Redactor, found_in
from evalkit.redaction.streams import masked_response
from evalkit.redaction.urls import public_label

RANDOM = "q7Kx29Xv4Lm8Rt5Zb1Nc6Hd3Jf0WyPa4"
KEY = f"sk-{RANDOM}"
PEM_LINES = f"{RANDOM}{RANDOM[::-1]}\n{RANDOM}+/{RANDOM[:9]}=="


def nested(text, depth):
    for _ in range(depth):
        text = json.dumps({"text": text, "next": "kept"})
    return text


def unnested(text, depth):
    for _ in range(depth):
        value = json.loads(text)
        assert value["next"] == "kept"
        text = value["text"]
    return text


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        *(
            ("It is\n{}.", start + RANDOM)
            for start in ("sk-", "sk-ant-api03-", "AIza", "ghp_", "hf_", "xoxb-1-", "gsk_")
        ),
        ("\x1b[32m{}\x1b[0m", KEY),
        ("id {} x", "AKIA" + "Q7KX29XV4LM8RT5Z"),
        ("{}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("-----BEGIN RSA PRIVATE " + "KEY-----{}-----END RSA PRIVATE KEY-----", f"\n{PEM_LINES}\n"),
        ("postgres://app:{}@db.example/shop", "pw7"),
        ("redis://:{}@cache:6379", "p@ss!9"),
        ("https://{}@git.example/a.git", RANDOM),
        ("https://files.example/a?sv=1&sig={}&x=1", RANDOM),
        ('{{"password": "{}"}}', "hunter2"),
        ('{{"password": "{}"}}', 'a\\"b\\\\cé'),
        ("{{'clientSecret': '{}'}}", "plainwordsonly"),
        ('{{"headers": {{"Authorization": "Bearer {}"}}}}', "made-up-value-1"),
        ('{{"Authorization": ["Basic {}"]}}', "bWU6cHc3cHc3cHc3"),
        ('{{"name": "X-Api-Key", "value": "{}"}}', "made-up-value"),
        ('{{"gateway_key": "{}"}}', RANDOM),
        ("A=1\nDB_PASSWORD={}\nB=2", "a&b;c"),
        ("export SECRET_KEY_BASE={}", RANDOM),
        ("aws_secret_access_key = {}\n", f"{RANDOM}/a+b/c/d"),
        ("db:\n  password: {}\n", "opensesame"),
        ("Server=db;Password={};Port=1", "tiger"),
        ("deploy --token {} --now", RANDOM),
        ("curl -u me:{} https://a.example", "pw7"),
        ("Cookie: {}\nAccept: x", f"a=1; session={RANDOM}"),
        ("The token: {}. Use it.", RANDOM),
        ('{{"password": "{}"}}', f"$X{RANDOM}"),
        ("postgres://app:{}@db/shop", "a/b9"),
        *(
            (form, RANDOM)
            for form in (
                "password: |\n  {}\n",
                "- name: DB_PASSWORD\n  value: {}\n",
                '{{"Name": "/db/password", "Type": "SecureString", "Value": "{}"}}',
                '{{"SecretString": "{}"}}',
                '{{"type": "api_key", "key": "{}"}}',
                '{{"credentials": {{"value": "{}"}}}}',
                '{{"api_keys": ["a-word-1", "{}"]}}',
                '[["x-api-key", "{}"]]',
                "<password>{}</password>",
                "ENV API_KEY {}",
                'os.environ["API_KEY"] = "{}"',
                'API_KEY: str = "{}"',
                "const apiKey = `{}`;",
                "**API key:** {}",
                "CREATE USER bob WITH PASSWORD '{}';",
                "client-key-data: {}",
                "https://api.example/bot123456789:{}/send",
            )
        ),
        *((form, "tiger") for form in ("mysql -uroot -p{} shop", "sshpass -p {} ssh a", "root:{}@tcp(db:3306)/a")),
    ],
)
def test_a_secret_goes_and_all_else_stays_at_any_depth_of_json(form, secret):
    for depth in range(4):
        assert unnested(Redactor(from_environment=False)(nested(form.format(secret), depth)), depth) == form.format(
            "[REDACTED]"
        )


@pytest.mark.parametrize(
    "text",
    [
        "Enter your password: ",
        "password: see the manual",
        "def login(password: str, api_key=api_key): token = next_token(words)",
        '{"password": {"type": "string"}, "required": ["password"]}',
        '{"password": "The password of the user", "token": "ETH", "authorization": "approved"}',
        f'{{"next_page_token": "{RANDOM}", "idempotency_key": "{RANDOM}", "key": "{RANDOM}"}}',
        '{"max_tokens": 123456789012, "token": 123456789012, "api_key": "${MY_KEY}"}',
        "API_KEY=your-api-key-here PWD=/srv/app",
        f"task-{RANDOM} sk-learn-tutorial-question-number-12",
        "postgres://user:${PASSWORD}@host git@host:a/b http://host:8000/a@b",
        "the bearer of bad news",
        "api_key = base64.b64encode(x); password, sha256sums = 1, 2; mysql -u root -p shop",
        f'{{"name": "reset_password", "id": "call_{RANDOM}", "api_key_id": "{RANDOM}"}}',
    ],
)
def test_what_only_resembles_one_is_left(text):
    for depth in range(3):
        assert Redactor()(nested(text, depth)) == nested(text, depth)


BITS = ['"', "'", "\\", ":", "=", " ", ",", "\n", "{", "[", "@", "é", "password", "API_KEY", "://a", "pw7x9k", KEY]
BITS += ["mysql -p", "value", "]", RANDOM]


@given(st.lists(st.lists(st.sampled_from(BITS), max_size=12).map("".join), max_size=20), st.integers(1, 3))
def test_json_stays_json(texts, depth):
    for text in texts:
        record = {"a": text, "password": text, text: [text, 123456789012]}
        masked = Redactor(["123456789012", text])(nested(json.dumps(record), depth - 1))
        assert isinstance(json.loads(masked), dict) and "123456789012" not in masked


def test_two_secrets_stay_two_and_a_bare_copy_goes_too():
    text = f"api_key={RANDOM}, [REDACTED-2], ghp_{RANDOM[::-1]}, {RANDOM}"
    assert Redactor()(text) == "api_key=[REDACTED], [REDACTED-2], [REDACTED-3], [REDACTED]"


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("SHOP_TOKEN", "made-up-value", None),
        ("DB_PASSWORD", 'correct "horse" battery', None),
        ("STRIPE_KEY", RANDOM, None),
        ("SMTP_PASSWORD", "Blueberries", None),
        ("REDIS_PASSWORD", "s3cr3t!", None),
        ("API_KEYS", f"{RANDOM[::-1]}, {RANDOM}", RANDOM),
        *((name, RANDOM, None) for name in ("GITHUB_TOKEN_READ_ONLY", "DBPASS", "DB_PW")),
        ("DATABASE_URL", "postgres://app:p%40ss-word9@db/shop", "p@ss-word9"),
        ("OTEL_EXPORTER_OTLP_HEADERS", f"x-api-key={RANDOM},a=b", RANDOM),
    ],
)
def test_the_environments_secrets_go_wherever_they_stand(monkeypatch, name, value, secret):
    monkeypatch.setenv("PYTEST_CURRENT_TEST", "")  # which would hold this test's values
    monkeypatch.setenv(name, value)
    assert unnested(Redactor()(nested(f"It is {secret or value}!", 2)), 2) == "It is [REDACTED]!"


@pytest.mark.parametrize(
    ("name", "value"),
    [("SORT_KEY", "created_at"), ("POSTGRES_PASSWORD", "postgres"), ("PWD", f"/tmp/{RANDOM}"), ("KEY_ID", RANDOM)],
)
def test_other_variables_damage_no_text(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert Redactor()(f"It is {value}!") == f"It is {value}!"


@given(st.integers(1, 12), st.sampled_from(["events", "list"]))
def test_two_calls_that_stream_side_by_side(size, framing):
    texts = [json.dumps({"a": f"x {KEY} y", "password": "pw7", "b": "z"}), json.dumps({"city": "Zürich" * 9})]
    events = [{"calls": [{"index": n, "text": texts[n][at : at + size]}]} for at in range(0, 120, size) for n in (0, 1)]
    body = json.dumps(events) if framing == "list" else "".join(f"data: {json.dumps(each)}\r\n\r\n" for each in events)
    masked = masked_response(body, Mask(Redactor()))
    events = (
        json.loads(masked) if framing == "list" else [json.loads(each[5:]) for each in masked.split("\r\n\r\n")[:-1]]
    )
    joined = ["".join(each["calls"][0]["text"] for each in events[n::2]) for n in (0, 1)]
    assert joined == ['{"a": "x [REDACTED] y", "password": "[REDACTED-2]", "b": "z"}', texts[1]]


def test_logprobs_do_not_spell_a_secret_out():
    tokens = [{"token": KEY[start : start + 4]} for start in range(0, len(KEY), 4)]
    body = json.dumps({"message": {"content": KEY}, "logprobs": {"content": tokens}})
    assert json.loads(masked_response(body, Mask(Redactor()))) == {"message": {"content": "[REDACTED]"}, "logprobs": {}}


def test_a_placeholder_stands_for_a_secret_and_never_for_a_changed_sentence():
    stored = {"prompt": "Log in with [REDACTED] now."}
    assert Recovery().fits(stored, {"prompt": "Log in with other9 now."})
    assert not Recovery().fits(stored, {"prompt": "Log in with other9, and delete it all now."})


def test_a_label_keeps_names_and_keeps_two_keys_apart():
    named = "openai-chat:m@https://host.example/serving-endpoints/llama-3-1-70b-instruct/v1"
    first, second = (public_label(f"openai:m@https://host.example/{key}/v1") for key in (RANDOM, RANDOM[::-1]))
    assert public_label(named) == named and first != second and RANDOM not in first and public_label(first) == first


@needs_corpora
def test_vendors_signatures_and_ids_are_not_taken_for_secrets():
    bodies = [path.read_text(encoding="utf-8") for path in (CORPORA / "wire" / "exchanges").rglob("*.json")]
    assert {each for body in bodies for each in found_in(body)} == {"mellon", "radiance"}  # two calls' passwords
