"""A table model's card."""

from collections.abc import Mapping, Sequence
from typing import Any

from embeddings.keeping import cards
from embeddings.tables.columns import Column

# Groups whose scores belong on the card, since readers should see how a model treats them.
SENSITIVE = {"sex", "race", "gender", "sexo", "raza", "género", "genero", "etnia"}


def render(
    *,
    target: str,
    rows: int,
    columns: Sequence[Column],
    params: Mapping[str, object],
    study: Mapping[str, Any],
    call: str,
    about: cards.About,
) -> str:
    by_group = [
        cards.table([name, *list(groups[0])[1:]], [list(group.values()) for group in groups])
        for name, groups in study.get("groups", {}).items()
        if groups and name.lower() in SENSITIVE
    ]
    described = ", ".join(f"{column.name} ({column.role})" for column in columns)
    return cards.render(
        kind="tables",
        title=f"Entity embeddings that predict {cards.plain(target)}",
        trained_on=f"{rows:,} rows, with these columns: {described}.",
        settings={
            name: value
            for name, value in params.items()
            if value not in (None, (), []) and name not in ("roles", "device")
        },
        scores={f"held-out {name}": value for name, value in study.get("scores", {}).items()},
        more_scores="\n\n".join(by_group),
        limits="It repeats the patterns of its rows, fair or not, and they are not causes. "
        "Scores hold only for similar rows.",
        usage="rows = pandas.DataFrame([dict.fromkeys(model.roles_)])  # one blank row; put yours here\n"
        f"print(model.{call}(rows))",
        imports="import pandas\n",
        about=about,
    )
