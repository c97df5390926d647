"""Whether an answer has the recorded one's figures, but says them of the wrong things."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator

from evalkit.matching.claims import Claims, reversed_deeds
from evalkit.matching.figures import Figure, figures_in
from evalkit.matching.statements import sentences_in

Said = dict[str, set[tuple[str, str]]]  # of each thing: kinds and values
_MOST_THINGS = 30
_NAME = r"[A-Z][\w’']{0,40}(?: [A-Z][\w’']{0,40}){0,3}"
_A_WAY = re.compile(rf"(?<!\d )\b({_NAME})(?: \((\w+)\))?(?: to | ?(?:→|->) ?)({_NAME})(?: \((\w+)\))?")
_A_PLACE = re.compile(rf"\b({_NAME}) \(([A-Z]{{3,4}})\)")  # with its code
_A_TOTAL = re.compile(r"total\b[^$€£.\n]{0,40}([$€£][\d,.]+)|([$€£][\d,.]+) (?:in )?total\b", re.IGNORECASE)
_DENIALS = frozenset(["not", "t", "no", "cannot"])


def mispairings(recorded: str, answer: str, held: str) -> Iterator[str]:
    """`held` is all that the answer's model had read."""
    ours, theirs = list(figures_in(recorded)), list(figures_in(answer))
    yield from _swapped(_by_id(recorded), _by_id(answer), fewest_words=2)
    yield from _swapped(_by_amount(recorded), _by_amount(answer), fewest_words=1)
    yield from _turned_round(_passages(recorded), _passages(answer))
    yield from _reversed(recorded, answer)
    yield from _elsewhere(recorded, answer, held)
    for by_thing in (_counts, _halves_of_the_day):
        known = by_thing(ours)
        for thing, values in by_thing(theirs).items():
            if known[thing].isdisjoint(values) and len(known[thing]) == len(values):
                yield f'has {min(values)} for "{thing}", where the recorded one has {min(known[thing])}'
    totals, stated = _totals(recorded), {each.value for each in theirs}
    if totals and totals.isdisjoint(stated) and (other := _totals(answer) & {each.value for each in ours}):
        yield f"gives {min(other)} as the total, where the recorded one has {min(totals)}"


def _by_id(text: str) -> Said:
    """What follows each id, up to the next or the end of its paragraph."""
    said: Said = {}
    for paragraph in text.split("\n\n"):
        current = set[tuple[str, str]]()
        for each in figures_in(paragraph):
            if each.kind == "code":
                current = said.setdefault(each.as_written, set())
            else:
                current.update(_telling(each))
    return said


def _passages(text: str) -> dict[str, str]:
    """Of each id, the sentences that name it alone, and those after them that name none."""
    passages = defaultdict[str, str](str)
    for paragraph in text.split("\n\n"):
        ids = set[str]()
        for sentence in sentences_in(paragraph):
            ids = {each.as_written for each in figures_in(sentence) if each.kind == "code"} or ids
            if len(ids) == 1:
                passages[min(ids)] += f"{sentence}\n"
    return passages


def _turned_round(recorded: dict[str, str], answer: dict[str, str]) -> Iterator[str]:
    for thing in [each for each in recorded if each in answer and len(recorded) > 1][:_MOST_THINGS]:
        yield from (f"{each} of {thing}" for each in reversed_deeds(Claims(recorded[thing]), Claims(answer[thing])))


def _by_amount(text: str) -> Said:
    """What stands in the same phrase as each amount of money."""
    said: Said = {}
    for phrase in re.split(r"[;\n]|[.,] |\band\b", text):
        figures = list(figures_in(phrase))
        if len(amounts := {each.value for each in figures if each.is_money}) == 1:
            said.setdefault(min(amounts), set()).update(*(_telling(each) for each in figures if not each.is_money))
    return said


def _telling(figure: Figure) -> set[tuple[str, str]]:
    if figure.kind not in ("word", "name"):
        return {("money" if figure.is_money else figure.kind, figure.value)}
    word = "denial" if figure.value in _DENIALS else figure.value
    return {("word", word)} if len(word) > len("the") else set()


def _swapped(recorded: Said, answer: Said, fewest_words: int) -> Iterator[str]:
    """Each must have got something of the other's, since an answer may also put its figures before their id."""

    def went(source: str, rival: str, to: str, and_not_to: str) -> list[str]:
        return [kind for kind, _ in (recorded[source] - recorded[rival]) & (answer[to] - answer[and_not_to])]

    for a, b in itertools.combinations([each for each in recorded if each in answer][:_MOST_THINGS], 2):
        there, back, kept = went(a, b, b, a), went(b, a, a, b), went(a, b, a, b) + went(b, a, b, a)
        is_mostly_moved = min(len(there), len(back)) >= fewest_words and len(there + back) > len(kept)
        if _kind_of(a) == _kind_of(b) and (is_mostly_moved or {"money", "date", "time"}.intersection(there, back)):
            yield f"says of {a} what the recorded one says of {b}"


def _kind_of(code: str) -> str:
    found = re.fullmatch(r"(\D+)\d+", code)
    return found[1] if found else ""


def _ways(text: str) -> list[tuple[str, str]]:
    """As in "from Lyon to Porto"."""
    found = _A_WAY.findall(text)
    return [way for start, its, end, ends in found for way in ((start, end), (its, ends)) if all(way)]


def _reversed(recorded: str, answer: str) -> Iterator[str]:
    """Only where the recorded one tells of a single way, by names or codes or both."""
    known = _ways(recorded)
    for start, end in _ways(answer) if len(known) <= 2 else ():
        is_recorded_otherwise = 0 <= recorded.find(end) < recorded.find(start) and (start, end) not in known
        if is_recorded_otherwise and answer.find(start) < answer.find(end):
            yield f"says {start} to {end}, and the recorded one the other way"


def _elsewhere(recorded: str, answer: str, held: str) -> Iterator[str]:
    """A place that nothing has named, while one of the recorded ones is gone."""
    places = _A_PLACE.findall(recorded)
    if lost := [name for name, code in places if not any(word in answer for word in (code, *name.split()))]:
        named = [code for _, code in _A_PLACE.findall(answer)]
        if {code for _, code in places} >= {each for way in _ways(recorded) for each in way if each.isupper()}:
            named += itertools.chain(*_ways(answer))  # or a new name may be that of a bare code
        if other := next((each for each in named if each.split()[-1] not in recorded + held), None):
            yield f"states {other}, where the recorded one has {lost[0]}"


def _counts(figures: list[Figure]) -> defaultdict[str, set[str]]:
    counted = defaultdict(set)
    for number, thing in itertools.pairwise(figures):
        if number.kind == "number" and not number.is_money and thing.kind == "word" and len(thing.value) > len("the"):
            counted[thing.value.removesuffix("s")].add(number.value)
    return counted


def _halves_of_the_day(figures: list[Figure]) -> defaultdict[str, set[str]]:
    halves = defaultdict(set)
    for each in (each for each in figures if each.kind == "time"):
        if found := re.search(r"([ap])\.?m|^(0\d)[:\d]*$|^(1[3-9]|2[0-3]):", each.as_written.lower()):
            halves[each.value].add("am" if found[1] == "a" or found[2] else "pm")
    return halves


def _totals(text: str) -> set[str]:
    return {each.value for found in _A_TOTAL.findall(text) for each in figures_in("".join(found))}
