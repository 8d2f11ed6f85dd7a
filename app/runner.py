"""Runs a recipe: read, mend, filter, sample, split, describe, linearize, then each variant, into one build folder."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tabletruth import __version__
from tabletruth.builders.extend import EarlierBuild
from tabletruth.builders.filter import Filter
from tabletruth.builders.hidden import HiddenEvidence
from tabletruth.builders.inputs import Linearize
from tabletruth.builders.mend import Mend
from tabletruth.builders.output.build import Build
from tabletruth.builders.output.card import card_text
from tabletruth.builders.output.card_privacy import public_values
from tabletruth.builders.output.folder import (
    CARD,
    FORMAT,
    FORMAT_VERSION,
    MANIFEST,
    REPORT,
    BuildFolder,
    file_hashes,
    is_build,
)
from tabletruth.builders.output.record_files import write_rejects
from tabletruth.builders.output.variants import save_variant
from tabletruth.builders.readers import with_unique_ids
from tabletruth.builders.sample import Sample
from tabletruth.builders.split import Split
from tabletruth.containers import is_path, settled
from tabletruth.core.errors import InputError, OutputError, SettingsError
from tabletruth.core.files import PathLike, write_json
from tabletruth.core.progress import log
from tabletruth.core.record import STANDARD_SPLITS, Record, Reject, parted
from tabletruth.funnel import Funnel, changed_count
from tabletruth.recipe import Recipe, check_continues, inherited, load_recipe, recipe_file
from tabletruth.recipe_inputs import Inputs
from tabletruth.reporting.page import page_text
from tabletruth.texts import Texts


def build(
    source: Any,
    output: PathLike | None = None,
    *,
    input: Any = None,
    extend: PathLike | None = None,
    variants: str | Sequence[str] | None = None,
    method: str | None = None,
    settings: Mapping[str, Any] | None = None,
    **reader_options: Any,
) -> dict[str, Any]:
    """Builds `source`, a recipe or an input, into the folder `output`, and returns the manifest.

    `input` is a recipe's input, or a list of paths; `settings` changes recipe keys, as in {"split.seed": 1}.
    `extend` is an earlier build to add to, and the default `output`.
    """
    if not (output := output or extend):
        raise SettingsError("give the build's folder with -o DIR, or an earlier build with --extend DIR")
    earlier = Path(extend).expanduser() if extend else None
    if earlier and not is_build(earlier):
        raise InputError(f"{earlier}: is not a tabletruth build; make the first one without --extend")
    earlier_recipe = Build(earlier).manifest["recipe"] if earlier else None
    file = recipe_file(os.fspath(source), input is not None) if is_path(source) else None
    given = input if file else source
    several_paths = isinstance(given, list | tuple) and given and all(map(is_path, given))
    inputs = [] if given is None else list(given) if several_paths else [settled(given)]
    changes = {
        **(settings or {}),
        **{f"input.{key}": value for key, value in reader_options.items()},
        **{key: value for key, value in {"variants": variants, "clean.method": method}.items() if value is not None},
    }
    paths = [os.fspath(each) if is_path(each) else "" for each in inputs]
    recipe = load_recipe(file, paths, changes, earlier_recipe and inherited(earlier_recipe))
    if earlier_recipe:
        check_continues(recipe, earlier_recipe)
    if not inputs and not all(each.path or each.scrape or each.synthetic for each in recipe.input):
        hint = f", as in --input {source}" if Path(source).is_dir() else ""
        raise SettingsError(f"recipe '{recipe.name}' does not say where its data is; give that with --input PATH{hint}")
    folder = BuildFolder(Path(output))
    for path in (path for each in recipe.input for path in (each.path, each.from_file, each.responses) if path):
        if Path(path).expanduser().resolve().is_relative_to(folder.path):
            raise OutputError(f"{output}: holds the input, which the build would replace; use another -o")
    with folder.replaced() as draft:
        reading = Inputs(recipe.input, inputs)
        return _Build(recipe, reading, EarlierBuild(earlier) if earlier else None).write(draft)


class _Build:
    def __init__(self, recipe: Recipe, inputs: Inputs, earlier: EarlierBuild | None) -> None:
        """Makes every step first, so that a wrong model name or id list stops the build before its work."""
        self._recipe, self._inputs, self._earlier = recipe, inputs, earlier
        self._funnel = Funnel()
        self._split = Split(recipe.split)
        self._hidden = HiddenEvidence(recipe.linearize)
        self._texts = Texts(recipe, self._funnel, earlier.records if earlier else None)

    def write(self, folder: Path) -> dict[str, Any]:
        original = self._prepared(self._read())
        variants = self._texts.variants(original, self._texts.corrected(self._earlier) if self._earlier else [])
        if self._earlier:
            original = [*self._earlier.records, *original]
            variants = {name: self._earlier.variants.get(name, []) + new for name, new in variants.items()}
        if missing := [split for split in STANDARD_SPLITS if all(record.split != split for record in original)]:
            log.warning(f"No record is in {' or '.join(missing)}, so the build has no such split.")
        kept = "clean" if variants.get("clean") else "original"
        hidden = {"variant": kept, **self._hidden(variants.get("clean") or original)}

        saved = {name: save_variant(records, folder / name) for name, records in variants.items() if records}
        if not saved:
            raise InputError("cleaning left no summary; look at the verdicts with `tabletruth clean`")
        if "clean" in variants and "clean" not in saved:
            log.warning("Cleaning left no summary, so the build has no clean variant.")
        (folder / "rejected").mkdir()
        for step, rejects in self._funnel.rejects.items():
            write_rejects(rejects, folder / "rejected" / f"{step}.jsonl")
        manifest = self._manifest(original) | {"variants": saved, "hidden_evidence": hidden}
        manifest["authors"] = {
            name: dict(Counter(each.author or "unknown" for each in variants[name])) for name in saved
        }
        manifest |= public_values({key: manifest[key] for key in ("sources", "authors")})
        if self._earlier:
            self._earlier.carry_rejects(folder / "rejected")
            manifest["earlier"] = self._earlier.history
        (folder / CARD).write_text(card_text(manifest, Recipe), encoding="utf-8", newline="\n")
        (folder / REPORT).write_text(page_text(Build(folder, manifest)), encoding="utf-8", newline="\n")
        manifest["files"] = file_hashes(folder)
        write_json(manifest, folder / MANIFEST)
        return manifest

    def _read(self) -> list[Record]:
        items = self._inputs.items()
        records = self._funnel.count("read", len(items), with_unique_ids(items))
        if unreadable := self._funnel.rejects.get("read"):
            example = f"{unreadable[0].place}: {unreadable[0].message}"
            if not records:
                raise InputError(example)
            log.warning(f"Could not read {len(unreadable):,}, such as {example}.")
        return records

    def _prepared(self, records: list[Record]) -> list[Record]:
        """The `original` variant, or what an earlier one gains."""
        recipe, funnel = self._recipe, self._funnel
        mended = list(Mend(recipe.mend)(records))
        changed = changed_count(records, mended)
        records = self._split.mark_given(funnel.count("mend", len(records), mended, changed=changed))
        steps: dict[str, Any] = {"extend": self._earlier.unseen} if self._earlier else {}
        steps["filter"] = Filter(recipe.filter, needs_text=not recipe.describe.writer)
        if recipe.sample.size:
            steps["sample"] = Sample(recipe.sample)
        steps["split"] = self._split_up
        for name, step in steps.items():
            records = self._left(name, records, funnel.count(name, len(records), step(records)))
        # The writer comes after the split, since a model's examples must be of the train split.
        records = self._left("describe", records, self._texts.described(records))
        return funnel.count("linearize", len(records), Linearize(recipe.linearize)(records))

    def _left(self, step: str, given: list[Record], records: list[Record]) -> list[Record]:
        """A week may bring nothing new, but new tables without text mean a wrong recipe."""
        rejects = self._funnel.rejects.get(step, [])
        if given and not records and (not self._earlier or any(each.reason == "no_text" for each in rejects)):
            raise InputError(_nothing_left(step, rejects))
        return records

    def _split_up(self, records: list[Record]) -> Iterable[Record | Reject]:
        if not self._earlier:
            return self._split(records)
        kept, rejects = parted(self._split(records))
        is_drawn = self._split.method in ("ratios", "kfold")  # otherwise only an equal table overrules the split
        return [*self._earlier.regrouped(kept, self._recipe.split.group_by if is_drawn else ()), *rejects]

    def _manifest(self, original: list[Record]) -> dict[str, Any]:
        """No time and no local path goes in: the same recipe and inputs give the same manifest."""
        recipe = self._recipe.public()
        sources = Counter((each.source.name, each.source.licence, each.source.redistributable) for each in original)
        return {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "tabletruth": __version__,
            "recipe": recipe,
            "inputs": self._inputs.described(recipe["input"]),
            "sources": [
                {"name": name, "licence": licence, "redistributable": is_open, "records": count}
                for (name, licence, is_open), count in sources.items()
            ],
            "models": self._texts.signatures,
            "seeds": {name: recipe[name]["seed"] for name in ("sample", "split", "describe", "noise")},
            "split_method": self._split.method,
            "steps": self._funnel.steps,
        }


def _nothing_left(step: str, rejects: list[Reject]) -> str:
    reason, count = Counter(reject.reason for reject in rejects).most_common(1)[0]
    example = next(reject for reject in rejects if reject.reason == reason)
    cure = (
        "name the text's column with --summary-column, put NAME.txt beside each table, or add --writer template"
        if (reason, step) == ("no_text", "filter")
        else f"see [{step}] in the recipe"
    )
    name = example.record.id if example.record else example.place
    return f"no record passed the {step} step: {count:,} {reason}, such as {name} ({example.message}); {cure}"
