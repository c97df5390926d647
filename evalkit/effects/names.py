"""What a tool's name says about it, for tools whose author has not said."""

import re
from functools import lru_cache

_CHANGING = frozenset(
    "abort accept activate add append apply approve archive assign attach ban block book buy cancel change "
    "charge clean clear close commit confirm create deactivate decline delete deploy destroy detach disable "
    "drain drop edit enable erase evict exchange expire flush forward freeze grant import insert install "
    "invite issue kill lock mark merge migrate modify move notify overwrite patch pause pay place post "
    "provision prune publish purchase purge push put reboot rebuild record refund register reject remove "
    "rename renew replace reply reschedule reserve reset restart restore return revert revoke rollback rotate "
    "save scale schedule sell send set ship shutdown start stop store submit subscribe suspend sync terminate "
    "toggle transfer trigger truncate uninstall unlock unsubscribe update upgrade upload upsert void wipe "
    "withdraw write adjust alter amend cash correct credit debit decrease deposit email empty fix increase join "
    "leave lower override raise redeem rewrite share top".split()
)
# After a verb of looking, or before `status` or `search`, these name a thing.
_ALSO_THINGS = frozenset(
    "archive book charge commit credit deploy deposit email exchange import invite issue post purchase record "
    "refund reply return schedule share store sync transfer trigger upload".split()
)
_LOOK_UPS_OF_A_THING = frozenset("status search lookup read".split())
_UNLESS = {
    "convert": frozenset("account customer lead order paid plan quote subscription trial".split()),
    "load": frozenset("balance fixture fixtures funds into seed".split()),
    "list": frozenset(["sale"]),
}
_CHECKING_IN = re.compile(r"(^|_)check_(in|out|off)(_|$)")
_RUNNING = frozenset("execute exec make run".split())  # which may change things, or only compute
_LOOKING = frozenset(
    "get list search find look lookup read fetch query check calculate calc calculator compute convert describe view "
    "show count retrieve load inspect grep glob ls browse estimate translate geocode locate is has "
    "analyze analyse compare summarize summarise explain preview validate".split()
)
_THINGS_LOOKED_AT = frozenset(
    "status details info weather forecast price balance history availability between wikipedia".split()
)
_THINGS_ON_THEIR_WAY = frozenset("shipment package parcel order delivery flight".split())  # and not an event
_SHELL = re.compile(
    r"((run|execute|exec|local)_)?(bash|sh|zsh|shell|terminal)(_(command|cmd|exec|tool))?|(run|execute|exec)_(command|cmd)"
)
_SQL_WORDS = frozenset("sql sqlite postgres mysql bigquery db database query graphql cypher".split())
_SCRATCHPAD = re.compile(
    r"(sequential_?)?think(ing)?(_tool)?|thought|scratch_?pad|reflect(ion)?|reason(ing)?|(update_)?plan"
    r"|todo_?write|write_todos"
)
_ANSWER = re.compile(
    r"final_(answer|result|output|response)\w*|finish|done|respond|attempt_completion|ask_(user|human)\w*"
)
_FOR_A_PLAN = re.compile(
    r"todo_?(write|read)|(write|read)_todos|update_plan|(update|manage)_todo_list|task_tracker|update_todos"
)
_WAITS_FOR_SOMEONE = re.compile(r"task|agent|exit_plan_mode|ask_(user|human)\w*|question|request_user_input")
_HANDOFF = re.compile(r"(transfer|handoff|hand_off)(_back)?_to_\w+")
_remembered = lru_cache(maxsize=4096)  # an audit asks about the same few names for every call


def words_of(name: str) -> list[str]:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-. ]", "_", name).lower().split("_")


@_remembered
def _plain(name: str) -> str:
    """Without the server's prefix that MCP clients add."""
    return "_".join(words_of(name.rpartition("__")[2]))


@_remembered
def sounds_like_a_look_up(name: str) -> bool:
    """The first word that tells anything decides. A name that tells nothing may change things."""
    words = _plain(name).split("_")
    telling = [word for word in words if word in _LOOKING or word in _CHANGING or word in _RUNNING]
    if not telling:
        return (words[0] == "track" and words[-1] in _THINGS_ON_THEIR_WAY) or not _THINGS_LOOKED_AT.isdisjoint(words)
    first, others = telling[0], set(telling) - _LOOKING
    if first not in _LOOKING:
        return words[-1] in _LOOK_UPS_OF_A_THING and others <= _ALSO_THINGS
    if not _UNLESS.get(first, frozenset()).isdisjoint(words) or (
        first == "check" and _CHECKING_IN.search(_plain(name))
    ):
        return False
    if others and {"and", "or", "then", "replace"} & set(words):
        return False
    return others <= _ALSO_THINGS or (first == words[0] and not (first == "find" and words[1] in others))


@_remembered
def names_a_change(name: str) -> bool:
    """A name that tells nothing does not."""
    return not sounds_like_a_look_up(name) and not _CHANGING.isdisjoint(_plain(name).split("_"))


def names_an_agent(name: str) -> bool:
    return not {"agent", "subagent", "assistant", "delegate", "expert", "specialist"}.isdisjoint(words_of(name))


def is_for_http(name: str) -> bool:
    return not {"http", "request", "curl", "api"}.isdisjoint(words_of(name))


@_remembered
def is_an_editor(name: str) -> bool:
    return not {"edit", "editor"}.isdisjoint(words_of(name))


@_remembered
def is_a_shell(name: str) -> bool:
    return bool(_SHELL.fullmatch(_plain(name)))


@_remembered
def is_for_sql(name: str) -> bool:
    """`save_query` takes SQL too, and does not run it."""
    return not _SQL_WORDS.isdisjoint(words_of(name)) and not names_a_change(name)


@_remembered
def is_a_scratchpad(name: str) -> bool:
    return bool(_SCRATCHPAD.fullmatch(_plain(name)))


@_remembered
def only_keeps_a_plan(name: str) -> bool:
    """The model's own, and not a user's tasks: so Claude Code's `TaskUpdate` does, and `task_update` may not."""
    return name in ("TaskCreate", "TaskUpdate", "TaskList") or bool(_FOR_A_PLAN.fullmatch(_plain(name)))


@_remembered
def waits_for_someone(name: str) -> bool:
    """For the user, or for a sub-agent."""
    return bool(_WAITS_FOR_SOMEONE.fullmatch(_plain(name)))


@_remembered
def is_an_answer(name: str) -> bool:
    return bool(_ANSWER.fullmatch(_plain(name)))


@_remembered
def is_a_handoff(name: str) -> bool:
    return bool(_HANDOFF.fullmatch(_plain(name)))
