import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import onsi
from onsi.ontology.model import Feature, Ontology, Point, Term


class StandIn(ThreadingHTTPServer):
    """A chat API on loopback. It replies `to_item` of each item, unless `to_request` gives (status, body, headers)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.requests, self.keys = f"http://127.0.0.1:{self.server_port}/v1", [], []
        self.to_item, self.to_request = lambda item: [], lambda request: None

    def model(self, **options):
        return onsi.LanguageModel("small", self.url, **options)

    @property
    def options(self):
        return "--llm", "small", "--llm-url", self.url

    @property
    def items(self):
        return [item for request in self.requests for item in items_in(request)]

    @staticmethod
    def completion(content, finish_reason="stop"):
        return 200, {"choices": [{"finish_reason": finish_reason, "message": {"content": content}}]}, {}


def items_in(request):
    return re.split(r"(?:^|\n\n)\w+ \d+\n", request["messages"][-1]["content"])[1:]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.append(self.headers["Authorization"])
        status, body, headers = server.to_request(request) or server.completion(
            json.dumps(dict(enumerate(map(server.to_item, items_in(request)), 1)))
        )
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("onsi.llm.cache.user_cache_path", lambda name: tmp_path / "cache")
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "cache"


@pytest.fixture
def service():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def ontology():
    features = [
        Feature("Food", [Term("food"), Term("plate", 0.5)]),
        Feature("Staff", [Term("staff")]),
        Feature("Nurses", [Term("nurse")], parent="Staff"),
        Feature("Waiting", [Term("wait")]),
    ]
    return Ontology(features, points=[Point("The wait was too long", [Term("ages")], parent="Waiting")])


@pytest.fixture
def files(tmp_path, ontology):
    """An ontology's file, and one of 100 reviews."""
    onsi.save(ontology, tmp_path / "x.owl")
    rows = [f"The {('food', 'soup')[row % 2]} was cold on day {row},{'AB'[row // 50]}" for row in range(100)]
    (tmp_path / "reviews.csv").write_text("\n".join(["review,provider", *rows]))
    return tmp_path / "x.owl", tmp_path / "reviews.csv"
