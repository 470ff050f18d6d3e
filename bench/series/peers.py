"""The methods that Etio is compared with. Each returns the ordered pairs of columns that it links at some lag."""

import warnings

import numpy as np
import pandas as pd
from causallearn.search.FCMBased.lingam import VARLiNGAM
from scipy import stats
from systems import Array

Pairs = set[tuple[int, int]]

LAGS = 3
LEVEL = 0.01
LEAST_WEIGHT = 0.05


def standardised(values: Array) -> Array:
    """Neither peer takes gaps, so they are bridged with straight lines."""
    frame = pd.DataFrame(values).interpolate(limit_direction="both")
    return np.asarray((frame - frame.mean()) / frame.std().clip(lower=1e-12), dtype=np.float64)


def granger(values: Array) -> Pairs:
    """F-tests each column's lags in a vector autoregression of all columns (Granger 1969)."""
    values = standardised(values)
    steps, columns = values.shape
    past = np.hstack([values[LAGS - lag : steps - lag] for lag in range(1, LAGS + 1)] + [np.ones((steps - LAGS, 1))])
    inverse = np.linalg.pinv(past.T @ past)
    slopes = inverse @ past.T @ values[LAGS:]
    freedom = len(past) - past.shape[1]
    variance = ((values[LAGS:] - past @ slopes) ** 2).sum(axis=0) / freedom + 1e-12
    pairs = set()
    for cause in range(columns):
        own = np.arange(LAGS) * columns + cause
        gain = np.einsum("ie,ij,je->e", slopes[own], np.linalg.pinv(inverse[np.ix_(own, own)]), slopes[own])
        significant = stats.f.sf(gain / LAGS / variance, LAGS, freedom) < LEVEL
        pairs |= {(cause, int(effect)) for effect in np.flatnonzero(significant) if effect != cause}
    return pairs


def varlingam(values: Array) -> Pairs:
    """causal-learn's VARLiNGAM (Hyvärinen et al. 2010), pruned, with the lag chosen by BIC."""
    model = VARLiNGAM(lags=LAGS, prune=True)
    with warnings.catch_warnings(action="ignore"):
        model.fit(standardised(values))
    weights = np.abs(model.adjacency_matrices_).max(axis=0)
    return {(int(cause), int(effect)) for effect, cause in np.argwhere(weights > LEAST_WEIGHT) if cause != effect}
