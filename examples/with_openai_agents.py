"""An agent on the OpenAI Agents SDK."""

import sys

from agents import Agent, Runner, function_tool
from weather import get_weather

agent, items = Agent("Weather", tools=[function_tool(get_weather)]), []

for line in sys.stdin:
    result = Runner.run_sync(agent, [*items, {"role": "user", "content": line.strip()}])
    items = result.to_input_list()
    print(result.final_output)
