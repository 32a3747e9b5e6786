"""Train the reader: a teacher, and then in rounds the student that ships."""

import argparse
import logging
import pickle
import random
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from transformers import set_seed

from onsi.tagging.reader.network import WEIGHTS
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
CHARACTERS_PER_SOURCE = 2_000_000
# What the teacher reads in a round: doubtful passages, and answers and questions with a rare word.
ROUNDS, DOUBTFUL, RARE_WORD_ANSWERS, RARE_WORD_QUESTIONS = 7, 9000, 7000, 1200
# For the students that only choose passages, and for the one that ships: passes, and variations in each.
CHOOSING, SHIPPING = (4, 16_000), (18, 50_000)
# How often an example comes in a pass. The student is small, and the many usual points would crowd out the rest.
TIMES = {"usual": 0.4, "aspects": 2, "question": 3}

_MODEL_WRITTEN = ("written", "usual", "question")

log = logging.getLogger("training")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("work", type=Path, help="keeps finished steps, which hold reviews; delete one to redo it")
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="where the weights go")
    parser.add_argument("--tested", type=Path, nargs="*", default=[], help="CSV files of more texts not to train on")
    parser.add_argument("--without", choices={source.kind for source in SOURCES.values()}, help="a kind to leave out")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="with 0 the student learns from the labels alone")
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    args.work.mkdir(parents=True, exist_ok=True)
    train(Data(args.data, args.tested, args.without), args.work, args.output, args.rounds)


def train(data: Data, work: Path, output: Path, rounds: int) -> None:
    def kept(name: str, make: Callable[..., T], *arguments: object) -> T:
        if not (path := work / f"{name}.pickle").exists():
            set_seed(zlib.crc32(name.encode()))
            path.write_bytes(pickle.dumps(make(*arguments)))
        return pickle.loads(path.read_bytes())

    def taught(student: Student, read: list[Example], passes: int, varied: int) -> Student:
        def for_a_pass() -> list[Example]:
            drawn = [each for each in labelled for _ in range(int(TIMES.get(each.group, 1) + random.random()))]
            return read + drawn + variations.sample(varied)

        student.learn(for_a_pass, passes)
        log.info("Student: %s", held_out.scores(student.read(held_out, np.flatnonzero(held_out.weights))))
        return student

    examples = data.labelled()
    held_out = Lessons([example for example in examples if is_held_out(example.text)])
    labelled = merged([example for example in examples if not is_held_out(example.text)]) + question_examples()
    variations = Variations(labelled, data.is_tested)
    teacher = (kept("teacher", _fine_tuned, labelled, variations) if rounds else Teacher()).quantised()
    unread = kept("passages", passages, data, CHARACTERS_PER_SOURCE)
    words = kept("words", choose_words, [example.text for example in unread + labelled])
    vectors = kept("vectors", teacher.word_vectors, words)
    student, read = Student(words, vectors), []
    for number in range(1, rounds + 1):
        student = kept(f"student-{number - 1}", taught, student, read, *CHOOSING)
        read += kept(f"read-{number}", _read, teacher, student, unread, labelled)
        done = {example.text for example in read}
        unread = [example for example in unread if example.text not in done]
    student = kept("student", taught, Student(words, vectors), read, *(SHIPPING if rounds else CHOOSING))
    export(student, Lessons(labelled[::4]), output)
    log.info("Wrote %s.", output)


def _fine_tuned(labelled: list[Example], variations: Variations) -> Teacher:
    teacher, real = Teacher(), [example for example in labelled if example.group not in _MODEL_WRITTEN]
    teacher.learn([labelled, random.sample(real, int(SECOND_PASS * len(real))) + variations.sample(TEACHER_VARIATIONS)])
    return teacher


def _read(teacher: Teacher, student: Student, unread: list[Example], labelled: list[Example]) -> list[Example]:
    """The teacher's time goes to what the student doubts, and to words that the student has never met."""
    words, answers = list(student.vocabulary), [example for example in labelled if example.group != "question"]
    examples = [unread[at] for at in np.argsort(-student.doubts(Lessons(unread)))[:DOUBTFUL]]
    examples += with_rare_words(unread + answers, words, RARE_WORD_ANSWERS)
    examples += with_rare_words(question_examples(), words, RARE_WORD_QUESTIONS)
    lessons = Lessons(examples)
    log.info("The teacher reads %d tokens.", len(lessons.tokens.ids))
    logits = np.split(teacher.read(lessons), lessons.tokens.text_bounds[1:-1])
    return [replace(example, logits=own) for example, own in zip(examples, logits, strict=True)]


if __name__ == "__main__":
    torch.set_flush_denormal(True)
    main()
