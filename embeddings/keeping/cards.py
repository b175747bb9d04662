"""The README.md that goes with every saved model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# `hub.push` puts the real repository here.
REPO_PLACEHOLDER = "OWNER/NAME"


@dataclass(frozen=True)
class About:
    """What a model cannot know about itself: where its data came from."""

    data: str = ""
    credits: str = ""
    limits: str = ""
    scores: dict[str, float] = field(default_factory=dict)


def plain(value: object) -> str:
    """Users' text as Markdown that shows it literally: no tags, links, images or table breaks."""
    text = f"{value:.4g}" if isinstance(value, float) and abs(value) < 1000 else str(value)
    text = " ".join(text.split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]|#~$!]|:(?=//))", r"\\\1", text)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [[plain(cell) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def render(
    *,
    kind: str,
    title: str,
    trained_on: str,
    settings: Mapping[str, object],
    scores: Mapping[str, object],
    limits: str,
    usage: str,
    about: About,
    more_data: str = "",
    more_scores: str = "",
    imports: str = "",
) -> str:
    """`trained_on` and `limits` are plain text; `usage` is code that follows `model = load(...)`."""
    measured = {**scores, **about.scores}
    sections = {
        "Trained on": f"{plain(f'{about.data} {trained_on}')}\n\n{more_data}".strip(),
        "Use it": f"With the Vecinas package installed:\n\n```python\n{imports}from embeddings import hub, load\n\n"
        f'model = load(hub.pull("{REPO_PLACEHOLDER}"))\n{usage}\n```',
        "Settings": table(["Setting", "Value"], list(settings.items())),
        "Scores": f"{table(['Measure', 'Value'], list(measured.items()))}\n\n{more_scores}".strip()
        if measured
        else "Not measured.",
        "Limits": plain(f"{limits} {about.limits}"),
        "Credits": plain(f"{about.credits} Made with Vecinas."),
    }
    front_matter = f"---\nlibrary_name: vecinas\ntags:\n- embeddings\n- vecinas-{kind}\n---\n"
    return f"{front_matter}\n# {title}\n" + "".join(f"\n## {name}\n\n{text}\n" for name, text in sections.items())
