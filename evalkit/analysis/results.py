"""A finished run, as Python sees it."""

from collections import deque
from collections.abc import Collection, Iterator
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any

import pandas as pd

from evalkit.analysis.run_profile import RunProfile
from evalkit.analysis.steady_cost import steady_costs
from evalkit.analysis.summary import summarize
from evalkit.cases.model import only_agrees
from evalkit.json_values import Json
from evalkit.stats.ranking import Ranking
from evalkit.stats.set_ups import SetUp, SetUps
from evalkit.store import frames
from evalkit.store.manifest import Manifest
from evalkit.store.run_folder import RunFolder
from evalkit.trial import UNSCORED, Trial, TrialKey

_key_of = itemgetter(*frames.KEY)


class Results:
    """What the report's files are made from. Tables are computed when first asked for."""

    key = frames.KEY  # of a trial, in the tables of turns and calls
    trial_columns = (*frames.TRIAL_COLUMNS, "steady_cost_usd")

    def __init__(self, path: Path, only: Collection[TrialKey] | None = None) -> None:
        self.folder = RunFolder(path)
        self.manifest = self.folder.manifest()
        records = (each for each in self.folder.records() if only is None or _key_of(each[1]) in only)
        self.trials = _with_rejections_scored(
            _in_the_plans_order(frames.trials_frame(records, "rejected"), self.manifest)
        )
        self.trials["steady_cost_usd"] = steady_costs(self.trials, self.folder, self.manifest)
        self._profile: pd.DataFrame | None = None

    def turn_rows(self, trial: Trial) -> Iterator[list[Any]]:
        return frames.turn_rows(trial.key, trial.turns)

    def call_rows(self, trial: Trial) -> Iterator[list[Any]]:
        return frames.call_rows(trial.key, trial.turns)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summarize(self.trials, self.manifest)

    def each_trial(self) -> Iterator[Trial]:
        """In the plan's order. The profile is made on the way, so that a report reads the transcripts once."""
        profile = RunProfile(self.manifest, self.folder.cases())
        for trial in self.folder.trials_at(self.trials.index):
            profile.add(trial)
            yield trial
        self._profile = profile.frame()

    @property
    def profile(self) -> pd.DataFrame:
        if self._profile is None:
            deque(self.each_trial(), maxlen=0)
        assert self._profile is not None
        return self._profile

    @cached_property
    def set_ups(self) -> SetUps:
        return SetUps(self.trials, self.manifest)

    @cached_property
    def ranker(self) -> Ranking:
        return Ranking(self.set_ups, self.arms)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        return self.ranker.frame()

    @cached_property
    def arms(self) -> list[Json]:
        return frames.plain_records(self.summary)

    @cached_property
    def arm_of(self) -> dict[SetUp, Json]:
        return {(arm["model"], arm["strategy"]): arm for arm in self.arms}

    @cached_property
    def ranked(self) -> list[Json]:
        """Each arm with its row of the ranking, the best first."""
        return [self.arm_of[row["model"], row["strategy"]] | row for row in frames.plain_records(self.ranking)]

    @cached_property
    def has_recorded_answers(self) -> bool:
        return self.folder.has_recorded_answers()

    @cached_property
    def only_agrees(self) -> bool:
        """Its cases were drafted from conversations that are not known to have gone well."""
        return any(only_agrees(tags.split()) for tags in self.trials["tags"].unique())

    def total(self, column: str) -> int:
        return int(self.summary[column].sum())

    @property
    def incomplete(self) -> bool:
        return bool(self.total("errors") or self.total("not_run"))


def _in_the_plans_order(trials: pd.DataFrame, manifest: Manifest) -> pd.DataFrame:
    order: dict[str, dict[str, int]] = {
        "case": {case_id: position for case_id, (position, _) in manifest.cases.items()},
        "model": {model.label: position for position, model in enumerate(manifest.models)},
        "strategy": {strategy.name: position for position, strategy in enumerate(manifest.strategies)},
    }
    return trials.drop_duplicates(list(frames.KEY), keep="last").sort_values(
        list(frames.KEY), key=lambda column: column.map(order[str(column.name)]) if column.name in order else column
    )


def _with_rejections_scored(trials: pd.DataFrame) -> pd.DataFrame:
    """Adds `scored`. A request that the host rejects is the strategy's failure if it took that case under another.

    A strategy of which it took nothing was never tested.
    """
    trials["scored"] = scored = ~trials["status"].isin(UNSCORED)
    if (rejected := trials["rejected"].fillna(False) & ~scored).any():
        of_the_case, of_the_set_up = (trials.groupby(["model", each]) for each in ("case", "strategy"))
        here = trials.groupby(["model", "strategy", "case"])["scored"].transform("sum")
        taken_elsewhere = of_the_case["scored"].transform("sum") > here
        counts = rejected & taken_elsewhere & of_the_set_up["scored"].transform("any")
        trials.loc[counts & (of_the_case["correct"].transform("count") > 0), "correct"] = False
        trials["scored"] = scored | counts
    return trials
