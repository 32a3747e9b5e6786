"""The real server as other programs meet it: its guards, and the SPARQL 1.1 Protocol."""

import http.client
import json
import signal
import socket
import time
from functools import partial
from urllib.parse import urlencode, urlsplit

import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import CSV, JSON, POST, POSTDIRECTLY, SPARQLWrapper

import onsi
from onsi.web.app import MOST_UPLOADED
from onsi.web.work.isolated import in_own_process

REVIEWS = "SELECT (COUNT(*) AS ?n) { ?review a onsi:Review }"
FEATURES = "SELECT ?label { ?class onsi:topTerm [] ; rdfs:label ?label } ORDER BY ?label"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def ask(server, path, body=None, headers=None):
    """`path` is below the printed address, unless it starts with a slash."""
    address = urlsplit(server.address)
    connection = http.client.HTTPConnection(address.netloc)
    target = path if path.startswith("/") else address.path + path
    connection.request("GET" if body is None else "POST", target, body, headers or {})
    response = connection.getresponse()
    return response.status, response.read().decode(), response.headers


def test_it_listens_on_loopback_and_needs_the_token(server):
    assert urlsplit(server.address).hostname == "127.0.0.1"
    assert ask(server, "read")[0] == 200
    for path in ("/", "/read", "/sparql?query=ASK{}", "/static/workbench.js", f"/{'x' * 32}/read", "/%C3%A9/"):
        status, text, _ = ask(server, path)
        assert status == 403 and urlsplit(server.address).path not in text


@pytest.mark.parametrize("header", [{"Host": "shop.example"}, {"Origin": "http://shop.example"}, {"Origin": "null"}])
def test_another_site_is_refused(server, header):
    assert ask(server, "read", headers=header)[0] == 403
    assert ask(server, "read", "action=undo", FORM | header)[0] == 403


def test_it_serves_no_other_file(server):
    for path in ("reviews.csv", "x.owl", "static/../app.py", "static/%2e%2e/app.py", "download-x.owl"):
        assert ask(server, path)[0] == 404
    (server.folder / "own.rq").write_text(FEATURES)
    assert ask(server, "sparql/ontology?query=own.rq")[0] == 400
    form = urlencode({"column": "review", "role": "text", "ontology": server.folder / "reviews.csv"})
    assert "not in this folder" in ask(server, "start", form, FORM)[1]


def test_a_large_upload_is_refused_before_it_is_sent(server):
    headers = {"Content-Type": "multipart/form-data; boundary=b", "Content-Length": str(MOST_UPLOADED + 1)}
    assert ask(server, "upload", b"", headers)[0] == 413


def test_rdflib_reads_the_ontology_and_the_reviews(server):
    graph = rdflib.Graph(SPARQLStore(server.address + "sparql"))
    assert [str(row.label) for row in graph.query(FEATURES)] == ["Cost", "Nurses", "Staff", "Waiting"]
    index = server.folder / "index.ttl"
    onsi.write_index(server.folder / "x.owl", server.folder / "reviews.csv", index)
    expected = onsi.query(server.folder / "x.owl", REVIEWS, index=index).n[0]
    assert [int(row.n) for row in graph.query(REVIEWS)] == [expected] != [0]
    assert len(list(graph.subjects(rdflib.RDFS.label, rdflib.Literal("Cost")))) == 1


def test_sparqlwrapper_gets_each_form_by_each_method(server):
    client = SPARQLWrapper(server.address + "sparql/ontology")
    client.setQuery(FEATURES)
    assert len(client.queryAndConvert().getElementsByTagName("result")) == 4
    client.setMethod(POST)
    client.setReturnFormat(CSV)
    assert client.queryAndConvert().split() == [b"label", b"Cost", b"Nurses", b"Staff", b"Waiting"]
    client.setRequestMethod(POSTDIRECTLY)
    client.setReturnFormat(JSON)
    client.setQuery("ASK { ?review a onsi:Review }")
    assert client.queryAndConvert()["boolean"] is False
    client = SPARQLWrapper(server.address + "sparql/ontology")
    client.setQuery("CONSTRUCT { ?class rdfs:label ?label } { ?class onsi:topTerm [] ; rdfs:label ?label }")
    assert len(client.queryAndConvert()) == 4


def test_the_usual_forms_need_no_accept_header(server):
    _, text, headers = ask(server, "sparql/ontology?" + urlencode({"query": "ASK {}"}))
    assert json.loads(text)["boolean"] and headers.get_content_type() == "application/sparql-results+json"


def test_a_query_only_reads_what_is_served(server):
    before = (server.folder / "x.owl").read_bytes()
    with socket.create_server(("127.0.0.1", 0)) as other:
        other.setblocking(False)
        service = f"SELECT * {{ SERVICE <http://127.0.0.1:{other.getsockname()[1]}/> {{ ?s ?p ?o }} }}"
        for path in ("sparql", "sparql/ontology"):
            for form, reason in [
                ({"query": service}, "SERVICE is refused"),
                ({"query": "DELETE WHERE { ?s ?p ?o }"}, "is an update"),
                ({"update": "CLEAR ALL"}, "only reads"),
                ({"query": "ASK {}", "default-graph-uri": "urn:graph"}, "name no graph"),
                ({"query": "SELECT {"}, "not valid SPARQL"),
                ({"query": "ASK {}" + " " * 100_000}, "100,000 characters"),
                ({}, "exactly one query"),
            ]:
                status, text, _ = ask(server, path, urlencode(form), FORM)
                assert status == 400 and reason in text
        with pytest.raises(BlockingIOError):
            other.accept()
    assert ask(server, "sparql", "ASK {}", {"Content-Type": "text/plain"})[0] == 415
    assert (server.folder / "x.owl").read_bytes() == before


def test_a_query_that_does_not_end_is_stopped():
    with pytest.raises(onsi.OnsiError, match="was stopped"):
        in_own_process(partial(time.sleep, 600), "The query", 0.2)


def test_an_ontology_alone_can_be_queried_and_ctrl_c_leaves_nothing(serve):
    server = serve("x.owl")
    assert "Nurses" in ask(server, "sparql?" + urlencode({"query": FEATURES}))[1]
    assert server.stop(signal.SIGINT) == 0
    assert list((server.folder / "tmp").iterdir()) == []


def test_bad_arguments_get_one_sentence(cli, folder, server, monkeypatch):
    monkeypatch.chdir(folder)
    for arguments, reason in [
        (["missing.owl"], "Cannot read missing.owl"),
        (["missing.csv"], "no file missing.csv"),
        (["x.owl", "-"], "name a file"),
        (["x.owl", "reviews.csv", "--text", "absent"], "absent"),
        (["--port", urlsplit(server.address).port], "choose another --port"),
        (["--port", 70_000], "no port 70000"),
    ]:
        result = cli("serve", "--no-browser", *arguments)
        assert result.code == 1 and reason in result.err and not result.out
