"""The commands from `train` to `annotate ratings`, and experiment files."""

import json
import logging
import shutil
from pathlib import Path

import pytest
import tiny_models
from datasets import load_from_disk
from helpers import numbered, read_lines, write, write_lines
from loopback import Reply
from openpyxl import load_workbook
from typer.testing import CliRunner

import tabletruth
from tabletruth import TabletruthError
from tabletruth.cli import app
from tabletruth.core.settings import read_toml, shipped_files
from tabletruth.experiments.grid import Grid

pytestmark = pytest.mark.usefixtures("frozen_heap")

SCORE = '[score]\nmetrics = ["hallucination", "bleu"]\nmethod = "rules"\nresamples = 100\n'
TRAIN = '[train]\nmodel = "base"\nepochs = 1\nbatch_size = 16\nmax_target_tokens = 8\ndevice = "cpu"\n'


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    tiny_models.t5(folder / "base")
    tiny_models.rain_build(folder / "build")
    return folder


@pytest.fixture
def work(made):
    """A folder with a build and a model to start from."""
    return shutil.copytree(made, Path("work"))


@pytest.fixture
def command(monkeypatch):
    log = logging.getLogger("tabletruth")
    for name in ("handlers", "level"):  # the command line sets both
        monkeypatch.setattr(log, name, getattr(log, name))
    yield lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout
    log.setLevel(logging.NOTSET)


def test_from_a_build_to_scores_and_ratings(work, command):
    options = "--epochs 1 --batch-size 16 --max-target-tokens 8 --prefix c2t --device cpu"
    model = command(f"train work/build --model work/base {options}").strip()
    assert Path(model) == Path("models/build-clean")
    assert command(f"generate work/build --model {model} -o clean.csv --beams 2") == ""
    assert all(each.input.startswith("C2T: ") for each in tabletruth.convert("clean.csv"))
    test = load_from_disk("work/build/original")["test"]
    write_lines("gold.jsonl", [{"id": row["id"], "prediction": row["summary"]} for row in test])
    result = json.loads(command("score clean.csv gold.jsonl --method rules --resamples 100 --json"))
    clean, gold = result["systems"].values()
    assert result["records"] == len(test) and clean.keys() == gold.keys() == result["signatures"].keys()
    assert gold["bleu4"]["difference"]["value"] == pytest.approx(100 - clean["bleu4"]["value"])
    assert "difference from clean" in command("score clean.csv gold.jsonl --metrics length")

    command("annotate rate clean.csv gold.jsonl -o task --annotators a --sample 2")
    book = load_workbook("task/a.xlsx")
    for row in book["Ratings"].iter_rows(min_row=2):
        row[4].value = "yes" if row[3].value in test["summary"] else "no"
    book.save("task/a.xlsx")
    lines = [line.split() for line in command("annotate ratings task").splitlines()]
    assert (lines[1][:4], lines[2][:3]) == (["value_correctness", "clean", "2", "0.0%"], ["gold", "2", "100.0%"])


def test_a_grid_runs_on_shared_ids_skips_what_is_done_and_redoes_what_changed(work, command, caplog):
    def run(clean="", rest=""):
        runs = f'[[runs]]\nvariants = "original"\n[[runs]]\nvariants = "clean"\n{clean}\n'
        write("work/grid.toml", f'build = "build"\nprefixes = ["c2t"]\n{TRAIN}{SCORE}{rest}{runs}')
        caplog.clear()
        result = json.loads(command("experiment work/grid.toml --json"))
        assert result == json.loads(Path("runs/grid/scores.json").read_text())
        return [line.split()[1] for line in caplog.messages if line.startswith("Running")], caplog.text.count("Epoch")

    def note(name):
        return json.loads(Path(f"runs/grid/models/{name}_c2t/training.json").read_text())

    assert run() == (["original_c2t.", "clean_c2t."], 2)
    clean = load_from_disk("work/build/clean")
    assert len(clean["train"]) < len(load_from_disk("work/build/original")["train"])
    assert (
        note("original")["results"]["train_records"] == note("clean")["results"]["train_records"] == len(clean["train"])
    )
    one, other = (read_lines(f"runs/grid/predictions/{name}_c2t.jsonl") for name in ("original", "clean"))
    assert (
        [row["input"] for row in one]
        == [row["input"] for row in other]
        == [f"C2T: {x}" for x in clean["test"]["input"]]
    )
    assert run() == ([], 0)
    assert run(clean="train = { seed = 1 }") == (["clean_c2t."], 1) and note("clean")["plan"]["seed"] == 1
    # The model that was replaced comes back, and is not trained again.
    assert run() == (["clean_c2t."], 0) and note("clean")["plan"]["seed"] == 0
    assert len(list(Path("runs/grid/replaced").glob("clean_c2t-*/model.safetensors"))) == 1
    assert run(rest="[generate]\nbeams = 1\n") == (["original_c2t.", "clean_c2t."], 0)
    tiny_models.rain_build("work/build", **{"split.seed": 1})
    assert run(rest="[generate]\nbeams = 1\n") == (["original_c2t.", "clean_c2t."], 2)


def test_the_folds_of_a_run_are_scored_together(work):
    write("work/grid.toml", f'variants = "clean"\nfolds = [0, 1]\n{TRAIN}{SCORE}')
    result = tabletruth.experiment("work/grid.toml", "out", build="work/build")
    by_fold = tabletruth.generate("work/build", model="out/models/clean-folds", config="clean")
    assert [row["id"] for row in read_lines("out/predictions/clean.jsonl")] == [row["id"] for row in by_fold]
    assert result["records"] == len(by_fold) and sorted(Path("out/models/clean-folds").glob("fold-*")) == [
        Path(f"out/models/clean-folds/fold-{at}") for at in (0, 1)
    ]


def test_a_prompted_run_is_redone_for_gaps_another_endpoint_and_other_examples(work, sites):
    def run(site):
        prompt = f'{{ model = "base", endpoint = "{site.url}/v1", examples = "shots.jsonl", concurrency = 1 }}'
        write("work/grid.toml", f'build = "build"\n{SCORE}[[runs]]\nvariants = "clean"\nprompt = {prompt}\nshots = 1\n')
        before = len(site.seen)
        result = tabletruth.experiment("work/grid.toml")
        return len(site.seen) - before, result["empty"]["clean_1-shot"]

    first, second = sites(), sites()
    said = Reply({"choices": [{"message": {"content": "July was dry."}}]})
    first.pages["/v1/chat/completions*"] = (Reply("busy", status=400), said)
    second.pages["/v1/chat/completions*"] = said
    write_lines("work/shots.jsonl", numbered(1, split="train", summary="One."))
    count = len(load_from_disk("work/build/clean")["test"])
    assert [run(first), run(first), run(first), run(second)] == [(count, 1), (1, 0), (0, 0), (count, 0)]
    write_lines("work/shots.jsonl", numbered(1, split="train", summary="Two."))
    assert run(second) == (count, 0)
    assert json.loads(second.seen[-1].path.partition(" ")[2])["model"] == "base"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'variants = ["clean", "nosy"]\n{TRAIN}', "has no variant 'nosy'"),
        (f"{TRAIN}epoch = 2\n", "train: unknown key 'epoch'; did you mean 'epochs'"),
        (f'{TRAIN}[[runs]]\n[[runs]]\nname = "big"\ntrain = {{ model = "no/such/model" }}\n', "is not a folder"),
        (f"{TRAIN}[[runs]]\n[[runs]]\n", "two runs are called 'original'"),
        (f"{TRAIN}[[runs]]\nshots = [3]\n", "shots has no use in a run without `prompt`"),
        (f"folds = 7\n{TRAIN}", "from 0 to 4, or all"),
        (f'folds = "all"\n{TRAIN}', "has noise in train only"),
        (f'{TRAIN}[generate]\nmodel = "x"\n', "set by the experiment"),
    ],
)
def test_a_fault_in_a_grid_shows_before_any_training(work, text, cause):
    with pytest.raises(TabletruthError, match=cause):
        tabletruth.experiment(write("work/grid.toml", text + SCORE), build="work/build")
    assert not Path("runs/grid").exists()


def test_an_experiment_needs_a_build_and_a_folder_of_its_own(work):
    file = write("work/grid.toml", TRAIN + SCORE)
    for arguments, build, cause in [
        ([file], None, "give that with --build"),
        (["ta2t"], "work/build", "or one of autochart, c2t-big"),
        ([file, "work"], "work/build", "is not an experiment"),
        ([file, "work/build/runs"], "work/build", "is inside the build"),
    ]:
        with pytest.raises(TabletruthError, match=cause):
            tabletruth.experiment(*arguments, build=build)


def test_the_shipped_grids_have_the_rows_of_the_papers_tables():
    runs = {
        name: Grid.parse(read_toml(path)).all_runs(["original", "clean", "noisy"], path)
        for name, path in shipped_files("grids").items()
    }
    sizes = {"autochart": 2, "c2t-big": 4, "c2t-small": 4, "laptop": 3, "ta2ts-llm": 11, "ta2ts": 9}
    assert {name: len(own) for name, own in runs.items()} == sizes
    assert {(run.settings.model, run.settings.epochs) for run in runs["ta2ts"]} == {
        ("google-t5/t5-base", 30),
        ("google-t5/t5-large", 24),
        ("google-t5/t5-3b", 20),
    }
