"""Where downloads and exported networks are kept. On a Space, the usual folder may belong to another user."""

import os
import tempfile
from functools import cache
from pathlib import Path


@cache
def writable(folder: str | Path) -> Path:
    """That folder, or else a temporary one."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(tempfile.mkdtemp(prefix="vecinas-cache-"))
    return Path(folder)


def hub_cache() -> Path:
    """Call it before any transfer: it also gives Xet a place to write, and the client a timeout that it can keep."""
    from huggingface_hub import constants

    os.environ["HF_XET_CACHE"] = str(writable(os.environ.get("HF_XET_CACHE") or constants.HF_XET_CACHE))
    # httpx2 overflows on a timeout of weeks, which is how some machines say "never".
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)
    return writable(constants.HF_HUB_CACHE)


def exports() -> Path:
    return writable(os.environ.get("EMBEDDINGS_CACHE") or Path.home() / ".cache" / "vecinas")
