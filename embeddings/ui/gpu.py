"""Borrow ZeroGPU's card for one heavy step. Anywhere else, steps simply run on the machine's own device."""

import math
from collections.abc import Iterator
from typing import Any

import spaces

from embeddings import device as devices
from embeddings.device import Lender, Step
from embeddings.errors import InputError
from embeddings.messages import Message

# The client asks for 1.5 times this, out of the 120 seconds a day that an anonymous visitor has.
MOST_SECONDS = 60


def _duration(step: Step, seconds: float) -> int:
    return min(MOST_SECONDS, math.ceil(seconds))


@spaces.GPU(duration=_duration)
def _on_gpu(step: Step, seconds: float) -> Iterator[Any]:
    import torch

    try:
        yield from devices.run_on(step, "cuda" if torch.cuda.is_available() else "cpu")
    except InputError as error:
        # Raised here, it would reach the visitor without its text.
        yield error


def lender(notes: list[Message]) -> Lender | None:
    """On ZeroGPU, a way to run a job's first large step there. If it is refused, a note says so.

    Later steps take the CPU: ZeroGPU limits runs as well as seconds, and each may queue for a minute."""
    turns = iter([True])

    def borrow(step: Step, seconds: float) -> Iterator[Any]:
        if next(turns, False):
            try:
                for event in _on_gpu(step, seconds):
                    if isinstance(event, InputError):
                        raise event
                    yield event
                return
            except InputError:
                raise
            # A Space picks its own version of `spaces`, and the classes of its refusals change between them.
            except Exception as error:
                kind = f"{type(error).__name__} {getattr(error, 'title', '')}".lower()
                notes.append(Message("ui.no_quota" if "quota" in kind else "ui.no_gpu"))
        yield from devices.run_on(step, "cpu")

    return borrow if devices.on_zero_gpu() else None
