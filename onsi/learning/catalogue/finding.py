"""With no names given: the catalogue's subjects that these reviews talk about, and the subjects that it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from onsi.cfslda.correlation import IN_THE_SAME_SENSE
from onsi.cfslda.discovery import Group, discover, usual_count
from onsi.cfslda.naming import seeds_of
from onsi.cfslda.seeds import Seed
from onsi.cfslda.space import Space
from onsi.core.arrays import Flags
from onsi.learning.catalogue.naming import knowing
from onsi.learning.catalogue.sectors import Subjects
from onsi.learning.catalogue.source import Subject
from onsi.text.encoder import unit
from onsi.text.english.subject_words import VAGUE

MAX_AT_THE_TOP, MAX_FOUND = 16, 36
# A feature needs this share of the largest one's reviews, and a few in any case. A sub-feature needs thrice as many.
LEAST_SHARE, LEAST_REVIEWS, BELOW = 0.035, 3, 3
# A sub-feature with this share of its parent's reviews is all that the parent means here, and takes its place.
NEARLY_ALL = 0.75
# A subject is filed under another if it has less than this share of its reviews, and this of the largest one's.
MUCH_SMALLER, MINOR = 0.8, 1 / 3
# Subjects whose terms have this cosine in these reviews are twins, and the larger takes in the other.
TWINS = 0.7
# A group of terms is a subject that the catalogue has if this share of it are its terms, or it lies this near and its
# leading word is one that the subject hints at.
KNOWN_SHARE, SAME_SUBJECT = 0.5, 0.55
# Any other is a new subject if its terms keep this closely to it, and no known one is this near. Where the sector is
# known, most other groups are noise ("time", "product"), so it asks for more, and for a share of all groups' weight.
FOCUS, NEAR = 0.4, 0.65
FOCUS_IN_A_SECTOR, NEAR_IN_A_SECTOR, WEIGHT_IN_A_SECTOR = 0.45, 0.42, 0.018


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
    subjects, lacking = _survey(space, subjects, groups)
    leading = (np.isin(np.arange(len(space.terms)), group.terms[:3]) for group in lacking)
    new = [_Candidate("", _reviews_with(space, terms), group=g) for g, terms in zip(lacking, leading, strict=True)]
    tops = _largest_first([*_families(_known(space, subjects), subjects), *new], LEAST_REVIEWS)
    least = 0 if count or not tops else LEAST_SHARE * len(tops[0])
    tops = _largest_first(tops, least)[: count or min(MAX_AT_THE_TOP, usual_count(space))]
    hosts = {} if count else _hosts(tops, subjects)
    children = [child for top in tops if top.name not in hosts for child in top.children]
    children = _largest_first(children, BELOW * max(least, LEAST_REVIEWS))
    chosen = children[: (count or min(MAX_FOUND, 2 * usual_count(space))) - len(tops)]
    seeds = seeds_of(space, [top.group for top in tops if top.group], {name.lower() for name in subjects.by_name})
    for top in (top for top in tops if not top.group):
        below = [child for child in chosen if child.name in top.subjects]
        own = [name for name in top.subjects if not any(name in child.subjects for child in below)]
        seeds.append(knowing(Seed(top.name, typed=False, parent=hosts.get(top.name)), own, subjects))
        seeds += [knowing(Seed(child.name, typed=False, parent=top.name), child.subjects, subjects) for child in below]
    return [replace(seed, parent=None) for seed in seeds] if count else seeds


def _largest_first(candidates: list[_Candidate], least: float) -> list[_Candidate]:
    return sorted((candidate for candidate in candidates if len(candidate) >= least), key=len, reverse=True)


def _agreeing(space: Space, subjects: Sequence[Subject]) -> Flags:
    """Terms by subjects: the sure terms that these reviews use in the subject's sense."""
    sure = space.marked([subject.sure for subject in subjects])
    # The terms' own vectors keep one common word in another sense ("learn", of a laptop) from vouching for itself.
    senses = unit(space.centres(sure) + unit(sure.T @ space.words))
    return np.asarray(sure & (unit(space.vectors) @ senses.T > IN_THE_SAME_SENSE) & ~space.reviewed_things[:, None])


def _survey(space: Space, subjects: Subjects, groups: Sequence[Group]) -> tuple[Subjects, list[Group]]:
    """The subjects as the groups of terms show them to be here, and the groups that are no subject of the catalogue."""
    every = list(subjects.by_name.values())
    sure = space.marked([subject.sure for subject in every])
    hinted = sure | space.marked([(*subject.weak, *subject.other_names) for subject in every])
    centres, present = space.centres(sure), np.array([subject.name in subjects.expected for subject in every])
    by_name, lacking, total = dict(subjects.by_name), [], sum(group.weights.sum() for group in groups)
    for group in groups:
        shares, nearness, leader = group.weights / group.weights.sum(), centres @ group.direction, group.terms[0]
        if shares @ sure[group.terms][:, present].any(axis=1) >= KNOWN_SHARE:
            continue
        fits = nearness * hinted[leader]
        if fits.max() >= SAME_SUBJECT and not subjects.sectors and not sure[leader].any():
            # A word that elsewhere needs another beside it is sure in these reviews: "speed", "size".
            subject = by_name[every[fits.argmax()].name]
            by_name[subject.name] = replace(subject, sure=(*subject.sure, space.terms[leader]))
        elif (fits := nearness * sure[leader] * ~present).max() >= SAME_SUBJECT:
            # The reviews show that their sector has this subject after all.
            top = every[fits.argmax()].name
            present |= [top in (subject.name, subject.parent) for subject in every]
        elif _is_new(space, group, nearness[present].max(initial=0), total, bool(subjects.sectors)):
            lacking.append(group)
    return Subjects(by_name, {every[at].name for at in np.flatnonzero(present)}, subjects.sectors), lacking


def _reviews_with(space: Space, terms: Flags) -> Flags:
    return np.asarray(space.corpus.by_review @ (space.counts @ terms) > 0)


def _known(space: Space, subjects: Subjects) -> list[_Candidate]:
    """The expected subjects, without twins, and without the reviewed thing itself: Lounges, in reviews of lounges."""
    every = [subject for subject in subjects.by_name.values() if subject.name in subjects.expected]
    is_reviewed = space.reviewed_things @ space.marked([[subject.name] for subject in every])
    every = [subject for subject, skipped in zip(every, is_reviewed, strict=True) if not skipped]
    agreeing = _agreeing(space, every)
    centres = space.centres(agreeing)
    found = [_Candidate(s.name, own, [s.name]) for s, own in zip(every, _reviews_with(space, agreeing).T, strict=True)]
    parents, kept = {subject.parent for subject in every}, list[int]()
    for at in sorted(range(len(found)), key=lambda at: -len(found[at])):
        others = [] if every[at].name in parents else [other for other in kept if every[at].parent != every[other].name]
        if (twin := next((other for other in others if centres[at] @ centres[other] > TWINS), None)) is None:
            kept.append(at)
        else:
            found[twin].take_in(found[at])
    return [found[at] for at in kept]


def _is_new(space: Space, group: Group, nearness: float, total: float, in_a_sector: bool) -> bool:
    focus = np.average(np.linalg.norm(space.vectors[group.terms], axis=1), weights=group.weights)
    if not in_a_sector:
        return bool(focus > FOCUS and nearness < NEAR and space.terms[group.terms[0]] not in VAGUE)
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


def _hosts(tops: list[_Candidate], subjects: Subjects) -> dict[str, str]:
    """A small feature goes under a larger one where the catalogue says so: Parking under Facilities."""
    reviews, hosts = {top.name: top.reviews for top in tops if not top.group}, {}
    for top in reversed(tops):
        host = subjects.by_name[top.name].under if not top.group else None
        if host and host in reviews and len(top) < min(MUCH_SMALLER * reviews[host].sum(), MINOR * len(tops[0])):
            hosts[top.name], reviews[host] = host, reviews[host] | top.reviews
    return {name: host for name, host in hosts.items() if host not in hosts}
