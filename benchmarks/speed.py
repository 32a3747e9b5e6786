"""OnSI's speed, memory and installed size beside its peers', as ratios from one run."""

import argparse
import sys
import tempfile
from pathlib import Path

from measuring import HERE, ONSI, median_run, print_heading, print_line, run


def print_ratio(work, peer, ours, theirs, unit="s"):
    digits = 2 if unit == "s" else 0
    print_line(work, peer, f"{ours:,.{digits}f} {unit}", f"{theirs:,.{digits}f} {unit}", f"{theirs / ours:,.1f}×")


def measure(arguments, folder):
    peers = arguments.peers, HERE / "peers.py"
    model, mentions, bayes, topics = (folder / name for name in ("tags.owl", "tags.parquet", "bayes", "topics"))
    run(ONSI, "build", arguments.tag, "-o", model)
    run(*peers, "download_encoder")
    print_heading("work", "peer", "OnSI", "peer's", "peer ÷ OnSI")

    tagging = median_run(3, ONSI, "tag", model, arguments.tag, "-o", mentions)
    run(*peers, "train_bayes", mentions, bayes)
    theirs = median_run(3, *peers, "tag_bayes", bayes, arguments.tag, folder / "bayes.parquet")
    print_ratio("tag, with sentiment", "pandas, CountVectorizer, Naive Bayes", tagging.seconds, theirs.seconds)
    print_ratio("its peak memory", "the same", tagging.megabytes, theirs.megabytes, "MB")

    ours = median_run(3, ONSI, "build", arguments.build, "--text", arguments.text, "-o", folder / "built.owl")
    theirs = run(*peers, "build_bertopic", arguments.build, arguments.text, topics)
    estimate = float(run(*peers, "tag_bertopic", topics, arguments.tag, arguments.sample).output.split()[-1])
    print_ratio("tag, with sentiment", "BERTopic `transform`, from a sample", tagging.seconds, estimate)
    print_ratio("build", "BERTopic", ours.seconds, theirs.seconds)
    print_ratio("its peak memory", "BERTopic", ours.megabytes, theirs.megabytes, "MB")

    pandas = median_run(9, sys.executable, "-c", "import pandas").seconds
    for command, argument in {"explain": "The staff were kind but the room was cold.", "query": "features"}.items():
        print_ratio(command, "`import pandas`", median_run(9, ONSI, command, model, argument).seconds, pandas)

    environments = (sys.executable, "onsi"), (arguments.peers, "bertopic")
    sizes = [int(run(python, HERE / "installed.py", name).output) / 1e6 for python, name in environments]
    print_ratio("installed size", "BERTopic with CPU torch", *sizes, "MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="the python of the peers' environment")
    parser.add_argument("--tag", type=Path, required=True, help='a Parquet file to tag, with a "text" column')
    parser.add_argument("--build", type=Path, required=True, help="a CSV file to build on")
    parser.add_argument("--text", default="text", help="the reviews' column in that CSV file")
    parser.add_argument("--sample", type=int, default=4000, help="how many sentences BERTopic transforms")
    with tempfile.TemporaryDirectory() as scratch:
        measure(parser.parse_args(), Path(scratch))
