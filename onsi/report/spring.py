"""The ontology as a spring view: features, their sub-features, their strongest terms, and the terms that they share."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from onsi.analysis.verdicts import shortened
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, atomic_write, check_output, figure_format
from onsi.ontology.model import Feature, Ontology
from onsi.ontology.storage import as_ontology
from onsi.report.layout import spring_layout
from onsi.report.templating import template

MAX_FEATURES = 100
_TERMS_IN_ALL, _TERMS_EACH, _SHARED_TERMS, _LINKS_OF_TERM = 100, 12, 8, 4
_MARGIN, _GAP = 12, 3


class _Look(NamedTuple):
    """Of a box, and of the lines that lead from it."""

    size: float
    weight: str
    ink: str
    fill: str
    padding: int
    line: str
    thickness: float
    stiffness: float


_LOOKS = {
    "feature": _Look(15, "bold", "white", "#16324f", 12, "", 0, 0),
    "sub-feature": _Look(12.5, "bold", "#16324f", "#cfe1f3", 9, "#7fa6cf", 3.5, 0.45),
    "shared": _Look(11.5, "normal", "#b8480f", "#fdeee0", 6, "#e9b48a", 0.9, 0.02),
    "term": _Look(11.5, "normal", "#1b2430", "white", 2, "#b4bdc9", 0.9, 0.35),
}


@dataclass
class _Node:
    label: str
    kind: str
    links: list[int] = field(default_factory=list)
    x: float = 0
    y: float = 0

    @property
    def look(self) -> _Look:
        return _LOOKS[self.kind]

    @property
    def width(self) -> float:
        """Enough for DejaVu Sans, the widest of the usual fonts."""
        boldness = 1.12 if self.look.weight == "bold" else 1
        return sum(map(_ems, self.label)) * self.look.size * boldness + self.look.padding

    @property
    def height(self) -> float:
        return self.look.size + self.look.padding


def plot(ontology: Ontology | PathLike, output: PathLike) -> None:
    """Draw the spring view into an .svg or .png file."""
    image_format = figure_format(output)
    model = as_ontology(ontology)
    check_output(output, model.paths)
    if not 0 < len(model.features) <= MAX_FEATURES:
        raise OnsiError(
            f"A spring view takes 1 to {MAX_FEATURES} features, not {len(model.features)}; use `onsi show` alone."
        )
    with atomic_write(output) as scratch:
        if image_format == "svg":
            scratch.write_text(spring_view(model.features), encoding="utf-8")
        else:
            _write_png(*_placed(model.features), scratch)


def spring_view(features: list[Feature]) -> Markup:
    """SVG, in which each label and line says which nodes it belongs to, for the report's script."""
    nodes, width, height = _placed(features)
    return Markup(template("spring.svg").render(nodes=nodes, width=width, height=height))


def strongest_terms(feature: Feature) -> list[str]:
    """Common and telling ones first. A term that someone typed in has no LDA score, and counts as common."""
    terms = sorted(feature.terms, key=lambda term: -term.weight * (0.05 if term.lda_score is None else term.lda_score))
    return [term.label for term in terms if term.weight > 0]


def _placed(features: list[Feature]) -> tuple[list[_Node], float, float]:
    """The nodes, and the width and height of the picture."""
    nodes = _nodes(features)
    sizes = np.array([(node.width + _GAP, node.height + _GAP) for node in nodes])
    edges = np.array([(number, link) for number, node in enumerate(nodes) for link in node.links], int).reshape(-1, 2)
    stiffness = np.array([nodes[number].look.stiffness for number in edges[:, 0]])
    homes = np.array([(node.links or [number])[0] for number, node in enumerate(nodes)])
    places = spring_layout(sizes, edges, stiffness, homes)
    places += _MARGIN - (places - sizes / 2).min(axis=0)
    for node, (x, y) in zip(nodes, places.round(1).tolist(), strict=True):
        node.x, node.y = x, y
    width, height = ((places + sizes / 2).max(axis=0) + _MARGIN).round().tolist()
    return nodes, width, height


def _nodes(features: list[Feature]) -> list[_Node]:
    """The top features come first. A term links to every feature that has it, best placed first."""
    labels = {feature.label for feature in features}
    features = sorted(features, key=lambda feature: feature.parent in labels)
    numbers = {feature.label: number for number, feature in enumerate(features)}
    nodes = [
        _Node(_label(f.label), "sub-feature", [numbers[f.parent]])
        if f.parent in numbers
        else _Node(_label(f.label), "feature")
        for f in features
    ]
    places: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for number, feature in enumerate(features):
        for place, term in enumerate(strongest_terms(feature)):
            places[term].append((place, number))
    each = min(max(_TERMS_IN_ALL // len(features), 2), _TERMS_EACH)
    shared = sorted((term for term in places if len(places[term]) > 1), key=lambda term: sorted(places[term])[1])
    for term, found in places.items():
        if min(found)[0] < each or term in shared[: min(_SHARED_TERMS, 2 * len(features))]:
            links = [link for _, link in sorted(found)[:_LINKS_OF_TERM]]
            nodes.append(_Node(_label(term), "shared" if len(found) > 1 else "term", links))
    return nodes


def _label(text: str) -> str:
    """XML cannot hold the last two code points of the basic plane."""
    return shortened(text, 28).replace("\ufffe", " ").replace("\uffff", " ")


def _ems(character: str) -> float:
    if character in "mwMW@%…" or unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.36 if character in " fijlrtI.,'-" else 0.72 if character.isupper() else 0.62


def _write_png(nodes: list[_Node], width: float, height: float, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((width / 72, height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    for node in nodes:
        look = node.look
        for other in (nodes[link] for link in node.links):
            axes.plot([node.x, other.x], [node.y, other.y], color=look.line, linewidth=look.thickness)
        box = {"boxstyle": f"round,pad={look.padding / look.size / 2}", "fc": look.fill, "ec": "none"}
        font = {"size": look.size, "weight": look.weight}
        axes.text(
            node.x, node.y, node.label, font, color=look.ink, ha="center", va="center", bbox=box, parse_math=False
        )
    figure.savefig(path, format="png", dpi=144)
