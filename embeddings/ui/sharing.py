"""Models that come from elsewhere: a visitor's zip or repository, and the owner's own."""

import logging
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import gradio as gr

from embeddings import loading
from embeddings.errors import InputError
from embeddings.keeping import storage
from embeddings.keeping.model import Model
from embeddings.messages import Message
from embeddings.paths import PACKAGE
from embeddings.ui.visit import OWNERS, Visit, slot_of

# Shown to every visitor: why the owner's models are not the ones in use.
START_NOTES: list[Message] = []
TRIAL = "import sys, embeddings; embeddings.load(sys.argv[1])"


def on_space() -> bool:
    return bool(os.environ.get("SPACE_ID"))


def token_of(signed_in: gr.OAuthToken | None) -> str | bool | None:
    """None means this machine's own login, which on a Space would be the owner's."""
    if signed_in and signed_in.token:
        return signed_in.token
    return False if on_space() else None


def load_untrusted(path: str | Path) -> Model:
    # XGBoost's reader is native code that a crafted file can crash, and a Space's crash is everyone's.
    if on_space() and storage.load(path).kind == "tables":
        try:
            crashed = (
                subprocess.run(
                    [sys.executable, "-c", TRIAL, path], cwd=PACKAGE.parent, capture_output=True, timeout=60
                ).returncode
                < 0
            )
        except subprocess.TimeoutExpired:
            crashed = True
        if crashed:
            raise InputError("core.damaged", name=Path(path).name, cause=storage.BOOSTER)
    return loading.load(path)


def pulled(repo: str, revision: str | None = None, *, token: str | bool | None) -> tuple[Model, str | None]:
    """A repository's model, and its "owner/name@revision" if anyone may pull it."""
    from embeddings import hub

    # A cache of its own: the shared one would hand a private model to the next visitor who named it.
    with tempfile.TemporaryDirectory() as cache:
        # Anonymously first, which also tells whether a link to it would work for others.
        try:
            folder, public = hub.pull(repo, revision=revision or None, token=False, cache=cache), True
        except InputError as error:
            if token is False or error.key not in ("hub.no_repo", "hub.gated", "hub.bad_token"):
                raise
            folder, public = hub.pull(repo, revision=revision or None, token=token, cache=cache), False
        return load_untrusted(folder), (f"{hub.repo_id(repo)}@{folder.name}" if public else None)


def bring(visit: Visit, source: str, model: Model, public: str | None = None) -> Message:
    visit.adopt(model, [Message("models_tab.opened", source=source)], public)
    return Message("models_tab.arrived", model=Message(f"models_tab.{slot_of(model)}"))


def load_owners_models() -> None:
    """EMBEDDINGS_MODELS lists repositories, each as owner/name or owner/name@revision."""
    for entry in os.environ.get("EMBEDDINGS_MODELS", "").replace(",", " ").split():
        from embeddings import hub

        repo, _, revision = entry.partition("@")
        try:
            model = loading.load(hub.pull(repo, revision=revision or None))
            OWNERS[slot_of(model)] = model
        except Exception as error:  # whatever it is, the Space still starts
            cause = error.message if isinstance(error, InputError) else type(error).__name__
            START_NOTES.append(Message("hub.start_failed", cause=cause))
            logging.getLogger(__name__).warning("%s", START_NOTES[-1])
