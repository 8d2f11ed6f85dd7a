import gc
import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings
from loopback import Site

# Each test gets a cache of its own, and the models must not move with it.
os.environ.setdefault("HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "huggingface"))
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "corpora").is_dir():
        pytest.skip("the real corpora are not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def corpus(shared, tmp_path_factory):
    """Unpacks a real corpus, once."""
    folder = tmp_path_factory.mktemp("corpora")

    def unpacked(name):
        if not (folder / name).exists():
            with tarfile.open(shared / "corpora" / f"{name}.tar.xz") as archive:
                archive.extractall(folder, filter="data")
        return folder / name

    return unpacked


@pytest.fixture
def frozen_heap():
    """The trainer collects garbage at each start, which takes longer than a tiny model's training."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture
def sites(monkeypatch):
    """Makes loopback sites."""
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("TABLETRUTH_CONTACT", raising=False)
    made = []
    yield lambda: made.append(Site()) or made[-1]
    for each in made:
        each.close()


@pytest.fixture
def site(sites):
    return sites()
