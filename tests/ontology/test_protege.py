"""Round trips through the OWL API, which is what Protégé reads and saves with."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import onsi
from onsi.core.files import shipped
from onsi.ontology.baseline import add_learned, successor
from onsi.ontology.model import Answer, Feature, Point, Term
from onsi.ontology.storage import check_replaceable, save_built
from onsi.tagging.answers import review_key

JARS = Path("/usr/share/java")
LIBRARIES = (
    "owlapi-distribution atinject-jsr330-api caffeine commons-codec commons-io commons-logging commons-rdf-api guava "
    "hppcrt httpclient httpcore jackson-* jsonld-java jsr305 rdf4j-* slf4j-api slf4j-nop xz"
)
SYNTAXES = ["rdfxml", "turtle", "owlxml"]
ODD_NAMES = ["A&E wait > 4h", 'Café "food"', "Food/drink", "Food drink", "100% \\ 待ち時間"]
NUMBERS = {"xsd:integer": "2", "xsd:double": "2.0E0", "xsd:float": "2.0", "owl:rational": "4/2", "xsd:string": "2"}

# Each edit: what is done in Protégé, a review, and its features afterwards.
EDITS = {
    "rename": (["set|:Cost|rdfs:label|Money matters|@en"], "The price", ["Money matters"]),
    "drag a term": (["drag|:Service-receptionist|:Staff"], "The receptionist", ["Staff"]),
    "add a bare term": (["create|:hidden_charge|:Cost"], "The hidden charges", ["Cost"]),
    "delete a term": (["delete|:Cost-price"], "The price", []),
    "delete a feature": (["delete|:Staff|:Staff-nurse|:Staff-doctor"], "The nurse", []),
    "delete a feature but not its terms": (["delete|:Staff"], "The nurse", []),
    "add a feature": (["create|:Parking|onsi:Feature", "create|:car_park|:Parking"], "The car park", ["Parking"]),
    "drag a feature": (["drag|:Food|:Wards"], "The meal", ["Food", "Wards"]),
    "add a sub-feature": (["create|:Nursing|:Staff", "drag|:Staff-nurse|:Nursing"], "The nurse", ["Nursing", "Staff"]),
    "lower a weight": (["set|:Cost-price|onsi:weight|0.2|xsd:decimal"], "The price", []),
    **{kind: ([f"set|:Cost-rent|onsi:weight|{n}|{kind}"], "The rent", ["Cost"]) for kind, n in NUMBERS.items()},
}
CORRECTIONS = [
    "set|:Cost|rdfs:label|Money|xsd:string",
    "change-iri|:Wards|:Rooms",
    "drag|:Service-service|:Staff",
    "drag|:Service-receptionist|:Staff",
    "delete|:Service|:Food-meal",
    "set|:Cost-bill|onsi:weight|3|xsd:integer|Agreed in March",
    "set|:Food|rdfs:comment|Meals and drinks|@en",
    "disjoint|:Cost|:Food|:Staff",
]


def require(is_there, what):
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture(scope="module")
def protege():
    require(shutil.which("javac"), "A Java development kit")
    require((JARS / "owlapi-distribution.jar").exists(), "The OWL API (Debian's libowlapi-java)")
    jars = sorted({str(jar.resolve()) for name in LIBRARIES.split() for jar in JARS.glob(f"{name}.jar")})
    java = ["java", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-cp", os.pathsep.join(jars)]

    def run(lines):
        """Returns what breaks the OWL 2 DL profile."""
        script = "\n".join(lines).replace("|", "\t").encode()
        done = subprocess.run([*java, Path(__file__).with_name("Protege.java")], input=script, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    return run


@pytest.fixture(scope="module")
def saved(protege, make_model, tmp_path_factory):
    """A folder of files that one run of Java has edited and saved, all with the suffix .owl."""
    folder = tmp_path_factory.mktemp("protege")
    odd = make_model()
    odd.features += [Feature(name, [Term(f"word{n}"), Term(name.lower(), 0.5)]) for n, name in enumerate(ODD_NAMES)]
    save_built(odd, folder / "odd.owl")
    save_built(make_model(), folder / "plain.owl")
    cases = {"odd": ("odd", ["profile"]), "corrected": ("plain", [*CORRECTIONS, "profile"])}
    cases |= {f"edit{number}": ("plain", edit[0]) for number, edit in enumerate(EDITS.values())}
    script = [f"open|{shipped('ontologies') / 'onsi.owl'}", "profile"]
    for name, (source, steps) in cases.items():
        script += [f"open|{folder / source}.owl", *steps, *(f"save|{s}|{folder / name}-{s}.owl" for s in SYNTAXES)]
    script += [f"save|{syntax}|{folder / syntax}.owl" for syntax in ("functional", "manchester")]
    (folder / "violations").write_text(protege(script))
    return folder


def test_the_vocabulary_and_a_build_are_owl_2_dl(saved):
    assert (saved / "violations").read_text() == ""


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_save_changes_nothing(saved, reviews, syntax):
    before, after = onsi.load(saved / "odd.owl"), onsi.load(saved / f"odd-{syntax}.owl")
    assert (after, after.baseline) == (before, before.baseline)
    assert onsi.tag(after, reviews).equals(onsi.tag(before, reviews))


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("edit", EDITS)
def test_a_natural_edit_takes_effect_and_outlasts_a_save(saved, tags, edit, syntax):
    path, (_, text, expected) = saved / f"edit{list(EDITS).index(edit)}-{syntax}.owl", EDITS[edit]
    assert tags(saved / "plain.owl", text) != expected
    assert tags(path, text) == expected
    ontology = onsi.load(path)
    onsi.save(ontology)
    assert onsi.load(path) == ontology


@pytest.mark.parametrize("syntax", ["functional", "manchester"])
def test_another_syntax_is_told_how_to_save(saved, refused, syntax):
    message = refused("show", saved / f"{syntax}.owl")
    assert syntax in message.lower() and "Save as" in message


def test_corrections_outlast_updates_and_another_visit(saved, protege, make_model, weights):
    paths = [saved / f"corrected-{syntax}.owl" for syntax in SYNTAXES]
    for path in paths * 2:
        ontology = onsi.load(path)
        add_learned(ontology, [*make_model().features, Feature("Service", [Term("desk")])])
        onsi.save(ontology)
    for path in paths:
        with onsi.edit(path) as editor:
            editor.reweight("bill", 4)
    assert protege([line for path in paths for line in (f"open|{path}", "profile", f"save|turtle|{path}")]) == ""
    for path in paths:
        ontology = onsi.load(path)
        found = weights(ontology)
        assert list(found) == ["Food", "Money", "Staff", "Wards"]
        assert found["Staff"].keys() == {"nurse", "doctor", "service", "receptionist", "desk"}
        assert found["Money"]["bill"] == 4 and "meal" not in found["Food"]
        assert successor(ontology, "Cost").label == "Money"
        assert all(kept in path.read_text() for kept in ("Agreed in March", "Meals and drinks", "AllDisjointClasses"))
        assert list(onsi.check(path)["label"]) == []
        with pytest.raises(onsi.OnsiError, match="--force"):
            check_replaceable(path)


def test_every_kind_of_axiom_survives_an_edit(protege, owl, tmp_path):
    """The standard is what the OWL API itself reads back from RDF, which has "A = B = C" as two axioms."""
    paths = [tmp_path / f"{syntax}.owl" for syntax in SYNTAXES]
    script = [f"open|{owl}", f"include|{Path(__file__).with_name('axioms.ofn')}", "kinds-missing"]
    script += [f"save|{path.stem}|{path}" for path in paths]
    assert protege([*script, f"open|{paths[0]}", f"list|{tmp_path / 'before'}"]) == ""
    for path in paths:
        with onsi.edit(path) as editor:
            editor.reweight("bill", 4)
    protege([line for path in paths for line in (f"open|{path}", f"list|{path}.after")])

    def axioms(listing):
        lines = re.sub(r"_:genid[\w-]+", "_:", Path(listing).read_text(encoding="utf-8")).splitlines()
        return sorted(line for line in lines if not re.search(r"#weight> <\S+#Cost-bill>", line))

    for path in paths:
        assert axioms(f"{path}.after") == axioms(tmp_path / "before"), path.stem


@pytest.mark.parametrize("axiom", ["<Unheard/>", "<SubClassOf><Class IRI='#A'/><Unheard/></SubClassOf>", "<HasKey/>"])
def test_owl_xml_that_is_not_owl_2_is_refused(saved, refused, tmp_path, axiom):
    path = tmp_path / "x.owl"
    path.write_bytes((saved / "odd-owlxml.owl").read_bytes().replace(b"</Ontology>", f"{axiom}</Ontology>".encode()))
    assert "damaged" in refused("edit", path, "drop-term", "price")


def test_points_and_answers_outlast_a_visit_and_can_be_edited_there(protege, make_model, tmp_path):
    model, texts = make_model(), ["The food was cold.", "The nurse was rude.", "The price was awful."]
    model.points = [Point("The food was cold", [Term("food", 0.5), Term("cold", 0.5)], parent="Food")]
    model.points[0].answers = {review_key("It was icy."): Answer(True, band=1), "0" * 14: Answer(False, "model")}
    model.feature("Cost").answers = {review_key(texts[2]): Answer(False)}
    save_built(model, tmp_path / "x.owl")
    edits = [
        "create|:Rude|:Staff",
        "set|:Rude|rdfs:label|Staff were rude|@en",
        "set|:Rude|onsi:requiresOpinion|complaint|xsd:string",
        "create|:rude|:Rude",
        "set|:The_food_was_cold|rdfs:label|Meals came cold|@en",
    ]
    script = [f"open|{tmp_path / 'x.owl'}", "profile", *(f"save|{s}|{tmp_path / s}.owl" for s in SYNTAXES)]
    assert protege([*script, *edits, *(f"save|{s}|{tmp_path / s}-edited.owl" for s in SYNTAXES)]) == ""
    for syntax in SYNTAXES:
        assert onsi.load(tmp_path / f"{syntax}.owl") == model
        edited = onsi.load(tmp_path / f"{syntax}-edited.owl")
        onsi.save(edited)
        assert onsi.tag(edited.origin.path, [*texts, "It was icy."])[
            ["row", "point", "source"]
        ].to_numpy().tolist() == [
            [1, "Meals came cold", "lookup"],
            [2, "Staff were rude", "lookup"],
            [4, "Meals came cold", "person"],
        ]


def test_the_reasoner_finds_a_build_consistent(cli, owl):
    require(shutil.which("java"), "Java")
    assert cli("check", owl, "--reason").out == "No problems, and HermiT finds it consistent.\n"


def test_the_reasoner_names_a_contradiction_and_fetches_no_import(cli, owl, add_turtle, server):
    require(shutil.which("java"), "Java")
    clash = ":Cost owl:disjointWith :Food . :Food-meal rdfs:subClassOf :Cost ."
    result = cli(
        "check", add_turtle(owl, f"{clash} <https://onsi.example/ontology> owl:imports <{server.url}> ."), "--reason"
    )
    assert result.code == 1 and "meal" in next(line for line in result.out.splitlines() if "contradict" in line)
    assert server.visits == 0
    assert "inconsistent" in cli("check", add_turtle(owl, f"{clash} :lunch a :Food-meal ."), "--reason").out
