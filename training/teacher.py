"""The teacher: a pretrained transformer, fine-tuned to give an opinion at every token."""

import logging
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from onsi.core.arrays import Floats, Ints
from training.examples import LETTERS, Example
from training.lessons import Lessons, marked_loss

PRETRAINED = "intfloat/e5-small-v2"
# The lowest layers know nothing of the task, and leaving them as they are saves a sixth of the time.
FROZEN_LAYERS = 3
RATE, HEAD_RATE, WARM_UP = 1.2e-4, 1e-3, 0.06
PIECES_PER_BATCH, MOST_PIECES, MOST_PIECES_IN_WORD = 640, 511, 6

log = logging.getLogger(__name__)


@cache
def _tokenizer() -> AutoTokenizer:
    return AutoTokenizer.from_pretrained(PRETRAINED)


@cache
def _pieces(word: str) -> list[int]:
    """The teacher has no pieces for a line break or an emoji, so it gets a mark, or the emoji's name."""
    if unicodedata.category(word[0]) == "So":
        word = unicodedata.name(word[0], "symbol").replace("HEAVY BLACK", "").replace(" SIGN", "")
    pieces = _tokenizer().encode(word.replace("\n", "|"), add_special_tokens=False)
    return pieces[:MOST_PIECES_IN_WORD] or [_tokenizer().unk_token_id]


@cache
def _preamble(question: str) -> list[int]:
    pieces = _tokenizer().encode(question)
    return pieces if question else pieces[:1]


def _batches(lessons: Lessons) -> Iterator[tuple[torch.Tensor, Ints, Ints]]:
    """Texts of like length as rows of pieces; their tokens; and where in the flattened rows each of those begins."""
    tokens, rows, firsts = lessons.tokens, [], []
    pieces = tokens.forms(_pieces)
    for example, (start, end) in zip(lessons.examples, pairwise(tokens.text_bounds), strict=True):
        row, first = [*_preamble("question" if example.group == "question" else example.question)], []
        for word in tokens.ids[start:end].tolist():
            first.append(len(row))
            row += pieces[word]
        rows.append([*row[:MOST_PIECES], _tokenizer().sep_token_id])
        firsts.append(np.minimum(np.array(first, int), MOST_PIECES))
    order = sorted(np.random.permutation(len(rows)).tolist(), key=lambda text: len(rows[text]))
    while order:
        width = len(rows[order[-1]])
        texts = [order.pop() for _ in range(min(len(order), max(PIECES_PER_BATCH // width, 1)))]
        yield (
            torch.tensor([rows[text] + [0] * (width - len(rows[text])) for text in texts]),
            np.concatenate([np.arange(*tokens.text_bounds[text : text + 2]) for text in texts]),
            np.concatenate([firsts[text] + place * width for place, text in enumerate(texts)]),
        )


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # In so few passes there is little to overfit, and dropout is slow on a CPU.
        self.body = AutoModel.from_pretrained(
            PRETRAINED, hidden_dropout_prob=0, attention_probs_dropout_prob=0, add_pooling_layer=False
        )
        self.head = nn.Linear(self.body.config.hidden_size, len(LETTERS))
        for frozen in (self.body.embeddings, self.body.encoder.layer[:FROZEN_LAYERS]):
            frozen.requires_grad_(False)

    def states(self, pieces: torch.Tensor) -> torch.Tensor:
        return self.body(pieces, attention_mask=pieces > 0).last_hidden_state

    def forward(self, pieces: torch.Tensor) -> torch.Tensor:
        return self.head(self.states(pieces)).flatten(0, 1)

    def learn(self, passes: Sequence[Sequence[Example]]) -> None:
        steps = []
        for lessons in map(Lessons, passes):
            batches = list(_batches(lessons))
            steps += [(lessons, *batches[at]) for at in np.random.permutation(len(batches))]
        groups = [{"params": self.body.parameters()}, {"params": self.head.parameters(), "lr": HEAD_RATE}]
        optimiser = torch.optim.AdamW(groups, RATE, betas=(0.9, 0.98), fused=True)
        schedule = get_linear_schedule_with_warmup(optimiser, int(WARM_UP * len(steps)), len(steps))
        for step, (lessons, pieces, tokens, firsts) in enumerate(steps):
            loss = marked_loss(self(pieces)[firsts], lessons.allowed[tokens], lessons.weights[tokens])
            (loss / max(lessons.weights[tokens].sum(), 1)).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            if step % 100 == 0:
                log.info("Teacher: step %d of %d.", step, len(steps))

    def quantised(self) -> "Teacher":
        """A copy that reads twice as fast."""
        return torch.ao.quantization.quantize_dynamic(
            self, {"body": torch.ao.quantization.per_channel_dynamic_qconfig, "body.embeddings": None}
        )

    @torch.inference_mode()
    def read(self, lessons: Lessons) -> Floats:
        """The logits at every token."""
        logits = np.zeros((len(lessons.tokens.ids), len(LETTERS)), np.float16)
        for pieces, tokens, firsts in _batches(lessons):
            logits[tokens] = self(pieces)[firsts].numpy()
        return logits

    @torch.inference_mode()
    def word_vectors(self, words: Sequence[str]) -> Floats:
        """What the teacher makes of each word by itself, beside the vector that it starts from."""
        vectors = np.zeros((len(words), 2, self.head.in_features), np.float32)
        lengths = np.array([len(_pieces(word)) for word in words])
        for length in np.unique(lengths).tolist():
            same = np.flatnonzero(lengths == length)
            for chosen in np.array_split(same, len(same) * length // PIECES_PER_BATCH + 1):
                rows = [[*_preamble(""), *_pieces(words[at]), _tokenizer().sep_token_id] for at in chosen]
                pieces = torch.tensor(rows)
                vectors[chosen, 0] = self.states(pieces)[:, 1:-1].mean(1)
                vectors[chosen, 1] = self.body.embeddings.word_embeddings(pieces[:, 1:-1]).mean(1)
        return vectors
