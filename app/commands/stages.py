"""The commands that run one step on a file."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import tabletruth
from tabletruth.commands.options import (
    BatchTokens,
    Concurrency,
    Device,
    Dtype,
    Endpoint,
    Examples,
    Input,
    KeyVariable,
    MaxWords,
    Method,
    Model,
    Output,
    Overrides,
    Prefix,
    Ray,
    Repair,
    Revision,
    Shots,
    SkipBad,
    Style,
    Subjective,
    Temperature,
    Threshold,
    Timeout,
    Workers,
    reads_input,
)


@reads_input
def convert(
    input: Input,
    output: Output,
    linearize: Style = None,
    prefix: Prefix = None,
    skip_bad: SkipBad = False,
    **reader: Any,
) -> None:
    """Read anything into records, each with its linearized table."""
    tabletruth.convert(input, output, collect=False, linearize=linearize, prefix=prefix, skip_bad=skip_bad, **reader)


@reads_input
def filter(
    input: Input,
    output: Output,
    rejects: Annotated[Path | None, Option(metavar="FILE", help="Default: OUT's name with .rejected.jsonl.")] = None,
    min_rows: Annotated[int | None, Option(metavar="N", help="Fewest rows under the header.")] = None,
    min_columns: Annotated[int | None, Option(metavar="N", help="Fewest columns.")] = None,
    min_cells: Annotated[int | None, Option(metavar="N", help="Fewest cells under the header.")] = None,
    max_empty: Annotated[float | None, Option(metavar="SHARE", help="Largest share of empty or NaN values.")] = None,
    max_zero: Annotated[float | None, Option(metavar="SHARE", help="Largest share of zeros.")] = None,
    keep_duplicates: Annotated[bool, Option("--keep-duplicates", help="Keep equal table-and-text pairs.")] = False,
    **reader: Any,
) -> None:
    """Drop sparse and duplicate tables, to a rejects file."""
    sizes = {"min_rows": min_rows, "min_columns": min_columns, "min_cells": min_cells}
    shares = {"max_empty": max_empty, "max_zero": max_zero}
    tabletruth.filter(
        input, output, collect=False, rejects=rejects, duplicates=not keep_duplicates, **sizes, **shares, **reader
    )


@reads_input
def clean(
    input: Input,
    output: Output,
    method: Method = None,
    threshold: Threshold = None,
    overrides: Overrides = None,
    repair: Repair = False,
    min_sentences: Annotated[int | None, Option(metavar="N", help="--repair tops up to this many (default 2).")] = None,
    model: Model = None,
    revision: Revision = None,
    device: Device = None,
    dtype: Dtype = None,
    batch_tokens: BatchTokens = None,
    workers: Workers = None,
    ray: Ray = None,
    skip_bad: SkipBad = False,
    **reader: Any,
) -> None:
    """Judge each sentence against its table, and keep the grounded ones."""
    running = {"model": model, "revision": revision, "device": device, "dtype": dtype, "batch_tokens": batch_tokens}
    judging = {"method": method, "threshold": threshold, "repair": repair, "min_sentences": min_sentences}
    tabletruth.clean(
        input,
        output,
        collect=False,
        workers=workers,
        ray=ray,
        **judging,
        overrides=overrides,
        skip_bad=skip_bad,
        **running,
        **reader,
    )


@reads_input
def audit(
    labelled: Annotated[str, Argument(metavar="LABELLED", help="Records with `sentences` and `labels`.")],
    method: Method = None,
    threshold: Threshold = None,
    overrides: Overrides = None,
    model: Model = None,
    revision: Revision = None,
    device: Device = None,
    dtype: Dtype = None,
    batch_tokens: BatchTokens = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures and the mistakes as JSON.")] = False,
    skip_bad: SkipBad = False,
    **reader: Any,
) -> None:
    """Measure a cleaner on labelled sentences, and list its mistakes."""
    from tabletruth.auditing import audit_lines

    running = {"model": model, "revision": revision, "device": device, "dtype": dtype, "batch_tokens": batch_tokens}
    judging = {"method": method, "threshold": threshold, "overrides": overrides}
    result = tabletruth.audit(labelled, **judging, skip_bad=skip_bad, **running, **reader)
    print(json.dumps(result, indent=2) if as_json else "\n".join(audit_lines(result)))


@reads_input
def noise(
    input: Input,
    output: Output,
    kind: Annotated[
        str | None, Option(metavar="K", help="gpt2 (default), number, entity or trend; or several: a,b.")
    ] = None,
    share: Annotated[float | None, Option(metavar="S", help="The share of records to change (default 1).")] = None,
    changes: Annotated[int | None, Option(metavar="N", help="Changes in each of them (default 1).")] = None,
    temperature: Temperature = None,
    seed: Annotated[int | None, Option(metavar="N", help="Picks the records and the changes (default 0).")] = None,
    splits: Annotated[str | None, Option(metavar="LIST", help="Touch only these splits, as in train.")] = None,
    model: Model = None,
    revision: Revision = None,
    device: Device = None,
    dtype: Dtype = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Most prompts decoded at once.")] = None,
    workers: Workers = None,
    ray: Ray = None,
    skip_bad: SkipBad = False,
    **reader: Any,
) -> None:
    """Make summaries false on purpose, and mark where."""
    running = {"model": model, "revision": revision, "device": device, "dtype": dtype, "batch_size": batch_size}
    drawing = {"kind": kind, "share": share, "changes": changes, "temperature": temperature, "seed": seed}
    tabletruth.noise(
        input,
        output,
        collect=False,
        workers=workers,
        ray=ray,
        **drawing,
        splits=splits,
        skip_bad=skip_bad,
        **running,
        **reader,
    )


@reads_input
def describe(
    input: Input,
    output: Output,
    writer: Annotated[str | None, Option(metavar="W", help="template (default) or llm.")] = None,
    subjective: Subjective = False,
    max_words: MaxWords = None,
    seed: Annotated[int | None, Option(metavar="N", help="Picks the wording, or the shots (default 0).")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the text that records have.")] = False,
    model: Annotated[str | None, Option(metavar="NAME", help="A Hub model, a folder, or a name at --endpoint.")] = None,
    endpoint: Endpoint = None,
    key_variable: KeyVariable = None,
    shots: Shots = None,
    examples: Examples = None,
    temperature: Temperature = None,
    concurrency: Concurrency = None,
    timeout: Timeout = None,
    revision: Revision = None,
    device: Device = None,
    dtype: Dtype = None,
    workers: Workers = None,
    ray: Ray = None,
    skip_bad: SkipBad = False,
    **reader: Any,
) -> None:
    """Write a summary for each table that has none."""
    options: dict[str, Any] = {"writer": writer, "subjective": subjective, "max_words": max_words, "seed": seed}
    options |= {"overwrite": overwrite, "model": model, "endpoint": endpoint, "key_variable": key_variable}
    options |= {"shots": shots, "examples": examples, "temperature": temperature, "concurrency": concurrency}
    options |= {"timeout": timeout, "revision": revision, "device": device, "dtype": dtype}
    tabletruth.describe(input, output, collect=False, workers=workers, ray=ray, skip_bad=skip_bad, **options, **reader)
