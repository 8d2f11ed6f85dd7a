"""A build that grows."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from datasets import load_dataset, load_from_disk
from helpers import numbered, read_lines, record, run, write_lines

import tabletruth
from tabletruth import TabletruthError
from tabletruth.cleaning.cleaner import Clean

OPTIONS = {"variants": "original,clean", "method": "rules"}


def rows(variant, folder="out"):
    return {row["id"]: row for split in load_from_disk(f"{folder}/{variant}").values() for row in split}


def test_old_records_stay_and_only_new_ones_reach_the_cleaner(monkeypatch):
    tabletruth.build(numbered(30, extra={"mine": 1}), "out", settings={"linearize.style": "markdown"}, **OPTIONS)
    before = {variant: rows(variant) for variant in ("original", "clean")}
    seen, clean = [], Clean.__call__
    monkeypatch.setattr(Clean, "__call__", lambda self, records: seen.extend(records) or clean(self, records))
    again = [replace(each, id=f"again-{each.id}", summary="Other words.") for each in numbered(10, 20)]
    manifest = tabletruth.build(again + numbered(10, 30), extend="out", settings={"split.seed": 9})
    assert [each.id for each in seen] == [f"r{number}" for number in range(30, 40)]
    for variant, old in before.items():
        assert old.items() <= rows(variant).items()
    assert len(rows("original")) == sum(map(len, load_dataset("out", "original").values())) == 40
    assert "| Month | Rain |" in rows("original")["r35"]["input"]
    assert [row["reason"] for row in read_lines("out/rejected/extend.jsonl")] == ["already_built"] * 10
    assert manifest["earlier"][0]["steps"][0]["in"] == 30


def test_a_new_table_joins_its_companys_split_and_takes_no_old_id():
    def companies(start):
        return [
            replace(each, id=f"c{at}", context={"company": f"Mill {at}"}) for at, each in enumerate(numbered(30, start))
        ]

    tabletruth.build(companies(0), "out", variants="original")
    tabletruth.build(companies(100), extend="out", settings={"split.seed": 9})
    found = rows("original")
    assert len({row["split"] for row in found.values()}) == 3
    for at in range(30):
        assert found[f"c{at}#2"]["split"] == found[f"c{at}"]["split"] and found[f"c{at}"]["rows"][0][1] == str(at + 1)


def test_nothing_new_changes_no_row_and_keeps_the_earlier_rejects():
    write_lines("in.jsonl", [*numbered(20), record(id="bare", summary="", rows=[["May", "1"], ["June", "2"]])])
    first = tabletruth.build("in.jsonl", "out", **OPTIONS)
    write_lines("in.jsonl", numbered(20))
    assert run("build", "in.jsonl", "--extend", "out", "-o", "next").returncode == 0
    assert json.loads(Path("next/manifest.json").read_text())["variants"] == first["variants"]
    assert read_lines("next/rejected/filter.jsonl") == read_lines("out/rejected/filter.jsonl")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"settings": {"linearize.style": "obeid"}}, r"made with linearize\.style = None"),
        ({"variants": "original"}, "has the variants original,clean"),
        ({"extend": "missing"}, "is not a tabletruth build"),
    ],
)
def test_an_extension_of_another_kind_is_refused(options, cause):
    tabletruth.build(numbered(20), "out", **OPTIONS)
    with pytest.raises(TabletruthError, match=cause):
        tabletruth.build(numbered(5, 20), **{"extend": "out"} | options)
    assert len(rows("original")) == 20


def test_a_damaged_build_is_not_extended():
    tabletruth.build(numbered(20), "out", **OPTIONS)
    next(Path("out/clean").rglob("*.arrow")).unlink()
    with pytest.raises(TabletruthError, match="is missing or not as it was built"):
        tabletruth.build(numbered(5, 20), extend="out")


def test_another_entitys_equal_table_is_added_to_its_twins_split():
    tabletruth.build(numbered(20), "out", variants="original")
    twins = [replace(each, id=f"t{each.id}", title="Rain in Ombria", summary="July led.") for each in numbered(20)]
    tabletruth.build(twins, extend="out", settings={"split.seed": 9})
    found = rows("original")
    assert all(found[f"tr{number}"]["split"] == found[f"r{number}"]["split"] for number in range(20))
