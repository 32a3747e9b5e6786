"""The report: one HTML file with everything that the analyses found."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Unpack

from onsi.analysis.drivers import Drivers, find_drivers
from onsi.analysis.ranking.providers import NothingToRankError, rank_providers
from onsi.analysis.ranking.rule import MIN_REVIEWS, Rule
from onsi.analysis.ranking.weights import DEFAULT_WEIGHTS, Weighting
from onsi.analysis.sums.adding import add_up
from onsi.analysis.trends import find_trends
from onsi.analysis.verdicts import shortened
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, atomic_write, check_output
from onsi.ontology.model import Ontology
from onsi.ontology.storage import as_ontology
from onsi.report.context import MOST_FEATURES_DRAWN, SMALLEST_CELL, Context, View
from onsi.report.features import MOST_FEATURES_LISTED, drivers_view, features_view, findings_view
from onsi.report.opinions import Opinions, mentions_of, opinions_of
from onsi.report.periods import trends_view
from onsi.report.providers import providers_view
from onsi.report.quotes import QuoteBook
from onsi.report.rendering import render
from onsi.reviews.options import ReadOptions, Source
from onsi.tagging.batches import TaggedBatch
from onsi.tagging.summary import Summary
from onsi.tagging.tagging import open_tagging
from onsi.text.masking import may_name_someone

log = logging.getLogger(__name__)

TITLE = "What the reviews say"


def write_report(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    output: PathLike | None = None,
    title: str = TITLE,
    quotes: bool = True,
    method: str = "vikor",
    weights: Weighting = DEFAULT_WEIGHTS,
    v: float = 0.5,
    min_reviews: int = MIN_REVIEWS,
    **options: Unpack[ReadOptions],
) -> Path:
    """Write the report, by default to `<the reviews' name>-report.html`, and return its path."""
    rule = Rule(method, weights, v, min_reviews)
    if output is not None:
        check_output(output)
        if Path(output).suffix.lower() not in (".html", ".htm"):
            raise OnsiError(f"The report is a web page, and {output} is not named like one; end the name in .html.")
    model = as_ontology(ontology)
    tagged = open_tagging(model, source, dates=True, quotes=quotes, **options)
    path = Path(f"{tagged.name}-report.html" if output is None else output)
    check_output(path, [*tagged.paths, *model.paths])
    batches: list[TaggedBatch] = []
    sums = add_up(tagged, see=batches.append)
    opinions = opinions_of(model, batches)
    context = Context(model, sums, opinions, QuoteBook(model, opinions, mentions_of(batches)) if quotes else None)
    drivers = find_drivers(sums)
    drivers.table = drivers.table.dropna(subset="priority")
    view: View = {
        "title": shortened(title, 200),
        "facts": _facts(opinions),
        "has_quotes": quotes,
        "findings": findings_view(context, drivers),
        "features": features_view(context),
        "providers": _providers(context, rule),
        "trends": trends_view(context, find_trends(sums)) if opinions.has("date") else None,
        "drivers": drivers_view(context, drivers),
    }
    view["method"] = _method(tagged.summary, options) | {"left_out": _left_out(view, context, drivers, rule)}
    with atomic_write(path) as scratch:
        scratch.write_bytes(render(view, context.book))
    log.info("Wrote %s.", path)
    return path


def _providers(context: Context, rule: Rule) -> View | None:
    if not context.opinions.has("provider"):
        return None
    try:
        return providers_view(context, rank_providers(context.sums, rule), rule)
    except NothingToRankError:
        return None


def _facts(opinions: Opinions) -> list[str]:
    reviews = opinions.reviews
    facts = [f"{len(reviews):,} review{'s' * (len(reviews) > 1)}"]
    if opinions.has("provider"):
        providers = reviews["provider"].dropna().unique()
        facts.append(shortened(providers[0]) if len(providers) == 1 else f"{len(providers):,} providers")
    if opinions.has("date"):
        facts.append(" to ".join(reviews["date"].agg(["min", "max"]).dt.strftime("%B %Y").unique()))
    if (rated := reviews.get("rating")) is not None and rated.count() >= SMALLEST_CELL:
        facts.append(f"average rating {rated.mean():.1f}")
    return facts


def _method(summary: Summary, options: ReadOptions) -> View:
    where = options.get("where") or []
    if isinstance(where, Mapping):
        where = [f"{column}={value}" for column, value in where.items()]
    skipped = {
        "empty": summary.empty,
        "without an answer": summary.non_answer,
        "not in English": summary.not_english,
        "malformed": summary.malformed,
        "repeated": summary.repeated,
    }
    unknown = [(word, times) for word, times in summary.unknown_terms if times >= SMALLEST_CELL]
    return {
        "where": [where] if isinstance(where, str) else where,
        "rows": summary.read,
        "skipped": {reason: rows for reason, rows in skipped.items() if rows},
        "reviews": summary.tagged + summary.untagged,
        "untagged": summary.untagged,
        "unknown": [(word, times) for word, times in unknown if not may_name_someone(word)],
    }


def _left_out(view: View, context: Context, drivers: Drivers, rule: Rule) -> list[str]:
    opinions, notes = context.opinions, []
    if rare := len(context.ontology.features) - len(context.features):
        notes.append(f"Features that fewer than {SMALLEST_CELL} reviews mention ({rare:,}).")
    for most, place in ((MOST_FEATURES_DRAWN, "charts and provider tables"), (MOST_FEATURES_LISTED, "lists")):
        if len(context.features) > most:
            notes.append(f"From the {place}, all but the first {most} features.")
    if not view["providers"]:
        too_few = f"fewer than two have {rule.min_reviews} reviews with opinions to compare"
        notes.append(f"Providers, since {too_few if opinions.has('provider') else 'the reviews name none'}.")
    if not view["trends"]:
        too_few = "too few periods have enough reviews"
        notes.append(f"Trends, since {too_few if opinions.has('date') else 'the reviews have no dates'}.")
    if not view["drivers"]:
        notes.append(f"Drivers of the rating, since {drivers.no_model or 'too few reviews complain'}.")
    return notes
