"""The Complaints tab."""

from embeddings.ui.complaints.compare import try_it
from embeddings.ui.complaints.tools import my_data

__all__ = ["my_data", "try_it"]
