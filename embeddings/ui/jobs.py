"""A change under way: its progress, its own cancel token, and how it ended."""

import contextvars
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from embeddings import cancelling
from embeddings import device as devices
from embeddings.device import Progress
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.messages import Message
from embeddings.ui import gpu

_turns = threading.Semaphore(2)


def behind_questions[Result](work: Callable[[], Result]) -> Result:
    """Run it at a low priority, so that other visitors' answers get the cores first. That is for good, so it takes
    a thread of its own; and only Linux gives each thread a priority."""
    with ThreadPoolExecutor(1, initializer=lambda: sys.platform == "linux" and os.nice(10)) as pool:
        return pool.submit(contextvars.copy_context().run, work).result()


@dataclass
class Job:
    asked: object = None  # the handler and its inputs, to tell a double click from a new request
    files: list[Path] = field(default_factory=list)
    token: str | bool | None = False  # for the Hub
    is_late: bool = False  # a later request to its panel arrived first
    progress: Progress | None = Progress(0, Message("ui.working"))  # None once it has ended
    is_cancelled: bool = False
    notes: list[Message] = field(default_factory=list)
    error: Message | None = None
    was_seen: bool = False
    _started: float = field(default_factory=time.monotonic)
    _gpu_notes: list[Message] = field(default_factory=list)
    _folder: tempfile.TemporaryDirectory[str] | None = None

    def stop_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise InputError("ui.cancelled")

    def report(self, step: Progress) -> None:
        self.stop_if_cancelled()
        limits.check("training_seconds", time.monotonic() - self._started)
        self.progress = step

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Heavy work waits until fewer than two others are at it, and may borrow ZeroGPU's card."""
        while not _turns.acquire(timeout=0.2):
            self._started = time.monotonic()
            self.report(Progress(0, Message("ui.waiting")))
        lent, watched = devices.lender.set(gpu.lender(self._gpu_notes)), cancelling.watcher.set(self.stop_if_cancelled)
        try:
            self.report(Progress(0, Message("ui.working")))
            yield
            self.report(Progress(1, Message("ui.working")))
        finally:
            devices.lender.reset(lent)
            cancelling.watcher.reset(watched)
            _turns.release()

    def done(self, device: str) -> list[Message]:
        seconds, name = time.monotonic() - self._started, "GPU (CUDA)" if device == "cuda" else "CPU"
        return [Message("core.trained", seconds=seconds, device=name), *self._gpu_notes]

    def path(self, name: str) -> Path:
        """A place for a download, deleted with the job."""
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="vecinas-")
        return Path(self._folder.name, name)
