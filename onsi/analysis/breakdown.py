"""The groups of `--by`, and the differences between them that stand out from chance."""

import numpy as np
import pandas as pd

from onsi.analysis.intervals import ALPHA, OPINION_COUNTS, Z
from onsi.analysis.sums.adding import BY, Sums
from onsi.analysis.sums.cells import Concepts
from onsi.analysis.sums.groups import Groups
from onsi.core.arrays import Flags, Floats
from onsi.core.wording import beside

# The figures of a smaller group are unsound, and could point to a person.
SMALLEST_GROUP = 10
# The part of the allowed error that goes to the shares. The rest goes to the opinions.
_FOR_SHARES = 0.85
# Tests on fewer cases than this can find only gross differences, so they get less of the allowed error.
_FULL_WEIGHT = 150


def by_keys(sums: Sums) -> list[str]:
    return [BY + name for name in sums.by]


def with_group_names(table: pd.DataFrame) -> pd.DataFrame:
    """The columns of `--by` under their own names, as text."""
    keys = [name for name in table.columns if name.startswith(BY)]
    names = beside(table.columns, [key.removeprefix(BY) for key in keys], "group")
    return table.astype(dict.fromkeys(keys, str)).rename(columns=dict(zip(keys, names, strict=True)))


def differences(groups: Groups, shown: Flags, concepts: Concepts) -> pd.DataFrame:
    """Each shown group against all other reviews, surest first, by Fisher's exact test and weighted Bonferroni.

    A share is of the group's reviews, and an opinion of those that mention the feature. The weights depend on the
    totals alone, which shuffling the groups would not change.
    """
    measures, n = np.array(["share", *OPINION_COUNTS]), groups["n"]
    cases = np.stack([n, *(groups[opinion] * ~concepts.is_point for opinion in OPINION_COUNTS)])
    sizes = np.stack([np.broadcast_to(groups["reviews"], n.shape), n, n, n])
    all_cases, everyone = (np.broadcast_to(x.sum(axis=1, keepdims=True), x.shape) for x in (cases, sizes))
    weights = _weights(np.minimum(all_cases, everyone - all_cases) * (sizes > 0) * (sizes < everyone), shown)
    # Exact tests are slow, and one that is this near its expectation cannot pass.
    expected = sizes * all_cases / everyone.clip(1)
    spread = np.sqrt(expected * (1 - all_cases / everyone.clip(1)) * (1 - sizes / everyone.clip(1)))
    # Of two groups, one is below just where the other is above, so that tail needs no test of its own.
    is_pair = len(shown) == 2 and shown.all()
    at = np.nonzero((weights > 0) & ((cases - expected if is_pair else np.abs(cases - expected)) > Z * spread))
    k, size, total, reviews = cases[at], sizes[at], all_cases[at], everyone[at]
    is_above = k > expected[at]
    # The lower tail of the cases is the upper tail of the others.
    tail = _at_least(np.where(is_above, k, size - k), reviews, np.where(is_above, total, reviews - total), size)
    p = (1 if is_pair else 2) * tail / weights[at]
    figures = {"value": k / size, "others": (total - k) / (reviews - size), "n": k, "of": size, "p": p}
    table: pd.DataFrame = groups.keys.take(at[1]).assign(**concepts.names(at[2]), measure=measures[at[0]], **figures)
    return table[table["p"] <= ALPHA].sort_values("p", kind="stable", ignore_index=True)


def _at_least(k: Floats, reviews: Floats, cases: Floats, size: Floats) -> Floats:
    """The chance of `k` or more cases in a group of this size. Importing scipy.stats takes as long as a small run."""
    if not len(k):
        return np.zeros(0)
    from scipy.stats import hypergeom

    return np.asarray(hypergeom.sf(k - 1, reviews, cases, size))


def _weights(rarer: Floats, shown: Flags) -> Floats:
    """Measures × groups × concepts, adding up to at most 1. `rarer` is the cases or the others, whichever are fewer."""
    weights: Floats = rarer.clip(max=_FULL_WEIGHT) ** 2.0 * shown[:, None]
    weights[0] *= _FOR_SHARES / max(weights[0].sum(), 1)
    weights[1:] *= (1 - _FOR_SHARES) / max(weights[1:].sum(), 1)
    return weights
