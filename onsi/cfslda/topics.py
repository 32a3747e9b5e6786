"""Latent Dirichlet allocation by Gibbs sampling."""

from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
import tomotopy
from scipy import sparse
from scipy.special import gammaln

from onsi.core.arrays import Floats

Documents = list[list[str]]
SWEEPS = 60
ALPHA, ETA = 0.1, 0.01


@dataclass
class Topics:
    """Terms by topics: how often the sampler gave each term to each topic."""

    counts: Floats
    eta: float

    @property
    def scores(self) -> Floats:
        """The LDA score: each term's probability in each topic."""
        return np.asarray((self.counts + self.eta) / (self.counts + self.eta).sum(axis=0))


def documents(counts: sparse.csr_array) -> Documents:
    """The rows that hold anything, with each term written as its number."""
    names = np.array([str(term) for term in range(counts.shape[1])], object)
    words = np.repeat(names[counts.indices], counts.data.astype(int)).tolist()
    bounds = np.append(0, np.cumsum(counts.data.astype(int)))[counts.indptr].tolist()
    return [words[start:end] for start, end in pairwise(bounds) if end > start]


def sampler(texts: Documents, topics: int, seed: int, alpha: float = ALPHA, eta: float = ETA) -> Any:
    model = tomotopy.LDAModel(k=topics, alpha=alpha, eta=eta, seed=seed)
    model.optim_interval = 0
    for words in texts:
        model.add_doc(words)
    return model


def sweep(model: Any, times: int) -> None:
    # More workers would give another result on every run.
    model.train(times, workers=1)


def assigned(model: Any, terms: int) -> Topics:
    numbers = np.array([int(word) for word in model.vocabs])
    words = np.fromiter(chain.from_iterable(document.words for document in model.docs), np.int64)
    topics = np.fromiter(chain.from_iterable(document.topics for document in model.docs), np.int64)
    counts = np.zeros((terms, model.k), np.float32)
    np.add.at(counts, (numbers[words], topics), 1)
    return Topics(counts, model.eta)


def word_likelihood(model: Any) -> float:
    """log P(words | the current assignments)."""
    size = len(model.vocabs)
    totals = np.asarray(model.get_count_by_topics()) + size * model.eta
    smoothed = np.array([model.get_topic_word_dist(topic) for topic in range(model.k)], float) * totals[:, None]
    constant = gammaln(size * model.eta) - size * gammaln(model.eta)
    return float(model.k * constant + gammaln(smoothed).sum() - gammaln(totals).sum())


def seeded_topics(counts: sparse.csr_array, prior: Floats, free_topics: int, seed: int) -> Topics:
    """One topic for each column of the word prior, then `free_topics` that take up everything else."""
    model = sampler(documents(counts), prior.shape[1] + free_topics, seed)
    for term in np.flatnonzero(prior.any(axis=1) & (counts.sum(axis=0) > 0)):
        model.set_word_prior(str(term), [*(prior[term] + ETA).tolist(), *[ETA] * free_topics])
    sweep(model, SWEEPS)
    return assigned(model, counts.shape[1])
