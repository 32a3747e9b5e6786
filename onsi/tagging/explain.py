"""Why a text gets its features, points and opinions, word by word."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from onsi.core.arrays import Floats, Ints
from onsi.core.files import PathLike
from onsi.ontology.model import NEUTRAL, OPINIONS, Ontology
from onsi.ontology.storage import as_ontology
from onsi.ontology.tables import Table
from onsi.tagging.matcher import Matcher
from onsi.tagging.matches import Credits, Matches
from onsi.tagging.reader.network import INFLUENCE, UNKNOWN
from onsi.tagging.reader.questions import OPEN, Asked
from onsi.tagging.reader.reading import read
from onsi.tagging.reader.sentiment import OpinionReader
from onsi.text.english import grammar
from onsi.text.english.stopwords import FILLERS
from onsi.text.language import Status, statuses
from onsi.text.tokens import tokenize

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["quote", "feature", "point", "score", "mentioned", "terms", "opinion", "confidence", "sentiment", "opinions"]
# A word carried an opinion if hiding it takes this much, and this share of the most that any takes, from the log-odds.
_LEAST_EFFECT, _LEAST_SHARE, _MOST_WORDS = 0.3, 0.3, 4
_UNTAGGED = {Status.NON_ANSWER: "This is a non-answer.", Status.NOT_ENGLISH: "This does not seem to be English."}


@dataclass
class Explanation:
    table: Table
    notes: list[str]


def explain(ontology: Ontology | PathLike, text: str, *, question: str = "") -> "pd.DataFrame":
    """One line for each clause and each feature or point that has a term in it, whether or not that was reached."""
    return explanation(as_ontology(ontology), text, question).table.frame()


def explanation(ontology: Ontology, text: str, question: str = "") -> Explanation:
    tokens = tokenize([text])
    if reason := _UNTAGGED.get(Status(statuses(tokens)[0])):
        return Explanation(Table([], COLUMNS), [f"{reason} It gets no tags."])
    matcher, asked = Matcher(ontology), Asked.alike(tokens, question)
    matches = matcher.match(tokens, asked)
    mentions, verdicts, made = matches.mentions, matches.verdicts, matches.points
    said = zip(
        [OPINIONS[opinion] for opinion in verdicts.opinions],
        verdicts.confidences.round(2).tolist(),
        verdicts.sentiments.tolist(),
        _carrying_words(matcher.reader, matches, asked),
        strict=True,
    )
    judged = dict(zip(_groups(mentions), said, strict=True))
    points = set(zip(made.clauses.tolist(), made.points.tolist(), strict=True))
    lines: list[tuple[Any, ...]] = []
    unjudged, totals = ("", None, None, ""), dict.fromkeys(matches.labels, 0.0)
    for (clause, feature), (score, terms) in (_terms(matches, matches.credits) | _terms(matches, mentions)).items():
        label, verdict = matches.labels[feature], judged.get((clause, feature))
        lines.append((clause, label, "", score, bool(verdict), terms, *(verdict or unjudged)))
        totals[label] += score if verdict else 0
    lines.sort(key=lambda line: -line[3])
    for (clause, point), (score, terms) in _terms(matches, matches.point_credits).items():
        feature = int(matcher.feature_of_point[point])
        names, verdict = (matches.labels[feature], matches.statements[point]), judged.get((clause, feature), unjudged)
        lines.append((clause, *names, score, (clause, point) in points, terms, *verdict))
    quotes = tokens.spans(*matches.clauses.quoted(np.arange(len(matches.clauses)))).to_pylist()
    rows = [(quotes[clause], *rest) for clause, *rest in sorted(lines, key=lambda line: line[0])]
    notes = [f"Main feature: {max(totals, key=totals.__getitem__)}." if judged else "No feature is mentioned."]
    if question:
        notes.append(
            "The question is open." if asked.leans[0] == OPEN else f"The question asks for: {OPINIONS[asked.leans[0]]}."
        )
    if unknown := matches.unknown_words(np.ones(1, bool)):
        notes.append(f"Unknown terms: {', '.join(word for word, _ in unknown.most_common(20))}.")
    return Explanation(Table(list(rows), COLUMNS), notes)


def _groups(credits: Credits) -> list[tuple[int, int]]:
    return list(zip(credits.clauses[credits.starts].tolist(), credits.features[credits.starts].tolist(), strict=True))


def _terms(matches: Matches, credits: Credits) -> dict[tuple[int, int], tuple[float, str]]:
    """For each clause and feature or point, the score and the terms that make it up."""
    pairs = zip(matches.found.entries[credits.matches], credits.weights, strict=True)
    listed = [f"{matches.terms[entry]} {weight:g}" for entry, weight in pairs]
    terms = (", ".join(listed[start:end]) for start, end in pairwise(credits.bounds))
    return dict(zip(_groups(credits), zip(credits.scores.round(6).tolist(), terms, strict=True), strict=True))


def _carrying_words(judge: OpinionReader, matches: Matches, asked: Asked) -> list[str]:
    """For each mention, a user's terms that decided it, or else the words that the reader's opinion rests on."""
    clauses, tokens, opinions = matches.clauses, matches.clauses.tokens, matches.verdicts.opinions
    if not len(opinions):
        return []
    decided: dict[int, list[str]] = defaultdict(list)
    mentions, found, polarities = judge.rulings(clauses, matches.mentions.subjects(matches.found))
    for mention, start, length, polarity in zip(mentions, found.positions, found.lengths, polarities, strict=True):
        term = " ".join(tokens.words[word] for word in tokens.ids[start : start + length])
        decided[mention].append(f"{term} {polarity:+.2f} (corrected)")
    effects, listed = _effects(judge, matches, asked), []
    tells = tokens.lookup(lambda word: word not in FILLERS, bool) & (clauses.roles & grammar.TRIM == 0)
    for mention, (clause, _) in enumerate(_groups(matches.mentions)):
        places = np.arange(*clauses.bounds[clause : clause + 2])
        own = effects[places % INFLUENCE, mention] * tells[places]
        strongest = np.sort(np.argsort(-own, kind="stable")[:_MOST_WORDS])
        carrying = places[strongest[own[strongest] >= max(_LEAST_EFFECT, _LEAST_SHARE * own.max())]]
        words = [tokens.words[word] for word in tokens.ids[carrying]] or ["its setting"]
        has_reason = OPINIONS[opinions[mention]] != NEUTRAL
        listed.append(", ".join(decided.get(mention) or (words if has_reason else [])))
    return listed


def _effects(judge: OpinionReader, matches: Matches, asked: Asked) -> Floats:
    """Row `k`: what each mention's opinion loses in log-odds when token `k` is hidden.

    Tokens that are too far apart to bear on one mention are hidden together, so a long text takes no more readings.
    """
    subjects, opinions = matches.mentions.subjects(matches.found), matches.verdicts.opinions
    words = judge.words(matches.clauses)
    turns = np.arange(len(words)) % INFLUENCE

    def log_odds(shown: Ints) -> Floats:
        readings = subjects.means(read(matches.clauses, subjects.positions, asked, shown))
        chance = readings[np.arange(len(opinions)), opinions].clip(1e-9, 1 - 1e-9)
        return np.asarray(np.log(chance / (1 - chance)))

    hidden = [log_odds(np.where(turns == turn, UNKNOWN, words)) for turn in range(turns.max() + 1)]
    return np.asarray(log_odds(words) - np.array(hidden))
