"""What an agent's process is given: the proxy's address, dummy keys, and its case."""

import json
import os
import shlex
import shutil
from collections.abc import Iterable
from pathlib import Path

from evalkit.cases.model import Case
from evalkit.errors import EvalkitError
from evalkit.json_values import Json, parse_json
from evalkit.proxy.routes import variables_for
from evalkit.redaction.environment import KEY_VARIABLES
from evalkit.redaction.values import PLACEHOLDER_KEY

PROMPT = "{prompt}"
CASE_VARIABLE, STATE_VARIABLE = "EVALKIT_CASE", "EVALKIT_STATE"
_DUMMIES = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY")
_FOR_ANY_AWS_SERVICE = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")  # its tools may need them
_WAYS_AROUND = ("GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_GENAI_USE_ENTERPRISE")
_MAX_STATE_MEGABYTES = 16


def command_of(text: str) -> list[str]:
    try:
        words = shlex.split(text, posix=os.name != "nt")
    except ValueError as error:
        raise EvalkitError(f"--agent: the command cannot be read ({error}). Check its quotes.") from None
    if not words or shutil.which(words[0]) is None:
        raise EvalkitError(
            f"--agent: there is no program '{''.join(words[:1])}'. Give a command such as 'python agent.py'. "
            "No shell runs it, so set variables with `env`."
        )
    return words


def with_the_case(command: list[str], case: Case, folder: Path) -> tuple[list[str], Path]:
    """The command, and the file that is its standard input."""
    messages = [part.prompt for part in case.parts]
    history = [past.model_dump(exclude_defaults=True) for past in case.history]
    given = {"id": case.id, "messages": messages, "history": history, "state": case.state or {}, "system": case.system}
    (folder / "case.json").write_text(json.dumps(given), encoding="utf-8")
    lines = messages[1:] if any(PROMPT in word for word in command) else messages
    text = "".join(" ".join(line.splitlines()) + "\n" for line in lines)
    (folder / "input").write_text(text, encoding="utf-8", errors="replace")
    return [word.replace(PROMPT, case.prompt) for word in command], folder / "input"


def environment_for(address: str, folder: Path, secrets: Iterable[str]) -> dict[str, str]:
    """No variable keeps a model's key, under whatever name."""
    of_models = [name for name in KEY_VARIABLES if name not in _FOR_ANY_AWS_SERVICE]
    keys = [key for key in (*secrets, *(os.environ.get(name, "").strip() for name in of_models)) if len(key) > 7]
    kept = {
        name: PLACEHOLDER_KEY if any(key in value for key in keys) else value
        for name, value in os.environ.items()
        if name not in (*of_models, *_WAYS_AROUND)
    }
    direct = {name: ",".join(filter(None, (kept.get(name), "127.0.0.1"))) for name in ("NO_PROXY", "no_proxy")}
    files = {CASE_VARIABLE: str(folder / "case.json"), STATE_VARIABLE: str(folder / "state.json")}
    quiet = {"OPENAI_AGENTS_DISABLE_TRACING": "1"}  # it would send its traces to OpenAI, with the dummy key
    return (
        {"PYTHONUNBUFFERED": "1"}
        | kept
        | direct
        | quiet
        | dict.fromkeys(_DUMMIES, PLACEHOLDER_KEY)
        | variables_for(address)
        | files
    )


def end_state(folder: Path) -> Json | None:
    path = folder / "state.json"
    try:
        is_small = path.is_file() and path.stat().st_size <= _MAX_STATE_MEGABYTES * 2**20
        state = parse_json(path.read_text(encoding="utf-8-sig")) if is_small else None
    except (OSError, ValueError):
        return None
    return state if isinstance(state, dict) else None
