"""An agent on pydantic-ai."""

import sys

from pydantic_ai import Agent
from weather import get_weather

agent, history = Agent("openai-chat:gpt-5.4-mini", tools=[get_weather]), []

for line in sys.stdin:
    result = agent.run_sync(line.strip(), message_history=history)
    history = result.all_messages()
    print(result.output)
