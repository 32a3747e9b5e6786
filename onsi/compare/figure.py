"""Precision, recall and F1 against the number of query documents."""

from collections.abc import Iterable

import pandas as pd

from onsi.core.files import PathLike, atomic_write, check_output, figure_format

# Okabe and Ito's colours. OnSI's lines are solid and the rivals' dashed, each with a marker of its own.
_COLOURS, _MARKERS = ("#0072b2", "#009e73", "#d55e00", "#000000"), "osD^vPX*"
_PANELS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def check_figure(path: PathLike, inputs: Iterable[PathLike]) -> None:
    check_output(path, inputs)
    figure_format(path)


def draw_curve(curve: pd.DataFrame, path: PathLike) -> None:
    from matplotlib.figure import Figure

    figure = Figure((11, 4), layout="constrained")
    for axes, (column, title) in zip(figure.subplots(1, 3, sharey=True), _PANELS.items(), strict=True):
        for number, (method, points) in enumerate(curve.groupby("method", sort=False)):
            style = f"{_MARKERS[number]}{'-' if str(method).startswith('OnSI') else '--'}"
            axes.plot(points["documents"], points[column], style, color=_COLOURS[number % 4], ms=4, label=method)
        axes.set(title=title, xlabel="Query documents", ylim=(0, 1.02))
        axes.grid(color="#e4e7eb")
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False, handlelength=3)
    with atomic_write(path) as scratch:
        figure.savefig(scratch, format=figure_format(path), dpi=144)
