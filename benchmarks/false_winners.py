"""How often a report on identical set-ups picks a winner. Seeded, made-up scores go through the real report."""

import copy
import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

import evalkit
from benchmarks.measuring import print_header, print_row
from benchmarks.verdict_errors import NOISY, arm
from evalkit.analysis.results import Results
from evalkit.reporting.decision import decision

STRATEGIES = ("native", "batch", "list", "nudge", "serial")
CLAIMS = ("A verdict of a difference", "A model not recommended", "A model picked in the opening", "Any of these")


def blank_run(models: int, strategies: int, cases: int, folder: Path) -> Results:
    steps = [{"tool": "get", "args": {}}]
    entries = [{"id": f"c{number}", "prompt": "Get it.", "steps": steps} for number in range(cases)]
    (dataset := folder / "cases.json").write_text(json.dumps({"tools": [{"name": "get"}], "cases": entries}))
    (config := folder / "evalkit.toml").write_text(
        "".join(f'[models.m{number}]\nmodel = "openai:parallel@sim"\n' for number in range(models))
    )
    return Results(evalkit.run(dataset, strategies=STRATEGIES[:strategies], config=config, out=folder / "run").path)


def with_random_scores(blank: Results, chance: np.random.Generator) -> Results:
    solved, wasted = arm(NOISY, len(blank.trials), chance)
    trips, results = 2 + wasted, copy.copy(blank)
    latency, cost = trips * chance.lognormal(0, 0.5, len(trips)), trips * chance.lognormal(-7, 0.3, len(trips))
    results.trials = blank.trials.assign(
        correct=pd.array(solved > 0, dtype="boolean"),
        round_trips=pd.array(trips, dtype="Int64"),
        latency_s=latency,
        cost_usd=cost,
        uncached_cost_usd=cost,
        steady_cost_usd=cost,
    )
    return results


def claims_of(results: Results) -> list[bool]:
    verdicts = {row.verdict for row in (*results.set_ups.against_the_baseline, *results.set_ups.between_models)}
    made = [
        bool(verdicts - {"same", "inconclusive"}),
        not results.ranking.groupby("model")["recommended"].any().all(),
        not decision(results).lead.startswith("No model is clearly ahead."),
    ]
    return [*made, any(made)]


def rates(models: int, strategies: int, cases: int, reports: int) -> dict[str, float]:
    chance, tally = np.random.default_rng([models, strategies, cases]), Counter()
    with tempfile.TemporaryDirectory() as folder:
        blank = blank_run(models, strategies, cases, Path(folder))
        for _ in range(reports):
            tally.update(dict(zip(CLAIMS, claims_of(with_random_scores(blank, chance)), strict=True)))
    return {claim: tally[claim] / reports for claim in CLAIMS}


if __name__ == "__main__":
    print_header(["Models", "Strategies", "Cases", "Reports", *CLAIMS])
    for *shape, reports in ((2, 1, 1000), (3, 1, 500), (6, 1, 200), (3, 2, 200)):
        for size in (12, 150):
            print_row(*shape, size, reports, *(f"{rate:.1%}" for rate in rates(*shape, size, reports).values()))
