"""The steps of a build that choose tables: read, mend, filter, sample and split.

A first pass reads and keeps each record's keys. The steps that compare records work on those alone, and a second pass
hands the records on as was decided.
"""

from collections.abc import Callable, Iterator
from functools import partial

from tabletruth.builders.extend import STEP as EXTEND
from tabletruth.builders.extend import EarlierBuild
from tabletruth.builders.filter import Filter
from tabletruth.builders.ids import renamed
from tabletruth.builders.keys import Keys, decided
from tabletruth.builders.mend import Mend
from tabletruth.builders.sample import Sample
from tabletruth.builders.split import Split, SplitSettings
from tabletruth.core.errors import InputError
from tabletruth.core.progress import log
from tabletruth.core.record import Record, Reject
from tabletruth.core.spool import Spool
from tabletruth.core.workers import mapped
from tabletruth.funnel import Funnel
from tabletruth.recipe import Recipe
from tabletruth.recipe_inputs import Inputs


class Tables:
    def __init__(self, recipe: Recipe, funnel: Funnel, split: Split, earlier: EarlierBuild | None) -> None:
        self._recipe, self._funnel, self._split, self._earlier = recipe, funnel, split, earlier
        self._filter = Filter(recipe.filter, needs_text=not recipe.describe.writer)

    def __call__(self, inputs: Inputs) -> Iterator[Record]:
        records, all_keys = self._read(inputs)
        self._split.mark_given(all_keys)
        steps: dict[str, Callable[[list[Keys]], None]] = {EXTEND: self._earlier.rename} if self._earlier else {}
        steps["filter"] = self._filter
        if self._recipe.sample.size:
            steps["sample"] = Sample(self._recipe.sample)
        steps["split"] = self._split_up
        left = all_keys
        for name, step in steps.items():
            step(left)
            left = self._funnel.weighed(name, left)
            self.check_left(name)
        for item in decided(records, all_keys):
            if isinstance(item, Reject):
                self._funnel.set_aside(item)
            else:
                yield item

    def check_left(self, step: str) -> None:
        """A week may bring nothing new, but new tables without text mean a wrong recipe."""
        counts = next((each for each in self._funnel.steps if each["step"] == step), None)
        if not counts or counts["out"] or not counts["in"] or (self._earlier and "no_text" not in counts["reasons"]):
            return
        reason, count = next(iter(counts["reasons"].items()))
        name, message = self._funnel.examples[step, reason]
        cure = (
            "name the text's column with --summary-column, put NAME.txt beside each table, or add --writer template"
            if (reason, step) == ("no_text", "filter")
            else f"see [{step}] in the recipe"
        )
        raise InputError(f"no record passed the {step} step: {count:,} {reason}, such as {name} ({message}); {cure}")

    def _read(self, inputs: Inputs) -> tuple[Spool[Record], list[Keys]]:
        records: Spool[Record] = Spool()
        all_keys, changed = [], 0
        weigh = partial(_weighed, Mend(self._recipe.mend), self._recipe.split, self._filter)
        for given, (mended, keys) in mapped(weigh, self._funnel.passed("read", inputs.items())):
            records.append(record := mended or given)
            changed += mended is not None
            all_keys.append(keys)
            if self._earlier:
                self._earlier.note_if_built(record, keys)
        if unreadable := self._funnel.steps[0]["rejected"]:
            example = ": ".join(next(iter(self._funnel.examples.values())))
            if not records:
                raise InputError(example)
            log.warning(f"Could not read {unreadable:,}, such as {example}.")
        for index, name in renamed([keys.id for keys in all_keys]).items():
            all_keys[index].id = name
        self._funnel.note("mend", len(records), changed=changed)
        return records, all_keys

    def _split_up(self, records: list[Keys]) -> None:
        self._split(records)
        if self._earlier:
            is_drawn = self._split.method in ("ratios", "kfold")  # otherwise only an equal table overrules the split
            self._earlier.regroup([record for record in records if not record.set_aside], by_entity=is_drawn)


def _weighed(
    mend: Mend, split: SplitSettings, filter: Filter, records: list[Record]
) -> list[tuple[Record | None, Keys]]:
    """Each record if it was mended, and its keys."""
    results = []
    for given in records:
        keys = split.keys_of(record := mend(given))
        keys.fault = filter.fault(record)
        results.append((None if record is given else record, keys))
    return results
