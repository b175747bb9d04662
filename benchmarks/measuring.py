"""What every benchmark shares."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

DATA = Path(os.environ["EMBEDDINGS_DATA"])


def timed(function: Callable[..., Any], *args: Any, **kwargs: Any) -> tuple[Any, float]:
    started = time.perf_counter()
    return function(*args, **kwargs), time.perf_counter() - started


def alone(function: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    """The result from a new process, and that process's peak memory in GB."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, *args).result()


def _with_peak(function: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    result = function(*args)
    # Not getrusage: its peak starts from the parent's.
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return result, int(peak.split()[1]) * 1024 / 1e9


def show(*cells: Any) -> None:
    """One row of a Markdown table."""
    print(
        "| " + " | ".join(f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |",
        flush=True,
    )


def run(**parts: Callable[[], None]) -> None:
    """Run the parts named on the command line, or all."""
    for name in sys.argv[1:] or parts:
        print(f"\n{name}")
        parts[name]()
