"""The round trips of one conversation that could have been saved, with no case to say what it should have done."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from evalkit.trial import Opportunity, Trial
from evalkit.waste.dependence import Link, Setting, links_of

Messages = dict[int, list[Link]]  # by turn


def opportunities_in(trial: Trial, setting: Setting) -> list[Opportunity]:
    """No turn has two. A `chain` here is only a candidate, until other conversations bear it out."""
    if sum(bool(turn.calls) for turn in trial.turns) < 2:
        return []
    links = links_of(trial, setting)
    messages = {turn: list(own) for turn, own in itertools.groupby(links, key=lambda link: link.turn)}
    found = {each.turn: each for each in _repeats(messages)}
    kept = {turn: own for turn, own in messages.items() if turn not in found}
    likely, at_most = (list(_joinable(links, kept, confidence)) for confidence in ("likely", "possible"))
    found |= {each.turn: each for each in likely}
    # With fewer waits a different message may be the one that goes, so only the totals can be compared.
    others = [each for each in at_most if each.turn not in found][: len(at_most) - len(likely)]
    found |= {each.turn: each for each in others}
    found |= {each.turn: each for each in _chains(links, kept) if each.turn not in found}
    return [found[turn] for turn in sorted(found)]


def count_saveable(trial: Trial, found: Sequence[Opportunity]) -> None:
    confidences = [each.confidence for each in found if each.kind != "chain"]
    trial.scores.saveable_round_trips = confidences.count("likely")
    trial.scores.possibly_saveable_round_trips = confidences.count("possible")


def _tools(links: Sequence[Link]) -> list[str]:
    return sorted({link.call.name for link in links})


def _repeats(messages: Messages) -> Iterator[Opportunity]:
    for turn, links in messages.items():
        if all(link.repeats for link in links):
            doubt = next((link.doubt_of_repeat for link in links if link.doubt_of_repeat), "")
            earlier = max(link.repeats or 0 for link in links)
            yield Opportunity(turn, "repeat", "possible" if doubt else "likely", _tools(links), earlier, doubt)


def _joinable(
    links: Sequence[Link], messages: Messages, confidence: Literal["likely", "possible"]
) -> Iterator[Opportunity]:
    """A message is needed only if one of its calls lies deeper than all before it."""
    deepest = [0]  # by turn, up to and including it
    depths: defaultdict[int, int] = defaultdict(int)  # by a link's identity
    first_at: dict[tuple[int, str | None], int] = {}  # the first turn at a depth, and the first there with each tool
    for turn, own in messages.items():
        deepest += deepest[-1:] * (turn - len(deepest))
        for link in own:
            after = max(link.shown_after, link.suspected_after) if confidence == "likely" else link.shown_after
            depths[id(link)] = 1 + max([deepest[after], *(depths[id(links[each])] for each in link.copies_from)])
        depth, tools = max(depths[id(link)] for link in own), _tools(own)
        if depth <= deepest[-1]:
            doubt = "" if confidence == "likely" else max(own, key=lambda link: link.suspected_after).doubt
            if len(tools) == 1 and (twin := first_at.get((depth, tools[0]))):
                yield Opportunity(turn, "fan_out", confidence, tools, twin, doubt)
            else:
                other = first_at[depth, None]
                together = _tools([*messages[other], *own])
                yield Opportunity(
                    turn, "independent" if together[1:] else "fan_out", confidence, together, other, doubt
                )
        deepest.append(max(depth, deepest[-1]))
        for link in own:
            for tool in (None, link.call.name):
                first_at.setdefault((depths[id(link)], tool), turn)


def _chains(links: Sequence[Link], messages: Messages) -> Iterator[Opportunity]:
    def only_passes_on(link: Link) -> bool:
        follows = link.shown_after < link.turn - 1 and link.is_explained
        return follows and any(links[n].turn == link.turn - 1 and not links[n].call.error for n in link.copies_from)

    for turn, own in messages.items():
        pair = [*_tools(messages.get(turn - 1, ())), *_tools(own)]
        if len(pair) == len(set(pair)) == 2 and all(map(only_passes_on, own)):
            yield Opportunity(turn, "chain", "possible", pair, turn - 1)
