"""Entity embeddings and XGBoost for any table."""

from embeddings.tables import openmp as openmp  # first, before anything else imports XGBoost
from embeddings.tables.comparison import compare_models
from embeddings.tables.estimators import EmbeddingClassifier, EmbeddingRegressor, EntityEmbedder
from embeddings.tables.evaluation import train_table
from embeddings.tables.model import TableModel
from embeddings.tables.prediction import explain, one_row, open_for, predict_rows, with_predictions
from embeddings.tables.report import write_report
from embeddings.tables.roles import infer_roles
from embeddings.tables.summaries import summary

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
    "write_report",
]
