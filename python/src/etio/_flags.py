"""Spells Python values as the binary's flags."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

# The binary splits these at commas, so each name is quoted.
_COLUMN_LISTS = {"columns", "exclude", "keep", "log", "adjust", "instrument"}


def flags_of(name: str, value: object) -> list[str]:
    """None gives no flag, and a list or a mapping a flag for each entry."""
    flag = "--" + name.rstrip("_").replace("_", "-")
    return [f"{flag}={text}" for text in _texts(name, value)]


def _texts(name: str, value: object) -> list[str]:
    if value is None:
        return []
    if isinstance(value, Mapping):
        return [f"{column}={_setting(name, each)}" for column, each in value.items()]
    entries = _entries(value)
    if name in _COLUMN_LISTS:
        return [_quoted(entry) for entry in entries]
    if name in ("forbid", "require"):
        return [_link(entry) for entry in entries]
    return [text_of(entry) for entry in entries]


def _entries(value: object) -> list[object]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [value]


def _setting(name: str, value: object) -> str:
    if name == "levels":
        return ",".join(_quoted(level) for level in _entries(value))
    return text_of(value)


def _link(link: object) -> str:
    if isinstance(link, str):
        return link
    return "->".join(_quoted_end(text_of(end)) for end in _entries(link))


def _quoted_end(name: str) -> str:
    return name if '"' in name else f'"{name}"'


def _quoted(value: object) -> str:
    return '"' + text_of(value).replace('"', '""') + '"'


def text_of(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    return str(value)
