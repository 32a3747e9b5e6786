"""The one rule that tags, whatever method made the ontology."""

import numpy as np

from onsi.ontology.model import Ontology
from onsi.tagging.matches import Credits, Matches
from onsi.tagging.sentiment import OpinionReader
from onsi.text.clauses import Clauses, split_clauses
from onsi.text.phrasebook import Found, Phrasebook
from onsi.text.tokens import Floats, Ints, Tokens, owners


class Matcher:
    """An ontology as look-up tables. Safe to share between threads."""

    def __init__(self, ontology: Ontology) -> None:
        features = sorted(ontology.features, key=lambda feature: (feature.label.casefold(), feature.label))
        self.labels = [feature.label for feature in features]
        self._threshold, self._best_only = ontology.threshold, ontology.best_only
        terms = [(number, term) for number, feature in enumerate(features) for term in feature.terms]
        self._phrasebook = Phrasebook([term.label for _, term in terms])
        # The last row stands for "no neighbour".
        self._weights = np.zeros((self._phrasebook.size + 1, max(len(features), 1)))
        self._terms = [""] * self._phrasebook.size
        for entry, (number, term) in zip(self._phrasebook.entry_of_label.tolist(), terms, strict=True):
            self._terms[entry] = min(self._terms[entry] or term.label, term.label)
            self._weights[entry, number] = max(self._weights[entry, number], term.weight, key=abs)
        self._pair_features = np.nonzero(self._weights)[1]
        self._pair_bounds = np.cumsum([0, *np.count_nonzero(self._weights, axis=1)])
        self._ambiguous = (self._weights > 0).sum(axis=1) > 1
        numbers = {label: number for number, label in enumerate(self.labels)}
        self._parents = np.array([numbers.get(feature.parent or "", -1) for feature in features], np.int32)
        self._opinions = OpinionReader(ontology.opinions) if ontology.opinions else None

    def match(self, tokens: Tokens, asks: Ints | None = None) -> Matches:
        """`asks` is, for each token, 1 under a question that asks for praise and -1 under one for complaints."""
        clauses = split_clauses(tokens)
        found = self._phrasebook.find(clauses)
        credits = self._credit(clauses, found)
        mentions = self._with_ancestors(self._reaching(credits))
        evidence = self._opinions.read(clauses, asks) if self._opinions else None
        return Matches(self.labels, self._terms, clauses, found, credits, mentions, evidence, asks)

    def _credit(self, clauses: Clauses, found: Found) -> Credits:
        """Give each term to the feature that it and its two neighbours favour. An objection always stands."""
        counts = np.diff(self._pair_bounds)[found.entries]
        bounds = np.concatenate([[0], np.cumsum(counts)])
        match = owners(bounds)
        entries = found.entries[match]
        features = self._pair_features[self._pair_bounds[entries] + np.arange(len(match)) - bounds[match]]
        weights = self._weights[entries, features]
        clause = clauses.clause_of[found.positions]
        contested = np.flatnonzero(self._ambiguous[entries] & (weights > 0))
        support = weights[contested]
        padded_clause, padded_entries = np.append(clause, -1), np.append(found.entries, -1)
        for step in (-1, 1):
            neighbour = match[contested] + step
            beside = padded_clause[neighbour] == clause[match[contested]]
            support = support + self._weights[np.where(beside, padded_entries[neighbour], -1), features[contested]]
        kept = np.ones(len(match), bool)
        kept[contested] = False
        kept[contested[_first_highest(match[contested], support)]] = True
        return Credits.grouped(clause[match[kept]], features[kept], match[kept], weights[kept])

    def _reaching(self, credits: Credits) -> Credits:
        scores = credits.scores
        reached = (scores >= self._threshold) & (scores > 0)
        if self._best_only:
            best = np.zeros(len(scores), bool)
            best[_first_highest(credits.clauses[credits.starts], scores)] = True
            reached &= best
        return credits.groups(reached)

    def _with_ancestors(self, mentions: Credits) -> Credits:
        """A mention of a sub-feature is also one of every feature above it."""
        rows, features = [np.arange(len(mentions.features))], [mentions.features]
        for _ in self.labels:
            inherited = self._parents[features[-1]] >= 0
            if not inherited.any():
                break
            rows.append(rows[-1][inherited])
            features.append(self._parents[features[-1][inherited]])
        if len(rows) == 1:
            return mentions
        row, feature = np.concatenate(rows), np.concatenate(features)
        order = np.argsort(mentions.matches[row], kind="stable")
        row, feature = row[order], feature[order]
        return Credits.grouped(mentions.clauses[row], feature, mentions.matches[row], mentions.weights[row])


def _first_highest(groups: Ints, values: Floats) -> Ints:
    """The index of the first highest value in each run of equal `groups`."""
    if not len(groups):
        return groups
    values = values.round(9)
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    sizes = np.diff(starts, append=len(groups))
    highest = np.flatnonzero(values == np.repeat(np.maximum.reduceat(values, starts), sizes))
    return np.asarray(highest[np.diff(groups[highest], prepend=-1) != 0])
