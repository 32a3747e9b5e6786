"""Step 3: the Bag-of-Requirements, one score per review and requirement."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from onsi.cfslda.seeds import Features
from onsi.core.arrays import Flags, Floats, strings
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.requirements.batches import batches
from onsi.requirements.defaults import EMBEDDING_SHARE, THRESHOLD
from onsi.requirements.learning import learn, learning_corpus
from onsi.requirements.request import Request
from onsi.reviews.options import Source
from onsi.text.clauses import split_clauses
from onsi.text.encoder import load_encoder
from onsi.text.tokens import tokenize


class BagOfRequirements(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from texts to requirement scores. Only `fit` needs the encoder."""

    def __init__(
        self,
        requirements: Features | None = None,
        *,
        examples: "Source | None" = None,
        catalogue: Ontology | PathLike | None = None,
        embedding_share: float = EMBEDDING_SHARE,
        threshold: float = THRESHOLD,
        seed: int = 0,
        encoder: PathLike | None = None,
    ) -> None:
        self.requirements, self.examples, self.catalogue = requirements, examples, catalogue
        self.embedding_share, self.threshold = embedding_share, threshold
        self.seed, self.encoder = seed, encoder

    def fit(self, texts: Iterable[str], y: object = None) -> Self:
        """`y` belongs to a pipeline's later steps. Labels for the requirements go in `examples`."""
        request = Request(
            self.requirements, self.examples, self.catalogue, self.embedding_share, self.threshold, self.seed
        )
        self.model_ = learn(learning_corpus(_as_arrow(texts), request), request, load_encoder(self.encoder))
        return self

    def fit_transform(self, texts: Iterable[str], y: object = None) -> Floats:
        """Reads the texts once, as they may come from a generator."""
        read = _as_arrow(texts).to_pylist()
        return self.fit(read).transform(read)

    def transform(self, texts: Iterable[str]) -> Floats:
        check_is_fitted(self)
        bags = (self.model_.bag(split_clauses(tokenize(batch))) for batch in batches(_as_arrow(texts)))
        return np.vstack([self.model_.scores(bag) for bag in bags])

    def predict(self, texts: Iterable[str]) -> Flags:
        """Whether each text meets each requirement, by k-nearest neighbours."""
        scores = np.asarray(self.transform(texts))
        return self.model_.relevant(scores)

    def get_feature_names_out(self, input_features: object = None) -> Any:
        check_is_fitted(self)
        return np.array(self.model_.names, object)

    def enriched_vectors(self) -> pd.DataFrame:
        """The columns are requirement, term, relatedness and weight."""
        check_is_fitted(self)
        return self.model_.table()


def _as_arrow(texts: Iterable[str]) -> pa.Array:
    if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
        raise OnsiError("BagOfRequirements takes one text per review; pass a list of texts or a single column.")
    return strings(["" if pd.isna(text) else str(text) for text in texts])
