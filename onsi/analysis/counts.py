"""How many reviews mention each feature and make each point, and how far each count can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from onsi.analysis.breakdown import SMALLEST_GROUP, by_keys, differences, with_group_names
from onsi.analysis.estimates import Estimate, estimates
from onsi.analysis.intervals import OPINION_COUNTS, summarise, with_interval
from onsi.analysis.outputs import check_outputs, write_result
from onsi.analysis.quotes import Shortlist
from onsi.analysis.sums.adding import Sums, add_up
from onsi.analysis.sums.cells import Concepts
from onsi.analysis.sums.groups import Groups
from onsi.core.arrays import Ints
from onsi.core.files import PathLike
from onsi.ontology.model import COMPLAINT, REQUEST, Ontology
from onsi.reviews.options import ReadOptions, Source
from onsi.tagging.tagging import open_tagging

UNCHECKED = "unchecked"
_ESTIMATE = ["estimate", "estimate_low", "estimate_high", "answers", "model_answers"]


@dataclass
class Counts:
    """`overall` has a line for each feature and point. `table` is that, or with `by` the same lines for each group.

    `differences` are those between the groups that stand out from chance. `held_back` has the number of reviews in each
    group that is too small to show. `no_point` counts the reviews with a complaint or request that makes no point, and
    `no_feature`, by opinion, those that have one and mention no feature.
    """

    table: pd.DataFrame
    overall: pd.DataFrame
    by: list[str]
    differences: pd.DataFrame
    held_back: list[int]
    reviews: int
    no_point: int
    no_feature: dict[str, int]


def count(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    by: str | Sequence[str] | None = None,
    quotes: bool = True,
    output: PathLike | None = None,
    differences: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Counts:
    """Count the reviews of each feature and point. `by` names one or two columns to break the counts down by."""
    tagging = open_tagging(ontology, source, by=by, quotes=quotes, **options)
    check_outputs(tagging, output, differences)
    shortlist = Shortlist(tagging.ontology) if quotes else None
    result = find_counts(add_up(tagging, see=shortlist.see if shortlist else None, dates=False), shortlist)
    write_result(result.table, output)
    write_result(result.differences, differences)
    return result


def find_counts(sums: Sums, shortlist: Shortlist | None = None) -> Counts:
    """The lines are nested, the most mentioned first. They have a `quote` if a shortlist saw the batches."""
    concepts, everyone, groups = sums.concepts, sums.groups.by(), sums.groups.by(by_keys(sums))
    places = concepts.nested(np.arange(len(concepts.all)), -everyone["n"][0])
    checked = estimates(sums.ontology, sums.summary)
    overall = _lines(everyone, concepts, places, [checked.get(concepts.labels[place]) for place in places])
    if shortlist:
        sides = np.sign(everyone["praise"] - everyone["to_fix"])[0]
        overall["quote"] = [
            shortlist.typical(place, sides[place] or -1) or shortlist.typical(place, 0) for place in places
        ]
    sizes = groups.column("reviews")
    shown = (sizes >= SMALLEST_GROUP) | (not sums.by)
    table = _lines(groups.where(shown), concepts, places, [None] * (shown.sum() * len(places))) if sums.by else overall
    return Counts(
        table=(table := with_group_names(table)),
        overall=overall,
        by=list(table.columns[: len(sums.by)]),
        differences=with_group_names(differences(groups, shown, concepts)),
        held_back=sizes[~shown].tolist(),
        reviews=int(sizes.sum()),
        no_point=int(everyone["any_no_point"].sum()),
        no_feature={opinion: sums.summary.uncovered[opinion] for opinion in (COMPLAINT, REQUEST)},
    )


def _lines(groups: Groups, concepts: Concepts, places: Ints, checked: list[Estimate | None]) -> pd.DataFrame:
    table, every = summarise(groups, concepts, places), np.tile(places, len(groups.keys))
    table = table.rename(columns={"reviews": "of", "n": "reviews"})
    leading = [*groups.keys, "feature", "point", "reviews", "share", "share_low", "share_high", "of", *OPINION_COUNTS]
    figures = [(e.estimate, e.low, e.high, e.answers, e.by_model) if e else (None, None, None, 0, 0) for e in checked]
    estimated = pd.DataFrame(figures, columns=_ESTIMATE).astype("Int64")
    table = table[leading].join(estimated).assign(check=list(map(_check, checked))).join(table.drop(columns=leading))
    for opinion in OPINION_COUNTS:
        table = table.assign(**with_interval(f"{opinion}_share", table[opinion].to_numpy(), table["of"].to_numpy()))
    feature = np.where(concepts.is_point[every], concepts.parents[every], every)
    return table.assign(
        no_point=pd.Series(groups["no_point"][:, places].ravel(), dtype="Int64").mask(concepts.is_point[every]),
        by_model=groups["by_model"][:, places].ravel(),
        parent=[concepts.all[place].parent or "" for place in feature],
    )


def _check(estimate: Estimate | None) -> str:
    if estimate is None:
        return UNCHECKED
    answers = {"a person": estimate.answers - estimate.by_model, "a model": estimate.by_model}
    return "checked by " + " and ".join(who for who, given in answers.items() if given)
