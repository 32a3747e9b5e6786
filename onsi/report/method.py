"""The report's heading, and its last section: how the figures were made, and what is left out."""

from collections.abc import Mapping

from onsi.analysis.counts import UNCHECKED
from onsi.analysis.ranking.weights import SCHEMES
from onsi.analysis.verdicts import compromise_verdict, drivers_verdict, ranking_verdict, shortened
from onsi.report.context import MOST_FEATURES_DRAWN, SMALLEST_CELL, Context
from onsi.reviews.options import ReadOptions
from onsi.text.masking import may_name_someone


def facts(context: Context) -> list[str]:
    sums, reviews = context.sums, context.counts.reviews
    found = [f"{reviews:,} review{'s' * (reviews > 1)}"]
    if providers := sums.providers:
        found.append(shortened(providers[0]) if len(providers) == 1 else f"{len(providers):,} providers")
    if sums.has("date"):
        found.append(" to ".join(sums.reviews["date"].agg(["min", "max"]).dt.strftime("%B %Y").unique()))
    if (rated := sums.groups["rated"].sum()) >= SMALLEST_CELL:
        found.append(f"average rating {sums.groups['stars'].sum() / rated:.1f}")
    return found


def notes(context: Context, options: ReadOptions) -> dict[str, str]:
    """Each topic and its paragraph."""
    topics = {
        "Rows": _rows(context, options),
        "Unknown terms": _unknown(context),
        "Counts": _counts(context),
        "Findings": _findings(context),
        "Ranking": _ranking(context),
        "Changes": _changes(context),
        "Rating": _rating(context),
        "Privacy": _privacy(context),
        "Left out": _left_out(context),
    }
    return {topic: " ".join(sentences) for topic, sentences in topics.items() if sentences}


def _rows(context: Context, options: ReadOptions) -> list[str]:
    summary, where = context.sums.summary, options.get("where") or []
    if isinstance(where, Mapping):
        where = [f"{column}={value}" for column, value in where.items()]
    picked = ", ".join(map(shortened, [where] if isinstance(where, str) else where))
    skipped = {
        "empty": summary.empty,
        "without an answer": summary.non_answer,
        "not in English": summary.not_english,
        "malformed": summary.malformed,
        "repeated": summary.repeated,
    }
    reasons = ", ".join(f"{rows:,} {reason}" for reason, rows in skipped.items() if rows)
    return [f"Only rows with {picked} were picked."] * bool(picked) + [
        f"{summary.read:,} were read and "
        + (f"{sum(skipped.values()):,} skipped: {reasons}." if reasons else "none skipped."),
        f"Of the {context.counts.reviews:,} reviews, {summary.untagged:,} mention no feature.",
    ]


def _unknown(context: Context) -> list[str]:
    """A word is tried with a capital, as it would be in a name."""
    words = [
        f"{shortened(word, 30)} ({times:,})"
        for word, times in context.sums.summary.unknown_terms
        if times >= SMALLEST_CELL and not may_name_someone(word.capitalize())
    ]
    return [f"The commonest words that no feature covers: {', '.join(words)}."] if words else []


def _counts(context: Context) -> list[str]:
    table = context.counts.overall
    sentences = [
        "OnSI finds features and points by their words, and reads each opinion with a small neural network.",
        "A review counts once for each, and may both praise a feature and complain about it.",
        "Sentiment runs from −1 to +1.",
        "An unchecked count is what the program found: it misses some reviews and misreads others, so the true number "
        "can be half or double. Intervals are 95% intervals, and do not allow for who chooses to write a review.",
    ]
    if (table["check"] != UNCHECKED).any():
        sentences.append("A checked count is corrected by yes/no answers about reviews that were drawn by chance.")
    if table["by_model"].any():
        sentences.append("A language model judged some of the mentions.")
    if context.counts.no_point and context.sums.ontology.points:
        sentences.append(
            f"{context.counts.no_point:,} reviews have a complaint or request that fits none of the points."
        )
    return sentences


def _findings(context: Context) -> list[str]:
    order = "how many complain" + ", times how far their ratings fall" * (not context.drivers.no_model)
    sentences = [f"Things to fix are ordered by {order}, with at most two points of one feature."]
    if len(context.sums.providers) > 1:
        sentences.append("The worst provider is the one whose share is most surely high, by Wilson's interval.")
    if context.counts.by:
        sentences.append("Each group is held against all others by Fisher's test, allowing for the number of tests.")
    return sentences


def _ranking(context: Context) -> list[str]:
    if (ranking := context.ranking) is None:
        return []
    weights = SCHEMES.get(context.rule.weights, "") if isinstance(context.rule.weights, str) else ""
    return [
        "A score is a provider's sentiment on a feature, pulled toward its overall level where reviews are few.",
        f"The scores are ranked by {context.rule.method.upper()}, with {weights or 'weights that the author chose'}.",
        "The likely rank is where a provider falls in 95% of resamples.",
        *ranking_verdict(ranking)[1:],
        *compromise_verdict(ranking),
    ]


def _changes(context: Context) -> list[str]:
    return [
        "Each stretch of time is held against the rest, within each provider and question, allowing for the number of "
        "tests. A change is new if it holds in one of the last two periods."
    ] * (context.trends is not None)


def _rating(context: Context) -> list[str]:
    model = "The drops in rating come from a ridge regression on the opinions: they are associations, not causes."
    return [] if context.drivers.no_model else [model, *drivers_verdict(context.drivers)]


def _privacy(context: Context) -> list[str]:
    quotes = (
        "Quotes are chosen for being clear and typical, and for naming nobody. Names, e-mail addresses and phone "
        "numbers are masked in those that remain, though a story can still give someone away."
    )
    return [
        f"Figures on fewer than {SMALLEST_CELL} reviews are held back.",
        quotes if context.book else "Quotes are left out.",
    ]


def _left_out(context: Context) -> list[str]:
    sums, sentences = context.sums, []
    if rare := len(sums.concepts.all) - len(context.lines):
        sentences.append(f"Features and points in fewer than {SMALLEST_CELL} reviews ({rare:,}).")
    if sum(not line["depth"] for line in context.lines) > MOST_FEATURES_DRAWN:
        sentences.append(f"From the charts and comparisons, all but the {MOST_FEATURES_DRAWN} commonest features.")
    if context.ranking is None:
        too_few = f"fewer than two have {context.rule.min_reviews} reviews with opinions to compare"
        sentences.append(f"A ranking of providers, since {too_few if sums.providers else 'the reviews name none'}.")
    if context.trends is None:
        sentences.append("Trends, since the reviews have no dates.")
    if context.drivers.no_model:
        sentences.append(f"What moves the rating, since {context.drivers.no_model}.")
    return sentences
