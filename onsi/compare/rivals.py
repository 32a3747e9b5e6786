"""Naive Bayes, k-means, LDA and LSI, each with the settings that do best on the training rows."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel, LsiModel
from nltk.stem import PorterStemmer
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize

from onsi.compare.scoring import Fitted, figures, match_topics
from onsi.core.errors import OnsiError
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.tokens import Flags, Floats

ALPHAS, FOLDS = (0.03, 0.1, 0.3, 1.0), 4
TOPIC_COUNTS, CUTS = (10, 20, 40), (0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
_WORD = re.compile(r"[^\W\d_]{2,}")
_stem = cache(PorterStemmer().stem)

Strengths = Callable[[sparse.csr_matrix], Floats]
TopicModel = Callable[[sparse.csr_matrix, int, int], Strengths]


@dataclass
class Documents:
    """The term-document matrix of the training rows, which every rival starts from."""

    vectorizer: CountVectorizer
    counts: sparse.csr_matrix
    seconds: float

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Documents":
        start, vectorizer = time.perf_counter(), CountVectorizer(analyzer=_stems, min_df=2)
        try:
            counts = vectorizer.fit_transform(texts)
        except ValueError as error:
            raise OnsiError("No word occurs in two training rows; give more rows, or check --text.") from error
        return cls(vectorizer, counts, time.perf_counter() - start)

    def csv_bytes(self) -> int:
        """The size of the matrix as a CSV file with a header, without writing it."""
        header = sum(len(term.encode()) + 1 for term in self.vectorizer.vocabulary_)
        return int(header + 2 * np.prod(self.counts.shape) + np.floor(np.log10(self.counts.data)).sum())


def _stems(text: str) -> list[str]:
    return [_stem(word) for word in _WORD.findall(text.lower()) if word not in STOP_WORDS]


def naive_bayes(documents: Documents, truth: Flags) -> Fitted:
    """One classifier per feature. Smoothing and each feature's threshold are chosen by cross-validation."""
    trials = {alpha: _best_thresholds(_held_out_odds(documents.counts, truth, alpha), truth) for alpha in ALPHAS}
    alpha = max(trials, key=lambda alpha: trials[alpha][0])
    start, odds = time.perf_counter(), _bayes(documents.counts, truth, alpha)
    return Fitted(
        lambda texts: odds(documents.vectorizer.transform(texts)) >= trials[alpha][1],
        documents.seconds + time.perf_counter() - start,
        f"alpha {alpha}, a threshold per feature",
    )


def _bayes(counts: sparse.csr_matrix, truth: Flags, alpha: float) -> Strengths:
    # `partial_fit` takes the classes, so a fold that lacks a rare feature does no harm. The threshold is the prior.
    models = [MultinomialNB(alpha=alpha, fit_prior=False).partial_fit(counts, y, [False, True]) for y in truth.T]
    weights = np.column_stack([np.diff(model.feature_log_prob_, axis=0)[0] for model in models])
    return lambda counts: np.asarray(counts @ weights)


def _held_out_odds(counts: sparse.csr_matrix, truth: Flags, alpha: float) -> Floats:
    odds, fold_of = np.zeros(truth.shape), np.arange(len(truth)) % FOLDS
    for fold in range(FOLDS):
        odds[fold_of == fold] = _bayes(counts[fold_of != fold], truth[fold_of != fold], alpha)(counts[fold_of == fold])
    return odds


def _best_thresholds(odds: Floats, truth: Flags) -> tuple[float, Floats]:
    """The mean F1 with the best threshold for each feature, and those thresholds."""
    cuts = np.quantile(odds, 1 - np.geomspace(0.002, 1, 100), axis=0)
    f1 = np.array([figures(truth, odds >= cut)["f1"] for cut in cuts])
    return float(f1.max(axis=0).mean()), cuts[f1.argmax(axis=0), np.arange(truth.shape[1])]


def topic_rival(model: TopicModel, documents: Documents, truth: Flags, seed: int) -> Fitted:
    """The number of topics, the strength at which a row has one, and which feature each serves follow the labels."""
    trials = []
    for count in sorted({min(count, *documents.counts.shape) for count in (truth.shape[1], *TOPIC_COUNTS)}):
        start, strengths = time.perf_counter(), model(documents.counts, count, seed)
        seconds, found = documents.seconds + time.perf_counter() - start, strengths(documents.counts)
        for cut in CUTS[:1] if model is k_means else CUTS:
            serves = match_topics(found >= cut, truth)
            setting = f"{count} clusters" if model is k_means else f"{count} topics, from strength {cut}"
            fitted = Fitted(partial(_predict, documents, strengths, cut, serves), seconds, setting)
            trials.append((figures(truth, (found >= cut) @ serves)["f1"].mean(), fitted))
    return max(trials, key=lambda trial: trial[0])[1]


def _predict(documents: Documents, strengths: Strengths, cut: float, serves: Flags, texts: Sequence[str]) -> Flags:
    return np.asarray((strengths(documents.vectorizer.transform(texts)) >= cut) @ serves)


def k_means(counts: sparse.csr_matrix, count: int, seed: int) -> Strengths:
    weighting = TfidfTransformer(sublinear_tf=True).fit(counts)
    model = KMeans(count, n_init=3, random_state=seed).fit(weighting.transform(counts))
    return lambda counts: np.eye(count)[model.predict(weighting.transform(counts))]


def lda(counts: sparse.csr_matrix, count: int, seed: int) -> Strengths:
    # About as many updates whatever the size of the corpus.
    passes = int(np.clip(30_000 // counts.shape[0], 1, 10))
    model = LdaModel(_corpus(counts), count, _terms(counts), passes=passes, eval_every=None, random_state=seed)
    return lambda counts: normalize(model.inference(list(_corpus(counts)))[0], "l1")


def lsi(counts: sparse.csr_matrix, count: int, seed: int) -> Strengths:
    """The sign of a dimension means nothing, so each of its two ends is a topic."""
    weighting = TfidfTransformer(sublinear_tf=True).fit(counts)
    model = LsiModel(_corpus(weighting.transform(counts)), count, _terms(counts), random_seed=seed)
    ends = np.hstack([model.get_topics().T, -model.get_topics().T])
    return lambda counts: normalize(weighting.transform(counts) @ ends) * np.sqrt(2)


def _corpus(counts: sparse.csr_matrix) -> Any:
    return Sparse2Corpus(counts, documents_columns=False)


def _terms(counts: sparse.csr_matrix) -> dict[int, str]:
    return {number: str(number) for number in range(counts.shape[1])}
