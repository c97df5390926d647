"""A company's travel desk and calendar. Amounts are whole dollars, and all times are in one zone."""

from dataclasses import dataclass
from typing import Literal

from evalkit.tools.errors import BadArguments, ToolFailed
from evalkit.tools.workflows.making import Page, changes, found, in_turn, new_id, number, page_of

City = Literal["Berlin", "Madrid", "Milan", "Oslo", "Vienna"]
_CITIES: tuple[City, ...] = ("Berlin", "Madrid", "Milan", "Oslo", "Vienna")
_TEAMS = {"design": ("aspen", "basil", "clover", "dahlia"), "sales": ("elm", "flax", "gorse", "heath", "iris")}
_DAYS = [f"2026-03-{day}" for day in range(16, 21)]
_TITLES = ("Client visit", "Planning", "Review", "Interview", "Workshop", "Lunch talk", "Budget")
_REVIEWS = (
    "The room was clean and the bed comfortable, though the lift was slow in the morning.",
    "Friendly staff at the desk, and a short walk to the nearest station.",
    "It was noisy at night on the street side, so ask for a room at the back.",
    "Good value for a work trip, with a desk that is large enough to use.",
)


@dataclass
class Person:
    """A traveller."""

    person_id: str
    home_city: City
    seat_preference: Literal["aisle", "window"]
    policy_id: str
    manager_id: str


@dataclass
class Policy:
    """What a traveller may spend."""

    max_fare: int
    max_nightly: int


@dataclass
class Event:
    """One in a calendar."""

    event_id: str
    title: str
    date: str
    start: str
    end: str
    organiser_id: str
    attendee_ids: list[str]
    place_id: str | None
    cancelled: bool = False


@dataclass
class Place:
    """Somewhere to travel to."""

    name: str
    city: City


@dataclass
class Flight:
    """One departure."""

    flight_id: str
    departs: str
    arrives: str


@dataclass
class Fare:
    """What a seat costs."""

    flight_id: str
    price: int
    refundable: bool


@dataclass
class FlightStatus:
    """Whether a flight is on time."""

    status: Literal["on_time", "delayed", "cancelled"]
    origin: City
    destination: City
    date: str
    delay_minutes: int


@dataclass
class Hotel:
    """Somewhere to stay."""

    hotel_id: str
    nightly: int
    rating: float
    amenities: list[str]
    reviews: list[str]


@dataclass
class Booking:
    """One that has been made."""

    booking_id: str
    person_id: str
    date: str
    price: int
    refundable: bool
    flight_id: str | None = None
    seat: Literal["aisle", "window", "middle"] | None = None
    hotel_id: str | None = None
    nights: int | None = None


def _hotel(city: City, n: int) -> Hotel:
    name = new_id("HTL", city, n)
    amenities = [each for each in ("breakfast", "gym", "parking") if number(0, 1, name, each)]
    rating = (30 + (7 * n + len(city)) % 19) / 10
    return Hotel(name, 70 + 13 * ((5 * n + ord(city[2])) % 12) + n, rating, amenities, [*_REVIEWS * 3])


def _at(hour: int, minute: int = 0) -> str:
    return f"{hour:02}:{minute:02}"


class Travel:
    """The travel world, whose methods are its tools."""

    def __init__(self) -> None:
        self.policies = {new_id("POL", n): Policy(190 + 60 * n, 130 + 30 * n) for n in range(3)}
        self.names = {name: new_id("PER", name) for names in _TEAMS.values() for name in names}
        self.people: dict[str, Person] = {}
        for n, (name, person_id) in enumerate(self.names.items()):
            manager = self.names["heath" if name == "aspen" else "aspen" if n < 4 or name == "heath" else "heath"]
            seat: Literal["aisle", "window"] = "aisle" if n % 2 else "window"
            self.people[person_id] = Person(
                person_id, in_turn(_CITIES[:3], n), seat, new_id("POL", n // 2 % 3), manager
            )
        self.places = {
            new_id("PLC", city): Place(f"{kind} office", city) for city, kind in zip(_CITIES, "ABCDE", strict=True)
        }
        hotels = (_hotel(city, n) for city in _CITIES for n in range(self._hotels_in(city)))
        self.hotels = {hotel.hotel_id: hotel for hotel in hotels}
        self.events = {event.event_id: event for day in range(len(_DAYS)) for event in self._events_of(day)}
        self.bookings: dict[str, Booking] = {}
        for n, person in enumerate(self.people.values()):
            self._add_trips(person, n)
        booked = dict.fromkeys(booking.flight_id for booking in self.bookings.values() if booking.flight_id)
        troubles: tuple[Literal["on_time", "delayed", "cancelled"], ...] = (
            "cancelled",
            "on_time",
            "delayed",
            "on_time",
            "delayed",
        )
        self.troubled = {flight_id: in_turn(troubles, n) for n, flight_id in enumerate(booked)}

    def _hotels_in(self, city: City) -> int:
        return {"Oslo": 4, "Vienna": 5, "Milan": 11}.get(city, 7)

    def _events_of(self, day: int) -> list[Event]:
        people, events = list(self.people), []
        for n, title in enumerate(_TITLES):
            attendees = [in_turn(people, 2 * day + 4 * n + each) for each in range(3 + (n + day) % 2)]
            place = new_id("PLC", in_turn(_CITIES[3:], day + n)) if title in ("Client visit", "Workshop") else None
            hour = 10 + (n + 3) % 7
            event_id = new_id("EVT", day, n)
            events.append(
                Event(event_id, title, _DAYS[day], _at(hour), _at(hour + 1), attendees[0], sorted(attendees), place)
            )
        return events

    def _add_trips(self, person: Person, n: int) -> None:
        for trip in range(2):
            city, day = in_turn(_CITIES[3:], n + trip), f"2026-03-{23 + 3 * trip}"
            flight = self.search_flights(person.home_city, city, day)[(n + 2 * trip) % 4]
            self.book_flight(flight.flight_id, person.person_id)
            self.book_hotel(new_id("HTL", city, (n + trip) % 4), person.person_id, day, 1 + (n + trip) % 2)

    def _route(self, flight_id: str) -> tuple[City, City, str]:
        """A flight's id holds its route and its day, and a mark that only a search gives."""
        cities = {city[:2].upper(): city for city in _CITIES}
        try:
            route = cities[flight_id[:2]], cities[flight_id[2:4]], f"2026-03-{flight_id[4:6]}"
        except KeyError:
            raise BadArguments(f"'{flight_id}' was not found.") from None
        found({flight.flight_id: flight for flight in self.search_flights(*route)}, flight_id)
        return route

    def find_person(self, name: str) -> str:
        """Get the id of the colleague with this user name."""
        return found(self.names, name.strip().lower())

    def list_team(self, team: Literal["design", "sales"]) -> list[str]:
        """List the ids of a team's members."""
        return [self.names[name] for name in _TEAMS[team]]

    def get_person(self, person_id: str) -> Person:
        """Get a colleague's profile."""
        return found(self.people, person_id)

    def get_policy(self, policy_id: str) -> Policy:
        """Get the most that a travel policy allows for a flight, and for a night."""
        return found(self.policies, policy_id)

    def list_events(self, person_id: str, date: str) -> list[str]:
        """List the ids of the events in a colleague's calendar on one day, given as YYYY-MM-DD."""
        found(self.people, person_id)
        on_that_day = (event for event in self.events.values() if event.date == date and not event.cancelled)
        return sorted(event.event_id for event in on_that_day if person_id in event.attendee_ids)

    def get_event(self, event_id: str) -> Event:
        """Get one event. One with no place is online."""
        return found(self.events, event_id)

    def get_place(self, place_id: str) -> Place:
        """Get one place."""
        return found(self.places, place_id)

    def search_flights(self, origin: City, destination: City, date: str) -> list[Flight]:
        """List the flights between two cities on one day of March 2026, given as YYYY-MM-DD."""
        if origin == destination or not (len(date) == 10 and date.startswith("2026-03-") and date[8:].isdigit()):
            raise BadArguments("Give two different cities, and a date such as 2026-03-16.")
        route = f"{origin[:2]}{destination[:2]}{date[8:]}".upper()
        minutes = {hour: 5 * number(0, 11, route, hour) for hour in (6, 8, 12, 15, 18)}
        return [Flight(new_id(route, hour), _at(hour, at), _at(hour + 2, at)) for hour, at in minutes.items()]

    def get_fare(self, flight_id: str) -> Fare:
        """Get today's fare of one flight."""
        self._route(flight_id)
        return Fare(flight_id, number(90, 340, flight_id), bool(number(0, 1, flight_id, "refundable")))

    def get_flight_status(self, flight_id: str) -> FlightStatus:
        """Get a flight's route, and whether it will run on time."""
        status = FlightStatus("on_time", *self._route(flight_id), 0)
        if flight_id in self.troubled:
            status.status = self.troubled[flight_id]
            status.delay_minutes = 5 * number(6, 40, flight_id, "late") if status.status == "delayed" else 0
        return status

    def search_hotels(self, city: City, cursor: str | None = None) -> Page:
        """List one page of the ids of a city's hotels."""
        return page_of([new_id("HTL", city, n) for n in range(self._hotels_in(city))], cursor)

    def get_hotel(self, hotel_id: str) -> Hotel:
        """Get one hotel."""
        return found(self.hotels, hotel_id)

    def list_bookings(self, person_id: str) -> list[str]:
        """List the ids of a colleague's flight and hotel bookings."""
        found(self.people, person_id)
        return sorted(name for name, booking in self.bookings.items() if booking.person_id == person_id)

    def get_booking(self, booking_id: str) -> Booking:
        """Get one booking. Its price is for the whole of it."""
        return found(self.bookings, booking_id)

    def _book(self, booking: Booking) -> str:
        found(self.people, booking.person_id)
        if booking.booking_id in self.bookings:
            raise ToolFailed("That is already booked.")
        self.bookings[booking.booking_id] = booking
        return booking.booking_id

    @changes
    def book_flight(self, flight_id: str, person_id: str) -> str:
        """Book a flight for a colleague, and get the booking's id."""
        fare, booking_id = self.get_fare(flight_id), new_id("BKG", flight_id, person_id)
        date = self._route(flight_id)[2]
        return self._book(Booking(booking_id, person_id, date, fare.price, fare.refundable, flight_id, "middle"))

    @changes
    def book_hotel(self, hotel_id: str, person_id: str, check_in: str, nights: int) -> str:
        """Book a room for a colleague from a day given as YYYY-MM-DD, and get the booking's id."""
        price, booking_id = self.get_hotel(hotel_id).nightly * nights, new_id("BKG", hotel_id, person_id, check_in)
        is_refundable = bool(number(0, 2, hotel_id, "refundable"))
        return self._book(Booking(booking_id, person_id, check_in, price, is_refundable, None, None, hotel_id, nights))

    @changes
    def cancel_booking(self, booking_id: str) -> str:
        """Cancel a booking, whether or not it is refundable."""
        del self.bookings[self.get_booking(booking_id).booking_id]
        return "cancelled"

    @changes
    def choose_seat(self, booking_id: str, seat: Literal["aisle", "window"]) -> str:
        """Choose the seat of a flight booking."""
        if not (booking := self.get_booking(booking_id)).flight_id:
            raise ToolFailed("That booking is not a flight.")
        booking.seat = seat
        return seat

    @changes
    def move_event(self, event_id: str, date: str) -> str:
        """Move an event to the same time on another day, given as YYYY-MM-DD."""
        self.get_event(event_id).date = date
        return "moved"

    @changes
    def cancel_event(self, event_id: str) -> str:
        """Cancel an event for everyone."""
        self.get_event(event_id).cancelled = True
        return "cancelled"

    @changes
    def invite(self, event_id: str, person_id: str) -> str:
        """Add a colleague to an event."""
        event = self.get_event(event_id)
        if self.get_person(person_id).person_id in event.attendee_ids:
            raise ToolFailed("They are already attending.")
        event.attendee_ids = sorted([*event.attendee_ids, person_id])
        return "invited"

    @changes
    def decline(self, event_id: str, person_id: str) -> str:
        """Take a colleague off an event."""
        event = self.get_event(event_id)
        if person_id not in event.attendee_ids:
            raise ToolFailed("They are not attending.")
        event.attendee_ids = [each for each in event.attendee_ids if each != person_id]
        return "declined"
