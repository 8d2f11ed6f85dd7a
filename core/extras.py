"""Packages that only some commands need."""

from importlib.metadata import requires
from importlib.util import find_spec

from tabletruth.core.errors import SettingsError


def require(module: str, purpose: str, extra: str) -> None:
    if find_spec(module) is None:
        # Its packages are named, since the user may have no checkout, and tabletruth is in no package index.
        packages = [f'"{each.partition(";")[0]}"' for each in requires("tabletruth") or () if f'"{extra}"' in each]
        raise SettingsError(f"{purpose} needs the extra '{extra}': pip install {' '.join(packages)}")
