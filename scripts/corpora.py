"""The open text that bundled models are trained on."""

import lzma
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from html import unescape
from pathlib import Path

DATA = Path(os.environ["EMBEDDINGS_DATA"])
# Debian's Spanish manuals and sayings bring in the words of the last hundred years.
DEBIAN_PACKAGES = (
    "libreoffice-help-es",
    "gimp-help-es",
    "debian-handbook",
    "debian-reference-es",
    "debian-edu-doc-es",
    "fortunes-es",
)
SPANISH = re.compile(r"\b(de|la|el|que|los|las|una|para|del)\b")


def corpus_lines(name: str) -> list[str]:
    return lzma.open(DATA / "corpora" / f"{name}.txt.xz", "rt", encoding="utf-8").read().splitlines()


def debian_lines() -> list[str]:
    """Each distinct Spanish paragraph of those packages, once. Needs apt and dpkg."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["apt-get", "download", "-qq", *DEBIAN_PACKAGES], cwd=scratch, check=True)
        for package in Path(scratch).glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, scratch], check=True)
        lines = {" ".join(paragraph.split()) for paragraph in _paragraphs(Path(scratch))}
    return sorted(line for line in lines if len(SPANISH.findall(line)) >= 2 and " the " not in line)


def _paragraphs(root: Path) -> Iterator[str]:
    for page in root.rglob("*.html"):
        if page.is_file() and re.search(r"[/.-]es(-ES)?[/.]", str(page.relative_to(root))):
            text = page.read_text("utf-8", errors="replace")
            for paragraph in re.findall(r'<(?:p\b[^>]*|div class="para")>(.*?)</(?:p|div)>', text, re.DOTALL):
                yield unescape(re.sub("<[^>]+>", "", paragraph))
    for sayings in (root / "usr/share/games/fortunes/es").glob("*.fortunes"):
        for saying in sayings.read_text("utf-8", errors="replace").split("\n%\n"):
            yield saying.partition("\t--")[0]
