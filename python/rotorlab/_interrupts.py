"""Lets Ctrl-C stop a long call into the extension."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from . import _native

_Result = TypeVar("_Result")


def interruptibly(work: Callable[[], _Result]) -> _Result:
    """Do the work on another thread, since Python handles signals only on the main one, between calls."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    with ThreadPoolExecutor(max_workers=1) as pool:
        future = pool.submit(work)
        try:
            # A signal that another thread receives does not end a wait, so the waits are short.
            while not future.done():
                wait([future], timeout=0.05)
        except BaseException:
            _native.set_interrupted(True)
            future.add_done_callback(lambda _: _native.set_interrupted(False))
            raise
    return future.result()
