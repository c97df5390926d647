"""Where each set-up's dollars and seconds went."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

import pandas as pd

from evalkit.analysis.profiles import Profiles
from evalkit.cases.model import Case
from evalkit.json_values import Json
from evalkit.models.prices import pricer_for, pricer_for_traced
from evalkit.profiling.bill import Bill
from evalkit.profiling.layout import Opening, lay_out
from evalkit.profiling.preamble import Preamble, tokens_in
from evalkit.profiling.profile import profile_of
from evalkit.store.manifest import Manifest
from evalkit.trial import Trial


class RunProfile:
    """Is given each trial in turn. Failed ones count too, as they are on the bill."""

    def __init__(self, manifest: Manifest, cases: Iterable[Case]) -> None:
        self._models = {model.label: model for model in manifest.models}
        self._strategies = {strategy.name: strategy for strategy in manifest.strategies}
        self._pricer_of = cache(lambda label: pricer_for(self._models[label]))
        self._sizes_under = lru_cache(maxsize=256)(self._sizes_of_tools)
        self._with_tools: dict[tuple[str, ...], Case] = {}  # one case for each list of tools
        self._openings: dict[str, tuple[str | None, list[Json], tuple[str, ...]]] = {}
        for case in cases:
            self._with_tools.setdefault(tools := tuple(tool.digest for tool in case.tools), case)
            self._openings[case.id] = case.system, [past.model_dump() for past in case.history], tools
        self._by_set_up: defaultdict[tuple[str, str], Profiles] = defaultdict(Profiles)

    def add(self, trial: Trial) -> None:
        bill = (
            self._bill_of(trial) if trial.turns and trial.scores.input_tokens and trial.case in self._openings else None
        )
        self._by_set_up[trial.model, trial.strategy].add(profile_of(trial, bill))

    def _bill_of(self, trial: Trial) -> Bill:
        model, (system, history, tools) = self._models[trial.model], self._openings[trial.case]
        if trial.output is None:
            system, sizes = (
                self._strategies[trial.strategy].system_for(system),
                self._sizes_under(trial.strategy, tools),
            )
            opening = Opening({1: Preamble(system, sizes=sizes)}, history)
        else:
            opening = Opening({1: Preamble(trial.system or "", sizes=trial.offered)})
        names = [model.name or turn.model or "" for turn in trial.turns]
        pricers = [self._pricer_of(trial.model) if model.name else pricer_for_traced(name, "") for name in names]
        at = dt.datetime.fromisoformat(trial.date).replace(tzinfo=dt.UTC) if trial.date else None
        rates = [
            pricer.rates_for(turn, at) if pricer else None for pricer, turn in zip(pricers, trial.turns, strict=True)
        ]
        return Bill(trial.turns, lay_out(trial, opening), names, rates)

    def _sizes_of_tools(self, strategy: str, tools: tuple[str, ...]) -> dict[str, int]:
        offers = self._strategies[strategy].offers(self._with_tools[tools].tools)
        return {offer.name: tokens_in(offer.declaration()) for offer in offers}

    def frame(self) -> pd.DataFrame:
        set_ups = ((model, strategy) for model in self._models for strategy in self._strategies)
        frames = [self._by_set_up[key].frame().assign(model=key[0], strategy=key[1]) for key in set_ups]
        whole = pd.concat([each for each in frames if len(each)] or frames[:1], ignore_index=True)
        return whole[["model", "strategy", *whole.columns[:-2]]].drop(columns="cost_usd_low")
