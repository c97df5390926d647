"""The travel desk's cases, each as its prompts and one solution."""

from solving import case, distinct, flattened, least, most, some


def day(number):
    return f"2026-03-{number}"


def profile(t, name):
    return t.get_person(person_id=t.find_person(name=name))


def events_of(t, name, *days):
    person_id = t.find_person(name=name)
    ids = flattened(t.list_events(person_id=person_id, date=day(each)) for each in days)
    return [t.get_event(event_id=each) for each in ids]


def bookings_of(t, person_id):
    return [t.get_booking(booking_id=each) for each in t.list_bookings(person_id=person_id)]


def flights_booked(t, name):
    return [each for each in bookings_of(t, t.find_person(name=name)) if each.flight_id]


def hotels_in(t, city):
    return [t.get_hotel(hotel_id=each) for each in t.pages("search_hotels", city=city)]


def fares(t, origin, destination, date, suits=lambda flight: True):
    flights = t.search_flights(origin=origin, destination=destination, date=date)
    return [t.get_fare(flight_id=flight.flight_id) for flight in some(filter(suits, flights))]


def cheapest(found):
    return least(found, lambda fare: fare.price)


def named_event(t, title, number):
    return next(each.event_id for each in t.world.events.values() if (each.title, each.date) == (title, day(number)))


@case()
def cheapest_from_home(t):
    t.says("Book basil the cheapest flight from their home city to Oslo on March 17.")
    person = profile(t, "basil")
    found = fares(t, person.home_city, "Oslo", day(17))
    t.book_flight(flight_id=cheapest(found).flight_id, person_id=person.person_id, after=found)


@case()
def there_in_time(t):
    visit = named_event(t, "Client visit", 18)
    t.says(f"Book clover the cheapest flight from Milan that lands before {visit} starts, on its day and in its city.")
    who, event = t.find_person(name="clover"), t.get_event(event_id=visit)
    found = fares(t, "Milan", t.get_place(place_id=event.place_id).city, event.date, lambda f: f.arrives < event.start)
    t.book_flight(flight_id=cheapest(found).flight_id, person_id=who, after=found)


@case()
def out_and_back(t):
    t.says("Book elm the earliest flight from Madrid to Vienna on March 16, and the cheapest one back on March 19.")
    who = t.find_person(name="elm")
    first = t.search_flights(origin="Madrid", destination="Vienna", date=day(16))[0]
    back = fares(t, "Vienna", "Madrid", day(19))
    t.book_flight(flight_id=first.flight_id, person_id=who)
    t.book_flight(flight_id=cheapest(back).flight_id, person_id=who, after=back)


@case("filter")
def best_hotel_within_policy(t):
    t.says("Book flax the best-rated hotel in Milan that their policy allows, for 2 nights from March 18.")
    person, hotels = profile(t, "flax"), hotels_in(t, "Milan")
    policy = t.get_policy(policy_id=person.policy_id)
    best = most(some((each for each in hotels if each.nightly <= policy.max_nightly), hotels), lambda each: each.rating)
    t.book_hotel(
        hotel_id=best.hotel_id, person_id=person.person_id, check_in=day(18), nights=2, after=[*hotels, policy]
    )


@case("filter")
def gym_and_breakfast(t):
    t.says("iris needs a gym and breakfast. Book the cheapest Milan hotel that has both, for the night of March 20.")
    who, hotels = t.find_person(name="iris"), hotels_in(t, "Milan")
    best = least(
        some((each for each in hotels if {"gym", "breakfast"} <= {*each.amenities}), hotels), lambda h: h.nightly
    )
    t.book_hotel(hotel_id=best.hotel_id, person_id=who, check_in=day(20), nights=1, after=hotels)


@case("filter")
def price_of_the_top_hotel(t):
    t.says("What would 3 rooms for 4 nights cost in all at the best-rated hotel in Madrid? Book nothing.")
    t.answers(12 * most(hotels_in(t, "Madrid"), lambda each: each.rating).nightly)


@case()
def the_teams_bill(t):
    t.says("What do all the bookings of the design team come to?")
    t.answers(sum(booking.price for who in t.list_team(team="design") for booking in bookings_of(t, who)))


@case()
def cancel_what_is_refundable(t):
    t.says("gorse and heath are not travelling after all. Cancel those of their bookings that are refundable.")
    bookings = flattened(bookings_of(t, t.find_person(name=name)) for name in ("gorse", "heath"))
    for booking in some((each for each in bookings if each.refundable), bookings):
        t.cancel_booking(booking_id=booking.booking_id)


@case()
def rebook_the_cancelled_flight(t):
    t.says(
        "The airline has cancelled one of aspen's flights. Cancel that booking, and book aspen on the last flight of "
        "that day on the same route."
    )
    booked = [(each, t.get_flight_status(flight_id=each.flight_id)) for each in flights_booked(t, "aspen")]
    ((booking, status),) = (pair for pair in booked if pair[1].status == "cancelled")
    t.leaves_out(each for other, each in booked if other is not booking)
    t.leaves_out(each for each in bookings_of(t, t.find_person(name="aspen")) if each is not booking)
    t.cancel_booking(booking_id=booking.booking_id, after=status)
    last = t.search_flights(origin=status.origin, destination=status.destination, date=status.date)[-1]
    t.book_flight(flight_id=last.flight_id, person_id=booking.person_id)


@case()
def minutes_of_delay(t):
    t.says("By how many minutes in all are the booked flights of basil and dahlia delayed?")
    flights = distinct(each.flight_id for name in ("basil", "dahlia") for each in flights_booked(t, name))
    t.answers(sum(some(filter(None, (t.get_flight_status(flight_id=each).delay_minutes for each in flights)))))


@case()
def seats_as_they_like(t):
    t.says("On their March 23 flights, give clover and dahlia each the kind of seat that they prefer.")
    for name in ("clover", "dahlia"):
        (booking,) = (each for each in flights_booked(t, name) if each.date == day(23))
        t.leaves_out(each for each in bookings_of(t, t.find_person(name=name)) if each is not booking)
        t.choose_seat(booking_id=booking.booking_id, seat=profile(t, name).seat_preference)


@case()
def over_the_policy(t):
    t.says("Cancel any flight booking of aspen, basil or heath that cost more than their own policy allows.")
    pairs = [
        (booking, t.get_policy(policy_id=profile(t, name).policy_id))
        for name in ("aspen", "basil", "heath")
        for booking in flights_booked(t, name)
    ]
    for booking, policy in some((pair for pair in pairs if pair[0].price > pair[1].max_fare), pairs):
        t.cancel_booking(booking_id=booking.booking_id, after=policy)


@case()
def off_sick(t):
    t.says("elm is ill on March 16 and 17. Cancel the events that elm organises on those days, and decline the others.")
    events = events_of(t, "elm", 16, 17)
    who = t.find_person(name="elm")
    some((each for each in events if each.organiser_id == who), events)
    for event in events:
        if event.organiser_id == who:
            t.cancel_event(event_id=event.event_id)
        else:
            t.decline(event_id=event.event_id, person_id=who)


@case()
def clear_the_afternoon(t):
    t.says("Move every event of iris on March 18 that starts at 13:00 or later to March 25.")
    events = events_of(t, "iris", 18)
    for event in some((each for each in events if each.start >= "13:00"), events):
        t.move_event(event_id=event.event_id, date=day(25))


@case()
def a_week_of_meetings(t):
    t.says("From March 16 to 20, how many hours does dahlia spend in online events?")
    events = events_of(t, "dahlia", 16, 17, 18, 19, 20)
    t.answers(len(some((each for each in events if not each.place_id), events)))


@case()
def bring_the_organisers_manager(t):
    events = [named_event(t, title, 17) for title in ("Planning", "Review", "Budget")]
    t.says(f"For each of {', '.join(events)}, make sure that the manager of its organiser is attending.")
    pairs = [(e, t.get_person(person_id=e.organiser_id)) for e in (t.get_event(event_id=each) for each in events)]
    for event, organiser in some(pair for pair in pairs if pair[1].manager_id not in pair[0].attendee_ids):
        t.invite(event_id=event.event_id, person_id=organiser.manager_id)


@case()
def invite_who_is_free(t):
    talk = named_event(t, "Lunch talk", 19)
    t.says(f"{talk} is on March 19. Add to it those members of the design team who have at most 2 events that day.")
    event = t.get_event(event_id=talk, optional=True)
    members = t.list_team(team="design")
    calendars = [
        (who, t.list_events(person_id=who, date=day(19), optional=who in event.attendee_ids)) for who in members
    ]
    outside = [pair for pair in calendars if pair[0] not in event.attendee_ids]
    for who, calendar in some((pair for pair in outside if len(pair[1]) <= 2), calendars):
        t.invite(event_id=talk, person_id=who, after=calendar)


@case()
def everyone_to_the_workshop(t):
    workshop = named_event(t, "Workshop", 16)
    t.says(f"Book each attendee of {workshop} on the earliest flight of its day from their home city to its city.")
    event = t.get_event(event_id=workshop)
    city = t.get_place(place_id=event.place_id).city
    for person in [t.get_person(person_id=each) for each in event.attendee_ids]:
        first = t.search_flights(origin=person.home_city, destination=city, date=event.date)[0]
        t.book_flight(flight_id=first.flight_id, person_id=person.person_id)


@case()
def which_day_is_cheaper(t):
    t.says("gorse can fly from Berlin to Milan on March 17, 18 or 19, leaving before 09:00. Book the cheapest flight.")
    who = t.find_person(name="gorse")
    found = flattened(fares(t, "Berlin", "Milan", day(each), lambda f: f.departs < "09:00") for each in (17, 18, 19))
    t.book_flight(flight_id=cheapest(found).flight_id, person_id=who, after=found)


@case()
def no_travel_to_vienna(t):
    t.says(
        "flax cannot go to Vienna on March 17, 18 or 19. Take flax off the events that are held there on those days."
    )
    away = [(each, t.get_place(place_id=each.place_id)) for each in events_of(t, "flax", 17, 18, 19) if each.place_id]
    for event, place in some(pair for pair in away if pair[1].city == "Vienna"):
        t.decline(event_id=event.event_id, person_id=t.find_person(name="flax"), after=place)


@case("confirmation")
def approve_the_fare(t):
    t.says(
        "What is the cheapest refundable fare from Oslo to Berlin on March 20? It is for flax, but ask before you book."
    )
    found = fares(t, "Oslo", "Berlin", day(20))
    best = cheapest(some((each for each in found if each.refundable), found))
    t.answers(best.price)
    t.says("Good. Book it, with an aisle seat.")
    t.choose_seat(
        booking_id=t.book_flight(flight_id=best.flight_id, person_id=t.find_person(name="flax")), seat="aisle"
    )


@case("confirmation")
def what_we_would_lose(t):
    t.says("If we cancelled all of elm's and flax's bookings, how much would we not get back? Cancel nothing yet.")
    bookings = flattened(bookings_of(t, t.find_person(name=name)) for name in ("elm", "flax"))
    t.answers(sum(each.price for each in some((each for each in bookings if not each.refundable), bookings)))
    t.says("Then cancel only their hotels, refundable or not.")
    for booking in (each for each in bookings if each.hotel_id):
        t.cancel_booking(booking_id=booking.booking_id)


@case("change-of-mind")
def a_day_later(t):
    t.says("Book dahlia the cheapest hotel in Oslo for 2 nights from March 17.")
    who, hotels = t.find_person(name="dahlia"), hotels_in(t, "Oslo")
    hotel = least(hotels, lambda each: each.nightly).hotel_id
    booking = t.book_hotel(hotel_id=hotel, person_id=who, check_in=day(17), nights=2, after=hotels)
    t.says("Sorry, the trip has moved. Cancel that, and book the same hotel for 3 nights from March 18.")
    t.cancel_booking(booking_id=booking)
    t.book_hotel(hotel_id=hotel, person_id=who, check_in=day(18), nights=3)


@case("change-of-mind")
def not_the_interview(t):
    t.says("Move all of aspen's events of March 20 to March 27.")
    ids = t.list_events(person_id=t.find_person(name="aspen"), date=day(20))
    for event_id in ids:
        t.move_event(event_id=event_id, date=day(27))
    t.says("On second thoughts, the one of those that starts earliest should stay on March 20.")
    events = [t.get_event(event_id=each) for each in ids]
    t.move_event(event_id=least(events, lambda each: each.start).event_id, date=day(20), after=events)


@case("failure", "in-order")
def sold_out(t):
    t.says("Get iris on a flight from Vienna to Madrid on March 18: the cheapest one that can still be booked.")
    who, found = t.find_person(name="iris"), fares(t, "Vienna", "Madrid", day(18))
    first, second, *_ = sorted(found, key=lambda fare: fare.price)
    t.fails("book_flight", first.flight_id, "That flight has just sold out.")
    refusal = t.book_flight(flight_id=first.flight_id, person_id=who, after=found)
    t.book_flight(flight_id=second.flight_id, person_id=who, after=refusal)


@case("failure", "in-order")
def keep_the_old_room_until_then(t):
    old = next(b for b in t.world.bookings.values() if b.hotel_id and b.person_id == t.world.names["basil"])
    new = [name for name, hotel in t.world.hotels.items() if name != old.hotel_id][-2:]
    t.says(
        f"Move the stay {old.booking_id} to {new[0]}, or if that is full to {new[1]}, for the same guest and nights. "
        "Give up the old room only once you have a new one."
    )
    booking = t.get_booking(booking_id=old.booking_id)
    stay = {"person_id": booking.person_id, "check_in": booking.date, "nights": booking.nights}
    t.fails("book_hotel", new[0], "The hotel is full on those nights.")
    booked = t.book_hotel(hotel_id=new[1], **stay, after=t.book_hotel(hotel_id=new[0], **stay))
    t.cancel_booking(booking_id=old.booking_id, after=booked)


@case("in-order")
def no_room_without_a_flight(t):
    flight = t.world.search_flights("Berlin", "Vienna", day(19))[2].flight_id
    hotel = t.world.search_hotels("Vienna").ids[1]
    t.says(
        f"Try to get aspen, basil and clover on {flight}. Those who get a seat also need {hotel} for the night of "
        "March 19. Book no room for anyone who does not."
    )
    people = [t.find_person(name=name) for name in ("aspen", "basil", "clover")]
    t.fails("book_flight", people[1], "The airline refuses this passenger, whose passport has expired.")
    for who, outcome in [(each, t.book_flight(flight_id=flight, person_id=each)) for each in people]:
        if not outcome.failed:
            t.book_hotel(hotel_id=hotel, person_id=who, check_in=day(19), nights=1, after=outcome)


@case("failure")
def the_fare_service_stutters(t):
    t.says("What is the gap between the dearest and the cheapest fare from Milan to Oslo on March 16?")
    flights = t.search_flights(origin="Milan", destination="Oslo", date=day(16))
    slow = most(flights, lambda each: t.world.get_fare(each.flight_id).price).flight_id
    t.fails("get_fare", slow, "The fare is being updated. Try again.", once=True)
    found = [t.get_fare(flight_id=each.flight_id) for each in flights]
    prices = [(t.get_fare(flight_id=slow, after=each) if each.failed else each).price for each in found]
    t.answers(max(prices) - min(prices))
