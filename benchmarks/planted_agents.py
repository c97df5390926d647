"""A seeded, scripted support agent that holds the same conversations with any set of wastes planted in them."""

import json
import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from benchmarks.billing_host import Call, Host, Json, Message, Prompt, tokens

FIRST_START = datetime(2026, 6, 1, 9, tzinfo=UTC).timestamp()
RESULT_LIMIT = 2000
WINDOW_TURNS = 3
WORDS = (
    "the a of to and in is for that with on as by when after before unless customer order parcel refund delivery "
    "address warehouse carrier policy invoice payment replacement confirmation receipt days item price return label "
    "account ship check send keep ask tell must may never always within original damaged late international standard"
).split()
USED = {"get_order": "order_id", "search_articles": "query", "refund_order": "order_id", "start_export": "month"}
USED |= {"get_export_status": "job_id", "get_invoice": "date"}
UNUSED = [f"{verb}_{noun}" for verb in ("create", "list", "delete") for noun in ("coupon", "webhook", "user", "tag")]


def prose(chance: random.Random, words: int) -> str:
    return " ".join(" ".join(chance.choices(WORDS, k=12)).capitalize() + "." for _ in range(max(1, words // 12)))


def tool(name: str, argument: str) -> Json:
    chance = random.Random(name)
    properties = {argument: {"type": "string", "description": prose(chance, 12)}}
    parameters = {"type": "object", "properties": properties, "required": [argument]}
    return {"name": name, "description": prose(chance, chance.randint(24, 96)), "parameters": parameters}


SYSTEM = "You are the support agent of an online shop.\n" + "\n".join(prose(random.Random(n), 60) for n in range(24))


@dataclass(frozen=True)
class Trip:
    """One request of a conversation, and the reply that the script gives to it."""

    conversation: str
    start: float
    seconds: float
    prompt: Prompt
    reply: Message


class Turn:
    """What a user asks and the model does. Every draw is made whatever is planted, so that only the waste differs."""

    def __init__(self, seed: str, wastes: Collection[str]) -> None:
        self.chance, self.wastes = random.Random(seed), wastes
        tasks = [self._look_up, self._search, self._refund, self._export, self._invoice, self._chat]
        self.question, steps = self.chance.choices(tasks, weights=[5, 3, 2, 2, 3, 2])[0]()
        self.question += " " + prose(self.chance, self.chance.randint(12, 60))
        opening, closing = self._plan("in progress"), self._plan("completed")
        if self.chance.random() < 0.5 and steps and "bookkeeping" in wastes:
            steps = [[opening], *steps, [closing]]
        self.replies = [Message("assistant", calls=tuple(calls)) for calls in steps]
        self.replies.append(Message("assistant", prose(self.chance, self.chance.randint(24, 150))))

    def _call(self, name: str, value: str, result: Json) -> Call:
        arguments = {USED.get(name, "plan"): value}
        return Call(f"call_{self.chance.getrandbits(64):016x}", name, arguments, json.dumps(result))

    def _plan(self, state: str) -> Call:
        return self._call("update_plan", f"[{state}] {prose(self.chance, 24)}", {"message": "Plan updated"})

    def _order(self) -> Call:
        order_id = f"ORD-{self.chance.randrange(10**5, 10**6)}"
        items = [
            {"sku": f"K{self.chance.randrange(10**5)}", "about": prose(self.chance, 12), "cents": cents}
            for cents in self.chance.sample(range(200, 20_000), self.chance.randint(1, 8))
        ]
        return self._call("get_order", order_id, {"order_id": order_id, "status": "shipped", "items": items})

    def _look_up(self) -> tuple[str, list[list[Call]]]:
        calls = [self._order() for _ in range(self.chance.randint(1, 5))]
        steps = [[call] for call in calls] if "fan_out" in self.wastes else [calls]
        if self.chance.random() < 0.5 and "repeat" in self.wastes:
            steps.append([replace(calls[0], id=f"{calls[0].id}r")])
        return f"Where are {', '.join(call.arguments['order_id'] for call in calls)}?", steps

    def _search(self) -> tuple[str, list[list[Call]]]:
        query = " ".join(self.chance.sample(WORDS[17:], 3))
        articles = [
            {"id": self.chance.randrange(10**4), "body": prose(self.chance, 180)}
            for _ in range(self.chance.randint(3, 36))
        ]
        call = self._call("search_articles", query, {"articles": articles})
        if "large_result" not in self.wastes:
            call = replace(call, result="".join(tokens(call.result)[:RESULT_LIMIT]))
        return f"What are your rules on {query}?", [[call]]

    def _refund(self) -> tuple[str, list[list[Call]]]:
        order_id = f"ORD-{self.chance.randrange(10**5, 10**6)}"
        call = self._call("refund_order", order_id, {"refunded_cents": self.chance.randrange(200, 20_000)})
        return f"Please refund {order_id}.", [[call]]

    def _export(self) -> tuple[str, list[list[Call]]]:
        month, job = f"2025-{self.chance.randint(1, 12):02}", f"job-{self.chance.getrandbits(32):08x}"
        start = self._call("start_export", month, {"job_id": job})
        polls = [self._call("get_export_status", job, {"status": "running"}) for _ in range(self.chance.randint(2, 6))]
        done = self._call("get_export_status", job, {"status": "completed", "file": f"exports/{job}.csv"})
        # Cured, the status tool waits, so that one call to it remains.
        calls = [start, *polls, done] if "poll" in self.wastes else [start, done]
        return f"Export my orders for {month}.", [[call] for call in calls]

    def _invoice(self) -> tuple[str, list[list[Call]]]:
        month, day = self.chance.randint(1, 12), self.chance.randint(1, 28)
        good = self._call("get_invoice", f"2026-{month:02}-{day:02}", {"invoice": prose(self.chance, 96)})
        bad = self._call("get_invoice", f"{month}/{day}/2026", {"error": "Invalid date: expected YYYY-MM-DD"})
        fails = self.chance.random() < 0.7 and "failure" in self.wastes
        return f"I need the invoice of {month}/{day}/2026.", [[replace(bad, failed=True)], [good]] if fails else [
            [good]
        ]

    def _chat(self) -> tuple[str, list[list[Call]]]:
        return "I have a question.", []


def clock(now: float) -> str:
    return f"Current time: {datetime.fromtimestamp(now, UTC):%Y-%m-%d %H:%M:%S}"


def conversation(name: str, now: float, wastes: Collection[str]) -> Iterator[Trip]:
    chance, turns = random.Random(name), []
    tools = [tool(*each) for each in USED.items()]
    tools += [tool("update_plan", "plan")] if "bookkeeping" in wastes else []
    tools += [tool(each, "name") for each in UNUSED] if "unused_tools" in wastes else []
    for number in range(chance.randint(1, 7)):
        turn = Turn(f"{name}/{number}", wastes)
        turns.append([Message("user", turn.question if "clock" in wastes else f"{turn.question}\n{clock(now)}")])
        for reply in turn.replies:
            system = f"{clock(now)}\n{SYSTEM}" if "clock" in wastes else SYSTEM
            kept = turns[-WINDOW_TURNS:] if "window" in wastes else turns
            history = tuple(message for each in kept for message in each)
            seconds = 1.2 + len(reply.text) / 250 + 0.4 * len(reply.calls)
            yield Trip(name, now, seconds, Prompt(system, tools, history, marked="no_cache" not in wastes), reply)
            turns[-1].append(reply)
            now += seconds + 0.2
        now += chance.uniform(10, 90)


def trips(wastes: Collection[str], conversations: int = 40, seed: int = 0) -> list[Trip]:
    """In the order of their starts. Conversations overlap, and share what the host has cached."""
    chance, now, made = random.Random(seed), FIRST_START, []
    for number in range(conversations):
        now += chance.expovariate(1 / 90)
        made += conversation(f"chat-{seed}-{number}", now, wastes)
    return sorted(made, key=lambda trip: trip.start)


def traffic(host: Host, sent: list[Trip]) -> list[Json]:
    """Runs up the host's bill, and gives the entries of a request log."""
    return [
        {
            "conversation_id": trip.conversation,
            "url": host.url,
            "start_time": datetime.fromtimestamp(trip.start, UTC).isoformat(),
            "duration_ms": round(trip.seconds * 1000),
            "request": (request := host.request(trip.prompt)),
            "response": host.respond(request, trip.reply, trip.start),
        }
        for trip in sent
    ]
