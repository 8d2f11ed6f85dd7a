"""Rebuilds data/splits/: the ids of the charts in the hallucination paper's released validation and test files.

python scripts/paper_splits.py C2T_SMALL C2T_BIG RELEASED
"""

import json
import sys
from pathlib import Path

import tabletruth
from tabletruth.core.text import fold

SPLITS_FOLDER = Path(__file__).parents[1] / "data" / "splits"


def paper_split(corpus: str, charts: str, released: Path) -> dict[str, list[str]]:
    by_input: dict[str, list[tabletruth.Record]] = {}
    by_summary: dict[str, list[tabletruth.Record]] = {}
    for record in tabletruth.convert(charts, name=corpus):
        by_input.setdefault(record.input, []).append(record)
        by_summary.setdefault(fold(record.summary), []).append(record)
    split: dict[str, list[str]] = {}
    taken: set[str] = set()
    for name, prefix in (("test", "test"), ("validation", "val")):
        for row in tabletruth.convert(released / f"{prefix}_{corpus.replace('-', '_')}.csv"):
            # The authors' reader wrote `nan` for empty cells, so a chart that has some is found by its text.
            charts_found = by_input.get(fold(row.input)) or by_summary[fold(row.summary)]
            chart = next(record for record in charts_found if record.id not in taken)
            taken.add(chart.id)
            split.setdefault(name, []).append(chart.id)
    return {name: sorted(ids) for name, ids in split.items()}


if __name__ == "__main__":
    small, big, released = sys.argv[1:]
    for corpus, charts in (("c2t-small", small), ("c2t-big", big)):
        lists = paper_split(corpus, charts, Path(released))
        (SPLITS_FOLDER / f"{corpus}-paper.json").write_text(json.dumps(lists, separators=(",", ":")) + "\n")
        print(corpus, {name: len(ids) for name, ids in lists.items()})
