"""Run a pretrained network: with torch on a GPU, and on the CPU as an 8-bit ONNX copy.

That copy is made by another process, so this one never runs torch on the CPU, which would start CUDA on ZeroGPU."""

import hashlib
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from embeddings import device as devices
from embeddings.device import Progress
from embeddings.errors import InputError
from embeddings.keeping import caches
from embeddings.messages import Message
from embeddings.paths import PACKAGE

type Batch = tuple[np.ndarray, ...]
type Run = Callable[[Iterable[Batch]], Iterator[np.ndarray]]
EXPORTER = "embeddings.keeping.exporting"
# The exports under way, so that the page can say why an answer is slow.
under_way: list[Path] = []


@dataclass(frozen=True)
class Network:
    definition: str  # a module with a `build(folder, corrections, **options)` that returns torch's module
    folder: Path
    corrections: Path | None = None

    def on(self, device: str) -> Generator[Progress, None, Run]:
        """Within a step: `run = yield from network.on(device)`. It gives an array for each batch, in order."""
        if device != "cpu":
            return with_torch(self, device)
        if not (path := caches.exports() / f"{_fingerprint(self)}.onnx").exists():
            yield from _export(self, path)
        return partial(_with_onnx, path)


@cache
def _fingerprint(network: Network) -> str:
    """Of all that the copy depends on. The folder is named by the weights' revision."""
    sources = [PACKAGE.parent / f"{module.replace('.', '/')}.py" for module in (network.definition, EXPORTER)]
    parts = [path.read_bytes() for path in (*sources, network.corrections) if path]
    versions = f"{network.folder.name} {version('onnxruntime')} {platform.machine()}"
    return hashlib.sha256(b"".join([versions.encode(), *parts])).hexdigest()[:24]


def _export(network: Network, path: Path) -> Iterator[Progress]:
    command = [sys.executable, "-m", EXPORTER, path, network.definition, network.folder, network.corrections or ""]
    variables = os.environ | {"CUDA_VISIBLE_DEVICES": "", "SPACES_ZERO_GPU": "false"}
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen([*map(str, command)], cwd=PACKAGE.parent, env=variables, stdout=log, stderr=log)
        under_way.append(path)
        try:
            while process.poll() is None:
                yield Progress(0, Message("core.exporting"))
                time.sleep(0.3)
        finally:
            under_way.remove(path)
            with suppress(OSError):
                process.kill()
            process.wait()
        if not path.exists():
            log.seek(0)
            raise InputError(
                "core.no_export", cause=log.read().decode(errors="replace").strip().rpartition("\n")[2][:200]
            )


@cache
def _session(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # The export has done that already, and it would be most of the time to open it.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _with_onnx(path: Path, batches: Iterable[Batch]) -> Iterator[np.ndarray]:
    """A batch on each core. Threads that share one would wait for each other, and far longer on a busy machine."""
    session, started = _session(path), deque[Future[list[np.ndarray]]]()
    # On macOS, `cores` is only the limit on OpenMP.
    workers = (sys.platform == "darwin" and os.cpu_count()) or devices.cores()
    with ThreadPoolExecutor(workers) as pool:
        for batch in batches:
            started.append(pool.submit(session.run, None, {f"input{at}": array for at, array in enumerate(batch)}))
            if len(started) > 2 * workers:
                yield started.popleft().result()[0]
        for each in started:
            yield each.result()[0]


@cache
def with_torch(network: Network, device: str) -> Run:
    import torch

    dtype = devices.quick_dtype(device)
    module = import_module(network.definition).build(network.folder, network.corrections).to(device)

    def run(inputs: Batch) -> np.ndarray:
        with torch.no_grad(), torch.autocast(device, dtype, enabled=dtype != torch.float32):
            return module(*(torch.tensor(array, device=device) for array in inputs)).float().cpu().numpy()

    return partial(map, run)
