"""The command line: its commands, and how a failure is shown."""

import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from typer import Option

import tabletruth
from tabletruth.commands import annotate, build, checking, experiments, looking, publish, scrape, stages
from tabletruth.core.errors import TabletruthError
from tabletruth.core.memory import rare_collections

app = typer.Typer(
    help="Build table-to-text training sets whose sentences are backed by their tables, and noisy twins of them.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (build.build, stages.convert, stages.filter, stages.describe, stages.clean, stages.audit, stages.noise):
    app.command()(command)
app.command(context_settings={"ignore_unknown_options": True})(scrape.scrape)  # a latitude may start with a minus
app.add_typer(annotate.app, name="annotate")
for command in (looking.report, looking.show, checking.verify, checking.diff, publish.publish):
    app.command()(command)
for command in (experiments.train, experiments.generate, experiments.score, experiments.experiment):
    app.command()(command)

_HOW_TO_RESUME = {
    "scrape": "The responses so far are kept, so the same command resumes.",
    "publish": "The same command uploads what the Hub still lacks.",
    **dict.fromkeys(["train", "experiment"], "The same command resumes from the last checkpoint."),
}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(tabletruth.__version__)
        raise typer.Exit


@contextmanager
def _saying_how_to_resume(command: str | None) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        advice = _HOW_TO_RESUME.get(
            command or "",
            "Earlier output is whole, and the same command resumes from the results and responses that were kept.",
        )
        print(f"\nStopped. {advice}", file=sys.stderr)
        raise


@app.callback()
def _start(
    context: typer.Context,
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Show warnings and errors only.")] = False,
) -> None:
    log = logging.getLogger("tabletruth")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    context.with_resource(_saying_how_to_resume(context.invoked_subcommand))


def main() -> None:
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    try:
        with rare_collections():
            app(prog_name="tabletruth")
    except TabletruthError as error:
        sys.exit(f"error: {' '.join(str(error).splitlines())}")
    except OSError as error:
        sys.exit(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
    finally:
        gc.freeze()  # or Python searches all that is left for cycles before it exits
