"""The classic recipes, as ordinary arguments: `WordModel(**presets.WORDS["classic"])`."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

Presets = Mapping[str, Mapping[str, Any]]


def _frozen(**values: Any) -> Mapping[str, Any]:
    return MappingProxyType(values)


WORDS: Presets = _frozen(
    classic=_frozen(
        dims=5,
        window=2,
        min_count=1,
        by_distance=False,
        thinning=0.0,
        discount=0.0,
        power=1.0,
        pieces=0.0,
        centre=False,
    )
)

PHOTOS: Presets = _frozen(classic=_frozen(features="pixels", method="least_squares"))

# Pairs, not dicts, inside a table preset: scikit-learn copies parameters, and a read-only dict cannot be copied.
_NETWORK = (
    ("members", 1),
    ("averaging", 0.0),
    ("hidden", (80, 40)),
    ("dropout", 0.17),
    ("max_dims", 50),
    ("min_dims", 1),
    ("number_bins", 0),
    ("unknown_rows", 0),
    ("epochs", 100),
    ("batch_size", 500),
    ("learning_rate", 0.001),
    ("one_cycle", False),
    ("weight_decay", 0.0),
    ("embedding_scale", 1.0),
)
# XGBoost's defaults when the recipe was published.
_TREES = (
    ("rounds", 400),
    ("max_depth", 3),
    ("eta", 0.1),
    ("tree_method", "exact"),
    ("base_score", 0.5),
    ("colsample_bynode", 1),
    ("colsample_bytree", 1),
    ("num_parallel_tree", 1),
    ("min_child_weight", 1),
    ("lambda", 1),
)
_CLASSIC: dict[str, Any] = {"network": _NETWORK, "trees": _TREES, "early_stopping": False, "random_state": 43}
TABLES: Presets = _frozen(
    classic=_frozen(**_CLASSIC, model="trees", tree_inputs="embeddings"),
    classic_network=_frozen(**_CLASSIC, model="network", tree_inputs="embeddings"),
    classic_one_hot=_frozen(**_CLASSIC, model="trees", tree_inputs="one_hot"),
)
