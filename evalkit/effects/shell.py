"""Whether a shell command only reads. What is not known to may write."""

import itertools
import re
import shlex
from collections.abc import Sequence

_READERS = frozenset(
    "[ basename cat cd cksum cmp column comm cut df diff dirname du echo egrep false fgrep file grep head id "
    "jq ls md5sum nl od printenv printf ps pwd readlink realpath seq sha1sum sha256sum sleep stat strings tac "
    "tail test tr true type uname uptime wc which whoami".split()
)
# These read, unless a word of theirs matches.
_WRITING_WORDS = {
    name: re.compile(pattern)
    for name, pattern in {
        "find": r"^-(delete|exec|ok|fprint|fls)",
        "fd": r"^(-[xX]|--exec)",
        "rg": r"^--pre\b",
        "sort": r"^(-\w*o|--output)",
        "tree": r"^-o",
        "date": r"^(-s|--set|\d)",
        "sed": r"^(-\w*i|--in-place|-f)|(^|[^a-zA-Z\\-])[gpI]*[wWe](\s|$)",
        "awk": r"system|getline|print.*[>|]|^-[if]",
        "uniq": r"^[^-]",
    }.items()
}
_READING_SUBCOMMANDS = {
    "git": "blame cat-file describe diff grep log ls-files ls-tree merge-base rev-list rev-parse shortlog show status",
    "docker": "images inspect logs ps",
    "kubectl": "describe get logs top",
}
_GIT_LISTINGS = re.compile(r"(branch|tag|remote)( (-[arvl]+|--(list|all|show-current)))*|(stash|worktree) list")
_HARMLESS_REDIRECTION = re.compile(r"(?:\d|&)?>>? ?/dev/null|\d?>&[12]")
_SEPARATORS = "|&;\n"


def only_reads(command: str | Sequence[str]) -> bool:
    if not isinstance(command, str):
        return _program_only_reads(list(command))
    if re.search(r"\$\(|`|<\(|<<", command):
        return False
    lexer = shlex.shlex(_HARMLESS_REDIRECTION.sub("", command), posix=True, punctuation_chars=f"{_SEPARATORS}<>()")
    lexer.whitespace, lexer.commenters, lexer.whitespace_split = " \t\r", "", True
    try:
        words = list(lexer)
    except ValueError:
        return False
    if any(">" in word and not word.strip(f"{_SEPARATORS}<>()") for word in words):
        return False
    runs = itertools.groupby(words, key=lambda word: bool(word) and not word.strip(f"{_SEPARATORS}()"))
    return all(_program_only_reads(list(run)) for is_a_separator, run in runs if not is_a_separator)


def _program_only_reads(words: list[str]) -> bool:
    program, *rest = list(itertools.dropwhile(re.compile(r"\w+=").match, words)) or [""]
    program = re.sub(r"^(/usr)?/bin/", "", program)
    if program in ("bash", "sh", "zsh"):
        return len(rest) == 2 and rest[0] in ("-c", "-lc") and only_reads(rest[1])
    if program in _WRITING_WORDS:
        return not any(map(_WRITING_WORDS[program].search, rest))
    if program not in _READING_SUBCOMMANDS:
        return program in _READERS
    while rest[:1] in (["--no-pager"], ["-C"]):
        rest = rest[2 if rest[0] == "-C" else 1 :]
    if not rest or any(word.startswith("--output=") and program == "git" for word in rest):
        return False
    is_a_listing = program == "git" and bool(_GIT_LISTINGS.fullmatch(" ".join(rest)))
    return is_a_listing or rest[0] in _READING_SUBCOMMANDS[program].split()
