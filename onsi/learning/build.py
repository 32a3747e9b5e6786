"""`onsi.build`: reviews in, ontology out."""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Unpack

from onsi.cfslda.classic import MAX_TOPICS, learn_classic
from onsi.cfslda.engine import learn_found, learn_named
from onsi.cfslda.seeds import Features, Seed, named_words, parse_features
from onsi.cfslda.settings import Preprocessing, check_seed
from onsi.cfslda.space import embed
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, check_output
from onsi.learning.examples import Examples, Material, material
from onsi.learning.opinions import first_opinions, learn_opinions
from onsi.learning.sampling import check_learnable, gather
from onsi.ontology.baseline import record_learned
from onsi.ontology.model import DEFAULT_BASE_IRI, Ontology, term_key
from onsi.ontology.normal import checked_base_iri, name_key, normalise
from onsi.ontology.storage import check_replaceable, save_built
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import open_reviews
from onsi.text.encoder import load_encoder

log = logging.getLogger(__name__)


def build(
    reviews: Source,
    output: PathLike | None = None,
    *,
    features: Features | None = None,
    k: int | None = None,
    method: str = "cfslda",
    examples: "Source | None" = None,
    seed: int = 0,
    encoder: PathLike | None = None,
    force: bool = False,
    base_iri: str = DEFAULT_BASE_IRI,
    author: str | None = None,
    preprocessing: Preprocessing | None = None,
    **options: Unpack[ReadOptions],
) -> Ontology:
    """Learn an ontology from reviews. `output` is the file to write, or a folder to write `<stem>.owl` in."""
    preprocessing, base_iri = preprocessing or Preprocessing(), checked_base_iri(base_iri)
    labelled = Examples(examples, check_seed(seed))
    seeds = parse_features(features, labelled.names)
    _check_choices(method, k, has_hints=bool(seeds or labelled.texts))
    opened = open_reviews(reviews, extra=[author] if author else [], **options)
    if output is not None:
        output = Path(output, f"{opened.name}.owl") if Path(output).is_dir() else output
        check_output(output, [*opened.paths, *labelled.paths])
        check_replaceable(output, force)
    sample = gather(opened, preprocessing, seed, author, english_only=method != "classic")
    check_learnable(sample)
    given = material(sample, labelled, preprocessing, named_words(seeds))
    if method == "classic":
        ontology = learn_classic(given.corpus, k, seed)
        ontology.opinions = first_opinions(given.corpus.vocabulary.terms)
    else:
        ontology = _learn(given, seeds, labelled, k, seed, encoder)
    ontology.base_iri = base_iri
    ontology.settings |= {"method": method, "seed": seed, "reviews": len(sample.texts), "examples": len(labelled.texts)}
    ontology.settings |= asdict(preprocessing)
    if output is None:
        normalise(ontology)
        record_learned(ontology)
    else:
        save_built(ontology, output, force=force)
        log.info("Wrote %s.", output)
    return ontology


def _learn(
    given: Material, seeds: list[Seed], examples: Examples, k: int | None, seed: int, encoder: PathLike | None
) -> Ontology:
    space = embed(given.corpus, load_encoder(encoder), seed, len(examples.texts))
    if seeds:
        labels = examples.matrix([term_key(each.name) for each in seeds], name_key)
        features = learn_named(space, seeds, seed, labels)
        for feature in features:
            if all(term.lda_score is None or term.weight < 1 for term in feature.terms):
                log.warning("The reviews hardly mention %r; seed words or examples may help.", feature.label)
    else:
        features = learn_found(space, k, seed)
        if k and len(features) < k:
            log.warning("These reviews hold only %d subjects that can be told apart.", len(features))
    return Ontology(features, learn_opinions(space))


def _check_choices(method: str, k: int | None, has_hints: bool) -> None:
    if method not in ("cfslda", "classic"):
        raise OnsiError(f"There is no method {method!r}; choose cfslda or classic.")
    if has_hints and method == "classic":
        raise OnsiError("The classic method takes no --features or --examples; leave them out, or the --method.")
    if has_hints and k is not None:
        raise OnsiError("--features and --examples already say which features there are; leave out -k.")
    if k is not None and not 1 <= k <= MAX_TOPICS:
        raise OnsiError(f"-k is the number of features; give one from 1 to {MAX_TOPICS}.")
