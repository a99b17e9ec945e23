"""A mass function as a table and as a picture."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from evifuse.belief._focal_sets import FocalSets
from evifuse.belief._subsets import members_of, name_of
from evifuse.errors import InputError

_ROUNDING = 1e-14
_MOST_SETS, _MOST_DRAWN = 1024, 32  # beyond which a table, or a picture, cannot be read


def table(mass: FocalSets, measures: Mapping[str, Callable[[Any], Any]]) -> pd.DataFrame:
    focal = {mass.sets[j] for j in np.flatnonzero((mass.shares > _ROUNDING).any(axis=0))}
    if len(focal) > _MOST_SETS:
        raise InputError(f"{len(focal):,} focal sets are too many for a table; use to_dense")
    shown = focal | {1 << k for k in range(len(mass.classes))}
    shown |= {0} if mass.conflict().max() > _ROUNDING else set()
    subsets = [
        members_of(bits, mass.classes) for bits in sorted(shown, key=lambda b: (b.bit_count(), b))
    ]
    frame = pd.DataFrame(
        {
            name: np.transpose([of(frozenset(one)) for one in subsets]).ravel()
            for name, of in measures.items()
        },
        pd.MultiIndex.from_product(
            [range(len(mass)), map(name_of, subsets)], names=["object", "set"]
        ),
    )
    return frame.droplevel("object") if len(mass) == 1 else frame


def draw(frame: pd.DataFrame, ax: Any) -> Any:
    """Of many sets, those with the most mass."""
    shown = frame[frame["mass"].rank(ascending=False, method="first") <= _MOST_DRAWN]
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(6, 1.3 + 0.35 * len(shown)), layout="constrained")[1]
    rows = np.arange(len(shown))
    ax.barh(rows, shown["mass"], 0.7, color="#9ECAE1", label="mass")
    reach = [np.zeros(len(shown)), (shown["plausibility"] - shown["credibility"]).clip(0)]
    style = {"fmt": "none", "color": "#222222", "capsize": 4, "clip_on": False}
    ax.errorbar(
        shown["credibility"], rows, xerr=reach, label="credibility to plausibility", **style
    )
    ax.set_yticks(rows, shown.index, parse_math=False)
    ax.set(xlim=(0, 1), ylim=(len(shown) - 0.5, -0.5))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return ax
