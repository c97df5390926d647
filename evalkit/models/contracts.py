"""What each vendor is known to refuse, and no rewriting can mend."""

import re
from collections.abc import Iterator

from evalkit.cases.tools import OfferedTool
from evalkit.models.model import Model, gpt_version

_ANTHROPIC_PROPERTY = re.compile(r"[a-zA-Z0-9_.-]{1,64}")


def tool_refusals(protocol: str, tool: OfferedTool) -> Iterator[str]:
    schema = tool.for_request.parameters
    if protocol == "messages":
        for keyword in ("anyOf", "oneOf", "allOf"):
            if keyword in schema:
                yield f"Anthropic refuses the {keyword} at the root of {tool.name}'s schema. Move it into a property."
        for name in schema["properties"]:
            if not _ANTHROPIC_PROPERTY.fullmatch(name):
                yield (
                    f"Anthropic refuses the property name '{name}' of {tool.name}. "
                    "Rename it, with up to 64 letters, digits, '_', '.' and '-'."
                )
    if protocol in ("generate-content", "interactions") and not re.match("[a-zA-Z_]", tool.name):
        yield f"Gemini refuses the tool name '{tool.name}'. Start it with a letter or '_'."


def unsent_strictness(protocol: str, tool: OfferedTool) -> str | None:
    if not tool.strict:
        return None
    if protocol not in ("responses", "chat"):
        return f"`strict` of {tool.name} is sent only on OpenAI's protocols."
    if not tool.for_request.strict:
        return (
            f"`strict` of {tool.name} is not sent, since OpenAI would refuse its schema. "
            "Require every property, and set additionalProperties: false on each object."
        )
    return None


def setting_refusals(model: Model, *, offers_tools: bool) -> Iterator[str]:
    if model.protocol not in ("responses", "chat"):
        return
    name, version, effort = model.name, gpt_version(model.name), model.settings.reasoning_effort
    always_reasons = name.startswith("gpt-6-astra")
    if (
        model.protocol == "chat"
        and offers_tools
        and (always_reasons or (version >= 5.4 and effort not in (None, "none")))
    ):
        yield f"{name} refuses tools on Chat Completions while it reasons. Use openai:{name}, which is Responses."
    elif always_reasons and effort == "none":
        yield f"{name} refuses the reasoning effort 'none'. Choose another, or leave it out."
    can_reason = (version >= 5 and "chat" not in name) or bool(re.match(r"o\d", name))
    reasons = effort != "none" if effort else not 5.1 <= version < 5.5  # those versions reason only if asked
    if can_reason and reasons and model.settings.temperature not in (None, 1):
        yield f"{name} refuses a temperature while it reasons. Leave it out for this model."
