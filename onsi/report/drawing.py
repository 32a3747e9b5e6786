"""What the figures share: colours, matplotlib's settings, and SVG that can stand inside a page."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from xml.etree import ElementTree

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from onsi.analysis.verdicts import shortened

# Blue against orange stays apart under every common kind of colour blindness.
INK, GREY, RULE, NAVY, BLUE, ORANGE = "#1b2430", "#566070", "#d5dae1", "#16324f", "#2166ac", "#b8480f"
PALE_BLUE, PALE_ORANGE = "#e8f0f9", "#fdeee0"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "onsi",
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    # A name with two dollar signs is no formula.
    "text.parse_math": False,
    "text.color": INK,
}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # SVG text is set by the reader's browser, in whichever font has the character.
        warnings.filterwarnings("ignore", "(Glyph .* missing|Matplotlib currently does not support)")
        yield


def canvas(width: float, height: float) -> tuple[Figure, Axes]:
    """A blank figure measured in points, with y running down."""
    figure = Figure((width / 72, height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


def label(text: str, width: int) -> str:
    """XML cannot hold the last two code points of the basic plane."""
    return re.sub("[\ufffe\uffff]", " ", shortened(text, width))


def svg_bytes(figure: Figure) -> bytes:
    drawn = io.BytesIO()
    figure.savefig(drawn, format="svg", metadata=_NO_METADATA)
    return drawn.getvalue()


def inline_svg(figure: Figure, description: str, parts: Mapping[str, dict[str, str]] | None = None) -> Markup:
    """`parts` gives more attributes to the artists with these gids."""
    root = ElementTree.fromstring(svg_bytes(figure))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: " ".join(value.split()) for name, value in element.items()}
        element.tail = None
        if element.tag == "g":
            # Every figure numbers its groups alike, and a page must not repeat an id.
            element.attrib |= (parts or {}).get(element.attrib.pop("id", ""), {})
    width = float(root.attrib["width"].removesuffix("pt"))
    root.attrib = {"viewBox": root.attrib["viewBox"], "style": f"--width:{width:.0f}px"}
    root.attrib |= {"role": "group" if parts else "img", "aria-label": description}
    return Markup(ElementTree.tostring(root, encoding="unicode"))
