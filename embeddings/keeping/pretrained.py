"""Pretrained encoders from the Hub, pinned to a revision, downloaded once and shared read-only."""

import os
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from embeddings.device import Progress, Report, quick_dtype, quiet
from embeddings.errors import InputError
from embeddings.messages import Message

# transformers changes torch's default dtype while it loads, so two loads must not overlap.
_loading = threading.Lock()
# ZeroGPU forks for each job; a worker that inherited the lock held would wait for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release)


@dataclass(frozen=True)
class Pretrained:
    repo: str
    revision: str
    files: tuple[str, ...] = ("config.json", "model.safetensors")

    def is_downloaded(self) -> bool:
        from huggingface_hub import try_to_load_from_cache

        return all(
            isinstance(try_to_load_from_cache(self.repo, name, revision=self.revision), str) for name in self.files
        )

    def download(self, report: Report = quiet) -> Path:
        """The folder in the Hub's cache. Once it is there, no request is made."""
        from huggingface_hub import hf_hub_download

        report(Progress(0, Message("core.downloading", repo=self.repo)))
        try:
            paths = [hf_hub_download(self.repo, name, revision=self.revision, token=False) for name in self.files]
        except OSError as error:
            raise InputError("core.no_download", repo=self.repo) from error
        return Path(paths[0]).parent


@cache
def load_network(folder: Path, device: str) -> Any:
    with _loading:
        from transformers import AutoModel
        from transformers.utils import logging

        logging.disable_progress_bar()
        network = AutoModel.from_pretrained(folder, dtype=quick_dtype(device), use_safetensors=True)
    return network.to(device).eval().requires_grad_(False)
