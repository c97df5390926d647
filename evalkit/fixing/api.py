"""`evalkit.fix`."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evalkit.api import StrPath
from evalkit.files import sole_writer
from evalkit.fixing.page import write_report
from evalkit.fixing.search import Outcome, Search
from evalkit.fixing.words import Said, outcome_of, plan_of
from evalkit.fixing.workplace import Workplace
from evalkit.json_values import Json, given, listed
from evalkit.reporting.run_and_audit import Audit, Run


@dataclass(frozen=True, repr=False)
class Fix:
    """How a search for a fix ended. `advice` is adopt, keep or open, and None after a dry run."""

    path: Path
    audit: Audit
    candidates: list[str]
    spent_usd: float
    advice: str | None = None
    strategy: str | None = None  # that led the screening
    screen: Run | None = None
    confirm: Run | None = None
    lines: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return "\n".join([f"<evalkit fix at {self.path}>", *self.lines])


def fix(
    traces: StrPath | Sequence[StrPath],
    *,
    model: str,
    max_cost: float,
    out: StrPath,
    tools: Any = None,
    outcomes: StrPath | None = None,
    agent: str | None = None,
    config: StrPath | None = None,
    dry_run: bool = False,
    overwrite: bool = False,
    **options: Any,
) -> Fix:
    """Audit traces, try the fixes that they call for, confirm the best, and write it ready to ship.

    It spends up to `max_cost` dollars without asking. `options` are those of `run`, such as `judge` or `concurrency`.
    """
    paths = [Path(traces)] if isinstance(traces, str | os.PathLike) else list(map(Path, traces))
    for_the_audit = given(tools=None if tools is None else listed(tools), outcomes=outcomes)
    run_options = options | {"models": [model], "max_cost": max_cost}
    with opened_search(
        paths, Path(out), for_the_audit, run_options, Path(config) if config else None, agent, overwrite=overwrite
    ) as search:
        place = search.place
        audit, names = Audit(place.path / "audit", place.audit), list(search.candidates)
        if dry_run:
            return Fix(place.path, audit, names, place.spent_usd, lines=plan_of(search))
        outcome, said = carried_out(search)
    screen, confirm = (Run(each.folder.path, each) if each else None for each in (outcome.screen, outcome.confirm))
    lines = list(filter(None, [said.lead, said.evidence, *said.unproven, said.next_step]))
    return Fix(
        place.path,
        audit,
        names,
        place.spent_usd,
        outcome.advice,
        outcome.winner.name if outcome.winner else None,
        screen,
        confirm,
        lines,
    )


@contextlib.contextmanager
def opened_search(
    traces: Sequence[Path],
    out: Path,
    for_the_audit: Json,
    run_options: Json,
    config: Path | None,
    agent: str | None,
    *,
    overwrite: bool,
) -> Iterator[Search]:
    with sole_writer(out):
        yield Search(Workplace(out, traces, for_the_audit, overwrite=overwrite), run_options, config, agent)


def carried_out(search: Search) -> tuple[Outcome, Said]:
    outcome = search.run()
    write_report(search, outcome, said := outcome_of(search, outcome))
    return outcome, said
