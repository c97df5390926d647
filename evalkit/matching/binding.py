"""Which label each value of a text belongs to, in sentences, lists, headings and tables."""

import re
from dataclasses import dataclass
from itertools import cycle, groupby, pairwise

from evalkit.matching import spellings

_SENTENCE = re.compile(r"(?:[^\n;.!?।]|\.(?!\s)|(?<=\bvs)\.)+")
_AND = r"and|or|und|oder|ve|va|और"
_BREAK = re.compile(
    rf"[,·•|/]|\b(?:{_AND}|but|while|whereas|than|versus|vs|compared|so|then|aber|wahrend|ise|con)\b|और|जबकि"
)
_LEADS_TO_A_LABEL = re.compile(r"[^,.:|]{0,24}(?<!\w)(?:in|at|for|on|after|am|fur|o|tai) (?:the |your )?")
_JOINS_LABELS = re.compile(rf"(?:'\w+)?(?:[\s,/&]|\b(?:{_AND}|in|on|the)\b|और|\([^()]*\))*")
_JOINS_VALUES = re.compile(
    rf"(?:[\s,/&→*•-]|\b(?:{_AND}|vs|versus|to|against|compared (?:to|with))\b\.?|और|\([^()]*\))*"
)
_WORDS_IN_A_HEADING = 3


@dataclass(frozen=True, order=True)
class Token:
    """Where a label or a value stands in a text."""

    start: int
    end: int
    label: int | None = None  # None for a value
    expected: bool = False  # a value that some label should have

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


@dataclass(frozen=True)
class Binding:
    """A value, and the label that it belongs to."""

    label: Token
    value: Token
    firm: bool  # otherwise it is one reading among others: enough to pass an answer, but not to fail one


Run = list[Token]


def bindings(tokens: list[Token], text: str) -> list[Binding]:
    """A sentence with values and no label goes on about the labels before it."""
    bound: list[Binding] = []
    heading: Run = []
    below: Run = []
    is_title = False
    for sentence, inside in _sentences(sorted(tokens, key=lambda token: token.span), text):
        labels = [token for token in inside if token.label is not None]
        if not labels and "|" in sentence and len({_column(label, text) for label in heading}) > 1:
            columns = ((label, value) for label in heading for value in inside)
            bound += [Binding(*pair, True) for pair in columns if _column(pair[0], text) == _column(pair[1], text)]
        elif not labels:
            below += inside
        else:
            bound += _after(heading, below, text, firm=is_title) + _in_sentence(inside, text)
            heading, below = next(run for run in _runs(inside)[::-1] if run[0].label is not None), []
            is_title = inside == labels and len(sentence.split()) <= _WORDS_IN_A_HEADING and sentence[0] not in "-*•"
    return bound + _after(heading, below, text, firm=is_title)


def leads_to(value: Token, label: Token, text: str) -> bool:
    """As in "17°C in Lisbon"."""
    gap = (text, value.end, label.start)
    return value.end <= label.start and bool(_LEADS_TO_A_LABEL.fullmatch(*gap)) and not _BREAK.search(*gap)


def _sentences(tokens: list[Token], text: str) -> list[tuple[str, Run]]:
    masked = list(text)  # the stop in "Aug. 23" or "14. März" ends nothing
    for start, end in (*(token.span for token in tokens), *((m.start, m.end) for m in spellings.dates(text))):
        masked[start:end] = text[start:end].replace(".", "_")
    found, left = [], tokens[::-1]
    for sentence in _SENTENCE.finditer("".join(masked)):
        inside = []
        while left and left[-1].start < sentence.end():
            inside.append(left.pop())
        if inside:
            found.append((sentence[0].strip() or " ", inside))
    return found


def _column(token: Token, text: str) -> int:
    return text.count("|", text.rfind("\n", 0, token.start) + 1, token.start)


def _runs(tokens: Run) -> list[Run]:
    """Alternating runs of labels and of values."""
    return [list(run) for _, run in groupby(tokens, key=lambda token: token.label is None)]


def _in_sentence(tokens: Run, text: str) -> list[Binding]:
    runs = _runs(tokens)
    before = runs.pop(0) if runs[0][0].label is None else []
    bound = []
    for position in range(0, len(runs), 2):
        labels, between, following, beyond = (*runs[position : position + 4], [], [], [])[:4]
        cut = len(between)
        if following:
            cut = _cut(labels, between, following[0], text, served=bool(before), next_has_own=bool(beyond))
        after = between[:cut]
        shared = bool(before and after) and len(_distinct(labels)) > 1  # as in "17°C in Lisbon, Athens 20°C"
        firm = not shared or len(labels) == 2
        if before:
            bound += _in_order(_listed(labels[:-1] if shared else labels, text), before, text, firm=firm)
        bound += _after(labels[1:] if shared else labels, after, text, firm=firm)
        before = between[cut:]
    return bound


def _cut(labels: Run, values: Run, following: Token, text: str, *, served: bool, next_has_own: bool) -> int:
    """How many of the values between two labels are the first one's. The cut is at the strongest break."""
    chain = [labels[-1], *values, following]
    strengths = [2 if _BREAK.search(text, left.end, right.start) else 1 for left, right in pairwise(chain)]
    if leads_to(values[-1], following, text):
        strengths[-1] = 0
    listed = len(_distinct(_listed(labels[::-1], text)))
    least = 0
    if not served and 1 < listed <= len(values):
        least = listed
    elif not served and (len(values) > 1 or (next_has_own and strengths[-1])):
        least = 1
    # Among equal breaks, a sentence keeps to its habit of naming the value first, or the label.
    return max(range(least, len(strengths)), key=lambda cut: (strengths[cut], -cut if served else cut))


def _after(labels: Run, values: Run, text: str, *, firm: bool) -> list[Binding]:
    """Values that follow labels belong to the list that those end in, or perhaps to the first, as the subject."""
    if not labels or not values:
        return []
    listed, everyone = _listed(labels[::-1], text)[::-1], _distinct(labels)
    if len(_distinct(listed)) == len(everyone):
        return _in_order(listed, values, text, firm=firm)
    is_list = all(_JOINS_VALUES.fullmatch(text, left.end, right.start) for left, right in pairwise(values))
    if is_list and len(values) == len(everyone):  # "Athens is warmer than Lisbon (20°C vs 17°C)"
        return _in_order(everyone, values, text, firm=firm)
    return _in_order(listed, values, text, firm=firm) + [Binding(labels[0], value, False) for value in values]


def _listed(labels: Run, text: str) -> Run:
    """The first label, and those that are in one list with it. The labels may be in reverse order."""
    kept = labels[:1]
    for last, label in pairwise(labels):
        gap = (text, min(last.end, label.end), max(last.start, label.start))
        if label.label != last.label and not _JOINS_LABELS.fullmatch(*gap):
            break
        kept.append(label)
    return kept


def _distinct(labels: Run) -> Run:
    return list({label.label: label for label in labels}.values())


def _in_order(labels: Run, values: Run, text: str, *, firm: bool) -> list[Binding]:
    labels = _distinct(labels)
    groups: list[Run] = []  # a value, with what follows it in brackets: "27°C (81°F)"
    for value in values:
        if groups and text[groups[-1][-1].end : value.start].strip() == "(":
            groups[-1].append(value)
        else:
            groups.append([value])
    if len(labels) == 1 or len(groups) == 1:
        return [Binding(label, value, firm) for label in labels for value in values]
    if len(expected := [group for group in groups if any(value.expected for value in group)]) >= len(labels):
        groups = expected  # the others are workings
    if len(groups) < len(labels):  # only the ends are sure: "16°C, unavailable and 5°C"
        labels, groups, firm = [labels[0], labels[-1]], [groups[0], groups[-1]], False
    return [Binding(label, value, firm) for label, group in zip(cycle(labels), groups) for value in group]
