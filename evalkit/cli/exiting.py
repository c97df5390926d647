"""Ends the process although a user's tool has left a thread running."""

import os
import sys
import threading

_GRACE_S = 2.0


def exit_despite_threads(code: int) -> None:
    """Python waits for ever for threads that are not daemons. They get a moment, and then the process ends."""

    def holding_up() -> bool:
        return any(not each.daemon and each is not threading.main_thread() for each in threading.enumerate())

    def end() -> None:
        if holding_up():
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(code)

    if holding_up():
        timer = threading.Timer(_GRACE_S, end)
        timer.daemon = True
        timer.start()
