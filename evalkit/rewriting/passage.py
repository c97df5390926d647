"""One request of an agent's, from its first sending until there is a reply that the agent can be given."""

import json

from evalkit.json_values import Json
from evalkit.protocols.failures import AttemptFailed
from evalkit.protocols.response import read_response
from evalkit.protocols.rewriter import Shown
from evalkit.rewriting.applying import Applied, Applier
from evalkit.rewriting.restoring import Rewritten, answers_to
from evalkit.rewriting.streams import HeldStream

MOST_SENDINGS = 20


class Passage:
    """It sends nothing itself. For each sending, call `begin`, feed `stream` if the reply is one, and call `end`."""

    stream: HeldStream

    def __init__(self, applier: Applier, applied: Applied) -> None:
        self._applier, self._applied = applier, applied
        self._hidden: list[Json] = []
        self._sent_before: list[Json] | None = None
        self._first_id: str | None = None

    def begin(self) -> Json:
        """The request to send."""
        self.stream = HeldStream(self._applied.rewriter, from_the_start=self._sent_before is not None)
        return self._applied.request

    def end(self, status: int, body: bytes, *, is_a_stream: bool) -> bytes | None:
        """What the agent has still to be given. None where it could run no call, so the model is answered for it."""
        applied, rewriter, restorer = self._applied, self._applied.rewriter, self._applier.restorer
        as_it_came = self.stream.rest() if is_a_stream else body
        try:
            reply = read_response(rewriter.codec, status, {}, body)
        except AttemptFailed:
            return as_it_came
        original, self._first_id = self._applier.read(applied, reply), self._first_id or reply.response_id
        if original.needs_the_proxys_answer:
            results = answers_to(rewriter, original, [])
            applied.request = rewriter.following(applied.request, reply, results)
            self._hidden += [*original.message, *results]
            if self._sent_before is None and is_a_stream:
                self._sent_before = self.stream.parts_passed_on
            return None
        restorer.name_the_calls(rewriter, applied.place, Rewritten(self._hidden, original), self._first_id)
        if not original.is_changed and self._sent_before is None:
            return as_it_came
        shown = Shown(reply, original.shown, self._sent_before, self._first_id, keeps_fields=not restorer.remembers)
        if is_a_stream:
            return self.stream.rewritten_rest(shown)
        return json.dumps(rewriter.whole(json.loads(body), shown)).encode()
