"""Quick ways to a score: a transcript played with no server, or trials run with no report."""

from functools import cache

from evalkit.analysis.results import Results
from evalkit.api import carry_out
from evalkit.bundled import BUILTIN_DATASET
from evalkit.datasets.loading import load_dataset
from evalkit.running.loops import run_to_end
from evalkit.scoring.scores import score
from evalkit.tools.executor import Executor
from evalkit.tools.toolbox import Toolbox
from evalkit.trial import Block, Call, Trial, Turn


def cases_in(path):
    return {case.id: case for case in load_dataset(path, Toolbox().catalogue).cases}


@cache
def builtin_cases():
    return cases_in(BUILTIN_DATASET)


def play(case, *messages, answer="Done."):
    """Each message is a list of (tool, arguments)."""
    trial = Trial(case.id, "written", "native", 1, "none", "simulated")

    async def converse():
        async with Executor(case, Toolbox(), "parallel") as executor:
            for number, message in enumerate(messages, 1):
                calls = [Call(f"t{number}b{n}", name, arguments) for n, (name, arguments) in enumerate(message, 1)]
                await executor.run(calls, 0.0)
                blocks = [Block(call.name, call.arguments) for call in calls]
                trial.turns.append(Turn(stop="tool_calls", blocks=blocks, calls=calls))
            trial.state = await executor.snapshot()

    run_to_end(converse, simulated_time=True)
    trial.turns.append(Turn(text=answer))
    score(trial, case)
    return trial


def run_trials(datasets=None, *, config=None, **options):
    """As `evalkit.run`, but with no report, which would take longer than the trials."""
    return carry_out(options | {"datasets": datasets}, config, finish=Results)
