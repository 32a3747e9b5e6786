"""The geometry of the trend charts, which a template draws as SVG."""

from itertools import groupby

from onsi.report.context import View

WIDTH, HEIGHT = 290, 64


def trend_panel(rows: list[View], measure: str, low: float, high: float, changes: list[View]) -> View:
    """One feature's `rows` of the trends table, on a scale from `low` to `high`. A row that is not `shown` is a gap."""
    first, step = rows[0]["number"], WIDTH / (rows[-1]["number"] - rows[0]["number"] + 1)

    def x(row: View) -> float:
        return float(round((row["number"] - first + 0.5) * step, 1))

    def y(value: float) -> float:
        return round(HEIGHT * (high - min(max(value, low), high)) / (high - low), 1)

    def path(run: list[View], column: str) -> str:
        return " ".join(f"{x(row)},{y(row[column])}" for row in run)

    runs = [list(run) for is_shown, run in groupby(rows, lambda row: row["shown"]) if is_shown]
    during = [
        [x(row) for row in rows if change["first"] <= row["period"] <= change["last"]]
        for change in changes
        if change["measure"] == measure
    ]
    marks = sorted({low, 0, high} if measure == "sentiment" else {low, high / 2, high})
    return {
        "lines": [path(run, measure) for run in runs],
        "bands": [f"{path(run, f'{measure}_low')} {path(run[::-1], f'{measure}_high')}" for run in runs],
        "dots": [(x(row), y(row[measure]), row["partial"]) for run in runs for row in run],
        "stretches": [(round(xs[0] - step / 2, 1), round(xs[-1] - xs[0] + step, 1)) for xs in during if xs],
        "marks": [(y(mark), _mark(mark, measure)) for mark in marks],
    }


def _mark(value: float, measure: str) -> str:
    return f"{value:.0%}" if measure == "share" else f"{value:+g}".replace("-", "−") if value else "0"
