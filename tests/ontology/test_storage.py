import random
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.compare import isomorphic

import onsi
from onsi.core.errors import OnsiError
from onsi.core.files import shipped
from onsi.ontology.baseline import add_learned, is_dropped, successor
from onsi.ontology.model import Feature, Ontology, Opinion, Term
from onsi.ontology.owl import parsing
from onsi.ontology.storage import check_replaceable, save_built

RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'


def test_the_bytes_depend_on_neither_order_nor_path(owl, make_model, tmp_path):
    model = make_model()
    for items in (model.features, model.opinions, *(feature.terms for feature in model.features)):
        items.reverse()
    save_built(model, tmp_path / "other.owl")
    assert (tmp_path / "other.owl").read_bytes() == owl.read_bytes()
    assert onsi.load(owl) == model


def test_odd_names_stay_distinct_and_come_back_exactly(tmp_path):
    names = [
        "A&E wait > 4h",
        'Café "food"',
        "Food/drink",
        "Food drink",
        "food drink",
        "待ち時間",
        "&decimal;",
        "a\tb\nc",
    ]
    save_built(Ontology([Feature(name, [Term(name)], name) for name in names]), tmp_path / "x.owl")
    loaded = onsi.load(tmp_path / "x.owl")
    assert {(f.label, f.top_term, f.terms[0].label) for f in loaded.features} == {(name,) * 3 for name in names}
    assert set(names) <= set(map(str, rdflib.Graph().parse(tmp_path / "x.owl").objects(None, rdflib.RDFS.label)))


labels = st.text(st.characters(), min_size=1, max_size=8).filter(str.strip)
numbers = st.floats(-1e6, 1e6)


@given(
    st.lists(st.builds(Term, labels, numbers, st.none() | numbers, st.none() | numbers), max_size=4),
    st.lists(st.builds(Opinion, labels, numbers), max_size=3),
    labels,
    st.sampled_from(["x.owl", "x.ttl"]),
)
def test_any_text_and_number_gives_a_readable_file(tmp_path_factory, terms, opinions, name, file):
    path = tmp_path_factory.mktemp("any") / file
    model = Ontology(
        [Feature(name, terms), Feature(f"({name})", deepcopy(terms), name, name)], opinions, settings={name: name}
    )
    save_built(model, path)
    loaded = onsi.load(path)
    assert (loaded, loaded.baseline) == (model, model.baseline)
    assert len(rdflib.Graph().parse(path))


def test_tiny_numbers_can_be_summed(owl):
    assert onsi.query(owl, "SELECT (SUM(?n) AS ?sum) { :Staff ^rdfs:subClassOf/onsi:ldaScore ?n }")["sum"][0] == 2e-05


def large(terms_each):
    rng = random.Random(0)
    features = [
        Feature(f"Waiting time {f}", [Term(f"some term {t}", rng.random(), 0.0123, 0.456) for t in range(terms_each)])
        for f in range(20)
    ]
    return Ontology(features, [Opinion(f"word{n}", 1.25) for n in range(1200)])


def test_a_full_build_fits_its_limit_and_a_larger_one_loses_its_weakest_terms(tmp_path):
    save_built(large(70), tmp_path / "x.owl")
    assert {len(feature.terms) for feature in onsi.load(tmp_path / "x.owl").features} == {70}
    save_built(large(400), tmp_path / "x.owl")
    assert 1_800_000 < (tmp_path / "x.owl").stat().st_size <= 2_000_000
    assert min(term.weight for f in onsi.load(tmp_path / "x.owl").features for term in f.terms) > 0.3


def test_the_base_iri_is_an_option(make_model, tmp_path):
    model = make_model()
    model.base_iri = "https://example.org/a&b/"
    save_built(model, tmp_path / "x.owl")
    assert onsi.load(tmp_path / "x.owl").feature("Cost").iri == "https://example.org/a&b#Cost"
    with pytest.raises(OnsiError, match="base IRI"):
        save_built(Ontology(base_iri="no iri"), tmp_path / "x.owl")


def test_a_build_replaces_only_its_own_untouched_output(owl, make_model):
    built = owl.read_bytes()
    for own in built, built.replace(b"\n", b"\r\n"), b"":
        owl.write_bytes(own)
        save_built(make_model(), owl)
    for other in b"my notes", built.replace(b">0.5<", b">0.6<"), built + b"<!-- mine -->\n":
        owl.write_bytes(other)
        with pytest.raises(OnsiError, match="--force"):
            save_built(make_model(), owl)
        assert owl.read_bytes() == other
    save_built(make_model(), owl, force=True)
    assert owl.read_bytes() == built


def test_a_save_is_refused_if_the_file_has_changed(owl, tmp_path):
    first, second = onsi.load(owl), onsi.load(owl)
    first.features[0].label = "Money"
    onsi.save(first)
    onsi.save(first)
    with pytest.raises(OnsiError, match="changed on disk"):
        onsi.save(second)
    onsi.save(second, tmp_path / "copy.owl")
    with pytest.raises(OnsiError, match="--force"):
        onsi.save(second, owl)
    assert onsi.load(owl) == first
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy.owl", "x.owl"]


KILLED_SAVE = """
import os, sys, onsi
ontology = onsi.load(sys.argv[1])
ontology.features[0].label = "Money"
old, outcomes = ontology.origin.data, []
while "finished" not in outcomes:
    if not os.fork():
        calls = iter(range(len(outcomes)))
        def die(frame, event, function):
            on_files = event.startswith("c_") and (function.__module__ in ("posix", "io") or "write" in str(function))
            if on_files and next(calls, None) is None:
                os.kill(os.getpid(), 9)
        sys.setprofile(die)
        onsi.save(ontology)
        sys.setprofile(None)
        os._exit(0)
    killed = os.wait()[1]
    name = "Cost" if ontology.origin.path.read_bytes() == old else onsi.load(sys.argv[1]).feature("Money").label
    outcomes.append(name if killed else "finished")
    ontology.origin.path.write_bytes(old)
print(*outcomes)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_process_killed_around_any_system_call_of_a_save_leaves_a_whole_file(owl):
    done = subprocess.run([sys.executable, "-c", KILLED_SAVE, owl], capture_output=True, text=True, check=True)
    assert set(done.stdout.split()) == {"Cost", "Money", "finished"}


def test_edits_at_the_same_time_lose_nothing_in_silence(owl):
    script = "import sys; from onsi.cli.main import main; main(sys.argv[1:])"
    command = [sys.executable, "-c", script, "edit", owl, "add-opinion"]
    runs = {word: subprocess.Popen([*command, word, "1"], stderr=subprocess.DEVNULL) for word in ("ace", "fab", "neat")}
    saved = {word for word, run in runs.items() if run.wait() == 0}
    assert saved and saved == {opinion.label for opinion in onsi.load(owl).opinions} & runs.keys()


def test_a_file_cut_anywhere_is_refused(owl, refused):
    whole = owl.read_bytes()
    for end in range(0, whole.index(b"</rdf:RDF>") + 9, 499):
        owl.write_bytes(whole[:end])
        assert "x.owl" in refused("query", owl, "features")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"review,rating\ngood,5\n", "not an ontology"),
        (b"\x89PNG\r\n\x1a\n\xff\xfe", "not an ontology"),
        (b'[{"@id": "x"}]', "Save as"),
        (b"format-version: 1.2\n", "OBO"),
        (b"<html><body>\x1b[2J</body></html>", "x.owl"),
        (b'<?xml version="1.0"?><html><body>Not found</body></html>', "x.owl"),
        (b'<?xml version="1.0" encoding="nonsense"?><a/>', "x.owl"),
        (b'<Ontology xmlns="http://www.w3.org/2002/07/owl#"><SubClassOf/></Ontology>', "damaged"),
        (b"@prefix : <http://example.org/> . :a :b", "cut short"),
        (b"@prefix : <http://example.org/> . :a :b :c .", "not an OnSI ontology"),
        ((shipped("ontologies") / "onsi.owl").read_bytes(), "not an OnSI ontology"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_foreign_file_gets_one_sentence(owl, refused, content, cause):
    owl.write_bytes(content)
    message = refused("show", owl)
    assert cause in message and message.isprintable()


def test_a_missing_or_huge_file_is_refused(owl, refused, monkeypatch):
    assert "Cannot read" in refused("show", owl.with_name("none.owl"))
    assert "Cannot read" in refused("show", owl.parent)
    monkeypatch.setattr(parsing, "MAX_BYTES", 1000)
    assert "limit" in refused("show", owl)


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(owl):
    before = onsi.load(owl)
    owl.write_bytes(b"\xef\xbb\xbf" + owl.read_bytes().replace(b"\n", b"\r\n"))
    assert onsi.load(owl) == before


BOMB = '<!ENTITY e0 "boom">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))


@pytest.mark.parametrize(
    "declarations",
    [
        BOMB,
        f"<!-- {BOMB} -->",
        '<!ENTITY e9 SYSTEM "URL">',
        '<!ENTITY % p SYSTEM "URL"> %p;',
        f'<!ENTITY e9 "{"x" * 10**5}">',
    ],
    ids=["nested", "in a comment", "external", "parameter", "repeated"],
)
@pytest.mark.parametrize("root", [f"rdf:RDF {RDF}", 'Ontology xmlns="http://www.w3.org/2002/07/owl#"'])
def test_entity_bombs_and_external_entities_are_refused(owl, refused, server, declarations, root):
    doctype = f"<!DOCTYPE x [{declarations.replace('URL', server.url)}]>"
    owl.write_text(f'<?xml version="1.0"?>{doctype}<{root}>{"&e9;" * 1000}</{root.split()[0]}>')
    assert "entities" in refused("show", owl)
    assert server.visits == 0


def test_an_import_is_kept_but_never_fetched(owl, server):
    owl.write_text(
        owl.read_text().replace("</owl:Ontology>", f'<owl:imports rdf:resource="{server.url}"/></owl:Ontology>')
    )
    onsi.save(onsi.load(owl))
    assert list(onsi.check(owl)["label"]) == [server.url]
    assert server.visits == 0


def test_a_newer_format_is_refused_by_name(owl, refused):
    owl.write_text(owl.read_text().replace(">2</onsi:formatVersion>", ">3</onsi:formatVersion>"))
    assert "format 3" in refused("show", owl)


def test_a_file_of_format_1_still_opens_with_its_corrections(tmp_path, make_model, tags, weights):
    path = shutil.copy(Path(__file__).with_name("format-1.owl"), tmp_path)
    ontology = onsi.load(path)
    expected = {
        "Food": {"food": 2.0, "cup of tea": 1.0},
        "Money": {"bill": 3.0, "price": 1.4, "ripoff": 1.0, "rent": 0.6, "room": 0.4, "ward": -0.3},
        "Staff": {"nurse": 1.8, "doctor": 1.6, "service": 1.5, "receptionist": 1.2},
    }
    assert weights(ontology) == expected
    assert {o.label: o.polarity for o in ontology.opinions} == {"lovely": 2, "good": 1, "rude": -2, "awful": -2.5}
    assert tags(ontology, "The food") == ["Food", "Money"]
    assert (ontology.settings["method"], ontology.feature("Staff").terms[0].lda_score) == ("cfslda", 0.00001)
    assert successor(ontology, "Service").label == "Staff" and is_dropped(ontology, "Wards")
    add_learned(ontology, make_model().features, make_model().opinions)
    assert weights(ontology) == expected and len(ontology.opinions) == 4
    with pytest.raises(OnsiError):
        check_replaceable(path)


UNKNOWN = """
@prefix ex: <http://example.org/terms/> .
:Cost rdfs:comment "Money\\nmatters" ; rdfs:label "Coût"@fr ;
    ex:owner [ ex:name "Ana" ; ex:since "2024-01-01"^^xsd:date ] ;
    rdfs:subClassOf ex:Concern, [ a owl:Restriction ; owl:onProperty ex:about ; owl:someValuesFrom ex:Money ] .
:Cost-price ex:seen "007"^^xsd:int . ex:Other a owl:Class ; rdfs:label "other" ; ex:list ( 1 2 ) .
"""


@pytest.mark.parametrize("name", ["copy.owl", "copy.ttl"])
def test_unknown_triples_survive_a_save(owl, add_turtle, tmp_path, name):
    source = add_turtle(owl, UNKNOWN)
    onsi.save(onsi.load(source), tmp_path / name)
    assert isomorphic(rdflib.Graph().parse(source, format="turtle"), rdflib.Graph().parse(tmp_path / name))


def test_unknown_triples_outlast_edits_and_go_with_their_class(owl, add_turtle):
    path = add_turtle(owl, UNKNOWN + "[] a owl:AllDisjointClasses ; owl:members ( :Cost :Food :Staff ) .")
    with onsi.edit(path) as editor:
        editor.rename("Cost", "Money")
        editor.move_term("price", to="Food")
    assert all(text in path.read_text() for text in ("Coût", "Ana", "Concern", "007", "AllDisjointClasses"))
    with onsi.edit(path) as editor:
        editor.drop_feature("Money")
    assert not any(text in path.read_text() for text in ("Coût", "Ana", "Restriction", "AllDisjointClasses"))
    assert "007" in path.read_text()
