"""Letting Ctrl-C end a long call into the library."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_double, c_void_p

from ._library import library

POINTS_OF_A_LONG_CALL = 300_000
BYTES_OF_A_LONG_CALL = 50 << 20

ProgressFunction = CFUNCTYPE(c_bool, c_void_p, c_char_p, c_double)


def _ctrl_c_is_ours() -> bool:
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler


@contextmanager
def interruptible(*, is_long: bool) -> Iterator[None]:
    """Each report of progress takes the GIL, so a short call is left to finish.

    An exception cannot pass through C, so the signal is noted, and raised after the call.
    """
    if not is_long or not _ctrl_c_is_ours():
        yield
        return
    signals: list[int] = []
    may_go_on = ProgressFunction(lambda *_: not signals)
    signal.signal(signal.SIGINT, lambda number, _: signals.append(number))
    library.pcell_progress_watch(may_go_on, None)
    try:
        yield
    finally:
        library.pcell_progress_watch(None, None)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if signals:
            raise KeyboardInterrupt
