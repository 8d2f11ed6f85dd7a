"""Packages that only some commands need."""

from importlib.util import find_spec

from tabletruth.core.errors import SettingsError


def require(module: str, purpose: str, extra: str) -> None:
    if find_spec(module) is None:
        raise SettingsError(f"{purpose} needs the extra '{extra}': pip install '.[{extra}]' in a checkout")
