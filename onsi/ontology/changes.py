"""What differs between two ontologies."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from onsi.ontology.model import Feature, Ontology, Opinion, Point, Term, strength, term_key
from onsi.ontology.normal import clean_label, rounded


class Change(NamedTuple):
    change: str
    feature: str = ""
    term: str = ""
    before: str = ""
    after: str = ""


def fingerprint(ontology: Ontology) -> str:
    """Changes with whatever can change a tag, and not with a comment or the file's syntax."""

    def pairs(entries: Sequence[Term | Opinion]) -> list[tuple[str, float]]:
        return sorted((clean_label(entry.label), rounded(strength(entry))) for entry in entries)

    features = sorted((f.label, f.iri or "", f.parent or "", pairs(f.terms)) for f in ontology.features)
    state: list[object] = [features, pairs(ontology.opinions), rounded(ontology.threshold), ontology.best_only]
    # Left out where there are none, so that the indexes of format 1 still fit their ontologies.
    state += sorted((p.label, p.iri or "", p.parent, p.opinion, pairs(p.terms)) for p in ontology.points)
    state += sorted((c.label, sorted(c.answers.items())) for c in ontology.concepts if c.answers)
    return hashlib.sha256(json.dumps(state).encode()).hexdigest()[:16]


def later_names(before: Ontology, after: Ontology) -> dict[str, str]:
    """For each feature in both, its name before and its name after. It is known by its IRI, or else by its name."""
    by_iri = {feature.iri: feature.label for feature in after.concepts if feature.iri}
    names = {feature.label: by_iri[feature.iri] for feature in before.concepts if feature.iri in by_iri}
    free = {feature.label for feature in after.concepts} - set(names.values())
    return {feature.label: feature.label for feature in before.concepts if feature.label in free} | names


def changes(before: Ontology, after: Ontology) -> list[Change]:
    names = later_names(before, after)
    old = {names[feature.label]: feature for feature in before.concepts if feature.label in names}
    dropped = [feature for feature in before.concepts if feature.label not in names]
    found = [Change(f"{_kind(feature)} dropped", feature.label) for feature in dropped]
    for feature in after.concepts:
        found += _feature_changes(old.get(feature.label), feature, names)
    terms: dict[str, list[Change]] = {"feature": [], "point": []}
    for feature in dropped:
        terms[_kind(feature)] += _entry_changes("term", feature.label, feature.terms, [])
    for feature in after.concepts:
        earlier = old[feature.label].terms if feature.label in old else []
        terms[_kind(feature)] += _entry_changes("term", feature.label, earlier, feature.terms)
    # Many points share a word, so one that leaves a point and joins another has not moved.
    found += _with_moves(terms["feature"]) + terms["point"]
    found += _entry_changes("opinion", "", before.opinions, after.opinions)
    if before.threshold != after.threshold:
        found.append(Change("threshold changed", before=f"{before.threshold:g}", after=f"{after.threshold:g}"))
    if before.best_only != after.best_only:
        found.append(Change("best only changed", before=str(before.best_only), after=str(after.best_only)))
    return found


def _kind(concept: Feature) -> str:
    return "point" if isinstance(concept, Point) else "feature"


def _feature_changes(old: Feature | None, new: Feature, names: dict[str, str]) -> Iterator[Change]:
    if old is None:
        yield Change(f"{_kind(new)} added", new.label, after=new.parent or "")
        return
    if old.label != new.label:
        yield Change(f"{_kind(new)} renamed", new.label, before=old.label, after=new.label)
    if names.get(old.parent or "", old.parent) != new.parent:
        yield Change(f"{_kind(new)} moved", new.label, before=old.parent or "", after=new.parent or "")
    if (was := getattr(old, "opinion", "")) != (now := getattr(new, "opinion", "")):
        yield Change("required opinion changed", new.label, before=was, after=now)
    if old.answers != new.answers:
        yield Change("answers changed", new.label, before=str(len(old.answers)), after=str(len(new.answers)))


def _entry_changes(
    kind: str, feature: str, before: Sequence[Term | Opinion], after: Sequence[Term | Opinion]
) -> Iterator[Change]:
    old, new = ({term_key(entry.label): f"{strength(entry):g}" for entry in entries} for entries in (before, after))
    for key in sorted(old | new):
        if old.get(key) != new.get(key):
            verb = "added" if key not in old else "dropped" if key not in new else "reweighted"
            yield Change(f"{kind} {verb}", feature, key, old.get(key, ""), new.get(key, ""))


def _with_moves(found: list[Change]) -> list[Change]:
    """A term that left one feature and joined another has moved."""
    left = defaultdict(list)
    for change in found:
        if change.change == "term dropped":
            left[change.term].append(change)
    paired, result = set(), []
    for change in found:
        if change.change == "term added" and left[change.term]:
            source = max(left[change.term], key=lambda dropped: dropped.before == change.after)
            left[change.term].remove(source)
            paired.add(source)
            result.append(Change("term moved", change.feature, change.term, source.feature, change.feature))
            if source.before != change.after:
                result.append(Change("term reweighted", change.feature, change.term, source.before, change.after))
        else:
            result.append(change)
    return [change for change in result if change not in paired]
