import json

import pytest
import torch
from helpers import write

from tabletruth.core.cache import ResultCache, cache_folder
from tabletruth.core.errors import ModelError, OutputError
from tabletruth.core.models import Checkpoint, ModelSettings


def checkpoint(**settings):
    return Checkpoint(ModelSettings(model=str(write("model/config.json", json.dumps({})).parent), **settings))


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"),
    [(True, True, ("cuda", "float16")), (False, True, ("mps", "float16")), (False, False, ("cpu", "float32"))],
)
def test_the_best_device_and_its_precision(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: int(cuda))
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    signature = checkpoint().signature
    assert (signature["device"], signature["dtype"]) == expected


def test_a_missing_device_is_named():
    with pytest.raises(ModelError, match="cuda:99"):
        checkpoint(device="cuda:99")


def test_a_local_model_changes_its_revision_with_its_weights():
    write("model/model.safetensors", "a")
    before = checkpoint().revision
    write("model/model.safetensors", "b")
    assert checkpoint().revision != before


def test_results_are_kept_by_signature_and_input():
    ResultCache("a").save({("p", "h"): [0.25], "prompt": ""})
    assert [ResultCache("a").get(key) for key in [("p", "h"), "prompt", ("ph", "")]] == [[0.25], "", None]
    assert ResultCache("b").get("prompt") is None


def test_a_broken_cache_file_is_named():
    ResultCache("a").save({"key": 1})
    (file,) = cache_folder().rglob("*.sqlite")
    file.write_bytes(b"broken" * 1000)
    with pytest.raises(OutputError, match="delete this cache file"):
        ResultCache("a")
