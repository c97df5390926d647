"""What must happen as the process ends, whatever a command or a user's tool has left behind."""

import os
import sys
import threading
import traceback
from pathlib import Path

_GRACE_S = 2.0


def fail_earlier_junit(arguments: list[str]) -> None:
    """Reads the raw arguments, because the command may have failed at one of its flags."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--out=") else [word])]
    replaces = {"--overwrite", "--resume"} & set(words) and "--dry-run" not in words
    if replaces and words[0] in ("run", "demo", "report") and "--out" in words[:-1]:
        from evalkit.store.run_folder import RunFolder

        RunFolder(Path(words[words.index("--out") + 1])).fail_junit()


def exit_despite_threads(code: int) -> None:
    """As it shuts down, Python waits for ever for many kinds of thread. They get a moment, and then it ends."""

    def end() -> None:
        frame = sys._current_frames().get(threading.main_thread().ident or 0)
        if any(each.f_code.co_name == "_shutdown" for each, _ in traceback.walk_stack(frame)):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(code)

    timer = threading.Timer(_GRACE_S, end)
    timer.daemon = True
    timer.start()
