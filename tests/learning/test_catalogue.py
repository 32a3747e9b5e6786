import re

import pytest

import onsi
from onsi.cfslda.seeds import Seed
from onsi.learning.catalogue.naming import with_subjects
from onsi.learning.catalogue.sectors import subjects_for
from onsi.learning.catalogue.source import load_catalogue
from onsi.ontology.labels import unmatchable
from onsi.text.clauses import split_clauses
from onsi.text.encoder import load_encoder
from onsi.text.tokens import tokenize

CATALOGUE = load_catalogue()
SECTORS = pytest.mark.parametrize("sector", CATALOGUE.sectors, ids=lambda sector: sector.name)


def features_in(model, *texts):
    tags = onsi.tag(model, list(texts))
    return [set(tags.feature[tags.row == row]) for row in range(1, len(texts) + 1)]


def test_it_is_broad_and_even():
    assert len(CATALOGUE.sectors) >= 30
    assert len(CATALOGUE.subjects_in(CATALOGUE.sectors)) >= 400
    shared = {subject.name for subject in CATALOGUE.shared}
    assert all(sum(own.name not in shared for own in sector.subjects) >= 7 for sector in CATALOGUE.sectors)


@SECTORS
def test_a_sector_is_well_formed(sector):
    subjects = CATALOGUE.subjects_in([sector])
    assert set(sector.shared) <= {subject.name for subject in CATALOGUE.shared}
    for subject in subjects.values():
        assert subject.sure and not re.search("[|;:]", subject.name)
        assert subject.parent is None or subjects[subject.parent].parent is None
        assert set(subject.covers) <= subjects.keys()
        for point in subject.points:
            assert len(point.statement.split()) <= 10 and not re.search("[|;]", point.statement)
            assert point.cues and all(side for cue in point.cues for side in cue)


def test_every_term_can_match():
    subjects = CATALOGUE.subjects_in(CATALOGUE.sectors).values()
    terms = {term for subject in subjects for term in (*subject.sure, *subject.weak)}
    terms |= {word for s in subjects for point in s.points for cue in point.cues for side in cue for word in side}
    assert unmatchable(sorted(terms - {"@"})) == []


def test_a_named_feature_inherits_what_its_sector_has_below_it(named):
    assert features_in(named, "Lovely nurses", "The surgeon was rude", "The receptionist smiled") == [{"Staff"}] * 3


def test_named_siblings_divide_the_terms(ds1):
    model = onsi.build(ds1.review[:500], features="Staffing levels; Doctors; Nursing; Food quality")
    texts = ["The staff were lovely", "The ward is understaffed", "A good physician", "A good nurse", "Bland meals"]
    assert features_in(model, *texts) == [set(), {"Staffing levels"}, {"Doctors"}, {"Nursing"}, {"Food quality"}]


@pytest.mark.parametrize(
    ("sector", "name", "has", "lacks"),
    [
        ("Restaurants and cafes", "Outdoor dining", set(), {"Food"}),
        ("Hospitals", "Discharge process", {"Discharge and aftercare"}, set()),
        ("Hotels", "Price and charges", {"Price", "Fees and extra charges"}, {"Battery and charging"}),
        ("Televisions", "Sharpness and resolution", set(), {"Complaint handling"}),
    ],
)
def test_a_name_gets_no_subject_that_is_wider_or_has_its_word_in_another_sense(sector, name, has, lacks):
    subjects = subjects_for(CATALOGUE, split_clauses(tokenize([])), [sector])
    own = set(with_subjects([Seed(name)], subjects, load_encoder())[0].subjects)
    assert has <= own and not lacks & own


def test_a_seed_word_claims_the_subject_that_it_names(ds1):
    model = onsi.build(ds1.review[:500], features="Medicine: doctor; Staff")
    assert features_in(model, "A good cardiologist", "A good nurse") == [{"Medicine"}, {"Staff"}]


def test_the_sample_has_a_few_features_at_the_top_and_more_below(sample_model):
    parents = {feature.label: feature.parent for feature in sample_model.features}
    assert 4 <= list(parents.values()).count(None) <= 8
    assert parents["Doctors"] == parents["Nurses"] == "Staff"
    assert sample_model.settings["sectors"] == "Hospitals"


def test_the_reviewed_thing_is_no_feature():
    things = ["buffet", "shower", "wifi", "seating", "champagne", "terminal", "boarding gate", "flight", "airport"]
    verdicts = ["was great", "was poor", "was dirty", "was crowded", "was fine before my departure"]
    texts = [
        f"This lounge {a}. The {thing} in the business lounge {b}."
        for thing in things
        for a in verdicts
        for b in verdicts
    ]
    model = onsi.build(texts)
    assert "Airports and lounges" in model.settings["sectors"] and model.find("Wifi") and not model.find("Lounges")


def test_a_subject_that_the_catalogue_lacks_is_still_found(ds1):
    things, verdicts = ["telescope", "eyepiece", "observatory"], ["was superb", "was foggy", "was shut", "is new"]
    stars = [
        f"The {thing} {verdict} {when}" for thing in things for verdict in verdicts for when in ("", "at dusk", "there")
    ]
    model = onsi.build([*ds1.review[:200], *stars])
    assert any(
        re.search("(?i)telescope|observatory|eyepiece", label) for label in features_in(model, "The telescope")[0]
    )


def test_a_sector_opens_as_an_ontology_and_serves_as_a_teams_own(cli, ds1, tmp_path):
    path = tmp_path / "own.owl"
    assert cli("catalogue", "--sector", "hospitals", "-o", path).code == 0
    found = onsi.query(
        path, 'SELECT ?name { ?s rdfs:label "Doctors" ; onsi:sector "Hospitals" ; rdfs:subClassOf/rdfs:label ?name }'
    )
    assert found.name.tolist() == ["Staff"]
    with onsi.edit(path) as editor:
        editor.rename("Doctors", "Our clinicians")
    model = onsi.build(ds1.review[:400], catalogue=path)
    assert "Our clinicians" in features_in(model, "The doctor was kind")[0]
    assert model.points and model.settings["catalogue"] == "own"
    assert cli("catalogue", "-o", path).code == cli("catalogue", "--sector", "zoos").code == 1


def test_with_no_catalogue_only_the_reviews_give_terms(ds1):
    model = onsi.build(ds1.review[:300], catalogue="none")
    said = " ".join(ds1.review[:300]).lower()
    assert all(
        term.label.split()[0][:3] in said for feature in model.features for term in feature.terms if term.weight >= 1
    )
    assert not any(feature.parent for feature in model.features)
