import json
from random import Random

import pytest
import torch
from helpers import write

from tabletruth.core.cache import ResultCache, cache_folder
from tabletruth.core.errors import ModelError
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


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_cache_gives_the_right_value_or_none_and_works_on(seed):
    values = {f"key {number}": [number / 7] for number in range(300)}
    ResultCache("a").save(values)
    (file,) = cache_folder().rglob("*.sqlite")
    content, random = bytearray(file.read_bytes()), Random(seed)
    for _ in range(20):
        content[random.randrange([100, 4200, len(content)][seed % 3])] = random.randrange(256)
    file.write_bytes(content[: len(content) // 2] if seed % 4 == 3 else content)
    cache = ResultCache("a")
    lost = {key: value for key, value in values.items() if cache.get(key) != value}
    assert all(cache.get(key) is None for key in lost)
    cache.save(lost)
    assert all(cache.get(key) in (value, None) for key, value in values.items())
    cache.save({"new": 1})
    assert ResultCache("a").get("new") == 1
