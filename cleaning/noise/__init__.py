"""Noisy variants of summaries."""
