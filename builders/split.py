"""Gives each record a split, such that no table is on both sides of one."""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import date
from importlib.resources import files
from itertools import repeat
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, TypeAdapter, model_validator

from tabletruth.builders.groups import group_keys
from tabletruth.builders.keys import Cause, Keys
from tabletruth.core.errors import InputError, SettingsError, first_line
from tabletruth.core.hashing import fraction
from tabletruth.core.progress import log
from tabletruth.core.record import SPLIT_NAMES, STANDARD_SPLITS, TEST, TRAIN, VALIDATION, Record
from tabletruth.core.settings import Listed, Settings

_ENTITY_KEYS = ("company", "team", "district", "place", "competition")
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?(?![\d/-])")


class SplitSettings(Settings):
    method: Literal["auto", "ratios", "given", "ids", "kfold", "date"] = "auto"
    ratios: Annotated[tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat], Listed] = (70, 15, 15)
    seed: int = 0
    group_by: Annotated[tuple[str, ...], Listed] = _ENTITY_KEYS
    ids: str | None = None
    folds: Annotated[int, Field(ge=2)] = 5
    fold: NonNegativeInt = 0
    date_key: str = "date"
    validation_from: date | None = None
    test_from: date | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not 0 < sum(self.ratios) < float("inf"):
            raise ValueError("ratios should be three shares, such as [70, 15, 15]")
        if self.method == "ids" and not self.ids:
            raise ValueError("method 'ids' needs `ids`, a JSON file that lists the ids of each split")
        if self.fold >= self.folds:
            raise ValueError(f"fold should be from 0 to {self.folds - 1}")
        if self.method == "date" and not self.test_from:
            raise ValueError("method 'date' needs `test_from`, such as 2024-06-01")
        if self.validation_from and self.test_from and self.validation_from > self.test_from:
            raise ValueError("validation_from should not be later than test_from")
        if self.method == "kfold" and self.ratios[1] / sum(self.ratios) + 1 / self.folds >= 1:
            raise ValueError("the test fold and validation's share leave nothing to train on")
        # Keys that would be passed over without a word. `ids` is not, where --split overrides a recipe's own method.
        needs = {
            "ids": self.ids and self.method == "auto",
            "kfold": self.fold or self.folds != 5,
            "date": self.test_from,
        }
        for method, is_set in needs.items():
            if is_set and self.method != method:
                raise ValueError(f"these keys need method = '{method}'")
        return self

    def keys_of(self, record: Record) -> Keys:
        keys = Keys.of(record)
        keys.entity = record.context_value(*self.group_by)
        if self.method == "date":
            keys.day = _day(record.context_value(self.date_key) or record.source.time or "")
        return keys


def most_held_out(keyed: Iterable[tuple[str, Keys]]) -> dict[str, Keys]:
    """Of the records that share a key, the one that stays: the most held-out, and of those the first."""
    keepers: dict[str, Keys] = {}
    for key, record in keyed:
        keeper = keepers.setdefault(key, record)
        if keeper is not record and _held_out_rank(record.split) > _held_out_rank(keeper.split):
            keepers[key] = record
    return keepers


def _held_out_rank(split: str | None) -> int:
    return {TRAIN: 0, VALIDATION: 1, TEST: 3}.get(split or TRAIN, 2)


class Split:
    def __init__(self, settings: SplitSettings) -> None:
        self._settings = settings
        self._listed = _listed_ids(settings.ids) if settings.method == "ids" and settings.ids else {}
        self._given: set[str | None] = set()
        self.method = settings.method

    def mark_given(self, records: list[Keys]) -> None:
        """Settles the method and notes given splits. It comes before the filter, which keeps held-out copies."""
        if self.method == "ids":
            for record in records:
                record.split = self._listed.get(record.id)
        given = {record.split for record in records}
        if self.method == "auto":
            self.method = "given" if None not in given and TRAIN in given and len(given) > 1 else "ratios"
            if self.method == "ratios" and given != {None}:
                log.info("The input's split is not complete, so a new one is made; --split given keeps what there is.")
        if self.method not in {"given", "ids"}:
            for record in records:
                record.split = None
            return
        if given == {None} and self.method == "ids":
            raise InputError(
                f"none of the input's ids (such as {records[0].id}) is listed in '{self._settings.ids}'; "
                "give the corpus that the recipe is for, or use --split ratios"
            )
        if given == {None}:
            raise InputError("the input gives no record a split; use --split ratios")
        for record in {record.split: record for record in reversed(records)}.values():
            if record.split and (not re.fullmatch(r"\w+", record.split, re.ASCII) or record.split == "all"):
                raise InputError(
                    f"record {record.id}: `datasets` cannot load a split named '{record.split}'; "
                    "use letters, digits and _ (and not 'all')"
                )
        self._given = set(self._listed.values()) or given

    def __call__(self, records: list[Keys]) -> None:
        shares = dict(zip(STANDARD_SPLITS, self._settings.ratios, strict=True))
        if self.method == "date":
            self._by_date(records)
        elif self.method == "kfold":
            for record, draw in zip(records, self._draws(records), strict=True):
                record.fold, record.split = self._in_fold(draw)
        elif self.method == "ratios":
            self._draw_splits(records, shares)
        else:
            # Records that the given split leaves out fill the splits that it lacks, train always among them.
            shares = {name: share for name, share in shares.items() if name == TRAIN or name not in self._given}
            self._draw_splits([record for record in records if not record.split], shares)
            _set_leaks_aside(records)

    def _draw_splits(self, records: list[Keys], shares: Mapping[str, float]) -> None:
        for record, draw in zip(records, self._draws(records) if len(shares) > 1 else repeat(0), strict=False):
            record.split = _drawn(shares, draw)

    def _draws(self, records: list[Keys]) -> list[float]:
        group_by = self._settings.group_by
        if group_by and group_by != _ENTITY_KEYS and records and not any(record.entity for record in records):
            raise SettingsError(f"split.group_by: no record has {' or '.join(group_by)} in its context or columns")
        return [fraction("split", self._settings.seed, key) for key in group_keys(records)]

    def _in_fold(self, draw: float) -> tuple[int, str]:
        """The chosen fold is the test split; validation is the stretch of hashes after it."""
        settings = self._settings
        fold = int(draw * settings.folds)
        past_test = (draw - (settings.fold + 1) / settings.folds) % 1
        in_validation = past_test < settings.ratios[1] / sum(settings.ratios)
        return fold, TEST if fold == settings.fold else VALIDATION if in_validation else TRAIN

    def _by_date(self, records: list[Keys]) -> None:
        """A table that recurs goes to its latest split, so that nothing held out is trained on."""
        latest: dict[str, date] = {}
        for record in records:
            latest[record.table] = max(record.day or date.min, latest.get(record.table, date.min))
        starts = {TEST: self._settings.test_from, VALIDATION: self._settings.validation_from}
        undated = Cause("split", "no_date", f"its '{self._settings.date_key}' is not a date such as 2024-06-01")
        for record in records:
            if record.day is None:
                record.set_aside = undated
            else:
                day = latest[record.table]
                record.split = next((name for name, start in starts.items() if start and day >= start), TRAIN)


def _drawn(shares: Mapping[str, float], draw: float) -> str:
    position = draw * sum(shares.values())
    for name, share in shares.items():
        if (position := position - share) < 0:
            return name
    return TRAIN


def _set_leaks_aside(records: list[Keys]) -> None:
    keepers = most_held_out((record.table, record) for record in records)
    for record in records:
        if record.split != (keeper := keepers[record.table]).split:
            record.set_aside = Cause("split", "leak", f"its table is also in {keeper.split}, as {keeper.id}")


def _day(text: str) -> date | None:
    """The date that a text starts with; a year or a month counts from its first day."""
    match = _DATE.match(text.strip())
    try:
        return date(*(int(part or 1) for part in match.groups())) if match else None
    except ValueError:
        return None


def _listed_ids(name: str) -> dict[str, str]:
    """The split of each id, from a JSON file or the shipped list of that name."""
    shipped = files("tabletruth.data") / "splits" / f"{name}.json"
    try:
        content = (shipped if shipped.is_file() else Path(name)).read_text("utf-8-sig")
        lists = TypeAdapter(dict[str, list[str | int]]).validate_python(json.loads(content))
    except (OSError, ValueError) as error:
        raise SettingsError(
            f"split.ids: {name} is not a JSON file of id lists by split ({first_line(error)})"
        ) from None
    named = sorted(
        ((SPLIT_NAMES.get(split, split), ids) for split, ids in lists.items()), key=lambda each: _held_out_rank(each[0])
    )
    return {str(each): split for split, ids in named for each in ids}
