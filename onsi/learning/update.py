"""`onsi.update`: take in the terms of new reviews without undoing anybody's corrections."""

import copy
import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Unpack

import pandas as pd

from onsi.cfslda.classic import extend_classic
from onsi.cfslda.seeds import Seed, named_words
from onsi.cfslda.settings import Preprocessing, check_seed
from onsi.cfslda.space import embed
from onsi.cfslda.terms import MAX_TERMS
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.learning.examples import Examples, Material, material
from onsi.learning.opinions import MAX_OPINIONS, first_opinions, learn_opinions
from onsi.learning.relearning import propose, relearn
from onsi.learning.sampling import check_learnable, sample_reviews
from onsi.ontology.baseline import add_learned, corrected_opinions, corrected_terms, is_dropped, successor
from onsi.ontology.changes import Change, changes
from onsi.ontology.model import Entry, Feature, Ontology, Opinion, strength, term_key
from onsi.ontology.storage import as_ontology, save
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import open_reviews
from onsi.text.encoder import load_encoder
from onsi.text.english.lemmas import lemma
from onsi.text.phrasebook import keys_of

# Updates may take an ontology this far past a build's limits, which still keeps it under 1 MB.
HEADROOM = 150

log = logging.getLogger(__name__)


@dataclass
class Update:
    """`ontology` is the result, also after a dry run. `proposals` are subjects that no feature covers."""

    ontology: Ontology
    changes: pd.DataFrame
    proposals: pd.DataFrame


def update(
    ontology: Ontology | PathLike,
    reviews: Source,
    *,
    examples: "Source | None" = None,
    accept: str | Sequence[str] = (),
    dry_run: bool = False,
    seed: int = 0,
    encoder: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Update:
    """Add unknown terms to the features they belong to. Given a path, this saves the file unless `dry_run`."""
    before = as_ontology(ontology)
    model, labelled = copy.deepcopy(before), Examples(examples, check_seed(seed))
    accept = [accept] if isinstance(accept, str) else accept
    if before.settings.get("method") == "bag-of-requirements":
        raise OnsiError("Requirements cannot be updated; run `onsi filter --save` on the old and new reviews together.")
    if before.best_only and (labelled.texts or accept):
        raise OnsiError("A classic ontology takes no --examples or --accept; build with the default method for those.")
    preprocessing = Preprocessing.recorded_in(model.settings)
    sample = sample_reviews(open_reviews(reviews, **options), preprocessing, seed, english_only=not model.best_only)
    check_learnable(sample)
    new_names = sorted(name for name in labelled.names if not successor(model, name) and not is_dropped(model, name))
    add_learned(model, [Feature(name) for name in new_names])
    given = material(sample, labelled, preprocessing, named_words([Seed(feature.label) for feature in model.features]))
    proposals: list[tuple[str, int, str]] = []
    if model.best_only:
        features = extend_classic(given.corpus, model.features, seed)
        opinions = first_opinions(given.corpus.vocabulary.terms)
    else:
        features, opinions, proposals = _learn(model, given, labelled, accept, seed, encoder)
    _take_in(model, features, opinions, len(sample.texts), len(labelled.texts))
    changed = changes(before, model)
    if changed and not dry_run and not isinstance(ontology, Ontology):
        save(model)
        log.info("Saved %s.", ontology)
    proposed = pd.DataFrame(proposals, columns=["feature", "reviews", "terms"])
    return Update(model, pd.DataFrame(changed, columns=list(Change._fields)), proposed)


def _learn(
    model: Ontology, given: Material, examples: Examples, accept: Sequence[str], seed: int, encoder: PathLike | None
) -> tuple[list[Feature], list[Opinion], list[tuple[str, int, str]]]:
    space = embed(given.corpus, load_encoder(encoder), seed, len(examples.texts))
    proposed, wanted = propose(space, model), set(map(term_key, accept))
    if missing := [name for name in accept if term_key(name) not in map(term_key, proposed)]:
        offer = f"choose from {', '.join(proposed)}" if proposed else "add it with `onsi edit`"
        raise OnsiError(f"{missing[0]!r} is not among the features proposed for these reviews; {offer}.")
    accepted = {name: proposed.pop(name) for name in list(proposed) if term_key(name) in wanted}
    names = [*(feature.label for feature in model.features), *accepted]
    labels = examples.matrix(names, lambda label: getattr(successor(model, label), "label", None))
    features = relearn(space, model.features, accepted, seed, labels) if names else []
    proposals = []
    for name, group in proposed.items():
        reviews = int((given.corpus.by_review @ space.counts[:, group.terms].sum(axis=1) > 0).sum())
        proposals.append((name, reviews, ", ".join(space.terms[term] for term in group.terms[:6])))
    return features, learn_opinions(space), proposals


def _take_in(model: Ontology, features: list[Feature], opinions: list[Opinion], reviews: int, examples: int) -> None:
    """Learned weights are replaced only on more evidence than they rest on."""
    had_reviews, had_examples = (int(model.settings.get(name, 0)) for name in ("reviews", "examples"))
    better_informed = examples >= max(had_examples, 1) or (not had_examples and reviews > 2 * had_reviews > 0)
    corrected, terms = corrected_terms(model), [term for feature in model.features for term in feature.terms]
    known = {term.label for term in terms if term.weight > 0}
    room = MAX_TERMS + HEADROOM - len(terms)
    for feature in features:
        own = {term.label for term in getattr(model.find(feature.label), "terms", [])}
        closed = known | own if own and not better_informed else set()
        feature.terms = _admitted(feature.terms, closed, corrected, own, max(room // len(features), 0 if own else 20))
    own = {opinion.label for opinion in model.opinions}
    closed, room = (set() if reviews > 2 * had_reviews > 0 else own), MAX_OPINIONS + HEADROOM - len(own)
    add_learned(model, features, _admitted(opinions, closed, corrected_opinions(model), own, max(room, 0)))
    if better_informed:
        model.settings |= {"reviews": max(reviews, had_reviews), "examples": examples}


def _admitted(
    offered: list[Entry], closed: Collection[str], corrected: Collection[str], own: Collection[str], room: int
) -> list[Entry]:
    """A correction also keeps out its other forms, and the phrases that hold it, since those would override it."""
    barred, shut, present = set(_lemmas(corrected)), set(keys_of(list(closed))), set(keys_of(list(own)))
    labels = [entry.label for entry in offered]
    again, new = [], []
    for entry, key, words in zip(offered, keys_of(labels), _lemmas(labels), strict=True):
        if key in shut or words in barred or any((word,) in barred for word in words):
            continue
        if entry.label in own:
            again.append(entry)
        elif key not in present:
            new.append(entry)
    return again + sorted(new, key=lambda entry: -abs(strength(entry)))[:room]


def _lemmas(labels: Iterable[str]) -> list[tuple[str, ...]]:
    return [tuple(map(lemma, key)) for key in keys_of(list(labels))]
