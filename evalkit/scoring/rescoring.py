"""Scores a stored trial by today's case and today's rules."""

from evalkit.cases.model import Case
from evalkit.protocols.failures import AttemptFailed
from evalkit.protocols.stops import stop_of
from evalkit.scoring.rescore import flag_if_stale
from evalkit.scoring.scores import score
from evalkit.trial import Trial


def rescore(trial: Trial, case: Case, max_turns: int) -> None:
    if trial.status == "error" and trial.ending:
        trial.status, trial.detail, trial.ending = trial.ending, None, None
    try:
        for turn in trial.turns:  # format 1 took any finish reason that it did not know for an answer
            if turn.stop != "refused" and stop_of(turn.provider_stop) == "refused":
                trial.status = "refused"
    except AttemptFailed as failure:
        trial.status, trial.detail = "error", str(failure)
    trial.tags, trial.group = case.tags, case.group
    score(trial, case)
    flag_if_stale(trial, case, max_turns)
