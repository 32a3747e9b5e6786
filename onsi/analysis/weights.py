"""How much each feature counts in a ranking."""

import re
from collections.abc import Mapping

import numpy as np

from onsi.analysis.drivers import find_drivers
from onsi.analysis.mcdm import shares
from onsi.analysis.opinions import Opinions
from onsi.core.errors import OnsiError
from onsi.core.wording import listed, quoted
from onsi.text.tokens import Floats

Weighting = str | Mapping[str, float]
SCHEMES = {
    "equal": "equal weights",
    "mentions": "weights by share of mentions",
    "rating": "weights by effect on rating",
}
# A name may itself hold commas and equals signs, so an entry ends only after a number.
_ENTRY = re.compile(r"(.+?)=\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*(?:[,;]|$)")


def weights_of(weighting: Weighting, opinions: Opinions) -> Floats:
    """One weight per feature, adding up to 1. A sub-feature or an unmentioned one counts only if it is typed."""
    if weighting in ("equal", "mentions"):
        mentions = opinions.mentioned.sum(axis=0) * opinions.is_main
        return shares((mentions if weighting == "mentions" else mentions.clip(max=1)).tolist())
    if weighting == "rating":
        return _by_rating(opinions)
    weights = np.zeros(len(opinions.features), object)
    entries = _parse(weighting) if isinstance(weighting, str) else list(weighting.items())
    places = [_place(name, opinions.features) for name, _ in entries]
    if len(set(places)) < len(places):
        raise OnsiError("--weights names a feature twice; give each one once.")
    weights[places] = [weight for _, weight in entries]
    return shares(weights.tolist())


def _by_rating(opinions: Opinions) -> Floats:
    """By the stars between a complaint and praise, at the cautious end of each interval."""
    result = find_drivers(opinions)
    if not result.no_model:
        effects = result.table.set_index("feature").reindex(opinions.features)[["effect_low", "praise_effect_low"]]
        if (swing := effects.clip(lower=0).sum(axis=1)).any():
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
