"""What the built-in tools can see and change during one trial."""

import datetime as dt
import hashlib
from dataclasses import dataclass, field

from evalkit.cases.model import Case
from evalkit.json_values import Json
from evalkit.tools.errors import BadArguments


@dataclass
class World:
    """One trial's clock and reminders."""

    now: dt.datetime
    reminders: dict[str, Json] = field(default_factory=dict)

    @classmethod
    def of(cls, case: Case) -> "World":
        world = cls(case.clock)
        for reminder in case.reminders:
            world.add_reminder(reminder.content, read_moment(reminder.datetime))
        return world

    def add_reminder(self, content: str, moment: dt.datetime) -> Json:
        # An id that cannot be guessed, so that cancelling a reminder really needs the list.
        reminder_id = content + moment.isoformat()
        while not reminder_id.startswith("rem-") or len(reminder_id) != 8 or reminder_id in self.reminders:
            reminder_id = "rem-" + hashlib.sha256(reminder_id.encode(errors="replace")).hexdigest()[:4]
        self.reminders[reminder_id] = {"id": reminder_id, "content": content, "datetime": write_moment(moment)}
        return self.reminders[reminder_id]


def read_moment(text: str) -> dt.datetime:
    try:
        return dt.datetime.fromisoformat(text.strip())
    except ValueError:
        raise BadArguments(f"'{text}' is not a valid ISO 8601 date, such as 2024-07-19 or 2024-07-19T16:45.") from None


def write_moment(moment: dt.datetime) -> str:
    return moment.isoformat(timespec="seconds")
