"""With no names given: the catalogue's subjects that these reviews talk about, and the subjects that it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from onsi.cfslda.correlation import IN_THE_SAME_SENSE
from onsi.cfslda.discovery import Group, discover, usual_count
from onsi.cfslda.naming import seeds_of
from onsi.cfslda.seeds import Seed
from onsi.cfslda.space import Space
from onsi.learning.catalogue.naming import knowing
from onsi.learning.catalogue.sectors import Subjects
from onsi.text.encoder import unit
from onsi.text.english.subject_words import VAGUE
from onsi.text.tokens import Flags

MAX_AT_THE_TOP, MAX_FOUND = 18, 36
# A feature needs this share of the largest one's reviews, and a few in any case. A sub-feature needs twice as many.
LEAST_SHARE, LEAST_REVIEWS, BELOW = 0.035, 3, 2
# A sub-feature with this share of its parent's reviews is all that the parent means here, and takes its place.
NEARLY_ALL = 0.75
# Subjects whose terms have this cosine in these reviews are twins, and the larger takes in the other.
TWINS = 0.8
# A group of terms is a subject that the catalogue has if this share of it are its terms, or it lies this near.
KNOWN_SHARE, SAME_SUBJECT = 0.5, 0.6
# Any other is a new subject if its terms keep this closely to it. Where the catalogue has the sector, few things are
# new and most groups are noise ("time", "product"), so it asks for more, and for this share of all groups' weight.
FOCUS, FOCUS_IN_A_SECTOR, NEAR_IN_A_SECTOR, WEIGHT_IN_A_SECTOR = 0.36, 0.45, 0.45, 0.018


@dataclass
class _Candidate:
    """`reviews` are those that use one of its terms. One that the catalogue lacks has a `group` and no `subjects`."""

    name: str
    reviews: Flags
    subjects: list[str] = field(default_factory=list)
    children: list["_Candidate"] = field(default_factory=list)
    group: Group | None = None

    def __len__(self) -> int:
        return int(np.count_nonzero(self.reviews))

    def take_in(self, other: "_Candidate") -> None:
        self.reviews, self.subjects = self.reviews | other.reviews, self.subjects + other.subjects


def find_features(space: Space, subjects: Subjects, count: int | None) -> list[Seed]:
    """As many as stand out, on two levels, or `count` of them on one."""
    groups = discover(space, count)
    if not subjects.by_name:
        return seeds_of(space, groups[: count or usual_count(space)])
    known, lacking = _candidates(space, subjects, groups)
    tops = _largest_first([*_families(known, subjects), *lacking], LEAST_REVIEWS)
    least = 0 if count or not tops else LEAST_SHARE * len(tops[0])
    tops = _largest_first(tops, least)[: count or min(MAX_AT_THE_TOP, usual_count(space))]
    children = _largest_first([child for top in tops for child in top.children], BELOW * max(least, LEAST_REVIEWS))
    chosen = children[: (count or min(MAX_FOUND, 2 * usual_count(space))) - len(tops)]
    seeds = seeds_of(space, [top.group for top in tops if top.group], {name.lower() for name in subjects.by_name})
    for top in (top for top in tops if not top.group):
        below = [child for child in chosen if child.name in top.subjects]
        own = [name for name in top.subjects if not any(name in child.subjects for child in below)]
        seeds.append(knowing(Seed(top.name, typed=False), own, subjects))
        seeds += [knowing(Seed(child.name, typed=False, parent=top.name), child.subjects, subjects) for child in below]
    return [replace(seed, parent=None) for seed in seeds] if count else _nested(seeds, tops, subjects)


def _largest_first(candidates: list[_Candidate], least: float) -> list[_Candidate]:
    return sorted((candidate for candidate in candidates if len(candidate) >= least), key=len, reverse=True)


def _candidates(space: Space, subjects: Subjects, groups: Sequence[Group]) -> tuple[list[_Candidate], list[_Candidate]]:
    """The subjects that may be present, without twins, and the groups that are no subject of the catalogue."""
    every = list(subjects.by_name.values())
    sure, weak = (space.marked([getattr(subject, kind) for subject in every]) for kind in ("sure", "weak"))
    centres = space.centres(sure)
    # The terms' own vectors keep one common word in another sense ("learn", of a laptop) from vouching for itself.
    senses = unit(centres + unit(sure.T @ space.words))
    agreeing = sure & (unit(space.vectors) @ senses.T > IN_THE_SAME_SENSE) & ~space.reviewed_things[:, None]
    present = np.array([subject.name in subjects.expected for subject in every])

    def reviews_with(terms: Flags) -> Flags:
        return np.asarray(space.corpus.by_review @ (space.counts @ terms) > 0)

    lacking, total = [], sum(group.weights.sum() for group in groups)
    for group in groups:
        shares, nearness = group.weights / group.weights.sum(), centres @ group.direction
        if shares @ sure[group.terms][:, present].any(axis=1) >= KNOWN_SHARE:
            continue
        nearest = int(nearness.argmax())
        if not present[nearest] and nearness[nearest] >= SAME_SUBJECT and (sure | weak)[group.terms, nearest].any():
            # The reviews show that their sector has this subject after all.
            top = every[nearest].parent or every[nearest].name
            present |= [top in (subject.name, subject.parent) for subject in every]
        elif _is_new(space, group, nearness[present].max(initial=0), total, bool(subjects.sectors)):
            lacking.append(_Candidate("", reviews_with(np.isin(np.arange(len(sure)), group.terms[:3])), group=group))
    known: dict[int, _Candidate] = {}
    found = {at: _Candidate(every[at].name, reviews_with(agreeing[:, at]), [every[at].name]) for at in np.flatnonzero(present)}
    parents = {subject.parent for subject in every}
    for at in sorted(found, key=lambda at: -len(found[at])):
        others = (other for other in known if every[at].name not in parents and every[at].parent != every[other].name)
        if (twin := next((other for other in others if centres[at] @ centres[other] > TWINS), None)) is not None:
            known[twin].take_in(found[at])
        else:
            known[at] = found[at]
    return list(known.values()), lacking


def _is_new(space: Space, group: Group, nearness: float, total: float, in_a_sector: bool) -> bool:
    focus = np.average(np.linalg.norm(space.vectors[group.terms], axis=1), weights=group.weights)
    if not in_a_sector:
        return bool(focus > FOCUS and nearness < TWINS and space.terms[group.terms[0]] not in VAGUE)
    is_weighty = len(group.terms) > 1 and group.weights.sum() > WEIGHT_IN_A_SECTOR * total
    return bool(focus > FOCUS_IN_A_SECTOR and nearness < NEAR_IN_A_SECTOR and is_weighty)


def _families(known: list[_Candidate], subjects: Subjects) -> list[_Candidate]:
    """Each subject at the top with those below it. Where all that is said of facilities is about wifi, it is Wifi."""
    families: dict[str, _Candidate] = {}
    for candidate in known:
        top = subjects.by_name[candidate.name].parent or candidate.name
        family = families.setdefault(top, _Candidate(top, candidate.reviews, [top]))
        family.take_in(candidate)
        family.children += [candidate] * (candidate.name != top)
    mains = [max(family.children, key=len, default=family) for family in families.values()]
    pairs = zip(families.values(), mains, strict=True)
    return [main if len(main) >= NEARLY_ALL * len(family) else family for family, main in pairs]


def _nested(seeds: list[Seed], tops: list[_Candidate], subjects: Subjects) -> list[Seed]:
    """A small feature with none below it goes under a much larger one that covers it: Parking under Facilities."""
    sizes, parents = {top.name: len(top) for top in tops if not top.group}, {seed.parent for seed in seeds}
    above = {
        other: name
        for name, size in sizes.items()
        for other in subjects.by_name[name].covers
        if other not in parents and 2 * sizes.get(other, size) < size
    }
    return [replace(s, parent=above[s.name]) if s.name in above and above[s.name] not in above else s for s in seeds]
