"""Naive Bayes, k-means, LDA and LSI, each with the settings that do best on the training rows."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import tomotopy
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize

from onsi.compare.scoring import Fitted, figures, match_topics
from onsi.core.arrays import Flags, Floats
from onsi.core.errors import OnsiError
from onsi.text.english.lemmas import lemma
from onsi.text.english.stopwords import STOP_WORDS

ALPHAS, FOLDS = (0.03, 0.1, 0.3, 1.0), 4
TOPIC_COUNTS, CUTS = (10, 20, 40), (0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
_WORD = re.compile(r"[^\W\d_]{2,}")
# Gibbs sampling: sweeps over the training rows, and over each row that is then read.
_TRAINING_SWEEPS, _READING_SWEEPS = 200, 20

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
        start, vectorizer = time.perf_counter(), CountVectorizer(analyzer=_lemmas, min_df=2)
        try:
            counts = vectorizer.fit_transform(texts)
        except ValueError as error:
            raise OnsiError("No word occurs in two training rows; give more rows, or check --text.") from error
        return cls(vectorizer, counts, time.perf_counter() - start)

    def csv_bytes(self) -> int:
        """The size of the matrix as a CSV file with a header, without writing it."""
        header = sum(len(term.encode()) + 1 for term in self.vectorizer.vocabulary_)
        return int(header + 2 * np.prod(self.counts.shape) + np.floor(np.log10(self.counts.data)).sum())


def _lemmas(text: str) -> list[str]:
    return [lemma(word) for word in _WORD.findall(text.lower()) if word not in STOP_WORDS]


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
    model = tomotopy.LDAModel(k=count, seed=seed)
    for words in filter(None, _bags(counts)):
        model.add_doc(words)
    # More workers would make the result depend on the machine.
    model.train(_TRAINING_SWEEPS, workers=1)

    def strengths(counts: sparse.csr_matrix) -> Floats:
        shares = np.zeros((counts.shape[0], count))
        if documents := [model.make_doc(words) for words in _bags(counts) if words]:
            shares[counts.getnnz(axis=1) > 0] = model.infer(documents, _READING_SWEEPS, workers=1)[0]
        return shares

    return strengths


def lsi(counts: sparse.csr_matrix, count: int, seed: int) -> Strengths:
    """The sign of a dimension means nothing, so each of its two ends is a topic."""
    weighting = TfidfTransformer(sublinear_tf=True).fit(counts)
    topics = TruncatedSVD(count, random_state=seed).fit(weighting.transform(counts)).components_.T
    ends = np.hstack([topics, -topics])
    return lambda counts: normalize(weighting.transform(counts) @ ends) * np.sqrt(2)


def _bags(counts: sparse.csr_matrix) -> list[list[str]]:
    """Each row's words, by their numbers."""
    words = np.repeat(counts.indices, counts.data).astype(str)
    return [bag.tolist() for bag in np.split(words, np.cumsum(np.asarray(counts.sum(axis=1)).ravel())[:-1])]
