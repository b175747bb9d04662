"""What in a table would make a random split flatter: copies of a row, an entity with many rows, or a trend."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from embeddings.errors import InputError
from embeddings.files.names import CODE_NAMES, name_words
from embeddings.files.parsers import Parser
from embeddings.messages import Message, listed
from embeddings.tables.categories import BLANK, Levels
from embeddings.tables.forecasting import period_of
from embeddings.tables.splits import Split, check_dates

ENTITY_NAMES = {
    *("nombre", "name", "de", "del", "no", "nro", "num", "numero", "number"),
    *("cliente", "customer", "client", "usuario", "user", "paciente", "patient", "empleado", "employee", "alumno"),
    *("student", "cuenta", "account", "persona", "person", "socio", "member", "email", "correo", "telefono", "phone"),
}
SALES_WORDS = ("vent", "vend", "sale", "sold", "cant", "quant", "qty", "unid", "unit", "demand", "revenue", "factura")
LEAST_ENTITIES, LEAST_GIVEN_ENTITIES = 20, 5
# How often two rows of one value disagree, against any two rows: for any column, and for one that looks like an id.
ONE_ANSWER, NEARLY_ONE_ANSWER = 0.06, 0.45
# The target moves with a date when the date's fifths explain this much of it, beyond doubt.
LEAST_MOVEMENT, MOVEMENT_P = 0.03, 1e-4
SAMPLE_ROWS = 100_000


def find_split(
    X: pd.DataFrame, truth: np.ndarray, has_classes: bool, roles: Mapping[str, str], group: str | None, date: str | None
) -> Split:
    """`group` and `date` override what is found; "" says that there is none."""
    codes = {name: _codes(X[name], role) for name, role in roles.items()}
    used = {name: codes[name] for name, role in roles.items() if role != "ignored"}
    together = _copies(list(used.values()), truth, has_classes) if used else np.arange(len(X))
    entity = _entity(X, codes, roles, truth, has_classes, together) if group is None and not date else group
    dates = [date] if date else [name for name in used if roles[name] == "date" and date is None and not group]
    series: tuple[str, ...] = ()
    if dates:
        # Ranks, so that a few huge sales don't hide how the rest move.
        answers = np.eye(truth.max() + 1)[truth] if has_classes else pd.Series(truth).rank().to_numpy()[:, None]
        series = _series({name: codes[name] for name in used if roles[name] == "category"}, answers)
        keys = _combined([np.zeros(len(X), int), *(codes[name] for name in series)])
        # An entity's answer may move with its own dates, as a product's sales do. That it joined late is no trend.
        within = [codes[entity] + 1] if entity else [0 * keys, keys]
        times = {name: Parser("date").parse(X[name]) for name in dates}
        moves = {name: max(_movement(times[name], answers, each) for each in within) for name in dates}
        name = max(moves, key=moves.__getitem__)
        if date or moves[name] >= LEAST_MOVEMENT:
            return Split(together, None, name, check_dates(times[name], name), series)
    if not entity:
        return Split(together, series=series, steady=tuple(dates))
    together = _joined(together, codes[entity])
    if len(np.unique(together[codes[entity] >= 0])) < LEAST_GIVEN_ENTITIES:
        raise InputError("tables.too_few_groups", column=entity, least=LEAST_GIVEN_ENTITIES)
    return Split(together, entity)


def _codes(values: pd.Series, role: str) -> np.ndarray:
    """From 0 up, with -1 for a blank."""
    if role != "category":
        return pd.factorize(values)[0]
    levels = Levels.of(values)
    numbers = levels.number(values) - 1
    return np.where(numbers == levels.labels.index(BLANK), -1, numbers) if BLANK in levels.labels else numbers


def _combined(columns: list[np.ndarray]) -> np.ndarray:
    mixed = np.zeros(len(columns[0]), np.uint64)
    for codes in columns:
        mixed = pd.util.hash_array(mixed + codes.astype(np.uint64))
    return pd.factorize(mixed)[0]


def _joined(together: np.ndarray, entities: np.ndarray) -> np.ndarray:
    """Rows that share either number. A blank is nobody."""
    known, size = entities >= 0, together.max() + entities.max() + 2
    links = sparse.coo_array(
        (np.ones(known.sum()), (together[known], together.max() + 1 + entities[known])), (size, size)
    )
    return pd.factorize(connected_components(links, directed=False)[1][together])[0]


def _disagreement(a: np.ndarray, b: np.ndarray, has_classes: bool) -> float:
    return float(np.mean(a != b) if has_classes else np.mean((a - b) ** 2))


def _within(codes: np.ndarray, truth: np.ndarray, has_classes: bool, *, is_ordered: bool = False) -> float:
    """How much rows of one value disagree, as a share of how much rows of two values do. Of numbers, the two values
    are neighbours, so that a smooth effect is not taken for an identity."""
    random = np.random.default_rng(0)
    rows = random.permutation(np.flatnonzero(codes >= 0))
    rows = rows[np.argsort(codes[rows], kind="stable")]
    a, b, is_same = truth[rows[:-1]], truth[rows[1:]], codes[rows[:-1]] == codes[rows[1:]]
    if is_same.sum() < 10 or is_same.all():
        return 1
    others = (a[~is_same], b[~is_same]) if is_ordered else (a[is_same], random.choice(truth, is_same.sum()))
    usual = _disagreement(*others, has_classes)
    # With few pairs or a rare class, agreement may be luck.
    return (
        (_disagreement(a[is_same], b[is_same], has_classes) + has_classes / (2 * is_same.sum())) / usual if usual else 1
    )


def _copies(columns: list[np.ndarray], truth: np.ndarray, has_classes: bool) -> np.ndarray:
    """With few columns of few values, rows are alike by nature. Those are no copies, and may fall on both sides."""
    alike = _combined(columns)
    answers = pd.factorize(truth)[0]
    exact = _combined([alike, answers])
    if alike.max() + 1 >= LEAST_ENTITIES:
        is_pasted = np.gcd.reduce(np.bincount(exact)) > 1
        agreeing = NEARLY_ONE_ANSWER if alike.max() > 0.2 * len(alike) else ONE_ANSWER
        if is_pasted or alike.max() > 0.75 * len(alike) or _within(alike, answers, True) < agreeing:
            return alike
    return np.arange(len(truth)) if has_classes or len(np.unique(truth)) < len(truth) / 10 else exact


def _entity(
    X: pd.DataFrame,
    codes: Mapping[str, np.ndarray],
    roles: Mapping[str, str],
    truth: np.ndarray,
    has_classes: bool,
    together: np.ndarray,
) -> str | None:
    """A column of many repeated values, each with one answer. Of several, the one most like an id."""
    rows = np.unique(together, return_index=True)[1][:SAMPLE_ROWS]  # one of each set of copies
    numbers = [name for name, role in roles.items() if role == "number" and codes[name].max() >= LEAST_ENTITIES]
    found = {}
    for name, role in roles.items():
        own = codes[name][rows]
        values, known = len(np.unique(own[own >= 0])), (own >= 0).sum()
        # With about a value for each class, it is the target under another name.
        least = max(LEAST_ENTITIES, 3 * (truth.max() + 1) * has_classes)
        if role == "date" or values < least or known - values < 0.15 * len(rows):
            continue
        is_number = role == "number"
        ordered = pd.factorize(X[name].iloc[rows], sort=True)[0] if is_number else own
        if (within := _within(ordered, truth[rows], has_classes, is_ordered=is_number)) >= NEARLY_ONE_ANSWER:
            continue
        # An entity has attributes of its own, such as an age, which never change from row to row.
        has_attributes = any(_within(own, codes[other][rows], True) < 0.02 for other in numbers[:30] if other != name)
        is_named = bool(name_words(name) & CODE_NAMES) or name_words(name) <= ENTITY_NAMES
        if within < ONE_ANSWER / (1 if has_classes else 3) or has_attributes or (is_named and not is_number):
            found[name] = (is_named, not is_number, -round(within, 1), -values)
    return max(found, key=found.__getitem__, default=None)


def _left(keys: np.ndarray, answers: np.ndarray) -> tuple[float, int]:
    """The squares that the keys' means leave unexplained, and their degrees of freedom."""
    sizes = np.bincount(keys)
    explained = sum((np.bincount(keys, column) ** 2 / sizes.clip(1)).sum() for column in answers.T)
    return max(float((answers**2).sum() - explained), 1e-12), len(keys) - int((sizes > 0).sum())


def _series(categories: Mapping[str, np.ndarray], answers: np.ndarray) -> tuple[str, ...]:
    """Up to two columns that say most about a row's level, and whose values have several rows each."""
    chosen: list[str] = []
    keys = np.zeros(len(answers), int)
    for _ in range(2):
        squares, freedom = _left(keys, answers)
        tried = {name: _left(_combined([keys, codes]), answers) for name, codes in categories.items()}
        variances = {name: left / free for name, (left, free) in tried.items() if free >= 0.7 * len(keys)}
        if variances and variances[name := min(variances, key=variances.__getitem__)] < 0.95 * squares / freedom:
            chosen.append(name)
            keys = _combined([keys, categories[name]])
    return tuple(chosen)


def _movement(times: np.ndarray, answers: np.ndarray, keys: np.ndarray) -> float:
    """The share of the variance within a series that the date's fifths explain; 0 if it may be chance."""
    known = ~np.isnat(times)
    if not known.any():
        return 0
    fifths = (pd.Series(times[known]).rank(pct=True).to_numpy() * 4.999).astype(int)
    (before, had), (after, has) = (_left(each, answers[known]) for each in (keys[known], keys[known] * 5 + fifths))
    if (
        before < 1e-9 * (answers[known] ** 2).sum()
        or not 0 < has < had
        or special.fdtrc(had - has, has, (before - after) / (had - has) / (after / has)) > MOVEMENT_P
    ):
        return 0
    return 1 - (after / has) / (before / had)


def missing_zeros(X: pd.DataFrame, y: pd.Series, roles: Mapping[str, str], split: Split) -> list[Message]:
    """For amounts with a row a period, none of them zero, and many periods missing."""
    date = split.date or next((name for name, role in roles.items() if role == "date"), None)
    if not date or (y == 0).mean() > 0.01 or (y < 0).mean() > 0.1 or not len(dated := X[X[date].notna()]):
        return []
    days = Parser("date").parse(dated[date]).astype("datetime64[D]").astype(int)
    periods = pd.Series(np.rint((days - days.min()) / period_of(days)), dated.index)
    lives = periods.groupby([0 * periods, *(dated[name] for name in split.series)]).agg(["min", "max", "nunique"])
    missing = 1 - (lives["nunique"].sum() + len(X) - len(dated)) / (lives["max"] - lives["min"] + 1).sum()
    is_sales = any(word.startswith(SALES_WORDS) for word in name_words(y.name))
    if missing < 0.05 or not (is_sales or (split.date and split.series and lives["nunique"].sum() > 0.95 * len(dated))):
        return []
    return [Message("tables.no_zero_rows", target=y.name, missing=missing, columns=listed([*split.series, date]))]
