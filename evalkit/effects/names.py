"""What a tool's name says about it, for tools whose author has not said."""

import re
from functools import lru_cache

CHANGING_VERBS = frozenset(
    "append book buy cancel charge create delete deploy insert move pay post publish put refund remove rename reserve "
    "save send set submit transfer update upload write".split()
)
_MAY_CHANGE = CHANGING_VERBS | frozenset(
    "add apply approve archive assign change clear close confirm edit exchange execute exec issue make mark modify "
    "notify place record replace reset restart return run schedule start stop store sync toggle".split()
)
_LOOKING = frozenset(
    "get list search find look lookup read fetch query check calculate calc calculator compute convert describe view "
    "show count retrieve load inspect grep glob ls browse estimate translate geocode locate is has".split()
)
_THINGS_LOOKED_AT = frozenset("status details info weather forecast price balance history availability between".split())
_SCRATCHPAD = re.compile(
    r"(sequential_?)?think(ing)?(_tool)?|thought|scratch_?pad|reflect(ion)?|reason(ing)?|(update_)?plan"
    r"|todo_?write|write_todos"
)
_ANSWER = re.compile(
    r"final_(answer|result|output|response)\w*|finish|done|respond|attempt_completion|ask_(user|human)\w*"
)
_HANDOFF = re.compile(r"(transfer|handoff|hand_off)(_back)?_to_\w+")


def words_of(name: str) -> list[str]:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-. ]", "_", name).lower().split("_")


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    """Without the server's prefix that MCP clients add."""
    return "_".join(words_of(name.rpartition("__")[2]))


@lru_cache(maxsize=4096)
def sounds_like_a_look_up(name: str) -> bool:
    """Unless it starts with a verb of looking, any word of change decides. One that tells nothing may change things."""
    words = _plain(name).split("_")
    telling = [word in _LOOKING for word in words if word in _LOOKING or word in _MAY_CHANGE]
    if words[:2] in (["check", "in"], ["check", "out"]):
        return False
    if not telling:
        return not _THINGS_LOOKED_AT.isdisjoint(words)
    is_a_verb_first = words[0] in _LOOKING and not {"and", "or"} & set(words)
    return is_a_verb_first or all(telling)


def sounds_like_a_change(name: str) -> bool:
    """A name that tells nothing does not."""
    return (
        not sounds_like_a_look_up(name)
        and not _MAY_CHANGE.isdisjoint(_plain(name).split("_"))
        and not (is_a_handoff(name) or is_a_scratchpad(name))
    )


def is_a_scratchpad(name: str) -> bool:
    return bool(_SCRATCHPAD.fullmatch(_plain(name)))


def is_an_answer(name: str) -> bool:
    return bool(_ANSWER.fullmatch(_plain(name)))


def is_a_handoff(name: str) -> bool:
    return bool(_HANDOFF.fullmatch(_plain(name)))
