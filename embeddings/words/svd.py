"""The leading singular vectors of a symmetric sparse matrix."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from embeddings import device as devices
from embeddings.device import Progress, Report
from embeddings.messages import Message

EXACT_UP_TO = 1500
# The directions are found among the commonest words, whose counts are the least noisy.
CORE_WORDS = 16_000
SPARE_DIMS = 28
# Each round multiplies by matrix² - shift × (the least singular value kept)², which damps the directions just below
# that value. Five such rounds come as near the exact answer as seven plain ones.
SHIFTS = (0, 0, 0.3, 0.8, 0.5)


def decompose(
    matrix: sparse.csr_array, dims: int, *, device: str, seed: int, report: Report
) -> tuple[np.ndarray, np.ndarray, str]:
    """U (words, dims), the singular values from the largest down, and the device that found them."""
    if matrix.shape[0] <= EXACT_UP_TO:
        values, vectors = np.linalg.eigh(matrix.toarray().astype(np.float64))
        order = np.argsort(-np.abs(values).round(9), kind="stable")[:dims]
        vectors, values, device = vectors[:, order], np.abs(values[order]), "cpu"
    else:
        # Under a million pairs, borrowing a GPU takes longer than the job.
        seconds = 10 + matrix.nnz / 1e7 if matrix.nnz > 1e6 else 0
        step = partial(_iterate, matrix, dims, seed)
        (vectors, values), device = devices.run(step, device, report, gpu_seconds=seconds)
    # A singular vector's sign is arbitrary, and differs between machines unless it is fixed.
    largest = vectors[np.abs(vectors).round(6).argmax(axis=0), np.arange(vectors.shape[1])]
    return (vectors * np.where(largest < 0, -1, 1).astype(vectors.dtype)), values, device


def _iterate(matrix: sparse.csr_array, dims: int, seed: int, device: str) -> Iterator[Any]:
    """Randomised subspace iteration on the core, then two products that place every word."""
    import torch

    size, core = matrix.shape[0], min(CORE_WORDS, matrix.shape[0])
    times_core, times_all = _multiplier(matrix[:core, :core], device), _multiplier(matrix, device)
    start = np.random.default_rng(seed).standard_normal((core, min(core, dims + SPARE_DIMS)), np.float32)
    basis = torch.from_numpy(start).to(device)
    least = 0.0
    for done, shift in enumerate(SHIFTS):
        yield Progress(done / (len(SHIFTS) + 1), Message("words.compressing"))
        basis, scales = torch.linalg.qr(times_core(times_core(basis)) - shift * least * basis)
        least = float(scales.diagonal().abs().min()) + shift * least
    values, rotation = torch.linalg.eigh(basis.T @ times_core(basis))
    order = values.abs().argsort(descending=True)[:dims]
    values = values[order].abs().clamp(min=1e-6)
    vectors = basis.new_zeros(size, len(order))
    vectors[:core] = basis @ rotation[:, order]
    # The first product places the rarer words; in the second they count as contexts too.
    for _ in range(2):
        yield Progress(len(SHIFTS) / (len(SHIFTS) + 1), Message("words.compressing"))
        vectors = times_all(vectors) / values
    yield vectors.cpu().numpy(), values.cpu().numpy()


def _multiplier(matrix: sparse.csr_array, device: str) -> Callable[[Any], Any]:
    """dense -> matrix @ dense. A row's product is a weighted bag of rows, and that kernel is the quickest."""
    import torch

    columns, starts, weights = (
        torch.from_numpy(array).to(device) for array in (matrix.indices, matrix.indptr[:-1], matrix.data)
    )
    return lambda dense: torch.nn.functional.embedding_bag(
        columns, dense.contiguous(), starts, mode="sum", per_sample_weights=weights
    )
