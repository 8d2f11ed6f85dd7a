"""A data set on the Hugging Face Hub, by name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from tabletruth.builders.readers.files import file_type, read_files
from tabletruth.builders.readers.reading import Item, Reading
from tabletruth.core.errors import InputError, first_line
from tabletruth.core.record import SPLIT_NAMES, Record

_NAME = re.compile(r"(?:hf://datasets/|https://huggingface\.co/datasets/)?(\w[\w.-]*/\w[\w.-]*)(?:@([\w./-]+))?/?")


def is_hub_name(path: str) -> bool:
    """True for `owner/name`, unless it looks like a mistyped local path."""
    if "://" in path:
        return bool(_NAME.fullmatch(path))
    owner = Path(path.partition("/")[0])
    return bool(_NAME.fullmatch(path)) and not owner.exists() and not file_type(Path(path)) and path[-4:] != ".xml"


def read_hub(reading: Reading) -> Iterator[Item]:
    """`datasets` says which files make each split, but we parse them: its CSV reader would retype the cells."""
    from datasets import load_dataset_builder
    from huggingface_hub import HfApi, hf_hub_download

    if not (match := _NAME.fullmatch(reading.settings.path)):
        raise InputError(f"{reading.settings.path}: a Hub data set is named owner/name, or owner/name@revision")
    name = match[1]
    try:
        info = HfApi().dataset_info(name, revision=match[2])
        builder = load_dataset_builder(name, reading.settings.config, revision=info.sha)
        download = partial(hf_hub_download, name, repo_type="dataset", revision=info.sha)
        files = [
            (Path(download(url.partition(f"@{info.sha}/")[2])), SPLIT_NAMES.get(str(split), str(split)))
            for split, urls in builder.config.data_files.items()
            for url in urls
        ]
    except Exception as error:  # `datasets`, the Hub client and its HTTP library each have their own
        raise InputError(
            f"{name}: no such file, and not read from the Hub ({first_line(error)}); check the name, --config and login"
        ) from error
    licences = info.card_data.get("license") if info.card_data else None
    licence = " AND ".join(licences) if isinstance(licences, list) else licences
    for item in read_files(files, reading):
        if isinstance(item, Record):
            item.source = replace(
                item.source,
                name=item.source.name or name,
                url=item.source.url or f"https://huggingface.co/datasets/{name}",
                licence=item.source.licence or (licence if licence and licence != "unknown" else None),
            )
        yield item
