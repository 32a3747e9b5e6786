"""What a point knows before the reviews are read: its own cues and meaning, and those that usual points lend it."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax

from onsi.core.arrays import Floats
from onsi.learning.points.cues import CueTerms, Roles
from onsi.learning.points.drafts import Draft
from onsi.learning.points.trained import STEP, meanings
from onsi.ontology.model import PRAISE, term_key
from onsi.text.clauses import split_clauses
from onsi.text.encoder import Encoder, unit
from onsi.text.tokens import tokenize

# The weigher was trained with these constants, so train it again after changing one.
# The mean encoding of a point's clauses is about this long, where a statement's is 1.
MEAN_LENGTH = 0.7
# A statement borrows from the usual points that are near it in meaning, or one of whose cues it holds. The nearest
# lend most, and half as much as they can at SAME_POINT.
HOLDS_A_CUE, LENDING_SOFTNESS, SAME_POINT, TRUST_SOFTNESS = 0.15, 0.06, 0.6, 0.08
# A point with the first share lends nothing. From the second it is no rival, and from the third its cues count in full.
LEAST_SHARE, NO_RIVAL, LENT = 0.01, 0.1, 0.2


def meanings_of(statements: Sequence[str], encoder: Encoder) -> Floats:
    """The mean encoding of clauses that make each point, or else that of its statement."""
    known = meanings()
    numbers = np.array([known.numbers.get(statement, -1) for statement in statements], np.int64)
    vectors = known.vectors[numbers] * np.float32(STEP)
    if len(others := np.flatnonzero(numbers < 0)):
        vectors[others] = MEAN_LENGTH * encoder.encode([statements[at] for at in others.tolist()])
    return vectors


class Lending:
    """The tables are terms by drafts. A usual point has only what it lends to itself.

    `said` has the terms of each statement, `whole` those of the subject that it is all about, and `subject` those of
    its lenders' subjects. `rivals` is drafts by usual points.
    """

    def __init__(self, terms: CueTerms, drafts: Sequence[Draft], usual: Sequence[Draft], encoder: Encoder) -> None:
        statements = [[each.statement for each in some] for some in (drafts, usual)]
        own, self.usual_vectors = (meanings_of(some, encoder) for some in statements)
        clauses, usual_roles = split_clauses(tokenize(statements[0])), terms.roles(usual)
        by_clause = sparse.eye_array(len(drafts), dtype=np.float32, format="csr")[clauses.texts]
        self.said = (terms.present(clauses).T @ by_clause > 0).astype(np.float32).tocsr()
        is_same = np.equal.outer(*(np.array([*map(term_key, some)], str) for some in statements))
        on_its_side = np.equal.outer(*([each.opinion == PRAISE for each in some] for some in (drafts, usual)))
        nearness = unit(own) @ unit(self.usual_vectors).T + HOLDS_A_CUE * usual_roles.held_by(self.said.T).toarray()
        self.is_usual = is_same.any(axis=1)
        nearness = np.where(self.is_usual[:, None], is_same, nearness * on_its_side)
        self.nearest, shares = nearness.max(axis=1, initial=0), _shares(nearness)
        self.vectors = own + (shares @ self.usual_vectors - shares.sum(axis=1, keepdims=True) * own) / 2
        self.rivals, lenders = on_its_side & (shares < NO_RIVAL), sparse.csr_array(shares.T)
        stated = [Draft("", "", ()) if known else draft for draft, known in zip(drafts, self.is_usual, strict=True)]
        self.lent, self.own = Roles(*(role @ lenders for role in usual_roles)), terms.roles(stated)
        self.whole = terms.marked([draft.subject for draft in stated])
        self.subject = terms.marked([draft.subject for draft in usual]) @ lenders
        alone, topic, predicate = (lent + its for lent, its in zip(self.lent, self.own, strict=True))
        self.cues = Roles(*((role >= LENT).astype(np.float32) for role in (alone + self.whole, topic, predicate)))


def _shares(nearness: Floats) -> Floats:
    """Drafts by usual points: how much each lends."""
    if not nearness.size:
        return nearness.astype(np.float32)
    trust = expit((nearness.max(axis=1, keepdims=True) - SAME_POINT) / TRUST_SOFTNESS)
    shares = trust * softmax(nearness / LENDING_SOFTNESS, axis=1)
    return np.where(shares > LEAST_SHARE, shares, 0).astype(np.float32)
