"""Finds numbers, dates and times as people write them in English, German, Turkish, Vietnamese and Hindi."""

import datetime as dt
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")
PartialDate = tuple[int | None, int, int]

_PLAIN = str.maketrans("ıđ−‑–’º\u00a0\u202f\u2009०१२३४५६७८९", "id---'°   0123456789", "\u093c")
_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")  # Devanagari's combining marks are vowels, and stay
_LATEX_TEXT = re.compile(r"\\(?:text|mathrm|mathbf|boxed)\{([^{}]*)\}")
_MARKUP = {
    "**": "",
    "`": "",
    "{,}": ",",
    "\\,": " ",
    "^\\circ": "°",
    "^{\\circ}": "°",
    "\\%": "%",
    "℃": "°c",
    "℉": "°f",
}
LETTER = "[^\\W\\d_]|[\u0900-\u0963]"


@dataclass(frozen=True)
class Mention(Generic[T]):
    """A number, date or time in a text, and what it could mean."""

    start: int
    end: int
    readings: tuple[T, ...]  # 1,234 and 5/1/2025 each have two


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Text without case, accents or outer spaces."""
    folded = text.casefold()
    if not folded.isascii():
        folded = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", folded)).translate(_PLAIN)
    return folded.strip()


def fold_answer(text: str) -> str:
    """As `fold`, and without the Markdown and LaTeX that models put inside a date or a number."""
    plain = _LATEX_TEXT.sub(r"\1", fold(text))
    for written, meant in _MARKUP.items():
        plain = plain.replace(written, meant)
    return plain


_MONTHS = {
    fold(name): number
    for number, names in enumerate(
        (
            "january jan januar jänner ocak जनवरी",
            "february feb februar şubat फरवरी",
            "march mar märz maerz mär mrz mart मार्च",
            "april apr nisan अप्रैल",
            "may mai mayıs मई",
            "june jun juni haziran जून",
            "july jul juli temmuz जुलाई",
            "august aug ağustos अगस्त",
            "september sep sept eylül सितंबर सितम्बर",
            "october oct oktober okt ekim अक्टूबर अक्तूबर",
            "november nov kasım नवंबर नवम्बर",
            "december dec dezember dez aralık दिसंबर दिसम्बर",
        ),
        1,
    )
    for name in names.split()
}
_MONTH = f"(?P<name>{'|'.join(sorted(_MONTHS, key=len, reverse=True))})(?![a-z])"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:\.?,? (?P<year>\d{4})(?!\d))?"
_DATE_FORMS = [
    re.compile(form)
    for form in (
        r"(?<!\d)(?P<year>\d{4})[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})(?!\d)",
        r"(?<![\d.])(?P<day>\d{1,2})(?P<mark>[./-])(?P<month>\d{1,2})(?P=mark)(?P<year>\d{4}|\d\d)(?!\d| ?°)",
        r"(?<!\d)(?P<day>\d{1,2}) thang (?P<month>\d{1,2})(?!\d)(?:,? (?:nam )?(?P<year>\d{4}))?",
        r"ngay (?P<day>\d{1,2})/(?P<month>\d{1,2})(?![\d/])",
        rf"(?<![\d-])(?P<day>\d{{1,2}})-{_MONTH}-(?P<year>\d{{4}}|\d\d)(?!\d)",
        rf"(?<![a-z]){_MONTH}\.? (?:the )?{_DAY}(?!\d|:\d){_YEAR}",
        rf"(?<![\d:]){_DAY}\.?[ -]?(?:of )?{_MONTH}{_YEAR}",
    )
]
_WEEKDAY = re.compile(r"(?:(?:[a-z]{3,6}(?:day|tag)|mittwoch|mon|tue|wed|thu|fri|sat|sun),? )?")
_WHOLE_NUMBER = re.compile(r"-?(?P<digits>(?!0\d)\d(?:[\d.,' ]*\d)?)|\((?P<debit>\d[\d.,' ]*[.,]\d\d)\)")
_TIME = re.compile(
    r"(?<![\d:+])(?P<hour>\d{1,2})"
    r"(?:(?::|\.(?=\d\d ?(?:uhr|[ap]m))|h| gio )(?P<minute>\d\d)(?::\d\d)?(?!\d)|(?= ?(?:[ap]\.?m\b|uhr|o'clock|बजे)))"
    r"(?: ?(?P<half>[ap])\.?m\b)?"
)
_NUMBER = re.compile(
    r"(?<!\d)(?<![\d ]\.)(?P<minus>(?:(?<![\w)])-[$€£₹]?|(?:minus|negative|eksi|माइनस) ))?"
    r"(?P<digits>\d+(?:[.,']\d+)*(?: \d{3}(?!\d))*(?:[.,]\d+)?)(?P<below> ?(?:°[cf]?|degrees)? below zero)?"
)
# Words that mean something else in another of these languages (Turkish "on", German "elf") are left out.
_NUMBER_WORDS = {
    fold(word): float(number)
    for language in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "null eins zwei drei vier fünf sechs sieben acht neun zehn - zwölf",
        "sıfır - iki üç dört - altı yedi sekiz dokuz",
        "शून्य - दो तीन चार पाँच छह सात आठ नौ दस",
    )
    for number, word in enumerate(language.split())
    if word != "-"
}
_NUMBER_WORD = re.compile(f"(?<!{LETTER}|-)(?:{'|'.join(_NUMBER_WORDS)})(?!{LETTER}|-)")


@lru_cache(maxsize=64)
def dates(text: str) -> list[Mention[PartialDate]]:
    """The dates in folded text. One that gives no year has None for it."""
    found: list[Mention[PartialDate]] = []
    for form in _DATE_FORMS:
        for match in form.finditer(text):
            parts = match.groupdict()
            year = int(parts["year"]) if parts.get("year") else None
            year = year + 2000 if year is not None and year < 100 else year
            month, day = _MONTHS[parts["name"]] if "name" in parts else int(parts["month"]), int(parts["day"])
            readings = [(year, month, day), *([(year, day, month)] if parts.get("mark") in ("/", "-") else [])]
            if valid := tuple(reading for reading in readings if 1 <= reading[1] <= 12 and 1 <= reading[2] <= 31):
                found.append(Mention(match.start(), match.end(), valid))
    # Of two readings that overlap, the fuller one is the date: "18 may 1, 2025" is not the 18th of May.
    kept: list[Mention[PartialDate]] = []
    for mention in sorted(found, key=lambda mention: (mention.readings[0][0] is None, mention.start)):
        if not any(mention.start < other.end and other.start < mention.end for other in kept):
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)


def spans_of_date(text: str, year: int | None, month: int, day: int) -> list[tuple[int, int]]:
    """Where folded text gives this date, with its year or with none."""
    wanted = {(year, month, day), (None, month, day)}
    return [(mention.start, mention.end) for mention in dates(text) if wanted.intersection(mention.readings)]


def whole_date(text: str) -> set[PartialDate]:
    """The readings of folded text that is a date with a year, and nothing else but its weekday or a time."""
    return _date_and_time(text)[0]


def whole_moment(text: str) -> str | None:
    """Folded text that is just one date, time or both, in ISO form. Spreadsheets add midnight to a plain date."""
    readings, time = _date_and_time(text)
    if len(readings) != 1:
        return None if readings or not re.search(r":\d\d:00|[ap]m$", text) else _whole_time(text)
    year, month, day = readings.pop()
    try:
        date = dt.date(year or 0, month, day).isoformat()
    except ValueError:
        return None
    return date if time in (None, "00:00") else f"{date}T{time}"


def _date_and_time(text: str) -> tuple[set[PartialDate], str | None]:
    found = dates(text) if any(map(str.isdigit, text)) else []
    if len(found) != 1 or not _WEEKDAY.fullmatch(text, 0, found[0].start):
        return set(), None
    rest = text[found[0].end :]
    time = _whole_time(rest.lstrip(", t"))
    return {reading for reading in found[0].readings if reading[0] and (time or not rest)}, time


def _whole_time(text: str) -> str | None:
    match = _TIME.fullmatch(text)
    if not match or re.search(r":\d\d:(?!00)", text):
        return None
    hour, minute = times(text)[0].readings[0]
    return f"{hour:02}:{minute:02}" if hour < 24 and minute < 60 else None


def whole_number(text: str) -> tuple[float, ...]:
    """The readings of folded text that is a number and nothing else. `007` is a name, and (5.00) is a debit."""
    match = _WHOLE_NUMBER.fullmatch(text)
    if not match:
        return ()
    digits = match["digits"] or match["debit"]
    readings = (float(digits),) if re.fullmatch(r"\d+\.\d+", digits) else sorted(_readings(digits), reverse=True)
    return tuple(-reading if text[0] in "-(" else reading for reading in readings if reading < 1e15)


@lru_cache(maxsize=64)
def times(text: str) -> list[Mention[tuple[int, int]]]:
    found = []
    for match in _TIME.finditer(text):
        hour, minute = int(match["hour"]), int(match["minute"] or 0)
        hours = [hour % 12 + (12 if match["half"] == "p" else 0)] if match["half"] else [hour]
        if not match["half"] and hour < 12 and not match["hour"].startswith("0"):
            hours.append(hour + 12)  # "2:30 in the afternoon"
        found.append(Mention(match.start(), match.end(), tuple((each, minute) for each in hours)))
    return found


@lru_cache(maxsize=64)
def numbers(text: str) -> list[Mention[float]]:
    """The numbers in folded text, other than those that are part of a date or a time."""
    taken = [(mention.start, mention.end) for mention in dates(text)] + [(m.start, m.end) for m in times(text)]
    for start, end in taken:
        text = text[:start] + " " * (end - start) + text[end:]
    found = []
    for match in _NUMBER.finditer(text):
        sign = -1 if match["minus"] or match["below"] else 1
        if readings := _readings(match["digits"]):
            found.append(Mention(match.start(), match.end(), tuple(sign * reading for reading in readings)))
        if " " in match["digits"] or not readings:  # a list, perhaps: "100 200" or "1,2,3"
            for piece in re.finditer(r"[^ ]+" if readings else r"\d+", match["digits"]):
                start = match.start("digits") + piece.start()
                found.append(Mention(start, start + len(piece[0]), _readings(piece[0])))
    found += [Mention(match.start(), match.end(), (_NUMBER_WORDS[match[0]],)) for match in _NUMBER_WORD.finditer(text)]
    return sorted(found, key=lambda mention: mention.start)


_NUMBER_FORMS = (
    (
        re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
        str.maketrans("", "", ",' "),
    ),
    (re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,(?!\d\d0$)\d+)?"), str.maketrans(",", ".", ". ")),
)


def _readings(digits: str) -> tuple[float, ...]:
    return tuple({float(digits.translate(plain)) for form, plain in _NUMBER_FORMS if form.fullmatch(digits)})
