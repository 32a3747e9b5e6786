"""How much each feature counts in a ranking."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from onsi.analysis.drivers import find_drivers
from onsi.analysis.ranking.mcdm import shares
from onsi.analysis.sums.adding import Sums
from onsi.core.arrays import Flags, Floats
from onsi.core.errors import OnsiError
from onsi.core.wording import listed, quoted

Weighting = str | Mapping[str, float] | pd.Series
DEFAULT_WEIGHTS = "differences"
SCHEMES = {
    "differences": "weights by mentions and by how much providers differ",
    "equal": "equal weights",
    "mentions": "weights by share of mentions",
    "rating": "weights by effect on rating",
}
# A name may itself hold commas and equals signs, so an entry ends only after a number.
_ENTRY = re.compile(r"(.+?)=\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*(?:[,;]|$)")


@dataclass
class Criteria:
    """The features that the providers are scored on. `scores` and `n` are ranked providers × features."""

    sums: Sums
    features: list[str]
    is_main: Flags
    scores: Floats
    n: Floats

    def weights(self, weighting: Weighting) -> Floats:
        """One for each feature, adding up to 1. A sub-feature or an unmentioned one counts only if it is typed."""
        if not isinstance(weighting, str):
            return self._typed([(str(name), weight) for name, weight in weighting.items()])
        mentions = self.n.sum(axis=0) * self.is_main
        if weighting == "differences":
            # The methods stretch every criterion to the same range, however little the providers differ on it.
            at_stake = mentions * np.ptp(self.scores, axis=0)
            return shares((at_stake if at_stake.any() else mentions).tolist())
        if weighting in ("equal", "mentions"):
            return shares((mentions if weighting == "mentions" else mentions.clip(max=1)).tolist())
        return self._by_rating() if weighting == "rating" else self._typed(_parse(weighting))

    def _typed(self, entries: list[tuple[str, float]]) -> Floats:
        weights, places = np.zeros(len(self.features), object), [_place(name, self.features) for name, _ in entries]
        if len(set(places)) < len(places):
            raise OnsiError("--weights names a feature twice; give each one once.")
        weights[places] = [weight for _, weight in entries]
        return shares(weights.tolist())

    def _by_rating(self) -> Floats:
        """By the stars between a complaint and praise, at the cautious end of each interval."""
        result = find_drivers(self.sums)
        if not result.no_model:
            effects = result.table.set_index("feature").reindex(self.features)[["effect_low", "praise_effect_low"]]
            if (swing := effects.clip(lower=0).sum(axis=1) * self.is_main).any():
                return shares(swing.tolist())
        cause = result.no_model or "no feature has a clear effect on it"
        raise OnsiError(f"Cannot weigh by the rating, since {cause}; check --rating or choose other --weights.")


def _parse(typed: str) -> list[tuple[str, float]]:
    entries, position, typed = [], 0, typed.strip()
    while entry := _ENTRY.match(typed, position):
        entries.append((entry[1], float(entry[2])))
        position = entry.end()
    if not entries or position < len(typed):
        raise OnsiError(
            f"Cannot read --weights {quoted(typed)}; give {', '.join(SCHEMES)} or a list like Cost=2,Staff=1."
        )
    return entries


def _place(name: str, features: list[str]) -> int:
    name = name.strip()
    alike = [feature for feature in features if feature.casefold() == name.casefold()]
    if name not in features and len(alike) != 1:
        choices = listed([quoted(feature) for feature in features], 20)
        raise OnsiError(f"--weights names {quoted(name)}, which is no feature that the reviews mention; use {choices}.")
    return features.index(name if name in features else alike[0])
