"""The figures, ids, dates, times and names in a text, each in one spelling."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORTH = {word: n for n, word in enumerate(_UNITS)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_SPELT = "|".join(sorted(_WORTH, key=len, reverse=True))
_NTH = r"(?:st|nd|rd|th)?"
_FIGURE = re.compile(
    rf"""(?P<iso>\d{{4}}-(?P<im>\d\d)-(?P<id>\d\d))T?
    |\b(?P<m1>{_MONTH})\.?\ (?P<d1>\d\d?){_NTH}\b(?!:\d)
        (?:\ ?(?:[-–]|and|to|or)\ ?(?P<d3>\d\d?){_NTH}\b(?![:.,]\d|\ [ap]\.?m))?
    |\b(?:(?P<d4>\d\d?){_NTH}\ ?(?:[-–]|and|to|or)\ ?)?(?P<d2>\d\d?){_NTH}\ (?:of\ )?(?P<m2>{_MONTH})\b
    |\b(?P<s1>\d\d?)/(?P<s2>\d\d?)(?:/\d{{2,4}})?\b
    |\b(?P<day>\d\d?)(?:st|nd|rd|th)\b
    |(?<![\d:.])(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::\d\d(?:\.\d+)?)?(?:\+1)?(?:\ ?[ap]\.?m\b)?
        |(?:[-–]|\ to\ )(?=[\d:]+\ ?[ap]\.?m\b)|\ ?[ap]\.?m\b)
    |\b(?P<noon>noon|midnight)\b
    |(?P<sign>[$€£]\ ?)?(?<![\w])(?P<number>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:\.\d+)?)(?-i:[a-z]{{1,2}}\b)?(?!\w)
    |\b(?P<spelt>(?:{_SPELT})(?:[-\ ](?:and\ )?(?:{_SPELT}|hundred|thousand))*)\b
    |(?P<word>[^\W_]+(?:_[^\W_]+|(?<=[a-z])-\d\w*)*)""",
    re.IGNORECASE | re.VERBOSE,
)
_LIST_NUMBER = re.compile(
    r"(?m)^[ \t#*|]*(?:(?:option|flight|leg|step) )?\(?\d{1,2}(?:[.):]\**(?=\s)| \|)|\(\d\)", re.IGNORECASE
)
_A_YEAR = re.compile(r"(19|20)\d\d")
_SHORTEST_CODE_OF_LETTERS = 5


class Figure(NamedTuple):
    """`value` is the same for every spelling. A time is on a clock of 12 hours, and a date has no year."""

    kind: Literal["number", "code", "date", "time", "name", "word"]
    value: str
    as_written: str
    is_money: bool = False
    is_spelt_out: bool = False


def figures_in(text: str) -> Iterator[Figure]:
    """With every other word, as a `name` if it has a capital in the middle of a sentence."""
    text = _LIST_NUMBER.sub(" ", text).replace("**", "").replace("\u00a0", " ").replace("\u202f", " ")
    for found in _FIGURE.finditer(text):
        said = found[0]
        if word := found["word"]:
            yield _word(word, text[max(found.start() - 3, 0) : found.start()].rstrip(" ")[-1:])
        elif number := found["number"]:
            if found["sign"] or not _A_YEAR.fullmatch(number):
                is_money = bool(found["sign"]) or text.startswith((" dollar", " USD", " euro"), found.end())
                yield Figure("number", plain_number(float(number.replace(",", ""))), said, is_money)
        elif found["spelt"]:
            yield Figure("number", str(_worth_of(said)), said, is_spelt_out=True)
        elif found["hour"] or found["noon"]:
            yield Figure("time", f"{int(found['hour'] or 0) % 12}:{found['minute'] or '00'}", said.rstrip("-– to"))
        else:
            yield from (Figure("date", each, said) for each in _dates(found))


def plain_number(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


@lru_cache(maxsize=20_000)
def _word(word: str, before: str) -> Figure:
    if any(map(str.isdecimal, word)) or (word.isupper() and len(word) >= _SHORTEST_CODE_OF_LETTERS):
        return Figure("code", re.sub(r"[-_]", "", word.lower()), word)
    is_a_name = word.istitle() and len(word) > 2 and before not in ("", ".", "!", "?", "\n", "-", "#", "|", "*")
    return Figure("name" if is_a_name else "word", word.lower(), word)


def _dates(found: re.Match[str]) -> list[str]:
    """A day with no month is `?-DAY`."""
    if found["iso"]:
        return [f"{int(found['im'])}-{int(found['id'])}"]
    if found["s1"]:
        first, second = int(found["s1"]), int(found["s2"])
        return [f"{first}-{second}" if first <= 12 else f"{second}-{first}"]
    if found["day"]:
        return [f"?-{int(found['day'])}"]
    month = _MONTHS.index((found["m1"] or found["m2"])[:3].lower()) + 1
    return [f"{month}-{int(day)}" for name in ("d1", "d3", "d4", "d2") if (day := found[name])]


def _worth_of(spelt: str) -> int:
    total = 0
    for word in re.split(r"[- ]", spelt.lower()):
        if word in ("hundred", "thousand"):
            total = total * 1000 if word == "thousand" else total - total % 1000 + total % 1000 * 100
        else:
            total += _WORTH.get(word, 0)
    return total
