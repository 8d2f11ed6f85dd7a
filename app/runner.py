"""Runs a recipe: read, mend, filter, sample, split, describe, linearize, then each variant, into one build folder."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from tabletruth import __version__
from tabletruth.builders.extend import EarlierBuild
from tabletruth.builders.hidden import HiddenEvidence
from tabletruth.builders.inputs import Linearize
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
from tabletruth.builders.output.record_files import RejectFiles
from tabletruth.builders.output.variants import save_variant
from tabletruth.builders.split import Split
from tabletruth.containers import checked, is_path
from tabletruth.core.errors import InputError, OutputError, SettingsError
from tabletruth.core.files import PathLike, write_json
from tabletruth.core.memory import rare_collections
from tabletruth.core.progress import log
from tabletruth.core.record import STANDARD_SPLITS, Record
from tabletruth.core.spool import Spool
from tabletruth.core.workers import spread_over
from tabletruth.funnel import Funnel
from tabletruth.recipe import Recipe, check_continues, inherited, load_recipe, recipe_file
from tabletruth.recipe_inputs import Inputs
from tabletruth.reporting.page import page_text
from tabletruth.tables import Tables
from tabletruth.texts import Texts


@rare_collections()
def build(
    source: Any,
    output: PathLike | None = None,
    *,
    input: Any = None,
    extend: PathLike | None = None,
    variants: str | Sequence[str] | None = None,
    method: str | None = None,
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    ray: str | None = None,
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
    inputs = [] if given is None else list(given) if several_paths else [checked(given)]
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
    with folder.replaced() as draft, spread_over(workers, ray):
        with RejectFiles(draft / "rejected") as rejects:
            running = _Build(recipe, Inputs(recipe.input, inputs), earlier, Funnel(rejects.write))
            manifest = running.write_variants(draft)
        if running.earlier:
            running.earlier.carry_rejects(draft / "rejected")
            manifest["earlier"] = running.earlier.history
        del running  # its models and records make room for the report
        (draft / CARD).write_text(card_text(manifest, Recipe), encoding="utf-8", newline="\n")
        (draft / REPORT).write_text(page_text(Build(draft, manifest)), encoding="utf-8", newline="\n")
        manifest["files"] = file_hashes(draft)
        write_json(manifest, draft / MANIFEST)
    return manifest


class _Build:
    def __init__(self, recipe: Recipe, inputs: Inputs, earlier: Path | None, funnel: Funnel) -> None:
        """Makes every step first, so that a wrong model name or id list stops the build before its work."""
        self._recipe, self._inputs, self._funnel = recipe, inputs, funnel
        self._split = Split(recipe.split)
        self.earlier = EarlierBuild(earlier, recipe.split.keys_of) if earlier else None
        self._tables = Tables(recipe, funnel, self._split, self.earlier)
        self._hidden = HiddenEvidence(recipe.linearize)
        self._texts = Texts(recipe, funnel, self.earlier)

    def write_variants(self, folder: Path) -> dict[str, Any]:
        """Returns the manifest so far."""
        # The writer comes after the split, since a model's examples must be of the train split.
        described = self._texts.described(self._tables(self._inputs))
        original = Spool(self._funnel.passed("linearize", Linearize(self._recipe.linearize)(described)))
        self._tables.check_left("describe")
        everything = partial(chain, self.earlier.records if self.earlier else (), original)
        kinds = Counter(
            (record.split, record.source.name, record.source.licence, record.source.redistributable)
            for record in everything()
        )
        if missing := [split for split in STANDARD_SPLITS if all(kind[0] != split for kind in kinds)]:
            log.warning(f"No record is in {' or '.join(missing)}, so the build has no such split.")
        saved: dict[str, Any] = {}
        authors: dict[str, Counter[str]] = {}
        for name, new in self._texts.variants(original):
            records = _counting_authors(
                chain(self.earlier.variant(name) if self.earlier else (), new), authors.setdefault(name, Counter())
            )
            if counts := save_variant(self._hidden.watched(records) if name == "clean" else records, folder / name):
                saved[name] = counts
        if not saved:
            raise InputError("cleaning left no summary; look at the verdicts with `tabletruth clean`")
        if "clean" in authors and "clean" not in saved:
            log.warning("Cleaning left no summary, so the build has no clean variant.")
        kept = "clean" if "clean" in saved else "original"
        hidden = {"variant": kept, **(self._hidden.figures if kept == "clean" else self._hidden(everything()))}
        sources: Counter[tuple[Any, ...]] = Counter()
        for kind, count in kinds.items():
            sources[kind[1:]] += count
        manifest = self._manifest(sources) | {"variants": saved, "hidden_evidence": hidden}
        manifest["authors"] = {name: dict(authors[name]) for name in saved}
        manifest |= public_values({key: manifest[key] for key in ("sources", "authors")})
        return manifest

    def _manifest(self, sources: Counter[tuple[Any, ...]]) -> dict[str, Any]:
        """No time and no local path goes in: the same recipe and inputs give the same manifest."""
        recipe = self._recipe.public()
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


def _counting_authors(records: Iterable[Record], authors: Counter[str]) -> Iterator[Record]:
    for record in records:
        authors[record.author or "unknown"] += 1
        yield record
