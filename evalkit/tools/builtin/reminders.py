"""Reminders, which last for one trial."""

from evalkit.json_values import Json
from evalkit.tools.builtin.world import World, read_moment
from evalkit.tools.errors import BadArguments


def set_reminder(world: World, content: str, datetime: str) -> Json:
    return world.add_reminder(content, read_moment(datetime))


def list_reminders(world: World) -> Json:
    return {"reminders": sorted(world.reminders.values(), key=lambda reminder: reminder["datetime"])}


def cancel_reminder(world: World, id: str) -> Json:
    if id not in world.reminders:
        raise BadArguments(f"There is no reminder with the id '{id}'.")
    return {"cancelled": world.reminders.pop(id)}
