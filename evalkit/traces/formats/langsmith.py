"""LangSmith's runs, as `list_runs` gives them or as the SDK posts and patches them."""

from collections.abc import Iterable, Iterator
from typing import Any

from evalkit.json_values import Json, first, given
from evalkit.traces import payloads
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.logged import ID_KEYS
from evalkit.traces.observed import TraceOutcome
from evalkit.traces.outcomes import outcome_among
from evalkit.traces.replies import moment
from evalkit.traces.spans import Span


class LangSmith(Format):
    """One run an entry. A chain repeats its children's messages, so only models' and tools' are read."""

    name, order = "langsmith", 9

    @staticmethod
    def claims(value: Any) -> bool:
        return (
            isinstance(value, dict)
            and value.keys() >= {"id", "trace_id"}
            and bool(value.keys() & {"dotted_order", "run_type"})
        )

    def read(self, entry: Entry) -> Iterable[Found]:
        runs = [entry.value]
        while runs:
            run = runs.pop()
            runs += run.get("child_runs") or ()
            self.shelf.put(run["id"], {name: each for name, each in run.items() if each and name != "child_runs"})
        return ()

    def finish(self) -> Iterator[Found]:
        for rows in self.shelf.take():
            run: Json = {name: each for row in rows for name, each in row.items()}
            run["extra"] = {name: each for row in rows for name, each in (row.get("extra") or {}).items()}
            yield _span(run)
            if outcome := outcome_among(
                (name, each.get("avg")) for name, each in (run.get("feedback_stats") or {}).items()
            ):
                yield TraceOutcome(str(run["trace_id"]), outcome)


def _span(run: Json) -> Span:
    kind, extra, outputs = str(run.get("run_type")).upper(), run["extra"], run.get("outputs")
    metadata, settings = extra.get("metadata") or {}, extra.get("invocation_params") or {}
    attributes = {payloads.KIND: kind, "session.id": first(metadata, *ID_KEYS)}
    if kind == "LLM":
        attributes |= {
            payloads.INPUT: run.get("inputs"),
            payloads.OUTPUT: outputs,
            payloads.USAGE: metadata.get("usage_metadata") or run,
            "llm.model_name": ((outputs or {}).get("llm_output") or {}).get("model_name")
            or metadata.get("ls_model_name"),
            "llm.provider": metadata.get("ls_provider"),
            "llm.invocation_parameters": settings,
        }
    elif kind == "TOOL":
        output = (outputs or {}).get("output", outputs)
        message = output.get("kwargs") or output if isinstance(output, dict) else {}
        attributes |= {
            payloads.INPUT: run.get("inputs"),
            payloads.OUTPUT: message["content"] if "tool_call_id" in message else output,
            "tool.id": extra.get("tool_call_id") or message.get("tool_call_id"),
        }
    return Span(
        str(run.get("name") or ""),
        given(**attributes),
        "langsmith",
        str(run["trace_id"]),
        str(run["id"]),
        run.get("parent_run_id"),
        moment(run.get("start_time")),
        moment(run.get("end_time")),
        run.get("error"),
    )


FORMAT = LangSmith
