"""Keeping models: what all kinds share, their folder and card, and where they come from."""
