from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import onsi
from onsi import OnsiError
from onsi.ontology.model import Feature, Ontology, Term
from onsi.report.layout import spring_layout


def drawn(ontology, path):
    """Each label's kind and place."""
    onsi.plot(ontology, path)
    nodes = ElementTree.parse(path).iterfind("{*}g")
    return {
        node.findtext("{*}text"): (node.get("class"), np.array(node.get("transform")[10:-1].split(), float))
        for node in nodes
    }


def test_it_shows_features_and_terms_as_text(tmp_path):
    model = Ontology([Feature("Cost", [Term("price"), Term("room")]), Feature("<b>$a$\uffff", [Term("room")])])
    kinds = {label: kind for label, (kind, _) in drawn(model, tmp_path / "view.svg").items()}
    assert kinds == {"Cost": "feature", "<b>$a$ ": "feature", "price": "term", "room": "shared"}
    onsi.plot(Ontology([Feature("$Alone_$")]), tmp_path / "view.PNG")
    assert (tmp_path / "view.PNG").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(OnsiError, match=r"\.svg or \.png"):
        onsi.plot(model, tmp_path / "view.gif")


def test_a_sub_feature_lies_nearest_its_own_feature(tmp_path):
    mains = [f"Main {number}" for number in range(6)]
    parts = {f"Part {number}": mains[number % 4] for number in range(12)}
    features = [
        Feature(label, [Term(f"{label.lower()} {word}") for word in "abc"], parent=parts.get(label))
        for label in [*parts, *mains]
    ]
    nodes = drawn(Ontology(features), tmp_path / "view.svg")
    for part, parent in parts.items():
        kind, place = nodes[part]
        assert kind == "sub-feature"
        assert min(mains, key=lambda main: np.linalg.norm(nodes[main][1] - place)) == parent


@settings(max_examples=10)
@given(st.lists(st.tuples(st.integers(20, 250), st.integers(0, 2)), min_size=3, max_size=40))
def test_labels_never_overlap(boxes):
    sizes = np.array([(width, 18.0) for width, _ in boxes])
    homes = np.array([0, 1, 2] + [home for _, home in boxes[3:]])
    edges = np.column_stack([np.arange(len(homes)), homes])[3:]
    places = spring_layout(sizes, edges, np.full(len(edges), 0.3), homes)
    overlaps = (np.abs(places[:, None] - places) < (sizes[:, None] + sizes) / 2).all(axis=2)
    assert overlaps.sum() == len(boxes)
