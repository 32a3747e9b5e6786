"""Fill the templates, with escaping on, into one page that needs no other file."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from onsi.analysis.verdicts import shortened
from onsi.report.context import MOST_FEATURES_DRAWN, SMALLEST_CELL, View
from onsi.report.quotes import QuoteBook

MAX_BYTES = 7_500_000
_TEMPLATES = Path(__file__).parent / "templates"


def render(view: View, book: QuoteBook | None) -> bytes:
    """The quotes get whatever room the rest of the page leaves."""
    templates = _environment()
    style, script = (Markup((_TEMPLATES / name).read_text(encoding="utf-8")) for name in ("report.css", "report.js"))
    body = Markup(templates.get_template("body.html").render(view))
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = {"title": view["title"], "style": style, "script": script, "script_hash": script_hash, "body": body}
    frame = templates.get_template("page.html")
    room = MAX_BYTES - len(frame.render(page, data={}).encode())
    return frame.render(page, data=book.within(room) if book else {}).encode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals |= {"smallest_cell": SMALLEST_CELL, "most_features_drawn": MOST_FEATURES_DRAWN}
    environment.filters |= {
        "name": shortened,
        "count": "{:,}".format,
        "cell": lambda count: f"{count:,}" if count >= SMALLEST_CELL or not count else f"<{SMALLEST_CELL}",
        "percent": lambda share: "<1%" if 0 < share < 0.005 else f"{share:.0%}",
        "signed": lambda number: f"{number:+.2f}".replace("-", "−") if abs(number) >= 0.005 else "0.00",
        "decimal": lambda number, digits=2: f"{number:z.{digits}f}".replace("-", "−"),
        "along": lambda value, least, most: f"{100 * (value - least) / ((most - least) or 1):.1f}%",
    }
    return environment
