"""The units that a number can be written with. Nothing is converted."""

import re
from dataclasses import dataclass
from functools import lru_cache

from evalkit.matching.spellings import LETTER, fold


@dataclass(frozen=True)
class Unit:
    """Such as kilometres, of the dimension length."""

    dimension: str
    name: str | None  # None for "degrees", which names no scale

    def admits(self, other: "Unit") -> bool:
        return self.dimension == other.dimension and (self.name == other.name or None in (self.name, other.name))


# By dimension, each unit's spellings, with its name first.
_UNITS = {
    "temperature": (
        "°C|C|celsius|centigrade|santigrat|सेल्सियस",
        "°F|F|fahrenheit|फ़ारेनहाइट",
        "K|°K|kelvin|kelvins",
    ),
    "share": ("%|percent|per cent|prozent|प्रतिशत",),
    "duration": (
        "ms|millisecond|milliseconds",
        "seconds|second|sec|secs|sekunden|saniye|giây|सेकंड",
        "minutes|minute|min|mins|minuten|dakika|phút|मिनट",
        "hours|hour|h|hr|hrs|stunde|stunden|saat|घंटे",
        "days|day|night|nights|tag|tage|tagen|gün|ngày|दिन",
        "business days|business day|working days|working day|werktage",
        "weeks|week|woche|wochen|hafta|tuần|हफ़्ते|सप्ताह",
        "months|month|monat|monate|monaten|ay|tháng|महीने",
        "years|year|jahr|jahre|jahren|yıl|năm|साल",
    ),
    "length": (
        "mm|millimetre|millimetres|millimeter|millimeters",
        "cm|centimetre|centimetres|centimeter|centimeters",
        "m|metre|metres|meter|meters",
        "km|kilometre|kilometres|kilometer|kilometers",
        "inches|inch",
        "ft|foot|feet",
        "miles|mile|mi",
    ),
    "area": (
        "m²|m2|m^2|sqm|sq m|sq. m|square metre|square metres|square meter|square meters|quadratmeter",
        "cm²|cm2|square centimetres|square centimeters",
        "km²|km2|square kilometres|square kilometers",
        "ft²|ft2|sq ft|sq. ft|square foot|square feet",
    ),
    "volume": ("ml|millilitres|milliliters", "l|litre|litres|liter|liters", "m³|m3|cubic metres|cubic meters"),
    "mass": ("mg|milligrams", "g|gram|grams", "kg|kilo|kilos|kilogram|kilograms", "lb|lbs", "oz|ounce|ounces"),
    "speed": ("km/h|kph", "mph", "m/s", "knots"),
    "data": ("kB|kilobytes", "MB|megabytes", "GB|gigabytes", "TB|terabytes"),
    "money": ("USD|$|dollar|dollars", "EUR|€|euro|euros", "GBP|£", "INR|₹|rupees", "JPY|¥|yen", "CHF", "cents|cent"),
}
_BY_SPELLING = {
    fold(spelling): Unit(dimension, spellings.partition("|")[0])
    for dimension, units in _UNITS.items()
    for spellings in units
    for spelling in spellings.split("|")
}
_DEGREES = fold("degrees?|deg|grad|derece|độ(?= c\\b| f\\b|\\W*$|[,.;])|डिग्री")
_UNSCALED = Unit("temperature", None)


def _any_of(spellings: list[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_AFTER = re.compile(
    rf"[ -]?(?P<degrees>(?:{_DEGREES})(?!{LETTER})|°)?"
    rf"(?: ?(?:(?:more|full|whole|calendar) )?(?P<unit>{_any_of(list(_BY_SPELLING))})(?!{LETTER}|\d))?"
)
_CURRENCIES = [spelling for spelling, unit in _BY_SPELLING.items() if unit.dimension == "money"]
_BEFORE = re.compile(rf"(?<!\w)(?P<unit>{_any_of([name for name in _CURRENCIES if len(name) < 4] + ['%'])}) ?$")
# A single letter names a unit only beside a number, or in the brackets of a heading.
_ANYWHERE = re.compile(
    rf"(?<!{LETTER})(?:{_any_of([name for name in _BY_SPELLING if len(name) > 1 or not name.isalpha()])}"
    rf"|(?:(?<=\d)|(?<=\d )|(?<=\())[cfk])(?!{LETTER})"
)


def unit_named(name: str) -> Unit:
    """A unit that is not in the table stands for itself."""
    folded = fold(name)
    if folded == "°" or re.fullmatch(_DEGREES, folded):
        return _UNSCALED
    return _BY_SPELLING.get(re.sub(f"^(?:{_DEGREES}) ", "", folded)) or Unit(folded, folded)


def unit_beside(text: str, start: int, end: int) -> tuple[Unit | None, int]:
    """The unit that folded text gives the number at this place, and where the two end."""
    if signed := re.compile(r"-([$€£₹])").match(text, start):
        return _BY_SPELLING[signed[1]], end
    if before := _BEFORE.search(text, max(start - 4, 0), start):
        is_another_numbers = text[: before.start()].rstrip()[-1:].isdigit()
        if not is_another_numbers:
            return _BY_SPELLING[before["unit"]], end
    after = _AFTER.match(text, end)
    if after and after["unit"] and (not after["degrees"] or _BY_SPELLING[after["unit"]].admits(_UNSCALED)):
        return _BY_SPELLING[after["unit"]], after.end()
    return (_UNSCALED, after.end("degrees")) if after and after["degrees"] else (None, end)


def is_in(wanted: Unit, written: Unit | None, text: str, end: int) -> bool:
    """Whether a number that ends here, with this unit beside it, can be in the wanted unit.

    One that names none takes it from a heading or from the end of its list, as in "34/31/35 °F".
    """
    if written and written.name:
        return wanted.admits(written)
    if written and not wanted.admits(written):
        return False
    named = [(at, unit) for at, unit in _named_in(text) if unit.dimension == wanted.dimension]
    if not named or any(wanted.admits(unit) for _, unit in named):
        return True
    sentence_end = re.compile(r"[.?!]\s|\n|$").search(text, end)
    return sentence_end is not None and named[0][0] > sentence_end.start()


@lru_cache(maxsize=64)
def _named_in(text: str) -> list[tuple[int, Unit]]:
    return [(match.start(), _BY_SPELLING[match[0]]) for match in _ANYWHERE.finditer(text)]
