"""The answers, as objects with frames."""

from __future__ import annotations

import math
from typing import Any

import pandas as pd

from etio._errors import EtioError, EtioWarning, warnings_of
from etio._frames import frame_of

_INTERVAL = ("estimate", "low", "high")


class Answer:
    """What every answer has: json, as the command line prints it, and its warnings."""

    def __init__(self, answer: dict[str, Any]) -> None:
        self.json = answer
        self.warnings: list[EtioWarning] = warnings_of(answer)


class Effect(Answer):
    """How far setting the cause moves the outcome. A frame that does not apply is empty, and anything else None."""

    def __init__(self, answer: dict[str, Any], row_effects: pd.DataFrame | None = None) -> None:
        super().__init__(answer)
        self.cause: str = answer["cause"]
        self.outcome: str = answer["outcome"]
        self.strategy: str = answer["identification"]["strategy"]
        self.adjusted: list[str] = answer["identification"]["adjusted"]
        self.path_probability: float = answer["path_probability"]
        self.contrasts = frame_of([_with_infinite_bounds(contrast) for contrast in answer["contrasts"]])
        self.heterogeneity_p: float | None = answer.get("heterogeneity_p")
        self.overlap: dict[str, Any] | None = answer.get("overlap")
        self.sensitivity: dict[str, Any] | None = answer.get("sensitivity")
        self.instrument: dict[str, Any] | None = answer.get("instrument")
        self.row_effects = row_effects

    def _only(self, key: str) -> float:
        if len(self.contrasts) > 1:
            raise EtioError(f"there are {len(self.contrasts)} contrasts; read `contrasts`, or choose one with `from_` and `to`")
        return float(self.contrasts[key].iloc[0])

    @property
    def estimate(self) -> float:
        return self._only("estimate")

    @property
    def low(self) -> float:
        """The lower end of the 95% interval."""
        return self._only("low")

    @property
    def high(self) -> float:
        """The upper end of the 95% interval."""
        return self._only("high")

    @property
    def se(self) -> float:
        return self._only("se")

    @property
    def curve(self) -> pd.DataFrame:
        return frame_of(self.json.get("curve"), ["value", *_INTERVAL])

    @property
    def paths(self) -> pd.DataFrame:
        return frame_of(self.json.get("paths"), ["variables", "effect", "probability"])

    @property
    def balance(self) -> pd.DataFrame:
        return frame_of(self.json.get("balance"), ["variable", "before", "after"])

    @property
    def groups(self) -> pd.DataFrame:
        return frame_of(self.json.get("groups"), ["group", "row_count", *_INTERVAL])

    @property
    def event_study(self) -> pd.DataFrame:
        return frame_of(self.json.get("event_study"), ["period", *_INTERVAL])

    @property
    def response(self) -> pd.DataFrame:
        return frame_of(self.json.get("response"), ["step", *_INTERVAL])

    def __repr__(self) -> str:
        heading = "Effect" if self.strategy != "none" else "Not identified, so this is no causal effect"
        shown = self.contrasts[["from", "to", *_INTERVAL]].to_string(index=False)
        adjusted = ", ".join(self.adjusted) or "nothing"
        reason = self.json["identification"]["reason"]
        return f"{heading} of {self.cause} on {self.outcome}\n{shown}\nAdjusted for: {adjusted}\nWhy: {reason}"


def _with_infinite_bounds(contrast: dict[str, Any]) -> dict[str, Any]:
    """JSON has null for the bound that a weak instrument cannot give."""
    low, high = contrast["low"], contrast["high"]
    return {**contrast, "low": -math.inf if low is None else low, "high": math.inf if high is None else high}


class Check(Answer):
    """Whether the data contradicts a graph."""

    def __init__(self, answer: dict[str, Any]) -> None:
        super().__init__(answer)
        self.verdict: str = answer["verdict"]
        self.tests: int = answer["tests"]
        self.findings = frame_of(answer["findings"], ["variables", "given", "correlation", "p_value", "message"])

    def __repr__(self) -> str:
        heading = f"{self.verdict.capitalize()}: the data rejects {len(self.findings)} of {self.tests} implied independences"
        return "\n".join([heading, *self.findings["message"][:10]])


class Explanation(Answer):
    """What made rows unusual. rows has a line for each row, and causes one for each of its causes."""

    def __init__(self, answer: dict[str, Any]) -> None:
        super().__init__(answer)
        self.outcome: str = answer["outcome"]
        self.rows = frame_of([{key: value for key, value in row.items() if key != "causes"} for row in answer["rows"]])
        self.causes = frame_of([{"row": row["row"], **cause} for row in answer["rows"] for cause in row["causes"]])

    def __repr__(self) -> str:
        return f"What moved {self.outcome} most\n{self.causes[self.causes['rank'] == 1].to_string(index=False, max_rows=20)}"


class Comparison(Answer):
    """What changed between two windows, likeliest cause first."""

    def __init__(self, answer: dict[str, Any]) -> None:
        super().__init__(answer)
        self.changed: bool = answer["changed"]
        self.own_share: float | None = answer.get("own_share")
        self.causes = frame_of(answer["causes"], ["variable", "score", "share", "before", "after"])

    def __repr__(self) -> str:
        if not self.changed:
            return "Nothing moved beyond what the first window makes usual"
        return f"The likeliest causes of the change\n{self.causes.head(3).to_string(index=False)}"
