"""The packages that only experiments need."""

from importlib.util import find_spec

from tabletruth.core.errors import SettingsError


def require(module: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise SettingsError(f"{purpose} needs the experiments extra: pip install '.[experiments]' in a checkout")
