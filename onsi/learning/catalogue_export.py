"""`onsi.catalogue`: the shipped catalogue as a table, and as an ontology for Protégé, SPARQL or a team's own use."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
from pyoxigraph import Literal, NamedNode, Quad

from onsi.cfslda.seeds import Seed
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, atomic_write
from onsi.learning.catalogue.sectors import Subjects
from onsi.learning.catalogue.source import OTHER_NAME, Sector, load_catalogue
from onsi.learning.points.cues import words_by_role
from onsi.learning.points.drafts import usual_drafts
from onsi.ontology.model import Feature, Ontology, Point, Term, term_key
from onsi.ontology.normal import normalise
from onsi.ontology.owl import vocabulary as v
from onsi.ontology.owl.rdfxml import to_rdfxml
from onsi.ontology.owl.statements import as_saved
from onsi.ontology.storage import check_replaceable

BASE_IRI = "https://onsi.example/catalogue"
SECTOR = NamedNode(v.ONSI + "sector")
SURE, WEAK = 1.0, 0.5
# Of a cue that is enough alone, and of the topic and predicate of a pair, which reach 1 only together.
CUE_WEIGHTS = (1.3, 0.375, 0.75)
# A cue for "any term of the subject" is written with this many of them, the most typical first.
TERMS_A_SIDE = 8


def catalogue(output: PathLike | None = None, *, sectors: str | Sequence[str] = ()) -> pd.DataFrame:
    """A line for each subject of each sector, or of those whose names begin like `sectors`."""
    if output is not None:
        check_replaceable(output)
    known = load_catalogue()
    chosen = [_sector(name, known.sectors) for name in ([sectors] if isinstance(sectors, str) else sectors)]
    by_name, rows = known.subjects_in(chosen or known.sectors), []
    for sector in chosen or known.sectors:
        for name in dict.fromkeys([*sector.shared, *(subject.name for subject in sector.subjects)]):
            rows.append((sector.name, name, by_name[name].parent or "", len(by_name[name].points)))
    table = pd.DataFrame(rows, columns=["sector", "subject", "parent", "points"])
    if output is not None:
        wanted = {*table.subject, *table.parent} - {""} if chosen else set(by_name)
        data = _as_owl(Subjects({name: by_name[name] for name in by_name if name in wanted}, wanted, []), table)
        with atomic_write(output) as scratch:
            scratch.write_bytes(data)
    return table


def _sector(name: str, sectors: Sequence[Sector]) -> Sector:
    fitting = [sector for sector in sectors if term_key(sector.name).startswith(term_key(name))]
    if len(fitting) != 1:
        raise OnsiError(f"{name!r} does not name one sector; `onsi catalogue` lists them.")
    return fitting[0]


def _as_owl(subjects: Subjects, table: pd.DataFrame) -> bytes:
    ontology = Ontology(base_iri=BASE_IRI)
    for subject in subjects.by_name.values():
        terms = [Term(label, SURE) for label in subject.sure] + [Term(label, WEAK) for label in subject.weak]
        ontology.features.append(Feature(subject.name, terms, subject.sure[0], subject.parent))
    for draft in usual_drafts(subjects, [Seed(name, subjects=(name,)) for name in subjects.by_name]):
        cues = tuple(tuple(side[:TERMS_A_SIDE] for side in cue) for cue in draft.cues)
        by_weight = sorted(zip(CUE_WEIGHTS, words_by_role(replace(draft, cues=cues)), strict=True))
        terms = list({word: Term(word, weight) for weight, words in by_weight for word in words}.values())
        ontology.points.append(Point(draft.statement, terms, parent=draft.feature, opinion=draft.opinion))
    normalise(ontology)
    nodes = {feature.label: NamedNode(feature.iri or "") for feature in ontology.features}
    quads = [Quad(each, v.TYPE, NamedNode(v.OWL + "AnnotationProperty")) for each in (SECTOR, OTHER_NAME)]
    quads += [
        Quad(nodes[name], SECTOR, Literal(sector)) for sector, name in zip(table.sector, table.subject, strict=True)
    ]
    quads += [
        Quad(nodes[s.name], OTHER_NAME, Literal(name)) for s in subjects.by_name.values() for name in s.other_names
    ]
    return to_rdfxml([*as_saved(ontology), *quads], BASE_IRI)
