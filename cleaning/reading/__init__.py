"""Reads a sentence beside its table: what it counts, and which cells it points at."""
