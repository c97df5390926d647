"""A search's report.html."""

from evalkit.fixing.candidates import presets_for
from evalkit.fixing.search import Outcome, Search
from evalkit.fixing.words import Said
from evalkit.reporting.page import page_style, write_page
from evalkit.reporting.profile_bars import charts_by_set_up, charts_of
from evalkit.store.frames import plain_records

_MOST_BARS, _MOST_BY_HAND = 6, 3


def write_report(search: Search, outcome: Outcome, said: Said) -> None:
    audit, confirm = search.place.audit, outcome.confirm
    by_hand = (each["fix"] for each in plain_records(audit.opportunities) if not presets_for(each))
    values = {
        "said": said,
        "outcome": outcome,
        "model": outcome.screen.manifest.models[0].label if outcome.screen else "",
        "compared": charts_by_set_up(confirm.profile, confirm.trials, _MOST_BARS) if confirm else [],
        "charts": charts_of(audit, _MOST_BARS),
        "by_hand": list(dict.fromkeys(by_hand))[:_MOST_BY_HAND],
    }
    write_page(search.place.path / "report.html", "fix.html", values | page_style())
