"""Names what a vendor would refuse, before anything is sent."""

import warnings
from collections.abc import Iterable, Sequence

from evalkit.cases.model import Case
from evalkit.cases.tools import OfferedTool
from evalkit.errors import EvalkitError, EvalkitWarning, suggest
from evalkit.models.contracts import setting_refusals, unsent_strictness
from evalkit.models.model import Model, Settings
from evalkit.protocols.protocol import protocols
from evalkit.running.options import RunOptions
from evalkit.strategies.base import Strategy
from evalkit.text import count, shorten

_SENT_TO_A_NAMED_MODEL = ("max_output_tokens", "temperature", "reasoning_effort", "extra_body")


def _tools_of(cases: Sequence[Case]) -> list[OfferedTool]:
    return list({id(tool): tool for case in cases for tool in case.tools}.values())


def _warn_of_each(problems: Iterable[str | None]) -> None:
    for problem in dict.fromkeys(filter(None, problems)):
        warnings.warn(problem, EvalkitWarning, stacklevel=1)


def _unsent_reply(case: Case) -> str | None:
    if case.if_asked and all(step.optional for step in case.all_steps):
        return f"The `if_asked` of '{case.id}' is never sent, as it has no step to leave unmade. Use `then` instead."
    return None


def check_models(models: Sequence[Model], cases: Sequence[Case]) -> None:
    """A compatible host may take what the vendor does not, so there it is only a warning."""
    tools = _tools_of(cases)
    _warn_of_each(map(_unsent_reply, cases))
    for model in models:
        refusals = list(setting_refusals(model, offers_tools=bool(tools)))
        refusals += dict.fromkeys(each for tool in tools for each in model.codec.refusals(tool.for_request))
        if refusals and (model.simulated or not model.compatible_host):
            raise EvalkitError("\n".join(f"{model.label}: {each}" for each in refusals))
        _warn_of_each(f"{model.label}: its host may refuse this as the vendor does. {each}" for each in refusals)
    _warn_of_each(unsent_strictness(model.codec, tool) for model in models for tool in tools)


def check_strategies(strategies: Sequence[Strategy], every_case: Sequence[Case], chosen: Sequence[Case]) -> None:
    """A misspelt tool would leave a preset the same as its base."""
    known = {tool.name for case in every_case for tool in case.tools}
    for strategy in strategies:
        hidden = set(strategy.hide_tools)
        if name := min({*hidden, *strategy.descriptions} - known, default=None):
            raise EvalkitError(f"strategies.{strategy.name}: no case has the tool '{name}'. {suggest(name, known)}")
        prompts = (
            {case.system or "" for case in every_case} if strategy.replace_system is None else {strategy.replace_system}
        )
        found = {passage for prompt in prompts for passage in strategy.edits.passages_in(prompt)}
        if passage := next((each for each in strategy.remove_system if each not in found), None):
            raise EvalkitError(
                f"strategies.{strategy.name}: no system prompt holds '{shorten(passage, 80)}'. Copy it word for word."
            )
        if stuck := [case.id for case in chosen if hidden and _needs_one_of(hidden, case)]:
            _warn_of_each(
                [
                    f"'{strategy.name}' hides a tool that every plan needs in {count(len(stuck), 'case')}, such as "
                    f"'{stuck[0]}'. No model can solve those. Give them `plans` that use the other tools."
                ]
            )


def _needs_one_of(tools: set[str], case: Case) -> bool:
    return any(
        part.graphs and all(any(graph.steps[n].tool in tools for n in graph.required) for graph in part.graphs)
        for part in case.parts
    )


def check_for_any_vendor(cases: Sequence[Case]) -> None:
    tools = _tools_of(cases)
    _warn_of_each(map(_unsent_reply, cases))
    _warn_of_each(
        each
        for tool in tools
        for protocol in protocols().values()
        for each in protocol.codec.refusals(tool.for_request)
    )
    _warn_of_each(unsent_strictness(protocols()["responses"].codec, tool) for tool in tools)


def check_for_an_agent(options: RunOptions, models: Sequence[Model], cases: Sequence[Case]) -> None:
    for model in models:
        stated = [name for name, value in model.settings if value != getattr(Settings(), name)]
        allowed = ("max_turns", "strict", *(_SENT_TO_A_NAMED_MODEL if model.name else ()))
        if name := next((name for name in stated if name not in allowed), None):
            fix = "Name a model with -m, or drop it" if name in _SENT_TO_A_NAMED_MODEL else "Drop it"
            raise EvalkitError(f"--{name.replace('_', '-')}: with --agent, the agent's own code decides that. {fix}.")
    if options.api_key_env and not models[0].name:
        raise EvalkitError("--api-key-env: name the model that the key is for, with -m.")
    if any(case.if_asked for case in cases):
        _warn_of_each(["`if_asked` is not sent to an agent, which gets all of the user's messages as it starts."])
