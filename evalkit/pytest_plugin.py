"""Replays a cassette folder as one test per trial. Until it is asked to, it imports nothing else of evalkit."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from evalkit.trial import Trial


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("evalkit")
    for name, metavar, what in (
        ("replay", "DIR", "replay this cassette folder, as one test per trial"),
        ("dataset", "FILE", "score the replay by this dataset, so that a changed prompt is a miss"),
        ("tools", "FILE_OR_MODULE", "hold the replay to these tools' definitions"),
    ):
        group.addoption(f"--evalkit-{name}", action="append", default=[], metavar=metavar, help=what)
        parser.addini(f"evalkit_{name}", what, type="paths")


def _setting(config: pytest.Config, name: str) -> list[str]:
    return [str(value) for value in config.getoption(f"evalkit_{name}") or config.getini(f"evalkit_{name}")]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, config: pytest.Config, items: list[pytest.Item]) -> None:
    for folder in _setting(config, "replay"):
        items.extend(session.genitems(_Folder.from_parent(session, name=folder, nodeid=Path(folder).name)))


class _Folder(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        from evalkit.api import planned
        from evalkit.config import resolve_options
        from evalkit.errors import EvalkitError
        from evalkit.running.loops import run_to_end
        from evalkit.running.runner import TrialRunner

        given = {
            "replay": self.name,
            "datasets": _setting(self.config, "dataset"),
            "tools": _setting(self.config, "tools"),
        }
        try:
            with planned(resolve_options(given)) as plan:
                runner = TrialRunner(plan)
        except EvalkitError as error:
            raise self.CollectError(str(error)) from None
        if missing := sum(model_plan.unrecorded(plan.cases) for model_plan in plan.model_plans):
            raise self.CollectError(
                f"{self.name} lacks {missing} of the cases it was recorded for. Use --record-missing."
            )
        cassettes = plan.cassettes if plan.options.until_settled else None  # such a run records only what it came to
        trials = (each for each in plan.trials() if not cassettes or cassettes.path(each).exists())
        for each in sorted(trials, key=lambda each: each.key):
            name = "{}[{} {} {}]".format(*each.key)
            yield _TrialItem.from_parent(
                self, name=name, replay=lambda each=each: run_to_end(lambda: runner.replay(each))
            )


class _TrialItem(pytest.Item):
    def __init__(self, *, replay: Any, **node: Any) -> None:
        super().__init__(**node)
        self._replay = replay

    def runtest(self) -> None:
        from evalkit.redaction.redactor import Redactor
        from evalkit.text import printable

        trial: Trial = self._replay()
        why = printable(Redactor()(trial.detail or "\n".join(trial.reasons)))
        if trial.status in ("skipped", "off_record"):
            pytest.skip(why)
        if trial.status != "completed" or trial.scores.correct is False or trial.scores.stale:
            pytest.fail(f"{trial.scores.faults or trial.status}: {why}", pytrace=False)
        if trial.scores.unjudged:
            pytest.fail("Its `judge` criteria were not checked. Record it with --judge MODEL.", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
