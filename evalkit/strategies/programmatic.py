"""The vendor's own programmatic tool calling: the model's code runs at the vendor, and its calls come to us."""

from dataclasses import replace

from evalkit.messages import ToolOffer
from evalkit.models.model import gpt_version
from evalkit.rewriting.technique import Technique
from evalkit.strategies.base import Strategy

_RESULT = "It returns {type} as JSON text, or as it is if that is a str. `?` marks a key that may be missing."


class Programmatic(Technique):
    """Marks the tools as callable only from the vendor's code."""

    key = "programmatic"
    noun = "the vendor's programs"
    gist = "has the model call the tools from code that its vendor runs"
    by_hand = (
        "Add the code tool: `programmatic_tool_calling` on Responses, or `code_execution_20260120` on Messages. "
        'Give your own tools `allowed_callers`: `["programmatic"]` or `["code_execution_20260120"]`. Send each result '
        "back with its call's `caller` on Responses, and with the reply's `container` on Messages."
    )
    runs_code = True

    def obstacle(self, protocol: str, model: str, cloud: str | None, *, serial: bool) -> str | None:
        if protocol not in ("messages", "responses"):
            return "Only Messages and Responses have programmatic tool calling."
        if protocol == "messages" and cloud in ("bedrock", "vertex"):
            return "Bedrock and Vertex lack Anthropic's programmatic tool calling."
        if protocol == "messages" and serial:
            return "Anthropic's programmatic tool calling cannot go with parallel calls switched off."
        if 0 < gpt_version(model) < 5.6:
            return "OpenAI's programmatic tool calling begins with gpt-5.6."
        return None

    def offer(self, offers: list[ToolOffer]) -> list[ToolOffer]:
        sentence = (self.wording or {})["result"]
        told = {tool.name: sentence.replace("{type}", tool.result_type) for tool in offers if tool.result_type}
        described = (f"{offer.description}\n{told.get(offer.name, '')}".strip() for offer in offers)
        return [replace(o, description=text, for_programs=True) for o, text in zip(offers, described, strict=True)]

    def describe(self) -> str:
        return "the vendor's own code tool, through which alone they can be called"


TECHNIQUES = (Programmatic,)
STRATEGIES = (Strategy.model_validate({"name": "programmatic", Programmatic.key: {"result": _RESULT}}),)
