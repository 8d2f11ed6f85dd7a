"""The benchmarks' inputs, all drawn from one chart corpus."""

import json
import random
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tabletruth
from tabletruth.core.sentences import split_sentences


class Inputs:
    def __init__(self, charts: Path, folder: Path, seed: int) -> None:
        if charts.is_file():
            with tarfile.open(charts) as archive:
                archive.extractall(folder / "charts", filter="data")
            (charts,) = (folder / "charts").iterdir()
        self.charts, self.folder = charts.resolve(), folder
        fields = ("id", "title", "header", "rows", "summary")
        self._rows = [{name: getattr(each, name) for name in fields} for each in tabletruth.convert(charts)]
        random.Random(seed).shuffle(self._rows)
        self.size = len(self._rows)

    def sample(self, size: int) -> Path:
        return self._written(f"sample-{size}", self._rows[:size])

    def sentences(self, size: int) -> int:
        return sum(len(split_sentences(row["summary"])) for row in self._rows[:size])

    def changed(self, size: int, turn: int) -> Path:
        """The sample with every hundredth record replaced, by others at each turn."""
        others = iter(self._rows[size * turn :])
        rows = [row if at % 100 else next(others) for at, row in enumerate(self._rows[:size])]
        return self._written(f"changed-{size}-{turn}", rows)

    def multiplied(self, times: int) -> Path:
        """Each copy gets one more digit in its last cell, so that it is no duplicate."""
        rows = (
            row | {"id": f"{row['id']}/{copy}", "rows": [*row["rows"][:-1], [*last[:-1], f"{last[-1]}{copy}"]]}
            for copy in range(times)
            for row in self._rows
            for last in row["rows"][-1:]
        )
        return self._written(f"times-{times}", rows)

    def predictions(self, size: int) -> Path:
        """The next record's summary stands in for a model's text."""
        pairs = zip(self._rows[:size], self._rows[1:], strict=False)
        return self._written(f"predictions-{size}", (row | {"prediction": other["summary"]} for row, other in pairs))

    def page(self, rows: int) -> Path:
        header = "".join(f"<th>Column {number}</th>" for number in range(10))
        body = "".join(f"<tr><td>Town {number}</td>{f'<td>{number * 7:,}</td>' * 9}</tr>" for number in range(rows))
        path = self.folder / f"page-{rows}.html"
        path.write_text(f"<table><tr>{header}</tr>{body}</table>", encoding="utf-8")
        return path

    def _written(self, name: str, rows: Iterable[dict[str, Any]]) -> Path:
        path = self.folder / name / "records.jsonl"
        if not path.exists():
            path.parent.mkdir()
            with path.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(row) + "\n" for row in rows)
        return path
