"""Texts with marked opinions: from rows of public data sets, and model-written."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from onsi.core.arrays import Floats
from onsi.ontology.model import NEUTRAL, OPINIONS
from onsi.tagging.reader.questions import spelt_out
from onsi.text.english.grammar import NEGATOR, roles_of
from onsi.text.english.stopwords import STOP_WORDS
from training.usual import usual_clauses

HERE = Path(__file__).parent
LETTERS = "PCRN"
# People who marked a complaint had no label for a request.
POLARITIES = {"positive": "P", "negative": "CR", "neutral": "N"}
HELD_OUT_PERCENT = 8
# A shorter sentence ("Thank you") is in a test row by chance, and gives nothing away as part of another text.
TELLING_LETTERS = 20
# A word stands for a feature if this share of the rows that hold it have the feature, and there are this many.
TELLING_SHARE, TELLING_ROWS = 0.6, 3
MARK = re.compile(r"\[([^][|]+)\|([PCRN])\]")


class Source(NamedTuple):
    kind: str
    column: str = "text"
    stars: str | None = None


SOURCES = {
    "features/nhs_comments.csv": Source("health"),
    "large/hospitals_52k.parquet": Source("health", stars="rating"),
    "features/hotels.csv": Source("travel"),
    "large/hotels_40k.parquet": Source("travel", stars="rating"),
    "ratings/lounges.csv": Source("travel"),
    "features/restaurants.csv": Source("restaurants"),
    "opinions/restaurants.csv": Source("restaurants"),
    "features/laptops.csv": Source("electronics"),
    "opinions/laptops.csv": Source("electronics"),
    "features/televisions.csv": Source("electronics"),
    "informative/facebook.csv": Source("apps"),
    "informative/swiftkey.csv": Source("apps"),
    "requirements/privacy_food_delivery.csv": Source("apps"),
    "requirements/privacy_investing.csv": Source("apps"),
    "exports/google_play_tiktok.csv": Source("apps", "Review", "Rating"),
    "exports/google_play_scraper.jsonl": Source("apps", "content", "score"),
}


class Mark(NamedTuple):
    """The opinion on `text[start:end]` is one of `letters`."""

    start: int
    end: int
    letters: str


@dataclass
class Example:
    """`group` says where the marks come from. `content` is the review's stars, from 0 to 1.

    `logits` are the teacher's, for each token.
    """

    text: str
    marks: list[Mark] = field(default_factory=list)
    group: str = ""
    question: str = ""
    content: float = float("nan")
    logits: Floats | None = None

    @property
    def lean(self) -> int:
        return questions()[self.question] if self.question else OPINIONS.index(NEUTRAL)


def letters_of(text: str) -> str:
    return re.sub(r"\W+", "", text.lower()) or text


def is_held_out(text: str) -> bool:
    """Settings are chosen on these texts, which are never trained on."""
    return zlib.crc32(letters_of(text).encode()) % 100 < HELD_OUT_PERCENT


@cache
def questions() -> dict[str, int]:
    """Model-written survey questions and column headers, with the opinion that each asks for."""
    return {line: lean for lean, name in enumerate(OPINIONS) for line in _lines(HERE / "questions" / f"{name}.txt")}


def question_examples() -> list[Example]:
    texts = zip(map(spelt_out, questions()), questions().values(), strict=True)
    return [Example(text, [Mark(0, len(text), LETTERS[lean])], "question") for text, lean in texts]


def written_examples() -> list[Example]:
    return [parse(line) for path in sorted(HERE.glob("written/*.txt")) for line in _lines(path)]


def usual_examples() -> Iterator[Example]:
    """The word that is most typical of the clause's subject is marked. A complaint may be worded as a wish."""
    words = [
        [found for found in re.finditer(r"[a-z]+(?:'[a-z]+)?", said.text.lower()) if is_content(found[0])]
        for said in usual_clauses()
    ]
    pairs = list(zip(usual_clauses(), words, strict=True))
    everywhere = Counter(found[0] for own in words for found in own)
    by_subject = Counter((said.subject, found[0]) for said, own in pairs for found in own)
    for said, own in pairs:
        if own:
            typical = max(own, key=lambda found: by_subject[said.subject, found[0]] ** 2 / (everywhere[found[0]] + 3))
            yield Example(said.text, [Mark(*typical.span(), said.letter.replace("C", "CR"))], "usual")


def is_content(word: str) -> bool:
    return word not in STOP_WORDS and not roles_of(word) & NEGATOR


@cache
def frames() -> list[str]:
    """Lines with slots for a thing, an adjective or a question."""
    return _lines(HERE / "frames.txt")


def parse(line: str) -> Example:
    r"""Read `question => an [answer|P]`, in which `\n` is a line break."""
    question, _, rest = line.replace("\\n", "\n").rpartition(" => ")
    text, marks = "", []
    before, *parts = MARK.split(rest)
    for word, letter, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        text += before
        marks.append(Mark(len(text), len(text) + len(word), letter))
        text, before = text + word, after
    return Example(text + before, marks, "written", question)


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line]


class Data:
    """The public data sets in a folder, less every text that is tested on and the kind that is left out."""

    def __init__(self, folder: Path, tested: Iterable[Path] = (), without: str | None = None) -> None:
        tables = {path.relative_to(folder).as_posix(): read_table(path) for path in folder.glob("*/*.csv")}
        texts = [table.text[table.split == "test"] for table in tables.values() if "split" in table]
        texts += [tables["ratings/hotels.csv"].text, *(read_table(path).text for path in tested)]
        self._tested = {letters_of(text) for column in texts for text in column}
        self.tables = {}
        for name, source in SOURCES.items():
            if source.kind != without:
                table = tables[name] if name in tables else read_table(folder / name)
                table = table.assign(text=table[source.column].fillna("").astype(str))
                self.tables[name] = table[~table.text.map(letters_of).isin(self._tested)]

    def is_tested(self, text: str) -> bool:
        sentences = (each for each in map(letters_of, re.split(r"[.!?\n]", text)) if len(each) >= TELLING_LETTERS)
        return not self._tested.isdisjoint([letters_of(text), *sentences])

    def labelled(self) -> list[Example]:
        examples = [*self._model_labelled(), *written_examples(), *usual_examples()]
        for name, table in self.tables.items():
            if "polarity" in table:
                examples += _aspect_terms(table) if name.startswith("opinions/") else _feature_words(table)
        return [example for example in examples if example.marks and not self.is_tested(example.text)]

    def _model_labelled(self) -> Iterator[Example]:
        for name, row, start, end, written in pd.read_csv(HERE / "labels.csv").itertuples(index=False):
            if name in self.tables and row - 1 in self.tables[name].index:
                marks = [Mark(int(a), int(b), letter) for a, b, letter in re.findall(r"(\d+)-(\d+)(\w)", written)]
                yield Example(self.tables[name].text[row - 1][start:end], marks, "model")


def read_table(path: Path) -> pd.DataFrame:
    if path.suffix == ".csv":
        return pd.read_csv(path, keep_default_na=False, low_memory=False)
    return pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_json(path, lines=True)


def _aspect_terms(table: pd.DataFrame) -> Iterator[Example]:
    for text, rows in table.groupby("text"):
        yield Example(str(text), list(map(Mark, rows.start, rows.end, rows.polarity.map(POLARITIES))), "aspects")


def _feature_words(table: pd.DataFrame) -> Iterator[Example]:
    """These rows give a feature's polarity but not its place, so the word that best predicts the feature is marked."""
    rows_with: Counter[str] = Counter()
    with_feature: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, features in zip(table.text, table.features, strict=True):
        words = set(re.findall(r"[a-zA-Z]+", text.lower())) - STOP_WORDS
        rows_with.update(words)
        for feature in features.split("|"):
            with_feature[feature].update(words)
    for text, features, polarities in zip(table.text, table.features, table.polarity, strict=True):
        marks = []
        for feature, polarity in zip(features.split("|"), polarities.split("|"), strict=False):
            counts = with_feature[feature]
            telling = [
                (counts[word], *found.span())
                for found in re.finditer(r"[a-zA-Z]+", text)
                if counts[word := found[0].lower()] >= max(TELLING_ROWS, TELLING_SHARE * rows_with[word])
            ]
            if telling and polarity:
                marks.append(Mark(*max(telling)[1:], POLARITIES[polarity]))
        yield Example(text, marks, "features")
