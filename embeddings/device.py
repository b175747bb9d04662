"""Where heavy steps run: CUDA when there is one, a borrowed GPU on ZeroGPU, else the CPU.

A step is a generator function whose last argument is the device's name. It yields `Progress` as it
goes and its result last. Its arguments and result are numpy arrays and plain data, because on ZeroGPU
they are pickled to and from another process.
"""

import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from embeddings.errors import InputError
from embeddings.messages import Message


@dataclass(frozen=True)
class Progress:
    fraction: float
    doing: Message


Report = Callable[[Progress], None]
Step = Callable[[str], Iterator[Any]]
# Given a step and its expected seconds on a GPU, yields what the step yields, with its `Device` before.
Lender = Callable[[Step, float], Iterator[Any]]

lender: ContextVar[Lender | None] = ContextVar("lender", default=None)


@dataclass(frozen=True)
class Device:
    name: str


def quiet(progress: Progress) -> None:
    """The default report: nobody is watching."""


def part_of(report: Report, start: float, end: float) -> Report:
    """A report for a stage that takes the job from `start` to `end`."""
    return lambda progress: report(Progress(start + (end - start) * progress.fraction, progress.doing))


def share_cores() -> None:
    """Have idle OpenMP threads sleep: spinning takes the cores from other jobs. Call it before importing torch."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # With no spin at all, waking the threads makes training a third slower.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")


def keep_openmp_apart() -> None:
    """On macOS, torch and XGBoost bring an OpenMP each, and two that both start threads crash."""
    if sys.platform == "darwin":
        os.environ.setdefault("OMP_NUM_THREADS", "1")


@cache
def cores() -> int:
    """As many as OpenMP would use."""
    from joblib import cpu_count

    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() else cpu_count()


_limited: list[Any] = []
_limiting = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so it is lifted only when the last job that wants it ends."""
    with _limiting:
        _limited.append(None if _limited else _thread_pools().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _limiting:
            if first := _limited.pop():
                first.restore_original_limits()


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def import_torch_meanwhile() -> None:
    """It takes a second, which a stage that uses one core can hide."""
    threading.Thread(target=import_module, args=("torch",)).start()


def on_zero_gpu() -> bool:
    return os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")


def resolve(device: str, *, is_large: bool = True) -> str:
    """'auto' -> 'cuda' or 'cpu'. A small job is over on the CPU before a GPU has started."""
    if device not in ("auto", "cpu", "cuda"):
        raise InputError("core.choice", name="device", value=device, choices="auto, cpu, cuda")
    # ZeroGPU's web process claims to have CUDA, but only a borrowed worker has.
    if device == "cpu" or on_zero_gpu() or (device == "auto" and not (is_large and _has_driver())):
        return "cpu"
    import torch

    if torch.cuda.is_available():
        return "cuda"
    if device == "cuda":
        raise InputError("core.no_cuda")
    return "cpu"


@cache
def _has_driver() -> bool:
    """Far quicker than importing torch to ask."""
    return bool(shutil.which("nvidia-smi")) or any(map(os.path.exists, ("/dev/nvidiactl", "/dev/dxg")))


def run_on(step: Step, device: str) -> Iterator[Any]:
    yield Device(device)
    yield from step(device)


def run(step: Step, device: str, report: Report = quiet, *, gpu_seconds: float = 0) -> tuple[Any, str]:
    """The step's result and the device that made it. With `gpu_seconds` 0 no GPU is borrowed."""
    borrow = lender.get() if gpu_seconds and device != "cpu" else None
    events = borrow(step, gpu_seconds) if borrow else run_on(step, resolve(device, is_large=gpu_seconds > 0))
    result = None
    for event in events:
        if isinstance(event, Progress):
            report(event)
        elif isinstance(event, Device):
            device = event.name
        else:
            result = event
    return result, device


def quick_dtype(device: str) -> Any:
    """bfloat16 where the hardware has it (elsewhere it is emulated, and slower), else float32."""
    import torch

    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32
