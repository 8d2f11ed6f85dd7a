"""`train`, on models with random weights."""

import json
import shutil
from pathlib import Path

import pytest
import tiny_models
import torch
from helpers import write
from safetensors.torch import load_file
from tiny_models import QUICK
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, ByT5Tokenizer

import tabletruth
from tabletruth import TabletruthError
from tabletruth.builders.output.build import Build
from tabletruth.experiments import trainer
from tabletruth.experiments.encoding import encoded, safe_dtype
from tabletruth.experiments.examples import Examples
from tabletruth.experiments.presets import TrainSettings
from tabletruth.experiments.vocabulary import extend_vocabulary

pytestmark = pytest.mark.usefixtures("frozen_heap")

TAGGED = "[TABLE] <row> Month <sep> Rain </row>"


def weights(folder):
    return load_file(Path(folder, "model.safetensors"))


def train_until(step, monkeypatch, *arguments, **options):
    def interrupt(self, args, state, control, **_):
        if state.global_step == step:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "SECONDS_BETWEEN_CHECKPOINTS", 0)
        patch.setattr(trainer._Watch, "on_step_begin", interrupt)
        tabletruth.train(*arguments, **options)


@pytest.mark.parametrize("optimizer", ["adamw", "adafactor"])
def test_a_resumed_run_ends_with_the_weights_of_an_undisturbed_one(base, build, monkeypatch, caplog, optimizer):
    base = base if optimizer == "adamw" else tiny_models.flan_t5("flan")
    options = QUICK | {"model": base, "epochs": 2, "batch_size": 6, "dropout": 0.1, "optimizer": optimizer}
    options["linearize"] = "ta2ts"
    (whole,) = tabletruth.train(build, "whole", **options)
    epoch = whole["results"]["steps"] // 2
    caplog.set_level("INFO", "tabletruth")
    for step in (epoch, epoch + 2):
        train_until(step, monkeypatch, build, "parts", **options)
    # A later checkpoint whose files did not all reach the disk.
    half = shutil.copytree(f"parts/checkpoints/checkpoint-{epoch + 2}", f"parts/checkpoints/checkpoint-{epoch + 3}")
    write(f"{half}/{'model.safetensors' if optimizer == 'adamw' else 'optimizer.pt'}", b"\0" * 4)
    (parts,) = tabletruth.train(build, "parts", **options)
    assert [line for line in caplog.messages if "Resuming" in line] == [
        f"Resuming from step {step}." for step in (epoch - 1, epoch + 2)
    ]
    torch.testing.assert_close(weights("parts"), weights("whole"), rtol=0, atol=0)
    assert not torch.equal(weights("whole")["shared.weight"][:70], weights(base)["shared.weight"][:70])
    assert parts["results"] == whole["results"] and len(parts["results"]["validation_loss"]) == 2
    assert not Path("parts/checkpoints").exists()


def test_a_model_is_trained_once_and_never_overwritten(base, build, trained):
    options = QUICK | {"linearize": "ta2ts", "prefix": "contextual", "model": shutil.copytree(base, Path(base).name)}
    path = Path(trained["path"])
    written = (path / "model.safetensors").stat().st_mtime_ns
    assert tabletruth.train(build, path, **options) == [trained]
    with pytest.raises(TabletruthError, match=r"epochs 1\.0, not 3\.0; delete it"):
        tabletruth.train(build, path, **options | {"epochs": 3})
    with pytest.raises(TabletruthError, match="other records"):
        tabletruth.train(tiny_models.rain_build("rebuilt", ["clean"], **{"split.seed": 1}), path, **options)
    with pytest.raises(TabletruthError, match="folds would hide"):
        tabletruth.train(build, path, fold="all", **options)
    tiny_models.t5(options["model"], d_ff=8)
    with pytest.raises(TabletruthError, match="holds a model with revision"):
        tabletruth.train(build, path, **options)
    assert (path / "model.safetensors").stat().st_mtime_ns == written


def test_the_builds_own_style_is_saved_and_cuts_are_counted(base, caplog):
    build = tiny_models.rain_build("b", ["original"], **{"linearize.style": "kantharaj", "linearize.prefix": "c2t"})
    train = [each for each in Build(build).records("original") if each.split == "train"]
    # A token is a character here, with one more at each end.
    limit = len("June had 107 mm of rain.") + 2
    options = QUICK | {"max_input_tokens": 8, "max_target_tokens": limit}
    (note,) = tabletruth.train(build, model=base, **options)
    long = sum(len(each.summary) + 2 > limit for each in train)
    assert 0 < long < len(train) and note["results"]["train_records"] == len(train)
    assert (note["results"]["inputs_cut"], note["results"]["targets_cut"]) == (len(train), long)
    assert f"{len(train)} inputs cut at 8 tokens, and {long} targets at {limit}" in caplog.text
    plan = json.loads(Path("models/b-original/training.json").read_text())["plan"]
    assert (plan["linearize"], plan["prefix"]) == ("kantharaj", "c2t")


def test_a_cut_text_keeps_its_end_token(base):
    tokenizer = AutoTokenizer.from_pretrained(base)
    (short, long), cut = encoded(tokenizer, ["abcdef", "abcdefg"], 8)
    assert cut == 1 and short == long and long[-1] == tokenizer.eos_token_id


def test_tags_are_known_after_saving_and_after_a_second_training(trained, build):
    assert {"<row>", "</row>", "<sep>", "<"} <= set(trained["results"]["added_tokens"])
    (again,) = tabletruth.train(build, "again", model=trained["path"], linearize="ta2ts", **QUICK)
    assert again["results"]["added_tokens"] == []
    first, second = (AutoTokenizer.from_pretrained(path) for path in (trained["path"], "again"))
    assert first.get_vocab() == second.get_vocab()
    assert second.tokenize("<row> 5 <sep>") == ["▁<row>", "▁", "5", "▁<sep>"]
    assert second.decode(second(TAGGED)["input_ids"], skip_special_tokens=True) == TAGGED
    assert len(weights("again")["shared.weight"]) == len(second)


@pytest.mark.models
def test_the_real_vocabulary_gains_pieces_and_keeps_its_own():
    tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
    tokenizer.add_tokens(["[CELL]"])
    plain = "Rainfall ﬁgures [CELL] rose 1,203% in Velmora."
    before = tokenizer(plain)["input_ids"]
    assert tokenizer.unk_token_id in tokenizer(TAGGED)["input_ids"]
    model = AutoModelForSeq2SeqLM.from_pretrained(tiny_models.t5("tiny", vocab_size=32128))
    # The second round has more pieces than T5 has spare rows.
    texts = [f"{TAGGED} <5 </s>", "₹7 " + "".join(map(chr, range(ord("α"), ord("ω")))) + " {ñ}~^"]
    for text in texts:
        assert extend_vocabulary(tokenizer, model, [text])
        tokenizer.save_pretrained("saved")
        tokenizer = AutoTokenizer.from_pretrained("saved", split_special_tokens=True)
    assert tokenizer(plain)["input_ids"] == before
    assert [tokenizer.decode(tokenizer(text)["input_ids"], skip_special_tokens=True) for text in texts] == texts
    added = model.get_input_embeddings().weight[32101:]
    assert len(added.unique(dim=0)) == len(added) == len(tokenizer) - 32101 > 27


def test_new_pieces_leave_flan_t5_its_own_output_weights(build):
    before = weights(base := tiny_models.flan_t5("flan"))
    tabletruth.train(build, "out", model=base, linearize="ta2ts", learning_rate=1e-9, **QUICK)
    after = AutoModelForSeq2SeqLM.from_pretrained("out").state_dict()
    for name in ("shared.weight", "lm_head.weight"):
        assert len(after[name]) > len(before[name]) and after[name][-1].any()
        torch.testing.assert_close(after[name][: len(before[name])], before[name])


def test_a_t5_that_reads_bytes_needs_no_new_piece(build):
    model = tiny_models.t5("bytes", ByT5Tokenizer())
    (note,) = tabletruth.train(build, "out", model=model, linearize="ta2ts", **QUICK)
    assert note["results"]["added_tokens"] == [] and note["results"]["steps"] > 0


def test_each_record_is_tested_in_one_fold_whatever_its_variant(build):
    examples = Examples(Build(build))
    tested = []
    for fold in examples.folds("all"):
        splits = {each.id: each.split for each in examples.of("original", fold)}
        assert all(splits[each.id] == each.split for each in examples.of("clean", fold))
        tested += [key for key, split in splits.items() if split == "test"]
    assert sorted(tested) == sorted(f"r{number}" for number in range(40))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"variant": "cleen"}, "has no variant 'cleen'; it has original, clean, noisy"),
        ({"fold": 5}, "from 0 to 4, or all"),
        ({"variant": "noisy", "fold": 0}, "has noise in train only"),
        ({"preset": "paper"}, "should be 'laptop', 'chart-paper' or 'ta2ts-paper'"),
        ({"dtype": "float16"}, "needs a GPU"),
        ({"model": "no/such/folder"}, "is not a folder"),
        ({"model": "notes"}, "is not a T5"),
        ({"output": "notes"}, "is not a model of ours"),
    ],
)
def test_a_wrong_option_is_named_and_leaves_no_model(base, build, options, cause):
    write("notes/config.json", "{}")
    with pytest.raises(TabletruthError, match=cause):
        tabletruth.train(build, **QUICK | {"model": base} | options)
    assert not list(Path().rglob("training.json"))


def test_a_model_without_its_tokenizer_is_refused(base, build):
    shutil.copytree(base, "bare", ignore=shutil.ignore_patterns("tokenizer*"))
    config = json.loads(Path("bare/config.json").read_text())
    write("bare/config.json", json.dumps(config | {"vocab_size": 32128}))
    with pytest.raises(TabletruthError, match="lacks its tokenizer"):
        tabletruth.train(build, model="bare", **QUICK)


def test_a_loss_that_is_no_number_stops_the_run(base, build):
    model = AutoModelForSeq2SeqLM.from_pretrained(base)
    model.shared.weight.data[:] = torch.nan
    model.save_pretrained(shutil.copytree(base, "broken"))
    with pytest.raises(TabletruthError, match="no longer a number"):
        tabletruth.train(build, "out", model="broken", **QUICK)
    with pytest.raises(TabletruthError, match="did not finish"):
        tabletruth.generate(build, model="out")


def test_the_presets_hold_the_papers_settings():
    keys = ("optimizer", "learning_rate", "batch_size", "epochs", "max_input_tokens", "max_target_tokens")
    chart, ta2ts = (TrainSettings.parse({"preset": f"{name}-paper"}) for name in ("chart", "ta2ts"))
    assert [getattr(chart, key) for key in (*keys, "weight_decay")] == ["adamw", 3e-4, 2, 6, 1024, 512, 0.01]
    assert [getattr(ta2ts, key) for key in keys[:4]] == ["adafactor", 1e-3, 4, 30]
    assert TrainSettings.parse({"preset": "ta2ts-paper", "learning_rate": 2e-5}).learning_rate == 2e-5


@pytest.mark.parametrize(("has_bfloat16", "expected"), [(True, "bfloat16"), (False, "float32")])
def test_float16_is_never_chosen_for_a_t5(monkeypatch, has_bfloat16, expected):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: has_bfloat16)
    assert (safe_dtype("auto", "cuda:0"), safe_dtype("auto", "cpu")) == (expected, "float32")
