"""What each call had to wait for, judged from the conversation alone.

A wait is *shown* where the call copies from a result, or retries, or follows a scratchpad. It is *suspected* where a
result may have decided the call. The first kind bounds the trips that could be saved; both give the likely ones.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from evalkit.effects.deciding import holds_an_amount
from evalkit.effects.names import is_a_handoff, is_a_scratchpad, is_a_shell, is_an_answer, words_of
from evalkit.json_values import Json
from evalkit.matching.flow import tokens, values_in
from evalkit.text import as_text
from evalkit.trial import Call, Turn
from evalkit.waste.origins import Known
from evalkit.waste.workspace import reading_of

SIDE_EFFECT, UNKNOWN_ORIGIN = "a side effect", "an argument of unknown origin"
_A_CONDITION, A_SEARCH = "a condition in the user's message", "a search that a result may have suggested"
_PAGING = frozenset("page offset cursor skip token".split())
_NOTHING = re.compile(r"\W*(no (\w+ ){0,2}(results?|match(es)?|found)|(\w+ ){0,2}not found|none|null)\b", re.IGNORECASE)
_UNFINISHED = re.compile(
    r'pending|running|queued|in.progress|processing|waiting|started|too many|"(done|ready|finished|completed?)": false',
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"not found|invalid|\bfailed|sorry|(could|can)( ?not|n.t)|unable to|no such|denied|too many"
    r'|"(status|code)": [45]\d\d\b',
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"\b(only (if|when)|unless|otherwise|in case|depending on"
    r"|if (it|that|they|there|so|not|the|any|either|one|he|she)\b)",
    re.IGNORECASE,
)
_ASKS_AGAIN = re.compile(
    r"\b(again|re-?check|refresh|still|yet|later|latest|now|since|changed|updated?|double.check)\b", re.IGNORECASE
)
_FLAG = re.compile(r'"(\w+)": (?:true|false)')
_as_a_key = json.JSONEncoder(sort_keys=True).encode
_LONGEST_NOTHING = 200
_STILL_FRESH_S = 600


@dataclass(frozen=True)
class Setting:
    """What a conversation's calls alone do not say."""

    has_side_effects: Callable[[str, Json | None], bool]
    instructions: frozenset[str] = frozenset()  # the tokens of the system text and the tools' definitions
    history: Sequence[str] = ()
    has_content: bool = True
    is_trimmed: bool = False
    handoffs: Collection[int] = ()


@dataclass
class Link:
    """One call. A turn's number here stands for that turn and all before it."""

    call: Call
    turn: int
    changes_things: bool
    copies_from: set[int] = field(default_factory=set)  # positions among the links
    shown_after: int = 0
    suspected_after: int = 0
    doubt: str = ""  # why it is suspected
    is_retry: bool = False
    is_explained: bool = False  # every argument is accounted for
    repeats: int | None = None  # the turn that had the same answer
    doubt_of_repeat: str = ""

    def suspect(self, turn: int, doubt: str) -> None:
        if turn > self.suspected_after:
            self.suspected_after, self.doubt = turn, doubt


class LinkReader:
    """Is given a conversation turn by turn, and follows values from results into later arguments."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self.known = setting, Known(setting.instructions, setting.history)
        self.links: list[Link] = []
        self._last: list[Link] = []  # of the turn before
        self._fence = 0  # which no later call crosses
        self._doubt = (0, "")  # the same, where that is only suspected
        self._failed: dict[str, Link] = {}  # by tool, since the user last spoke
        self._answers: dict[str, list[Link]] = {}  # by look-up, since the last side effect
        self._is_conditional = False  # the user's last message makes something depend on a result
        self._stale_before = 0  # earlier answers may have changed since
        self._last_at: float | None = None

    def read(self, number: int, turn: Turn) -> None:
        if turn.user is not None:
            self.hear(turn.user, number)
            self._failed, self._last = {}, []
        starts_afresh = number in self._setting.handoffs or turn.forgets
        if turn.user is not None or starts_afresh:
            self._fence = number - 1
        if starts_afresh:
            self._answers = {}
        if turn.sent_at and self._last_at and turn.sent_at - self._last_at > _STILL_FRESH_S:
            self._stale_before = number
        self._last_at = turn.sent_at
        links = [self._link(call, number) for call in turn.calls]
        if not links:
            self._fence = number
            self.known.model_answers(turn.text)
        self._note_results(number, turn)
        for link in links:
            self._note_repeat(link)
            self._note_outcome(link)
        self.links += links
        self._last = links

    def _note_results(self, number: int, turn: Turn) -> None:
        self.known.calls_return(number, enumerate(turn.calls, len(self.links)))

    def hear(self, words: str, turn: int) -> None:
        self.known.user_says(words)
        self._is_conditional = bool(_CONDITION.search(words))
        if _ASKS_AGAIN.search(words):
            self._stale_before = turn

    def _link(self, call: Call, turn: int) -> Link:
        link = Link(call, turn, self._changes_things(call), shown_after=self._fence)
        link.suspect(*self._doubt)
        if is_a_scratchpad(call.name) or is_an_answer(call.name):
            link.shown_after = turn - 1
            return link
        if not self._setting.has_content or call.arguments is None:
            link.suspect(turn - 1, "a trace without content")
        else:
            self._trace_arguments(link)
        if link.changes_things:
            link.suspect(turn - 1, SIDE_EFFECT)
        if (failed := self._failed.get(call.name)) and not self._is_another_matter(link, failed):
            link.is_retry, link.shown_after = True, turn - 1
        return link

    def _changes_things(self, call: Call) -> bool:
        """A handoff changes who answers."""
        return is_a_handoff(call.name) or self._setting.has_side_effects(call.name, call.arguments)

    def _trace_arguments(self, link: Link) -> None:
        call, turn = link.call, link.turn
        same_tool = [each.call for each in self._last if each.call.name == call.name]
        sources = self.known.sources_of(call, turn, follows_another_tool=not same_tool)
        link.copies_from, link.is_explained = sources.calls, not sources.unexplained_after
        if any(_turns_a_page(call, earlier) for earlier in same_tool):
            link.suspect(turn - 1, "a next page")
        link.suspect(sources.unexplained_after, UNKNOWN_ORIGIN)
        if is_a_shell(call.name) and reading_of(call).paths is None:
            link.suspect(turn - 1, A_SEARCH)
        # Ids from one earlier list were all to be looked up, whatever the user's condition.
        if self._last and self._is_conditional and not any(each.copies_from & link.copies_from for each in self._last):
            link.suspect(turn - 1, _A_CONDITION)
        if any(_passes_on_a_flag(call, each.call.output) for each in self._last):
            link.suspect(turn - 1, "a flag from the result before")

    def _is_another_matter(self, link: Link, failed: Link) -> bool:
        """One of several look-ups that were all asked for can fail without the next being its retry."""
        if link.changes_things or not (link.is_explained and failed.is_explained):
            return False
        now, then = (tokens(list(values_in(each.call.arguments))) for each in (link, failed))
        is_respelt = any(
            old in new or new in old for old in then - now for new in now - then if min(len(old), len(new)) > 2
        )
        return bool(now - then and then - now) and not is_respelt and self.known.were_asked_for(now ^ then)

    def _note_repeat(self, link: Link) -> None:
        call = link.call
        if link.changes_things and not is_a_scratchpad(call.name):
            self._answers = {}
        elif call.arguments is not None and call.output is not None and not is_a_scratchpad(call.name):
            same = self._answers.setdefault(_as_a_key([call.name, call.arguments]), [])
            if same and same[-1].call.output != call.output:
                link.shown_after = link.turn - 1  # any sooner, it would have had the old answer
                for earlier in same:
                    earlier.doubt_of_repeat = "an answer that later changed"
                same.clear()
            elif same and same[0].turn < link.turn and not link.is_retry:
                link.repeats, link.doubt_of_repeat = same[0].turn, self._doubt_of_repeat(link, same[-1])
            same.append(link)

    def _doubt_of_repeat(self, link: Link, last: Link) -> str:
        if _is_empty(link.call.output):
            return "an empty result"
        if last.turn > self._fence and _UNFINISHED.search(as_text(link.call.output)):
            return "a wait for something to finish"
        if last.turn < self._stale_before:
            return "an answer that may have been out of date"
        return "a history that was cut" if self._setting.is_trimmed else ""

    def _note_outcome(self, link: Link) -> None:
        call, turn = link.call, link.turn
        if call.error:
            self._failed[call.name] = link
        elif link.is_retry:
            self._failed.pop(call.name, None)
        hands_over = is_a_handoff(call.name) and not holds_an_amount(call.arguments or {})
        if is_a_scratchpad(call.name) or is_an_answer(call.name) or hands_over:
            self._fence = turn
        elif call.error or link.is_retry:
            self._doubt = turn, "a failure"
        elif link.changes_things:
            self._doubt = turn, SIDE_EFFECT
        elif call.output is None:
            self._doubt = (
                turn,
                "a result that was not recorded" if self._setting.has_content else "a trace without content",
            )
        elif _is_empty(call.output):
            self._doubt = turn, "an empty result"
        elif len(text := as_text(call.output)) < _LONGEST_NOTHING and _REFUSAL.search(text):
            self._doubt = turn, "a result that reads as a refusal"
        elif isinstance(call.output, dict) and any(call.output.get(name) is True for name in ("has_more", "hasMore")):
            self._doubt = turn, "a next page"


def _passes_on_a_flag(call: Call, result: Any) -> bool:
    """True and false are in too many results to be traced by their value, so this goes by their name."""
    flags = [
        {*words_of(name)} - {"is", "has"} for name, value in (call.arguments or {}).items() if isinstance(value, bool)
    ]
    if not flags or not isinstance(result, dict | list):
        return False
    return any(flag & set(words_of(name)) for name in _FLAG.findall(as_text(result)) for flag in flags)


def _turns_a_page(call: Call, earlier: Call) -> bool:
    before = earlier.arguments or {}
    changed = (name for name, value in (call.arguments or {}).items() if before.get(name) != value)
    return any(_PAGING.intersection(words) and "id" not in words for words in map(words_of, changed))


def _is_empty(output: Any) -> bool:
    if isinstance(output, dict):  # such as {"results": [], "count": 0}
        has_an_empty_list = any(value == [] for value in output.values())
        held = [value for value in output.values() if value]
        is_bare = has_an_empty_list and len(held) <= 2 and not any(isinstance(value, dict | list) for value in held)
        return not held or is_bare or output.get("found") is False
    if isinstance(output, str):
        return not output.strip() or (len(output) < _LONGEST_NOTHING and bool(_NOTHING.match(output)))
    return bool(output == [])


def tools_of(links: Iterable[Link]) -> list[str]:
    return sorted({link.call.name for link in links})
