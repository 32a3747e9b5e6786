"""The usual points' meanings and the opinions of statements, from model-written text."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from onsi.core.arrays import Floats
from onsi.learning.points.drafts import opinion_inputs
from onsi.learning.points.trained import STEP, Meanings
from onsi.text.encoder import DIMENSIONS, Encoder
from training.examples import LETTERS
from training.usual import usual_clauses

# An input with a larger scale is penalised less: the meaning, the reader's probabilities, their logarithms, a constant.
SCALES = np.repeat([3, 1, 0.2, 10], [DIMENSIONS, 4, 4, 1])


def learn_meanings(encoder: Encoder) -> Meanings:
    clauses = [said for said in usual_clauses() if said.statement]
    letters, places = {said.statement: said.letter for said in clauses}, defaultdict(list)
    for at, statement in enumerate([*(said.statement for said in clauses), *letters]):
        places[statement].append(at)
    vectors = encoder.encode([*(said.text for said in clauses), *letters])
    means = np.array([vectors[own].mean(axis=0) for own in places.values()])
    whole = np.clip((means / STEP).round(), -127, 127).astype(np.int8)
    return Meanings(np.array(list(places)), whole, vectors.mean(axis=0), _opinions(letters, encoder))


def _opinions(usual: dict[str, str], encoder: Encoder) -> Floats:
    lines = (Path(__file__).parent / "statements.txt").read_text(encoding="utf-8").splitlines()
    letters = usual | {line[2:]: line[0] for line in lines}
    inputs, kinds = SCALES * opinion_inputs(list(letters), encoder), list(map(LETTERS.index, letters.values()))
    return (LogisticRegression(fit_intercept=False, max_iter=1000).fit(inputs, kinds).coef_ * SCALES).T.astype(
        np.float32
    )
