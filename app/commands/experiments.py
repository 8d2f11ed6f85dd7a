"""The commands that show what a build does to a model."""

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
    Json,
    KeyVariable,
    MaxWords,
    Model,
    Output,
    PredictionColumn,
    Predictions,
    Prefix,
    Revision,
    Shots,
    SkipBad,
    Style,
    Subjective,
    Temperature,
    Timeout,
    reads_input,
)

MaxInput = Annotated[int | None, Option(metavar="N", help="Longer inputs are cut, and counted.")]
MaxTarget = Annotated[int | None, Option(metavar="N", help="Longer texts are cut, and counted.")]


def train(
    build: Annotated[Path, Argument(metavar="DIR", help="A build.", show_default=False)],
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="MODEL", help="Default: models/DIR-VARIANT.")
    ] = None,
    variant: Annotated[str | None, Option(metavar="V", help="Default: clean, if the build has it.")] = None,
    preset: Annotated[str | None, Option(metavar="P", help="laptop (default), chart-paper or ta2ts-paper.")] = None,
    fold: Annotated[str | None, Option(metavar="N", help="The fold to hold out, from 0, or all.")] = None,
    model: Model = None,
    linearize: Style = None,
    prefix: Prefix = None,
    epochs: Annotated[float | None, Option(metavar="N", help="Passes over the train split.")] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Records in a step.")] = None,
    optimizer: Annotated[str | None, Option(metavar="O", help="adamw or adafactor.")] = None,
    learning_rate: Annotated[float | None, Option(metavar="R", help="At the start; it falls to 0.")] = None,
    weight_decay: Annotated[float | None, Option(metavar="R", help="The optimizer's weight decay.")] = None,
    dropout: Annotated[float | None, Option(metavar="SHARE", help="In place of the model's own.")] = None,
    max_input_tokens: MaxInput = None,
    max_target_tokens: MaxTarget = None,
    seed: Annotated[int | None, Option(metavar="N", help="Picks the order of the records (default 0).")] = None,
    revision: Revision = None,
    device: Device = None,
    dtype: Dtype = None,
    as_json: Json = False,
) -> None:
    """Fine-tune a T5 on a variant. The same command again resumes it."""
    options = dict(locals())
    del options["as_json"]
    notes = tabletruth.train(**options)
    print(json.dumps(notes, indent=2) if as_json else "\n".join(note["path"] for note in notes))


@reads_input
def generate(
    input: Input,
    output: Output,
    model: Annotated[str, Option(metavar="MODEL", help="What train wrote, any T5, or a model to prompt.")],
    split: Annotated[str | None, Option(metavar="S", help="test (default), another split, or all.")] = None,
    beams: Annotated[int | None, Option(metavar="N", help="Default 4.")] = None,
    linearize: Style = None,
    prefix: Prefix = None,
    max_input_tokens: MaxInput = None,
    max_target_tokens: MaxTarget = None,
    batch_tokens: BatchTokens = None,
    writer: Annotated[str | None, Option(metavar="llm", help="Prompt the model, in place of beam search.")] = None,
    shots: Shots = None,
    examples: Examples = None,
    subjective: Subjective = False,
    max_words: MaxWords = None,
    temperature: Temperature = None,
    seed: Annotated[int | None, Option(metavar="N", help="Picks the shots (default 0).")] = None,
    endpoint: Endpoint = None,
    key_variable: KeyVariable = None,
    concurrency: Concurrency = None,
    timeout: Timeout = None,
    revision: Revision = None,
    device: Device = None,
    dtype: Dtype = None,
    skip_bad: SkipBad = False,
    **reader: Any,
) -> None:
    """Give each test record a model's `prediction`."""
    options = dict(locals())
    options["subjective"] = subjective or None
    del options["input"], options["reader"]
    tabletruth.generate(input, **options, **reader)


@reads_input
def score(
    predictions: Predictions,
    metrics: Annotated[
        str | None,
        Option(
            metavar="LIST",
            help="default (hallucination, bleu, rouge, meteor, parent, repetition, length), bertscore, perplexity, "
            "nubia (nli, similarity) or all.",
        ),
    ] = None,
    method: Annotated[str | None, Option(metavar="M", help="The cleaner: hybrid (default) or rules.")] = None,
    prediction_column: PredictionColumn = None,
    resamples: Annotated[int | None, Option(metavar="N", help="Bootstrap draws (default 1,000).")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Picks those draws (default 0).")] = None,
    nli_model: Model = None,
    bertscore_model: Model = None,
    perplexity_model: Model = None,
    similarity_model: Model = None,
    device: Device = None,
    dtype: Dtype = None,
    skip_bad: SkipBad = False,
    as_json: Json = False,
    **reader: Any,
) -> None:
    """Score predictions against their references and their tables."""
    options = dict(locals())
    del options["as_json"], options["reader"]
    _print_scores(tabletruth.score(**options, **reader), as_json)


def experiment(
    file: Annotated[str, Argument(metavar="FILE", help="A .toml file, or a shipped grid.", show_default=False)],
    output: Annotated[Path | None, Option("-o", "--output", metavar="FOLDER", help="Default: runs/FILE.")] = None,
    build: Annotated[Path | None, Option(metavar="DIR", help="In place of the file's own.")] = None,
    as_json: Json = False,
) -> None:
    """Train, generate and score a grid of variants, linearizations and prefixes."""
    _print_scores(tabletruth.experiment(file, output, build=build), as_json)


def _print_scores(result: dict[str, Any], as_json: bool) -> None:
    from tabletruth.experiments.scoring import score_lines

    print(json.dumps(result, indent=2) if as_json else "\n".join(score_lines(result)))
