"""What each call had to wait for, where an agent works among files."""

import posixpath
from collections import deque

from evalkit.effects.names import is_a_scratchpad
from evalkit.text import as_text
from evalkit.trial import Turn
from evalkit.waste.dependence import A_SEARCH, Link, LinkReader, Setting
from evalkit.waste.workspace import is_an_edit, reading_of

_RESULTS_SEARCHED = 40


class WorkspaceReader(LinkReader):
    """Among files, nearly every word is in some earlier result, and what was read decides what is done next.

    Only a look at a whole file that was already known, and that no result since has named, is plainly independent.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._said = ""
        self._texts: deque[tuple[int, str, str]] = deque(maxlen=_RESULTS_SEARCHED)  # turn, arguments, result

    def hear(self, words: str, turn: int) -> None:
        self._said = words
        self._stale_before = turn  # since the user may have changed the files

    def _note_results(self, number: int, turn: Turn) -> None:
        for call in turn.calls:
            self._texts.append((number, str(call.arguments), call.error or as_text(call.output)))

    def _trace_arguments(self, link: Link) -> None:
        call, before = link.call, link.turn - 1
        last = [each for each in self._last if not is_a_scratchpad(each.call.name)]
        if link.changes_things or any(each.changes_things or each.call.error for each in last):
            are_all_edits = all(
                each.changes_things and is_an_edit(each.call) and not each.call.error for each in (link, *last)
            )
            if not (are_all_edits and last):
                link.shown_after = self._fence = before
            return
        reading = reading_of(call)
        if reading.paths is None:
            link.suspect(before, A_SEARCH)
            since = "\n".join(got for turn, _, got in self._texts if turn > link.shown_after)  # the rest change nothing
            is_new = (word for word in reading.words if word in since and word not in self._said)
            link.shown_after = max([link.shown_after, *map(self._first_held_by, is_new)])
        for path in reading.paths or ():
            self._trace_a_file(link, posixpath.basename(path.replace("\\", "/").rstrip("/")))

    def _trace_a_file(self, link: Link, name: str) -> None:
        if name in ("", ".") or name in self._said:
            return
        link.shown_after = max(link.shown_after, source := self._first_held_by(name))
        stem = posixpath.splitext(name)[0]
        # Code names a file without its ending, and a second look at one follows from the first.
        naming = (turn for turn, sent, got in reversed(self._texts) if stem in got or name in sent)
        link.suspect(next(naming, 0) if source else link.turn - 1, "a file that a result may have led to")

    def _first_held_by(self, word: str) -> int:
        """The turn whose result first held it. Zero if none did, or if the model had used it before."""
        holders = ((turn, word in sent) for turn, sent, got in self._texts if word in sent or word in got)
        turn, was_its_own = next(holders, (0, False))
        return 0 if was_its_own else turn
