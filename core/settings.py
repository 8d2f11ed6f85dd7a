"""The base of every step's options, and their validation with one-line errors."""

import codecs
import os
import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from tabletruth.core.errors import SettingsError

Share = Annotated[float, Field(ge=0, le=1)]
# Lets a list be typed as "a,b", as it is on a command line.
Listed = BeforeValidator(lambda value: re.split(r"\s*[,/]\s*", value.strip()) if isinstance(value, str) else value)


def _known_encoding(encoding: str) -> str:
    try:
        "text".encode(encoding)
    except LookupError:
        raise ValueError(f"{encoding!r} is not an encoding; try cp1252, latin-1 or utf-16") from None
    return codecs.lookup(encoding).name


Encoding = Annotated[str, AfterValidator(_known_encoding)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def parse(cls, values: Mapping[str, Any], origin: str = "") -> Self:
        """Validates a recipe's section or a function's options. None stands for the default; a path becomes text."""
        plain = {key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in values.items()}
        try:
            return cls.model_validate({key: value for key, value in plain.items() if value is not None})
        except ValidationError as error:
            problem = error.errors()[0]
            path = [part for part in problem["loc"] if isinstance(part, str)]
            where = f"{origin}: " if origin else ""
            if problem["type"] == "extra_forbidden":
                raise SettingsError(f"{where}unknown key '{'.'.join(path)}'; {cls._suggestion(path)}") from None
            if problem["type"] == "value_error":
                cause = str(problem["ctx"]["error"])
            else:
                cause = f"{problem['msg'].replace('Input should', 'should')}, not {problem['input']!r}"
            raise SettingsError(f"{where}{'.'.join(path)}{': ' if path else ''}{cause}") from None

    @classmethod
    def _suggestion(cls, path: list[str]) -> str:
        if len(path) > 1:
            annotation = cls.model_fields[path[0]].annotation
            section: Any = next(iter(get_args(annotation)), annotation)
            return str(section._suggestion(path[1:]))
        close = get_close_matches(path[0], cls.model_fields, n=1)
        return f"did you mean '{close[0]}'?" if close else f"the keys are {', '.join(cls.model_fields)}"


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"{file}: {error.strerror}") from error
    except ValueError as error:
        raise SettingsError(f"{file}: not a TOML file in UTF-8 ({error})") from error


def shipped_files(kind: str) -> dict[str, Path]:
    """The recipes or the grids that come with the package, by name."""
    return {path.stem: path for path in sorted(Path(str(files("tabletruth.data")), kind).glob("*.toml"))}
