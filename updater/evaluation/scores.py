"""Scores for forecasts of home win, draw and away win. Lower is better, except for hits."""

from typing import Any

import numpy as np

from updater.arrays import Array

Z95 = 1.96
SHARES = (0, 0.25, 0.5, 0.75)  # of its matches, after which a season is forecast


def outcome_of(goals: Array) -> Array:
    """[match]: 0 for a home win, 1 for a draw and 2 for an away win."""
    return 1 - np.sign(goals[:, 0] - goals[:, 1]).astype(int)


def outcome_shares(goals: Array) -> Array:
    """How often these scores are a home win, a draw and an away win."""
    return np.bincount(outcome_of(goals), minlength=3) / len(goals)


def match_scores(chances: Array, outcome: Array) -> dict[str, Array]:
    """Each is [match], from chances [match, 3]."""
    happened = np.eye(3)[outcome]
    return {
        "rps": ranked_score(chances, outcome),
        "log_loss": -np.log((chances * happened).sum(axis=1).clip(1e-12)),
        "de_finetti": ((chances - happened) ** 2).sum(axis=1),
        "hit_rate": (chances.argmax(axis=1) == outcome).astype(float),
    }


def ranked_score(chances: Array, outcome: Array) -> Array:
    """The mean squared error of P(this category or an earlier one), over all but the last."""
    errors = chances.cumsum(axis=1) - (np.arange(chances.shape[1]) >= outcome[:, None])
    return (errors[:, :-1] ** 2).mean(axis=1)


def paired(ours: Array, theirs: Array) -> dict[str, float]:
    """Our mean less theirs on the same cases, with a 95% interval."""
    gaps = ours - theirs
    margin = Z95 * gaps.std() / np.sqrt(len(gaps) - 1) if len(gaps) > 1 else np.nan
    return {"difference": gaps.mean(), "low": gaps.mean() - margin, "high": gaps.mean() + margin}


def calibration(chances: Array, outcome: Array, bins: int = 10) -> list[dict[str, Any]]:
    said, happened = chances.ravel(), np.eye(3)[outcome].ravel()
    which = np.minimum((said * bins).astype(int), bins - 1)
    return [
        {
            "from": n / bins,
            "to": (n + 1) / bins,
            "forecasts": int((which == n).sum()),
            "said": said[which == n].mean(),
            "happened": happened[which == n].mean(),
        }
        for n in np.unique(which).tolist()
    ]
