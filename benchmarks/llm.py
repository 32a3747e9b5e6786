"""F1 against the share of rows that `tag --llm` sends, with a model's replies replayed from llm_replies.csv.

That file is model-labelled: 500 random test rows of each set, read in the product's prompt without the people's labels.
"""

import argparse
import json
import logging
import re
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from measuring import HERE, print_heading, print_line

import onsi
from onsi.compare.scoring import as_flags, figures
from onsi.llm.hiding import public_words
from onsi.llm.reading import Review, shown

SHARES = (0, 0.1, 0.2, 0.35, 0.5, 0.75, 1)
RANDOM_DRAWS = 50


class Replay(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        rows = re.split(r"(?:^|\n\n)Row \d+\n", request["messages"][-1]["content"])[1:]
        content = json.dumps({number: self.server.replies[row] for number, row in enumerate(rows, 1)})
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

    def log_message(self, *arguments):
        pass


def replies_by_prompt(ontology, texts, labels):
    """A point that this build lacks is given as its feature."""
    replies, public = {}, public_words(ontology)
    for row, lines in labels.groupby("row"):
        prompt, clauses = shown(Review(texts[row - 1]), public)
        replies[prompt] = [
            [
                min(int(line.clause), len(clauses)),
                line.point if ontology.find(line.point) else line.feature,
                line.opinion,
            ]
            for line in lines.itertuples()
            if line.feature
        ]
    return replies


def curves(path, labels, server, folder):
    """The F1 at each share: with OnSI's choice of rows, and with a random one."""
    table = pd.read_csv(path, keep_default_na=False)
    truth, owl = (
        table.features.str.get_dummies("|").drop(columns="", errors="ignore").astype(bool),
        folder / f"{path.stem}.owl",
    )
    if not owl.exists():
        onsi.build(table.loc[table.split == "train", ["text"]], owl, features="; ".join(truth))
    ontology, places = onsi.load(owl), labels.row.unique() - 1
    server.replies, url = replies_by_prompt(ontology, table.text, labels), f"http://127.0.0.1:{server.server_port}/v1"

    def tagged(share):
        mentions = onsi.tag(ontology, table.loc[places, ["text"]], llm=onsi.LanguageModel("replay", url, share))
        return as_flags(mentions, len(places), list(truth))

    def f1(found):
        return 100 * figures(truth.to_numpy()[places], found)["f1"].mean()

    found, draws = list(map(tagged, SHARES)), np.random.default_rng(0).random((RANDOM_DRAWS, len(places), 1))
    at_random = [np.mean([f1(np.where(draw < share, found[-1], found[0])) for draw in draws]) for share in SHARES]
    return np.array([list(map(f1, found)), at_random])


def draw(results, path):
    figure, panels = plt.subplots(1, len(results), figsize=(10, 2.8), layout="constrained")
    for panel, (name, (chosen, at_random)) in zip(panels, results.items(), strict=True):
        panel.plot(100 * np.array(SHARES), chosen, "o-", markersize=4, label="doubtful")
        panel.plot(100 * np.array(SHARES), at_random, "--", color="grey", label="random")
        panel.set(title=name, xlabel="% of rows sent", xticks=[0, 20, 35, 50, 75, 100])
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("macro F1, replies replayed")
    panels[0].legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=90)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the labelled sets, with `text`, `features` and `split`")
    parser.add_argument("--ontologies", type=Path, help="a folder in which to keep the builds for the next run")
    parser.add_argument("--chart", type=Path, help="the figure to draw")
    options, labels = parser.parse_args(), pd.read_csv(HERE / "llm_replies.csv", keep_default_na=False)
    logging.getLogger("onsi").setLevel(logging.ERROR)
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch("onsi.llm.cache.user_cache_path", lambda name: Path(scratch)),
        ThreadingHTTPServer(("127.0.0.1", 0), Replay) as server,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        folder = options.ontologies or Path(scratch)
        results = {
            name: curves(options.data / f"{name}.csv", own, server, folder) for name, own in labels.groupby("set")
        }
        server.shutdown()
    results = {"mean": np.mean(list(results.values()), axis=0), **results}
    print_heading("F1", *(f"{share:.0%} sent" for share in SHARES))
    for name, (chosen, _) in results.items():
        print_line(name, *chosen.round(1))
    for name, curve in zip(("gap closed", "gap closed by random rows"), results["mean"], strict=True):
        print_line(name, *(f"{closed:.0%}" for closed in (curve - curve[0]) / (curve[-1] - curve[0])))
    if options.chart:
        draw(results, options.chart)


if __name__ == "__main__":
    main()
