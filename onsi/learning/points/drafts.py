"""Drafts of points: the catalogue's usual ones for these features, and statements in anybody's words."""

import re
from collections.abc import Sequence

import numpy as np

from onsi.cfslda.seeds import Seed
from onsi.cfslda.space import Space
from onsi.core.arrays import Flags, Floats
from onsi.core.errors import OnsiError
from onsi.learning.catalogue.naming import heading_keys
from onsi.learning.catalogue.sectors import Subjects
from onsi.learning.catalogue.source import ANY_TERM, Words
from onsi.learning.points.fitting import Cue, Draft
from onsi.ontology.model import COMPLAINT, MAKES_POINT, NEUTRAL, OPINIONS, PRAISE, term_key
from onsi.ontology.normal import clean_label
from onsi.tagging.reader.reading import clause_opinions
from onsi.text.clauses import split_clauses
from onsi.text.english.lemmas import lemma, term_form
from onsi.text.english.lexicon import is_noun
from onsi.text.english.probes import GENERAL_WORDS
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.english.subject_words import EMPTY_IN_STATEMENTS
from onsi.text.phrasebook import keys_of
from onsi.text.tokens import tokenize

Statements = str | Sequence[str]
MAX_STATED, LONGEST_STATEMENT = 100, 200
# A statement borrows the cues of the usual points that have this cosine with it, and are this close to the nearest.
SAME_POINT, BESIDE_THE_NEAREST = 0.6, 0.2
# What it adds to that cosine if the statement itself holds one of their cues.
HOLDS_A_CUE = 0.3
# A noun in fewer than this share of the clauses is a particular thing, and not another word for what is reviewed.
RARE = 0.005
# A statement this near a usual point goes under the same feature.
SAME_FEATURE = 0.95
RIDGE = 0.3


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
                drafts.setdefault(
                    term_key(point.statement), Draft(point.statement, point.opinion, cues, owners.get(name))
                )
    return list(drafts.values())


def _spelt_out(side: Words, own: Words) -> Words:
    return tuple(term for word in side for term in (own if word == ANY_TERM else (word,)))


def stated_drafts(space: Space, statements: Sequence[str], subjects: Subjects, usual: Sequence[Draft]) -> list[Draft]:
    """Each statement with its opinion, and with cues: its own words, and those of usual points that say the same."""
    if not statements:
        return []
    vectors = space.encoder.encode([*statements, *(draft.statement for draft in usual)])
    known = {term_key(draft.statement): draft.opinion for draft in usual}
    opinions = [
        known.get(term_key(each), read)
        for each, read in zip(statements, _opinions_of(statements, vectors, usual), strict=True)
    ]
    nearness = vectors[: len(statements)] @ vectors[len(statements) :].T + HOLDS_A_CUE * _hold_cues(statements, usual)
    nearness *= np.equal.outer([each == PRAISE for each in opinions], [draft.opinion == PRAISE for draft in usual])
    # Of two statements that are near one usual point, the nearer has it.
    borrows = (nearness >= SAME_POINT) & (nearness >= nearness.max(axis=1, initial=0)[:, None] - BESIDE_THE_NEAREST)
    borrows &= nearness >= nearness.max(axis=0)
    drafts = []
    for statement, opinion, near, borrowed in zip(statements, opinions, nearness, borrows, strict=True):
        lenders, words = [usual[at] for at in np.flatnonzero(borrowed).tolist()], telling_words(statement, space)
        cues = [*own_cues(words), *_whole_subject(words, subjects), *_borrowed(lenders, words, space)]
        drafts.append(
            Draft(
                statement,
                opinion,
                tuple(cues),
                usual[int(near.argmax())].feature if near.max(initial=0) >= SAME_FEATURE else None,
            )
        )
    return drafts


def _borrowed(lenders: Sequence[Draft], words: list[str], space: Space) -> list[Cue]:
    """A rare thing that no lender speaks of narrows their cues: "The pond leaks" is not about all that is broken."""
    cues = [cue for lender in lenders for cue in lender.cues]
    said = [*(lender.statement for lender in lenders), *(word for cue in cues for side in cue for word in side)]
    known = {lemma(word) for key in keys_of(said) for word in key}
    rare = [
        word
        for word in words
        if word not in space.index or space.uses[space.index[word]] < RARE * len(space.corpus.clauses)
    ]
    things = tuple(word for word in rare if is_noun(word) and lemma(word) not in known)
    return [(things, cue[-1]) for cue in cues] if things else cues


def _hold_cues(statements: Sequence[str], drafts: Sequence[Draft]) -> Flags:
    """Statements by drafts."""
    words = sorted({word for draft in drafts for cue in draft.cues for side in cue for word in side})
    spelt = {word: f" {' '.join(key)} " for word, key in zip(words, keys_of(words), strict=True)}
    holds = np.zeros((len(statements), len(drafts)), bool)
    for row, statement in zip(holds, statements, strict=True):
        tokens = tokenize([statement])
        text = " | ".join(f" {' '.join(form(tokens.words[at]) for at in tokens.ids)} " for form in (lemma, term_form))
        held = {word for word in words if spelt[word] in text}
        row[:] = [any(all(not held.isdisjoint(side) for side in cue) for cue in draft.cues) for draft in drafts]
    return holds


def _whole_subject(words: list[str], subjects: Subjects) -> list[Cue]:
    """ "The food is poor" says no more than its subject and its opinion, so any term of the subject is a cue."""
    wanted = frozenset(map(lemma, words))
    for name in sorted(subjects.expected):
        subject = subjects.by_name[name]
        if any(key <= wanted <= key | set(subject.weak) for key in heading_keys([name, *subject.other_names]) if key):
            return [(subjects.family_terms(name),)]
    return []


def _opinions_of(statements: Sequence[str], vectors: Floats, usual: Sequence[Draft]) -> list[str]:
    """The reader's verdict, joined with a ridge regression on the usual points. `vectors` has both in turn."""
    clauses, kinds = split_clauses(tokenize(statements)), list(MAKES_POINT)
    read = np.zeros((len(statements), len(OPINIONS)))
    np.add.at(read, clauses.texts, clause_opinions(clauses))
    read /= np.maximum(read.sum(axis=1, keepdims=True), 1e-9)
    votes = read[:, [OPINIONS.index(kind) for kind in kinds]]
    # A statement that reads as a plain fact ("I was charged twice") was probably worth stating as a complaint.
    votes[:, kinds.index(COMPLAINT)] += read[:, OPINIONS.index(NEUTRAL)] / 2
    own, others = vectors[: len(statements)], vectors[len(statements) :]
    labels = (
        np.equal.outer([draft.opinion for draft in usual], kinds).astype(float) if usual else np.zeros((0, len(kinds)))
    )
    votes += own @ np.linalg.solve(others.T @ others + RIDGE * np.eye(others.shape[1]), others.T @ labels)
    return [kinds[at] for at in votes.argmax(axis=1)]


def telling_words(statement: str, space: Space) -> list[str]:
    words = [term_form(word) for word in tokenize([statement]).words if word[0].isalpha() and word not in STOP_WORDS]
    words = [word for word in words if word not in EMPTY_IN_STATEMENTS and word not in GENERAL_WORDS]
    return [word for word in words if word not in space.index or not space.reviewed_things[space.index[word]]] or words


def own_cues(words: list[str]) -> list[Cue]:
    """A statement's nouns together with its other telling words, or its only telling word."""
    nouns, others = tuple(filter(is_noun, words)), tuple(word for word in words if not is_noun(word))
    if nouns and others:
        return [(nouns, others)]
    return [(tuple(words[:-1]), (words[-1],)) if len(words) > 1 else (tuple(words),)] if words else []
