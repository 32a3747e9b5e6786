"""The ontology as a spring view: features, their strongest terms, and the terms that they share."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, atomic_write, check_output, figure_format
from onsi.ontology.model import Feature, Ontology
from onsi.ontology.storage import as_ontology
from onsi.report import drawing
from onsi.report.layout import spring_layout

MAX_FEATURES = 100
_TERMS_IN_ALL, _TERMS_EACH, _SHARED_TERMS = 110, 12, 10
_MARGIN = 12
# Font size and weight, then the colours of the text, the box and its edge.
_LOOKS = {
    "feature": (13, "bold", "white", drawing.NAVY, drawing.NAVY),
    "shared": (11.5, "normal", drawing.ORANGE, drawing.PALE_ORANGE, drawing.ORANGE),
    "term": (11.5, "normal", drawing.INK, "white", "none"),
}


@dataclass
class _Node:
    label: str
    kind: str
    links: list[int] = field(default_factory=list)


def plot(ontology: Ontology | PathLike, output: PathLike) -> None:
    """Draw the spring view into an .svg or .png file."""
    image_format = figure_format(output)
    check_output(output, [] if isinstance(ontology, Ontology) else [ontology])
    features = as_ontology(ontology).features
    if not 0 < len(features) <= MAX_FEATURES:
        raise OnsiError(
            f"A spring view takes 1 to {MAX_FEATURES} features, not {len(features)}; use `onsi show` alone."
        )
    with drawing.house_style(), atomic_write(output) as scratch:
        figure = _draw(_nodes(features))
        if image_format == "svg":
            scratch.write_bytes(drawing.svg_bytes(figure))
        else:
            figure.savefig(scratch, format="png", dpi=144)


def spring_view(features: list[Feature]) -> Markup:
    """SVG for the report. Each label and line says which nodes it belongs to, for the page's script."""
    nodes = _nodes(features)
    parts = {}
    for number, node in enumerate(nodes):
        parts[f"node{number}"] = {"data-node": str(number), "class": node.kind}
        if node.kind != "term":
            parts[f"node{number}"] |= {"tabindex": "0", "role": "button", "aria-pressed": "false"}
        parts |= {f"edge{number}-{link}": {"data-ends": f"{number} {link}"} for link in node.links}
    with drawing.house_style():
        return drawing.inline_svg(_draw(nodes), "The features and their strongest terms", parts)


def strongest_terms(feature: Feature) -> list[str]:
    """Common and telling ones first. A term that someone typed in has no LDA score, and counts as common."""
    terms = sorted(feature.terms, key=lambda term: -term.weight * (0.05 if term.lda_score is None else term.lda_score))
    return [term.label for term in terms if term.weight > 0]


def _nodes(features: list[Feature]) -> list[_Node]:
    """The features come first. A term links to every feature that has it, best placed first."""
    numbers = {feature.label: number for number, feature in enumerate(features)}
    nodes = [_Node(f.label, "feature", [numbers[f.parent]] if f.parent in numbers else []) for f in features]
    places: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for number, feature in enumerate(features):
        for place, term in enumerate(strongest_terms(feature)):
            places[term].append((place, number))
    each = min(max(_TERMS_IN_ALL // len(features), 2), _TERMS_EACH)
    shared = sorted((term for term in places if len(places[term]) > 1), key=lambda term: sorted(places[term])[1])
    for term, found in places.items():
        if min(found)[0] < each or term in shared[: min(_SHARED_TERMS, 2 * len(features))]:
            nodes.append(_Node(term, "shared" if len(found) > 1 else "term", [link for _, link in sorted(found)[:6]]))
    return nodes


def _draw(nodes: list[_Node]) -> Figure:
    labels = [drawing.label(node.label, 28) for node in nodes]
    sizes = np.array([_size(text, node.kind) for text, node in zip(labels, nodes, strict=True)])
    edges = np.array([(number, link) for number, node in enumerate(nodes) for link in node.links], int).reshape(-1, 2)
    stiffness = np.array([0.3 if nodes[number].kind == "term" else 0.03 for number in edges[:, 0]])
    homes = np.array([number if node.kind == "feature" else node.links[0] for number, node in enumerate(nodes)])
    places = spring_layout(sizes, edges, stiffness, homes)
    places += _MARGIN - (places - sizes / 2).min(axis=0)
    figure, axes = drawing.canvas(*(places + sizes / 2).max(axis=0) + _MARGIN)
    for number, link in edges:
        colour = "#e9b48a" if nodes[number].kind == "shared" else "#b4bdc9"
        axes.plot(*places[[number, link]].T, color=colour, linewidth=0.9, gid=f"edge{number}-{link}")
    for number, (node, text, (x, y)) in enumerate(zip(nodes, labels, places, strict=True)):
        size, weight, colour, fill, edge = _LOOKS[node.kind]
        box = {"boxstyle": f"round,pad={0.1 if node.kind == 'term' else 0.35}", "fc": fill, "ec": edge, "lw": 0.7}
        axes.text(x, y, text, size=size, weight=weight, color=colour, ha="center", va="center", bbox=box).set_gid(
            f"node{number}"
        )
    return figure


def _size(text: str, kind: str) -> tuple[float, float]:
    size, weight, *_ = _LOOKS[kind]
    width = text_to_path.get_text_width_height_descent(text, FontProperties(size=size, weight=weight), ismath=False)[0]
    padding = 6 if kind == "term" else 14
    return width + padding, size + padding
