"""The folder of a search for a fix. All that it holds is kept when the search is run again."""

import json
import random
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evalkit.analysis.audit_results import AuditResults
from evalkit.api import definitions_of, report_audits, write_an_audit
from evalkit.datasets.documents import dump
from evalkit.drafting.from_audit import draft_from_audit
from evalkit.errors import EvalkitError
from evalkit.files import read_text, write_whole
from evalkit.fixing.candidates import as_toml, candidates_for
from evalkit.json_values import Json
from evalkit.planning.asked import digest
from evalkit.running.settling import FEWEST_GROUPS_TO_ADOPT
from evalkit.shipping.package import PACKAGE
from evalkit.shipping.shipment import NOTE
from evalkit.store.audit_folder import AuditFolder
from evalkit.store.journal import append_entries, entries_in
from evalkit.strategies.base import Strategy
from evalkit.text import count
from evalkit.trial import Trial

SCREEN, CONFIRM = "screen", "confirm"
FIX_FORMAT = 1
_MOST_CASES, _MOST_FOR_CI = 1500, 20
_FEWEST_TO_SCREEN, _MOST_TO_SCREEN = 10, 100  # conversations
FEWEST_CONVERSATIONS = FEWEST_GROUPS_TO_ADOPT + _FEWEST_TO_SCREEN
_STATE, _LEDGER = "fix.json", "spent.jsonl"
_OUTCOME = (SCREEN, CONFIRM, PACKAGE, NOTE, "report.html")
_ALL = (_STATE, _LEDGER, "audit", "cases.yaml", "whole.yaml", "evalkit.toml", "cassettes", *_OUTCOME)


class Workplace:
    """Opening one audits and drafts, unless that has been done. Nothing is sent."""

    def __init__(self, path: Path, traces: Sequence[Path], audit_options: Json, *, overwrite: bool) -> None:
        self.path, self.cases, self.presets = path, path / "cases.yaml", path / "evalkit.toml"
        self._tools = audit_options.get("tools") or ()
        inputs = digest(
            [[str(each.resolve()) for each in traces], {name: _named(value) for name, value in audit_options.items()}]
        )
        if missing := next((each for each in traces if not each.expanduser().exists()), None):
            raise EvalkitError(f"{missing}: there is no such file or folder. Check the path.")
        self._state = self._earlier_state(inputs, overwrite=overwrite) or {"format": FIX_FORMAT, "inputs": inputs}
        if "groups" in self._state:
            self.audit = AuditResults(path / "audit")
        else:
            self._begin(traces, audit_options)
        if not self.presets.exists():
            write_whole(self.presets, as_toml(candidates_for(self.audit, self._state["tools"])))
        self._paid: dict[str, tuple[str, float]] = {
            key: (stage, cost) for key, stage, cost in entries_in(path / _LEDGER)
        }

    @property
    def groups(self) -> dict[str, int]:
        """The conversations of each stage."""
        return dict(self._state["groups"])

    def _earlier_state(self, inputs: str, *, overwrite: bool) -> Json | None:
        if not (self.path / _STATE).exists():
            if taken := next((name for name in _ALL if (self.path / name).exists()), None):
                raise EvalkitError(f"{self.path} already holds {taken}, which no search wrote. Choose another --out.")
            return None
        if overwrite:
            return None
        try:
            state = dict(json.loads(read_text(self.path / _STATE, max_megabytes=1)))
        except (ValueError, TypeError):
            state = {}
        if (state.get("format"), state.get("inputs")) != (FIX_FORMAT, inputs):
            raise EvalkitError(f"{self.path} holds a search on other traces. Choose another --out, or add --overwrite.")
        return state

    def _begin(self, traces: Sequence[Path], options: Json) -> None:
        """What an earlier search paid for is removed only once the new traces have given a draft."""
        for each in (Path(each).resolve() for each in (*traces, *self._tools) if isinstance(each, str | Path)):
            if any(each.is_relative_to((self.path / name).resolve()) for name in _ALL):
                raise EvalkitError(f"{each} is an input, and would be replaced. Choose another --out.")
        with tempfile.TemporaryDirectory(dir=self.path, prefix=".") as name:
            self.audit = self._audited(traces, options, Path(name, "audit"))
            dataset, groups = self._draft()
            self._save()
            self._remove(_ALL[1:])
            Path(name, "audit").rename(self.path / "audit")
        self.audit = report_audits([self.path / "audit"], None, overwrite=True)  # whose commands name its folder
        write_whole(self.cases, dump(dataset))
        tools = {tool["name"] for each in (dataset, *dataset["cases"]) for tool in each.get("tools", ())}
        self._save(groups=groups, tools=sorted(tools))

    def _save(self, **changes: Any) -> None:
        self._state |= changes
        write_whole(self.path / _STATE, json.dumps(self._state))

    def _audited(self, traces: Sequence[Path], options: Json, out: Path) -> AuditResults:
        if not all(AuditFolder(each).holds_an_audit for each in traces):
            return write_an_audit(traces, out, self._tools, overwrite=True, outcomes=options.get("outcomes"))
        if options.get("outcomes"):
            raise EvalkitError("--outcomes needs the traces, and not their audit.")
        return report_audits(traces, out, overwrite=True)

    def _draft(self) -> tuple[Json, dict[str, int]]:
        """And the conversations of each stage."""
        dataset = draft_from_audit(self.audit.folder, definitions_of(self._tools), _MOST_CASES).dataset
        groups = sorted({case["group"] for case in dataset["cases"]})
        size, spare = min(len(groups) // 3, _MOST_TO_SCREEN), len(groups) - FEWEST_GROUPS_TO_ADOPT
        if not size:
            raise EvalkitError(
                f"There are calls in only {count(len(groups), 'conversation')}. "
                f"To adopt a fix takes {FEWEST_CONVERSATIONS}."
            )
        screened = set(random.Random(0).sample(groups, min(size, spare) if spare >= _FEWEST_TO_SCREEN else size))
        for case in dataset["cases"]:
            case["tags"].append(SCREEN if case["group"] in screened else CONFIRM)
        return dataset, {SCREEN: len(screened), CONFIRM: len(groups) - len(screened)}

    def screened_on(self, terms: str) -> tuple[list[str] | None, str | None]:
        """The combinations and the winner of a screening on these same terms, if there was one."""
        earlier, together, winner = self._state.get("screened", (None, None, None))
        return (together, winner) if earlier == terms else (None, None)

    def note_the_screening(self, terms: str, together: list[str], winner: str) -> None:
        self._save(screened=[terms, together, winner])

    def others_confirmed_before(self, winner: Strategy) -> int:
        """On the same conversations, each of which had its own chance to pass by luck."""
        self._save(winners=sorted({*self._state.get("winners", ()), digest(winner.model_dump())}))
        return len(self._state["winners"]) - 1

    def whole_conversations(self) -> Path:
        """A few, to run the user's own agent on."""
        if not (path := self.path / "whole.yaml").exists():
            draft = draft_from_audit(self.audit.folder, definitions_of(self._tools), _MOST_FOR_CI, is_whole=True)
            write_whole(path, dump(draft.dataset))
        return path

    def withdraw_the_runs(self) -> None:
        self._remove((SCREEN, CONFIRM, "report.html"))

    def withdraw_the_fix(self) -> None:
        """One from an earlier try must not outlast a search that no longer finds it."""
        self._remove((PACKAGE, NOTE))

    def _remove(self, names: Sequence[str]) -> None:
        for each in (self.path / name for name in names):
            shutil.rmtree(each) if each.is_dir() else each.unlink(missing_ok=True)

    def note_the_cost(self, stage: str, strategy: Strategy, trial: Trial) -> None:
        """A reply that comes again from a file has the same time to the microsecond, and is not paid again."""
        whose = digest([trial.key, strategy.model_dump()])
        costs = {f"{whose} {n} {turn.model_s}": turn.cost_usd for n, turn in enumerate(trial.turns)}
        costs[f"{whose} {digest(repr(trial.judging))}"] = trial.scores.judge_cost_usd
        if new := {key: (stage, cost) for key, cost in costs.items() if cost and key not in self._paid}:
            self._paid |= new
            append_entries(self.path / _LEDGER, ([key, *entry] for key, entry in new.items()))

    @property
    def spent(self) -> dict[str, float]:
        """Dollars by stage, over every try."""
        return {stage: sum(cost for at, cost in self._paid.values() if at == stage) for stage in (SCREEN, CONFIRM)}

    @property
    def spent_usd(self) -> float:
        return sum(self.spent.values())


def _named(value: Any) -> Any:
    return list(map(_named, value)) if isinstance(value, list | tuple) else getattr(value, "__name__", str(value))
