"""Made-up evidence, and small datasets, for the tests of verdicts and advice."""

from servers import script

from evalkit.stats.intervals import MeanDifference, RateDifference
from evalkit.stats.verdicts import Evidence


def evidence(accuracy, trips, latency=None, **more):
    rounds = MeanDifference.of(trips) if trips else None
    rate, seconds = accuracy and RateDifference.of(accuracy), latency and MeanDifference.of(latency)
    return Evidence(rate, rounds, rounds, rate and rounds, seconds, **more)


def look_ups(count, optional=False, **fields):
    steps = [{"tool": "get", "args": {"n": n}, "optional": optional} for n in range(3)]
    return {
        "tools": [{"name": "get"}],
        "cases": [{"id": f"c{n}", "prompt": "p", "steps": steps, **fields} for n in range(count)],
    }


def lazy_with_batch(request):
    calls = [] if "batch_tool" in str(request.body) else [[("get", {"n": n})] for n in range(3)]
    return script(*calls, "ok")(request)
