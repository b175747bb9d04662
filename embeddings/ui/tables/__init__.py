"""The tab of income and tables."""

from embeddings.ui.tables.income import try_it
from embeddings.ui.tables.predictions import my_data

__all__ = ["my_data", "try_it"]
