"""Why a text gets its features and sentiment, term by term."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.ontology.storage import as_ontology
from onsi.ontology.tables import Table
from onsi.tagging.matcher import Matcher
from onsi.tagging.matches import Matches
from onsi.text.english.questions import question_lean
from onsi.text.language import Status, statuses
from onsi.text.tokens import tokenize

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["quote", "feature", "score", "mentioned", "terms", "sentiment", "opinions"]
_UNTAGGED = {Status.NON_ANSWER: "This is a non-answer.", Status.NOT_ENGLISH: "This does not seem to be English."}


@dataclass
class Explanation:
    table: Table
    notes: list[str]


def explain(ontology: Ontology | PathLike, text: str, *, question: str = "") -> "pd.DataFrame":
    """One line for each clause and each feature that has a term in it, whether or not the feature was reached."""
    return explanation(as_ontology(ontology), text, question).table.frame()


def explanation(ontology: Ontology, text: str, question: str = "") -> Explanation:
    tokens = tokenize([text])
    if reason := _UNTAGGED.get(Status(statuses(tokens)[0])):
        return Explanation(Table([], COLUMNS), [f"{reason} It gets no tags."])
    matches = Matcher(ontology).match(tokens, np.full(len(tokens.ids), question_lean(question)))
    terms, totals = _terms(matches), dict.fromkeys(matches.labels, 0.0)
    mentions = matches.mentions
    reached = zip(mentions.clauses[mentions.starts].tolist(), mentions.features[mentions.starts].tolist(), strict=True)
    moods = dict(zip(reached, matches.verdicts.sentiments.tolist(), strict=True))
    quotes = matches.clauses.quotes()
    opinions, rows = _opinions(matches), []
    for (clause, feature), (score, listed) in sorted(terms.items(), key=lambda item: (item[0][0], -item[1][0])):
        mood, label = moods.get((clause, feature)), matches.labels[feature]
        behind = "" if mood is None else ", ".join(opinions[clause]) or ("its surroundings" if mood else "")
        rows.append((quotes[clause], label, score, mood is not None, listed, mood, behind))
        totals[label] += 0 if mood is None else score
    notes = [f"Main feature: {max(totals, key=totals.__getitem__)}." if moods else "No feature is mentioned."]
    if unknown := matches.unknown_words(np.ones(1, bool)):
        notes.append(f"Unknown terms: {', '.join(word for word, _ in unknown.most_common(20))}.")
    return Explanation(Table(list(rows), COLUMNS), notes)


def _terms(matches: Matches) -> dict[tuple[int, int], tuple[float, str]]:
    """For each clause and feature, the score and the terms that make it up."""
    found = {}
    for credits in (matches.credits, matches.mentions):
        for start, end, score in zip(credits.starts, credits.bounds[1:], credits.scores.tolist(), strict=True):
            entries = matches.found.entries[credits.matches[start:end]]
            pairs = zip(entries, credits.weights[start:end], strict=True)
            listed = ", ".join(f"{matches.terms[entry]} {weight:g}" for entry, weight in pairs)
            found[int(credits.clauses[start]), int(credits.features[start])] = round(score, 6), listed
    return found


def _opinions(matches: Matches) -> list[list[str]]:
    """For each clause, its opinion terms and cue words as they were written, with what each adds."""
    clauses, evidence = matches.clauses, matches.evidence
    listed: list[list[str]] = [[] for _ in range(len(clauses))]
    if evidence is None:
        return listed
    found, tokens = evidence.found, clauses.tokens
    written = tokens.spans(found.positions, found.positions + found.lengths - 1).to_pylist()
    manners = np.where(evidence.turns < 0, " (negated)", "")
    words = [(at, f"{word}{manner}") for at, word, manner in zip(found.positions, written, manners, strict=True)]
    words += [(at, f"{tokens.words[tokens.ids[at]]} (complaint cue)") for at in evidence.cues]
    for (position, word), value in sorted(zip(words, [*evidence.values, *evidence.cue_values], strict=True)):
        if value:
            listed[clauses.clause_of[position]].append(f"{word} {value:+.2f}")
    return listed
