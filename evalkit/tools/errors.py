"""How a tool says that a call failed, and which failures are outages. The message goes to the model."""

import re
from typing import ClassVar

from pydantic import ValidationError

from evalkit.trial import Call, ErrorKind

_OUTAGE_CLASS = re.compile(
    r"(Connect|Connection|Connector|Network|RateLimit)Error|Timeout(Error|Exception)?$|ServiceUnavailable|gaierror"
)
_OUTAGE_WORDS = re.compile(
    r"connection (was )?(refused|reset|closed|lost|failed|error)|(not|n't|unable to|failed to) connect\b"
    r"|ECONN[A-Z]+|ENOTFOUND"
    r"|ETIMEDOUT|service (is )?(temporarily )?unavailable|bad gateway|internal server error"
    r"|(server|service|database|backend|api) is (down|unreachable)"
    r"|created in a thread can only be used|attached to a different loop|bound to a different event loop",
    re.IGNORECASE,
)
_OUTAGE_OR_REFUSAL = re.compile(r"timed out|too many requests", re.IGNORECASE)  # "the offer timed out"
_ABOUT_THE_ARGUMENTS = re.compile(r"not found|no such|n.t exist|not exist|unknown|invalid|must be", re.IGNORECASE)
_LONGEST_CHAIN = 8


class ToolFailed(Exception):
    """The model gets its text as the call's error."""

    kind: ClassVar[ErrorKind] = "failed"


class BadArguments(ToolFailed):
    """The call failed by the model's doing, though its arguments fit the schema."""

    kind = "bad_arguments"


class ToolUnreachable(ToolFailed):
    """The tool's server has gone."""

    kind = "unreachable"


def bad_arguments(error: ValidationError) -> BadArguments:
    return BadArguments("; ".join(": ".join(map(str, [*each["loc"][:1], each["msg"]])) for each in error.errors()))


def timeout_text(seconds: float) -> str:
    return f"The tool timed out after {seconds:g} s."


def record_failure(call: Call, error: BaseException) -> None:
    if isinstance(error, ToolFailed):
        call.fail(error.kind, str(error))
    else:
        call.fail("failed", f"{type(error).__name__}: {error}".removesuffix(": "))


def kind_of_real_failure(error: BaseException) -> ErrorKind:
    if _is_an_outage(error):
        return "unavailable"
    is_about_the_arguments = isinstance(error, LookupError | ValueError) or _ABOUT_THE_ARGUMENTS.search(str(error))
    return "failed" if is_about_the_arguments else "broke"


def _is_an_outage(error: BaseException) -> bool:
    """Whether other arguments would have fared no better. Clients share no base class, so this goes by their names."""
    if not isinstance(error, Exception):  # it exited, or was cancelled from within
        return True
    cause: BaseException | None = error
    for _ in range(_LONGEST_CHAIN):
        if cause is None:
            break
        status = getattr(getattr(cause, "response", cause), "status_code", None) or getattr(cause, "status", None)
        if (
            (isinstance(status, int) and (status in (401, 429) or status >= 500))
            or any(_OUTAGE_CLASS.search(each.__name__) for each in type(cause).__mro__)
            or _OUTAGE_WORDS.search(str(cause))
            or (_OUTAGE_OR_REFUSAL.search(str(cause)) and not isinstance(cause, LookupError | ValueError))
        ):
            return True
        cause = cause.exceptions[0] if isinstance(cause, BaseExceptionGroup) else cause.__cause__
    return False
