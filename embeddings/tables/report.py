"""A table model as HTML: the pieces that the page shows, and the file that holds them all."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from embeddings import markup
from embeddings.errors import InputError
from embeddings.files.targets import written_aside
from embeddings.markup import heading, hint, join, tag
from embeddings.messages import Message, listed
from embeddings.tables.model import TableModel
from embeddings.tables.summaries import summary

MOST_DRIVERS, MOST_COLUMNS, MOST_CATEGORIES = 12, 4, 300


@dataclass(frozen=True)
class Drawer:
    model: TableModel
    language: str
    readable: Callable[[str], str] = str  # a column's or a category's name

    def say(self, key: str, **values: object) -> str:
        return Message(f"insights.{key}", **values).say(self.language)

    def findings(self) -> Markup:
        return tag("ul", join(*(tag("li", each.say(self.language)) for each in summary(self.model))), "v-findings")

    def drivers(self) -> Markup:
        ranked = list(self.model.study_["importance"].items())[:MOST_DRIVERS]
        rows = [(self.readable(name), growth, f"{growth:+.1%}") for name, growth in ranked]
        return heading(self.say("importance")) + markup.bars(
            rows, scale=max((growth for _, growth in ranked), default=1)
        )

    def classes(self) -> Markup:
        def cells(each: dict) -> list[object]:
            scores = (
                [f"{each['auc']:.3f}", f"{each['recall']:.0%}", f"{each['top_tenth']:.0%}"]
                if "auc" in each
                else [""] * 3
            )
            return [each["class"], each["rows"], *scores]

        rows = [*map(cells, self.model.study_.get("classes", ()))]
        header = map(self.say, ("class", "rows", "auc", "recall", "top_tenth"))
        return heading(self.say("by_class")) + markup.table([*header], rows) if rows else markup.EMPTY

    def calibration(self) -> Markup:
        bins = self.model.study_["calibration"]
        show = markup.number if "low" in bins[0] else "{:.0%}".format
        rows = [(show(each["predicted"]), each["actual"], show(each["actual"])) for each in bins]
        sizes = [each["actual"] for each in bins]
        return heading(self.say("calibration")) + markup.bars(rows, scale=max(map(abs, sizes)), signed=min(sizes) < 0)

    def groups(self, column: str) -> Markup:
        groups = self.model.study_["groups"].get(column)
        cells = [
            [self.readable(value) if key == "group" else value for key, value in each.items()] for each in groups or ()
        ]
        return markup.table([*map(self.say, groups[0])], cells) if groups else markup.EMPTY

    @property
    def in_points(self) -> bool:
        return self.model.blend_.target.has_classes

    def effect(self, value: float) -> str:
        return f"{100 * value:+.1f}" if self.in_points else "+" * (value > 0) + markup.number(value)

    def clusters(self, column: str) -> Markup:
        table, target = self.model.clusters(column), self.model.blend_.target
        known, aside = table.dropna(subset="cluster"), table[table["cluster"].isna()]
        shown = known[known["rows"].rank(method="first", ascending=False) <= MOST_CATEGORIES]
        parts, scale = [], known["effect"].abs().max()
        for number, members in shown.groupby("cluster"):
            bars = [(self._label(each), each["effect"], self.effect(each["effect"])) for _, each in members.iterrows()]
            parts += [tag("p", tag("strong", f"{self.say('cluster')} {number}")), *markup.bar_rows(bars, scale, True)]
        said = [
            self.say(
                f"effect_{'number' if not target.has_classes else target.kind}",
                target=self.model.target_name_,
                name=getattr(self.model, "classes_", [""])[-1],
            )
        ]
        said += [self.say("commonest_shown", shown=len(shown), total=len(known))] * (len(shown) < len(known))
        if len(aside):
            names = listed([*map(self.readable, aside["category"][:13])])
            said.append(
                self.say("set_aside", count=len(aside), least=self.model.categories(column).least_rows, names=names)
            )
        return hint(" ".join(said)) + tag("div", join(*parts), "v-bars")

    def _label(self, category: pd.Series) -> str:
        favours = f" → {category['favours']}" if "favours" in category else ""
        return f"{self.readable(category['category'])} ({category['rows']:,}){favours}"


def write_report(model: TableModel, path: str | Path, language: str = "en") -> None:
    """One HTML file: the scores, the drivers, and the categories of the columns that matter most."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError("core.choice", name="-o", value=Path(path).name, choices="*.html")
    if not model.study_:
        raise InputError("insights.not_studied")
    drawer, ranked = Drawer(model, language), model.study_["importance"]
    parts = [drawer.findings(), drawer.drivers(), drawer.classes(), drawer.calibration()]
    for name in [name for name in ranked if name in model.vectors_ and ranked[name] > 0][:MOST_COLUMNS]:
        parts += [heading(drawer.say("categories_of", column=name)), drawer.clusters(name)]
    for name in [name for name in ranked if model.study_["groups"].get(name)][:MOST_COLUMNS]:
        parts += [heading(f"{drawer.say('by_group')}: {name}"), drawer.groups(name)]
    title = drawer.say("report_title", target=model.target_name_, rows=model.rows_)
    with written_aside(Path(path)) as draft:
        draft.write_text(markup.document(title, join(*parts, hint(drawer.say("not_causes"))), language), "utf-8")
