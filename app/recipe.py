"""A recipe: the TOML file that says how a data set is built."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from tabletruth.builders.filter import FilterSettings
from tabletruth.builders.inputs import LinearizeSettings
from tabletruth.builders.mend import MendSettings
from tabletruth.builders.readers.reading import ReadSettings
from tabletruth.builders.sample import SampleSettings
from tabletruth.builders.split import SplitSettings
from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.cleaning.cleaner import CleanSettings
from tabletruth.cleaning.noise.settings import NoiseSettings
from tabletruth.cleaning.overrides import SUFFIX
from tabletruth.core.addresses import is_url, public_url
from tabletruth.core.errors import SettingsError
from tabletruth.core.record import TRAIN
from tabletruth.core.settings import Listed, Settings, read_toml, shipped_files
from tabletruth.scrapers.settings import ScrapeSettings

Variant = Literal["original", "clean", "noisy"]


class BuildNoiseSettings(NoiseSettings):
    splits: Annotated[tuple[str, ...], Listed] = (TRAIN,)
    variants: dict[Annotated[str, Field(pattern=r"^[a-z0-9_]+$")], dict[str, Any]] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _a_variant_for_each_share(cls, given: Any) -> Any:
        shares = given.get("share") if isinstance(given, dict) else None
        shares = shares.split(",") if isinstance(shares, str) and "," in shares else shares
        if not isinstance(shares, list | tuple):
            return given
        named = {f"{100 * float(share):g}".replace(".", "_"): {"share": float(share)} for share in shares}
        return given | {"share": 1, "variants": named | given.get("variants", {})}

    @model_validator(mode="after")
    def _valid_variants(self) -> Self:
        self.by_variant()
        return self

    def by_variant(self) -> dict[str, NoiseSettings]:
        shared = self.model_dump(exclude={"variants"})
        own = {f"noisy_{name}": changes for name, changes in self.variants.items()} or {"noisy": {}}
        return {name: NoiseSettings.parse(shared | changes, f"noise of {name}") for name, changes in own.items()}


class InputSettings(ReadSettings, ScrapeSettings):
    """Files to read or, with `scrape`, a source; or else so many `synthetic` charts."""

    synthetic: PositiveInt | None = None
    synthetic_seed: int = 0

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.scrape and self.path:
            raise ValueError("an input has a `path` or a source to `scrape`, not both; saved pages go in `from_file`")
        if not self.scrape and (self.targets or self.from_file):
            raise ValueError("`targets` and `from_file` need `scrape`, the name of their source")
        return self


class Recipe(Settings):
    name: str = "dataset"
    variants: Annotated[tuple[Variant, ...], Listed] = Field(("original", "clean", "noisy"), min_length=1)
    input: tuple[InputSettings, ...] = ()
    mend: MendSettings = Field(default_factory=MendSettings)
    filter: FilterSettings = Field(default_factory=FilterSettings)
    sample: SampleSettings = Field(default_factory=SampleSettings)
    split: SplitSettings = Field(default_factory=SplitSettings)
    describe: DescribeSettings = Field(default_factory=DescribeSettings)
    linearize: LinearizeSettings = Field(default_factory=LinearizeSettings)
    clean: CleanSettings = Field(default_factory=CleanSettings)
    noise: BuildNoiseSettings = Field(default_factory=BuildNoiseSettings)

    def public(self) -> dict[str, Any]:
        """The recipe for a manifest, which may be published: local paths are cut to their last part."""
        recipe = self.model_dump(mode="json")
        for each, settings in zip(recipe["input"], self.input, strict=True):
            each["targets"] = [public_url(target) if is_url(target) else target for target in settings.targets]
            for key in () if settings.scrape else ScrapeSettings.model_fields.keys() - ReadSettings.model_fields.keys():
                each.pop(key, None)
        for section, key in _path_keys(recipe):
            if Path(section[key]).expanduser().exists():
                section[key] = Path(section[key]).expanduser().resolve().name
        return recipe


def recipe_file(name: str, has_input: bool) -> Path | None:
    """The recipe that an argument names; None where it names an input instead."""
    if name.lower().endswith(".toml"):
        return Path(name).expanduser()
    shipped = shipped_files("recipes")
    if name in shipped:
        return shipped[name]
    if has_input:
        raise SettingsError(f"{name}: --input goes with a recipe: a .toml file, or one of {', '.join(shipped)}")
    if "/" not in name and "." not in name and not Path(name).expanduser().exists():
        raise SettingsError(f"{name}: no such file, folder or recipe; the shipped recipes are {', '.join(shipped)}")
    return None


def load_recipe(
    file: Path | None, paths: list[str], changes: Mapping[str, Any], default: Mapping[str, Any] | None = None
) -> Recipe:
    """The file's recipe, or the default one, reading `paths` and with `changes` such as {"split.seed": 1} made."""
    values = read_toml(file) if file else dict(default or {})
    inputs = values["input"] = _inputs(values)
    if file:
        values.setdefault("name", file.stem)
        Recipe.parse(values, str(file))  # before the changes, so that the file is blamed only for its own faults
        if (corrections := file.with_name(file.stem + SUFFIX)).exists():
            values.setdefault("clean", {}).setdefault("overrides", corrections.name)
        for section, key in _path_keys(values):
            # A recipe's paths start at its own folder; a name that is not there is the Hub's or a shipped list's.
            if (beside := file.parent / Path(section[key]).expanduser()).exists():
                section[key] = str(beside)
        for each in inputs:
            if each.get("responses"):  # it need not exist yet
                each["responses"] = str(file.parent / Path(each["responses"]).expanduser())
    elif len(paths) == 1 and paths[0]:
        bare = Path(paths[0]).expanduser().resolve()
        if (corrections := bare.parent / (bare.stem + SUFFIX)).exists():
            values["clean"] = values.get("clean", {}) | {"overrides": str(corrections)}
    if paths:
        if len(inputs) not in {1, len(paths)}:
            raise SettingsError(f"{file}: has {len(inputs)} inputs; give --input once for each, in their order")
        values["input"] = [_reading(inputs[index % len(inputs)], path) for index, path in enumerate(paths)]
        if paths[0]:
            values.setdefault("name", Path(paths[0]).resolve().name.partition(".")[0] or "dataset")
    for dotted, value in changes.items():
        name, _, key = dotted.partition(".")
        if value is None:
            continue
        if dotted == "input":
            raise SettingsError("give the input with --input, or one of its keys, as in input.licence=MIT")
        if not key:
            old = values.get(name)
            values[name] = old | value if isinstance(old, dict) and isinstance(value, dict) else value
        elif name == "input":
            values[name] = [{**each, key: value} for each in values[name]]
        elif isinstance(values.setdefault(name, {}), dict):
            values[name][key] = value
    return Recipe.parse(values)


def inherited(earlier: Mapping[str, Any]) -> dict[str, Any]:
    """What a bare input takes over from the recipe of the build that it extends: all that is not a default."""
    recipe, default = dict(earlier), Recipe.parse({}).model_dump(mode="json")
    del recipe["input"], recipe["sample"]
    recipe["clean"] = recipe["clean"] | {"overrides": None}  # the manifest has only that file's name
    if recipe["split"]["method"] in ("ids", "given"):  # new records are in no list of ids
        recipe["split"] = recipe["split"] | {"method": "auto", "ids": None}
    return {
        name: {key: item for key, item in value.items() if item != default[name].get(key)}
        if isinstance(value, dict)
        else value
        for name, value in recipe.items()
    }


def check_continues(recipe: Recipe, earlier: Mapping[str, Any]) -> None:
    """Old and new records must be of one kind."""
    now, default = recipe.public(), Recipe.parse({}).public()
    if set(now["variants"]) != set(earlier["variants"]):
        raise SettingsError(f"the build has the variants {','.join(earlier['variants'])}; extend it with the same")
    keys = ["linearize.style", "linearize.prefix"]
    keys += ["clean.method", "clean.model", "clean.threshold", "clean.repair"] * ("clean" in recipe.variants)
    keys += ["noise.kind", "noise.model", "noise.splits", "noise.share", "noise.variants"] * (
        "noisy" in recipe.variants
    )
    for dotted in keys:
        section, key = dotted.split(".")
        if now[section][key] != (old := earlier[section].get(key, default[section][key])):
            raise SettingsError(f"the build was made with {dotted} = {old!r}; extend it with the same, or build anew")


def _reading(section: dict[str, Any], path: str) -> dict[str, Any]:
    """For a source, the path is that of its saved pages."""
    if not section.get("scrape"):
        return section | {"path": path}
    targets = ScrapeSettings.parse({"targets": section.get("targets")}).targets
    names_it = len(targets) == 1 and targets != ("all",) and Path(path).is_file()
    return section | {"from_file": path, "targets": targets if names_it else []}


def _inputs(values: Mapping[str, Any]) -> list[Any]:
    """`input` may be one path, one table or a list of either."""
    given = values.get("input") or {}
    return [
        {"path": each} if isinstance(each, str) else each for each in (given if isinstance(given, list) else [given])
    ]


def _path_keys(values: Mapping[str, Any]) -> list[tuple[dict[str, Any], str]]:
    """Each section and key that holds what may be a local path."""
    places = [(each, key) for each in values["input"] for key in ("path", "from_file")]
    others = [(section, "model") for section in ("describe", "clean", "noise")]
    others += [("split", "ids"), ("linearize", "tokenizer"), ("describe", "examples"), ("clean", "overrides")]
    places += [(values.get(section, {}), key) for section, key in others]
    places += [(each, "model") for each in values.get("noise", {}).get("variants", {}).values()]
    return [(section, key) for section, key in places if section.get(key)]
