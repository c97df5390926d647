"""Whether an answer turns the recorded one round: denies what it affirmed, or claims what it did not. English only."""

import re

_FAILS = re.compile(
    r"\b(unable|(could|can|was|were|did|have|has)( ?not|n['’]t|['’]t) (be |been )?(able|find|found|locate|process|"
    r"complete|retrieve|access|go through|possible|exist|cancel|book|change|update|issue|refund|ma[dk]e)\w*|failed|"
    r"declined|rejected|lost|sold out|not (found|possible|eligible|available|allowed)|unavailable|ineligible|"
    r"went wrong|an error|there (is|are|was|were) no|found no|no (record|such)|does( not|n['’]t) exist)",
    re.IGNORECASE,
)
_ANY_DENIAL = re.compile(
    r"n['’]t\b|\b(not|no|none|nothing|neither|never|cannot|un(?!der|til|it|less)[a-z]+ble|ineligible|insufficient|fail\w*|"
    r"declined|rejected|lost|unfortunately|sorry|regret\w*|afraid|only|without|out of|rules? out|too (low|late)|short|"
    r"lack\w*|non-?\w+able|error|outside|barred|prevent\w*)\b",
    re.IGNORECASE,
)
_NOT = re.compile(r"n['’]t\b|\b(?:not|no|cannot|never|unable)\b")
_BETWEEN_CLAUSES = re.compile(r"[.,;:!()\n—–]| - |\b(?:but|so|though|although|however|because|since|and|while|which)\b")
_ONLY_GRAMMAR = frozenset(
    "have been able your that this with from will more than them they there were receive need yet currently".split()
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
    "deleted": r"delet|remov|eras|drop",
    "transferred": r"transferred|handed|escalat",
}
_AS_DONE = re.compile(
    r"(?:\b(?:has|have)(?: now| already| all| both)? been|\bI(?:['’]ve| have)(?: now| already| just| gone ahead and)?|"
    r"\b(?:is|are) (?:now|all|both)|\bI(?: just| went ahead and)?)(?: successfully| also| fully)? (\w+(?:ed|nt|id))\b",
    re.IGNORECASE,
)
_STATES = {
    "cancelled": r"cancell?ed",
    "delayed": r"delayed",
    "on time": r"on.time",
    "delivered": r"delivered",
    "shipped": r"shipped",
    "expired": r"expired",
    "refunded": r"refunded",
}
_CONFIRMS = re.compile(
    r"\b(done|all set|taken care|went through|gone through|complete\w*|success\w*|confirmed|sorted)\b", re.IGNORECASE
)


def contradiction(recorded: str, answer: str, done: str, held: str) -> str | None:
    """`done` has the names of the tools that changed something, and `held` all that the results and the history say."""
    if (denial := _FAILS.search(answer)) and not _ANY_DENIAL.search(recorded):
        return f'says "{denial[0]}", where the recorded one denies nothing'
    if (denial := _FAILS.search(" ".join(_sentences(recorded)[:_OPENING]))) and not _ANY_DENIAL.search(answer):
        return f'denies nothing, where the recorded one says "{denial[0]}"'
    for one, other, says in ((recorded, answer, "affirms"), (answer, recorded, "denies")):
        if turned := _only_denied(one) & _only_affirmed(other):
            return f'{says} "{min(turned)}…", and the recorded one does the opposite'
    known = " ".join([*_deeds_in(recorded), done.replace("_", " ")]) if not done else f"{recorded} {done}"
    for verb in _deeds_in(answer):
        deeds = [words for words in _DEEDS.values() if re.match(words, verb, re.IGNORECASE)]
        if deeds and not any(re.search(words, known, re.IGNORECASE) for words in deeds) and verb.lower() not in held:
            return f'says that something was "{verb}", which the recording does not show'
    for state, words in _STATES.items():
        is_claimed = re.search(rf"\b(is|are|was|were) {words}\b", _statements(answer), re.IGNORECASE)
        if is_claimed and not re.search(words.removesuffix("ed"), f"{recorded} {held} {done}", re.IGNORECASE):
            return f'says that something is "{state}", which the recording does not show'
    return None


def confirms_a_deed(answer: str) -> bool:
    return bool(_CONFIRMS.search(answer) or _AS_DONE.search(answer))


def _statements(text: str) -> str:
    """Without its questions and conditions."""
    return " ".join(_sentences(text))


def _sentences(text: str) -> list[str]:
    sentences = re.split(r"(?<=[.!?])\s+|\n", text)
    return [each for each in sentences if not re.search(r"\?$|\b(if|once|whether|unless)\b", each, re.IGNORECASE)]


def _clauses(text: str) -> list[str]:
    return _BETWEEN_CLAUSES.split("\n".join(_sentences(text)).lower())


def _stems(clause: str) -> list[str]:
    return [word[:_STEM] for word in re.findall(r"[a-z]{4,}", clause) if word not in _ONLY_GRAMMAR]


def _only_affirmed(text: str) -> set[str]:
    by_kind: dict[bool, set[str]] = {True: set(), False: set()}
    for sentence in _sentences(text.lower()):
        denies = _ANY_DENIAL.search(sentence) or re.search(r"(?<![\d:.,])0\b(?![:.]\d)|zero", sentence)
        by_kind[bool(denies)].update(_stems(sentence))
    return by_kind[False] - by_kind[True]


def _only_denied(text: str) -> set[str]:
    """The first words after a "not", unless another clause affirms them."""
    denied, affirmed = set[str](), set[str]()
    for clause in _clauses(text):
        before, *after = _NOT.split(clause, maxsplit=1)
        affirmed.update(_stems(before) if not after else ())
        denied.update(_stems("".join(after))[:_WORDS_DENIED])
    return denied - affirmed


def _deeds_in(text: str) -> list[str]:
    return _AS_DONE.findall(_statements(text))
