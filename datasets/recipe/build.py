"""Prints datasets/workflows.yaml: python datasets/recipe/build.py > datasets/workflows.yaml"""

import importlib
import sys

import yaml
from solving import SOLUTIONS, Solver

HEAD = """\
# yaml-language-server: $schema=../docs/dataset.schema.json
# Made by datasets/recipe/build.py, which runs a solution of each case on the tools. Model-written and model-labelled.
name: workflows
system: >-
  You work for the user through the tools. Today is Tuesday, March 10, 2026. Amounts are in dollars.
  Carry out a request without asking first, unless the user wants to be asked. Change nothing else.
cases:
"""
CARRY_ON = "The tools have all that you need. Please carry on with what I asked."
SPARE_TURNS = 10  # beyond one for each step


def built(solution, tags):
    world = solution.__module__
    solver = Solver(world)
    solution(solver)
    first, *later = solver.parts
    steps = [step for part in solver.parts for step in part["steps"]]
    tags = [world, *tags, *(["pages"] if any("cursor" in step.get("args", ()) for step in steps) else [])]
    entry = {"id": solution.__name__.replace("_", "-"), "tags": tags, "tools": [f"workflows.{world}"]}
    entry |= {"state": {"failures": solver.failures}} if solver.failures else {}
    entry |= first | ({"then": later} if later else {}) | {"if_asked": CARRY_ON}
    turns = max(len(part["steps"]) for part in solver.parts) + SPARE_TURNS
    return entry | ({"max_turns": turns} if turns > 20 else {}) | {"end_state": solver.changes()}


class Dumper(yaml.SafeDumper):
    """A step takes one line."""

    def represent_mapping(self, tag, mapping, flow_style=None):
        return super().represent_mapping(tag, mapping, "tool" in mapping or "$number" in mapping)

    def represent_sequence(self, tag, sequence, flow_style=None):
        return super().represent_sequence(tag, sequence, not any(isinstance(each, dict) for each in sequence))

    def ignore_aliases(self, data):
        return True


if __name__ == "__main__":
    for module in ("shop", "travel", "console"):
        importlib.import_module(module)
    cases = (yaml.dump([built(*each)], Dumper=Dumper, sort_keys=False, width=1000) for each in SOLUTIONS)
    sys.stdout.write(HEAD + "\n".join(cases))
