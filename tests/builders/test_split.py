import json
from collections import Counter
from dataclasses import replace

import pytest
from helpers import numbered, record, write
from hypothesis import given
from hypothesis import strategies as st

from tabletruth import TabletruthError
from tabletruth.builders.keys import Keys
from tabletruth.builders.sample import Sample, SampleSettings
from tabletruth.builders.split import Split, SplitSettings


def splits(records, **settings):
    """Each id's split, or the reason that it was set aside."""
    step = Split(parsed := SplitSettings.parse(settings))
    step.mark_given(all_keys := list(map(parsed.keys_of, records)))
    step(all_keys)
    return {keys.id: keys.set_aside.reason if keys.set_aside else keys.split for keys in all_keys}


@pytest.mark.parametrize("ratios", [(70, 15, 15), (0.8, 0.1, 0.1), (9, 0, 1)])
def test_ratios_are_met_roughly(ratios):
    counts = Counter(splits(numbered(4000), ratios=ratios).values())
    shares = [counts[name] / 4000 for name in ("train", "validation", "test")]
    assert shares == pytest.approx([ratio / sum(ratios) for ratio in ratios], abs=0.02)


def test_the_seed_moves_records_and_nothing_else_does():
    before = splits(numbered(300))
    assert before.items() <= splits(numbered(600)[::-1]).items()
    assert before != splits(numbered(300), seed=1)


@pytest.mark.parametrize("field", ["context", "extra"])
def test_a_company_keeps_one_split_as_it_gains_tables(field):
    def companies(count):
        return [replace(each, **{field: {"CompanyName": f"C{n % 40}"}}) for n, each in enumerate(numbered(count))]

    before, after = splits(companies(40)), splits(companies(400))
    assert all(after[f"r{n}"] == before[f"r{n % 40}"] for n in range(400))
    assert len(set(after.values())) == 3
    assert splits(companies(400), group_by=[]) == splits(numbered(400))


@pytest.mark.parametrize("settings", [{}, {"method": "kfold"}, {"group_by": "shop"}])
@given(st.lists(st.tuples(st.integers(0, 15), st.integers(0, 15)), min_size=1, max_size=25))
def test_neither_a_table_nor_a_group_straddles(settings, pairs):
    key = settings.get("group_by", "team")
    records = [
        record(id=str(n), title=f"T{n}", header=[f"H{n}", "b"], rows=[["a", str(table)]], context={key: f"G{group}"})
        for n, (table, group) in enumerate(pairs)
    ]
    found = list(splits(records, **settings).values())
    for side in (0, 1):
        assert len({(pair[side], split) for pair, split in zip(pairs, found, strict=True)}) == len(
            {pair[side] for pair in pairs}
        )


def test_in_a_given_split_the_held_out_copy_stays():
    records = [record(id=split, split=split, summary=split) for split in ("train", "validation", "test")]
    assert splits([*records, *numbered(1, split="train")]) == {
        "train": "leak",
        "validation": "leak",
        "test": "test",
        "r0": "train",
    }


def test_an_incomplete_split_is_remade_unless_asked_for():
    records = numbered(50, split="test") + numbered(200, start=50)
    assert splits(records) == splits(numbered(250))
    kept = splits(records, method="given")
    assert {name for name, split in kept.items() if split == "test"} == {f"r{n}" for n in range(50)}
    assert set(kept.values()) == {"train", "validation", "test"}


def test_id_lists():
    path = write("ids.json", json.dumps({"val": ["r0"], "test": ["r1", "absent"]}))
    assert splits(numbered(3, split="test"), method="ids", ids=str(path)) == {
        "r0": "validation",
        "r1": "test",
        "r2": "train",
    }
    with pytest.raises(TabletruthError, match="none of the input's ids"):
        splits(numbered(3, start=5), method="ids", ids=str(path))


def test_each_record_is_tested_in_exactly_one_fold():
    folds = [splits(numbered(1000), method="kfold", fold=fold, ratios="80/10/10") for fold in range(5)]
    assert all([fold[name] for fold in folds].count("test") == 1 for name in folds[0])
    for fold in folds:
        assert Counter(fold.values()) == pytest.approx({"train": 700, "validation": 100, "test": 200}, abs=45)


def test_by_date():
    days = ["2023", "2024-01-01 to 2024-01-05", "2024/6/1", "01/02/2024"]
    records = [replace(each, context={"date": day}) for each, day in zip(numbered(4), days, strict=True)]
    records.append(replace(records[2], id="earlier copy", context={"date": "2020-01-01"}))
    found = splits(records, method="date", validation_from="2024-01-01", test_from="2024-06-01")
    assert list(found.values()) == ["train", "validation", "test", "no_date", "test"]


@pytest.mark.parametrize(
    ("split", "settings", "cause"),
    [
        ("test-hard", {"method": "given"}, "named 'test-hard'"),
        ("../up", {"method": "given"}, "cannot load"),
        (None, {"method": "given"}, "no record a split"),
        (None, {"group_by": "compny"}, "no record has compny"),
        (None, {"fold": 2}, "method = 'kfold'"),
        (None, {"method": "ratios", "test_from": "2024-01-01"}, "method = 'date'"),
        (None, {"method": "kfold", "ratios": "10/90/0"}, "nothing to train on"),
        (None, {"ratios": [0, 0, 0]}, "three shares"),
    ],
)
def test_what_cannot_work_is_refused(split, settings, cause):
    with pytest.raises(TabletruthError, match=cause):
        splits(numbered(3, split=split), **settings)


def test_a_sample_is_exact_seeded_and_blind_to_order():
    def sampled(records, seed):
        Sample(SampleSettings(size=20, seed=seed))(all_keys := list(map(Keys.of, records)))
        return {keys.id for keys in all_keys if not keys.set_aside}

    assert len(sampled(numbered(100), 0)) == 20
    assert sampled(numbered(100), 0) == sampled(numbered(100)[::-1], 0) != sampled(numbered(100), 1)
