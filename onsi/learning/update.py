"""`onsi.update`: take in new reviews, points and answers without undoing anybody's corrections."""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Unpack

import numpy as np
import pandas as pd

from onsi.cfslda.classic import extend_classic
from onsi.cfslda.corpus import Corpus
from onsi.cfslda.seeds import Seed
from onsi.cfslda.settings import Preprocessing, check_seed
from onsi.cfslda.terms import MAX_TERMS
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, check_writable
from onsi.learning.advice import QUESTIONS, answered_sheet
from onsi.learning.answer_sheet import read_answers
from onsi.learning.answers import record
from onsi.learning.catalogue.source import NO_CATALOGUE, SHIPPED, load_catalogue
from onsi.learning.examples import Examples
from onsi.learning.opinions import MAX_OPINIONS, first_opinions, learn_opinions
from onsi.learning.points.drafts import Statements, parse_points
from onsi.learning.points.finding import find_points, learn_stated
from onsi.learning.refitting import refit
from onsi.learning.relearning import propose_features, relearn
from onsi.learning.sampling import Sample, check_learnable, sample_reviews
from onsi.learning.study import Study, study_of, versions
from onsi.llm.model import LanguageModel
from onsi.ontology.baseline import add_learned, corrected_opinions, corrected_terms, is_dropped, successor
from onsi.ontology.changes import Change, changes
from onsi.ontology.model import Entry, Feature, Ontology, Opinion, strength, term_key
from onsi.ontology.normal import copied
from onsi.ontology.storage import as_ontology, save
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import Reviews, open_reviews
from onsi.text.encoder import load_encoder
from onsi.text.phrasebook import keys_of, lemma_keys_of

# Updates may take an ontology this far past a build's limits on terms, which still keeps it small.
HEADROOM = 150
MAX_PROPOSED_POINTS = 10

log = logging.getLogger(__name__)


@dataclass
class Update:
    """`ontology` is the result, also after a dry run.

    `proposals` are subjects that no feature covers, and `proposed_points` what recurs and fits no point.
    """

    ontology: Ontology
    changes: pd.DataFrame
    proposals: pd.DataFrame
    proposed_points: pd.DataFrame


@dataclass
class _Proposed:
    features: list[tuple[str, int, str]] = field(default_factory=list)
    points: list[tuple[str, str, str, int]] = field(default_factory=list)


def update(
    ontology: Ontology | PathLike,
    reviews: Source,
    *,
    examples: "Source | None" = None,
    accept: str | Sequence[str] = (),
    points: Statements | None = None,
    answers: "Source | None" = None,
    llm: LanguageModel | None = None,
    ask: int | None = None,
    catalogue: Ontology | PathLike | None = None,
    dry_run: bool = False,
    seed: int = 0,
    encoder: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Update:
    """Add unknown terms to the features they belong to. Given a path, this saves the file unless `dry_run`.

    With `points` or `answers`, it learns those and, unless there are also `examples` or `accept`, nothing else.
    `llm` gives answers, until each feature and point has `ask` of them.
    """
    before, is_saved = as_ontology(ontology), not dry_run and not isinstance(ontology, Ontology)
    model, labelled, statements = copied(before), Examples(examples, check_seed(seed)), parse_points(points)
    accept, proposed = [accept] if isinstance(accept, str) else accept, _Proposed()
    _check(before, statements, has_hints=bool(labelled.texts or accept), paths=before.paths * is_saved)
    if ask is not None and not (llm and ask > 0):
        raise OnsiError("--ask is the number of questions for a model on each point; give at least 1, and --llm.")
    opened = open_reviews(reviews, **options)
    learns_terms = bool(labelled.texts or accept) or (answers is None and not statements and not llm)
    if learns_terms or statements:
        preprocessing = Preprocessing.recorded_in(model.settings)
        sample = sample_reviews(opened, preprocessing, seed, english_only=not model.best_only)
        check_learnable(sample)
        if model.best_only:
            corpus = Corpus(sample.texts, preprocessing, providers=sample.providers, reviews_are_documents=True)
            features, opinions = extend_classic(corpus, model.features, seed), first_opinions(corpus.vocabulary.terms)
            _take_in(model, features, opinions, len(sample.texts), 0)
        else:
            study = _study(model, sample, labelled, catalogue, encoder, seed)
            if learns_terms:
                proposed = _learn_terms(model, study, labelled, accept, len(sample.texts), seed)
            _add_points(model, study, statements)
    if answers is not None:
        _learn_answers(model, answers, opened, encoder)
    if llm and len(sheet := answered_sheet(llm, model, opened, ask or QUESTIONS, seed, dry_run)):
        _learn_answers(model, sheet, opened, encoder)
    changed = changes(before, model)
    if changed and is_saved:
        save(model)
        log.info("Saved %s.", ontology)
    return Update(
        model,
        pd.DataFrame(changed, columns=list(Change._fields)),
        pd.DataFrame(proposed.features, columns=["feature", "reviews", "terms"]),
        pd.DataFrame(proposed.points, columns=["point", "feature", "opinion", "reviews"]),
    )


def _check(ontology: Ontology, statements: list[str], has_hints: bool, paths: Iterable[PathLike]) -> None:
    if ontology.settings.get("method") == "bag-of-requirements":
        raise OnsiError("Requirements cannot be updated; run `onsi filter --save` on the old and new reviews together.")
    if ontology.best_only and (has_hints or statements):
        raise OnsiError("A classic ontology takes no examples, points or --accept; build with the default method.")
    if taken := next(filter(ontology.find, statements), None):
        raise OnsiError(f"The ontology already has {taken!r}; word the new point differently.")
    for path in paths:
        check_writable(path)


def _study(
    model: Ontology,
    sample: Sample,
    examples: Examples,
    catalogue: Ontology | PathLike | None,
    encoder: PathLike | None,
    seed: int,
) -> Study:
    """A label of the examples that the ontology has never had becomes a feature first."""
    new_names = sorted(name for name in examples.names if not successor(model, name) and not is_dropped(model, name))
    add_learned(model, [Feature(name) for name in new_names])
    if catalogue is None and model.settings.get("catalogue", SHIPPED) != SHIPPED:
        catalogue = NO_CATALOGUE
    model.settings |= versions()
    return study_of(
        sample,
        examples,
        [Seed(feature.label, typed=not feature.terms, parent=feature.parent) for feature in model.features],
        preprocessing=Preprocessing.recorded_in(model.settings),
        catalogue=load_catalogue(catalogue),
        encoder=load_encoder(encoder),
        seed=seed,
        sectors=str(model.settings.get("sectors", "")).split("; "),
    )


def _learn_terms(
    model: Ontology, study: Study, examples: Examples, accept: Sequence[str], reviews: int, seed: int
) -> _Proposed:
    space, wanted, subjects = study.space, set(map(term_key, accept)), propose_features(study, model)
    points = [pair for pair in find_points(study, study.seeds, model) if not is_dropped(model, pair[0].label)]
    points = [(point, count) for point, count in points if not successor(model, point.label)][:MAX_PROPOSED_POINTS]
    names = [*(subject.name for subject in subjects), *(point.label for point, _ in points)]
    if missing := [name for name in accept if term_key(name) not in map(term_key, names)]:
        offer = f"choose from {'; '.join(names)}" if names else "add it with `onsi edit`"
        raise OnsiError(f"{missing[0]!r} is not among the features proposed for these reviews, or the points; {offer}.")
    accepted = [subject for subject in subjects if term_key(subject.name) in wanted]
    names = [each.name for each in (*study.seeds, *accepted)]
    labels = examples.matrix(names, lambda label: getattr(successor(model, label), "label", None))
    features = relearn(study, model.features, accepted, labels, seed) if names else []
    _take_in(model, features, learn_opinions(space, study.opinions), reviews, len(examples.texts))
    add_learned(model, [point for point, _ in points if term_key(point.label) in wanted])
    proposed = _Proposed(
        [], [(p.label, p.parent or "", p.opinion, n) for p, n in points if term_key(p.label) not in wanted]
    )
    for subject in (subject for subject in subjects if subject not in accepted):
        uses = space.uses * space.marked([(*subject.sure, *subject.members)])[:, 0]
        typical = [space.terms[at] for at in np.argsort(-uses, kind="stable")[:6] if uses[at]]
        count = np.count_nonzero(space.corpus.by_review @ (space.counts @ uses))
        proposed.features.append((subject.name, int(count), ", ".join(typical)))
    return proposed


def _add_points(model: Ontology, study: Study, statements: list[str]) -> None:
    """A statement that a person deleted once, and now asks for again, starts afresh."""
    if statements:
        learned, baseline = learn_stated(study, study.seeds, model, statements), model.baseline
        again = {term_key(concept.label) for concept in learned}
        baseline.names = {iri: "" if term_key(name) in again else name for iri, name in baseline.names.items()}
        add_learned(model, learned)


def _learn_answers(model: Ontology, answers: Source, reviews: Reviews, encoder: PathLike | None) -> None:
    sheet = read_answers(answers, model, reviews)
    log.info("Read %s answers.", f"{len(sheet.replies):,}")
    if sheet.replies:
        refit(model, sheet.texts, record(model, sheet.replies), sheet.providers, encoder)


def _take_in(model: Ontology, features: list[Feature], opinions: list[Opinion], reviews: int, examples: int) -> None:
    """Learned weights are replaced only on more evidence than they rest on, and never those that answers have set."""
    had_reviews, had_examples = (int(model.settings.get(name, 0)) for name in ("reviews", "examples"))
    better_informed = examples >= max(had_examples, 1) or (not had_examples and reviews > 2 * had_reviews > 0)
    corrected, terms = corrected_terms(model), [term for feature in model.features for term in feature.terms]
    known = {term.label for term in terms if term.weight > 0}
    room = MAX_TERMS + HEADROOM - len(terms)
    for feature in features:
        present = model.find(feature.label) or Feature(feature.label)
        own = {term.label for term in present.terms}
        closed = known | own if own and (not better_informed or present.answers) else set()
        feature.terms = _admitted(feature.terms, closed, corrected, own, max(room // len(features), 0 if own else 40))
    own = {opinion.label for opinion in model.opinions}
    closed, room = (set() if reviews > 2 * had_reviews > 0 else own), MAX_OPINIONS + HEADROOM - len(own)
    add_learned(model, features, _admitted(opinions, closed, corrected_opinions(model), own, max(room, 0)))
    if better_informed:
        model.settings |= {"reviews": max(reviews, had_reviews), "examples": examples}


def _admitted(
    offered: list[Entry], closed: Collection[str], corrected: Collection[str], own: Collection[str], room: int
) -> list[Entry]:
    """A correction also keeps out its other forms, and the phrases that hold it, since those would override it."""
    barred, shut, present = set(lemma_keys_of(list(corrected))), set(keys_of(list(closed))), set(keys_of(list(own)))
    labels = [entry.label for entry in offered]
    again, new = [], []
    for entry, key, words in zip(offered, keys_of(labels), lemma_keys_of(labels), strict=True):
        if key in shut or words in barred or any((word,) in barred for word in words):
            continue
        if entry.label in own:
            again.append(entry)
        elif key not in present:
            new.append(entry)
    return again + sorted(new, key=lambda entry: -abs(strength(entry)))[:room]
