"""Compare two ontologies, and the tags that they give the same reviews."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from onsi.core.files import PathLike
from onsi.ontology.changes import Change, changes, later_names
from onsi.ontology.model import NEUTRAL, Ontology
from onsi.ontology.storage import as_ontology
from onsi.ontology.tables import Table
from onsi.output.writing import check_table_output, write_table
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import Reviews, open_reviews
from onsi.tagging.batches import TaggedBatch, in_parallel, tag_batch
from onsi.tagging.matcher import Matcher

if TYPE_CHECKING:
    import pandas as pd

Tags = dict[int, dict[str, set[str]]]


@dataclass
class Difference:
    """`rows` has the reviews whose tags change, or is None if no reviews were given."""

    changes: "pd.DataFrame"
    rows: "pd.DataFrame | None"


def diff(
    before: Ontology | PathLike,
    after: Ontology | PathLike,
    source: "Source | None" = None,
    *,
    output: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Difference:
    """`output` gets the rows if there are reviews, and otherwise the changes."""
    check_table_output(output)
    old, new = as_ontology(before), as_ontology(after)
    result = Difference(Table(list(changes(old, new)), list(Change._fields)).frame(), None)
    inputs = [*old.paths, *new.paths]
    if source is not None:
        reviews = open_reviews(source, **options)
        inputs += reviews.paths
        result.rows = Table(list(_rows(old, new, reviews)), ["row", "gained", "lost", "turned", "text"]).frame()
    if output:
        write_table(result.changes if result.rows is None else result.rows, output, inputs=inputs)
    return result


def _rows(old: Ontology, new: Ontology, reviews: Reviews) -> Iterator[tuple[int, str, str, str, str]]:
    """A renamed feature or point is the same one. A feature has `turned` if the review's opinions of it have."""
    matchers, names = (Matcher(old), Matcher(new)), later_names(old, new)
    pairs = in_parallel(
        lambda batch: [tag_batch(matcher, batch, reviews.prompts, quotes=False) for matcher in matchers],
        reviews.batches(),
    )
    for first, second in pairs:
        before, after = _tags(first, names), _tags(second, {})
        rows, texts = first.batch["row"].to_pylist(), first.batch["text"].to_pylist()
        for place in sorted(before.keys() | after.keys()):
            was, now = before[place], after[place]
            turned = {feature for feature in was.keys() & now.keys() if was[feature] != now[feature]}
            gained, lost, turns = ("|".join(sorted(f)) for f in (now.keys() - was, was.keys() - now, turned))
            if gained or lost or turns:
                yield rows[place], gained, lost, turns, texts[place]


def _tags(tagged: TaggedBatch, names: dict[str, str]) -> Tags:
    """For each review of a batch, its points, and the sides that it takes on each feature."""
    tags: Tags = defaultdict(dict)
    columns = (tagged.found[name].to_pylist() for name in ("feature", "opinion", "point"))
    for place, feature, opinion, points in zip(tagged.owner.tolist(), *columns, strict=True):
        tags[place].setdefault(names.get(feature, feature), set()).update({opinion} - {NEUTRAL})
        tags[place] |= {names.get(point, point): set() for point in points.split("|") if point}
    return tags
