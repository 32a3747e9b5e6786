"""How time and memory grow with the number of reviews, for tag, rank, build and filter."""

import argparse
import csv
import tempfile
from pathlib import Path
from statistics import mean

from measuring import ONSI, make_corpus, print_heading, print_line, run


def print_run(command, size, done, note=""):
    rate = f"{size / done.seconds:,.0f}"
    print_line(command, f"{size:,}", f"{done.seconds:,.1f}", rate, f"{done.megabytes:,.0f}", note)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def labelled_f1(reviews, labelled, folder):
    """Mean F1 on the labelled rows, of an ontology that was built on `reviews` from the labels' names."""
    names = sorted({name for row in rows_of(labelled) for name in row["features"].split("|") if name})
    run(ONSI, "build", reviews, "--features", "; ".join(names), "-o", folder / "named.owl")
    run(ONSI, "compare", labelled, "--ontology", folder / "named.owl", "-o", folder / "scores.csv")
    return 100 * mean(float(row["f1"]) for row in rows_of(folder / "scores.csv"))


def measure(arguments, folder):
    model, corpus, size = folder / "model.owl", folder / "reviews.parquet", arguments.size
    print_heading("command", "reviews", "seconds", "reviews a second", "peak MB", "note")
    for count in (size // 10, size):
        done = run(ONSI, "build", make_corpus(arguments.reviews, count, corpus), "-o", model)
        note = f"named F1 {labelled_f1(corpus, arguments.labelled, folder):.1f}" if arguments.labelled else ""
        print_run("build", count, done, note)
    for count in (size, 10 * size, 50 * size):
        tagged = run(ONSI, "tag", model, make_corpus(arguments.reviews, count, corpus), "-o", folder / "tags.parquet")
        print_run("tag", count, tagged)
        if count <= 10 * size:
            ranked = run(ONSI, "rank", model, corpus, "-o", folder / "ranks.csv")
            print_run("rank", count, ranked, f"{ranked.seconds / tagged.seconds:.1f}× the time of tag")
    make_corpus(arguments.short, 25 * size, corpus)
    print_run("filter", 25 * size, run(ONSI, "filter", corpus, "-o", folder / "found.parquet"), "short reviews")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=Path, required=True, help='a Parquet file with "text" and "provider"')
    parser.add_argument(
        "--short", type=Path, required=True, help='a Parquet file whose "text" is as short as in app stores'
    )
    parser.add_argument("--labelled", type=Path, help='a CSV file with "features", on the subject of --reviews')
    parser.add_argument("--size", type=int, default=40_000, help="tag goes up to 50 times this, and filter to 25 times")
    with tempfile.TemporaryDirectory() as scratch:
        measure(parser.parse_args(), Path(scratch))
