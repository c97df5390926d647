"""The same conversations in other harnesses. Run by the Python that has them; prints each one's reported seconds."""

import asyncio
import functools
import json
import os
import sys
import tempfile
import time

# Kept apart from server.py, which imports evalkit.
PROMPT = "What is the weather in Oslo, Rome and Cairo?"
PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
IN_FLIGHT = 64
os.environ |= {
    "OTEL_SDK_DISABLED": "true",
    "LOGFIRE_SEND_TO_LOGFIRE": "false",
    "LOGFIRE_IGNORE_NO_CONFIG": "1",
    "LOCAL_API_KEY": "none",
}


def bare(url: str, conversations: int, in_flight: int = IN_FLIGHT) -> list[float]:
    import openai

    client, times, left = openai.AsyncOpenAI(base_url=url, api_key="none"), [], iter(range(conversations))
    tools = [
        {
            "type": "function",
            "function": {"name": "get_weather", "description": "Get the weather.", "parameters": PARAMETERS},
        }
    ]

    async def work() -> None:
        for number in left:
            messages, spent = [{"role": "user", "content": f"{PROMPT} ({number})"}], 0.0
            while True:
                started = time.perf_counter()
                message = (
                    (await client.chat.completions.create(model="loopback", messages=messages, tools=tools))
                    .choices[0]
                    .message
                )
                spent += time.perf_counter() - started
                if not message.tool_calls:
                    break
                messages.append(message.model_dump(exclude_none=True))
                messages += [
                    {"role": "tool", "tool_call_id": call.id, "content": "sunny"} for call in message.tool_calls
                ]
            times.append(spent)

    async def main() -> None:
        async with client:
            await asyncio.gather(*(work() for _ in range(in_flight)))

    asyncio.run(main())
    return times


def pydantic_evals(url: str, conversations: int) -> list[float]:
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_evals import Case, Dataset
    from pydantic_evals.evaluators import Contains

    agent = Agent(OpenAIChatModel("loopback", provider=OpenAIProvider(base_url=url, api_key="none")))

    @agent.tool_plain
    async def get_weather(city: str) -> str:
        """Get the weather."""
        return "sunny"

    async def task(prompt: str) -> str:
        return (await agent.run(prompt)).output

    cases = [Case(name=f"c{number}", inputs=f"{PROMPT} ({number})") for number in range(conversations)]
    report = Dataset(name="loopback", cases=cases, evaluators=[Contains("sunny")]).evaluate_sync(
        task, max_concurrency=IN_FLIGHT, progress=False
    )
    return [case.task_duration for case in report.cases]


def inspect_ai(url: str, conversations: int) -> list[float]:
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import includes
    from inspect_ai.solver import generate, use_tools
    from inspect_ai.tool import ToolDef

    async def get_weather(city: str) -> str:
        return "sunny"

    tool = ToolDef(get_weather, name="get_weather", description="Get the weather.", parameters={"city": "The city."})
    samples = [Sample(f"{PROMPT} ({number})", target="sunny") for number in range(conversations)]
    with tempfile.TemporaryDirectory() as logs:
        task = Task(samples, solver=[use_tools(tool), generate()], scorer=includes())
        (log,) = eval(
            task,
            model="openai-api/local/loopback",
            model_base_url=url,
            max_connections=IN_FLIGHT,
            display="none",
            log_dir=logs,
        )
        if os.environ.get("SKIP_TIMES"):  # reading the log back is not part of running an eval
            return [0.0] * log.results.completed_samples
        return [sum(event.working_time for event in sample.events if event.event == "model") for sample in log.samples]


if __name__ == "__main__":
    harness = {
        "bare": bare,
        "bare, 8 at once": functools.partial(bare, in_flight=8),  # its pool costs more with each connection
        "pydantic-evals": pydantic_evals,
        "inspect": inspect_ai,
    }[sys.argv[1]]
    print(json.dumps(harness(sys.argv[2], int(sys.argv[3]))))
