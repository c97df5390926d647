"""An agent on the google-genai SDK, which calls the function by itself. It streams with --stream."""

import sys

from google import genai
from weather import get_weather

client = genai.Client()
chat = client.chats.create(model="gemini-3.5-flash-lite", config={"tools": [get_weather]})

for line in sys.stdin:
    replies = chat.send_message_stream(line.strip()) if "--stream" in sys.argv else [chat.send_message(line.strip())]
    print("".join(part.text or "" for reply in replies for part in reply.parts or ()))
