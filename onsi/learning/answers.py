"""Keep the answers to yes/no questions, and let them improve the terms for other reviews."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from onsi.cfslda.corpus import Corpus, term_counts
from onsi.cfslda.correlation import MAX_WEIGHT
from onsi.cfslda.regression import SLOPE, fit_weights
from onsi.core.arrays import Flags, Floats, Ints
from onsi.learning.points.fitting import WEAKEST
from onsi.learning.questions import likeliest_clauses
from onsi.ontology.baseline import corrected_in, record_additions, replace_learned
from onsi.ontology.model import MAKES_POINT, OPINIONS, PERSON, Answer, Feature, Ontology, Point, Term, term_key
from onsi.ontology.normal import normalise
from onsi.tagging.answers import review_key
from onsi.tagging.bands import TAGGED, bands_of
from onsi.tagging.matcher import Matcher
from onsi.tagging.reader import clause_opinions
from onsi.text.english.lemmas import lemma
from onsi.text.english.probes import GENERAL_WORDS, INCIDENTAL
from onsi.text.phrasebook import Phrasebook, keys_of
from onsi.text.tokens import tokenize

# Unanswered reviews, to this many characters in all, keep a word that turns up everywhere from gaining by one yes.
BACKGROUND_CHARACTERS, BACKGROUND_SHARE = 250_000, 0.1
# All of a concept's weights may first be scaled by one of these, at this price for each unit of the logarithm squared.
SCALES, SCALE_PENALTY = np.geomspace(0.5, 2.5, 25), 4.0
# F1 is highest if reviews with somewhat less than an even chance are tagged, so a yes counts for more than a no.
YES_WEIGHT = 1.5
L2_PENALTY, MAX_NEW_TERMS = 4.0, 12


@dataclass(frozen=True)
class Reply:
    """An answer on a review's `text`, to a question that was `drawn` by chance or not. `label` names the concept.

    `opinion` corrects a feature's opinion, and `clause` numbers the clause that is meant; by default the likeliest.
    """

    text: str
    label: str
    yes: bool
    drawn: bool = True
    opinion: str = ""
    source: str = PERSON
    clause: int | None = None


def record(ontology: Ontology, replies: Sequence[Reply]) -> set[str]:
    """Store the replies, in place, and return the labels of the concepts whose answers changed."""
    replies = [reply for reply in replies if reply.text.strip()]
    concepts = [ontology.feature(reply.label) for reply in replies]
    matches = Matcher(ontology).match(tokenize([reply.text for reply in replies]))
    distinct = list({concept.label: concept for concept in concepts}.values())
    bands = dict(zip((concept.label for concept in distinct), bands_of(matches, distinct), strict=True))
    read, firsts = (
        clause_opinions(matches.clauses).argmax(axis=1),
        np.searchsorted(matches.clauses.texts, range(len(replies))),
    )
    changed = set()
    for at, clause in enumerate(likeliest_clauses(matches, concepts)):
        reply, concept = replies[at], concepts[at]
        old, band = concept.answers.get(key := review_key(reply.text)), int(bands[concept.label][at])
        is_same = old and (old.yes, old.source) == (reply.yes, reply.source) and reply.opinion in ("", old.opinion)
        if is_same or (old and old.source == PERSON != reply.source):
            continue
        clause = clause if reply.clause is None else min(firsts[at] + reply.clause, len(read) - 1)
        is_missed = reply.yes and band < TAGGED and not isinstance(concept, Point)
        # The lookup has since learned from an old answer, so only its old band says how good the lookup is.
        drawn_in = old.band if old else band if reply.drawn else None
        opinion = reply.opinion or (OPINIONS[read[clause]] if is_missed else "")
        concept.answers[key] = Answer(reply.yes, reply.source, drawn_in, int(clause - firsts[at]) * reply.yes, opinion)
        changed.add(concept.label)
    return changed


def learn(
    ontology: Ontology, texts: Sequence[str], labels: Collection[str] | None = None, providers: Collection[str] = ()
) -> None:
    """Refit, in place, the terms of the concepts with these `labels`, or of all, to their answers among the texts."""
    concepts = [each for each in ontology.concepts if each.answers and (labels is None or each.label in labels)]
    if ontology.best_only or not concepts:
        return
    keys, wanted = {review_key(text): text for text in texts}, {key for each in concepts for key in each.answers}
    others = sorted(keys.keys() - wanted)
    others = others[: np.searchsorted(np.cumsum([len(keys[key]) for key in others]), BACKGROUND_CHARACTERS)]
    chosen = sorted(keys.keys() & wanted) + others
    corpus = Corpus([keys[key] for key in chosen], providers=providers)
    normalise(ontology)
    record_additions(ontology)
    lesson = _Lesson(corpus, chosen, ontology)
    for concept in concepts:
        if not concept.answers.keys().isdisjoint(chosen):
            replace_learned(ontology, concept, lesson.terms_for(concept))
    normalise(ontology)


class _Lesson:
    """Answered reviews and some others, as clauses. Only words that several reviews use may become terms."""

    def __init__(self, corpus: Corpus, keys: list[str], ontology: Ontology) -> None:
        vocabulary, self._ontology = corpus.vocabulary, ontology
        self._clauses, self._keys, self._chances = corpus.clauses, keys, clause_opinions(corpus.clauses)
        is_plain = [
            " " not in term and term not in INCIDENTAL and term not in GENERAL_WORDS for term in vocabulary.terms
        ]
        self._words = [vocabulary.terms[at] for at in np.flatnonzero(~vocabulary.maybe_names & is_plain)]
        self._word_counts = term_counts(self._clauses, self._words).tocsc()

    def terms_for(self, concept: Feature) -> list[Term]:
        answers = [concept.answers.get(key) for key in self._keys]
        said = np.array([np.nan if answer is None else answer.yes for answer in answers])[self._clauses.texts]
        eligible = self._eligible(concept)
        own = self._counts([term.label for term in concept.terms])
        new = self._new_words(concept, eligible & (said == 1))
        design = sparse.hstack([own, self._word_counts[:, new]], "csr")[eligible]
        if isinstance(concept, Point):
            design = design.minimum(1)
        weights = np.append([term.weight for term in concept.terms], np.zeros(len(new)))
        corrected = corrected_in(self._ontology, concept)
        is_fixed = np.array([term_key(term.label) in corrected for term in concept.terms] + [False] * len(new))
        fitted = _refit(design, weights, is_fixed, said[eligible], self._clauses.texts[eligible])
        old = [
            Term(t.label, round(w, 2), t.lda_score, t.correlation)
            for t, w in zip(concept.terms, fitted.tolist(), strict=False)
        ]
        gained = sorted(zip(fitted[len(old) :].tolist(), new.tolist(), strict=True), reverse=True)[:MAX_NEW_TERMS]
        terms = old + [Term(self._words[word], round(weight, 2)) for weight, word in gained]
        return [term for term in terms if abs(term.weight) >= WEAKEST]

    def _eligible(self, concept: Feature) -> Flags:
        fitting = MAKES_POINT[concept.opinion] if isinstance(concept, Point) else OPINIONS
        return np.asarray(self._chances[:, [OPINIONS.index(each) for each in fitting]].sum(axis=1) >= 0.3)

    def _counts(self, labels: list[str]) -> sparse.csr_array:
        """Clauses by terms as the matcher finds them, longest first."""
        phrasebook = Phrasebook(labels)
        found, term_of = phrasebook.find(self._clauses), np.zeros(phrasebook.size, np.int64)
        term_of[phrasebook.entry_of_label] = np.arange(len(labels))
        places = self._clauses.clause_of[found.positions], term_of[found.entries]
        return sparse.csr_array((np.ones(len(found.entries)), places), (len(self._clauses), len(labels)))

    def _new_words(self, concept: Feature, confirmed: Flags) -> Ints:
        """Words of the confirmed reviews. A feature takes none from another, whose own answers must decide that."""
        rivals = [concept] if isinstance(concept, Point) else self._ontology.features
        labels = [term.label for each in rivals for term in each.terms if each is concept or term.weight >= 1]
        held = {key[0] for key in keys_of(labels) if len(key) == 1}
        used = np.flatnonzero(self._word_counts.T @ confirmed.astype(np.float32))
        return np.array([at for at in used if held.isdisjoint((self._words[at], lemma(self._words[at])))], np.int64)


def _refit(design: sparse.csr_array, weights: Floats, is_fixed: Flags, said: Floats, texts: Ints) -> Floats:
    """`said` has each clause's answer, or NaN. A yes holds for a review, and is put down to its best clause."""
    scores = design @ weights
    order = np.lexsort((-scores, texts))
    is_best = np.zeros(len(scores), bool)
    is_best[order[np.diff(texts[order], prepend=-1) != 0]] = True
    worth = np.select([said == 0, (said == 1) & is_best, np.isnan(said)], [1.0, YES_WEIGHT, BACKGROUND_SHARE])
    # A review that holds none of the terms says nothing of their scale.
    telling = is_best & ~np.isnan(said) & (scores > 0)
    odds = SLOPE / 2 * (np.outer(SCALES, scores[telling]) - 1)
    losses = (np.logaddexp(0, odds) - said[telling] * odds) @ worth[telling] + SCALE_PENALTY * np.log(SCALES) ** 2
    guess = np.where(is_fixed, weights, np.minimum(weights * SCALES[losses.argmin()], np.maximum(weights, MAX_WEIGHT)))
    labels = np.where(np.isnan(said), expit(SLOPE * (design @ guess - 1)), said)
    lowest, highest = (
        np.where(is_fixed, guess, np.minimum(guess, 0)),
        np.where(is_fixed, guess, np.maximum(guess, MAX_WEIGHT)),
    )
    columns = (each[:, None] for each in (labels, guess, lowest, highest, worth))
    labels, guess, lowest, highest, worth = columns
    return fit_weights(design, labels, guess, L2_PENALTY, lowest, highest, worth).ravel()
