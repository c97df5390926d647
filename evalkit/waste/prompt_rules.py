"""Rules in a system prompt that cause waste."""

import re

ONE_AT_A_TIME = re.compile(
    r"(?<!than )\b(?:one|a single) (?:tool|function)(?: call)? (?:at a time|per (?:turn|message|response|step))"
    r"|\b(?:never|do not|don't) (?:\w+ ){0,3}(?:more than one (?:tool|function)(?: call)? at a time"
    r"|parallel (?:tool|function) calls|(?:tools|functions) in parallel)",
    re.IGNORECASE,
)
SENTENCE_WITH_ONE_AT_A_TIME = re.compile(
    rf"(?:^|(?<=[.!?\n]))[^.!?\n]*?(?:{ONE_AT_A_TIME.pattern})[^.!?\n]*[.!?]?", re.IGNORECASE
)
