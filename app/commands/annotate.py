"""`tabletruth annotate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import tabletruth
from tabletruth.commands.options import (
    SOME_FAILED,
    Device,
    Dtype,
    Input,
    Json,
    MaxWords,
    Model,
    Output,
    PredictionColumn,
    Predictions,
    Revision,
    SkipBad,
    reads_input,
)

Folder = Annotated[Path, Argument(metavar="FOLDER", help="What was exported, with the workbooks that came back.")]
NewFolder = Annotated[Path, Option("-o", "--output", metavar="FOLDER", help="A new folder.")]
Annotators = Annotated[str, Option(metavar="LIST", help="Their names, as in a,b,c.")]

app = typer.Typer(help="Have people write summaries, or rate those of models.", no_args_is_help=True)


@app.command("export")
@reads_input
def export(
    input: Input,
    output: NewFolder,
    annotators: Annotators,
    overlap: Annotated[int | None, Option(metavar="N", help="Tables that all get (a tenth, at most 100).")] = None,
    max_words: MaxWords = None,
    guidelines: Annotated[str | None, Option(metavar="FILE", help="A text file, in place of ours.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Picks who gets which table.")] = None,
    skip_bad: SkipBad = False,
    **reader: Any,
) -> None:
    """Write a workbook for each annotator."""
    options = {"annotators": annotators, "overlap": overlap, "max_words": max_words, "guidelines": guidelines}
    tabletruth.annotate_export(input, output, seed=seed, skip_bad=skip_bad, **options, **reader)


@app.command("import")
def import_(folder: Folder, output: Output) -> None:
    """Read the summaries back by id, and name what is missing or too long."""
    problems: list[str] = []
    tabletruth.annotate_import(folder, output, problems=problems)
    if problems:
        raise typer.Exit(SOME_FAILED)


@app.command()
def marks(folder: Folder) -> None:
    """Write the workbooks in which annotators mark each other's texts."""
    tabletruth.annotate_marks(folder)


@app.command()
def agreement(
    folder: Folder,
    model: Model = None,
    layer: Annotated[int | None, Option(metavar="N", help="The model's layer for BERTScore.")] = None,
    revision: Revision = None,
    device: Device = None,
    dtype: Dtype = None,
    as_json: Json = False,
) -> None:
    """Print Ta2TS's agreement and BLEU-2 for each pair of annotators."""
    from tabletruth.builders.annotation.agreement import agreement_lines

    result = tabletruth.annotate_agreement(
        folder, model=model, layer=layer, revision=revision, device=device, dtype=dtype
    )
    print(json.dumps(result, indent=2) if as_json else "\n".join(agreement_lines(result)))


@app.command()
@reads_input
def rate(
    predictions: Predictions,
    output: NewFolder,
    annotators: Annotators,
    protocol: Annotated[str | None, Option(metavar="P", help="chart (default) or ta2ts.")] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Tables to rate (50 for chart, 100 for ta2ts).")] = None,
    per_text: Annotated[int | None, Option(metavar="N", help="Raters of each text (default: all).")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Picks the tables and their order.")] = None,
    prediction_column: PredictionColumn = None,
    skip_bad: SkipBad = False,
    **reader: Any,
) -> None:
    """Write blind, shuffled rating sheets for the predictions of some systems."""
    options = {"annotators": annotators, "protocol": protocol, "sample": sample, "per_text": per_text, "seed": seed}
    tabletruth.annotate_rate(
        predictions, output, prediction_column=prediction_column, skip_bad=skip_bad, **options, **reader
    )


@app.command()
def ratings(folder: Folder, as_json: Json = False) -> None:
    """Summarise the rating sheets that came back."""
    from tabletruth.experiments.ratings.statistics import summary_lines

    result = tabletruth.annotate_ratings(folder)
    print(json.dumps(result, indent=2) if as_json else "\n".join(summary_lines(result)))
