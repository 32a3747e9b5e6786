"""Every command's seconds through the command line (the whole process) and the Python API (imports excluded)."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from measuring import ONSI, make_corpus, print_heading, print_line, run

import onsi

TEXT, WORDS = "The staff were kind but the room was cold.", "rude staff"


def jobs(reviews, labelled, folder):
    """Each command's arguments, and the same work as a call. The first makes the ontology for the others."""
    model, copy, table, index, page = (folder / name for name in ("a.owl", "b.owl", "t.csv", "i.nt", "r.html"))
    yield ["build", reviews, "-o", model], lambda: onsi.build(reviews, model)
    yield ["show", model], lambda: onsi.show(model)
    yield ["explain", model, TEXT], lambda: onsi.explain(model, TEXT)
    yield ["query", model, "features"], lambda: onsi.query(model, "features")
    yield ["check", model], lambda: onsi.check(model)
    yield ["tag", model, reviews, "-o", table], lambda: onsi.tag(model, reviews, output=table)
    yield ["search", model, reviews, WORDS], lambda: onsi.search(model, reviews, WORDS)
    yield ["index", model, reviews, "-o", index], lambda: onsi.write_index(model, reviews, index)
    yield ["count", model, reviews, "-o", table], lambda: onsi.count(model, reviews, output=table)
    yield ["rank", model, reviews, "--min-reviews", 1], lambda: onsi.rank(model, reviews, min_reviews=1)
    yield ["trends", model, reviews], lambda: onsi.trends(model, reviews)
    yield ["drivers", model, reviews], lambda: onsi.drivers(model, reviews)
    yield ["report", model, reviews, "-o", page], lambda: onsi.write_report(model, reviews, output=page)
    yield ["sample", model, reviews, "-o", table], lambda: onsi.sample(model, reviews, output=table)
    yield ["edit", copy, "add-feature", "Zoo", "zebra"], lambda: add_feature(copy)
    yield ["update", copy, reviews], lambda: onsi.update(copy, reviews)
    yield ["diff", model, copy, reviews], lambda: onsi.diff(model, copy, reviews)
    yield ["filter", reviews, "-o", table], lambda: onsi.filter_reviews(reviews, output=table)
    if labelled:
        yield ["compare", labelled], lambda: onsi.compare(labelled)


def add_feature(path):
    with onsi.edit(path) as editor:
        editor.add_feature("Zoo", "zebra")


def time_call(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def measure(reviews, labelled, folder, warm_up):
    """Seconds by command. With `warm_up`, each call is made once beforehand, to load its libraries."""

    def reset(command):
        for name in ("i.nt", "t.csv"):
            (folder / name).unlink(missing_ok=True)
        if command in ("edit", "update"):
            shutil.copy(folder / "a.owl", folder / "b.owl")

    seconds = {}
    for arguments, call in jobs(reviews, labelled, folder):
        reset(arguments[0])
        by_command = run(ONSI, *arguments).seconds
        for _ in range(1 + warm_up):
            reset(arguments[0])
            by_call = time_call(call)
        seconds[arguments[0]] = f"{by_command:.2f}", f"{by_call:.2f}"
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=Path, required=True, help="a Parquet file: text, provider, date, rating")
    parser.add_argument("--labelled", type=Path, help='a file with "features": `compare` is timed on it as it is')
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 5000, 50_000])
    arguments, timings = parser.parse_args(), []
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            corpus = make_corpus(arguments.reviews, size, Path(scratch, "reviews.parquet"))
            timings.append(measure(corpus, None if timings else arguments.labelled, Path(scratch), not timings))
    print_heading("command", *(f"{way}, {size:,}" for size in arguments.sizes for way in ("CLI", "API")))
    for command in timings[0]:
        name = f"compare ({arguments.labelled.name})" if command == "compare" else command
        print_line(name, *(cell for timing in timings for cell in timing.get(command, ("", ""))))
