"""More text from the same sources: variations that keep their marks, and passages for the teacher to read."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from onsi.ontology.model import NEUTRAL, OPINIONS
from onsi.text.english.lemmas import lemma
from onsi.text.english.lexicon import is_noun, part_of_speech
from onsi.text.english.opinion_words import core_opinions, first_polarity
from onsi.text.english.stopwords import STOP_WORDS
from training.examples import SOURCES, Data, Example, Mark, frames, is_held_out, parse, questions

# In characters: the longest passage, one that turns on a single word, and one too long for a question to turn.
PASSAGE, SHORT, EXPLICIT = 200, 55, 60
# An adjective of this polarity takes a side whatever it describes.
_CLEAR = 0.7
_DEGREES = {"": 1.0, "fairly ": 0.7, "quite ": 0.8, "somewhat ": 0.6, "very ": 1.4, "really ": 1.4, "extremely ": 1.7}
_NUMBERS = "zero one two three four five six seven eight nine ten".split()
EMOJI = {
    "P": "👍👌👏🙌😊😀😃😄😁🙂😍🥰😘🤩😋😎🤗❤♥💕💖💙💚💜💛💯🔥🎉✨🌟🏆🥇✅🙏☺",
    "C": "👎😡😠🤬😤😞😔😢😭😩😫😖😣😒🙄🤮🤢💩💔☹🙁😕😟😑🤦❌🚫🗑😱",
}
_OPENINGS = ["", "", "", "", "Q3: ", "12. ", "Thinking about your recent visit, ", "In your opinion, ", "Finally, "]
_CLOSINGS = ["", "", "", "", " (optional)", " Please be specific.", " - Open-Ended Response", " Tell us why."]


class Variations:
    def __init__(self, labelled: Sequence[Example], is_tested: Callable[[str], bool]) -> None:
        self._is_tested = is_tested
        self._questions = [example for example in labelled if example.group == "question"]
        self._written = [example for example in labelled if example.group == "written"]
        self._plain = [example for example in self._written if not example.question]
        self._usual = [example for example in labelled if example.group == "usual"]
        self._real = [example for example in labelled if example.group == "model" and len(example.text) > EXPLICIT]
        words = {example.text[start:end].lower() for example in labelled for start, end, _ in example.marks}
        self._nouns = sorted(word for word in words if word.isalpha() and part_of_speech(word) in ("NN", "NNS"))
        asking = {lemma(text.lower()) for text in questions() if questions()[text] != OPINIONS.index(NEUTRAL)}
        self._plain_nouns = [word for word in self._nouns if lemma(word) not in asking and not first_polarity(word)]
        self._adjectives = [word for word in core_opinions() if part_of_speech(word) == "JJ"]
        self._fillers = {
            "thing": self._plain_nouns,
            "good": [word for word in self._adjectives if core_opinions()[word] >= _CLEAR],
            "bad": [word for word in self._adjectives if core_opinions()[word] <= -_CLEAR],
        } | {name: [text for text, lean in questions().items() if lean == at] for at, name in enumerate(OPINIONS)}

    def sample(self, count: int) -> list[Example]:
        shares: dict[Callable[[], Example], float] = {
            self._reworded: 40,
            self._framed: 18,
            self._joined: 14,
            self._in_a_row: 6,
            self._asked: 2,
            self._graded: 6,
            self._scored: 5,
            self._with_emoji: 4,
            self._question: 12,
            self._header: 1,
        }
        made = (make() for make in random.choices(list(shares), list(shares.values()), k=count))
        return [example for example in made if not self._is_tested(example.text)]

    def _reworded(self) -> Example:
        return _roughened(self._with_other_nouns(random.choice(self._written)))

    def _with_other_nouns(self, example: Example) -> Example:
        for at in range(len(example.marks)):
            start, end, _ = example.marks[at]
            if random.random() < 0.6 and is_noun(example.text[start:end].lower().split()[-1]):
                example = _spliced(example, start, end, random.choice(self._nouns))
        return example

    def _framed(self) -> Example:
        line = re.sub(r"{(\w+)}", lambda slot: random.choice(self._fillers[slot[1]]), random.choice(frames()))
        return _roughened(parse(line))

    def _joined(self) -> Example:
        return _roughened(_together([self._with_other_nouns(each) for each in random.sample(self._plain, 2)], ". "))

    def _in_a_row(self) -> Example:
        """In a review, a clause stands among others that may take another side."""
        joint = random.choice([". ", ". ", ". ", ", ", " and "])
        return _roughened(_together(random.sample(self._usual, random.randint(2, 3)), joint))

    def _asked(self) -> Example:
        """A question does not change what an answer says outright."""
        example = random.choice(self._real)
        marks = [mark for mark in example.marks if mark.letters != "N"]
        return replace(example, marks=marks, question=random.choice(list(questions())))

    def _graded(self) -> Example:
        adjective, degree = random.choice(self._adjectives), random.choice(list(_DEGREES))
        polarity = core_opinions()[adjective] * _DEGREES[degree]
        form = random.choice(["The {0} was {1}", "The {0} is {1}.", "{1} {0}", "{0} {1}"])
        example = parse(form.format(self._subject("P" if polarity > 0 else "C"), degree + adjective))
        marks = (
            example.marks
            if abs(core_opinions()[adjective]) >= _CLEAR
            else [m._replace(letters="PCRN") for m in example.marks]
        )
        return replace(example, marks=marks, content=(1 + math.tanh(0.6 * polarity)) / 2)

    def _scored(self) -> Example:
        top, joint = random.choice([5, 10]), random.choice([", ", "\n", " ", ". ", "; "])
        scales = ["{0}/{1}", "{0}/{1}", "{0} out of {1}", "{2} out of {3}"]
        scale = random.choice(scales + ["{0} stars", "{2} star", "{0} star", "{2} stars", "{0}*"] * (top == 5))
        form = random.choice(["{0} {1}", "{0}: {1}", "{0} - {1}", "{1} for the {0}", "I give the {0} {1}"])
        parts = []
        for score in random.choices(range(top + 1), k=random.randint(1, 3)):
            letter = "P" if score / top >= 0.7 else "C" if score / top <= 0.4 else "N"
            written = scale.format(score, top, _NUMBERS[score], _NUMBERS[top])
            parts.append(replace(parse(form.format(self._subject(letter), written)), content=score / top))
        return _together(parts, joint)

    def _with_emoji(self) -> Example:
        form = random.choice(["{0} {1}", "The {0} {1}", "{0}: {1}", "{0} was {1}"])
        letters = random.choices(list(EMOJI), k=random.randint(1, 2))
        lines = [
            form.format(self._subject(each), random.choice(EMOJI[each]) * random.randint(1, 3)) for each in letters
        ]
        return _together(list(map(parse, lines)), random.choice([" ", "\n", ", "]))

    def _question(self) -> Example:
        example = random.choice(self._questions)
        text = re.sub(
            r"\b(visit|stay|app|course|service|product|trip|hotel|event|experience|team|feature)\b",
            lambda _: random.choice(self._nouns),
            example.text.rstrip(random.choice(["?", ""])),
        )
        text = random.choice(_OPENINGS) + text + random.choice([*_CLOSINGS, f" about the {random.choice(self._nouns)}"])
        return replace(example, text=text, marks=[example.marks[0]._replace(end=len(text))])

    def _header(self) -> Example:
        """A column may be named after anything, and then asks for nothing."""
        text = " ".join(random.sample(self._plain_nouns, random.randint(1, 2))) + random.choice(["", " text", " 2"])
        return Example(text, [Mark(0, len(text), "N")], "question")

    def _subject(self, letter: str) -> str:
        return f"[{random.choice(self._plain_nouns)}|{letter}]"


def _spliced(example: Example, start: int, end: int, new: str) -> Example:
    def moved(place: int) -> int:
        return place + len(new) - (end - start) if place >= end else place

    marks = [Mark(moved(mark.start), moved(mark.end), mark.letters) for mark in example.marks]
    return replace(example, text=example.text[:start] + new + example.text[end:], marks=marks, logits=None)


def _together(examples: Sequence[Example], joint: str) -> Example:
    if len(examples) == 1:
        return examples[0]
    text, marks = "", []
    for example in examples:
        text += (" " if text[-1] in ".!?" else joint) if text else ""
        marks += [Mark(start + len(text), end + len(text), letters) for start, end, letters in example.marks]
        text += example.text
    return Example(text, marks, "written")


def _roughened(example: Example) -> Example:
    """Many writers leave out punctuation, and most often the last full stop."""
    pattern = random.choices([r"[.,;!](?!\d)|'", r"\.$", r"(?!)"], [2, 3, 5])[0]
    for found in reversed(list(re.finditer(pattern, example.text))):
        example = _spliced(example, *found.span(), "")
    return replace(example, logits=None)


def passages(data: Data, characters: int) -> list[Example]:
    """Runs of sentences with no marks, about this many characters from each source that has them."""
    chosen: dict[str, Example] = {}
    for name, table in data.tables.items():
        stars, room = SOURCES[name].stars, characters
        contents = (table[stars] - 1) / 4 if stars else [math.nan] * len(table)
        for text, content in random.sample(list(zip(table.text, contents, strict=True)), len(table)):
            for passage in _runs(text):
                if passage not in chosen and not is_held_out(passage) and not data.is_tested(passage):
                    question = random.choice(list(questions())) if random.random() < 0.1 else ""
                    chosen[passage] = Example(passage, question=question, content=content)
                    room -= len(passage)
            if room < 0:
                break
    return list(chosen.values())


def _runs(text: str) -> Iterator[str]:
    for found in re.finditer(rf"(?s)\S.{{12,{PASSAGE}}}(?:$|[.!?\n](?=\s|$))", text):
        yield found[0]


def with_rare_words(examples: Sequence[Example], vocabulary: Sequence[str], count: int) -> list[Example]:
    """Short texts in which one word gives way to any of its part of speech, to teach the words of other sectors."""
    places = defaultdict(list)
    for example in examples:
        for found in re.finditer(r"\b[a-z]{3,}\b(?!')", example.text if len(example.text) < SHORT else ""):
            if found[0] not in STOP_WORDS:
                places[part_of_speech(found[0])].append((example, *found.span()))
    # Most words are nouns, and most nouns hold no opinion.
    shares = {"JJ": 6, "VBN": 3, "VBD": 3, "VBG": 2, "VBZ": 2, "VB": 2, "RB": 2, "NN": 1, "NNS": 0.5}
    words = random.choices(
        vocabulary,
        [shares.get(part_of_speech(word), 0) * (part_of_speech(word) in places) for word in vocabulary],
        k=count,
    )
    changed = [_spliced(*random.choice(places[part_of_speech(word)]), word) for word in words]
    return [replace(example, marks=[], content=math.nan) for example in changed]
