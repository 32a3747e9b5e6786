"""`onsi.sample`: the reviews whose labels, or the questions whose answers, would teach the most."""

from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from onsi.cfslda.settings import Preprocessing, check_seed
from onsi.core.arrays import Flags, Floats
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.learning.examples import LONGEST_EXAMPLE, Examples
from onsi.learning.questions import Question, questions_for
from onsi.learning.sampling import sample_reviews
from onsi.ontology.model import Ontology
from onsi.ontology.storage import as_ontology
from onsi.output.writing import check_table_output, write_table
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import Reviews, open_reviews
from onsi.tagging.matcher import Matcher
from onsi.tagging.matches import Credits, Matches
from onsi.text.tokens import tokenize

MAX_QUESTIONS = 1000


def sample(
    ontology: Ontology | PathLike,
    reviews: Source,
    *,
    count: int = 200,
    ask: int | None = None,
    examples: "Source | None" = None,
    seed: int = 0,
    output: PathLike | None = None,
    force: bool = False,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """`text` and the current guess at its `features`. Reviews that are among the `examples` are passed over.

    With `ask`, that many yes/no questions on each point and feature instead.
    """
    if ask is not None and (not 1 <= ask <= MAX_QUESTIONS or examples is not None):
        raise OnsiError(
            f"--ask is the number of questions on each point; give 1 to {MAX_QUESTIONS}, and no --examples."
        )
    if count < 1:
        raise OnsiError("-n is the number of reviews to label; give at least 1.")
    model, opened = as_ontology(ontology), open_reviews(reviews, **options)
    labelled = Examples(examples, check_seed(seed))
    check_table_output(output, [*opened.paths, *labelled.paths, *model.paths])
    if output is not None and not force and Path(output).is_file() and Path(output).stat().st_size:
        raise OnsiError(
            f"{output} exists and may hold corrections; choose another name, or pass --force to replace it."
        )
    if ask is None:
        table = _to_label(model, opened, set(labelled.texts), count, seed)
    else:
        table = pd.DataFrame(questions_for(model, opened, ask, seed), columns=list(Question._fields))
    if output is not None:
        write_table(table, output)
    return table


def _to_label(model: Ontology, opened: Reviews, done: set[str], count: int, seed: int) -> pd.DataFrame:
    texts = [
        text
        for text in sample_reviews(opened, Preprocessing(max_words=LONGEST_EXAMPLE), seed).texts
        if text not in done
    ]
    if not texts:
        raise OnsiError("There is no review left to label; give new reviews.")
    matches = Matcher(model).match(tokenize(texts))
    tagged = _by_text(matches, matches.mentions) > 0
    chosen = _in_turn(_by_text(matches, matches.credits), tagged, count)
    guesses = ["|".join(matches.labels[at] for at in np.flatnonzero(tagged[text])) for text in chosen]
    return pd.DataFrame({"text": [texts[text] for text in chosen], "features": guesses})


def _by_text(matches: Matches, credits: Credits) -> Floats:
    """Texts by features: the best clause's score."""
    scores = np.zeros((matches.clauses.tokens.text_count, len(matches.labels)))
    places = matches.clauses.texts[credits.clauses[credits.starts]], credits.features[credits.starts]
    np.maximum.at(scores, places, credits.scores)
    return scores


def _in_turn(scores: Floats, tagged: Flags, count: int) -> list[int]:
    """Each feature in turn offers a review that it only just tagged, one that it only just missed, and any it tagged.

    One turn in each round goes to a review taken at random, which may show what the ontology knows nothing of.
    """
    queues = [np.arange(len(scores))]
    for column, is_tagged in zip(scores.T, tagged.T, strict=True):
        weakest_first = np.argsort(column, kind="stable")
        near_misses = weakest_first[~is_tagged[weakest_first] & (column[weakest_first] > 0)][::-1]
        queues += [weakest_first[is_tagged[weakest_first]], near_misses, np.flatnonzero(is_tagged)]
    turns = np.concatenate([np.arange(len(queue)) for queue in queues])
    return list(dict.fromkeys(np.concatenate(queues)[np.argsort(turns, kind="stable")].tolist()))[:count]
