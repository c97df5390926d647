"""What each vendor is known to refuse, and no rewriting can mend."""

import re
from collections.abc import Iterator

from evalkit.cases.tools import OfferedTool
from evalkit.models.model import Model, gpt_version
from evalkit.protocols.codec import Codec


def unsent_strictness(codec: Codec, tool: OfferedTool) -> str | None:
    if not tool.strict:
        return None
    if not codec.sends_strict:
        return f"`strict` of {tool.name} is sent only on OpenAI's protocols."
    if not tool.for_request.strict:
        return (
            f"`strict` of {tool.name} is not sent, since OpenAI would refuse its schema. "
            "Require every property, and set additionalProperties: false on each object."
        )
    return None


def setting_refusals(model: Model, *, offers_tools: bool) -> Iterator[str]:
    if model.vendor != "openai":
        return
    name, version, effort = model.name, gpt_version(model.name), model.settings.reasoning_effort
    always_reasons = name.startswith("gpt-6-astra")
    if (
        model.protocol.name == "chat"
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
