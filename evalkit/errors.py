"""The errors that reach a user, and the hint that goes with a misspelt name."""

import difflib
from collections.abc import Iterable


class EvalkitError(Exception):
    """Bad usage or input. The message names the place and the fix."""


class StorageError(EvalkitError):
    """A run could not be written to the end. What was written can be resumed."""


class EvalkitWarning(UserWarning):
    """Input that is probably not what was meant. The message names the place and the fix."""


class WireDriftWarning(EvalkitWarning):
    """A replayed request differs from the recorded one in something that the user does not control."""


def closest(name: str, known: Iterable[str]) -> str | None:
    by_lower_case = {choice.lower(): choice for choice in known}
    return next((by_lower_case[close] for close in difflib.get_close_matches(name.lower(), by_lower_case, n=1)), None)


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known name, or lists them."""
    choices = list(known)
    if close := closest(name, choices):
        return f"Did you mean '{close}'?"
    if not choices:
        return "There are none to choose from."
    return f"Choose from: {', '.join(choices[:20])}{', ...' if len(choices) > 20 else ''}."
