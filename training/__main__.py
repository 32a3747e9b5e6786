"""Train the reader: a teacher, its reading of many passages, and the student that ships."""

import argparse
import logging
import pickle
import random
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from transformers import set_seed

from onsi.tagging.network import WEIGHTS
from training.examples import SOURCES, Data, Example, is_held_out, question_examples
from training.export import export
from training.lessons import Lessons, merged
from training.student import Student
from training.teacher import Teacher
from training.variations import Variations, passages, with_rare_words
from training.vocabulary import choose_words

T = TypeVar("T")

# The teacher's first pass has every label. Its second has this share of the real ones, and variations of the written.
SECOND_PASS, TEACHER_VARIATIONS = 0.55, 6000
CHARACTERS_PER_SOURCE, RARE_WORD_TEXTS, RARE_WORD_QUESTIONS = 2_600_000, 35_000, 4000
STUDENT_PASSES, STUDENT_VARIATIONS = 24, 24_000

log = logging.getLogger("training")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("work", type=Path, help="keeps finished steps, which hold reviews; delete one to redo it")
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="where the weights go")
    parser.add_argument("--tested", type=Path, nargs="*", default=[], help="CSV files of more texts not to train on")
    parser.add_argument("--without", choices={source.kind for source in SOURCES.values()}, help="a kind to leave out")
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the usual work to do")
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    args.work.mkdir(parents=True, exist_ok=True)
    train(Data(args.data, args.tested, args.without), args.work, args.output, args.scale)


def train(data: Data, work: Path, output: Path, scale: float) -> None:
    def kept(name: str, make: Callable[[], T]) -> T:
        if not (path := work / f"{name}.pickle").exists():
            set_seed(0)
            path.write_bytes(pickle.dumps(make()))
        return pickle.loads(path.read_bytes())

    examples = data.labelled()
    held_out = Lessons([example for example in examples if is_held_out(example.text)])
    labelled = merged([example for example in examples if not is_held_out(example.text)]) + question_examples()
    variations = Variations(labelled, data.is_tested)
    teacher = kept("teacher", lambda: _taught(labelled, variations, scale)).quantised()
    log.info("Teacher: %s", kept("scores", lambda: held_out.scores(teacher.read(held_out))))
    real = kept("passages", lambda: passages(data, int(scale * CHARACTERS_PER_SOURCE)))
    words = kept("words", lambda: choose_words([example.text for example in real + labelled]))
    vectors = kept("vectors", lambda: teacher.word_vectors(words))
    read = kept("read", lambda: _read(teacher, real + _with_other_words(real + labelled, words, scale)))
    student = kept("student", lambda: _distilled(Student(words, vectors), read, labelled, variations, held_out))
    export(student, Lessons(labelled[::4]), output)
    log.info("Wrote %s.", output)


def _taught(labelled: list[Example], variations: Variations, scale: float) -> Teacher:
    teacher, real = Teacher(), [example for example in labelled if example.group not in ("written", "question")]
    first, second = labelled, random.sample(real, int(SECOND_PASS * len(real))) + variations.sample(TEACHER_VARIATIONS)
    teacher.learn([random.sample(each, int(min(scale, 1) * len(each))) for each in (first, second)])
    return teacher


def _with_other_words(examples: list[Example], words: list[str], scale: float) -> list[Example]:
    answers = [example for example in examples if example.group != "question"]
    return [
        *with_rare_words(answers, words, int(scale * RARE_WORD_TEXTS)),
        *with_rare_words(question_examples(), words, int(scale * RARE_WORD_QUESTIONS)),
    ]


def _read(teacher: Teacher, examples: list[Example]) -> list[Example]:
    lessons = Lessons(examples)
    log.info("The teacher reads %d tokens.", len(lessons.tokens.ids))
    for example, logits in zip(
        examples, np.split(teacher.read(lessons), lessons.tokens.text_bounds[1:-1]), strict=True
    ):
        example.logits = logits
    return examples


def _distilled(
    student: Student, read: list[Example], labelled: list[Example], variations: Variations, held_out: Lessons
) -> Student:
    student.learn(lambda: read + labelled + variations.sample(STUDENT_VARIATIONS), STUDENT_PASSES, held_out)
    return student


if __name__ == "__main__":
    torch.set_flush_denormal(True)
    main()
