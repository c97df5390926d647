"""Adds up the profiles of many conversations."""

from collections.abc import Iterable

import pandas as pd

from evalkit.profiling.profile import PARTS
from evalkit.trial import Share

MEASURES = {"input_tokens": "Int64", "output_tokens": "Int64", "cost_usd": "float64", "seconds": "float64"}
MEASURES |= {"cost_usd_low": "float64"}


class Profiles:
    """Is given each conversation's rows in turn."""

    def __init__(self) -> None:
        self._sums: dict[tuple[str, str], dict[str, float]] = {}
        self._estimated: set[tuple[str, str]] = set()

    def add(self, shares: Iterable[Share], *, is_estimated: bool = False) -> None:
        for share in shares:
            sums = self._sums.setdefault(key := (share.part, share.tool), {})
            for name in MEASURES:
                amount = getattr(share, name)
                if (amount := share.cost_usd if amount is None and name == "cost_usd_low" else amount) is not None:
                    sums[name] = sums.get(name, 0) + amount
            if is_estimated and (share.input_tokens or share.output_tokens):
                self._estimated.add(key)

    def frame(self) -> pd.DataFrame:
        """The dearest first. A column is empty if no conversation has that measure."""
        rows = [
            {"part": key[0], "tool": key[1], **sums, "estimated": key in self._estimated}
            for key, sums in self._sums.items()
        ]
        frame = pd.DataFrame(rows, columns=["part", "tool", *MEASURES, "estimated"]).astype(MEASURES).round(9)
        frame = frame.fillna({name: 0 for name in MEASURES if frame[name].notna().any()})
        order = frame.assign(part=frame["part"].map(PARTS.index))
        sizes = ["cost_usd", "input_tokens", "seconds"]
        order = order.sort_values([*sizes, "part", "tool"], ascending=[False] * len(sizes) + [True, True])
        return frame.loc[order.index].reset_index(drop=True)
