"""Each seam of the design holds to what it is for."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit.messages import Message, Request, Text, ToolResult, ToolUse
from evalkit.providers.codecs import CODECS
from evalkit.text import as_text
from evalkit.trace import read_block

WORDS = st.text("ab é", min_size=1, max_size=5)
SAID = st.builds(Message.said, st.sampled_from(["user", "assistant"]), WORDS)
CALLS = st.builds(ToolUse, WORDS, st.just("get"), st.dictionaries(WORDS, st.integers(), max_size=2))
RESULTS = st.builds(ToolResult, WORDS, st.just("get"), WORDS)
MESSAGES = st.one_of(
    SAID,
    st.builds(Message, st.just("assistant"), st.lists(CALLS, min_size=1, max_size=3).map(tuple)),
    st.builds(Message, st.just("user"), st.lists(RESULTS, min_size=1, max_size=3).map(tuple)),
)


def meaning(messages):
    def of(content):
        if isinstance(content, ToolUse):
            return content.id, content.name, read_block("", content.arguments).arguments
        if isinstance(content, ToolResult):
            return content.id, as_text(content.value["output"] if isinstance(content.value, dict) else content.value)
        return content.text

    return [(message.role, of(each)) for message in messages for each in message.content if each != Text("")]


@pytest.mark.parametrize("protocol", CODECS)
@given(st.lists(MESSAGES, min_size=1, max_size=5))
def test_every_codec_reads_the_messages_that_it_writes(protocol, messages):
    codec = CODECS[protocol]
    assert meaning(codec.read_request(codec.write_request(Request(messages))).messages) == meaning(messages)
