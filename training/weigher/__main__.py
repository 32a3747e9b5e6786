"""Make the usual points' meanings, and train the weigher."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from onsi.learning.points.trained import FOLDER, MEANINGS_FILE, WEIGHER_FILE
from onsi.text.encoder import load_encoder
from training.weigher.cases import Case, cases_of
from training.weigher.fitting import fit, scores
from training.weigher.labels import CORPORA, frames_of, reviews_of
from training.weigher.meanings import learn_meanings

FOLDS = 4


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.weigher", description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="the folder of data sets; without it, only the meanings")
    data, encoder = parser.parse_args().data, load_encoder()
    np.savez_compressed(FOLDER / MEANINGS_FILE, **vars(learn_meanings(encoder)))
    if data:
        cases = {}
        for corpus in CORPORA:
            reviews = reviews_of(data, corpus)
            cases[corpus] = list(cases_of(list(reviews.values()), list(frames_of(corpus, reviews)), encoder))
        print("On corpora that were left out:", left_out(cases).round(1), sep="\n")
        np.savez(FOLDER / WEIGHER_FILE, **vars(fit([case for own in cases.values() for case in own])))


def left_out(cases: dict[str, list[Case]], folds: int = FOLDS) -> pd.DataFrame:
    rows = []
    for tested in (list(cases)[fold::folds] for fold in range(folds)):
        weigher = fit([case for corpus, own in cases.items() if corpus not in tested for case in own])
        rows += [{"kind": case.kind} | scores(weigher, case) for corpus in tested for case in cases[corpus]]
    return pd.DataFrame(rows).groupby("kind").mean()


if __name__ == "__main__":
    main()
