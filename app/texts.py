"""The steps of a build that work on text: the writer, and each variant."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from tabletruth.builders.extend import EarlierBuild
from tabletruth.builders.writers.describe import Describe
from tabletruth.cleaning.cleaner import Clean
from tabletruth.cleaning.noise.step import AddNoise
from tabletruth.cleaning.overrides import OVERRIDE
from tabletruth.core.errors import InputError, SettingsError
from tabletruth.core.record import Record, Reject
from tabletruth.core.spool import Spool
from tabletruth.funnel import Funnel
from tabletruth.notes import noise_shortfall
from tabletruth.recipe import Recipe
from tabletruth.stages import cleaner

_EMPTIED = "every sentence was dropped"


class Texts:
    def __init__(self, recipe: Recipe, funnel: Funnel, earlier: EarlierBuild | None) -> None:
        self._recipe, self._funnel, self._earlier = recipe, funnel, earlier
        self._describe = Describe(recipe.describe) if recipe.describe.writer else None
        needs_cleaner = "clean" in recipe.variants or recipe.describe.writer == "llm"
        self._clean = cleaner(recipe.clean) if needs_cleaner else None
        noisy = recipe.noise.by_variant() if "noisy" in recipe.variants else {}
        self._noises = {name: AddNoise(settings) for name, settings in noisy.items()}

    @property
    def signatures(self) -> dict[str, dict[str, str]]:
        noises = {_step_of(name): step for name, step in self._noises.items()}
        steps = {"describe": self._describe, "clean": self._clean, **noises}
        return {name: step.signature for name, step in steps.items() if step}

    def described(self, records: Iterable[Record]) -> Iterable[Record]:
        if not (step := self._describe):
            return records
        given, figures = Spool(records), {}
        written: Iterable[Record] = step(given, self._earlier.records if self._earlier else ())
        if self._clean and self._recipe.describe.writer == "llm":  # a model's draft reaches no variant unchecked
            written = Spool(written)
            drafts = [index for index, each in enumerate(given) if step.wants(each) and each != written[index]]
            for index, record in zip(drafts, self._clean([written[index] for index in drafts]), strict=True):
                written[index] = replace(record, references=[record.summary] if record.has_text else record.references)
            figures = self._clean.figures
        items = (each if each.has_text else _without_text(each) for each in written)
        return self._funnel.passed("describe", items, lambda: {"written": step.written, **figures})

    def variants(self, original: Sequence[Record]) -> Iterator[tuple[str, Iterable[Record]]]:
        """Each variant's new records, which are made as they are read."""
        for step in self._noises.values():
            if self._earlier is None and not any(map(step.settings.touches, original)):
                raise SettingsError(f"noise.splits: no record is in {' or '.join(step.settings.splits or ['a split'])}")
        if "original" in self._recipe.variants:
            yield "original", original
        if self._clean and "clean" in self._recipe.variants:
            yield "clean", self._cleaned(self._clean, original)
            self._clean.overrides.warn_of_unused()
        for name, step in self._noises.items():
            noisy, figures = step(original)
            # A few added records say little of a share.
            if (shortfall := noise_shortfall(figures, step.settings)) and (
                self._earlier is None or figures["chosen"] > 20
            ):
                raise InputError(f"{name}: {shortfall}")
            yield name, self._funnel.passed(_step_of(name), noisy, figures.copy)

    def _cleaned(self, step: Clean, records: Sequence[Record]) -> Iterator[Record]:
        """The earlier records that the overrides name, or once named, are cleaned again."""
        if self._earlier and self._recipe.clean.overrides:
            records = Spool(chain(self._earlier.reopened(step.overrides.ids, OVERRIDE), records))
        items = (each if each.has_text else Reject("clean", "emptied", _EMPTIED, each) for each in step(records))
        return self._funnel.passed("clean", items, lambda: step.figures)


def _step_of(variant: str) -> str:
    return variant.replace("noisy", "noise", 1)


def _without_text(record: Record) -> Reject:
    if record.verdicts:
        return Reject("describe", "emptied", _EMPTIED, record)
    return Reject("describe", "no_text", "the writer gave it no summary", record)
