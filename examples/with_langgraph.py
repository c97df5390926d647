"""An agent on LangGraph."""

import sys

from langchain.agents import create_agent
from weather import get_weather

agent, messages = create_agent("openai:gpt-5.4-mini", [get_weather]), []

for line in sys.stdin:
    messages = agent.invoke({"messages": [*messages, ("user", line.strip())]})["messages"]
    print(messages[-1].text)
