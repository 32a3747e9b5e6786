"""Hear what the API logs, so that a page can show it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Listener(logging.Handler):
    def __init__(self, messages: list[str], level: int) -> None:
        super().__init__(level)
        self._messages, self._thread = messages, threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread and record.getMessage() not in self._messages:
            self._messages.append(record.getMessage())


@contextmanager
def listening(messages: list[str], level: int = logging.INFO) -> Iterator[None]:
    """Append each new message that this thread logs."""
    log, listener = logging.getLogger("onsi"), _Listener(messages, level)
    log.addHandler(listener)
    try:
        yield
    finally:
        log.removeHandler(listener)
