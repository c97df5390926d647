"""From `evalkit.toml` and the caller's own options to one set of run options."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from evalkit.bundled import is_bundled
from evalkit.datasets.problems import first_problem
from evalkit.errors import EvalkitError, suggest
from evalkit.files import read_text
from evalkit.json_values import Json, Location
from evalkit.models.model import Price, Settings
from evalkit.running.options import ModelPreset, RunOptions
from evalkit.running.resuming import with_stored_options
from evalkit.store.manifest import Margins
from evalkit.strategies.registry import StrategyPreset

DEFAULT_CONFIG = Path("evalkit.toml")
_TABLES = {"models": "model_presets", "strategies": "strategy_presets"}
_INTERNAL = (*_TABLES.values(), "default_settings")
# What a single invocation decides has no place in a file.
_NOT_IN_A_FILE = ("out", "record", "replay", "record_missing", "overwrite", "resume", "shard")
_FLAGS = {"models": "model", "strategies": "strategy", "cases": "case", "tags": "tag", "mcp_headers": "mcp-header"}
_MODELS: tuple[type[BaseModel], ...] = (RunOptions, ModelPreset, StrategyPreset, Price)


def resolve_options(given: Json, config: str | Path | None = None) -> RunOptions:
    """`given` overrides the file. A replay reads a file only if it is named, so that it runs no code unasked."""
    given = {name: value for name, value in given.items() if value is not None}
    for name in given:
        if name in _INTERNAL or name not in RunOptions.model_fields:
            raise EvalkitError(
                f"Unknown option '{name}'. {suggest(name, set(RunOptions.model_fields) - set(_INTERNAL))}"
            )
    if config is None and not given.get("replay") and DEFAULT_CONFIG.is_file():
        config = DEFAULT_CONFIG
    from_file = read_config(Path(config)) if config else {}
    try:
        return with_stored_options(RunOptions.model_validate(from_file | given))
    except ValidationError as error:
        raise _flag_error(error) from None


def read_config(path: Path) -> Json:
    try:
        stored = tomllib.loads(read_text(path, max_megabytes=1))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise EvalkitError(f"{path}: not valid TOML ({error}). Check its quotes and brackets.") from None
    # `models` and `strategies` are lists that choose, under [run], and tables that define, outside it.
    run = stored.pop("run", {})
    if not isinstance(run, dict):
        raise EvalkitError(f"{path}, run: it must be a table. Write [run] on a line of its own.")
    for name in (*stored, *run):
        if name in (*_INTERNAL, *_NOT_IN_A_FILE):
            raise EvalkitError(f"{path}, {name}: this is not read from a file. Give it as a flag.")
    options = {
        _TABLES.get(name, name) if isinstance(value, dict) else name: value for name, value in stored.items()
    } | run
    try:
        checked = RunOptions.model_validate(options)
    except ValidationError as error:
        location, problem = first_problem(error, _MODELS)
        raise EvalkitError(f"{path}, {_dotted(location)}: {problem}") from None
    options = {name: getattr(checked, name) for name in options}
    options["default_settings"] = {name: options.pop(name) for name in Settings.model_fields if name in options}
    if "datasets" in options:
        options["datasets"] = [each if is_bundled(each) else path.parent / each for each in checked.datasets]
    if "tools" in options:
        options["tools"] = [_beside(path, each) for each in checked.tools]
    return options


def _beside(config: Path, source: Any) -> str:
    """A file is found from the config's folder; anything else is a module's name."""
    is_file = Path(str(source)).suffix.lower() in (".py", ".json", ".jsonl", ".yaml", ".yml")
    return str(config.parent / source if is_file else source)


def _dotted(location: Location) -> str:
    names = {internal: name for name, internal in _TABLES.items()}
    return ".".join(names.get(str(part), str(part)) for part in location)


def resolve_margins(stored: Margins, accuracy: float | None, round_trips: float | None) -> Margins:
    given = {"accuracy_margin": accuracy, "round_trip_margin": round_trips}
    try:
        return Margins(**dict(stored) | {name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        raise _flag_error(error) from None


def _flag_error(error: ValidationError) -> EvalkitError:
    location, problem = first_problem(error, _MODELS)
    flag = f"--{_FLAGS.get(str(location[0]), str(location[0]).replace('_', '-'))}: " if location else ""
    return EvalkitError(flag + problem)
