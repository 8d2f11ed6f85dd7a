"""`tabletruth build`."""

import json
import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import tabletruth
from tabletruth.commands.options import (
    SOME_FAILED,
    Contact,
    Device,
    Method,
    Offline,
    Overrides,
    Prefix,
    Ray,
    Repair,
    Style,
    Workers,
    reads_input,
)
from tabletruth.core.errors import SettingsError


@reads_input
def build(
    source: Annotated[str, Argument(metavar="RECIPE|INPUT", help="A shipped recipe's name, a .toml file or an input.")],
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="DIR", help="A new folder or an earlier build.")
    ] = None,
    extend: Annotated[
        Path | None, Option(metavar="DIR", help="Add to this build; in place, unless -o is given.")
    ] = None,
    input: Annotated[list[str] | None, Option(metavar="PATH", help="The recipe's input; repeat for several.")] = None,
    variants: Annotated[str | None, Option(metavar="LIST", help="Any of original,clean,noisy.")] = None,
    method: Method = None,
    repair: Repair = False,
    overrides: Overrides = None,
    writer: Annotated[str | None, Option(metavar="W", help="For tables without text: template or llm.")] = None,
    linearize: Style = None,
    prefix: Prefix = None,
    split: Annotated[str | None, Option(metavar="M", help="auto, ratios, given, ids, kfold or date.")] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Build a seeded sample of N records.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Seeds every step that draws.")] = None,
    device: Device = None,
    workers: Workers = None,
    ray: Ray = None,
    offline: Offline = False,
    contact: Contact = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a recipe key, as in filter.min_rows=2.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the manifest in place of the summary.")] = False,
    **reader: str | None,
) -> None:
    """Build original, clean and noisy Arrow splits from a recipe or an input."""
    from tabletruth.notes import summary_lines

    settings = {
        "linearize.style": linearize,
        "linearize.prefix": prefix,
        "input.offline": offline or None,
        "input.contact": contact,
        "split.method": split,
        "describe.writer": writer,
        "clean.repair": repair or None,
        "clean.overrides": overrides,
        "sample.size": sample,
        **dict.fromkeys(["sample.seed", "split.seed", "describe.seed", "noise.seed", "input.synthetic_seed"], seed),
        **dict.fromkeys(["describe.device", "clean.device", "noise.device"], device),
        **dict(map(_recipe_change, changes or [])),
    }
    manifest = tabletruth.build(
        source,
        output,
        input=input or None,
        extend=extend,
        variants=variants,
        method=method,
        settings=settings,
        workers=workers,
        ray=ray,
        **reader,
    )
    print(
        json.dumps(manifest, indent=2)
        if as_json
        else "\n".join([*summary_lines(manifest), f"Built {output or extend}"])
    )
    if any(each.get("failed") for each in manifest["inputs"]):
        raise typer.Exit(SOME_FAILED)


def _recipe_change(text: str) -> tuple[str, Any]:
    """A value is read as TOML, or else as plain text, so that words need no quotes."""
    key, equals, value = text.partition("=")
    if not equals:
        raise SettingsError(f"--set {text}: should be KEY=VALUE, as in filter.min_rows=2")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip(), value
