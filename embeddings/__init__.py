"""Embeddings for words, texts, photos and tables."""
