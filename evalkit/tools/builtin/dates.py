"""The clock and date arithmetic."""

import datetime as dt
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from evalkit.json_values import Json
from evalkit.tools.builtin.world import World, read_moment, write_moment
from evalkit.tools.errors import BadArguments

UNITS = ("minutes", "hours", "days", "business_days", "weeks", "months", "years")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def _described(moment: dt.datetime) -> Json:
    return {"datetime": write_moment(moment), "weekday": _WEEKDAYS[moment.weekday()]}


def get_current_datetime(world: World, timezone: str | None = None) -> Json:
    if not timezone:
        return _described(world.now)
    try:
        zone = ZoneInfo(timezone)
    except (KeyError, ValueError, OSError):
        raise BadArguments(f"'{timezone}' is not an IANA time zone, such as Europe/Paris.") from None
    return _described(world.now.replace(tzinfo=world.now.tzinfo or dt.UTC).astimezone(zone))


def add_duration(world: World, datetime: str, amount: int, unit: str) -> Json:
    start = read_moment(datetime)
    try:
        if unit == "business_days":
            return _described(_add_business_days(start, int(amount)))
        return _described(start + relativedelta(None, None, **{unit: int(amount)}))
    except (OverflowError, ValueError):
        raise BadArguments("The result is outside the years 1 to 9999.") from None


def _add_business_days(moment: dt.datetime, amount: int) -> dt.datetime:
    if amount == 0:
        return moment
    day = dt.timedelta(days=1 if amount > 0 else -1)
    weeks, rest = divmod(abs(amount) - 1, 5)
    moment += day * 7 * weeks
    for _ in range(rest + 1):
        moment += day
        while moment.weekday() >= 5:
            moment += day
    return moment


def days_between(world: World, start: str, end: str) -> Json:
    return {"days": (read_moment(end).date() - read_moment(start).date()).days}
