from pathlib import Path

import pandas as pd
import pytest
from datasets import Dataset, DatasetDict
from helpers import RAIN, record, write_lines

import tabletruth
from tabletruth import TabletruthError, convert

EXPECTED = convert([RAIN])[0]


def test_results_come_back_in_the_container_that_they_came_in():
    assert convert(iter([record(id="")]))[0].to_dict() == EXPECTED
    assert convert(Dataset.from_list([RAIN])).to_list() == [EXPECTED]
    frame = convert(pd.DataFrame([RAIN], index=["a"]))
    assert frame.to_dict("index") == {"a": EXPECTED}
    assert convert(DatasetDict(dev=Dataset.from_list([RAIN])))["validation"][0] == EXPECTED | {"split": "validation"}
    assert convert([]) == []


def test_a_view_of_a_dataset_and_a_frame_of_arrays_read_as_their_rows():
    dataset = convert(Dataset.from_list([RAIN | {"id": "a", "n": 1}, RAIN | {"id": "b", "n": None}]))
    assert convert(dataset.select([1])).to_list() == [dataset[1]]
    assert convert(dataset.to_pandas()).to_dict("records") == dataset.to_list()


def test_a_data_sets_own_splits_overrule_an_old_split_column():
    resplit = convert(Dataset.from_list([RAIN | {"split": "train"}] * 4)).train_test_split(1, seed=0)
    assert convert(resplit).num_rows == {"train": 3, "test": 1}
    resplit.save_to_disk("saved")
    assert [each.split for each in convert("saved")] == ["train", "train", "train", "test"]


def test_filter_keeps_a_frames_kind_and_the_callers_data():
    frame = pd.DataFrame([RAIN, RAIN | {"rows": []}])
    assert len(tabletruth.filter(frame)) == 1
    assert list(frame.columns) == list(RAIN)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: convert("in/a.jsonl", "in/a.jsonl"), "overwrite the input"),
        (lambda: convert("in", "in/b.jsonl"), "inside the input folder"),
        (lambda: convert("in", "out.txt"), "extension"),
        (lambda: convert("in/b.jsonl"), "no such file"),
        (lambda: convert("in", linearize="pears"), "'pairs'"),
        (lambda: convert("in", summary_column="text"), "no column 'text'"),
        (lambda: convert([RAIN | {"summary": "\ud83d"}]), "surrogate"),
        (lambda: convert(RAIN), "put it in a list"),
        (lambda: tabletruth.filter("in", "out.jsonl", rejects="out.jsonl"), "other output"),
        (lambda: tabletruth.clean("in", treshold=0.5), "did you mean 'threshold'"),
    ],
)
def test_mistakes_are_named_and_write_nothing(call, cause):
    before = write_lines("in/a.jsonl", [RAIN]).read_bytes()
    with pytest.raises(TabletruthError, match=cause):
        call()
    assert [path.read_bytes() for path in Path().rglob("*.*")] == [before]
