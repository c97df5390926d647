"""The demo's example agent: a shop's, with waste planted in it, for a simulated model to play."""

from evalkit.json_values import Json

_CONVERSATIONS = 80
_ID = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
_CITIES = ("Lyon", "Porto", "Turin", "Ghent", "Graz")


def shop_dataset() -> Json:
    unused = {
        f"get_{name}": f"The customer's {name} in the old system. " * 25 for name in ("coupons", "points", "plan")
    }
    descriptions = {"get_order": "One order, with where it is."} | unused
    tools = [{"name": name, "description": text, "parameters": _ID} for name, text in descriptions.items()]
    return {
        "name": "shop",
        "system": "You help a shop's customers.",
        "tools": tools,
        "cases": list(map(_case, range(_CONVERSATIONS))),
    }


def _case(number: int) -> Json:
    orders = {
        f"A-{1000 + 10 * number + each}": _CITIES[(number + each) % len(_CITIES)] for each in range(2 + number % 3)
    }
    steps = [{"tool": "get_order", "args": {"id": order}, "returns": {"city": city}} for order, city in orders.items()]
    return {
        "id": f"customer-{number}",
        "prompt": f"Where are my orders {', '.join(orders)}?",
        "steps": steps,
        "answer": list(orders.values()),
    }
