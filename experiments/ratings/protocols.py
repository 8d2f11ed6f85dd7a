"""What the raters of each paper were asked."""

from typing import NamedTuple


class Question(NamedTuple):
    name: str
    wording: str
    top: int | None = None  # of its scale from 1; None for yes or no

    @property
    def choices(self) -> list[str]:
        return ["yes", "no"] if self.top is None else [str(mark) for mark in range(1, self.top + 1)]

    @property
    def allowed(self) -> str:
        return "yes or no" if self.top is None else f"a number from 1 (worst) to {self.top} (best)"


class Protocol(NamedTuple):
    tables: int  # how many the paper had rated
    questions: tuple[Question, ...]


PROTOCOLS = {
    "chart": Protocol(
        50,
        (
            Question("value_correctness", "Are all its numbers and values those of the table?"),
            Question("outside_information", "Does it say anything that the table does not hold?"),
            Question("informativeness", "How much does it tell you about the table?", 5),
            Question("coherence", "Is it in a sensible order, and free of self-contradiction?", 5),
            Question("fluency", "Is it grammatical, and free of repetition?", 5),
        ),
    ),
    "ta2ts": Protocol(
        100,
        (
            Question("coherence", "Does each sentence follow from the one before?", 10),
            Question("coverage", "Does it give all that matters? What follows from the rest need not be said.", 10),
            Question("accuracy", "Are the facts that it gives right? Take nothing off for what it leaves out.", 10),
            Question("subjectivity", "Does it judge each fact, and do its judgements fit the numbers?", 10),
        ),
    ),
}
