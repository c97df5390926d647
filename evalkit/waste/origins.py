"""Where the values in a call's arguments came from, as a conversation is read from start to end."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from evalkit.matching.flow import tokens, values_in
from evalkit.matching.spellings import fold, spans_of_date
from evalkit.trial import Call

_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_USER_MESSAGES_SEARCHED = 12  # for a date in words, or a word in a script that has no spaces


@lru_cache(maxsize=32)
def instruction_tokens(system: str, tools: str) -> frozenset[str]:
    return frozenset(tokens(system) | tokens(tools))


@dataclass
class Sources:
    """Of one call's arguments."""

    calls: set[int] = field(default_factory=set)  # by number, those whose results it copies from
    unexplained_after: int = 0  # the last turn whose results could be behind a value that nothing accounts for


class Known:
    """What had been said at each point. Only results since the user last spoke can hold a call up."""

    def __init__(self, instructions: frozenset[str], history: Iterable[str]) -> None:
        self._instructions = instructions
        self._user_texts: list[str] = []
        self._from_user: set[str] = set()
        self._earlier: set[str] = set()
        self._unread: list[Any] = list(history)  # most of it is never needed
        self._from_results: dict[str, int] = {}  # the first call that returned each
        self._turn_of: dict[int, int] = {}  # each call
        self._from_arguments: dict[str, int] = {}  # the turn before the one that first sent each
        self._latest: set[str] = set()  # what the last message's results added to its arguments

    def user_says(self, text: str) -> None:
        self._earlier.update(self._from_results, self._from_arguments)
        self._from_results, self._from_arguments, self._latest = {}, {}, set()
        self._user_texts.append(text)
        self._from_user |= tokens(text)

    def model_answers(self, text: str) -> None:
        self._unread.append(text)

    def calls_return(self, turn: int, calls: Iterable[tuple[int, Call]]) -> None:
        self._latest = set()
        for number, call in calls:
            self._turn_of[number] = turn
            sent = tokens(list(values_in(call.arguments)))
            for token in sent - self._from_results.keys():
                self._from_arguments.setdefault(token, turn - 1)
            returned = tokens(call.error or call.output) - sent
            self._latest |= returned
            self._from_results |= dict.fromkeys(returned.difference(self._from_results, self._from_arguments), number)

    def sources_of(self, call: Call, turn: int, *, follows_another_tool: bool) -> Sources:
        self._earlier.update(*map(tokens, self._unread))
        self._unread.clear()
        sources = Sources()
        for value in values_in(call.arguments):
            parts = tokens(value)
            is_copied_whole = parts <= self._from_results.keys()
            for token in parts - self._from_user:
                source, doubted = self._origin(token, turn, is_distinct=is_copied_whole or not token.isalpha())
                if source is not None:
                    sources.calls.add(source)
                if follows_another_tool and token in self._latest and source is None:  # it may have picked the value
                    doubted = turn - 1
                sources.unexplained_after = max(sources.unexplained_after, doubted)
        return sources

    def were_asked_for(self, parts: set[str]) -> bool:
        return all(each in self._from_user or each in self._from_results or each in self._earlier for each in parts)

    def _origin(self, token: str, turn: int, *, is_distinct: bool) -> tuple[int | None, int]:
        is_everywhere = token.isdecimal() and len(token) < 3
        is_in_the_instructions = token in self._instructions and not is_everywhere
        if (token in self._earlier and not is_everywhere) or self._user_spelled(token):
            return None, 0
        if token in self._from_results:
            source = self._from_results[token]
            return (source, 0) if is_distinct and not is_in_the_instructions else (None, self._turn_of[source])
        return None, 0 if is_in_the_instructions else self._from_arguments.get(token, turn - 1)

    def _user_spelled(self, token: str) -> bool:
        texts = map(fold, self._user_texts[-_USER_MESSAGES_SEARCHED:])
        if date := _ISO_DATE.fullmatch(token):
            return any(spans_of_date(text, int(date[1]), int(date[2]), int(date[3])) for text in texts)
        return not token.isascii() and any(token in text for text in texts)
