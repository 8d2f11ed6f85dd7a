"""Runs the examples of the README and docs/: each page in its order, in a folder of its own."""

import re
import shlex
import shutil
import socket
import tomllib
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import datasets
import doc_inputs
import pytest
import stand_in_hub
import typer
from helpers import write
from huggingface_hub import constants
from markdown_it import MarkdownIt
from packaging.requirements import Requirement
from typer.testing import CliRunner

import tabletruth
from tabletruth import recipe_inputs
from tabletruth.builders.synthetic import synthetic_charts
from tabletruth.cli import app
from tabletruth.core import extras, similarity, workers
from tabletruth.core.progress import log
from tabletruth.experiments.grid import Grid
from tabletruth.experiments.presets import PRESETS
from tabletruth.recipe import Recipe
from tabletruth.scrapers.registry import GROUP
from tabletruth.scrapers.source import Source
from tabletruth.scrapers.web.client import Client

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These are only parsed against the command's options.
NOT_RUN = {
    "tabletruth build c2t-big --input Chart-to-text/statista_dataset -o out/c2t-big --ray auto": "needs a Ray cluster",
}
OTHER_PROGRAMS = {"git", "make", "pip", "ray", "source"}
NOT_CODE = {"json", "text"}
DOCUMENTED_SERVER = "http://localhost:8000"

pytestmark = pytest.mark.filterwarnings("ignore:Use 'content=:DeprecationWarning")  # the Hub client's own


class Example(NamedTuple):
    line: int
    language: str
    text: str


def blocks(page):
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    return [each for each in tokens if each.type in ("fence", "code_block") and each.info not in NOT_CODE]


def examples(page):
    """Each tabletruth command and each block of code. What is not understood is an error, so that none is missed."""
    for block in blocks(page):
        line = block.map[0] + 1
        assert block.info in ("sh", "python", "toml"), f"{page.name}:{line}: no way to run a block of '{block.info}'"
        if block.info != "sh":
            yield Example(line, block.info, block.content)
            continue
        for command in block.content.replace("\\\n", " ").splitlines():
            words = shlex.split(command, comments=True)
            if words[:1] == ["tabletruth"]:
                yield Example(line, "sh", shlex.join(words))
            elif words:
                assert words[0] in OTHER_PROGRAMS, f"{page.name}:{line}: unknown program '{words[0]}'"
                assert "tabletruth" not in words, f"{page.name}:{line}: give tabletruth a line of its own"


def run_page(page, server):
    found = list(examples(page))
    for example in found:
        if example.language == "toml" and (named := re.match(r"# (\S+\.toml)\n", example.text)):
            write(named[1], example.text)
    defined = {}
    for line, language, text in found:
        own = text.replace(DOCUMENTED_SERVER, server)
        try:
            if language == "python":
                exec(compile("\n" * line + own, page, "exec"), defined := {"__name__": "example"})
            elif language == "toml":
                run_toml(own, defined)
            else:
                (parse_command if text in NOT_RUN else run_command)(shlex.split(own)[1:])
        except Exception as error:
            error.add_note(f"in the block at {page.name}:{line}:\n{text}")
            raise


def run_command(arguments):
    with own_log():
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    if arguments[0] == "annotate":
        doc_inputs.fill_workbooks()


@contextmanager
def own_log():
    """A command points the log at the runner's stderr, which is closed afterwards."""
    handlers, level = log.handlers, log.level
    try:
        yield
    finally:
        log.handlers = handlers
        log.setLevel(level)


def parse_command(arguments):
    name, *rest = arguments
    typer.main.get_command(app).commands[name].make_context(name, rest)


def run_toml(text, defined):
    """`defined` has the names of the Python block before it."""
    values = tomllib.loads(text)
    if "project" in values:
        for name, target in values["project"]["entry-points"][GROUP].items():
            source = defined[target.partition(":")[2]]()
            assert isinstance(source, Source) and source.name == name
    elif values.keys() & (Grid.model_fields.keys() - Recipe.model_fields.keys()):
        assert Grid.parse(values).all_runs(["original", "clean", "noisy"], Path("grid.toml"))
    else:
        recipe = write("recipe.toml", text)
        assert tabletruth.build(recipe, "out/recipe", input=None if "input" in values else "mine.jsonl")["variants"]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("inputs")), pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        doc_inputs.write_all()
    return folder


@pytest.fixture
def cheap_settings(monkeypatch, frozen_heap):
    quick = {"epochs": 1, "batch_size": 16, "max_input_tokens": 64, "max_target_tokens": 8}
    for name, preset in PRESETS.items():
        monkeypatch.setitem(PRESETS, name, preset | quick)
    monkeypatch.setitem(similarity._LAYERS, "roberta-large", 2)
    monkeypatch.setattr(recipe_inputs, "synthetic_charts", lambda count, seed: synthetic_charts(min(count, 20), seed))
    monkeypatch.setattr(workers, "worker_count", lambda wanted: 1)


@pytest.fixture
def hub(monkeypatch, tmp_path_factory):
    """The clients read their settings at import, so they are also set in them."""
    hub, home = stand_in_hub.StandInHub(), tmp_path_factory.mktemp("hf")
    monkeypatch.setattr(stand_in_hub, "USER", "me")
    for name, value in hub.environment(home).items():
        monkeypatch.setenv(name, value)
    settings = {
        constants: {
            "ENDPOINT": hub.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": hub.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_TOKEN_PATH": str(home / "token"),
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_OFFLINE": False,
        },
        datasets.config: {
            "HF_ENDPOINT": hub.url,
            "HF_DATASETS_CACHE": home / "datasets",
            "HF_HUB_OFFLINE": False,
            "USE_PARQUET_EXPORT": False,
        },
    }
    for module, values in settings.items():
        for name, value in values.items():
            monkeypatch.setattr(module, name, value)
    yield hub
    hub.close()


@pytest.fixture
def server(site, hub, monkeypatch):
    """It answers for every site that is scraped. Nothing but it and the Hub's stand-in can be reached."""
    site.pages = doc_inputs.pages()
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    start, redirected = Client.__init__, {"base_url": site.url, "delay": 0}
    monkeypatch.setattr(
        Client, "__init__", lambda self, settings, *rest: start(self, settings.model_copy(update=redirected), *rest)
    )
    real, ours, others = socket.getaddrinfo, {urlsplit(each.url).netloc for each in (site, hub)}, []

    def resolve(host, port, *arguments, **options):
        if f"{host}:{port}" not in ours:
            others.append(f"{host}:{port}")
            raise OSError("the examples stay on the test's own servers")
        return real(host, port, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    yield site.url
    assert others == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_a_pages_examples_work(page, inputs, server, cheap_settings):
    shutil.copytree(inputs, ".", dirs_exist_ok=True)
    run_page(page, server)


def test_what_is_not_run_is_still_in_the_docs():
    assert NOT_RUN.keys() <= {example.text for page in PAGES for example in examples(page)}


@pytest.mark.parametrize(
    ("language", "text", "complaint"),
    [
        ("sh", "tabletruth verify out --no-such-option", "No such option"),
        ("sh", "tabletruth convert missing.csv \\\n  -o out.jsonl  # a remark", "missing.csv: no such file"),
        ("sh", "$ tabletruth --version", "unknown program"),
        ("bash", "tabletruth --version", "no way to run"),
        ("python", "tabletruth.sources()", "'tabletruth' is not defined"),
        ("toml", "[split]\nsede = 1", "did you mean 'seed'"),
        ("toml", "[train]\nepocs = 1", "did you mean 'epochs'"),
    ],
)
def test_a_wrong_example_fails(language, text, complaint, server):
    with pytest.raises(Exception, match=complaint):
        run_page(write("page.md", f"```{language}\n{text}\n```\n"), server)


@pytest.mark.parametrize("extra", ["experiments", "ray"])
def test_a_missing_extra_is_cured_without_a_checkout(extra):
    with pytest.raises(tabletruth.TabletruthError) as raised:
        extras.require("no_such_module", "This", extra)
    packages = shlex.split(str(raised.value).partition("pip install")[2])
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"][extra]
    assert list(map(Requirement, packages)) == list(map(Requirement, declared))
