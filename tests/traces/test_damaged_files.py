"""A damaged file gets a clear error, and never a traceback."""

import json
import os
import random
from pathlib import Path

import pytest
from corpora import CORPORA
from session_logs import codex, two_reads

ODD = [None, "", "x", -1, 1e308, 10**30, 1.5, True, [], {}, [None], {"a": []}, "\ud800", "0001-01-01"]
FOLDERS = sorted(path for path in CORPORA.glob("traces/public/*/") if path.name != "licences")
SAMPLES = [
    *(min(folder.glob("*.*"), key=lambda path: abs(path.stat().st_size - 60_000)) for folder in FOLDERS),
    *sorted((Path(__file__).parent / "exports").glob("*.json*")),
]


def values_in(sample):
    if isinstance(sample, list):
        return json.loads(json.dumps(sample))
    text = sample.read_text(encoding="utf-8")
    return [json.loads(each) for each in (filter(None, text.split("\n")) if sample.suffix == ".jsonl" else [text])]


def places_in(value, path=()):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*path, key if isinstance(key, str) else 0), value, key
        yield from places_in(value[key], (*path, key if isinstance(key, str) else 0))


@pytest.mark.slow
@pytest.mark.parametrize(
    "sample", [two_reads().lines, codex("UcToaT"), *SAMPLES], ids=lambda each: getattr(each, "name", "own")
)
def test_odd_values_and_cuts(cli, sample):
    for seed in range(int(os.environ.get("EVALKIT_FUZZ", 4))):
        chance, values = random.Random(seed), values_in(sample)
        places = list(places_in(values))
        chance.shuffle(places)
        one_of_each_kind = list({path: (holder, key) for path, holder, key in places}.values())
        for holder, key in chance.sample(one_of_each_kind, 1 + len(one_of_each_kind) // 40):
            holder[key] = chance.choice(ODD)
        text = "\n".join(map(json.dumps, values))
        Path("t.json").write_text(text[: chance.randrange(len(text))] if seed % 8 == 3 else text, encoding="utf-8")
        outcome = cli("audit", "t.json", "--out", "a", "--overwrite")
        assert outcome.code in (0, 2, 3) and (
            outcome.code == 0 or "t.json" in outcome.text or "No request" in outcome.text
        )
