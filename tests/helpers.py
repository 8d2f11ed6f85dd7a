import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from tabletruth import Record

RAIN = {
    "title": "Rainfall in Velmora (mm)",
    "header": ["Month", "Rain"],
    "rows": [["June", "187"], ["July", "1,203"]],
    "summary": "July was the wetter month.",
}


def record(**fields):
    return replace(Record(id="r", **RAIN), **fields)


def numbered(count, start=0, **fields):
    """Records with tables that all differ."""
    return [
        record(id=f"r{number}", rows=[["June", str(number + 1)], ["July", "5"]], **fields)
        for number in range(start, start + count)
    ]


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_lines(path, rows):
    return write(path, "".join(json.dumps(row.to_dict() if isinstance(row, Record) else row) + "\n" for row in rows))


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def run(*arguments, **environment):
    command = [sys.executable, "-m", "tabletruth", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=400)
