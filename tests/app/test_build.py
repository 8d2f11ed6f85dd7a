import hashlib
import json
from dataclasses import replace
from pathlib import Path

import pytest
from datasets import load_dataset, load_from_disk
from helpers import RAIN, numbered, read_lines, record, run, write, write_lines

from tabletruth import TabletruthError, build, convert
from tabletruth.builders.output.folder import file_hashes
from tabletruth.core.settings import shipped_files
from tabletruth.recipe import Recipe, load_recipe


def rows(variant, folder="out"):
    """A variant's rows by id, which both ways of loading must agree on."""
    from_disk, by_card = load_from_disk(f"{folder}/{variant}"), load_dataset(folder, variant, cache_dir="hf")
    assert {name: part.to_list() for name, part in from_disk.items()} == {
        name: part.to_list() for name, part in by_card.items()
    }
    assert all(row["split"] == name for name, part in from_disk.items() for row in part)
    return {row["id"]: row for part in from_disk.values() for row in part}


def test_counts_in_equal_counts_out():
    odd = [RAIN | {"id": "bare", "summary": ""}, RAIN | {"id": "empty", "rows": []}, numbered(1)[0]]
    path = write_lines("my data/in.jsonl", [*numbered(40), *odd])
    path.write_text(path.read_text() + "{broken\n")
    manifest = build(path.resolve(), "out", variants="original")
    rejects = [row for file in Path("out/rejected").iterdir() for row in read_lines(file)]
    assert sorted((row["step"], row["reason"]) for row in rejects) == [
        ("filter", "duplicate"),
        ("filter", "no_text"),
        ("filter", "too_few_rows"),
        ("read", "unreadable"),
    ]
    assert len(rows("original")) == 40 == manifest["steps"][-1]["out"] == manifest["steps"][0]["in"] - len(rejects)
    assert manifest["inputs"][0]["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert manifest == json.loads(Path("out/manifest.json").read_text())
    assert "my data" not in json.dumps(manifest) + Path("out/README.md").read_text()


def test_the_same_input_gives_the_same_files_and_a_rebuild_is_not_served_stale():
    write_lines("in.jsonl", numbered(30))
    for folder in ("out", "again"):
        build("in.jsonl", folder, variants="original")
    assert file_hashes(Path("out")) == file_hashes(Path("again"))
    assert rows("original")["r0"]["summary"] == RAIN["summary"]
    build(write_lines("in.jsonl", numbered(30, summary="July was the colder month.")), "out", variants="original")
    assert rows("original")["r0"]["summary"] == "July was the colder month."


def test_one_schema_fits_unlike_splits_and_empty_ones_are_left_out():
    test = record(split="test", highlights=[[0, 1]], sentences=[RAIN["summary"]], context={"a": "b"}, extra={"n": [1]})
    manifest = build([*numbered(3, split="train"), test], "out", variants="original")
    assert manifest["variants"]["original"]["splits"] == {"train": 3, "test": 1}
    found = rows("original")
    assert (found["r"]["context"], found["r"]["extra"], found["r0"]["highlights"]) == ({"a": "b"}, {"n": [1]}, [])
    assert convert("out")[-1] == convert("out/original/test")[0] == convert([test])[0]


def test_a_recipe_with_two_inputs_keeps_their_equal_tables_together():
    write_lines("project/a.jsonl", numbered(60))
    copies = [replace(each, id=f"b{each.id}", header=["When", "mm"], summary="Other.") for each in numbered(60)]
    write_lines("project/b.jsonl", copies)
    recipe = (
        'variants = ["original"]\ninput = ["a.jsonl", {path = "b.jsonl", licence = "MIT"}]\n[linearize]\nprefix = "c2t"'
    )
    manifest = build(write("project/mine.toml", "\ufeff" + recipe), "out")
    found = rows("original")
    assert all(found[f"r{n}"]["split"] == found[f"br{n}"]["split"] for n in range(60))
    assert found["r0"]["input"].startswith("C2T: Rainfall")
    assert [source["licence"] for source in manifest["sources"]] == [None, "MIT"]
    assert Recipe.parse(manifest["recipe"]).public() == manifest["recipe"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[filter]\nmin_row = 2", "r.toml: unknown key 'filter.min_row'; did you mean 'min_rows'"),
        ("[[input]]\nfromat = 'x'", "did you mean 'format'"),
        ("[cleen]", "did you mean 'clean'"),
        ("[filter]\nmax_empty = 50", "filter.max_empty: should be less than or equal to 1, not 50"),
        ("variants = ['dirty']", "'original', 'clean' or 'noisy'"),
        ("filter = 5", "filter"),
        ("input = 5", "input"),
        ("[split", "not a TOML file"),
        ("", "--input PATH"),
    ],
)
def test_a_bad_recipe_is_named(text, cause):
    with pytest.raises(TabletruthError, match=cause):
        build(write("r.toml", text), "out")
    assert not Path("out").exists()


def test_the_shipped_recipes():
    recipes = {name: load_recipe(path, [], {}) for name, path in shipped_files("recipes").items()}
    assert recipes.keys() == {
        "autochart-noisy",
        "autochart-style",
        "c2t-big",
        "c2t-small",
        "demo",
        "ta2ts",
        "open-genres",
        "ta2ts-sources",
    }
    assert recipes["autochart-noisy"].sample.size == 10593
    assert recipes["demo"].noise.splits == ("train",)


def test_users_text_stays_text_in_the_card():
    build(numbered(5), "out", variants="original", licence="<b>|[x](y)", settings={"name": "a\n---\n<i>"})
    body = Path("out/README.md").read_text().split("\n---\n\n", 1)[1]
    assert r"\<b\>\|\[x\](y)" in body
    assert "<i>" not in body
    assert len(rows("original")) == 5


@pytest.mark.models
def test_all_three_variants_with_the_real_models():
    mixed = "July had more rain than June. It never rains in Velmora."
    records = [
        record(id="mixed", split="train", summary=mixed),
        record(id="false", split="train", summary="It never rains in Velmora.", rows=[["May", "900"], ["June", "800"]]),
        record(id="held", split="test", summary="Rainfall in May was 7 mm.", rows=[["May", "7"], ["June", "8"]]),
    ]
    result = run("build", write_lines("in.jsonl", records), "-o", "out", "--linearize", "obeid", "--json")
    assert result.returncode == 0, result.stderr
    original, clean, noisy = rows("original"), rows("clean"), rows("noisy")
    assert {name: row["summary"] for name, row in clean.items()} == {
        "mixed": "July had more rain than June.",
        "held": "Rainfall in May was 7 mm.",
    }
    (emptied,) = read_lines("out/rejected/clean.jsonl")
    assert (emptied["id"], emptied["reason"], len(emptied["verdicts"])) == ("false", "emptied", 1)
    assert {name: len(row["noise"]) for name, row in noisy.items()} == {"mixed": 1, "false": 1, "held": 0}
    assert original["mixed"]["references"] == clean["mixed"]["references"] == noisy["mixed"]["references"] == [mixed]
    manifest = json.loads(result.stdout)
    assert [len(model["revision"]) for model in manifest["models"].values()] == [40, 40]
    assert (manifest["hidden_evidence"]["sentences"], manifest["hidden_evidence"]["hidden_by_style"]) == (2, 1)


@pytest.mark.models
def test_autochart_noisy_samples_and_touches_every_split():
    lines = [
        f"Trade  bar_chart Year-Trade(In,Out) x-y1-y2 values 2000 {n} 2 , 2001 3 4\tTrade fell in 2001."
        for n in range(1, 60)
    ]
    write("in/train_autochart.csv", "\n".join(["Data\tSummaries", *lines]))
    manifest = build("autochart-noisy", "out", input="in", settings={"sample.size": 40})
    assert list(manifest["variants"]) == ["original", "noisy"]
    found = rows("noisy").values()
    assert (len(found), {row["split"] for row in found}) == (40, {"train", "validation", "test"})
    assert all(row["noise"] and row["input"].startswith("Trade  bar_chart") for row in found)
