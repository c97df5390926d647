"""Words for a trial that passes. One that passes a draft with no outcomes is not known to be correct."""

from dataclasses import dataclass

from evalkit.analysis.results import Results


@dataclass(frozen=True)
class Passing:
    """`score` takes `passed` and `of`."""

    passed: str
    failed: str
    score: str

    def of(self, verdict: bool | None) -> str:
        return "unchecked" if verdict is None else self.passed if verdict else self.failed

    def scored(self, passed: int, of: int) -> str:
        return self.score.format(passed=passed, of=of)


CORRECTNESS = Passing("correct", "incorrect", "got {passed:,} of {of:,} right")
AGREEMENT = Passing("agreeing", "disagreeing", "agrees with the recording in {passed:,} of {of:,} trials")


def passing_in(results: Results) -> Passing:
    return AGREEMENT if results.only_agrees else CORRECTNESS
