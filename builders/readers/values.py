"""Turns the values that files and data frames hold into text and plain JSON."""

import ast
import base64
import datetime
import io
import json
import math
import tokenize
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, Self

from tabletruth.core.errors import RecordError
from tabletruth.core.limits import MAX_NESTING, TOO_DEEP, LimitError


class _WrittenFloat(float):
    """A JSON number that remembers its spelling, so that the cell 1.50 does not become 1.5."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


_JSON = json.JSONDecoder(parse_float=_WrittenFloat, strict=False)


def parse_json(text: str) -> Any:
    try:
        return _JSON.decode(text)
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, 0) from None


def structured(value: Any) -> Any:
    """The list or mapping that a string spells in JSON or, as pandas writes it, in Python. All else is unchanged."""
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    try:
        return parse_json(value)
    except ValueError:
        pass
    try:
        literal = ast.literal_eval(value.strip())
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return value
    # NumPy prints ['a' 'b'], which Python would read as the one cell 'ab'.
    tokens = tokenize.generate_tokens(io.StringIO(value.strip()).readline)
    kinds = [token.type for token in tokens if token.type != tokenize.NL]
    return value if (tokenize.STRING, tokenize.STRING) in pairwise(kinds) else literal


def as_text(value: Any, what: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, _WrittenFloat):
        return value.text
    value = plain(value)
    if isinstance(value, list | dict):
        raise RecordError(f"{what} holds a {'list' if isinstance(value, list) else 'mapping'} where text should be")
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def plain(value: Any, depth: int = 0) -> Any:
    """The value in the types that JSON has."""
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None if math.isnan(value) else str(value)
    if depth >= MAX_NESTING:
        raise LimitError(TOO_DEEP)
    if isinstance(value, (list, tuple)):
        return [item if type(item) is str else plain(item, depth + 1) for item in value]
    if isinstance(value, (dict, Mapping)):
        return {
            str(key): item if item is None or type(item) is str else plain(item, depth + 1)
            for key, item in value.items()
        }
    if type(value).__name__ in {"NAType", "NaTType"}:
        return None
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if hasattr(value, "columns"):  # a DataFrame
        return plain(value.to_dict("split", index=False), depth + 1)
    return plain(value.tolist(), depth + 1) if hasattr(value, "tolist") else str(value)
