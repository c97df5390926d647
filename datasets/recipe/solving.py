"""Runs a case's solution on the real tools, and writes down its steps, its answers and its end state.

A value remembers the step that gave it, so a call that passes one on is `after` that step. A call that a result only
decides names that result in `after`.
"""

import itertools
from collections import Counter

from evalkit.tools.errors import BadArguments, ToolFailed
from evalkit.tools.workflows import WorkflowSession, worlds

SOLUTIONS = []


def case(*tags):
    def add(solution):
        SOLUTIONS.append((solution, tags))
        return solution

    return add


class Word(str):
    failed = False


class Number(int):
    failed = False


class Items(list):
    failed = False


class Record:
    failed = False


def known(value, step):
    if isinstance(value, dict):
        wrapped = Record()
        vars(wrapped).update({name: known(each, step) for name, each in value.items()})
    elif isinstance(value, list):
        wrapped = Items(known(each, step) for each in value)
    elif type(value) in (str, int):
        wrapped = Word(value) if isinstance(value, str) else Number(value)
    else:
        return value
    wrapped.step = step
    return wrapped


def steps_behind(value):
    if hasattr(value, "step"):
        return [value.step]
    return [step for each in value for step in steps_behind(each)] if isinstance(value, list | tuple) else []


def some(chosen, among=None):
    """A choice that leaves nothing, or leaves nothing out, would test nothing."""
    chosen = list(chosen)
    assert chosen and (among is None or len(chosen) < len(among)), f"{len(chosen)} were chosen"
    return chosen


def least(items, key):
    first, *others = sorted(items, key=key)
    assert others and key(first) != key(others[0]), "there is no clear first"
    return first


def most(items, key):
    return least(items, lambda item: -key(item))


def distinct(values):
    return list(dict.fromkeys(values))


class Solver:
    def __init__(self, world):
        self.world = worlds()[f"workflows.{world}"]()  # for writing prompts. What it gives is no step's
        self.parts, self.failures = [], []
        self._session, self._names, self._seen = WorkflowSession({}), Counter(), {}

    def says(self, prompt):
        self.parts.append({"prompt": prompt, "steps": []})

    def answers(self, *facts):
        self.parts[-1]["answer"] = [{"$number": int(f)} if isinstance(f, int) else _plain(f) for f in facts]

    def fails(self, tool, value, message, once=False):
        self.failures.append(
            {"tool": tool, "value": _plain(value), "message": message} | ({"once": True} if once else {})
        )
        self._session.failures.append(self.failures[-1])

    def pages(self, tool, **arguments):
        page = self._call(tool, **arguments)
        ids = [*page.ids]
        while page.next_cursor:
            page = self._call(tool, **arguments, cursor=page.next_cursor)
            ids += page.ids
        return ids

    def leaves_out(self, results):
        """A search may stop at what it is looking for, so the look-ups that found something else are optional."""
        names = {result.step for result in results}
        for step in (step for step in self.parts[-1]["steps"] if step["id"] in names):
            step["optional"] = True

    def changes(self):
        return self._session.changes()

    def __getattr__(self, tool):
        return lambda **arguments: self._call(tool, **arguments)

    def _call(self, tool, after=(), optional=False, **arguments):
        plain = {name: _plain(value) for name, value in arguments.items()}
        key = repr((tool, plain))
        if key in self._seen:
            return self._seen[key]
        self._names[word := tool.split("_")[-1]] += 1
        step = {"id": f"{word}{self._names[word]}", "tool": tool} | ({"args": plain} if plain else {})
        if earlier := distinct(steps_behind([*arguments.values(), after])):
            step["after"] = earlier
        self.parts[-1]["steps"].append(step | ({"optional": True} if optional else {}))
        try:
            self._seen[key] = known(self._session.run(tool, plain), step["id"])
        except ToolFailed as error:
            assert not isinstance(error, BadArguments), error
            self.parts[-1]["steps"][-1]["error"] = str(error)
            failure = known({}, step["id"])
            failure.failed = True
            return failure
        return self._seen[key]


def _plain(value):
    return str(value) if isinstance(value, str) else int(value) if type(value) is Number else value


def flattened(lists):
    return list(itertools.chain.from_iterable(lists))
