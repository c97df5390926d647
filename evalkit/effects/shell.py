"""Whether a shell command only reads. What is not known to may write."""

import itertools
import re
from collections.abc import Sequence
from functools import lru_cache

_READERS = frozenset(
    "[ basename cat cd cksum cmp column comm cut df diff dirname du echo egrep false fgrep file grep head id "
    "jq ls md5sum nl od printenv printf ps pwd readlink realpath seq sha1sum sha256sum sleep stat strings tac "
    "tail test tr true type uname uptime wc which whoami hexdump free nproc lsof pgrep".split()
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
        "env": r".",
        "curl": r"^(-\w*[XdFToOK]|--(request|data|json|form|upload|output|remote-name|config))",
    }.items()
}
_READING_SUBCOMMANDS = {
    "git": "blame cat-file describe diff grep log ls-files ls-tree merge-base rev-list rev-parse shortlog show status",
    "docker": "images inspect logs ps",
    "kubectl": "describe get logs top",
    "pip": "freeze list show",
    "npm": "list ls view",
}
_FLAGS_WITH_A_VALUE = ("-C", "-n", "--namespace", "--context")  # before a subcommand
_KEYWORDS = ("do", "done", "if", "then", "else", "elif", "fi", "while", "!", "{", "}", "time")
_GIT_LISTINGS = re.compile(
    r"(branch|tag|remote)( (-[arvl]+|--(list|all|show-current)))*|(stash|worktree) list|config (--get \S+|-l|--list)"
)
_HARMLESS_REDIRECTION = re.compile(r"(?:\d|&)?>>? ?/dev/null|\d?>&[12]")
_SEPARATORS = "|&;\n"
_QUOTED_OR_A_COMMENT = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<!\S)#[^\n]*""", re.DOTALL)
# Within quotes these are text, so others stand for them until the command has been split.
_AS_TEXT = {ord(each): 0xE000 + number for number, each in enumerate(f"{_SEPARATORS}<>()`$")}
_AS_TYPED = {hidden: typed for typed, hidden in _AS_TEXT.items()}
_QUOTES = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
_WORD = re.compile(rf"(?:{_QUOTES.pattern}|\S)+", re.DOTALL)
_BETWEEN_PROGRAMS = re.compile(f"[{_SEPARATORS}()]+")
_RUNS_A_COMMAND = re.compile(r"\$\(|`|<\(|<<")


def only_reads(command: str | Sequence[str]) -> bool:
    if not isinstance(command, str):
        return _program_only_reads(list(command))
    programs = programs_in(command)
    return programs is not None and all(map(_program_only_reads, programs))


@lru_cache(maxsize=256)
def programs_in(command: str) -> list[list[str]] | None:
    """The words of each. None if it writes to a file or runs a command within a command, or cannot be split."""
    command = _HARMLESS_REDIRECTION.sub("", _QUOTED_OR_A_COMMENT.sub(_made_harmless, command))
    if _RUNS_A_COMMAND.search(command) or ">" in command or {'"', "'"} & set(_QUOTED_OR_A_COMMENT.sub("", command)):
        return None
    programs = (_WORD.findall(each) for each in _BETWEEN_PROGRAMS.split(command))
    return [[_QUOTES.sub(_unquoted, word).translate(_AS_TYPED) for word in words] for words in programs if words]


def _unquoted(found: re.Match[str]) -> str:
    return found[0][1:] if found[0].startswith("\\") else found[0][1:-1]


def _made_harmless(found: re.Match[str]) -> str:
    if found[0].startswith("#") or found[0] == "\\\n":
        return " "
    still_runs = found[0].startswith('"') and re.search(r"\$\(|`", found[0])
    return found[0] if still_runs else found[0].translate(_AS_TEXT)


def _program_only_reads(words: list[str]) -> bool:
    words = list(itertools.dropwhile(lambda word: word in _KEYWORDS or re.match(r"\w+=", word), words))
    if not words or words[0] == "for" or words[1:] == ["--version"]:
        return True
    program, *rest = words
    if program == "xargs":
        return _program_only_reads(list(itertools.dropwhile(re.compile(r"-|\d+$|\{\}$").match, rest)))
    program = re.sub(r"^(/usr)?/bin/", "", program)
    if program in ("bash", "sh", "zsh"):
        return len(rest) == 2 and rest[0] in ("-c", "-lc") and only_reads(rest[1])
    if program in _WRITING_WORDS:
        return not any(map(_WRITING_WORDS[program].search, rest))
    if program not in _READING_SUBCOMMANDS:
        return program in _READERS
    while rest and rest[0] in ("--no-pager", *_FLAGS_WITH_A_VALUE):
        rest = rest[1 if rest[0] == "--no-pager" else 2 :]
    if not rest or any(word.startswith("--output=") and program == "git" for word in rest):
        return False
    is_a_listing = program == "git" and bool(_GIT_LISTINGS.fullmatch(" ".join(rest)))
    return is_a_listing or rest[0] in _READING_SUBCOMMANDS[program].split()
