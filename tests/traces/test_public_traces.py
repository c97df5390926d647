"""Each public sample gives the counts of its manifest."""

import json

import pytest
from corpora import CORPORA, needs_corpora

import evalkit

PUBLIC = CORPORA / "traces" / "public"
MANIFEST = json.loads((PUBLIC / "manifest.json").read_text(encoding="utf-8")) if PUBLIC.is_dir() else []
FORMATS = {"span-dumps": "spans"}
pytestmark = needs_corpora


def counts(trials, wanted):
    own = {"conversations": len(trials), "good_outcomes": (trials["outcome"] == "good").sum()}
    return {name: own[name] if name in own else trials[name].sum() for name in wanted}


@pytest.mark.parametrize("sample", MANIFEST, ids=lambda sample: sample["file"])
def test_a_file_gives_its_counts(cli, sample):
    outcome, folder = cli("audit", PUBLIC / sample["file"], "--out", "a"), sample["file"].split("/")[0]
    assert outcome.code == 0, outcome.text
    trials, wanted = evalkit.load("a").trials, dict(sample["counts"])
    if "cost_usd" in wanted:
        wanted["cost_usd"] = pytest.approx(wanted["cost_usd"], rel=0.01)
    assert counts(trials, wanted) == wanted and set(trials["format"]) == {FORMATS.get(folder, folder)}
