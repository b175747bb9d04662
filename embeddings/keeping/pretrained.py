"""Pretrained encoders from the Hub, pinned to a revision and downloaded once."""

from dataclasses import dataclass
from pathlib import Path

from embeddings.device import Progress, Report, quiet
from embeddings.errors import InputError
from embeddings.keeping import caches
from embeddings.messages import Message


@dataclass(frozen=True)
class Pretrained:
    repo: str
    revision: str
    files: tuple[str, ...] = ("config.json", "model.safetensors")

    def _folder_in(self, cache: Path | None) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(self.repo, name, cache, self.revision) for name in self.files]
        return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None

    def is_downloaded(self) -> bool:
        return bool(self._folder_in(None) or self._folder_in(caches.hub_cache()))

    def download(self, report: Report = quiet) -> Path:
        """The folder in the Hub's cache. Once it is there, no request is made."""
        from huggingface_hub import hf_hub_download

        if folder := self._folder_in(None) or self._folder_in(cache := caches.hub_cache()):
            return folder
        report(Progress(0, Message("core.downloading", repo=self.repo)))
        try:
            paths = [
                hf_hub_download(self.repo, name, revision=self.revision, token=False, cache_dir=cache)
                for name in self.files
            ]
        except OSError as error:
            raise InputError("core.no_download", repo=self.repo) from error
        return Path(paths[0]).parent
