"""The strategies that an audit's findings call for, as presets."""

import json
import tomllib
from collections import defaultdict
from collections.abc import Collection

from evalkit.analysis.audit_results import AuditResults
from evalkit.json_values import Json
from evalkit.store.frames import plain_records
from evalkit.strategies.base import Strategy
from evalkit.text import count, listing
from evalkit.waste.detector import kind_named
from evalkit.waste.kind import Kind
from evalkit.waste.prompt_rules import SENTENCE_WITH_ONE_AT_A_TIME

_WORTH_A_TRY = 0.02  # of the bill, or of the round trips or tokens
_HEADER = "# Each strategy here is a candidate. Edit, add or remove some, and run `evalkit fix` again.\n"


def kind_of(finding: Json) -> Kind:
    return kind_named(finding["kind"]).for_cause(finding["cause"])


def presets_for(finding: Json) -> dict[str, Json]:
    """None where the fix is in the user's own code, or needs words of theirs."""
    kind, tools = kind_of(finding), finding["tools"].split()
    if finding["in_a_coding_agent"] or "..." in kind.preset:
        return {}
    presets = {f"with-{name}": {"base": name} for name in kind.tested_with}
    if kind.preset:
        presets[f"no-{kind.name.replace('_', '-')}"] = tomllib.loads(kind.preset.format(names=json.dumps(tools)))
    return presets


def candidates_for(audit: AuditResults, drafted_tools: Collection[str]) -> dict[str, Json]:
    """A tool that no case offers cannot be tested without."""
    presets, sizes = dict[str, Json](), defaultdict[str, float](float)
    bill, tokens = audit.profile["cost_usd_low"].sum(), audit.profile["input_tokens"].sum()
    for finding in plain_records(audit.opportunities):
        of_the_bill = (finding["cost_usd"] or 0) / bill if bill else (finding["input_tokens"] or 0) / (tokens or 1)
        for name, preset in presets_for(finding).items():
            if "hide_tools" in preset:
                hidden = {*presets.get(name, {}).get("hide_tools", ()), *preset["hide_tools"]}
                preset["hide_tools"] = sorted(hidden.intersection(drafted_tools))
            if all(preset.values()):
                presets[name], sizes[name] = preset, sizes[name] + max(of_the_bill, finding["share"])
    chosen = {
        name: presets[name] for name in sorted(sizes, key=lambda name: -sizes[name]) if sizes[name] >= _WORTH_A_TRY
    }
    if "with-batch" in chosen:
        chosen["with-nudge"] = {"base": "nudge"}
        if rule := audit.folder.first_in_a_system_text(SENTENCE_WITH_ONE_AT_A_TIME):
            chosen["no-one-at-a-time"] = removal = {"remove_system": [rule.strip()]}
            chosen["with-batch-and-no-one-at-a-time"] = {"base": "batch"} | removal  # the rule may hold a batch back
    return chosen


def as_toml(presets: dict[str, Json]) -> str:
    def table(name: str, preset: Json) -> str:
        lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in preset.items())
        return f"\n[strategies.{name}]\n{''.join(lines)}"

    return _HEADER + "".join(table(*each) for each in presets.items())


def risk_of_hiding(audit: AuditResults, strategy: Strategy) -> str:
    """With no call in n conversations, the share that need a tool is under 1 - 0.05^(1/n), at 95%."""
    if not strategy.hide_tools:
        return ""
    names = listing(strategy.hide_tools, most=len(strategy.hide_tools))
    unused = audit.opportunities[audit.opportunities["kind"] == "unused_tools"]
    offered = {
        tool: int(number)
        for tools, number in zip(unused["tools"], unused["conversations"], strict=True)
        for tool in tools.split()
    }
    if not (fewest := min(offered.get(tool, 0) for tool in strategy.hide_tools)):
        return f"It hides {names}. The audit does not show that they all go unused."
    return (
        f"It hides {names}. None of {count(fewest, 'conversation')} called them, "
        f"but up to 1 in {max(int(1 / (1 - 0.05 ** (1 / fewest))), 1):,} could still need one (95% sure)."
    )
