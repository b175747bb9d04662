"""Importing this says what to do when XGBoost cannot start, as on a Mac without OpenMP."""

from importlib import import_module

from embeddings.errors import InputError

try:
    import_module("xgboost")
except ValueError as error:  # XGBoostError, which cannot be imported then
    raise InputError("tables.no_openmp") from error
