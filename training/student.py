"""The network that ships, in the form in which it is trained."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from scipy.special import softmax
from sklearn.decomposition import PCA
from torch import nn
from torch.nn import functional

from onsi.core.arrays import Floats, Ints
from onsi.tagging.reader.network import GAP, IN_QUESTION, LEANS, UNKNOWN, Passage, pooled, word_number
from onsi.tagging.reader.questions import Asked, find_headings, leans_at
from onsi.text.english.lexicon import is_noun
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.language import Status, statuses
from training.examples import LETTERS, Example
from training.lessons import Lessons, marked_loss

# Tagging has time for about 25,000 multiplications a token.
WIDTH, DILATIONS, HEAD = 48, (1, 2, 4), (128, 64)
# The verdict's input is the five pooled states and the lean, padded to a size that suits vector instructions.
LEAN_WIDTH = 16
# A word's vector is a function of the teacher's, so that rare words work. The commonest also have a part of their own.
COMPONENTS, OWN_VECTORS, OWN_DROPOUT, WORD_DROPOUT = 192, 6000, 0.15, 0.02
# The gap, the unknown word and the other words before this one never lose their own part.
ALWAYS_OWN = 100
# Processors without VNNI add two products in 16 bits, which weights up to this cannot overflow.
LARGEST_WEIGHT = 64
RATE, TOKENS_PER_STEP, TEMPERATURE = 4e-3, 3000, 1.5
MARK_WEIGHT, CONTENT_WEIGHT = 1.5, 0.5
# In the last part of training, weights are rounded as they will be in the file.
ROUNDED_SHARE = 0.25
_PLACES = (1 << 13) - 1

log = logging.getLogger(__name__)


@dataclass
class Layer:
    weight: torch.Tensor
    bias: torch.Tensor
    dilation: int = 1

    @property
    def steps(self) -> torch.Tensor:
        """What 1 stands for in each output's whole-number weights."""
        return self.weight.detach().abs().amax((1, 2), keepdim=True).clamp(min=1e-6) / LARGEST_WEIGHT

    def __call__(self, values: torch.Tensor, rounded: bool) -> torch.Tensor:
        weight = self.weight
        if rounded:
            weight = weight + ((weight / self.steps).round() * self.steps - weight).detach()
        if weight.shape[2] > 1:
            padded, step = functional.pad(values, (0, 0, self.dilation, self.dilation)), self.dilation
            values = torch.cat([padded[: -2 * step], values, padded[2 * step :]], 1)
        return functional.linear(values, weight.transpose(1, 2).flatten(1), self.bias)


class Student(nn.Module):
    def __init__(self, words: Sequence[str], vectors: Floats) -> None:
        super().__init__()
        self.vocabulary = {word: number for number, word in enumerate(words)}
        vectors = (vectors / vectors.std(axis=0).mean(axis=1, keepdims=True)).reshape(len(words), -1)
        reduced = PCA(COMPONENTS, random_state=0).fit_transform(vectors)
        reduced /= np.sqrt(reduced.std(axis=0))
        self.register_buffer("meanings", torch.tensor(reduced / reduced.std(), dtype=torch.float32))
        self.projection = nn.Sequential(nn.Linear(COMPONENTS, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH))
        self.own = nn.Parameter(torch.zeros(OWN_VECTORS, WIDTH))
        self.convolutions = nn.ModuleList(nn.Conv1d(WIDTH, WIDTH, 3) for _ in DILATIONS)
        sizes = [5 * WIDTH + LEAN_WIDTH, *HEAD, len(LETTERS) + 1]
        self.head = nn.ModuleList(nn.Conv1d(*pair, 1) for pair in pairwise(sizes))
        self.rounded = False

    def vectors(self, words: torch.Tensor) -> torch.Tensor:
        has_own = (words < OWN_VECTORS) & (
            (torch.rand(len(words)) >= OWN_DROPOUT * self.training) | (words < ALWAYS_OWN)
        )
        own = self.own.index_select(0, words.clamp(max=OWN_VECTORS - 1)) * has_own[:, None]
        return self.projection(self.meanings[words]) + own

    def layers(self) -> tuple[list[Layer], list[Layer]]:
        """Each convolution adds to its input, which is the same as a larger middle weight."""
        identity = functional.pad(torch.eye(WIDTH)[..., None], (1, 1))
        pairs = zip(self.convolutions, DILATIONS, strict=True)
        context = [Layer(each.weight + identity, each.bias, dilation) for each, dilation in pairs]
        return context, [Layer(each.weight, each.bias) for each in self.head]

    def forward(self, passage: Passage) -> list[torch.Tensor]:
        """The output of each layer. The last is that of `Network.run`."""
        words, which = torch.from_numpy(passage.words).long().unique(return_inverse=True)
        outputs = [self.vectors(words).index_select(0, which)]
        context, (*hidden, last) = self.layers()
        for layer in context:
            outputs.append(layer(outputs[-1], self.rounded).relu())
        # With its place in its lowest bits, the highest state tells where it was, and so gets the gradient.
        keys = outputs[-1].detach().numpy().view(np.int32) & ~_PLACES | np.arange(len(which), dtype=np.int32)[:, None]
        places = torch.from_numpy(pooled(keys, passage.marks).reshape(-1, WIDTH) & _PLACES).long()
        features = outputs[-1].gather(0, places).reshape(len(passage.marks), -1)
        values = torch.cat([features, lean_codes()[passage.leans]], 1)
        for layer in hidden:
            outputs.append(values := layer(values, self.rounded).relu())
        return [*outputs, last(values, self.rounded)]

    def parts(self, lessons: Lessons, positions: Ints) -> Iterator[tuple[Passage, Ints]]:
        tokens = lessons.tokens
        asked = [IN_QUESTION if example.group == "question" else example.lean for example in lessons.examples]
        leans = leans_at(tokens, Asked(tokens.text_bounds, np.array(asked)), find_headings(lessons.clauses), positions)
        words = tokens.lookup(lambda word: word_number(self.vocabulary, word), np.int32)
        passage = Passage.of(lessons.clauses, words, tokens.text_bounds, positions, leans)
        cuts = np.flatnonzero(np.diff(passage.marks[:, 2] // TOKENS_PER_STEP, prepend=-1, append=-1))
        return ((passage.part(start, end), positions[start:end]) for start, end in pairwise(cuts))

    def learn(self, examples_for_a_pass: Callable[[], list[Example]], passes: int) -> None:
        optimiser = torch.optim.AdamW(self.parameters(), RATE, betas=(0.9, 0.98), weight_decay=0.03, fused=True)
        for done in range(passes):
            examples = examples_for_a_pass()
            lessons = Lessons(random.sample(examples, len(examples)))
            targets = _Targets(lessons)
            parts = list(self.train().parts(lessons, targets.positions()))
            for step, (passage, positions) in enumerate(parts):
                progress = (done + step / len(parts)) / passes
                optimiser.param_groups[0]["lr"] = RATE * min(progress / 0.02 + 0.01, 1 - progress)
                self.rounded = progress > 1 - ROUNDED_SHARE
                dropped = (np.random.random(len(passage.words)) < WORD_DROPOUT) & (passage.words != GAP)
                passage.words = np.where(dropped, UNKNOWN, passage.words)
                targets.loss(self(passage)[-1], positions).backward()
                nn.utils.clip_grad_norm_(self.parameters(), 1)
                optimiser.step()
                optimiser.zero_grad()
            log.info("Student: pass %d of %d.", done + 1, passes)

    @torch.inference_mode()
    def read(self, lessons: Lessons, positions: Ints) -> Floats:
        """The logits at these tokens, and zeros at the others."""
        logits = np.zeros((len(lessons.weights), len(LETTERS)), np.float32)
        for passage, some in self.eval().parts(lessons, positions):
            logits[some] = self(passage)[-1][:, :-1].numpy()
        return logits

    def doubts(self, lessons: Lessons) -> Floats:
        """For each text, the mean chance of being wrong about its nouns. Text that is not English is not worth it."""
        tokens = lessons.tokens
        nouns = np.flatnonzero(tokens.lookup(lambda word: word not in STOP_WORDS and is_noun(word), bool))
        doubts = 1 - softmax(self.read(lessons, nouns)[nouns], axis=1).max(axis=1)
        sums, counts = (np.bincount(tokens.text_of[nouns], each, tokens.text_count) for each in (doubts, None))
        return sums / (counts + 1) * (statuses(tokens) == Status.OK)


def lean_codes() -> torch.Tensor:
    return 3 * torch.eye(LEANS, LEAN_WIDTH)


class _Targets:
    """What a pass learns from: marks, the teacher's logits and the reviews' stars."""

    def __init__(self, lessons: Lessons) -> None:
        self._lessons, tokens = lessons, lessons.tokens
        self._is_read = np.array([example.logits is not None for example in lessons.examples])[tokens.text_of]
        self._logits = np.zeros((len(tokens.ids), len(LETTERS)), np.float32)
        if read := [example.logits for example in lessons.examples if example.logits is not None]:
            self._logits[self._is_read] = np.concatenate(read)
        self._contents = np.array([example.content for example in lessons.examples], np.float32)[tokens.text_of]

    def positions(self) -> Ints:
        """The marked tokens, and a draw from the rest in which likely terms have the best chance."""
        chances = self._lessons.tokens.lookup(_chance_of_being_asked, np.float32) * self._is_read
        return np.flatnonzero((self._lessons.weights > 0) | (np.random.random(len(chances)) < chances))

    def loss(self, outputs: torch.Tensor, at: Ints) -> torch.Tensor:
        marked = marked_loss(outputs, self._lessons.allowed[at], self._lessons.weights[at])
        taught = torch.from_numpy(self._logits[at] / TEMPERATURE).softmax(1) * torch.from_numpy(self._is_read[at, None])
        distilled = -(taught * (outputs[:, :-1] / TEMPERATURE).log_softmax(1)).sum() * TEMPERATURE
        contents = torch.from_numpy(self._contents[at])
        rated = ~contents.isnan()
        content = functional.binary_cross_entropy_with_logits(outputs[rated, -1], contents[rated], reduction="sum")
        return (MARK_WEIGHT * marked + distilled + CONTENT_WEIGHT * content) / len(at)


def _chance_of_being_asked(word: str) -> float:
    return 0.01 if word in STOP_WORDS or not word[0].isalpha() else 0.7 if is_noun(word) else 0.3
