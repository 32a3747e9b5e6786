"""`onsi filter`: learn the requirements from a sample, then look every review up."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd
import pyarrow as pa

from onsi.cfslda.corpus import Corpus
from onsi.cfslda.seeds import Features
from onsi.core.arrays import Flags, Floats, Ints, arrow, strings
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, check_output
from onsi.learning.opinions import first_opinions
from onsi.ontology.model import Ontology
from onsi.ontology.storage import check_replaceable, save_built
from onsi.output.writing import check_table_output, write_table
from onsi.requirements.batches import batches
from onsi.requirements.defaults import EMBEDDING_SHARE, THRESHOLD
from onsi.requirements.informative import Kind, KindReader
from onsi.requirements.learning import learn, learning_corpus
from onsi.requirements.model import Model
from onsi.requirements.request import Request
from onsi.requirements.spam import fingerprints, in_floods
from onsi.requirements.summary import FilterSummary
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import open_reviews
from onsi.tagging.batches import in_parallel
from onsi.text.clauses import split_clauses
from onsi.text.encoder import load_encoder
from onsi.text.english.lemmas import term_form
from onsi.text.tokens import tokenize

log = logging.getLogger(__name__)


@dataclass
class _Batch:
    """What the lookup found in some reviews. `scores` and `relevant` are reviews by requirements."""

    scores: Floats
    relevant: Flags
    causes: list[pa.Array]
    kinds: Ints
    fingerprint: tuple[Ints, Ints]


def filter_reviews(
    source: Source,
    requirements: Features | None = None,
    *,
    examples: "Source | None" = None,
    catalogue: Ontology | PathLike | None = None,
    all_rows: bool = False,
    output: PathLike | None = None,
    save: PathLike | None = None,
    force: bool = False,
    embedding_share: float = EMBEDDING_SHARE,
    threshold: float = THRESHOLD,
    seed: int = 0,
    encoder: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame | FilterSummary:
    """One line per review and requirement that it meets, or with `all_rows` per review and requirement.

    The frame has the counts in `attrs["summary"]`. With `output`, the lines go to that file ("-" is standard output)
    and only the counts are returned.
    """
    request = Request(requirements, examples, catalogue, embedding_share, threshold, seed)
    # The filter sets floods of copies aside itself, and says so.
    options.setdefault("repeats", "keep")
    reviews = open_reviews(source, **options)
    _check_outputs(output, save, force, [*reviews.paths, *request.examples.paths, *request.catalogue.paths])
    table = reviews.table()
    corpus = learning_corpus(table["text"], request)
    log.info("Learning from %s distinct reviews.", f"{len(corpus.texts):,}")
    model, reader = learn(corpus, request, load_encoder(encoder)), KindReader(corpus, load_encoder(encoder))
    found = list(in_parallel(lambda texts: _look_up(texts, model, reader), batches(table["text"])))
    kinds = _with_floods(found)
    summary = FilterSummary.of(kinds, model.names, np.vstack([batch.relevant for batch in found]))
    if save is not None:
        save_built(_as_ontology(model, corpus, request), save, force=force)
    lines = _lines(table, found, kinds == Kind.INFORMATIVE, model.names, all_rows)
    if output is None:
        frame: pd.DataFrame = pa.concat_tables(lines).to_pandas()
        frame.attrs["summary"] = summary
        return frame
    write_table(lines, output)
    log.info("%s", summary)
    return summary


def _check_outputs(output: PathLike | None, save: PathLike | None, force: bool, inputs: list[PathLike]) -> None:
    check_table_output(output, inputs)
    if save is not None:
        check_output(save, inputs)
        check_replaceable(save, force)
        if output is not None and Path(output).resolve() == Path(save).resolve():
            raise OnsiError("--save and --output name the same file; give each its own.")


def _as_ontology(model: Model, corpus: Corpus, request: Request) -> Ontology:
    ontology = Ontology(model.features(), first_opinions(sorted(set(map(term_form, corpus.clauses.tokens.words)))))
    ontology.settings = {"method": "bag-of-requirements", "seed": request.seed, "reviews": len(corpus.texts)}
    ontology.settings |= {"lambda": request.embedding_share, "relatedness": request.threshold}
    return ontology


def _look_up(texts: pa.ChunkedArray, model: Model, reader: KindReader) -> _Batch:
    clauses = split_clauses(tokenize(texts))
    bag = model.bag(clauses)
    scores, causes = model.scores(bag), [model.causes(bag, column) for column in range(len(model.names))]
    return _Batch(scores, model.relevant(scores), causes, reader.kinds(clauses), fingerprints(clauses.tokens))


def _with_floods(found: list[_Batch]) -> Ints:
    prints, words = np.hstack([batch.fingerprint for batch in found])
    return np.where(in_floods(prints, words), Kind.FLOOD, np.concatenate([batch.kinds for batch in found]))


def _lines(
    table: pa.Table, found: list[_Batch], informative: Flags, names: list[str], every: bool
) -> Iterator[pa.Table]:
    start = 0
    for batch in found:
        rows, columns = np.nonzero(batch.relevant | every)
        size = len(batch.scores)
        reviews = table.slice(start, size).select(["row", "text"]).take(arrow(rows))
        yield pa.table(
            {
                "row": reviews["row"],
                "requirement": strings(names).take(arrow(columns)),
                "score": batch.scores[rows, columns],
                "relevant": batch.relevant[rows, columns],
                "informative": informative[start + rows],
                "terms": pa.concat_arrays(batch.causes).take(arrow(columns * size + rows)),
                "text": reviews["text"],
            }
        )
        start += size
