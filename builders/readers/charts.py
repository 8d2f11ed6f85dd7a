"""Chart2Text and Chart-to-Text folders: a data, a title and a caption file for each chart."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tabletruth.builders.readers.delimited import parse_delimited
from tabletruth.builders.readers.obeid import obeid_examples, obeid_files
from tabletruth.builders.readers.reading import Item, Reading, natural_order, split_in_name
from tabletruth.builders.readers.sheets import Sheet, find_table
from tabletruth.core.errors import InputError, RecordError
from tabletruth.core.limits import check_record
from tabletruth.core.record import Record, Source
from tabletruth.core.text import fold, words

# Each part's folder, and its prefix in the split lists.
_PARTS = {"": "two_col", "multiColumn": "multi_col"}
# Without one of these, a folder in this layout is a user's own, and not Statista's or Pew's.
_MARKS_OF_THE_CORPORA = ("multiColumn", "captions_old", "dataset_split", "metadata.csv")


def is_chart_folder(folder: Path) -> bool:
    return any(
        (folder / part / "data").is_dir() and any((folder / part / text).is_dir() for text in ("captions", "titles"))
        for part in _PARTS
    )


def read_charts(root: Path, reading: Reading) -> Iterator[Item]:
    whole = Path(os.path.abspath(root))
    name = reading.settings.name or (whole.parent if whole.name == "dataset" else whole).name
    is_published = any((root / mark).exists() for mark in _MARKS_OF_THE_CORPORA) or name in {"c2t-small", "c2t-big"}
    listed_splits = _listed_splits(root, reading)
    splits_by_text = {
        _text_key(example.title, example.summary): example.split
        for path in (obeid_files(whole.parent / "data") if whole.name == "dataset" else [])
        for example in obeid_examples(path, reading)
    }
    for folder, prefix in _PARTS.items():
        part = _Part(root / folder, reading, is_published)
        for number in part.numbers():
            try:
                record = part.record(number)
                check_record(record)
                record.id = "/".join(filter(None, [name, folder, number]))
                record.split = listed_splits.get(f"{prefix}-{number}")
                if splits_by_text:
                    record.split = splits_by_text.get(_text_key(*part.tokenised_texts(number)))
                yield record
            except InputError as error:
                yield reading.unreadable(
                    reading.place(root / folder / "data" / part.files["data"].get(number, number)), error
                )


@dataclass
class _Part:
    """The two-column or the multi-column charts."""

    folder: Path
    reading: Reading
    is_published: bool

    def __post_init__(self) -> None:
        kinds = ("data", "titles", "captions", "titles_old", "captions_old")
        self.files = {kind: _files_by_stem(self.folder / kind) for kind in kinds}
        self._metadata = _metadata(self.folder / "metadata.csv", self.reading)
        self._original = self.reading.settings.text == "original"
        # Pew has the text found in each chart's picture in place of a table, and was never tokenised.
        self._is_pew = any(name.endswith(".txt") for name in self.files["data"].values())
        self._source = Source(("Pew Research Center" if self._is_pew else "Statista") if self.is_published else None)
        self._path = str(self.folder)
        if self._original and self.files["data"] and not (self.files["captions_old"] or self._metadata or self._is_pew):
            raise InputError(f"{self.folder}: no captions_old or metadata.csv holds original text; leave out --text")

    def numbers(self) -> list[str]:
        return sorted(self.files["data"].keys() | self.files["captions"].keys(), key=natural_order)

    def record(self, number: str) -> Record:
        if number not in self.files["data"]:
            raise RecordError("the chart has a caption but no data file")
        data = self.reading.text(f"{self._path}/data/{self.files['data'][number]}")
        metadata = self._metadata.get(number, {})
        if not self._original or self._is_pew:
            title, summary = self._text("titles", number), self._text("captions", number)
        elif self.files["captions_old"]:
            title, summary = self._text("titles_old", number), self._text("captions_old", number)
        else:
            title, summary = metadata.get("title", ""), metadata.get("first_caption", "")
        record = Record(
            title=fold(title),
            summary=summary,
            domain="chart",
            chart_type=metadata.get("chartType") or None,
            source=Source(self._source.name, url) if (url := metadata.get("URL")) else self._source,
            author="source",
        )
        if self._is_pew:
            record.input = data.strip()
        elif lines := [line for line in parse_delimited(data) if line[1]]:
            header = [*map(str.strip, lines[0][1])]
            is_tidy = self.is_published and len(header) > 1 and header[-1]
            sheet = Sheet(header, lines[1:]) if is_tidy else find_table(lines)
            record.title = record.title or sheet.title
            record.header, record.rows = sheet.header, sheet.rows()
        return record

    def tokenised_texts(self, number: str) -> tuple[str, str]:
        return self._text("titles", number), self._text("captions", number)

    def _text(self, kind: str, number: str) -> str:
        name = self.files[kind].get(number)
        return self.reading.prose(f"{self._path}/{kind}/{name}") if name else ""


def _text_key(title: str, caption: str) -> tuple[str, str]:
    """Tells a chart in Obeid and Hoque's linearized files, which have no ids and cut long captions short."""
    return "".join(words(title)), "".join(words(caption))[:40]


def _files_by_stem(folder: Path) -> dict[str, str]:
    names = os.listdir(folder) if folder.is_dir() else []
    return {name[:-4]: name for name in names if name.lower().endswith((".csv", ".txt")) and name[0] != "."}


def _metadata(path: Path, reading: Reading) -> dict[str, dict[str, str]]:
    """Chart-to-Text's description of each chart, by its number."""
    if not path.is_file():
        return {}
    try:
        sheet = find_table(parse_delimited(reading.text(path)))
        rows = [dict(zip(sheet.header, row, strict=True)) for row in sheet.rows()]
    except RecordError as error:
        raise InputError(f"{path}: {error}") from error
    return {Path(row.get("dataPath", "")).stem: row for row in rows}


def _listed_splits(root: Path, reading: Reading) -> dict[str, str]:
    """The official split, by entries such as `two_col-10626`."""
    return {
        entry: split
        for path in sorted(root.glob("dataset_split/*.csv"))
        if (split := split_in_name(path.name))
        for entry in re.findall(r"(?:two|multi)_col-\w+", reading.text(path))
    }
