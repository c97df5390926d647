"""report.html and report.md, and what a notebook shows."""

import base64
import hashlib
import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from evalkit.analysis.results import Results
from evalkit.json_values import Json
from evalkit.reporting import charts, tables
from evalkit.reporting.caveats import caveats
from evalkit.reporting.decision import decision
from evalkit.reporting.explorer import ExplorerData, explorer_data
from evalkit.reporting.glance import glance
from evalkit.reporting.passing import passing_in
from evalkit.reporting.profile_bars import charts_by_set_up
from evalkit.reporting.scatter import scatter
from evalkit.stats.ranking import RULE
from evalkit.text import count, listing, markdown, printable

_TEMPLATES = Path(__file__).parent / "templates"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"address": lambda text: quote(printable(text), safe="")}
    environment.filters |= {"with_code": _with_code, "breakable": _breakable}
    environment.filters |= {"listing": lambda names: listing(names, most=20)}
    environment.filters |= {"md": markdown, "count": count, "json": lambda value: json.dumps(value, ensure_ascii=False)}
    return environment


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def _breakable(name: str) -> Markup:
    """Between its parts, and not inside a word."""
    return Markup("<wbr>").join(re.split(r"(?<=[:/+])|(?=@)", printable(name)))


def _overview(results: Results) -> Json:
    return {
        "decision": (decided := decision(results)),
        "glance": glance(results, decided),
        "caveats": caveats(results),
        "words": passing_in(results),
        "main": tables.main_table(results),
        "advice_table": tables.advice_table(results),
        "ranking": tables.ranking_table(results),
    }


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def notebook_fragment(results: Results) -> str:
    return render("notebook.html", **_overview(results))


def write_pages(results: Results) -> None:
    waste, rows = tables.waste_table(results), results.set_ups.against_the_baseline
    shared = _overview(results) | {
        "manifest": results.manifest,
        "arms": results.arms,
        "trials": len(results.trials),
        "cases": results.trials["case"].nunique(),
        "dates": sorted(results.trials["date"].unique()),
        "intervals": tables.interval_words(rows),
        "model_intervals": tables.interval_words(results.set_ups.between_models),
        "scored": results.total("scored"),
        "details": tables.detail_table(results),
        "differences": tables.difference_table(rows),
        "model_differences": tables.difference_table(results.set_ups.between_models),
        "verdict_grid": tables.verdict_grid(results),
        "ranking_rule": RULE,
        "faults": (faults := tables.fault_table(results)),
        "fault_words": tables.fault_words(faults),
        "waste": waste,
    }
    page = shared | {
        "scatter": scatter(results),
        "round_trip_bars": charts.round_trip_bars(results),
        "latency_bars": charts.latency_bars(results),
        "difference_plots": charts.difference_plots(rows),
        "fan_out_plots": charts.fan_out_plots(results),
        "profiles": charts_by_set_up(results.profile, results.trials, most=7),
        "tag_grid": charts.tag_grid(results),
    }
    explorer = explorer_data(results, [row[0] for row in waste.rows])
    write_page(results.folder.path / "report.md", "report.md", shared)
    write_page(results.folder.path / "report.html", "report.html", page | page_parts(explorer))


def page_style() -> Json:
    """For a page with no script."""
    return {"style": Markup((_TEMPLATES / "report.css").read_text(encoding="utf-8")), "script": None}


def page_parts(explorer: ExplorerData) -> Json:
    """The style, the script and the data that make a page stand alone."""
    script = "".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("trial.js", "explorer.js"))
    return page_style() | {
        "explorer": explorer,
        "explorer_json": map(Markup, explorer.pieces),
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }


def write_page(path: Path, template: str, values: Json) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(_environment().get_template(template).generate(values))
