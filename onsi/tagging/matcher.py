"""The one rule that tags, whatever method made the ontology."""

import numpy as np

from onsi.core.arrays import Flags, Floats, Ints, owners, stretches
from onsi.ontology.model import MAKES_POINT, NEUTRAL, OPINIONS, Feature, Ontology
from onsi.tagging.answers import Answers
from onsi.tagging.matches import Credits, Matches, PointsMade
from onsi.tagging.reader.questions import Asked
from onsi.tagging.reader.sentiment import OpinionReader, Verdicts
from onsi.text.clauses import Clauses, split_clauses
from onsi.text.english.lemmas import lemma, term_form
from onsi.text.phrasebook import Found, Phrasebook, keys_of
from onsi.text.tokens import Tokens


class TermTable:
    """The terms of some features or points: a phrasebook, and each entry's weight for each of them."""

    def __init__(self, concepts: list[Feature], rivals: bool = True) -> None:
        terms = [(number, term) for number, concept in enumerate(concepts) for term in concept.terms]
        self.phrasebook = Phrasebook([term.label for _, term in terms])
        # The last row stands for "no neighbour".
        self.weights = np.zeros((self.phrasebook.size + 1, max(len(concepts), 1)))
        self.labels = [""] * self.phrasebook.size
        for entry, (number, term) in zip(self.phrasebook.entry_of_label.tolist(), terms, strict=True):
            self.labels[entry] = min(self.labels[entry] or term.label, term.label)
            self.weights[entry, number] = max(self.weights[entry, number], term.weight, key=abs)
        if not rivals:
            self._see_through()
        self._pair_concepts = np.nonzero(self.weights)[1]
        self._pair_bounds = np.cumsum([0, *np.count_nonzero(self.weights, axis=1)])

    def _see_through(self) -> None:
        """One point's "long wait" or "waiting" must not hide "wait" from another: there it weighs as its words do."""
        keys = keys_of(self.labels)
        words = {key[0]: entry for entry, key in enumerate(keys) if len(key) == 1}
        own = self.weights.copy()
        for entry, (label, key) in enumerate(zip(self.labels, keys, strict=True)):
            forms = label.lower().split() if len(key) > 1 else map(lemma, key)
            parts = own[[words.get(term_form(form), words.get(lemma(form), -1)) for form in forms]].sum(axis=0)
            self.weights[entry] = np.where(own[entry] != 0, own[entry], parts)

    def pairs(self, found: Found) -> tuple[Ints, Ints, Floats]:
        """Each match once for each concept in which it has a weight: the match, the concept and the weight."""
        counts = np.diff(self._pair_bounds)[found.entries]
        match = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        concepts = self._pair_concepts[stretches(self._pair_bounds[found.entries], counts)]
        return match, concepts, self.weights[found.entries[match], concepts]


class Matcher:
    """An ontology as look-up tables. Safe to share between threads."""

    def __init__(self, ontology: Ontology) -> None:
        features = sorted(ontology.features, key=lambda feature: (feature.label.casefold(), feature.label))
        points = sorted(ontology.points, key=lambda point: point.label)
        self.labels, self.statements = [feature.label for feature in features], [point.label for point in points]
        self._threshold, self._best_only = ontology.threshold, ontology.best_only
        self._terms, self._point_terms = TermTable(features), TermTable([*points], rivals=False)
        self._ambiguous = (self._terms.weights > 0).sum(axis=1) > 1
        numbers = {label: number for number, label in enumerate(self.labels)}
        self._parents = np.array([numbers.get(feature.parent or "", -1) for feature in features], np.int32)
        self.feature_of_point = np.array([numbers[point.parent or ""] for point in points], np.int32)
        makes = [opinion in MAKES_POINT[point.opinion] for point in points for opinion in OPINIONS]
        self.makes_point = np.array(makes, bool).reshape(-1, len(OPINIONS))
        self.reader = OpinionReader(ontology)
        self._opinion_words = frozenset(
            key[0] for key in keys_of([each.label for each in ontology.opinions]) if len(key) == 1
        )
        self.answers = Answers(ontology)

    def match(self, tokens: Tokens, asked: Asked | None = None) -> Matches:
        """Without `asked`, the texts answer no question."""
        asked = asked or Asked.alike(tokens)
        clauses = split_clauses(tokens, asked.bounds)
        found = self._terms.phrasebook.find(clauses)
        credits = self._credit(clauses, found)
        found, point_credits = self._with_point_terms(clauses, found)
        points = self._reaching(point_credits)
        candidates, stands_alone = self._with_features_of(points, self._reaching(credits))
        verdicts = self.reader.verdicts(clauses, candidates.subjects(found), asked)
        made, makes_any = self._points_made(points, candidates, verdicts)
        stands = stands_alone | makes_any
        mentions, verdicts = self._with_ancestors(candidates.groups(stands), verdicts[stands])
        terms = self._terms.labels + self._point_terms.labels
        return Matches(
            self.labels,
            self.statements,
            terms,
            clauses,
            found,
            credits,
            point_credits,
            mentions,
            verdicts,
            made,
            self._opinion_words,
        )

    def _credit(self, clauses: Clauses, found: Found) -> Credits:
        """Give each term to the feature that it and its two neighbours favour. An objection always stands."""
        match, features, weights = self._terms.pairs(found)
        clause = clauses.clause_of[found.positions]
        contested = np.flatnonzero(self._ambiguous[found.entries[match]] & (weights > 0))
        support = weights[contested]
        padded_clause, padded_entries = np.concatenate([clause, [-1]]), np.concatenate([found.entries, [-1]])
        for step in (-1, 1):
            neighbour = match[contested] + step
            beside = padded_clause[neighbour] == clause[match[contested]]
            entries = np.where(beside, padded_entries[neighbour], -1)
            support = support + self._terms.weights[entries, features[contested]]
        kept = np.ones(len(match), bool)
        kept[contested] = False
        kept[contested[_first_highest(match[contested], support)]] = True
        return Credits.grouped(clause[match[kept]], features[kept], match[kept], weights[kept])

    def _with_point_terms(self, clauses: Clauses, found: Found) -> tuple[Found, Credits]:
        """Points do not compete for terms, with features or with each other. Their matches go after `found`."""
        more = self._point_terms.phrasebook.find(clauses) if self.statements else found[np.zeros(0, int)]
        # Two halves are to mean "both", so a term that is said twice counts once.
        pairs = clauses.clause_of[more.positions].astype(np.int64) * len(self._point_terms.labels) + more.entries
        more = more[np.sort(np.unique(pairs, return_index=True)[1])]
        match, points, weights = self._point_terms.pairs(more)
        clause = clauses.clause_of[more.positions[match]]
        entries = np.append(found.entries, more.entries + len(self._terms.labels))
        both = Found(np.append(found.positions, more.positions), np.append(found.lengths, more.lengths), entries)
        return both, Credits.grouped(clause, points, match + len(found.entries), weights)

    def _reaching(self, credits: Credits) -> Credits:
        scores = credits.scores
        reached = (scores >= self._threshold) & (scores > 0)
        if self._best_only:
            best = np.zeros(len(scores), bool)
            best[_first_highest(credits.clauses[credits.starts], scores)] = True
            reached &= best
        return credits.groups(reached)

    def _with_features_of(self, points: Credits, mentions: Credits) -> tuple[Credits, Flags]:
        """The mentions, and the features that only a point's terms speak for; and which are of the first kind."""
        if not len(points.starts):
            return mentions, np.ones(len(mentions.starts), bool)
        keys = points.keys(self.feature_of_point)
        order = np.argsort(keys, kind="stable")
        best = np.zeros(len(keys), bool)
        best[order[_first_highest(keys[order], points.scores[order])]] = True
        added = points.groups(best & (mentions.find(keys) < 0))
        both = Credits.grouped(
            np.append(mentions.clauses, added.clauses),
            np.append(mentions.features, self.feature_of_point[added.features]),
            np.append(mentions.matches, added.matches),
            np.append(mentions.weights, added.weights),
        )
        return both, mentions.find(both.keys()) >= 0

    def _points_made(self, points: Credits, mentions: Credits, verdicts: Verdicts) -> tuple[PointsMade, Flags]:
        """The points whose mention has the opinion that they require, and which mentions those are."""
        keys, point = points.keys(self.feature_of_point), points.features[points.starts]
        mention = mentions.find(keys)
        fits = self.makes_point[point, verdicts.opinions[mention]]
        made = PointsMade(keys[fits], points.clauses[points.starts][fits], point[fits], points.scores[fits])
        return made, np.bincount(mention[fits], minlength=len(mentions.starts)) > 0

    def _with_ancestors(self, mentions: Credits, verdicts: Verdicts) -> tuple[Credits, Verdicts]:
        """A mention of a sub-feature is also one of every feature above it, which takes the strongest opinion."""
        rows, features = [np.arange(len(mentions.features))], [mentions.features]
        for _ in self.labels:
            inherited = self._parents[features[-1]] >= 0
            if not inherited.any():
                break
            rows.append(rows[-1][inherited])
            features.append(self._parents[features[-1][inherited]])
        if len(rows) == 1:
            return mentions, verdicts
        row, feature = np.concatenate(rows), np.concatenate(features)
        order = np.argsort(mentions.matches[row], kind="stable")
        row, feature = row[order], feature[order]
        # Grouping the rows' numbers in place of their matches shows which mention each came from.
        joined = Credits.grouped(mentions.clauses[row], feature, row, mentions.weights[row])
        origin = owners(mentions.bounds)[joined.matches]
        joined.matches = mentions.matches[joined.matches]
        # An opinion on the feature itself comes first, since its points required that one.
        is_own = mentions.features[mentions.starts][origin] == joined.features
        takes_side = verdicts.opinions[origin] != OPINIONS.index(NEUTRAL)
        strength = np.abs(verdicts.sentiments[origin]) + takes_side * (2 + 2 * is_own)
        return joined, verdicts[origin[_first_highest(owners(joined.bounds), strength)]]


def _first_highest(groups: Ints, values: Floats) -> Ints:
    """The index of the first highest value in each run of equal `groups`."""
    if not len(groups):
        return groups
    values = values.round(9)
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    sizes = np.diff(starts, append=len(groups))
    highest = np.flatnonzero(values == np.repeat(np.maximum.reduceat(values, starts), sizes))
    return np.asarray(highest[np.diff(groups[highest], prepend=-1) != 0])
