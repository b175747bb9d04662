import dataclasses

import pytest

from embeddings.files import limits


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a name, exactly as given."""

    def save(content, name="data.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def tighten(monkeypatch):
    """Lower some limits, so that a small file passes them."""
    monkeypatch.delenv("SPACE_ID", raising=False)
    return lambda **values: monkeypatch.setattr(limits, "LOCAL", dataclasses.replace(limits.LOCAL, **values))
