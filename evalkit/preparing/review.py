"""Checks a dataset's steps against their tools, and audits the tools for parallel safety."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from evalkit.cases.model import Case
from evalkit.cases.steps import Step
from evalkit.cases.tools import OfferedTool
from evalkit.datasets.loading import Dataset
from evalkit.effects.deciding import depends_on_its_command
from evalkit.effects.names import names_a_change, words_of
from evalkit.errors import EvalkitError, suggest
from evalkit.json_values import Json
from evalkit.matching.matchers import ABSENT, NoExample, example, matcher_name
from evalkit.tools.toolbox import Toolbox

FLOODING_WIDTH = 5
SUGGESTED_CONCURRENCY = 4
_LIMIT_HINT = re.compile(r"rate.?limit|quota|throttl|per (second|minute)", re.IGNORECASE)


def step_errors(dataset: Dataset, toolbox: Toolbox) -> Iterator[EvalkitError]:
    """Steps that no valid call could meet."""
    for position, case in enumerate(dataset.cases):
        for place, step in case.located_steps():
            tool = case.tool(step.tool)
            if tool and not step.error and (problem := _argument_problem(step, tool, toolbox)):
                yield dataset.error(position, (*place, "args"), problem)


def _argument_problem(step: Step, tool: OfferedTool, toolbox: Toolbox) -> str | None:
    properties = tool.parameters.get("properties", {})
    for name, expected in step.args.items():
        try:
            value = example(expected)
        except NoExample:
            continue
        if value is ABSENT:
            continue
        if properties and name not in properties and not tool.parameters.get("additionalProperties"):
            return f"{tool.name} has no argument '{name}'. {suggest(name, properties)}"
        # A pattern's example is only part of a value, so it says nothing about an enum or a length.
        partial = matcher_name(expected) in ("$contains", "$date", "$time", "$number")
        if not partial:
            for error in toolbox.validator(tool).iter_errors({name: value}):
                if error.path and error.validator != "required":
                    return (
                        f"'{name}' breaks the schema of {tool.name}: {error.message}. Change the value or the schema."
                    )
    missing = [name for name in tool.parameters.get("required", ()) if name not in step.args]
    return (
        f"the step is exact but lacks the required argument '{missing[0]}'. Add it." if step.exact and missing else None
    )


def ignored_returns(cases: Sequence[Case]) -> list[str]:
    """The real tools for which a step gives `returns`."""
    steps = ((step, case.tool(step.tool)) for case in cases for step in case.all_steps)
    return sorted(
        {step.tool for step, tool in steps if step.returns is not None and tool and not tool.answers_from_steps}
    )


@dataclass
class ToolReview:
    """What `evalkit check` says of one tool."""

    tool: OfferedTool
    widest: int = 0  # the most calls that one case lets a model make at once
    findings: list[str] = field(default_factory=list)
    changes: Json = field(default_factory=dict)

    @property
    def revised(self) -> Json:
        definition = self.tool.model_dump(exclude_defaults=True, exclude={"kind", "supplied"})
        return definition | {"parallel_safe": self.tool.parallel_safe} | self.changes


def review_tools(cases: Sequence[Case]) -> list[ToolReview]:
    reviews = {tool.digest: ToolReview(tool) for case in cases for tool in case.tools}
    for case in cases:
        for level in case.levels():
            for name, width in Counter(step.tool for step in level).items():
                if tool := case.tool(name):
                    reviews[tool.digest].widest = max(reviews[tool.digest].widest, width)
        for tool in case.tools:
            _review_order(reviews[tool.digest], case.tools)
    for review in reviews.values():
        _review_safety(review)
    return list(reviews.values())


def _review_order(review: ToolReview, neighbours: Sequence[OfferedTool]) -> None:
    """`write_file` probably needs `create_file` to have run."""
    verb, *subject = words_of(review.tool.name)
    for other in neighbours:
        ordered = (
            other.name in review.changes.get("runs_after", review.tool.runs_after)
            or review.tool.name in other.runs_after
        )
        if subject and verb != "create" and words_of(other.name) == ["create", *subject] and not ordered:
            review.changes["runs_after"] = [*review.tool.runs_after, other.name]
            review.findings.append(f"It could start before {other.name} has finished. Add runs_after: [{other.name}].")


def _review_safety(review: ToolReview) -> None:
    tool = review.tool
    if not tool.is_the_users:
        return
    if tool.side_effects is None and tool.may_have_side_effects and not depends_on_its_command(tool.name):
        review.changes |= {"side_effects": True, "parallel_safe": False}
        why = (
            "Its name suggests side effects"
            if names_a_change(tool.name)
            else "Its name does not say that it only reads"
        )
        review.findings.append(f"{why}, so a stray call fails a trial. Set side_effects to true or false.")
    elif tool.side_effects and tool.parallel_safe:
        review.changes["parallel_safe"] = False
        review.findings.append(
            "It has side effects yet is marked parallel_safe. Set that to false unless its calls cannot clash."
        )
    elif tool.parallel_safe and tool.max_concurrency is None:
        if limited := _LIMIT_HINT.search(tool.description):
            review.findings.append(
                f"Its description mentions a limit ('{limited[0]}'), so a fan-out could flood it. Set max_concurrency."
            )
        elif review.widest >= FLOODING_WIDTH:
            review.findings.append(
                f"One case calls it {review.widest} times at once, which could flood a limited service. Set "
                "max_concurrency."
            )
        if limited or review.widest >= FLOODING_WIDTH:
            review.changes["max_concurrency"] = SUGGESTED_CONCURRENCY
