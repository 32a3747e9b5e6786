"""The mentions that are fittest to quote, kept as the batches pass."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from onsi.analysis.quotes import fitness
from onsi.analysis.sums.cells import Cells, Concepts
from onsi.core.arrays import Flags, Floats, Ints, arrow, mapped
from onsi.ontology.model import COMPLAINT, LOOKUP, NEUTRAL, OPINIONS, PRAISE, REQUEST, Ontology
from onsi.report.quotes import content_words
from onsi.tagging.batches import TaggedBatch, as_frame
from onsi.tagging.matcher import TermTable
from onsi.text.clauses import split_clauses
from onsi.text.english.lemmas import lemma
from onsi.text.english.quoting import ASKS, COARSE, CONNECTIVE, FRAGMENT, SENTENCE
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.tokens import Tokens, tokenize

# For each concept and opinion: the lines kept in all, and for each provider or week.
_KEPT, _KEPT_EACH = 150, 8
_LEAST_PRUNED = 200_000
# What each trait adds to a quote's fitness. A strong opinion adds about 1.
_TRAITS = {
    "^[A-Z][a-z ]": 0.4,
    SENTENCE: 0.5,
    CONNECTIVE: -0.3,
    FRAGMENT: -0.7,
    COARSE: -3,
    "[\u2600-\u27bf\U0001f000-\U0001faff]": -1,  # emoji
    r"[A-Z]{4,} [A-Z]{2,}|\n|\.\.|\w[.,]\w| [b-z] |\([^)]*$": -0.6,  # careless typing
}
_ANSWERED, _MIXED, _OTHER_SUBJECTS = 2.0, -1.5, -1.2
_ASKS_OUTRIGHT, _POINT_TERMS, _ECHO = 2.0, 2.0, 1.5


class Candidates:
    """A line is a mention with an opinion, once for its feature and once for each point that it makes."""

    def __init__(self, ontology: Ontology) -> None:
        self._concepts = Concepts(ontology)
        self._points = np.flatnonzero(self._concepts.is_point)
        self._point_terms = TermTable([self._concepts.all[place] for place in self._points])
        self._parts: list[pd.DataFrame] = []

    def see(self, tagged: TaggedBatch) -> None:
        cells, found = Cells(self._concepts, tagged), tagged.found
        owner = tagged.owner[cells.mention]
        facts = tagged.batch.select(
            [n for n in ("row", "provider", "date", "rating") if n in tagged.batch.column_names]
        )
        lines = as_frame(facts.take(arrow(owner))).reindex(columns=["row", "provider", "date", "rating"])
        lines = lines.join(as_frame(found.select(["quote", "terms"]).take(arrow(cells.mention))))
        side = cells.has(PRAISE).astype(int) - cells.has(COMPLAINT)
        fit = fitness(found)[cells.mention] + self._clarity(tagged, cells, side)
        lines = lines.assign(concept=cells.concept, opinion=cells.opinion, side=side, fitness=fit)
        lines = lines[(cells.opinion != OPINIONS.index(NEUTRAL)) & lines["quote"].notna()]
        self._parts.append(lines.astype({"date": "datetime64[s]", "rating": float}))
        if sum(map(len, self._parts[1:])) > max(len(self._parts[0]), _LEAST_PRUNED):
            self._parts = [_pruned(pd.concat(self._parts, ignore_index=True))]

    def best(self) -> pd.DataFrame:
        """The lines, fittest first. `echo` is the share of a point's words that its line has, and 1 for a feature."""
        lines = pd.concat(self._parts, ignore_index=True)
        # A complaint in a review with top marks is the likeliest to be a misreading.
        lines["fitness"] += (lines["side"] * (lines["rating"].rank(pct=True) - 0.5) * 2).fillna(0)
        lines = _pruned(lines).assign(echo=1.0)
        lines["fitness"] += _readability(lines["quote"])
        requests = lines["quote"][lines["opinion"] == OPINIONS.index(REQUEST)]
        lines.loc[requests.index, "fitness"] += _ASKS_OUTRIGHT * _has(requests, ASKS)
        if len(of_points := lines[self._concepts.is_point[lines["concept"]]]):
            tokens, places = tokenize(pa.array(of_points["quote"])), of_points["concept"].to_numpy()
            strengths, echoes = self._point_strengths(tokens, places), self._echoes(tokens, places)
            lines.loc[of_points.index, "echo"] = echoes
            lines.loc[of_points.index, "fitness"] += _POINT_TERMS * strengths + _ECHO * echoes
        return lines.take(_fittest_first(lines)).reset_index(drop=True)

    def _clarity(self, tagged: TaggedBatch, cells: Cells, side: Floats) -> Floats:
        """A good quote has one subject and one side, is true to its review, and at best was read by somebody."""
        found, owner, clause = tagged.found, tagged.owner[cells.mention], cells.clause
        subjects = np.bincount(clause, self._concepts.is_main[cells.concept])[clause]
        subjects += np.bincount(clause, self._concepts.is_point[cells.concept])[clause].clip(1) - 1
        is_mixed = (np.bincount(clause, side > 0) * np.bincount(clause, side < 0) > 0)[clause]
        mood = (np.bincount(owner, side) / (np.bincount(owner) + 1))[owner]
        clarity = _MIXED * is_mixed + side * mood / 2 + _OTHER_SUBJECTS * np.log2(subjects.clip(1))
        if "source" in found.column_names:
            clarity += _ANSWERED * mapped(found["source"], LOOKUP.__ne__, bool)[cells.mention]
        return np.asarray(clarity)

    def _point_strengths(self, quotes: Tokens, places: Ints) -> Floats:
        """From 0 to 1, how strongly a point's best term speaks for each of its lines, against its other lines."""
        found = self._point_terms.phrasebook.find(split_clauses(quotes))
        line = quotes.text_of[found.positions]
        point = np.searchsorted(self._points, places[line])
        # One telling term says more than several weak ones, or than itself repeated.
        scores = np.zeros(len(places))
        np.maximum.at(scores, line, self._point_terms.weights[found.entries, point])
        return pd.Series(scores).groupby(places).rank(pct=True).to_numpy()

    def _echoes(self, quotes: Tokens, places: Ints) -> Floats:
        """The share of its point's words that each line has."""
        statements = [content_words(label) for label in self._concepts.labels]
        codes = {word: code for code, word in enumerate(set().union(*statements), 1)}
        says = np.array([[False, *(word in own for word in codes)] for own in statements])
        words = quotes.lookup(lambda word: word not in STOP_WORDS and codes.get(lemma(word), 0), np.int64)
        pairs = (quotes.text_of.astype(np.int64) << 32 | words)[says[places[quotes.text_of], words]]
        echoed = np.bincount(pd.unique(pairs) >> 32, minlength=len(places))
        return np.asarray(echoed / says.sum(axis=1).clip(1)[places])


def _readability(quotes: pd.Series) -> Floats:
    which, distinct = quotes.factorize()
    traits = np.column_stack([_has(pd.Series(distinct), trait) for trait in _TRAITS])
    return np.asarray((traits @ list(_TRAITS.values()))[which])


def _has(texts: pd.Series, pattern: str) -> Flags:
    """pandas would hand most of these patterns to Python's slower engine."""
    return np.asarray(pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern))


def _fittest_first(lines: pd.DataFrame) -> Ints:
    return np.lexsort((lines["row"], -lines["fitness"]))


def _pruned(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines keep their order, as moving their texts takes longer than all the rest."""
    order = _fittest_first(lines)
    lists = (lines["concept"] * len(OPINIONS) + lines["opinion"]).to_numpy()[order]
    kept = pd.Series(lists).groupby(lists, sort=False).cumcount() < _KEPT
    for part in (lines["provider"], lines["date"].dt.to_period("W")):
        shorter = part.factorize()[0][order] << 32 | lists
        kept |= kept.groupby(shorter, sort=False).cumcount() < _KEPT_EACH
    return lines[np.bincount(order, kept, len(order)) > 0]
