"""Which records of a build a model is trained, validated and tested on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from tabletruth.builders.output.build import Build
from tabletruth.builders.split import Split, SplitSettings
from tabletruth.core.errors import InputError, SettingsError
from tabletruth.core.record import TRAIN, Record


class Examples:
    """`shared_with` names the variants that a record must be in, so that all are trained on the same tables."""

    def __init__(self, build: Build, shared_with: Sequence[str] = ()) -> None:
        self._build, self._shared_with = build, shared_with
        self._split_recipe = build.manifest["recipe"].get("split", {})
        self._records: dict[str, list[Record]] = {}
        self._splits_by_fold: dict[int, dict[str, str | None]] = {}
        self._fold_count: int = self._split_recipe.get("folds", SplitSettings().folds)
        # Cleaning leaves records out, so what is tested comes from a variant that has them all.
        self.fullest = max(build.variant_names, key=lambda name: (name == "original", name != "clean"))

    def of(self, variant: str, fold: int | None = None) -> list[Record]:
        """With a fold, each record has the split that a k-fold build would give it."""
        records = self._stored(variant)
        if self._shared_with:
            records = [record for record in records if record.id in self._shared_ids]
        if fold is None:
            return records
        if fold not in self._splits_by_fold:
            self._splits_by_fold[fold] = self._fold_splits(fold)
        splits = self._splits_by_fold[fold]
        noisy_splits = {record.split for record in records if record.noise}
        if noisy_splits and any(splits[each.id] == TRAIN and each.split not in noisy_splits for each in records):
            raise InputError(
                f"'{variant}' has noise in {' and '.join(sorted(map(str, noisy_splits)))} only, and fold {fold} "
                'trains on other records too; build it with splits = ["train", "validation", "test"] under [noise]'
            )
        return [replace(record, split=splits[record.id]) for record in records]

    def folds(self, chosen: int | str | None) -> list[int | None]:
        """None stands for the build's own split."""
        every = [str(fold) for fold in range(self._fold_count)]
        if chosen is None:
            return [None]
        if str(chosen) not in (*every, "all"):
            raise SettingsError(f"fold: should be from 0 to {every[-1]}, or all")
        return [int(fold) for fold in every if str(chosen) in (fold, "all")]

    def content_hash(self, variant: str) -> str:
        return str(self._build.manifest["variants"][variant]["content_hash"])

    def _stored(self, variant: str) -> list[Record]:
        if variant not in self._build.variant_names:
            names = ", ".join(self._build.variant_names)
            raise InputError(f"{self._build.folder}: has no variant '{variant}'; it has {names}")
        if variant not in self._records:
            self._records[variant] = self._build.records(variant)
        return self._records[variant]

    @cached_property
    def _shared_ids(self) -> set[str]:
        return set.intersection(*({record.id for record in self._stored(name)} for name in self._shared_with))

    def _fold_splits(self, fold: int) -> dict[str, str | None]:
        kept = {key: self._split_recipe.get(key) for key in ("ratios", "seed", "group_by", "folds")}
        settings = SplitSettings.parse(kept | {"method": "kfold", "fold": fold})
        Split(settings)(all_keys := list(map(settings.keys_of, self._stored(self.fullest))))
        return {keys.id: keys.split for keys in all_keys}
