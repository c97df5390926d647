"""A folder of cassettes: where a trial's file is, what the folder holds, and why a replay misses."""

import difflib
import hashlib
import json
import re
import shlex
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from evalkit.cases.model import Case, StoredCases
from evalkit.cases.tools import OfferedTool
from evalkit.errors import EvalkitError, EvalkitWarning
from evalkit.files import write_whole
from evalkit.json_values import Json
from evalkit.models.model import Model
from evalkit.planning import asked
from evalkit.planning.planned import PlannedTrial
from evalkit.redaction.recovery import Recovery
from evalkit.redaction.redactor import Mask, Redactor
from evalkit.store.cassette import AgentEnding, Cassette, Notes, Place, RecordedTurn
from evalkit.store.migrations import comparable
from evalkit.store.unfinished import Unfinished
from evalkit.strategies.base import Strategy, built_in_strategies
from evalkit.text import shorten
from evalkit.transport.exchange import Exchange, Source
from evalkit.transport.vcr_file import MAX_MEGABYTES, NotACassette, damaged
from evalkit.trial import Trial, verdict_of

_DIFFERENCE_LINES = 16
_JUDGE_SUFFIX = ".judge.json"


class Miss(Exception):
    """No cassette answers this trial as it now is."""


@dataclass
class RecordedModel:
    """What a folder was meant to hold for one model."""

    model: Model
    case_ids: set[str] = field(default_factory=set)
    strategies: set[str] = field(default_factory=set)
    repeats: int = 1
    planned_cases: int = 0


@dataclass
class Contents:
    """What a folder holds, in the order in which it was planned."""

    cases: dict[str, Case] = field(default_factory=dict)
    models: dict[str, RecordedModel] = field(default_factory=dict)
    strategies: dict[str, Strategy] = field(default_factory=dict)
    positions: set[int] = field(default_factory=set)  # of its cases, in the plans that they were recorded for
    _with_a_cassette: set[str] = field(default_factory=set)  # of the strategies
    settling_seed: int | None = None

    def add(self, notes: Notes) -> None:
        """With all that was planned beside it, so that a model or strategy whose files are gone is still missed."""
        label, name = notes.model.label, notes.strategy.name
        for each, provider in ({label: notes.model.provider} | notes.planned_models).items():
            recorded = self.models.setdefault(each, RecordedModel(Model(label=each, provider=provider, name=each)))
            recorded.strategies |= {name, *notes.planned_strategies}
            recorded.repeats = max(recorded.repeats, notes.repeat, notes.planned_repeats)
            recorded.planned_cases = max(recorded.planned_cases, notes.planned_cases)
        if not self.models[label].case_ids:
            self.models[label].model = notes.model
        if name not in self._with_a_cassette:
            self.strategies[name] = notes.strategy
        for each in set(notes.planned_strategies) - set(self.strategies):
            self.strategies[each] = built_in_strategies().get(each) or Strategy(name=each)
        self.models[label].case_ids.add(notes.case["id"])
        self._with_a_cassette.add(name)
        self.positions.add(notes.order[0])
        self.settling_seed = notes.settling_seed

    def supplied_tools(self) -> dict[str, OfferedTool]:
        """The tools that came from --tools and --mcp, so that a replay needs none of that code."""
        return {tool.name: tool for case in self.cases.values() for tool in case.tools if tool.supplied}


class CassetteFolder:
    """Saves and finds each trial's cassette."""

    def __init__(self, folder: Path, datasets: Sequence[Path] = (), *, beside_tools: bool = False) -> None:
        self.folder, self.redact = folder, Redactor()
        self._root = folder.absolute() if beside_tools else folder  # a tool may change the working folder
        self._datasets = datasets
        self.recorded_as: dict[str, str] = {}  # a model's label: its label when it was recorded
        self._stored_cases = StoredCases()

    def path(self, planned: PlannedTrial) -> Path:
        label = self.recorded_as.get(planned.model.label, planned.model.label)
        return self._root.joinpath(
            _slug(label), _slug(planned.strategy.name), f"{_slug(planned.case.id)}.{planned.repeat}.json"
        )

    def contents(self) -> Contents:
        if not self.folder.is_dir():
            raise EvalkitError(f"{self.folder}: no such folder. Record it first, with --record {self.folder}.")
        contents = Contents()
        order: dict[tuple[str, str], int] = {}
        for path in sorted(self.folder.glob("*/*/*.json")):
            if path.name.endswith(_JUDGE_SUFFIX):
                continue
            if path.stat().st_size > MAX_MEGABYTES * 2**20:
                message = f"{path}: it passes {MAX_MEGABYTES} MB and is not replayed. Delete it, and record it again."
                warnings.warn(message, EvalkitWarning, stacklevel=1)
                continue
            try:
                notes = Cassette.read(path, notes_only=True).notes
                case_id, label, name = notes.case["id"], notes.model.label, notes.strategy.name
                if case_id not in contents.cases:
                    contents.cases[case_id] = self._stored_cases.read(notes.case)
                contents.add(notes)
                order |= {("m", each): place for place, each in enumerate(notes.planned_models)}
                order |= {("s", each): place for place, each in enumerate(notes.planned_strategies)}
                order |= dict(zip((("c", case_id), ("m", label), ("s", name)), notes.order, strict=True))
            except NotACassette:
                continue
            except (ValueError, LookupError, TypeError) as error:
                raise damaged(path, error) from None
        if not contents.cases:
            deeper = next(self.folder.glob("*/*/*/*.json"), None)
            fix = f"Did you mean {deeper.parents[2]}?" if deeper else "Name the folder that --record was given."
            raise EvalkitError(f"{self.folder}: it holds no evalkit cassettes. {fix}")

        def in_order(kind: str, items: dict[str, Any]) -> dict[str, Any]:
            return {name: items[name] for name in sorted(items, key=lambda name: (order[kind, name], name))}

        models, strategies = in_order("m", contents.models), in_order("s", contents.strategies)
        return Contents(
            in_order("c", contents.cases), models, strategies, contents.positions, settling_seed=contents.settling_seed
        )

    def open(self, planned: PlannedTrial) -> Cassette:
        """Raises Miss."""
        path = self.path(planned)
        if not path.is_file():
            raise Miss(f"Cassette miss: this trial was never recorded.\n{self.advice(planned)}")
        try:
            cassette = Cassette.read(path)
            notes = cassette.notes
            recorded = PlannedTrial(self._stored_cases.read(notes.case), notes.model, notes.strategy, planned.repeat)
        except (ValueError, LookupError, TypeError) as error:
            raise Miss(str(damaged(path, error))) from None
        except EvalkitError as error:
            raise Miss(str(error)) from None
        then, now = recorded.asked(), planned.asked()
        now = Recovery().as_stored(then, now)
        if notes.portable_requests and not planned.model.behind_agent:
            then["strict"], now["strict"] = ([tool.strict for tool in each.case.tools] for each in (recorded, planned))
        if changed := asked.changed(then, now):
            shown = difference({name: then[name] for name in changed}, {name: now[name] for name in changed})
            raise Miss(
                f"Cassette miss: {', '.join(changed)} changed since the recording.\n{shown}\n{self.advice(planned)}"
            )
        return cassette

    def advice(self, planned: PlannedTrial) -> str:
        words = [
            "evalkit",
            "run",
            *self._datasets,
            *(("-m", planned.model.label) if planned.model.name else ()),
            "-s",
            planned.strategy.name,
            "--case",
            planned.case.id,
        ]
        command = shlex.join(map(str, [*words, "--record", self.folder, "--record-missing"]))
        agent = "your --agent and " if planned.model.behind_agent else ""  # whose command may hold a key
        return f"Record it again, adding {agent}any other flags that you recorded with: {command}"

    def save(
        self,
        planned: PlannedTrial,
        place: Place,
        trial: Trial,
        exchanges: list[Exchange],
        agent: AgentEnding | None = None,
    ) -> None:
        """An outage never replaces a recording that worked."""
        if trial.status == "error" and self._holds_an_answer(planned):
            return
        outcome = {
            name: getattr(trial, name) for name in ("date", "status", "detail", "ending", "state", "finished_before")
        }
        turns = [] if agent else list(map(RecordedTurn.of, trial.turns))  # an agent's results are in its requests
        notes = Notes(**_description(planned, place), **outcome, turns=turns, agent=agent, verdict=verdict_of(trial))
        self.judges_path(planned).unlink(missing_ok=True)
        self._write(self.path(planned), Cassette(notes, exchanges), planned.case)

    def unfinished(self, planned: PlannedTrial, network: Source) -> Unfinished:
        return Unfinished(self.path(planned).with_suffix(".unfinished"), network, self.redact, planned.case.stored_text)

    def judges_path(self, planned: PlannedTrial) -> Path:
        return self.path(planned).with_suffix(_JUDGE_SUFFIX)

    def save_judges(
        self,
        planned: PlannedTrial,
        place: Place,
        judge: Model,
        asking: Trial,
        exchanges: list[Exchange],
    ) -> None:
        """`asking` is the judge's own conversation."""
        outcome = {name: getattr(asking, name) for name in ("date", "status", "detail")}
        described = _description(planned, place) | {"model": judge}
        notes = Notes(**described, **outcome, turns=list(map(RecordedTurn.of, asking.turns)))
        self._write(self.judges_path(planned), Cassette(notes, exchanges), planned.case)

    def criteria_of(self, cassette: Cassette) -> list[tuple[int, str]]:
        return self._stored_cases.read(cassette.notes.case).criteria

    def refresh(self, planned: PlannedTrial, place: Place, cassette: Cassette) -> None:
        """Bring a kept cassette's expectations up to date, since a bare replay scores by them."""
        planned = cassette.masking(planned)
        current = cassette.notes.model_copy(update=_description(planned, place))
        never_stored = set(Place.model_fields) - cassette.notes.model_fields_set
        if not Recovery().fits(*(notes.model_dump(exclude=never_stored) for notes in (cassette.notes, current))):
            self._write(self.path(planned), Cassette(current, cassette.exchanges), planned.case)

    def _holds_an_answer(self, planned: PlannedTrial) -> bool:
        try:
            return Cassette.read(self.path(planned), notes_only=True).notes.status != "error"
        except EvalkitError:
            return False

    def _write(self, path: Path, cassette: Cassette, case: Case) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        mask = Mask.of_a_case(self.redact, case.stored_text)
        text = cassette.to_json(mask)
        if len(text.encode(errors="backslashreplace")) > MAX_MEGABYTES * 2**20:
            detail = f"This trial was too large to record: a cassette may be {MAX_MEGABYTES} MB."
            notes = cassette.notes.model_copy(update={"status": "error", "detail": detail, "turns": [], "agent": None})
            text = Cassette(notes, []).to_json(mask)
        write_whole(path, text)


def _description(planned: PlannedTrial, place: Place) -> Json:
    return vars(planned) | dict(place) | {"case": planned.case.stored()}


@lru_cache(maxsize=256)
def _slug(text: str) -> str:
    """A file name for `text`. Different texts get different names, also where case is ignored."""
    plain = re.sub(r"[^a-z0-9_+-]+", "-", text.lower()).strip("-")[:60]
    return plain if plain == text else f"{plain}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}"


def drift(cassette: Cassette, recorded: bytes, sent: bytes) -> str | None:
    """How a request differs from the recorded one, other than by evalkit's own corrections since."""
    known = {
        "portable_requests": cassette.notes.portable_requests,
        "is_the_first": recorded == cassette.exchanges[0].request_body,
    }
    before, after = (comparable(json.loads(body), **known) for body in (recorded, sent))
    after = Recovery().as_stored(before, after)
    return difference(before, after) if before != after else None


def difference(recorded: Any, now: Any) -> str:
    def lines(value: Any) -> list[str]:
        return json.dumps(value, indent=1, ensure_ascii=False, sort_keys=True).split("\n")

    shown = list(difflib.unified_diff(lines(recorded), lines(now), "recorded", "now", n=1, lineterm=""))
    more = ["..."] if len(shown) > _DIFFERENCE_LINES else []
    return "\n".join([shorten(line, 400) for line in shown[:_DIFFERENCE_LINES]] + more)
