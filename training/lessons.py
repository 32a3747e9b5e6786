"""Examples as tokens with targets, and scores against those targets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy.special import softmax
from sklearn.metrics import f1_score

from onsi.core.arrays import Floats, Ints
from onsi.text.clauses import split_clauses
from onsi.text.tokens import tokenize
from training.examples import LETTERS, Example


class Lessons:
    """`allowed[i]` has the opinions that are right at token `i`, and `weights[i]` is that token's share of its mark."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.tokens = tokens = tokenize([example.text for example in examples])
        self.clauses = split_clauses(tokens)
        self.allowed = np.zeros((len(tokens.ids), len(LETTERS)), bool)
        self.weights = np.zeros(len(tokens.ids), np.float32)
        starts, ends = (tokens.characters(tokens.text_of, edges) for edges in (tokens.starts, tokens.ends))
        for example, first, last in zip(examples, tokens.text_bounds, tokens.text_bounds[1:], strict=False):
            for start, end, letters in example.marks:
                marked = first + np.flatnonzero((starts[first:last] < end) & (ends[first:last] > start))
                now = np.array([letter in letters for letter in LETTERS])
                agreed = self.allowed[marked] & now
                self.allowed[marked] = np.where(agreed.any(axis=1, keepdims=True), agreed, now)
                self.weights[marked] = 1 / max(len(marked), 1)

    def scores(self, logits: Floats) -> dict[str, float]:
        """For each group, macro F1 over praise, neutral and the other two as one; and the share exactly right."""
        groups, scores = np.array([example.group for example in self.examples])[self.tokens.text_of], {}
        chances = softmax(logits.astype(float), axis=1)
        for group in np.unique(groups[self.weights > 0]).tolist():
            at = np.flatnonzero((groups == group) & (self.weights > 0))
            truth, sides, weights = _sides(self.allowed[at]).argmax(1), _sides(chances[at]), self.weights[at]
            said = (sides * np.isin(range(3), truth)).argmax(1)
            scores[f"{group} F1"] = f1_score(truth, said, average="macro", sample_weight=weights)
            scores[f"{group} right"] = np.average(self.allowed[at, chances[at].argmax(1)], weights=weights)
        return {name: round(100 * float(score), 1) for name, score in scores.items()}


def _sides(opinions: Floats) -> Floats:
    return np.add.reduceat(opinions.astype(float), [0, 1, 3], axis=1)


def merged(examples: Sequence[Example]) -> list[Example]:
    """One example for each text. Of two marks on a word that disagree the later wins, and people's come last."""
    joined: dict[tuple[str, str], Example] = {}
    for example in examples:
        known = joined.get(key := (example.text, example.question))
        joined[key] = replace(known, marks=known.marks + example.marks) if known else example
    return list(joined.values())


def marked_loss(logits: torch.Tensor, allowed: Ints, weights: Floats) -> torch.Tensor:
    """The summed surprise at each token's allowed opinions."""
    chances = logits[:, : len(LETTERS)].log_softmax(1).masked_fill(~torch.from_numpy(allowed), -1e4)
    return -(chances.logsumexp(1) * torch.from_numpy(weights)).sum()
