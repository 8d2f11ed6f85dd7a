import pytest
import tiny_models

import tabletruth


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    return tiny_models.t5(tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    return tiny_models.rain_build(tmp_path_factory.mktemp("builds") / "rain")


@pytest.fixture(scope="session")
def trained(base, build, tmp_path_factory):
    """The note of a model that was trained with Ta2TS's tags."""
    options = tiny_models.QUICK | {"linearize": "ta2ts", "prefix": "contextual", "model": base}
    return tabletruth.train(build, tmp_path_factory.mktemp("trained"), **options)[0]
