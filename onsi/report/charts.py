"""The report's trend charts and decision hierarchy."""

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from onsi.report import drawing
from onsi.report.drawing import BLUE, GREY, INK, NAVY, ORANGE, PALE_BLUE, PALE_ORANGE, RULE
from onsi.text.tokens import Floats

_ROW = 27
_MOST_PROVIDERS = 10


def trend_chart(rows: pd.DataFrame, changes: pd.DataFrame, scale: list[float], description: str) -> Markup:
    """One feature's `rows` of the trends table, with a `name` for each period and NaN where a figure is held back."""
    with drawing.house_style():
        figure = Figure((330 / 72, 230 / 72))
        upper, lower = (figure.add_axes((0.13, y, 0.86, high)) for y, high in ((0.52, 0.4), (0.09, 0.3)))
        days = (rows["start"] - rows["start"].min()).dt.days.to_numpy()
        _series(upper, days, rows, changes, "sentiment", "Sentiment")
        upper.set(ylim=(scale[0] - 0.05, scale[-1] + 0.05), xticks=[])
        upper.set_yticks(scale, [f"{mark:+g}".replace("-", "−") if mark else "0" for mark in scale])
        _series(lower, days, rows, changes, "share", "Share of reviews")
        lower.set_ylim(0, np.clip(rows["share_high"].max() * 1.2, 0.04, 1.02))
        lower.yaxis.set(major_locator=MaxNLocator(3, steps=[1, 2, 5, 10]), major_formatter=PercentFormatter(1, 0))
        lower.set_xticks(days[[0, -1]], rows["name"].iloc[[0, -1]])
        for text, side in zip(lower.get_xticklabels(), ("left", "right"), strict=True):
            text.set(ha=side)
        if len(days) > 4 and 0.4 < days[middle := len(days) // 2] / days[-1] < 0.6 and len(rows["name"].iloc[0]) < 10:
            lower.set_xticks([days[middle]], [rows["name"].iloc[middle]], minor=True)
        return drawing.inline_svg(figure, description)


def _series(axes: Axes, days: Floats, rows: pd.DataFrame, changes: pd.DataFrame, measure: str, title: str) -> None:
    colour = BLUE if measure == "sentiment" else GREY
    values, partial = rows[measure].to_numpy(), rows["partial"].to_numpy()
    axes.fill_between(days, rows[f"{measure}_low"], rows[f"{measure}_high"], color=colour, alpha=0.16, linewidth=0)
    axes.plot(days, values, color=colour, linewidth=1.6, marker="o", markersize=2.6)
    axes.plot(days[partial], values[partial], "o", color=colour, markersize=5, markerfacecolor="white")
    half_step = np.diff(days).min() / 2
    for first, last in changes.loc[changes["measure"] == measure, ["first", "last"]].to_numpy():
        if len(inside := days[rows["period"].between(first, last)]):
            axes.axvspan(inside[0] - half_step, inside[-1] + half_step, color=PALE_ORANGE, linewidth=0, zorder=0)
            axes.axvline(inside[0] - half_step, color=ORANGE, linewidth=1, linestyle=(0, (3, 2)))
    axes.set(xlim=(-half_step, days[-1] + half_step), axisbelow=True)
    axes.set_title(title, loc="left", size=11, color=GREY, pad=4, y=1)
    axes.spines[:].set_visible(False)
    axes.grid(axis="y", color=RULE, linewidth=0.7)
    axes.tick_params(which="both", length=0, labelsize=11, labelcolor=GREY)


def hierarchy(weights: pd.Series, providers: list[str], most_features: int) -> Markup:
    """Goal, features and providers from left to right. A line from the goal is as thick as its feature's weight."""
    weights = weights.sort_values(ascending=False, kind="stable")
    shown = [(drawing.label(str(name), 26), weight) for name, weight in weights.iloc[:most_features].items()]
    if len(weights) > most_features:
        shown.append((f"{len(weights) - most_features} more features", weights.iloc[most_features:].sum()))
    names = [drawing.label(name, 30) for name in providers[:_MOST_PROVIDERS]]
    if len(providers) > _MOST_PROVIDERS:
        names.append(f"and {len(providers) - _MOST_PROVIDERS:,} more")
    height = max(len(shown), len(names), 3) * _ROW + 30
    feature_ys, provider_ys = (24 + (np.arange(n) + 0.5) * (height - 28) / n for n in (len(shown), len(names)))
    with drawing.house_style():
        figure, axes = drawing.canvas(860, height)
        for x, heading in ((1, "Goal"), (170, "Features and weights"), (580, "Providers, best first")):
            axes.text(x, 13, heading, size=12, color=GREY)
        middle = float(feature_ys.mean())
        widths = [0.6 + 10 * weight for _, weight in shown]
        axes.add_collection(LineCollection([[(105, middle), (170, y)] for y in feature_ys], color=BLUE, lw=widths))
        fan = [[(420, y), (580, other)] for y in feature_ys for other in provider_ys]
        axes.add_collection(LineCollection(fan, color=RULE, lw=0.6 if len(fan) < 100 else 0.3))
        _box(axes, 1, 105, middle, "Best provider", NAVY, "white")
        for y, (name, weight) in zip(feature_ys, shown, strict=True):
            _box(axes, 170, 420, y, name, PALE_BLUE, INK)
            axes.text(412, y, f"{weight:.0%}", size=12.5, weight="bold", ha="right", va="center_baseline")
        for y, name in zip(provider_ys, names, strict=True):
            _box(axes, 580, 859, y, name, "#f1f3f6", INK)
        return drawing.inline_svg(figure, "Decision hierarchy: " + ", ".join(f"{n} {w:.0%}" for n, w in shown))


def _box(axes: Axes, left: float, right: float, y: float, text: str, fill: str, colour: str) -> None:
    axes.fill_between([left, right], y - 11.5, y + 11.5, color=fill, linewidth=0, zorder=2.5)
    axes.text(left + 8, y, text, size=12.5, color=colour, va="center_baseline")
