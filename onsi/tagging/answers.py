"""Answers overrule the lookup for the reviews that they are about."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

import numpy as np
import pyarrow as pa

from onsi.core.arrays import Flags, arrow, numbers, strings
from onsi.ontology.model import (
    COMPLAINT,
    LOOKUP,
    MAKES_POINT,
    MODEL,
    NEUTRAL,
    PERSON,
    PRAISE,
    REQUEST,
    Answer,
    Feature,
    Ontology,
    Point,
)
from onsi.tagging.bands import bands_of
from onsi.tagging.matches import Matches

Line = dict[str, Any]
Said = list[tuple[Feature, Answer]]
# For the texts that a model read whole, by their place: all that it found.
Read = Mapping[int, Said]
# An answer has no intensity, so it gets about that of a plain "good" or "bad".
_SENTIMENTS = {PRAISE: 0.6, COMPLAINT: -0.6, REQUEST: -0.4, NEUTRAL: 0.0}


def review_key(text: str) -> str:
    """What an ontology knows a review by. Spacing and line ends, which saving a file may change, do not count."""
    return blake2b(" ".join(text.split()).encode(errors="replace"), digest_size=7).hexdigest()


class Answers:
    """An ontology's answers, by review."""

    def __init__(self, ontology: Ontology) -> None:
        self._concepts = [concept for concept in ontology.concepts if concept.answers]
        self._above = {concept.label: ontology.ancestors(concept) for concept in ontology.concepts}
        self._required = {point.label: point.opinion for point in ontology.points}
        self._said: dict[str, Said] = defaultdict(list)
        for concept in self._concepts:
            for review, answer in concept.answers.items():
                self._said[review].append((concept, answer))

    def applied(
        self, matches: Matches, texts: pa.ChunkedArray, readable: Flags, quotes: bool, read: Read | None = None
    ) -> tuple[pa.Table, Counter[tuple[str, int]], Counter[tuple[str, str, int]]]:
        """The mentions as the answers have them, and the counts that `Summary` keeps for estimates."""
        bands: Counter[tuple[str, int]] = Counter()
        answered: Counter[tuple[str, str, int]] = Counter()
        if not self._concepts and read is None:
            return matches.table(quotes), bands, answered
        keys = [review_key(text or "") for text in texts.to_pylist()]
        said = {text: self._said[key] for text, key in enumerate(keys) if key in self._said and readable[text]}
        for concept, band in zip(self._concepts, bands_of(matches, self._concepts), strict=True):
            known = [text for text in said if keys[text] in concept.answers]
            answered.update((concept.label, keys[text], int(band[text])) for text in known)
            counts = np.bincount(np.delete(band, known)[np.delete(readable, known)]).tolist()
            bands.update({(concept.label, number): count for number, count in enumerate(counts) if count})
        return self.overruled(matches, said, quotes, read or {}), bands, answered

    def overruled(self, matches: Matches, said: Mapping[int, Said], quotes: bool, read: Read) -> pa.Table:
        """`Matches.table` with a `source`, after what was said of some of the texts."""
        table = matches.table(quotes)
        table = table.append_column("source", strings([LOOKUP]).take(arrow(np.zeros(len(table), np.int32))))
        is_said = np.isin(numbers(table["text_index"]), [*said, *read])
        lines: dict[int, list[Line]] = {text: [] for text in (*said, *read)}
        for line in table.filter(arrow(is_said)).to_pylist():
            lines[line["text_index"]].append(line)
        for text, answers in read.items():
            lines[text] = self._as_read(matches, text, lines[text], answers)
        for text, answers in said.items():
            # What comes later wins: a person over a model, and a yes over the no of a feature above it.
            for concept, answer in sorted(answers, key=lambda pair: (pair[1].source == PERSON, pair[1].yes)):
                if answer.yes:
                    self._confirm(lines[text], _blank_line(matches, text, answer.clause), concept, answer)
                else:
                    lines[text] = self._without(lines[text], concept, answer)
        changed = [line for own in lines.values() for line in own]
        changed.sort(key=lambda line: (line["text_index"], line["start"], line["feature"].casefold()))
        table = pa.concat_tables([table.filter(arrow(~is_said)), pa.Table.from_pylist(changed, table.schema)])
        return table.take(arrow(np.argsort(numbers(table["text_index"]), kind="stable")))

    def _as_read(self, matches: Matches, text: int, lines: list[Line], answers: Said) -> list[Line]:
        """Only what was found, clause by clause. A line that the lookup had too keeps its terms and score."""
        unused = {(line["start"], line["feature"]): line | {"point": "", "source": MODEL} for line in lines}
        clauses: dict[int, list[Line]] = defaultdict(list)
        for concept, answer in answers:
            blank = _blank_line(matches, text, answer.clause)
            keys = [(blank["start"], label) for label in (concept.label, *self._above[concept.label])]
            clauses[blank["start"]] += [unused.pop(key) for key in keys if key in unused]
            self._confirm(clauses[blank["start"]], blank, concept, answer)
        return [line for own in clauses.values() for line in own]

    def _confirm(self, lines: list[Line], blank: Line, concept: Feature, answer: Answer) -> None:
        is_point = isinstance(concept, Point)
        feature, *above = self._above[concept.label] if is_point else [concept.label, *self._above[concept.label]]
        own = [line for line in lines if line["feature"] == feature]
        own = [line for line in own if not is_point or concept.label in _points(line)]
        if not own:
            for label in (feature, *above):
                if not any(line["feature"] == label and line["start"] == blank["start"] for line in lines):
                    lines.append(blank | {"feature": label, "source": answer.source})
            own = [line for line in lines if line["feature"] == feature and line["start"] == blank["start"]]
        for line in own:
            line["source"], opinion = answer.source, line["opinion"]
            if isinstance(concept, Point):
                line["point"] = "|".join(sorted({*_points(line), concept.label}))
                opinion = opinion if opinion in MAKES_POINT[concept.opinion] else concept.opinion
            elif answer.opinion and (line["start"] == blank["start"] or len(own) == 1):
                opinion = answer.opinion
            if opinion != line["opinion"]:
                for other in lines:
                    if other is line or (other["feature"] in above and other["start"] == line["start"]):
                        self._set_opinion(other, opinion, answer.source)

    def _set_opinion(self, line: Line, opinion: str, source: str) -> None:
        points = (point for point in _points(line) if opinion in MAKES_POINT[self._required[point]])
        line |= {"opinion": opinion, "sentiment": _SENTIMENTS[opinion], "point": "|".join(points), "source": source}

    def _without(self, lines: list[Line], concept: Feature, answer: Answer) -> list[Line]:
        """A feature takes with it those below it, and the lines above it that nothing else spoke for."""
        if isinstance(concept, Point):
            for line in lines:
                if concept.label in (points := _points(line)):
                    line |= {"point": "|".join(p for p in points if p != concept.label), "source": answer.source}
            return lines
        scores = {line["start"]: line["score"] for line in lines if line["feature"] == concept.label}

        def stays(line: Line) -> bool:
            if line["feature"] in self._above[concept.label] and line["start"] in scores:
                return bool(line["score"] > scores[line["start"]])
            return concept.label not in (line["feature"], *self._above[line["feature"]])

        return list(filter(stays, lines))


def _points(line: Line) -> list[str]:
    return line["point"].split("|") if line["point"] else []


def _blank_line(matches: Matches, text: int, number: int) -> Line:
    """A mention with no term, in the clause with this number in the text."""
    clauses, tokens, owner = matches.clauses, matches.clauses.tokens, np.array([text])
    start, end = np.searchsorted(clauses.texts, [text, text + 1])
    first, last = clauses.quoted(np.array([np.clip(start + number, start, end - 1)]))
    place = {"start": tokens.starts[first], "end": tokens.ends[last]}
    return {name: int(tokens.characters(owner, at)[0]) for name, at in place.items()} | {
        "text_index": text,
        "quote": tokens.spans(first, last)[0].as_py(),
        "score": 0.0,
        "sentiment": 0.0,
        "terms": "",
        "opinion": NEUTRAL,
        "point": "",
    }
