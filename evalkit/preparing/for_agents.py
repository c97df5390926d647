"""A dataset's cases as they are for the user's own agent, whose tools are its own."""

from collections.abc import Mapping
from pathlib import Path

from evalkit.bundled import is_bundled
from evalkit.cases.model import Case
from evalkit.cases.tools import OfferedTool
from evalkit.datasets.loading import Catalogue
from evalkit.json_values import Json
from evalkit.tools.builtin import BUILTIN_TOOLS
from evalkit.tools.workflows import tools_called


def catalogue_for(dataset: Path, supplied: Mapping[str, OfferedTool], *, is_for_an_agent: bool) -> Catalogue:
    any_other = _named_only if is_for_an_agent and not is_bundled(dataset) else None
    return Catalogue(BUILTIN_TOOLS, supplied, any_other, tools_called)


def _named_only(name: str) -> OfferedTool:
    """For a tool that a dataset names and does not define."""
    return OfferedTool(name=name, kind="agent")


def for_an_agent(case: Case) -> Case:
    if case.is_for_an_agent:
        return case
    tools = [tool.as_an_agents() for tool in case.tools]
    fields: Json = {name: getattr(case, name) for name in Case.model_fields} | {"tools": tools, "is_for_an_agent": True}
    return Case.model_construct(**fields)
