"""Causal graphs with honest probabilities, causal models, and effects, from a data frame.

Each function puts its question to the etio binary that this package carries, and so gives the numbers that the
command line gives. An argument has the name of its flag, with _ for -.
"""

from etio._answers import Check, Comparison, Effect, Explanation
from etio._errors import ArgumentError, EtioError, EtioWarning, LimitError
from etio._graph import Discovery
from etio._model import Model, fit, load
from etio._questions import check, compare, counterfactual, discover, effect, embed, explain, noise, report, sample

__all__ = [
    "ArgumentError",
    "Check",
    "Comparison",
    "Discovery",
    "Effect",
    "EtioError",
    "EtioWarning",
    "Explanation",
    "LimitError",
    "Model",
    "check",
    "compare",
    "counterfactual",
    "discover",
    "effect",
    "embed",
    "explain",
    "fit",
    "load",
    "noise",
    "report",
    "sample",
]
