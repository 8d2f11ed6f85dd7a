"""Turns what the checks found into a calibrated score."""
