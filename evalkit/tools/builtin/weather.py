"""Made-up weather that never changes, so that only a call can supply it."""

import zlib
from typing import NamedTuple

from evalkit.json_values import Json
from evalkit.matching.spellings import fold
from evalkit.tools.builtin.world import World, read_moment
from evalkit.tools.errors import BadArguments, ToolFailed


class Station(NamedTuple):
    """One city's weather."""

    city: str
    celsius: int | None  # None where the station is offline
    condition: str
    latency_ms: int
    other_names: str = ""


STATIONS = (
    Station("Bengaluru", 27, "sunny", 400, "Bangalore|Bengalore|बेंगलुरु|बेंगलुरू|बैंगलोर"),
    Station("Tokyo", 18, "cloudy", 600, "Tokio|टोक्यो"),
    Station("Zurich", 9, "rain", 800, "Zuerich|Zürih|ज्यूरिख"),
    Station("Amsterdam", 8, "rain", 300),
    Station("Ankara", 13, "sunny", 350),
    Station("Athens", 20, "sunny", 450, "Athen|Atina"),
    Station("Bangkok", 35, "sunny", 500),
    Station("Berlin", 6, "cloudy", 250),
    Station("Buenos Aires", 25, "cloudy", 700),
    Station("Cairo", 29, "sunny", 550, "Kairo|Kahire"),
    Station("Cape Town", 24, "windy", 650, "Kapstadt"),
    Station("Chennai", 33, "sunny", 450, "चेन्नई"),
    Station("Chicago", -2, "snow", 350),
    Station("Da Nang", 26, "cloudy", 500, "Danang"),
    Station("Delhi", 31, "haze", 400, "New Delhi|दिल्ली|नई दिल्ली"),
    Station("Dubai", 34, "sunny", 300),
    Station("Hamburg", 4, "rain", 250),
    Station("Hanoi", 22, "rain", 550, "Ha Noi"),
    Station("Helsinki", -6, "snow", 400),
    Station(
        "Ho Chi Minh City",
        36,
        "sunny",
        600,
        "Ho Chi Minh|Thanh pho Ho Chi Minh|TP. Ho Chi Minh|TP.HCM|HCM|HCMC|Saigon|Sai Gon",
    ),
    Station("Istanbul", 14, "windy", 300),
    Station("Izmir", 19, "sunny", 350),
    Station("Lima", None, "", 900),
    Station("Lisbon", 17, "sunny", 300, "Lisboa|Lissabon"),
    Station("London", 11, "rain", 200, "Londra"),
    Station("Madrid", 16, "sunny", 250),
    Station("Mexico City", 23, "cloudy", 600),
    Station("Mumbai", 32, "haze", 450, "Bombay|मुंबई"),
    Station("Munich", 3, "snow", 250, "München|Muenchen"),
    Station("Nairobi", 21, "rain", 750),
    Station("New York", 7, "windy", 300, "New York City|NYC"),
    Station("Oslo", -4, "snow", 350),
    Station("Paris", 12, "cloudy", 200),
    Station("Reykjavik", None, "", 900),
    Station("Rome", 15, "cloudy", 250, "Roma|Rom"),
    Station("San Francisco", 14, "fog", 350),
    Station("Seoul", 5, "sunny", 550),
    Station("Singapore", 30, "rain", 500, "Singapur"),
    Station("Sydney", 28, "sunny", 700),
    Station("Toronto", -8, "cloudy", 400),
    Station("Vienna", 10, "fog", 250, "Wien"),
)
_BY_NAME = {fold(name): each for each in STATIONS for name in (each.city, *each.other_names.split("|")) if name}


def _find(city: str) -> Station | None:
    return _BY_NAME.get(fold(city.partition(",")[0]))


def latency_s(city: str) -> float:
    station = _find(city)
    return (station.latency_ms if station else 100) / 1000


def _reading(city: str) -> tuple[Station, int]:
    station = _find(city)
    if station is None:
        raise ToolFailed(f"There is no weather station called '{city}'.")
    if station.celsius is None:
        raise ToolFailed(f"The weather station in {station.city} is offline for the day.")
    return station, station.celsius


def _report(station: Station, celsius: int, condition: str, unit: str) -> Json:
    temperature = celsius if unit == "celsius" else round(celsius * 1.8 + 32, 1)
    return {"city": station.city, "temperature": temperature, "unit": unit, "condition": condition}


def get_weather(world: World, city: str, unit: str = "celsius") -> Json:
    station, celsius = _reading(city)
    return _report(station, celsius, station.condition, unit)


def get_forecast(world: World, city: str, date: str, unit: str = "celsius") -> Json:
    day = read_moment(date).date()
    station, celsius = _reading(city)
    days_ahead = (day - world.now.date()).days
    if days_ahead < 0:
        raise BadArguments("That day is in the past.")
    condition = station.condition
    if days_ahead:
        seed = zlib.crc32(f"{station.city}{day}".encode())
        celsius += seed % 9 - 4
        condition = ("sunny", "cloudy", "rain" if celsius > 2 else "snow")[seed // 9 % 3]
    return _report(station, celsius, condition, unit) | {"date": day.isoformat()}
