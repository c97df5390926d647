"""The one tool that the example agents share."""

_READINGS = {"Bengaluru": (27, "sunny"), "Tokyo": (18, "cloudy"), "Zurich": (9, "rain")}
DESCRIPTION = "Get the current weather in one city."
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}


def get_weather(city: str) -> dict:
    """Get the current weather in one city."""
    temperature, condition = _READINGS[city]
    return {"city": city, "temperature": temperature, "unit": "celsius", "condition": condition}
