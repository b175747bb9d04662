"""Model folders to and from the Hugging Face Hub, and the app to a Space.

`token` is a visitor's token, False for nobody, or None for this machine's own login. On a shared server
never pass None for a visitor: they would act as the owner.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi, SpaceHardware, errors
from huggingface_hub.utils import validate_repo_id

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.keeping import caches, storage
from embeddings.keeping.cards import REPO_PLACEHOLDER
from embeddings.paths import ASSETS, PACKAGE, ROOT

Token = str | bool | None
TIMEOUT = 20
# What the Hub itself puts in a new repository.
STARTER_FILES = {".gitattributes", "README.md"}


def push(model: str | Path, repo: str, *, public: bool = False, token: Token = None) -> str:
    """Upload a model folder or zip, privately unless `public`. Returns the revision, to pin."""
    contents = storage.read_files(model)
    storage.parse(contents, Path(model).name)
    repo = repo_id(repo)
    if storage.CARD in contents:
        contents[storage.CARD] = contents[storage.CARD].replace(
            f'"{REPO_PLACEHOLDER}"'.encode(), json.dumps(repo).encode()
        )
    api = HfApi(token=token or (None if token is None else False))
    with _plain_errors(repo, writing=True):
        api.create_repo(repo, private=not public, exist_ok=True)
        info = api.model_info(repo, timeout=TIMEOUT)
        # Creating does not change a repository that exists, so "private" has to be checked.
        if info.private == public:
            raise InputError("hub.is_private" if public else "hub.is_public", repo=repo)
        there = {file.rfilename for file in info.siblings or []}
        if not (there <= STARTER_FILES or {storage.CONFIG, storage.ARRAYS, storage.LABELS} <= there):
            raise InputError("hub.holds_other", repo=repo)
        stale = there & set(storage.MODEL_FILES) - set(contents)
        changes: list[CommitOperation] = [
            *(CommitOperationAdd(name, content) for name, content in contents.items()),
            *map(CommitOperationDelete, stale),
        ]
        return api.create_commit(repo, changes, commit_message="Upload a Vecinas model").oid


def pull(
    repo: str,
    *,
    revision: str | None = None,
    to: str | Path | None = None,
    token: Token = None,
    cache: str | Path | None = None,
) -> Path:
    """Download a model's files, and only those. Returns its folder: in the Hub's cache, or `to`.

    With no network, a copy pulled before is used. Give each visitor a `cache` of their own, since that copy
    is handed over without asking who may read it.
    """
    repo = repo_id(repo)
    if to:
        storage.check_replaceable(to)
    api = HfApi(token=token or (None if token is None else False))
    usual = caches.hub_cache()
    cache = cache or usual
    with _plain_errors(repo, revision=revision):
        try:
            folder = _download(api, repo, revision, cache)
        except (httpx2.TransportError, errors.OfflineModeIsEnabled):
            config = api.hf_hub_download(
                repo, storage.CONFIG, revision=revision, cache_dir=cache, local_files_only=True
            )
            folder = Path(config).parent
    contents = storage.read_files(folder)
    storage.parse(contents, repo)
    return storage.write_files(contents, to) if to else folder


def _download(api: HfApi, repo: str, revision: str | None, cache: str | Path | None) -> Path:
    info = api.model_info(repo, revision=revision, files_metadata=True, timeout=TIMEOUT)
    sizes = {file.rfilename: file.size for file in info.siblings or [] if file.rfilename in storage.MODEL_FILES}
    if not {storage.CONFIG, storage.ARRAYS, storage.LABELS} <= set(sizes):
        raise InputError("core.not_a_model", name=repo)
    limits.check("model_bytes", sum(float("inf") if size is None else size for size in sizes.values()))
    # By commit, so that the files fetched are the ones that were measured.
    config = Path(api.hf_hub_download(repo, storage.CONFIG, revision=info.sha, cache_dir=cache))
    storage.parse_config(config.read_bytes(), repo)
    for name in sizes:
        api.hf_hub_download(repo, name, revision=info.sha, cache_dir=cache)
    # Only a download by name records where the name points, which is how an offline pull finds this copy.
    api.hf_hub_download(repo, storage.CONFIG, revision=revision, cache_dir=cache)
    return config.parent


def space_files() -> dict[str, Path]:
    """What a Space needs, by its path there."""
    found = {name: ROOT / name for name in ("app.py", "requirements.txt", "README.md", "LICENSE")}
    for prefix, folder in (("embeddings", PACKAGE), ("assets", ASSETS), ("docs", ROOT / "docs")):
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            if (
                path.is_file()
                and parts[0] != "root"
                and not any(part.startswith((".", "__pycache__")) for part in parts)
            ):
                found["/".join((prefix, *parts))] = path
    return found


def deploy(space: str, *, hardware: str | None = None, private: bool = False, token: Token = None) -> str:
    """Create or update a Space that runs this app. Returns its link."""
    space = repo_id(space)
    choices = [choice.value for choice in SpaceHardware]
    if hardware and hardware not in choices:
        raise InputError("core.choice", name="hardware", value=hardware, choices=", ".join(choices))
    wanted, files, api = SpaceHardware(hardware) if hardware else None, space_files(), HfApi(token=token)
    with _plain_errors(space, writing=True):
        existed = api.repo_exists(space, repo_type="space")
        if not existed:
            api.create_repo(space, repo_type="space", space_sdk="gradio", space_hardware=wanted, private=private)
        info = api.space_info(space, timeout=TIMEOUT)
        there = {file.rfilename for file in info.siblings or []}
        if not (there <= STARTER_FILES or "embeddings/hub.py" in there):
            raise InputError("hub.holds_other", repo=space)
        if private and not info.private:
            raise InputError("hub.is_public", repo=space)
        stale = [name for name in there - set(files) if name.startswith(("embeddings/", "assets/", "docs/"))]
        changes: list[CommitOperation] = [
            *(CommitOperationAdd(name, path) for name, path in files.items()),
            *map(CommitOperationDelete, stale),
        ]
        api.create_commit(space, changes, repo_type="space", commit_message="Deploy Vecinas")
        if existed and wanted:
            api.request_space_hardware(space, wanted)
    return f"{api.endpoint}/spaces/{space}"


def repo_id(typed: str) -> str:
    """'owner/name', also from a pasted link."""
    repo = re.sub(r"^(https://)?(huggingface\.co|hf\.co)/(spaces/)?", "", typed.strip()).rstrip("/")
    try:
        validate_repo_id(repo)
    except errors.HFValidationError:
        repo = ""
    if "/" not in repo:
        raise InputError("hub.bad_id", repo=typed[:100])
    return repo


@contextmanager
def _plain_errors(repo: str, *, revision: str | None = None, writing: bool = False) -> Iterator[None]:
    caches.hub_cache()
    try:
        yield
    except InputError:
        raise
    except errors.GatedRepoError as error:
        raise InputError("hub.gated", repo=repo) from error
    except errors.RevisionNotFoundError as error:
        raise InputError("hub.no_revision", repo=repo, revision=revision or "main") from error
    except (httpx2.TransportError, errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError) as error:
        raise InputError("hub.no_network") from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if isinstance(error, errors.RepositoryNotFoundError) and not writing:
            raise InputError("hub.no_repo", repo=repo) from error
        reason = (error.server_message or error.response.reason_phrase)[:300]
        if status == 401 or (status == 403 and not writing):
            raise InputError("hub.bad_token", reason=reason) from error
        key = "hub.cannot_write" if status == 403 else "hub.refused"
        raise InputError(key, repo=repo, status=status, reason=reason) from error
    except json.JSONDecodeError as error:  # the client takes any answer about a card for JSON
        raise InputError("hub.stopped", repo=repo, reason=" ".join(error.doc.split())[:300]) from error
    except (ValueError, ConnectionError, RuntimeError) as error:  # a card that is refused, and Xet's refusals
        raise InputError("hub.stopped", repo=repo, reason=" ".join(str(error).split())[:300]) from error
