"""An ontology as tables. The rows are plain tuples, so that the command line needs no pandas."""

from typing import TYPE_CHECKING, Any, NamedTuple

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.model import Feature, Ontology
from onsi.ontology.storage import as_ontology

if TYPE_CHECKING:
    import pandas as pd

_TYPICAL = 8


class Table(NamedTuple):
    """In the order of `print_table`'s arguments."""

    rows: list[tuple[Any, ...]]
    columns: list[str]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows, columns=self.columns)

    def write(self, output: PathLike | None, ontology: Ontology) -> None:
        if output:
            from onsi.output.writing import write_table

            write_table(self.frame(), output, inputs=ontology.paths)


def show(
    ontology: Ontology | PathLike,
    feature: str | None = None,
    *,
    opinions: bool = False,
    points: bool = False,
    output: PathLike | None = None,
) -> "pd.DataFrame":
    """The features, or the terms of one feature or point, or the opinion terms, or the points."""
    model = as_ontology(ontology)
    table = table_of(model, feature, opinions, points)
    table.write(output, model)
    return table.frame()


def table_of(ontology: Ontology, feature: str | None = None, opinions: bool = False, points: bool = False) -> Table:
    if feature is not None and opinions:
        raise OnsiError("Opinion terms belong to no feature; leave out either the feature or --opinions.")
    if points and (opinions or feature is not None):
        raise OnsiError("--points lists all the points; leave out the feature and --opinions.")
    if points:
        rows = [(p.parent, p.label, p.opinion, len(p.terms), len(p.answers)) for p in ontology.points]
        return Table(list(rows), ["feature", "point", "opinion", "terms", "answers"])
    if feature is not None:
        return _terms(ontology, ontology.feature(feature))
    if opinions:
        return Table([(opinion.label, opinion.polarity) for opinion in ontology.opinions], ["term", "polarity"])
    return _features(ontology)


def _features(ontology: Ontology) -> Table:
    rows = []
    for feature in sorted(ontology.features, key=lambda feature: _path(ontology, feature)):
        terms = [term for term in feature.terms if term.weight > 0]
        # The highest weights go to rare phrases, which say less about a feature than its topic's commonest words.
        terms.sort(key=lambda term: (term.weight < ontology.threshold, -(term.lda_score or 0), -term.weight))
        rows.append((feature.label, feature.parent, len(terms), ", ".join(term.label for term in terms[:_TYPICAL])))
    if any(feature.parent for feature in ontology.features):
        return Table(list(rows), ["feature", "parent", "terms", "typical"])
    return Table([(label, *rest) for label, _, *rest in rows], ["feature", "terms", "typical"])


def _path(ontology: Ontology, feature: Feature) -> list[str]:
    """Sorting by this puts each feature below its parent."""
    return [label.lower() for label in (*reversed(ontology.ancestors(feature)), feature.label)]


def _terms(ontology: Ontology, feature: Feature) -> Table:
    terms = sorted(feature.terms, key=lambda term: -term.weight)
    rows = [(t.label, t.weight, _effect(t.weight, ontology.threshold), t.lda_score, t.correlation) for t in terms]
    return Table(list(rows), ["term", "weight", "effect", "lda_score", "correlation"])


def _effect(weight: float, threshold: float) -> str:
    if weight <= 0:
        return "objects" if weight else "none"
    return "enough alone" if weight >= threshold else "needs company"
