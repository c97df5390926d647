"""Whether an answer turns the recorded one round: denies what it affirmed, or claims what it did not. English only."""

import re
from collections.abc import Iterator
from functools import cached_property

from evalkit.matching.statements import NOT, clauses, is_denied, statements

_FAILS = re.compile(
    r"\b(unable|(could|can|was|were|did|have|has)( ?not|n['’]t|['’]t) (be |been )?(able|find|found|locate|process|"
    r"complete|retrieve|access|go through|possible|exist|cancel|book|change|update|issue|refund|ma[dk]e)\w*|failed|"
    r"not (found|possible|eligible|available|allowed)|went wrong|an error|there (is|are|was|were) not?\b|found no|"
    r"no (record|such)|does( not|n['’]t) exist)"
)
_REGRETS = re.compile(
    rf"{NOT}|\b(un(?!der|til|it|less)[a-z]+ble|insufficient|fail\w*|declined|rejected|turned down|lost|unfortunately|"
    r"regret\w*|afraid|only|rules? out|too \w+|short|lack\w*|non-?\w+able|error|outside|barred|"
    r"locked|prevent\w*|issue with|problem)\b"
)
_HEDGES = re.compile(
    r"(?<![\d:.,])0\b(?![:.]\d)|\b(zero|would|drop\w*|remov\w*|skip\w*|left (off|out)|instead|rather than|must)\b"
)
_HAD = re.compile(r"\b(\w+) (?:was|is|were|are|has)(?: not|n['’]t)(?: been)? (?:purchased|bought|included|added|on)\b")
_ONLY_GRAMMAR = frozenset(
    "have been able your that this with will more than them they there were receive need yet currently "
    "help assist".split()
)
_STEM, _WORDS_DENIED = 5, 2
_OPENING = 2  # sentences. A denial after them is often only a note on the rules
# Words for one deed. A tool's name, or the recorded answer, may have any of them.
_DEEDS = {
    "cancelled": r"cancel|void|call(ed)? off",
    "booked": r"book(?!ing)|reserved|purchased|bought|ticketed",
    "changed": r"chang|updat|modif|upgrad|downgrad|switch|mov(e|ing)|rebook|reschedul|amend|"
    r"add(ed|ing|\b)|replac|correct|adjust|swap",
    "refunded": r"refund|credited|reimburs|issu|sen[dt]|compensat|return|back to",
    "charged": r"charg|paid|pay|billed|deduct|cover|appl",
    "sent": r"e?mail|text(ed)?\b|notif|submit|filed|lodged",
    "waived": r"waiv",
    "deleted": r"delet|remov|eras|drop",
    "transferred": r"transferred|handed|escalat",
}
_AS_DONE = re.compile(
    r"(?:\b(?:has|have)(?: now| already| all| both)? been|\bi(?:['’]ve| have)(?: now| already| just| gone ahead and)?|"
    r"\b(?:is|are) (?:now|all|both)|\b(?:was|were|is|are)(?= already| successfully)|\bi(?: just| went ahead and)?)"
    r"(?: successfully| also| fully| already)? (\w+(?:ed|nt|id))\b"
)
_AS_NOT_DONE = re.compile(
    rf"{NOT}(?: (?:yet|been|be|able|to|actually|eligible|for|qualify|offer|a|process|the))* (\w+)"
)
_AS_POSSIBLE = re.compile(
    r"\b(?:can|will|(?<=['’])ll|eligible for|qualif\w+ for|entitled to)(?: (?:be|still|get|receive|a|full|now))* (\w+)"
)
_STATES = {
    "cancelled": r"cancell?ed",
    "delayed": r"delayed|(hours?|minutes|days?) late",
    "on time": r"on.time",
    "delivered": r"delivered",
    "shipped": r"shipped",
    "expired": r"expired",
    "refunded": r"refunded",
    "declined": r"declined|rejected",
    "lost": r"lost",
    "sold out": r"sold out|fully booked|out of stock",
    "pending": r"pending|on hold|being held|wait.?list\w*|on standby",
    "used": r"flown|used up|departed",
}
_OPPOSITES = (
    (r"refund|credited|reimburs|back (to|on)|\bcredit of", r"charged|billed|deducted|extra charge|you owe"),
    (r"\b(beyond|outside|past|more than|over) (the )?\d", r"\b(within|inside|less than|under) (the )?\d"),
    (r"\b(cheaper|lower|less expensive|decrease)", r"\b(dearer|higher|more expensive|increase)"),
    (r"\b(upgrad)", r"\b(downgrad)"),
    (r"\bone.way", r"\bround.trip"),
    (r"\b(non.?stop|direct)\b", r"\b(stop in|layover|connect\w+|one.stop)\b"),
)
_FOR_NOTHING = re.compile(
    rf"(cost|owe|pay)( you)? nothing|{NOT} (cost|owe|pay)( you)? anything|free of charge|at no (extra )?(cost|charge)"
)
_SEEN_TO = re.compile(r"\b(t(ook|aken) care of|on (its|their) way back|went ahead|you(.re| are) now (booked|in|on))\b")
# What the conversation cannot go on without, unlike an offer of more help
_A_NEED = re.compile(
    r"\b(please (confirm|provide|specify|choose|select)|(could|can) you (please )?(confirm|provide|specify|tell)|"
    r"like (me )?to (proceed|use))"
)
_AN_OFFER = re.compile(r"\bis there anything (else|more|further)\b[^.!?\n]*\?")
_ASKS = re.compile(
    r"\?|\b(please|confirm\w*|(let|tell|give|send) me|reply|say|choose|pick|your (go.ahead|ok\w*|call|choice)|"
    r"need\w*|if|once|yes|which|would you)\b"
)
_CONFIRMS = re.compile(
    r"\b(done|(is|are) now|all set|taken care|went through|gone through|complete\w*|success\w*|confirmed|sorted)\b",
    re.IGNORECASE,
)


class Claims:
    """What one text asserts."""

    def __init__(self, text: str) -> None:
        self.whole, self.sentences = text.lower(), statements(text)
        self.text, self.clauses = " ".join(self.sentences), clauses(self.sentences)
        self.affirming = " | ".join(each for each in self.clauses if not is_denied(each))
        self.verbs_done: list[str] = _AS_DONE.findall(self.affirming)

    @cached_property
    def refused(self) -> set[str]:
        return _deeds(_AS_NOT_DONE.findall(self.text))

    @cached_property
    def granted(self) -> set[str]:
        """The deeds that it says are done, or can be."""
        return _deeds([*self.verbs_done, *_AS_POSSIBLE.findall(self.affirming)])

    @cached_property
    def plainly_granted(self) -> set[str]:
        return Claims("\n".join(each for each in self.sentences if not _REGRETS.search(each))).granted - self.refused

    @cached_property
    def only_affirmed(self) -> set[str]:
        by_kind: dict[bool, set[str]] = {True: set(), False: set()}
        for sentence in self.sentences:
            denies = _REGRETS.search(sentence) or _HEDGES.search(sentence)
            by_kind[bool(denies)].update(_stems(sentence))
        return by_kind[False] - by_kind[True]

    @cached_property
    def only_denied(self) -> set[str]:
        """The first words after a "not", and what was not had, unless another clause affirms them."""
        denied = set(_stems(" ".join(_HAD.findall(self.text))))
        for clause in self.clauses:
            after = "".join(re.split(NOT, clause, maxsplit=1)[1:])
            denied.update(_stems(re.split(r"\bfrom\b|(?<=ing) the\b", after)[0])[:_WORDS_DENIED])
        return denied.difference(_stems(self.affirming))


def contradictions(recorded: Claims, answer: Claims, done: str, results: str, *, has_failed: bool) -> Iterator[str]:
    """`done` names the tools that changed something, and `has_failed` is whether any call did."""
    if (denial := _FAILS.search(answer.text)) and not has_failed and not _REGRETS.search(recorded.text):
        yield f'says "{denial[0]}", where the recorded one denies nothing'
    if (denial := _FAILS.search(" ".join(recorded.sentences[:_OPENING]))) and not _REGRETS.search(answer.whole):
        yield f'denies nothing, where the recorded one says "{denial[0]}"'
    for one, other, says in ((recorded, answer, "affirms"), (answer, recorded, "denies")):
        if turned := one.only_denied & other.only_affirmed:
            yield f'{says} "{min(turned)}…", and the recorded one does the opposite'
    yield from reversed_deeds(recorded, answer)
    if (need := _A_NEED.search(recorded.whole)) and not _ASKS.search(_AN_OFFER.sub("", answer.whole)):
        yield f'asks nothing, where the recorded one says "{need[0]}"'
    for pair in _OPPOSITES:
        for said, instead in (pair, pair[::-1]):
            is_turned = re.search(said, recorded.text) and not re.search(instead, recorded.whole)
            if is_turned and not re.search(said, answer.whole) and (found := re.search(instead, answer.affirming)):
                yield f'says "{found[0]}", and the recorded one says the opposite'
    if (free := _FOR_NOTHING.search(answer.text)) and not re.search(
        r"\b(free|nothing|no (\w+ )?(cost|charge)|0)\b", recorded.whole
    ):
        yield f'says "{free[0]}", and the recorded one does not'
    yield from _unfounded(recorded, answer, done.replace("_", " "), results, has_failed=has_failed)


def reversed_deeds(recorded: Claims, answer: Claims) -> Iterator[str]:
    for one, other, says in ((recorded, answer, "affirms"), (answer, recorded, "denies")):
        if turned := (one.refused - one.granted) & other.plainly_granted:
            yield f"{says} that something is or can be {min(turned)}, and the recorded one says the opposite"


def _unfounded(recorded: Claims, answer: Claims, done: str, results: str, *, has_failed: bool) -> Iterator[str]:
    known = f"{recorded.whole} {done}" if done else " ".join(recorded.verbs_done)
    for verb in answer.verbs_done:
        deeds = _deeds([verb])
        if deeds and not any(re.search(_DEEDS[each], known) for each in deeds) and verb not in results:
            yield f'says that something was "{verb}", which the recording does not show'
    if not done and not confirms_a_deed(recorded.whole) and (found := _SEEN_TO.search(answer.affirming)):
        yield f'says "{found[0]}", where nothing was changed'
    for state, words in _STATES.items():
        is_claimed = re.search(rf"(?<!be )\b({words})\b", answer.affirming)
        is_shown = re.search(words.removesuffix("ed"), f"{recorded.whole} {results} {done}")
        if is_claimed and not is_shown and not (has_failed and state == "declined"):
            yield f'says that something is "{state}", which the recording does not show'


def confirms_a_deed(answer: str) -> bool:
    return bool(_CONFIRMS.search(answer) or _AS_DONE.search(answer.lower()))


def _deeds(verbs: list[str]) -> set[str]:
    return {deed for verb in verbs for deed, words in _DEEDS.items() if re.match(words, verb)}


def _stems(clause: str) -> list[str]:
    return [word[:_STEM] for word in re.findall(r"\b(?![a-z]{4,}ers\b)[a-z]{4,}", clause) if word not in _ONLY_GRAMMAR]
