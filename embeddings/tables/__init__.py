"""Entity embeddings and XGBoost for any table."""

from embeddings.tables.answers import explain, one_row, open_for, predict_rows, with_predictions
from embeddings.tables.comparison import compare_models
from embeddings.tables.estimators import EmbeddingClassifier, EmbeddingRegressor, EntityEmbedder, TableModel
from embeddings.tables.roles import infer_roles
from embeddings.tables.study import summary, train_table

__all__ = [
    "EmbeddingClassifier",
    "EmbeddingRegressor",
    "EntityEmbedder",
    "TableModel",
    "compare_models",
    "explain",
    "infer_roles",
    "one_row",
    "open_for",
    "predict_rows",
    "summary",
    "train_table",
    "with_predictions",
]
