"""`generate`, by beam search and by prompting."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import tiny_models
from datasets import Dataset, load_from_disk
from helpers import RAIN, numbered, record
from loopback import Reply
from tiny_models import QUICK
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import tabletruth
from tabletruth import TabletruthError
from tabletruth.builders.output.build import Build
from tabletruth.experiments.examples import Examples
from tabletruth.experiments.generation import BeamSearch

pytestmark = pytest.mark.usefixtures("frozen_heap")

SHORT = {"max_target_tokens": 8, "device": "cpu"}


def ids(rows):
    return sorted(row["id"] for row in rows)


def test_batched_search_gives_the_texts_of_plain_generate():
    path = tiny_models.t5("wild", initializer_factor=3.0)
    records = [record(id=title, title=title) for title in ("Rain", "Zzz 999", "A long title about the rain in Velmora")]
    rows = tabletruth.generate(records, model=path, max_target_tokens=12, device="cpu")
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(path), AutoTokenizer.from_pretrained(path)

    def plain(beams):
        inputs = (tokenizer(row["input"], return_tensors="pt") for row in rows)
        outputs = (model.generate(**each, num_beams=beams, max_new_tokens=12)[0] for each in inputs)
        return [tokenizer.decode(each, skip_special_tokens=True).strip() for each in outputs]

    texts = [row["prediction"] for row in rows]
    assert texts == plain(4) != plain(1) and len(set(texts)) == 3


def test_the_test_split_is_read_as_in_training_and_searched_once(build, trained, monkeypatch, caplog):
    rows = tabletruth.generate(build, model=trained["path"], **SHORT)
    assert ids(rows) == ids(load_from_disk(build / "original")["test"])
    assert all(row["input"].startswith(f"Summarize the table about {RAIN['title']}: [TABLE] <row>") for row in rows)
    assert "was trained on" not in caplog.text and "unknown" not in caplog.text
    with monkeypatch.context() as patch:
        patch.setattr(BeamSearch, "_searched", None)
        assert tabletruth.generate(build, model=trained["path"], **SHORT) == rows
    (row,) = tabletruth.generate([RAIN], model=trained["path"], linearize="pairs", max_input_tokens=9, **SHORT)
    assert "x-y labels" in row["input"] and "1 input cut at 9 tokens" in caplog.text


def test_tags_that_a_model_never_learnt_are_named(base, caplog):
    tabletruth.generate([RAIN], model=base, linearize="ta2ts", **SHORT)
    assert "1 input had characters" in caplog.text


def test_tables_that_the_model_was_trained_on_are_named(build, trained, caplog):
    rebuilt = tiny_models.rain_build("rebuilt", ["original"], **{"split.seed": 1})
    rows = tabletruth.generate(rebuilt, model=trained["path"], **SHORT)
    seen = set(ids(rows)) & set(ids(load_from_disk(build / "clean")["train"]))
    assert seen and f"was trained on the tables of {len(seen)} record" in caplog.text


def test_each_fold_predicts_the_records_that_it_held_out(base, caplog):
    build = tiny_models.rain_build("b", ["original", "clean"], **{"split.method": "kfold", "split.folds": 3})
    notes = tabletruth.train(build, model=base, fold="all", **QUICK)
    assert [Path(note["path"]).as_posix() for note in notes] == [f"models/b-clean-folds/fold-{at}" for at in range(3)]
    rows = tabletruth.generate(build, model="models/b-clean-folds", **SHORT)
    assert ids(rows) == sorted(f"r{number}" for number in range(40)) and "was trained on" not in caplog.text
    held_out = [each.id for each in Examples(Build(build)).of("original", 1) if each.split == "test"]
    second = tabletruth.generate(build, model=notes[1]["path"], **SHORT)
    assert second == [row for row in rows if row["id"] in held_out] == [row for row in rows if row["fold"] == 1]
    for data, split in (([RAIN], None), (build, "all")):
        with pytest.raises(TabletruthError, match="a model for each fold"):
            tabletruth.generate(data, model="models/b-clean-folds", split=split)
    shutil.rmtree(notes[2]["path"])
    tabletruth.generate(build, model="models/b-clean-folds", **SHORT)
    assert "only 2 of 3 folds" in caplog.text


@pytest.mark.parametrize("suffix", ["jsonl", "json", "parquet", "arrow", "csv"])
def test_every_file_type_carries_the_prediction_to_score(base, monkeypatch, suffix):
    monkeypatch.setattr(BeamSearch, "texts", lambda self, inputs: ["=June was dry, at 5.", ""])
    tabletruth.generate(numbered(2, extra={"note": "x"}), f"out.{suffix}", model=base)
    assert [each.extra for each in tabletruth.convert(f"out.{suffix}")] == [
        {"note": "x", "prediction": text} for text in ("=June was dry, at 5.", "")
    ]
    assert tabletruth.score(f"out.{suffix}", metrics="length")["systems"]["out"]["words"]["value"] == 2.5


def test_every_container_carries_the_prediction(base, build, monkeypatch):
    monkeypatch.setattr(BeamSearch, "texts", lambda self, inputs: ["Wet."] * len(inputs))
    frame = tabletruth.generate(pd.DataFrame([RAIN], index=["mine"]), model=base)
    dataset = tabletruth.generate(Dataset.from_list([RAIN]), model=base)
    splits = tabletruth.generate(load_from_disk(build / "clean"), model=base, split="dev")
    assert list(splits) == ["validation"]
    assert (
        frame.loc["mine", "prediction"] == dataset[0]["prediction"] == splits["validation"][0]["prediction"] == "Wet."
    )
    scores = tabletruth.score({"frame": frame, "dataset": dataset}, metrics="length")["systems"]
    assert scores["dataset"]["words"]["difference"]["value"] == 0


def test_a_prompt_shows_no_held_out_text_and_its_reply_is_not_cleaned(build, site):
    site.pages["/v1/chat/completions*"] = Reply({"choices": [{"message": {"content": "June had 1 mm of snow."}}]})
    rows = tabletruth.generate(build, writer="llm", model="m", endpoint=f"{site.url}/v1", shots=7)
    splits = load_from_disk(build / "original")
    assert [row["prediction"] for row in rows] == ["June had 1 mm of snow."] * len(splits["test"])
    assert [row["summary"] for row in rows] == list(splits["test"]["summary"])
    prompts = [json.loads(seen.path.partition(" ")[2])["messages"] for seen in site.seen]
    shown = [each["content"] for prompt in prompts for each in prompt if each["role"] == "assistant"]
    assert len(shown) == 7 * len(rows) and set(shown) <= set(splits["train"]["summary"])
    assert not any(text in str(prompts) for name in ("validation", "test") for text in splits[name]["summary"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"split": "tset"}, "give --split one of train, validation, test, all"),
        ({"shots": 3}, "--shots is for prompting"),
        ({"writer": "llm", "beams": 2}, "--beams is for beam search"),
        ({"model": None}, "give --model"),
    ],
)
def test_a_wrong_option_is_named(base, build, options, cause):
    with pytest.raises(TabletruthError, match=cause):
        tabletruth.generate(build, **{"model": base} | options)
