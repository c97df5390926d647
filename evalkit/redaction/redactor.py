"""Puts a placeholder where each secret stood. Everything that is written or shown passes through here."""

import contextlib
import json
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count, takewhile
from urllib.parse import quote

from evalkit.json_values import Json
from evalkit.redaction.environment import in_the_environment
from evalkit.redaction.fields import placed_in
from evalkit.redaction.scanning import Scan
from evalkit.redaction.shapes import shaped_in
from evalkit.redaction.values import PLACEHOLDER, REDACTED, is_a_stand_in, is_distinctive, looks_random

_CREDENTIAL_HEADER = re.compile("auth|key|token|secret|cookie|passw")
_SHORTEST_KEY, _SHORTEST_WORD, _SHORTEST_PLAIN_KEY = 7, 10, 12
_CUT = re.compile(r"\s?(?:…|\\+u2026|\.\.\.)")
_SHORTEST_CUT_KEY, _LONGEST_PUBLIC_PREFIX = 6, 20
_OF_JSON = "\"',:{}[] "  # at a secret's ends, these could match the text around it
_DEEPEST_JSON = 3  # in a cassette, a body holds arguments, which hold the secret


@lru_cache(maxsize=1024)
def is_credential(header: str) -> bool:
    return bool(_CREDENTIAL_HEADER.search(header.lower())) and "idempotency" not in header.lower()


def found_in(text: str) -> list[str]:
    """By their shape or their place, as the text spells them, and in its order."""
    scan = Scan(text)
    return [text[start:end] for start, end in sorted({*shaped_in(scan), *placed_in(scan)})]


def found_in_settings(settings: Json) -> list[str]:
    """In settings, unlike in a tool's data, a random `key` is a credential."""
    text = json.dumps(settings)
    return [*found_in(text), *filter(looks_random, re.findall(r'"key": "([^"]{16,})"', text))]


class Redactor:
    """The secrets that are known before any text is read. Calling it removes those, and any that the text shows."""

    def __init__(self, secrets: Iterable[str] = (), *, from_environment: bool = True) -> None:
        self.known: list[str] = []
        self._seen: set[str] = set()
        for secret in (*secrets, *(in_the_environment() if from_environment else ())):
            self.add(secret)

    def add(self, secret: str) -> None:
        secret = re.sub(r"^(?i:bearer|basic) ", "", secret.strip().strip(_OF_JSON))
        if secret not in self._seen:
            self._seen.add(secret)
            shortest = (
                _SHORTEST_WORD if secret.isalpha() else _SHORTEST_PLAIN_KEY if secret.isdigit() else _SHORTEST_KEY
            )
            if len(secret) >= shortest and not is_a_stand_in(secret):
                self.known.append(secret)

    def learn(self, headers: Mapping[str, str]) -> None:
        """Note the credentials that an SDK sent, such as a token that it fetched itself."""
        for name, value in headers.items():
            # A signature is new for each request and holds no secret, and keeping them all would slow every write.
            if is_credential(name) and not value.startswith("AWS4-"):
                self.add(value)

    def __call__(self, text: str) -> str:
        return Mask(self)(text)

    def without_known(self, text: str) -> str:
        """With one placeholder for all, so that texts which were equal stay so."""
        return _replaced(text, dict.fromkeys(self.known, REDACTED))


class Mask:
    """Gives each secret of one record a placeholder of its own, so that what was equal or unequal stays so."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._placeholders: dict[str, str] = {}  # by secret
        self._everywhere: dict[str, str] = {}  # the others go only from the place that gave them away
        self._taken: set[str] = set()
        self._case_text: Callable[[], str] = str

    @classmethod
    def of_a_case(cls, redactor: Redactor, text: Callable[[], str]) -> "Mask":
        """Its secrets get the same placeholders in every file, or its trials could not be scored again.

        For the same reason, a value that would still be read in the case is left in its trials too.
        """
        whole, (first, mask) = text(), (cls(redactor), cls(redactor))
        if (masked := first(whole)) == whole:
            mask._case_text, mask._taken = text, first._taken
        else:
            mask._case_text = lambda: masked
            mask.note(whole)
        return mask

    def __bool__(self) -> bool:
        return bool(self._placeholders)

    def copy(self) -> "Mask":
        mask = Mask(self._redactor)
        mask._placeholders, mask._everywhere = dict(self._placeholders), dict(self._everywhere)
        mask._taken, mask._case_text = set(self._taken), self._case_text
        return mask

    def note(self, text: str) -> None:
        if REDACTED[:-1] in text:
            self._taken.update(PLACEHOLDER.findall(text))
        for secret in self._redactor.known:
            if secret not in self._everywhere and _may_be_in(secret, text) and _replaced(text, {secret: ""}) != text:
                self._everywhere[secret] = self._placeholder_for(secret)
        found = [each for each in dict.fromkeys(map(_unescaped, found_in(text))) if each not in self._placeholders]
        public = self._case_text() if found else ""
        for secret in found:
            if json.dumps(secret)[1:-1] not in public:
                placeholder = self._placeholder_for(secret)
                if is_distinctive(secret) or any(shaped_in(Scan(secret))):
                    self._everywhere[secret] = placeholder

    def __call__(self, text: str) -> str:
        self.note(text)
        return self.applied_to(text)

    def applied_to(self, text: str) -> str:
        """For text that has been noted."""
        text = _replaced(text, self._everywhere)
        if len(self._placeholders) == len(self._everywhere):
            return text
        pieces, done = [], 0
        for start, end in sorted(placed_in(Scan(text))):
            if start >= done and (placeholder := self._placeholders.get(_unescaped(text[start:end]))):
                pieces += [text[done:start], placeholder]
                done = end
        return "".join([*pieces, text[done:]])

    def _placeholder_for(self, secret: str) -> str:
        if secret not in self._placeholders:
            names = (
                REDACTED if number == 1 else f"{REDACTED[:-1]}-{number}]"
                for number in count(len(self._placeholders) + 1)
            )
            self._placeholders[secret] = name = next(name for name in names if name not in self._taken)
            self._taken.add(name)
        return self._placeholders[secret]


def _unescaped(spelled: str) -> str:
    with contextlib.suppress(ValueError):
        for _ in range(_DEEPEST_JSON if "\\" in spelled else 0):
            spelled = json.loads(f'"{spelled}"')
    return spelled


@lru_cache(maxsize=4096)
def _spellings(secret: str) -> list[str]:
    """The longest first, since one may hold another."""
    level = {secret, secret.replace("/", "\\/")}
    found = level | {quote(secret, safe="", errors="replace")}
    for _ in range(_DEEPEST_JSON):
        level = {json.dumps(each, ensure_ascii=is_ascii)[1:-1] for each in level for is_ascii in (True, False)}
        found |= level
    return sorted(found, key=len, reverse=True)


def _may_be_in(secret: str, text: str) -> bool:
    return any(each[:_SHORTEST_CUT_KEY] in text or each[-_SHORTEST_PLAIN_KEY:] in text for each in _spellings(secret))


def _replaced(text: str, placeholders: Mapping[str, str]) -> str:
    present = sorted((each for each in placeholders if _may_be_in(each, text)), key=len, reverse=True)
    for secret in present:
        if secret.isdecimal():  # JSON must stay JSON
            text = re.sub(rf"(?<=[:,\[]) ?{secret}(?=[,}}\]])", "0", text)
            text = re.sub(rf"(?<![\d.]){secret}(?!\.?\d)", placeholders[secret], text)
            continue
        for spelling in _spellings(secret):
            text = text.replace(spelling, placeholders[secret])
    for secret in present:
        if secret.isascii() and secret.isprintable() and not (secret.isdecimal() or {'"', "\\"} & set(secret)):
            text = "".join(_without_cut_copies(secret, placeholders[secret], text))
    return text


def _without_cut_copies(secret: str, placeholder: str, text: str) -> Iterator[str]:
    """A long message is cut, by evalkit or by its sender, and the cut may fall inside a key."""
    if len(secret) >= _LONGEST_PUBLIC_PREFIX and secret[-_SHORTEST_PLAIN_KEY:] in text:  # its start was cut
        for start in range(1, len(secret) - _SHORTEST_PLAIN_KEY + 1):
            if secret[start:] in text:
                text = re.sub(rf"(?<!\\){re.escape(secret[start:])}", placeholder, text)
    first, *rest = text.split(head := secret[:_SHORTEST_CUT_KEY])
    yield first
    for after in rest:
        shared = sum(takewhile(bool, map(operator.eq, secret[len(head) :], after)))
        is_cut = _CUT.match(after, shared) or len(head) + shared >= max(len(secret) / 2, _LONGEST_PUBLIC_PREFIX)
        yield placeholder + after[shared:] if is_cut else head + after
