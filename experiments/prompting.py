"""Predictions by the LLM writer, with its examples from the train split."""

from collections.abc import Sequence

from tabletruth.builders.writers.llm import LlmWriter
from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.core.progress import progress
from tabletruth.core.record import Record


def prompted(records: Sequence[Record], others: Sequence[Record], settings: DescribeSettings) -> list[str]:
    """Unlike a build's text, a prediction is never cleaned: its faults are what is measured."""
    with progress("Generating", "texts", len(records)) as bar:
        return LlmWriter(settings).summaries(records, others, bar.update)
