"""Drafts of points: the catalogue's usual ones for these features, and statements in anybody's words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from onsi.cfslda.seeds import Seed
from onsi.cfslda.space import Space
from onsi.core.arrays import Floats
from onsi.core.errors import OnsiError
from onsi.learning.catalogue.naming import heading_keys
from onsi.learning.catalogue.sectors import Subjects
from onsi.learning.catalogue.source import ANY_TERM, Words
from onsi.learning.points.trained import meanings
from onsi.ontology.model import MAKES_POINT, OPINIONS, term_key
from onsi.ontology.normal import clean_label
from onsi.tagging.reader.reading import clause_opinions
from onsi.text.clauses import split_clauses
from onsi.text.encoder import Encoder
from onsi.text.english.lemmas import lemma, term_form
from onsi.text.english.lexicon import is_noun
from onsi.text.english.probes import GENERAL_WORDS
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.english.subject_words import EMPTY_IN_STATEMENTS
from onsi.text.tokens import tokenize

Statements = str | Sequence[str]
# A word that is enough alone, or a topic and what is said of it. Each side lists its alternatives.
Cue = tuple[Words, ...]
MAX_STATED, LONGEST_STATEMENT = 100, 200


@dataclass(frozen=True)
class Draft:
    """A point before it has terms. `subject` has the sure terms of what it is about, if the catalogue knows that."""

    statement: str
    opinion: str
    cues: tuple[Cue, ...]
    subject: Words = ()
    feature: str | None = None


def parse_points(points: Statements | None) -> list[str]:
    """Read "The wait was too long; Staff were kind", or a list of statements."""
    written = re.split(r"[;\n]", points) if isinstance(points, str) else points or ()
    statements = list({term_key(each): clean_label(each) for each in reversed(written) if each.strip()}.values())[::-1]
    if points is not None and not statements:
        raise OnsiError('--points has no statement; write it like "The wait was too long; Staff were kind".')
    if len(statements) > MAX_STATED:
        raise OnsiError(f"There are {len(statements):,} points, and the limit is {MAX_STATED}; give fewer.")
    for statement in statements:
        if "|" in statement or len(statement) > LONGEST_STATEMENT or not any(map(str.isalpha, statement)):
            raise OnsiError(
                f'{statement[:40]!r} cannot be a point; use words, at most {LONGEST_STATEMENT} characters, and no "|".'
            )
    return statements


def usual_drafts(subjects: Subjects, seeds: Sequence[Seed]) -> list[Draft]:
    """The points of the expected subjects and of the features' own, each under the feature that has its subject."""
    owners = {name: seed.name for seed in seeds for name in seed.subjects}
    drafts: dict[str, Draft] = {}
    for name, subject in subjects.by_name.items():
        if name in owners or name in subjects.expected:
            own = subjects.family_terms(name)
            for point in subject.points:
                cues = tuple(tuple(_spelt_out(side, own) for side in cue) for cue in point.cues)
                draft = Draft(point.statement, point.opinion, cues, own, owners.get(name))
                drafts.setdefault(term_key(point.statement), draft)
    return list(drafts.values())


def _spelt_out(side: Words, own: Words) -> Words:
    return tuple(term for word in side for term in (own if word == ANY_TERM else (word,)))


def stated_drafts(space: Space, statements: Sequence[str], subjects: Subjects, usual: Sequence[Draft]) -> list[Draft]:
    """A statement that the catalogue has is its usual point. Any other gets its own words as cues."""
    known, drafts = {term_key(draft.statement): draft for draft in usual}, []
    for statement, opinion in zip(statements, _opinions_of(statements, space.encoder), strict=True):
        if same := known.get(term_key(statement)):
            drafts.append(replace(same, statement=statement))
        else:
            words = telling_words(statement, space)
            drafts.append(Draft(statement, opinion, own_cues(words), _whole_subject(words, subjects)))
    return drafts


def _whole_subject(words: list[str], subjects: Subjects) -> Words:
    """The terms of the subject, if the statement says no more than that and an opinion: "The food is poor"."""
    wanted = frozenset(map(lemma, words))
    for name in sorted(subjects.expected):
        subject = subjects.by_name[name]
        if any(key <= wanted <= key | set(subject.weak) for key in heading_keys([name, *subject.other_names]) if key):
            return subjects.family_terms(name)
    return ()


def _opinions_of(statements: Sequence[str], encoder: Encoder) -> list[str]:
    votes = opinion_inputs(statements, encoder) @ meanings().opinions
    return [list(MAKES_POINT)[at] for at in votes.argmax(axis=1)]


def opinion_inputs(statements: Sequence[str], encoder: Encoder) -> Floats:
    """What the regression that tells a statement's opinion reads: its meaning, the reader's verdict and a constant."""
    clauses, read = split_clauses(tokenize(statements)), np.full((len(statements), len(OPINIONS)), 0.01)
    np.add.at(read, clauses.texts, clause_opinions(clauses))
    read /= read.sum(axis=1, keepdims=True)
    return np.column_stack([encoder.encode(statements), read, np.log(read), np.ones(len(statements))])


def telling_words(statement: str, space: Space) -> list[str]:
    words = [term_form(word) for word in tokenize([statement]).words if word[0].isalpha() and word not in STOP_WORDS]
    words = [word for word in words if word not in EMPTY_IN_STATEMENTS and word not in GENERAL_WORDS]
    return [word for word in words if word not in space.index or not space.reviewed_things[space.index[word]]] or words


def own_cues(words: list[str]) -> tuple[Cue, ...]:
    """A statement's nouns together with its other telling words, or its only telling word."""
    nouns, others = tuple(filter(is_noun, words)), tuple(word for word in words if not is_noun(word))
    if nouns and others:
        return ((nouns, others),)
    return ((tuple(words[:-1]), (words[-1],)) if len(words) > 1 else (tuple(words),),) if words else ()
