"""The options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Input = Annotated[str, Argument(metavar="INPUT", help="A file, a folder or a Hub data set.", show_default=False)]
Output = Annotated[
    Path, Option("-o", "--output", metavar="OUT", help="A .jsonl, .json, .parquet, .arrow or .csv file.")
]
SkipBad = Annotated[bool, Option("--skip-bad", help="Set unreadable records aside in place of stopping.")]
Method = Annotated[str | None, Option(metavar="M", help="The cleaner: hybrid (default), rules or paper.")]
Threshold = Annotated[float | None, Option(metavar="SCORE", help="Keep sentences that score above this.")]
BatchTokens = Annotated[int | None, Option(metavar="N", help="Most tokens in a batch.")]
Style = Annotated[
    str | None,
    Option(
        metavar="STYLE",
        help="pairs (default), obeid, obeid-title, kantharaj, kantharaj-labels, ta2ts, autochart or markdown.",
    ),
]
Prefix = Annotated[str | None, Option(metavar="KIND", help="none (default), plain, contextual or c2t.")]
Model = Annotated[str | None, Option(metavar="NAME", help="A Hub model or a local folder.")]
Revision = Annotated[str | None, Option(metavar="REV", help="The model's commit, tag or branch.")]
Device = Annotated[str | None, Option(metavar="D", help="auto (default), cpu, mps, cuda or cuda:N.")]
Dtype = Annotated[str | None, Option(metavar="T", help="auto, float32, float16 or bfloat16.")]
Repair = Annotated[bool, Option("--repair", help="Cut bad clauses off, and top up short summaries.")]
Overrides = Annotated[str | None, Option(metavar="FILE", help="Your corrections of verdicts.")]
Temperature = Annotated[float | None, Option(metavar="T", help="Sample at this, in place of greedy search.")]
MaxWords = Annotated[int | None, Option(metavar="N", help="The longest summary (default 150).")]
Subjective = Annotated[bool, Option("--subjective", help="Add judgement that fits the numbers.")]
Endpoint = Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible server, up to /v1.")]
KeyVariable = Annotated[str | None, Option(metavar="NAME", help="Holds its key (OPENAI_API_KEY).")]
Shots = Annotated[int | None, Option(metavar="N", help="Examples from the train split, 0 to 7.")]
Examples = Annotated[str | None, Option(metavar="INPUT", help="Where the shots come from.")]
Concurrency = Annotated[int | None, Option(metavar="N", help="Requests at once (default 8).")]
Timeout = Annotated[float | None, Option(metavar="S", help="Seconds to wait for a reply (default 120).")]
Json = Annotated[bool, Option("--json", help="Print the figures as JSON.")]
Predictions = Annotated[
    list[str], Argument(metavar="PREDICTIONS...", help="Records with a `prediction`, a file for each system.")
]
PredictionColumn = Annotated[str | None, Option(metavar="NAME", help="The column that holds the prediction.")]
Workers = Annotated[int | None, Option(metavar="N", help="Processes, or Ray actors (default: one a core).")]
Ray = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster: HOST:PORT or auto.")]
Offline = Annotated[bool, Option("--offline", help="Scrape from the kept responses, and ask no site.")]
Contact = Annotated[str | None, Option(metavar="TEXT", help="Your name and email address, for the User-Agent.")]

SOME_FAILED = 3  # the exit status where the output is written, but lacks something that was asked for

_READER_OPTIONS = {
    "format": "charts, obeid, ta2ts, linearized, totto, vistext, records, tables, hub, or a file type such as jsonl. "
    "Recognised by default.",
    "encoding": "The text files' encoding (default utf-8).",
    "config": "Which data set, where the input has several.",
    "text": "For chart folders: tokenised (default) or original.",
    "name": "The corpus name that ids start with.",
    "id_column": "The column that holds the id.",
    "title_column": "The column that holds the title.",
    "table_column": "The column that holds the table.",
    "summary_column": "The column that holds the text.",
    "domain": "The genre, for records that name none.",
    "licence": "The input's licence.",
}


def reads_input(function: Callable[..., None]) -> Callable[..., None]:
    """Puts the options of reading in the place of a command's **reader."""
    signature = inspect.signature(function)
    own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    shared = {name: Annotated[str | None, Option(help=text)] for name, text in _READER_OPTIONS.items()}
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in shared.items()
    ]

    @functools.wraps(function)
    def command(**options: Any) -> None:
        function(**options)

    command.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in own + added}
    return command
