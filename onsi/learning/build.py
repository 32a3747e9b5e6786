"""`onsi.build`: reviews in, ontology out."""

import logging
import os
from dataclasses import asdict
from pathlib import Path
from typing import Unpack

from onsi.cfslda.classic import MAX_TOPICS, learn_classic
from onsi.cfslda.corpus import Corpus
from onsi.cfslda.engine import learn_features
from onsi.cfslda.seeds import Features, Seed, parse_features
from onsi.cfslda.settings import Preprocessing, check_seed
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, check_output
from onsi.core.wording import printable
from onsi.learning.advice import Adviser
from onsi.learning.catalogue.finding import find_features
from onsi.learning.catalogue.source import NO_CATALOGUE, catalogue_kind, load_catalogue
from onsi.learning.examples import Examples
from onsi.learning.opinions import first_opinions, learn_opinions
from onsi.learning.points.drafts import Statements, parse_points
from onsi.learning.points.finding import find_points, learn_stated
from onsi.learning.sampling import check_learnable, sample_reviews
from onsi.learning.study import Study, study_of, versions
from onsi.llm.model import LanguageModel, check_dry_run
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
    points: Statements | None = None,
    k: int | None = None,
    method: str = "cfslda",
    examples: "Source | None" = None,
    catalogue: Ontology | PathLike | None = None,
    seed: int = 0,
    encoder: PathLike | None = None,
    force: bool = False,
    base_iri: str = DEFAULT_BASE_IRI,
    author: str | None = None,
    preprocessing: Preprocessing | None = None,
    llm: LanguageModel | None = None,
    dry_run: bool = False,
    **options: Unpack[ReadOptions],
) -> Ontology:
    """Learn an ontology from reviews. `output` is the file to write, or a folder to write `<stem>.owl` in.

    `llm` names, words and supplies terms; `dry_run` sends it nothing, and writes nothing.
    """
    check_dry_run(llm, dry_run)
    preprocessing, base_iri = preprocessing or Preprocessing(), checked_base_iri(base_iri)
    labelled = Examples(examples, check_seed(seed))
    seeds = parse_features(features, labelled.names)
    statements = parse_points(points)
    _check_choices(method, k, seeds, statements, has_help=bool(catalogue is not None or llm))
    known = load_catalogue(catalogue if method != "classic" else NO_CATALOGUE)
    opened = open_reviews(reviews, extra=[author] if author else [], **options)
    if output is not None:
        output = Path(output, f"{opened.name}.owl") if os.path.isdir(output) else output  # noqa: PTH112 (any name)
        check_output(output, [*opened.paths, *labelled.paths, *known.paths])
        check_replaceable(output, force)
    sample = sample_reviews(opened, preprocessing, seed, author, english_only=method != "classic")
    check_learnable(sample)
    if method == "classic":
        corpus = Corpus(sample.texts, preprocessing, providers=sample.providers, reviews_are_documents=True)
        ontology = learn_classic(corpus, k, seed)
        ontology.opinions = first_opinions(corpus.vocabulary.terms)
    else:
        study = study_of(
            sample,
            labelled,
            seeds,
            preprocessing=preprocessing,
            catalogue=known,
            encoder=load_encoder(encoder),
            seed=seed,
        )
        ontology = _learn(study, labelled, statements, k, seed, Adviser(llm, study.space, dry_run) if llm else None)
        ontology.settings = {"catalogue": catalogue_kind(catalogue), "sectors": "; ".join(study.subjects.sectors)}
    ontology.base_iri = base_iri
    ontology.settings |= {"method": method, "seed": seed, "reviews": len(sample.texts), "examples": len(labelled.texts)}
    ontology.settings |= asdict(preprocessing) | versions()
    if output is None or dry_run:
        normalise(ontology)
        record_learned(ontology)
    else:
        save_built(ontology, output, force=force)
        log.info("Wrote %s.", output)
    return ontology


def _learn(
    study: Study, examples: Examples, statements: list[str], k: int | None, seed: int, adviser: Adviser | None
) -> Ontology:
    seeds = study.seeds or find_features(study.space, study.subjects, k)
    seeds = [each for each in seeds if term_key(each.name) not in map(term_key, statements)]
    if not seeds:
        raise OnsiError("No subject recurs in these reviews; give more of them, or name some with --features.")
    if k and len(seeds) < k:
        log.warning("These reviews hold only %d subjects that can be told apart.", len(seeds))
    seeds = adviser.advised(seeds, statements) if adviser else seeds
    _say_sources(study, seeds)
    labels = examples.matrix([term_key(each.name) for each in seeds], name_key)
    features = learn_features(study.space, seeds, study.prior(seeds), labels, seed)
    if adviser:
        adviser.add_unseen_terms(features, seeds)
    for feature in features if study.seeds else ():
        if not study.space.uses @ study.space.marked([[term.label for term in feature.terms if term.weight >= 1]]):
            log.warning("The reviews hardly mention %r; seed words or examples may help.", feature.label)
    ontology = Ontology(features, learn_opinions(study.space, study.opinions))
    log.info("Learning points.")
    if statements:
        ontology.concepts += learn_stated(study, seeds, ontology, statements)
    else:
        ontology.points = [point for point, _ in find_points(study, seeds, ontology)]
        if adviser:
            adviser.reword(ontology)
    return ontology


def _say_sources(study: Study, seeds: list[Seed]) -> None:
    known, lacking = ([printable(seed.name) for seed in seeds if bool(seed.subjects) == has] for has in (True, False))
    if known:
        sectors = f" ({'; '.join(study.subjects.sectors)})" if study.subjects.sectors else ""
        log.info("From the catalogue%s: %s.", sectors, "; ".join(known))
    if known and lacking:
        log.info("From these reviews alone: %s.", "; ".join(lacking))


def _check_choices(method: str, k: int | None, seeds: list[Seed], statements: list[str], has_help: bool) -> None:
    if method not in ("cfslda", "classic"):
        raise OnsiError(f"There is no method {method!r}; choose cfslda or classic.")
    if (seeds or statements or has_help) and method == "classic":
        raise OnsiError(
            "The classic method takes no --features, --points, --examples, --catalogue or --llm; omit them."
        )
    if both := {term_key(each.name) for each in seeds} & set(map(term_key, statements)):
        raise OnsiError(f"{min(both)!r} is both a feature and a point; word the point as a statement.")
    if seeds and k is not None:
        raise OnsiError("--features and --examples already say which features there are; leave out -k.")
    if k is not None and not 1 <= k <= MAX_TOPICS:
        raise OnsiError(f"-k is the number of features; give one from 1 to {MAX_TOPICS}.")
