"""The report: one HTML file, or one workbook, with everything that the analyses found."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from onsi.analysis.ranking.rule import MIN_REVIEWS, Rule
from onsi.analysis.ranking.weights import DEFAULT_WEIGHTS, Weighting
from onsi.analysis.verdicts import shortened
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, atomic_write, check_output
from onsi.ontology.model import Feature, Ontology
from onsi.output.writing import write_workbook
from onsi.report import method as about
from onsi.report.context import Context, View
from onsi.report.features import drivers_view, features_view
from onsi.report.findings import Findings
from onsi.report.groups import groups_view
from onsi.report.periods import Timeline
from onsi.report.providers import providers_view
from onsi.report.rendering import render
from onsi.report.spring import spring_view
from onsi.report.workbook import sheets
from onsi.reviews.options import ReadOptions, Source
from onsi.tagging.tagging import open_tagging

log = logging.getLogger(__name__)

TITLE = "What the reviews say"
_MOST_IN_SPRING_VIEW = 40


def write_report(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    output: PathLike | None = None,
    title: str = TITLE,
    quotes: bool = True,
    by: str | Sequence[str] | None = None,
    method: str = "vikor",
    weights: Weighting = DEFAULT_WEIGHTS,
    v: float | None = None,
    min_reviews: int = MIN_REVIEWS,
    **options: Unpack[ReadOptions],
) -> Path:
    """Write an .html page or an .xlsx workbook, by default `<the reviews' name>-report.html`, and return its path."""
    rule, title = Rule(method, weights, v, min_reviews), shortened(title, 200)
    if output is not None:
        check_output(output)
        if Path(output).suffix.lower() not in (".html", ".htm", ".xlsx"):
            raise OnsiError(f"Cannot tell what kind of report {output} should be; end the name in .html or .xlsx.")
    tagging = open_tagging(ontology, source, by=by, dates=True, quotes=quotes, **options)
    path = Path(f"{tagging.name}-report.html" if output is None else output)
    check_output(path, [*tagging.paths, *tagging.ontology.paths])
    context = Context.of(tagging, rule, quotes)
    timeline = Timeline(context, context.trends) if context.trends else None
    changes = timeline.changes if timeline else []
    findings, facts, notes = Findings(context, changes), about.facts(context), about.notes(context, options)
    if path.suffix.lower() == ".xlsx":
        write_workbook(sheets(context, findings, changes, {title: " · ".join(facts)} | notes), path)
    else:
        view = {"title": title, "facts": facts, "findings": findings, "notes": notes} | _sections(context, timeline)
        with atomic_write(path) as scratch:
            scratch.write_bytes(render(view, context.book))
    log.info("Wrote %s.", path)
    return path


def _sections(context: Context, timeline: Timeline | None) -> View:
    drawn = _commonest_features(context)
    return {
        "has_quotes": context.book is not None,
        "min_reviews": context.rule.min_reviews,
        "features": features_view(context),
        "groups": groups_view(context),
        "providers": providers_view(context),
        "trends": timeline.view() if timeline else None,
        "drivers": drivers_view(context),
        "weights": list(context.ranking.weights.sort_values(ascending=False).items()) if context.ranking else [],
        "spring": spring_view(drawn) if drawn else None,
    }


def _commonest_features(context: Context) -> list[Feature]:
    lines = sorted((line for line in context.lines if not line["opinion"]), key=lambda line: -line["reviews"])
    return [context.sums.concepts.all[line["place"]] for line in lines[:_MOST_IN_SPRING_VIEW]]
