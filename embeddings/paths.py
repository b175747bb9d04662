"""Where the files that ship with the package are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the checkout's top level as embeddings/root (see pyproject.toml).
ROOT = PACKAGE / "root" if (PACKAGE / "root").is_dir() else PACKAGE.parent
ASSETS = ROOT / "assets"
MODELS = ASSETS / "models"
EXAMPLES = ASSETS / "examples"
