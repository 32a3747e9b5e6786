"""The files to take away."""

import io
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from flask import Blueprint, Response, abort, send_file

import onsi
from onsi.core.files import scratch_folder
from onsi.core.wording import printable
from onsi.web.pages.actions import after_action
from onsi.web.pages.state import desk, page

routes = Blueprint("downloads", __name__)


class Download(NamedTuple):
    title: str
    description: str
    write: Callable[..., object]


_DOWNLOADS = {
    "report.html": Download(
        "Report", "The findings as one page that works offline, with names masked.", onsi.write_report
    ),
    "report.xlsx": Download("Workbook", "The report's tables, a sheet for each.", onsi.write_report),
    "rows.csv": Download(
        "Tagged rows", "Your own rows, unmasked, with a column for each feature.", partial(onsi.tag, wide=True)
    ),
    "mentions.csv": Download("Mentions", "A line for each mention, with its opinion and its unmasked quote.", onsi.tag),
}


@routes.get("/downloads")
def listing() -> str:
    with after_action() as bench:
        return page("downloads.html", bench, downloads=_DOWNLOADS)


@routes.get("/download-ontology")
def ontology() -> Response:
    desk().flush()
    with after_action() as bench:
        return _attached(bench.file.data, bench.path.name)


@routes.get("/download-<name>")
def download(name: str) -> Response:
    chosen = _DOWNLOADS.get(name) or abort(404)
    with after_action() as bench:
        model, reviews = bench.ontology, bench.reviews
    with scratch_folder(desk().scratch) as folder:
        chosen.write(model, reviews.source, output=folder / name, **reviews.options)
        return _attached((folder / name).read_bytes(), f"{reviews.name}-{name}")


def _attached(data: bytes, name: str) -> Response:
    return send_file(io.BytesIO(data), as_attachment=True, download_name=printable(name))
