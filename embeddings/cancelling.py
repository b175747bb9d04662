"""Lets the page stop a job inside a long loop that has no progress of its own to report."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar

# It raises once the job should stop.
watcher: ContextVar[Callable[[], None]] = ContextVar("watcher", default=lambda: None)


def checkpoint() -> None:
    watcher.get()()


def stoppable[Item](items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        checkpoint()
        yield item
