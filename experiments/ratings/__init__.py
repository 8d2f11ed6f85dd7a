"""Sheets on which people rate generated text, and their statistics."""
