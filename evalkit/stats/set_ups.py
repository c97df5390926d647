"""Which pairs of set-ups one report compares, and how they share its chance of a false alarm."""

import itertools
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from evalkit.cases.model import AS_RECORDED
from evalkit.profiling.caching import caching_of
from evalkit.stats.comparison import Comparison, compare
from evalkit.stats.intervals import shared_tails
from evalkit.stats.pairs import Pairs, by_case, without_caching
from evalkit.stats.verdicts import Evidence, Setting, Verdict, verdict
from evalkit.store.frames import commonest_cause
from evalkit.store.manifest import Manifest
from evalkit.text import count

SetUp = tuple[str, str]  # a model and a strategy


@dataclass
class SetUps:
    """Every model under every strategy of one report."""

    trials: pd.DataFrame
    manifest: Manifest
    _evidence: dict[tuple[SetUp, SetUp], Evidence] = field(default_factory=dict)

    @cached_property
    def _trials_of(self) -> dict[SetUp, pd.DataFrame]:
        groups = dict(iter(self.trials.groupby(["model", "strategy"], sort=False)))
        keys = ((model.label, name) for model in self.manifest.models for name in self.manifest.planned[model.label])
        return {key: groups.get(key, self.trials.iloc[:0]) for key in keys}

    @cached_property
    def arms(self) -> dict[SetUp, pd.DataFrame]:
        return {key: by_case(trials) for key, trials in self._trials_of.items()}

    @property
    def baseline(self) -> str:
        return self.manifest.strategies[0].name

    @cached_property
    def _tails(self) -> tuple[float, float]:
        scored = [key for key, arm in self.arms.items() if len(arm)]
        against = sum(strategy != self.baseline and (model, self.baseline) in scored for model, strategy in scored)
        return shared_tails(against, len(scored))

    def _setting(self, base: SetUp, new: SetUp) -> Setting:
        is_of_a_strategy = base[0] == new[0] and self.baseline in (base[1], new[1])
        return Setting(
            tail=self._tails[0 if is_of_a_strategy else 1],
            is_of_two_models=base[0] != new[0],
            lost_to_errors=self._share_lost.get(new, 0) - self._share_lost.get(base, 0),
            offer_went_unused=is_of_a_strategy and new in self._unused_offers,
            seed=self.manifest.options.get("seed", 0) if self.manifest.options.get("until_settled") else None,
        )

    @cached_property
    def _share_lost(self) -> dict[SetUp, float]:
        """To errors, or because the run stopped."""
        return {
            (model, strategy): 1 - (trials["scored"] | trials["status"].eq("skipped")).sum() / planned
            for (model, strategy), trials in self._trials_of.items()
            if (planned := self.manifest.planned[model][strategy])
        }

    @cached_property
    def _unused_offers(self) -> set[SetUp]:
        offering = {strategy.name for strategy in self.manifest.strategies if strategy.wordings}
        return {key for key, own in self._trials_of.items() if key[1] in offering and not own["batch_blocks"].sum()}

    @cached_property
    def not_asked_to_cache(self) -> list[SetUp]:
        """Those whose bill would be lower if evalkit had asked, beside another model that cached without it."""
        models, strategies = self.manifest.models, self.manifest.strategies
        found = []
        for model, strategy in itertools.product(models, (each for each in strategies if not each.cache)):
            caching, trials = caching_of(model.name), self._trials_of.get((model.label, strategy.name))
            has_to_be_asked = not caching.is_automatic if caching else model.simulated and model.vendor == "anthropic"
            if (
                trials is None
                or not has_to_be_asked
                or model.behind_agent
                or (model.label, strategy.name) in self._cached
            ):
                continue
            is_long = (trials["input_tokens"] / trials["round_trips"]).ge(caching.minimum if caching else 0).any()
            if is_long and any(other != model.label for other, _ in self._cached):
                found.append((model.label, strategy.name))
        return found

    @property
    def ranks_without_caching(self) -> bool:
        """Where a strategy does ask, the run holds that bill too, and only models under one strategy are levelled."""
        return bool(self.not_asked_to_cache) and not any(each.cache for each in self.manifest.strategies)

    @cached_property
    def _cached(self) -> set[SetUp]:
        return {key for key, trials in self._trials_of.items() if trials["cached_tokens"].sum()}

    def _as_billed(self, base: SetUp, new: SetUp) -> tuple[pd.DataFrame, pd.DataFrame]:
        before, after = self.arms.get(base, self.arms[new].iloc[:0]), self.arms[new]
        if self.manifest.options.get("until_settled") and base in self.arms:  # one may have been dropped sooner
            own = [self._trials_of[key].set_index(["case", "repeat"], drop=False) for key in (base, new)]
            shared = own[0].index.intersection(own[1].index)
            if any(len(each) > len(shared) for each in own):
                before, after = (by_case(each[each.index.isin(shared)].reset_index(drop=True)) for each in own)
        return before, after

    def _is_levelled(self, base: SetUp, new: SetUp) -> bool:
        may_be = base[0] != new[0] and (base[1] == new[1] or self.ranks_without_caching)
        return may_be and not {base, new}.isdisjoint(self.not_asked_to_cache)

    def _like_for_like(self, base: SetUp, new: SetUp) -> tuple[pd.DataFrame, pd.DataFrame]:
        before, after = self._as_billed(base, new)
        return (without_caching(before), without_caching(after)) if self._is_levelled(base, new) else (before, after)

    def evidence(self, base: SetUp, new: SetUp) -> Evidence:
        if (base, new) not in self._evidence:
            setting = self._setting(base, new)
            self._evidence[base, new] = Pairs(*self._like_for_like(base, new), setting.seed).evidence(setting)
        return self._evidence[base, new]

    def verdict(self, base: SetUp, new: SetUp) -> Verdict:
        """A strategy may pay its way by caching, so across strategies a levelled verdict must hold on the bill too."""
        found = verdict(self.evidence(base, new), self.manifest.margins)
        if found in ("better", "worse") and base[1] != new[1] and self._is_levelled(base, new):
            setting = self._setting(base, new)
            billed = Pairs(*self._as_billed(base, new), setting.seed).evidence(setting)
            return found if verdict(billed, self.manifest.margins) == found else "inconclusive"
        return found

    def _unscored(self, key: SetUp, name: str) -> tuple[str, bool]:
        """How many of its trials were not scored, in the words of whatever stopped them; and whether that is half."""
        trials, planned = self._trials_of.get(key), self.manifest.planned[key[0]].get(key[1], 0)
        if trials is None or trials.empty:
            return f"No trial of {name} was run.", True
        details = trials.loc[~trials["scored"], "detail"]
        scored = len(trials) - len(details)
        if scored >= planned:
            return "", False
        why = commonest_cause(details) if len(details) >= planned - len(trials) else "the rest were not run"
        how_many = f"Only {scored:,}" if scored else "None"
        text = f"{how_many} of the {count(planned, 'trial')} of {name} could be scored: {why.rstrip('.')}."
        return text, 2 * scored <= planned

    def _row(self, base: SetUp, new: SetUp, side: int) -> Comparison:
        names = base[side], new[side]
        gaps = self._unscored(new, names[1]), self._unscored(base, names[0])
        cause = next((text for text, is_half in gaps if is_half), None)
        setting = self._setting(base, new)
        if not cause and setting.lost_to_errors > self.manifest.margins.accuracy_margin:
            cause = gaps[0][0]
        row = compare(*self._like_for_like(base, new), self.manifest.margins, setting, cause)
        if side and base[0] in self.cannot_judge:
            row.advice, row.cause, row.cases_needed, row.cases_needed_low = (
                "unscored",
                self.cannot_judge[base[0]],
                None,
                None,
            )
        row.unscored = "" if cause else gaps[0][0] or gaps[1][0]
        origins = {each for key, own in self._origins.items() if key[0] in (base[0], new[0]) for each in own}
        return replace(row, model=new[0], strategy=new[1], baseline=names[0], origin=" ".join(sorted(origins)))

    @cached_property
    def is_of_a_draft(self) -> bool:
        return bool(self.trials["tags"].str.contains(AS_RECORDED).any())

    @cached_property
    def cannot_judge(self) -> dict[str, str]:
        """Why, by model. The unchanged agent is a draft's control, and must reproduce half of it."""
        found = {}
        for (model, strategy), trials in self._trials_of.items():
            drafted = trials[trials["tags"].str.contains(AS_RECORDED)]
            judged = drafted[drafted["correct"].notna() | drafted["status"].eq("off_record")]
            if strategy == self.baseline and 2 * (passed := int(judged["correct"].sum())) < len(judged):
                instead = (
                    "Write cases that check its results"
                    if self.manifest.agent
                    else "Run it itself on cases of your own"
                )
                found[model] = (
                    f"The draft cannot judge this agent: under {strategy} it reproduced {passed:,} of "
                    f"{count(len(judged), 'trial')}. {instead}, with --agent."
                )
        return found

    @cached_property
    def _origins(self) -> dict[SetUp, set[str]]:
        return {key: set(trials["origin"].unique()) for key, trials in self._trials_of.items()}

    @cached_property
    def against_the_baseline(self) -> list[Comparison]:
        return [self._row((key[0], self.baseline), key, 1) for key in self.arms if key[1] != self.baseline]

    @cached_property
    def between_models(self) -> list[Comparison]:
        return [
            self._row(first, second, 0)
            for strategy in self.manifest.strategies
            for first, second in itertools.combinations((key for key in self.arms if key[1] == strategy.name), 2)
        ]
