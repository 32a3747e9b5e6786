import csv
import io
import json
import subprocess
import sys

import pandas as pd
import pytest
import rdflib

import onsi
from onsi.ontology.model import Feature, Ontology, Term
from onsi.ontology.owl.vocabulary import PREFIXES, query_text
from onsi.ontology.sparql.running import shipped_queries
from onsi.ontology.storage import save_built

PARAMETERS = {
    "terms-of-feature": {"feature": "Cost"},
    "features-of-term": {"term": "Room"},
    "best-feature": {"terms": "room, rent,ward"},
    "reviews-about": {"feature": "Wards"},
    "quotes-of-point": {"point": "It is a ripoff"},
    "worst-quotes": {"feature": "Cost", "provider": "South"},
}


def rows(frame):
    return [tuple(row) for row in frame.astype(object).where(frame.notna(), None).to_numpy()]


@pytest.mark.parametrize("name", shipped_queries())
def test_rdflib_gives_the_same_answer(with_points, reviews, tmp_path, name):
    owl = with_points
    with onsi.edit(owl) as editor:
        editor.move_feature("Food", parent="Wards")
    index, parameters = tmp_path / "index.ttl", PARAMETERS.get(name, {})
    onsi.write_index(owl, reviews, index)
    bindings = {key: rdflib.Literal(value) for key, value in parameters.items()}
    result = (
        rdflib.Graph()
        .parse(owl)
        .parse(index)
        .query(query_text(shipped_queries()[name]), initNs=PREFIXES, initBindings=bindings)
    )
    theirs = [tuple(None if value is None else value.toPython() for value in row) for row in result]
    ours = rows(onsi.query(owl, name, index=index, **parameters))
    assert ours and len(ours) == len(theirs)
    for mine, other in zip(ours, theirs, strict=True):
        assert mine == pytest.approx(tuple(v if isinstance(v, str | None) else float(v) for v in other))


def test_the_shipped_queries_count_an_objection_against_and_never_for(owl):
    assert rows(onsi.query(owl, "features"))[0] == ("Cost", None, "price", 4)
    assert rows(onsi.query(owl, "terms-of-feature", feature="cost"))[-1][1:3] == ("ward", -0.3)
    assert rows(onsi.query(owl, "features-of-term", term="ward")) == [("ward", "Wards", 1.5)]
    assert rows(onsi.query(owl, "ambiguous-terms")) == [("room", "Wards", 1.1), ("room", "Cost", 0.4)]
    best = onsi.query(owl, "best-feature", terms="Room, price, ward, bill")
    assert rows(best[["feature", "score"]]) == [("Cost", 2.6), ("Wards", 2.6)]


def test_queries_see_an_edited_file_as_tagging_does(owl, add_turtle):
    path = add_turtle(
        owl,
        """:Parking rdfs:subClassOf :Wards ; rdfs:label "Car parks"@en, "Parkings"@fr .
        :car_park rdfs:subClassOf :Parking .
        :ticket rdfs:subClassOf :Parking ; onsi:weight "0.5" . :fine rdfs:subClassOf :ticket .""",
    )
    for source in path, onsi.load(path):
        assert ("Car parks", "Wards", "", 3) in rows(onsi.query(source, "features"))
        terms = onsi.query(source, "terms-of-feature", feature="Car parks")
        assert rows(terms[["term", "weight"]]) == [("car park", 1), ("fine", 1), ("ticket", 0.5)]


def test_a_parameter_is_a_value_and_never_query_text(tmp_path):
    name = 'x" } UNION { ?s ?p ?o } # \\u0022 FROM'
    save_built(Ontology([Feature(name, [Term(name)]), Feature("Other", [Term("other")])]), tmp_path / "x.owl")
    assert list(onsi.query(tmp_path / "x.owl", "terms-of-feature", feature=name)["term"]) == [name]
    assert list(onsi.query(tmp_path / "x.owl", "features-of-term", term=name)["feature"]) == [name]
    assert (
        len(onsi.query(tmp_path / "x.owl", "SELECT ?t ?least { ?t onsi:weight ?w FILTER (?w > ?least) }", least=0.5))
        == 2
    )


def test_every_form_of_query_and_output(cli, owl, tmp_path):
    select = "SELECT ?c ?label ?w ?none { ?c rdfs:label ?label ; onsi:weight ?w FILTER (?w < 0) }"
    assert cli("query", owl, select).out.split()[4:] == ["https://onsi.example/ontology#Cost-ward", "ward", "-0.30"]
    assert cli("query", owl, select, "--format", "csv").out.splitlines()[1].endswith("#Cost-ward,ward,-0.3,")
    (tmp_path / "q.rq").write_text("\ufeff" + select, encoding="utf-8")
    cli("query", owl, tmp_path / "q.rq", "-o", tmp_path / "out.json")
    with (tmp_path / "out.json").open() as file:
        assert [float(row.w) for row in rdflib.query.Result.parse(file, format="json")] == [-0.3]
    assert cli("query", owl, "ASK { :Cost a owl:Class }").out == "true\n"
    assert json.loads(cli("query", owl, "ASK { :No a owl:Class }", "--format", "json").out)["boolean"] is False
    assert onsi.query(owl, "ASK { :No a owl:Class }") is False
    assert len(rdflib.Graph().parse(data=cli("query", owl, "DESCRIBE :Cost").out)) == 4
    cli("query", owl, "CONSTRUCT WHERE { ?s onsi:polarity ?p }", "-o", tmp_path / "out.nt")
    assert len(rdflib.Graph().parse(tmp_path / "out.nt")) == 5
    assert cli("query", owl, "SELECT ?o { :Cost-price ?p ?o }", "-o", tmp_path / "mixed.xlsx").code == 0
    assert "price" in list(pd.read_excel(tmp_path / "mixed.xlsx", engine="calamine")["o"])


def test_csv_is_safe_in_a_spreadsheet_on_both_routes(cli, owl, tmp_path):
    select = 'SELECT ?x { VALUES ?x { "=1+1" "\'@a" "-b" "-1.5" "plain" } }'
    cli("query", owl, select, "-o", tmp_path / "out.csv")
    printed = list(csv.reader(cli("query", owl, select, "--format", "csv").out.splitlines()))
    assert printed == list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert printed[1] == ["'=1+1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SELECT * { SERVICE <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        ("ASK { FILTER EXISTS { { SELECT * { service silent <URL> { ?s ?p ?o } } } } }", "SERVICE is refused"),
        ("SELECT * { \\u0053ERVICE <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        ("SELECT * { # note\rSERVICE <URL> { ?s ?p ?o }\n}", "SERVICE"),
        ('SELECT * { BIND ("\\u0022 #" AS ?x) SERVICE <URL> { ?s ?p ?o }\n}', "not valid"),
        ("SELECT * { \\u005Cu0053ERVICE <URL> { ?s ?p ?o } }", "escape"),
        ("SELECT * FROM <URL> { ?s ?p ?o }", "FROM is refused"),
        ("DESCRIBE ?s FROM NAMED <URL>", "FROM is refused"),
        ("LOAD <URL>", "is an update"),
        ("# tidy\nPREFIX x: <URL#> delete where { ?s ?p ?o }", "is an update"),
        ("SELECT ?s WHERE { ?s ?p", "line 1"),
        ("SELECT ?s { ?s a :Service", "not valid"),
        ("SELECT * { ?s nope:p ?o }", "prefixes"),
        ("SELECT (<URL>(1) AS ?x) {}", "cannot be run"),
        ("SELECT * { FILTER " + "(" * 20000 + "1" + ")" * 20000 + " }", "limit"),
        ("ASK { FILTER (" + "1+" * 40000 + "1) }", "limit"),
        ("featurs", "shipped queries are"),
    ],
    ids=lambda value: value[:30],
)
def test_a_query_reaches_nothing_else_and_bad_ones_get_a_sentence(refused, owl, server, text, cause):
    assert cause in refused("query", owl, text.replace("URL", server.url))
    assert server.visits == 0


def test_a_feature_named_service_works(owl):
    text = 'SELECT ?service ?from { ?service rdfs:label "Service" . ?from rdfs:subClassOf :Service } # FROM here'
    assert len(onsi.query(owl, text)) == len(onsi.query(owl, "terms-of-feature", feature="Service")) == 2


def test_slips_in_parameters_and_outputs_are_named(refused, owl):
    assert "--param feature=" in refused("query", owl, "terms-of-feature")
    assert '"Wards"' in refused("query", owl, "terms-of-feature", "-p", "feature=Price")
    assert "feature=Cost" in refused("query", owl, "terms-of-feature", "-p", "Cost")
    assert "SELECT list" in refused("query", owl, "SELECT ?s { ?s rdfs:label $name }", "-p", "name=Cost")
    assert "--index" in refused("query", owl, "features-together")
    assert "CONSTRUCT" in refused("query", owl, "features", "--format", "turtle")
    assert "also an input" in refused("query", owl, "features", "--format", "json", "-o", owl)


@pytest.mark.parametrize("command", [("query", "features"), ("query", "features", "--format", "csv"), ("show",)])
def test_no_scientific_library_is_loaded(owl, command):
    script = (
        "import atexit, sys; from onsi.cli.main import main;"
        "atexit.register(lambda: print({'numpy', 'pandas', 'pyarrow', 'rdflib', 'owlready2'} & set(sys.modules)));"
        "main(sys.argv[1:])"
    )
    done = subprocess.run([sys.executable, "-c", script, command[0], owl, *command[1:]], capture_output=True, text=True)
    assert "Wards" in done.stdout and done.stdout.endswith("set()\n")


def test_show_lists_features_terms_and_opinions(cli, refused, owl, tmp_path):
    assert rows(onsi.show(owl))[0] == ("Cost", 4, "price, bill, rent, room")
    effects = onsi.show(owl, "cost").set_index("term")["effect"]
    assert list(effects[["price", "rent", "ward"]]) == ["enough alone", "needs company", "objects"]
    assert "objects" in cli("show", owl, "Cost").out and "lovely" in cli("show", owl, "--opinions").out
    assert "'Wards'" in refused("show", owl, "Rooms")
    assert "no feature" in refused("show", owl, "Cost", "--opinions")
    cli("show", owl, "--plot", tmp_path / "x.svg", "-o", tmp_path / "x.csv")
    assert "Wards" in (tmp_path / "x.svg").read_text() and "Wards" in (tmp_path / "x.csv").read_text()


def test_a_notebook_gets_a_table_and_rdflib_a_graph():
    ontology = Ontology([Feature("<b>A&E</b>", [Term("wait", 1.5)])])
    assert "&lt;b&gt;A&amp;E" in ontology._repr_html_() and "<b>" not in ontology._repr_html_()
    assert [float(row[0]) for row in ontology.to_rdflib().query("SELECT ?w { ?term onsi:weight ?w }")] == [1.5]


def test_a_number_on_the_command_line_is_a_number(cli, owl):
    select = "SELECT ?label ?least { ?t rdfs:label ?label ; onsi:weight ?w FILTER (?w > ?least) }"
    assert cli("query", owl, select, "-p", "least=1.9", "--format", "csv").out.split() == ["label,least", "food,1.9"]
    for value in "007", "12", "1e5":
        assert cli("query", owl, "SELECT ?x (STR(?x) AS ?s) {}", "-p", f"x={value}").out.split()[-1] == value
    cli("edit", owl, "add-term", "Cost", "1.50")
    assert "Cost" in cli("query", owl, "features-of-term", "-p", "term=1.50").out


def test_a_term_that_the_ontology_lacks_is_reported(cli, owl):
    assert 'no term "nurses"; try "nurse"' in cli("query", owl, "features-of-term", "-p", "term=Nurses").err
    result = cli("query", owl, "best-feature", "-p", "terms=Price, zebra,")
    assert result.err == 'The ontology has no term "zebra".\n' and "Cost" in result.out
    assert list(onsi.query(owl, "best-feature", terms=["price", "bill"])["score"]) == [2.5]


def test_an_output_holds_what_its_name_says(cli, refused, owl, reviews, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "does not fit" in refused("query", owl, "features", "--format", "csv", "-o", "x.xlsx")
    assert json.loads(cli("query", owl, "features", "--format", "json", "-o", "-").out)["head"]
    assert cli("query", owl, "features", "-o", "-").out.startswith("feature,parent")
    assert cli("diff", owl, owl, reviews, "-o", "-").out.split() == ["row,gained,lost,turned,text"]
    assert "standard output" in refused("index", owl, reviews, "-o", "-")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["reviews.csv", "x.owl"]


@pytest.mark.parametrize("value", ["2", "2.0", "1.5", "7"])
@pytest.mark.parametrize(
    "pattern",
    [
        "?t onsi:weight ?x FILTER (?x = @)",
        "?t onsi:weight ?x FILTER (@!=?x)",
        "?t onsi:weight ?x FILTER (?x IN (@, 1.1))",
        "?t onsi:weight ?x FILTER (BOUND(?x) && ?x <= @) # it's (?w",
        "{ ?t onsi:weight ?x FILTER (?x = @) } UNION { ?t onsi:polarity ?x FILTER (-?x = @) }",
        "?t a owl:Class OPTIONAL { ?t onsi:weight ?x FILTER (?x = @) }",
        "?t onsi:topTerm ?x FILTER (EXISTS { [] rdfs:subClassOf ?t ; onsi:weight ?y FILTER (?y = @) })",
        "{ SELECT ?t (MAX(?y) AS ?x) { [] rdfs:subClassOf ?t ; onsi:weight ?y } GROUP BY ?t HAVING (MAX(?y) = @) }",
        """?t onsi:weight ?y BIND (CONCAT("(?w", '''it's ?w)''', STR(?y = @)) AS ?x)""",
    ],
)
def test_a_parameter_acts_as_if_it_were_written_in(cli, owl, pattern, value):
    def found(variables, written, *options):
        text = f"SELECT ?t ?x {variables} {{ {pattern.replace('@', written)}\n}} ORDER BY ?t"
        return [row[:2] for row in csv.reader(cli("query", owl, text, "--format", "csv", *options).out.splitlines())]

    assert found("?w", "?w", "-p", f"w={value}") == found("", value) != []


def test_a_parameter_is_bound(owl):
    assert rows(onsi.query(owl, "SELECT ?w { FILTER BOUND(?w) }", w=2)) == [(2,)]


@pytest.mark.parametrize("form", ["json", "xml"])
def test_the_standard_result_formats_read_back(cli, owl, form):
    def parsed(text):
        return rdflib.query.Result.parse(io.BytesIO(cli("query", owl, text, "--format", form).out.encode()), form)

    values = parsed('SELECT ?x { VALUES ?x { "<é&>"@fr 1.5 :Cost UNDEF } }').bindings
    assert [row.get(rdflib.Variable("x")) for row in values] == [
        rdflib.Literal("<é&>", lang="fr"),
        rdflib.Literal("1.5", datatype=rdflib.XSD.decimal),
        rdflib.URIRef("https://onsi.example/ontology#Cost"),
        None,
    ]
    assert parsed("ASK {}").askAnswer is True
    assert len(parsed("DESCRIBE :Cost")) == 4
