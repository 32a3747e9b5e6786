import csv

import pytest

import onsi
from onsi.ontology.model import Feature, Ontology, Opinion, Point, Term
from onsi.ontology.storage import save_built

REVIEWS = [
    ("The nurses were lovely but the food was cold.", "North", 3, "2024-01-05"),
    ("The receptionist was rude.", "North", 1, "2024-01-06"),
    ("", "North", 4, "2024-01-07"),
    ("The price was awful, a real ripoff.", "South", 1, "2024-02-01"),
    ("The doctor was awful. The meal was lovely.", "South", 2, "2024-02-02"),
    ("Our receptionist was lovely.", "South", 5, "2024-02-03"),
    ("The ward was good.", "North", 4, "2024-02-04"),
    ("The ward was good.", "North", 4, "2024-02-04"),
    ('A "ripoff" \\ indeed.\nThe car park was full and the café \x07 shut.', "South", 2, "2024-02-05"),
    ("The room was fine and the service was good.", "South", 3, "2024-02-06"),
]


def hospital() -> Ontology:
    def terms(**weights):
        return [Term(label.replace("_", " "), weight, 0.00001, 0.5) for label, weight in weights.items()]

    return Ontology(
        features=[
            Feature("Cost", terms(price=1.4, bill=1.1, rent=0.6, room=0.4, ward=-0.3), "price"),
            Feature("Food", terms(food=2.0, meal=1.2, cup_of_tea=1.0), "food"),
            Feature("Service", terms(service=1.5, receptionist=1.2), "service"),
            Feature("Staff", terms(nurse=1.8, doctor=1.6), "nurse"),
            Feature("Wards", terms(ward=1.5, room=1.1), "ward"),
        ],
        opinions=[Opinion(*pair) for pair in {"lovely": 2, "good": 1, "cold": -1, "rude": -2, "awful": -2.5}.items()],
        settings={"seed": 0, "method": "cfslda"},
    )


@pytest.fixture(scope="session")
def make_model():
    return hospital


@pytest.fixture
def owl(tmp_path):
    save_built(hospital(), tmp_path / "x.owl")
    return tmp_path / "x.owl"


@pytest.fixture
def with_points(tmp_path):
    model = hospital()
    model.points = [
        Point("The food was cold", [Term("food", 0.5), Term("cold", 0.5)], parent="Food"),
        Point("Prices are too high", [Term("price", 0.5), Term("awful", 0.5)], parent="Cost"),
        Point("It is a ripoff", [Term("ripoff")], parent="Cost"),
    ]
    save_built(model, tmp_path / "points.owl")
    return tmp_path / "points.owl"


@pytest.fixture
def reviews(tmp_path):
    with (tmp_path / "reviews.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("review", "hospital", "rating", "date"), *REVIEWS])
    return tmp_path / "reviews.csv"


@pytest.fixture(scope="session")
def tags():
    return lambda ontology, text: sorted(set(onsi.tag(ontology, [text])["feature"]))


@pytest.fixture(scope="session")
def weights():
    return lambda ontology: {f.label: {t.label: t.weight for t in f.terms} for f in ontology.features}


@pytest.fixture
def refused(cli):
    """Run a command that must fail with one plain sentence, and return that."""

    def run(*arguments):
        result = cli(*arguments)
        assert (result.code, result.out) == (1, "")
        assert "Traceback" not in result.err
        return result.err.splitlines()[-1]

    return run


@pytest.fixture
def add_turtle(tmp_path):
    """A copy of an ontology as Turtle, written by rdflib, with more statements."""
    import rdflib

    from onsi.ontology.owl.vocabulary import prefixes

    def add(path, statements):
        prologue = "".join(f"@prefix {p}: <{iri}> .\n" for p, iri in prefixes(Ontology().base_iri).items())
        copy = tmp_path / "edited.owl"
        copy.write_text(prologue + rdflib.Graph().parse(path, format="xml").serialize(format="nt") + statements)
        return copy

    return add


@pytest.fixture
def server():
    """A web server on loopback that only counts its visitors."""
    import socketserver
    import threading

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.server.visits += 1

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as listening:
        listening.visits, listening.url = 0, f"http://127.0.0.1:{listening.server_address[1]}/x"
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        yield listening
        listening.shutdown()
