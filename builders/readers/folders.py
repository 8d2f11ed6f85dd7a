"""Folders of files: a build, a saved `datasets` data set, or any record files and tables."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from tabletruth.builders.output.folder import REJECTS_SUFFIX, is_build
from tabletruth.builders.readers.files import OTHER_WORKBOOKS, file_type, read_files
from tabletruth.builders.readers.reading import SPLIT_WORD, Item, Reading, natural_order, split_in_name
from tabletruth.core.errors import InputError
from tabletruth.core.record import SPLIT_NAMES


def is_saved_dataset(folder: Path) -> bool:
    return (folder / "dataset_dict.json").is_file() or (
        (folder / "state.json").is_file() and (folder / "dataset_info.json").is_file()
    )


def read_saved_dataset(folder: Path, reading: Reading) -> Iterator[Item]:
    """What `save_to_disk` wrote. Its state lists the data, since `map` leaves other Arrow files beside them."""
    if is_build(folder):
        variants = sorted(child.name for child in folder.iterdir() if is_saved_dataset(child))
        if (variant := reading.settings.config or "original") not in variants:
            raise InputError(f"{folder}: has no variant '{variant}'; choose one of {', '.join(variants)} with --config")
        folder /= variant
    try:
        index = folder / "dataset_dict.json"
        splits = json.loads(index.read_bytes())["splits"] if index.is_file() else [""]
        files = [
            (folder / split / entry["filename"], SPLIT_NAMES.get(split, split or None))
            for split in splits
            for entry in json.loads((folder / split / "state.json").read_bytes())["_data_files"]
        ]
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{folder}: not a whole saved data set ({error}); save or build it again") from error
    return read_files(files, reading)


def read_folder(folder: Path, reading: Reading) -> Iterator[Item]:
    files = sorted(_data_files(folder), key=lambda path: natural_order(path.as_posix()))
    if not files:
        raise InputError(f"{folder}: holds no JSON Lines, JSON, Parquet, Arrow, CSV, TSV or XLSX file, and no corpus")
    chosen = _one_data_set(folder, files, reading.settings.config)
    return read_files(
        [(path, split_in_name(path.name) or split_in_name(reading.place(path))) for path in chosen], reading
    )


def _data_files(folder: Path) -> Iterator[Path]:
    for parent, children, names in os.walk(folder, followlinks=True):
        children[:] = [
            name for name in children if not name.startswith((".", "__MACOSX")) and not is_build(Path(parent, name))
        ]
        for name in names:
            is_data = file_type(Path(name)) or name.lower().endswith(OTHER_WORKBOOKS)
            if is_data and not name.startswith((".", "~$")) and not name.endswith(REJECTS_SUFFIX):
                yield Path(parent, name)


def _one_data_set(folder: Path, files: list[Path], config: str | None) -> list[Path]:
    """`train_a.csv`, `test_a.csv`, `train_b.csv` and `test_b.csv` are two data sets, which must not be mixed."""
    by_name: dict[str, list[Path]] = {}
    for path in files:
        if split_in_name(path.name):
            name = re.sub(r"[-_]\d+(?:-of-\d+.*)?$", "", SPLIT_WORD.sub("", path.name.lower().partition(".")[0]))
            by_name.setdefault(name.strip("_- "), []).append(path)
    whole = [name for name, paths in by_name.items() if len({split_in_name(path.name) for path in paths}) > 1]
    if config in by_name:
        return by_name[config]
    if config or len(whole) > 1:
        choice = f"choose one with --config: {', '.join(sorted(by_name))}" if by_name else "leave out --config"
        raise InputError(f"{folder}: holds {f'no data set {config!r}' if config else 'several data sets'}; {choice}")
    return files
