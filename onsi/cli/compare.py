"""`onsi compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from onsi.cli.app import app
from onsi.cli.learn import Encoder, Seed
from onsi.cli.options import Output, ReviewFiles, reads_reviews
from onsi.cli.output import print_table
from onsi.core.wording import quoted
from onsi.reviews.options import ReadOptions

if TYPE_CHECKING:
    from onsi.compare.audit import Audit
    from onsi.compare.comparison import Comparison

_ONTOLOGY = "Score this ontology against all the labels, in place of the comparison."
_PLOT = "Draw precision, recall and F1 against the number of query documents, as .svg or .png."


@app.command()
@reads_reviews
def compare(
    files: ReviewFiles,
    options: ReadOptions,
    ontology: Annotated[Path | None, typer.Option(metavar="X.owl", help=_ONTOLOGY)] = None,
    output: Output = None,
    plot: Annotated[Path | None, typer.Option(metavar="F.svg", help=_PLOT)] = None,
    seed: Seed = 0,
    encoder: Encoder = None,
) -> None:
    """Set OnSI beside Naive Bayes, k-means, LDA and LSI, on reviews with a "features" column."""
    from onsi.compare import comparison as comparing

    result = comparing.compare(
        files, ontology=ontology, output=output, plot=plot, seed=seed, encoder=encoder, **options
    )
    if str(output) == "-":
        return
    if isinstance(result, comparing.Comparison):
        _print_comparison(result)
    else:
        _print_audit(result)


def _print_comparison(result: "Comparison") -> None:
    print_table(result.scores)
    print()
    print_table([(name, f"{size / 1000:,.0f} kB") for name, size in result.sizes.items()], title="Size")
    print()
    print_table([(line,) for line in result.rival_wins or ["Nowhere."]], title="Where the rivals win")


def _print_audit(result: "Audit") -> None:
    scores = result.scores
    mean = ("(mean)", None, None, *scores.iloc[:, 3:].mean().tolist())
    print_table([*scores.itertuples(index=False), mean], list(scores.columns))
    if len(result.mistakes):
        print()
        shortened = result.mistakes["example"].map(lambda text: quoted(text, 80))
        print_table(result.mistakes.assign(example=shortened), title="Typical mistakes")
