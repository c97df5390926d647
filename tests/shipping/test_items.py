"""The wrapper's memory of a history changes nothing but its speed."""

import json

from hypothesis import given
from hypothesis import strategies as st

from evalkit.shipped import items
from evalkit.shipped.items import Items

TEXTS = st.text(' ,:]}"\\é1', max_size=4).map(lambda end: end + "x" * 300 * (len(end) % 2) + end)
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


@given(st.lists(VALUES, max_size=6), VALUES, st.sampled_from([None, 1]))
def test_a_growing_history_is_read_and_written_as_the_json_module_does(history, other, indent):
    kept = Items()
    for length in (*range(len(history) + 1), len(history)):
        body = {"messages": history[:length], "other": other}
        read = kept.loads(json.dumps(body, indent=indent, ensure_ascii=False).encode())
        assert read == body and kept.dumps(read) == json.dumps(body).encode()


def test_items_that_differ_only_at_their_end_are_told_apart():
    kept = Items()
    for end in "aba":
        body = {"messages": [{"content": "x" * 1000 + end}]}
        assert json.loads(kept.dumps(kept.loads(json.dumps(body).encode()))) == body


def test_an_item_is_parsed_once_until_too_much_is_held(monkeypatch):
    monkeypatch.setattr(items, "_MOST_KEPT", 5000)
    kept = Items()

    def item(text):
        return kept.loads(json.dumps({"messages": [{"content": text}]}).encode())["messages"][0]

    first = item("a")
    assert item("a") is first
    item("b" * 5000)
    assert item("a") is not first
