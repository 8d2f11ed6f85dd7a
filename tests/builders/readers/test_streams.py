import bz2
import gzip
import hashlib
import json
import lzma

import pytest
from helpers import RAIN, read_lines, write

from tabletruth import TabletruthError, convert
from tabletruth.builders.readers.files import read_file
from tabletruth.builders.readers.reading import Reading, ReadSettings
from tabletruth.core.hashing import digest

LINE = json.dumps(RAIN) + "\n"
INPUT = "x-y labels Month - Rain, x-y values June 187 , July 203"
PACKERS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.mark.parametrize(
    ("name", "head", "line"),
    [
        ("a.jsonl", "", LINE),
        ("a.json", "", LINE),
        ("a.jsonl.gz", "{broken\n", LINE),
        ("a.csv", "Data\tSummaries\n", f"{INPUT}\tWet.\n"),
        ("a.txt", "", f"{INPUT}\n"),
    ],
)
def test_records_come_before_the_end_of_their_file_is_read(name, head, line):
    pack = gzip.compress if name.endswith(".gz") else bytes
    path = write(name, pack((head + line * 3000).encode() + b"\xff"))
    items = read_file(path, Reading(ReadSettings(path=name)))
    assert [next(items), next(items)][1].rows[0] == ["June", "187"]
    with pytest.raises(TabletruthError, match="--encoding"):
        list(items)


@pytest.mark.parametrize("suffix", PACKERS)
@pytest.mark.parametrize("end", ["\n", "\r"])
def test_the_hash_is_that_of_the_stored_bytes(suffix, end):
    path = write(f"a.jsonl{suffix}", PACKERS[suffix]((LINE * 20).replace("\n", end).encode()))
    reading = Reading(ReadSettings(path=str(path)))
    assert [each.rows for each in read_file(path, reading)] == [RAIN["rows"]] * 20
    assert reading.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


def test_each_file_counts_once_in_the_hash():
    texts = {"a.txt": "a", "b.txt": "b" * 200_000}
    reading = Reading(ReadSettings())
    for name in ("a.txt", "b.txt", "a.txt"):
        assert reading.text(write(name, texts[name])) == texts[name]
    assert reading.sha256 == digest(*map(digest, texts.values()))


def test_a_long_export_of_records_loses_only_its_title_blank_rows_and_notes():
    rows = f'"{INPUT}";Wet.;\r\n;;\r\n' * 80
    write("a.csv", f'\ufeffExport;;\r\nData;Summary;\r\n{rows}"{INPUT}";Dry.;late;over\r\n;;\r\nSource: a survey;;\r\n')
    records = convert("a.csv", "out.jsonl", skip_bad=True)
    assert [(each.summary, each.extra) for each in records] == [("Wet.", {})] * 80
    assert [each["place"] for each in read_lines("out.rejected.jsonl")] == ["a.csv, line 163"]
