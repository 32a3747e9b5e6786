"""Fill the templates, with escaping on, into one page that needs no other file."""

import base64
import hashlib

from markupsafe import Markup

from onsi.report import charts
from onsi.report.context import MOST_FEATURES_DRAWN, View
from onsi.report.quotes import QuoteBook
from onsi.report.templating import TEMPLATES, template

MAX_BYTES = 7_500_000


def render(view: View, book: QuoteBook | None) -> bytes:
    """The quotes get whatever room the rest of the page leaves."""
    base, style, script = ((TEMPLATES / n).read_text(encoding="utf-8") for n in ("base.css", "report.css", "report.js"))
    limits = {"most_features": MOST_FEATURES_DRAWN, "chart_width": charts.WIDTH, "chart_height": charts.HEIGHT}
    page = {
        "title": view["title"],
        "style": Markup(base + style),
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "body": Markup(template("body.html").render(view | limits)),
    }
    frame = template("page.html")
    room = MAX_BYTES - len(frame.render(page, data={}).encode())
    return frame.render(page, data=book.within(room) if book else {}).encode()
