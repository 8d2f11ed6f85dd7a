"""The published corpora, where they are at hand."""

from collections import Counter

import pytest
from datasets import load_dataset, load_from_disk

from tabletruth import build, convert
from tabletruth.core.identity import table_key
from tabletruth.core.text import fold


def built(recipe, path, **settings):
    manifest = build(recipe, "out", input=path, variants="original", settings=settings)
    splits = load_from_disk("out/original")
    assert load_dataset("out", "original", cache_dir="hf").num_rows == splits.num_rows
    records = convert("out")
    assert len({(table_key(each), each.split) for each in records}) == len(set(map(table_key, records)))
    return {step["step"]: step for step in manifest["steps"]}, records


def test_c2t_big_gives_the_papers_inputs_in_the_papers_split(corpus):
    charts = {each.input: each for each in convert(corpus("c2t-big"))}
    released = convert(corpus("c2t-released"), config="c2t_big")
    assert sum(fold(each.input) in charts for each in released) == len(released) == 10444
    recovered = [each for each in released if each.rows]
    assert len(recovered) > 10350
    for each in recovered:
        assert each.rows == [[cell.replace("\xa0", " ") for cell in row] for row in charts[fold(each.input)].rows]

    steps, records = built("c2t-big", corpus("c2t-big"))
    assert steps["read"]["out"] == 34813
    assert steps["filter"]["rejected"] < 10
    papers = {fold(each.input): each.split for each in released}
    assert all(each.split == papers.get(each.input, "train") for each in records)


def test_c2t_small(corpus):
    steps, records = built("c2t-small", corpus("c2t-small"))
    assert steps["read"]["out"] == 8305
    assert Counter(each.split for each in records)["test"] == 1224


def test_c2t_small_finds_its_charts_in_obeids_split(corpus, tmp_path):
    (tmp_path / "dataset").symlink_to(corpus("c2t-small"))
    (tmp_path / "data").symlink_to(corpus("layouts") / "chart2text_obeid" / "data")
    assert Counter(each.split for each in convert(tmp_path)) == {None: 8205, "validation": 50, "test": 50}


def test_ta2ts(corpus, shared):
    tables = {each.id: each for each in convert(corpus("ta2ts"))}
    assert Counter(each.domain for each in tables.values()) == {"finance": 3442, "weather": 1032, "sports": 942}
    assert sum(each.has_text for each in tables.values()) == 2822
    for labelled in convert(shared / "labelled" / "ta2ts.jsonl"):
        ours = tables[labelled.id]
        assert (ours.title, ours.header, ours.rows) == (labelled.title, labelled.header, labelled.rows)

    steps, records = built("ta2ts", corpus("ta2ts"))
    assert steps["filter"]["reasons"]["too_few_rows"] == 15
    assert not [each.id for each in records if "Â°" in each.summary]


@pytest.mark.parametrize(
    ("path", "count", "with_tables"),
    [
        ("chart2text_obeid", 60, 60),
        ("chart2text_obeid/data", 100, 100),
        ("chart_to_text/statista_dataset", 60, 60),
        ("chart_to_text/pew_dataset", 50, 0),
        ("chart_to_text/pew_linearized", 50, 0),
        ("totto", 8, 8),
        ("vistext", 10, 10),
        ("autochart/model_card_input.txt", 1, 1),
    ],
)
def test_other_layouts(corpus, path, count, with_tables):
    records = convert(corpus("layouts") / path)
    assert (len(records), sum(bool(each.rows) for each in records)) == (count, with_tables)
