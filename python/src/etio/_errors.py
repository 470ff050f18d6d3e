"""What Etio raises and warns."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Sequence
from typing import Any


class EtioError(ValueError):
    """The input cannot be used. The message names the cause."""


class ArgumentError(EtioError):
    """The call itself is wrong, whatever the data."""


class LimitError(EtioError):
    """The input or the work is too large."""


class EtioWarning(UserWarning):
    """Something to know before trusting an answer. Its code is stable, such as "poor-overlap"; its message may change."""

    def __init__(self, message: str, code: str = "", columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.columns = list(columns)


def warnings_of(answer: dict[str, Any]) -> list[EtioWarning]:
    return [EtioWarning(each["message"], each["code"], each["columns"]) for each in answer["warnings"]]


def issue_warnings(answer: dict[str, Any]) -> None:
    """Warns at the first line outside this package."""
    level = 1
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    for warning in warnings_of(answer):
        warnings.warn(warning, stacklevel=level)
