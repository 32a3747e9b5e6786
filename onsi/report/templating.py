"""The templates, and how they write names and numbers."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from onsi.analysis.verdicts import shortened
from onsi.report.context import SMALLEST_CELL, percent

TEMPLATES = Path(__file__).parent / "templates"


def template(name: str) -> Template:
    return _environment().get_template(name)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals["smallest_cell"] = SMALLEST_CELL
    environment.filters |= {
        "name": shortened,
        "count": "{:,}".format,
        "cell": lambda count: f"{count:,}" if count >= SMALLEST_CELL or not count else f"<{SMALLEST_CELL}",
        "percent": percent,
        "signed": lambda number: f"{number:+.2f}".replace("-", "−") if abs(number) >= 0.005 else "0.00",
        "decimal": lambda number, digits=2: f"{number:z.{digits}f}".replace("-", "−"),
        "along": lambda value, least, most: f"{100 * (value - least) / ((most - least) or 1):.1f}%",
    }
    return environment
