"""What `filter` has learned: the enriched vectors and their classifiers. Using it is a lookup."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from onsi.cfslda.corpus import term_counts
from onsi.core.arrays import Flags, Floats, string, strings
from onsi.ontology.model import Feature, Term
from onsi.requirements.enrichment import bag_of_words
from onsi.requirements.neighbours import Neighbours
from onsi.text.clauses import Clauses
from onsi.text.english.lemmas import lemma, term_form

# A lighter term explains nothing of a verdict.
LEAST_SHOWN = 0.1


@dataclass
class Model:
    """`weights` and `relatedness` are terms by requirements."""

    names: list[str]
    terms: list[str]
    weights: Floats
    relatedness: Floats
    classifiers: list[Neighbours]

    def bag(self, clauses: Clauses) -> sparse.csr_array:
        return bag_of_words(clauses, term_counts(clauses, self.terms))

    def scores(self, bag: sparse.csr_array) -> Floats:
        return np.asarray((bag @ self.weights).round(4) + 0.0)

    def relevant(self, scores: Floats) -> Flags:
        return np.column_stack([classifier.predict(scores) for classifier in self.classifiers])

    def causes(self, bag: sparse.csr_array, column: int) -> pa.Array:
        """For each review, the terms that speak for a requirement, the strongest first, as "a|b"."""
        weights = self.weights[:, column]
        strongest = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights >= LEAST_SHOWN)]
        found = bag[:, strongest].sorted_indices()
        names = strings([self.terms[term] for term in strongest]).take(found.indices)
        return pc.binary_join(pa.LargeListArray.from_arrays(found.indptr, names), string("|"))

    def table(self) -> pd.DataFrame:
        terms, columns = np.nonzero(self.weights)
        order = np.lexsort([-self.weights[terms, columns], columns])
        terms, columns = terms[order], columns[order]
        return pd.DataFrame(
            {
                "requirement": np.array(self.names, object)[columns],
                "term": np.array(self.terms, object)[terms],
                "relatedness": self.relatedness[terms, columns].round(3),
                "weight": self.weights[terms, columns],
            }
        )

    def features(self) -> list[Feature]:
        return [Feature(name, self._terms(column), top_term=name.lower()) for column, name in enumerate(self.names)]

    def _terms(self, column: int) -> list[Term]:
        """Here a phrase adds to its words. The matcher counts it in place of them, so it takes on their weights.

        That goes for the phrases of other requirements too.
        """
        weights = dict(zip(self.terms, self.weights[:, column].tolist(), strict=True))
        terms = []
        for term, relatedness in zip(self.terms, self.relatedness[:, column].tolist(), strict=True):
            words = term.split() if " " in term else []
            weight = weights[term] + sum(weights.get(term_form(word), weights.get(lemma(word), 0)) for word in words)
            if weights[term] or weight >= LEAST_SHOWN:
                terms.append(Term(term, round(weight, 3), correlation=round(relatedness, 3)))
        return terms
