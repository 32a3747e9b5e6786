"""Step 4: k-nearest neighbours on the Bag-of-Requirements vectors."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from onsi.core.arrays import Flags, Floats

# Enough to outvote a few wrong labels.
NEIGHBOURS = 15
# What the other requirements' scores count in the distance: enough to break ties.
OTHER_REQUIREMENTS = 0.25
# Below the first score a review is never relevant, and from the second always; the neighbours decide in between.
LEAST_SCORE, SURE_SCORE = 0.7, 2
# Relevant reviews are rare and a missed one is gone for good, so a large minority is enough.
VOTES = 0.35


class Neighbours:
    """Decides one requirement."""

    def __init__(self, column: int, vectors: Floats, relevant: Flags) -> None:
        self._column = column
        self._scale = np.where(np.arange(vectors.shape[1]) == column, 1, OTHER_REQUIREMENTS)
        # Two fixed points give both answers even where the reviews do not.
        anchors = np.outer([0, SURE_SCORE], np.arange(vectors.shape[1]) == column)
        relevant = np.append(relevant, [False, True])
        # A rare answer must be able to win a vote.
        neighbours = min(NEIGHBOURS, (np.bincount(relevant).min() - 1) // 2 * 2 + 1)
        self._classifier = KNeighborsClassifier(neighbours, algorithm="kd_tree")
        self._classifier.fit(np.vstack([vectors, anchors]) * self._scale, relevant)

    def predict(self, vectors: Floats) -> Flags:
        relevant = vectors[:, self._column] >= SURE_SCORE
        doubtful = ~relevant & (vectors[:, self._column] >= LEAST_SCORE)
        if doubtful.any():
            relevant[doubtful] = self._classifier.predict_proba(vectors[doubtful] * self._scale)[:, 1] >= VOTES
        return relevant
