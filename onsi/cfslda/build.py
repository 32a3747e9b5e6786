"""`onsi.build`: reviews in, ontology out."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Unpack

from onsi.cfslda.classic import MAX_TOPICS, learn_classic
from onsi.cfslda.corpus import Corpus
from onsi.cfslda.engine import learn_found, learn_named
from onsi.cfslda.gathering import check_learnable, gather
from onsi.cfslda.seeds import Features, named_words, parse_features
from onsi.cfslda.settings import Preprocessing
from onsi.cfslda.space import embed
from onsi.errors import OnsiError
from onsi.files import PathLike, check_output
from onsi.ontology.baseline import record_learned
from onsi.ontology.model import DEFAULT_BASE_IRI, Ontology
from onsi.ontology.normal import checked_base_iri, normalise
from onsi.ontology.storage import check_replaceable, save_built
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import open_reviews
from onsi.text.encoder import load_encoder


def build(
    reviews: Source,
    output: PathLike | None = None,
    *,
    features: Features | None = None,
    k: int | None = None,
    method: str = "cfslda",
    examples: Source | None = None,
    seed: int = 0,
    encoder: PathLike | None = None,
    force: bool = False,
    base_iri: str = DEFAULT_BASE_IRI,
    author: str | None = None,
    preprocessing: Preprocessing = Preprocessing(),  # noqa: B008, RUF009
    **options: Unpack[ReadOptions],
) -> Ontology:
    """Learn an ontology from reviews, and write it to `output` if one is given."""
    seeds = parse_features(features)
    opened = open_reviews(reviews, extra=[author] if author else [], **options)
    sample = gather(opened, preprocessing, seed, author)
    check_learnable(sample)
    corpus = Corpus(sample.texts, preprocessing, named_words(seeds), sample.providers)
    if method == "classic":
        ontology = learn_classic(corpus, k, seed)
    else:
        space = embed(corpus, load_encoder(encoder), seed)
        ontology = Ontology(learn_named(space, seeds, seed) if seeds else learn_found(space, k, seed))
    if output:
        save_built(ontology, output, force=force)
    return ontology
