"""Charts as inline SVG, to be passed to a template. They fit any width with their text unscaled.

    lines("Entropy", [Series("LZ77", sizes, bits)], Axis("characters", log=True), Axis("bits"))
    scatter("Texts", [Series("Madison", xs, ys, labels=names)], Axis("first"), Axis("second"))
    bars("Evidence", {"Madison": 1.9, "Hamilton": -0.4}, form="{:+.2f}")
    histogram("Shares", [9, 2, 0, 1], Axis("share", low=0, high=1, form="{:.0%}"), "essays")
    strips("Where", {"whale": [(10, 11), (500, 640)]}, Axis("word", low=0, high=9000))

The title is the caption, and is what a screen reader says. Series differ in dash or shape as well
as colour. Points that an axis cannot show (not finite, or not positive on a log axis) are left out.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from .page import fragment

_TICKS = 5  # about so many steps fit a phone's width
_STRIP_CELLS = 1000  # marks closer than one such part of a strip are drawn as one


@dataclass(frozen=True)
class Axis:
    label: str
    log: bool = False
    low: float | None = None  # None: a round number beyond the data
    high: float | None = None
    form: str | None = None  # of the ticks, such as "{:.0%}"


@dataclass(frozen=True)
class Series:
    name: str
    x: Iterable[float]
    y: Iterable[float]
    labels: Sequence[str] = ()  # in a scatter, written beside each point; "" for none
    tips: Sequence[str] = ()  # in a scatter, shown under the pointer


class _Point(NamedTuple):
    x: float
    y: float
    label: str
    tip: str


def lines(
    title: str,
    series: Sequence[Series],
    x: Axis,
    y: Axis,
    *,
    rules: Mapping[str, float] | None = None,
    bands: Iterable[tuple[float, float]] = (),
) -> Markup:
    """`rules` are named levels of y, such as a threshold. `bands` are stretches of x to shade."""
    return _plot("lines", title, series, x, y, rules or {}, bands)


def scatter(title: str, series: Sequence[Series], x: Axis, y: Axis) -> Markup:
    return _plot("scatter", title, series, x, y, {}, ())


def bars(title: str, values: Mapping[str, float], *, form: str = "{:.3g}") -> Markup:
    """A named bar per value, from zero, in the order given."""
    finite = [0, *filter(math.isfinite, values.values())]
    scale = _Scale(Axis("", low=min(finite), high=max(finite)), finite)
    rows = [
        (name, form.format(value), *sorted([scale(0), scale(value if scale.shows(value) else 0)]))
        for name, value in values.items()
    ]
    return fragment("chart-bars.html", title=title, rows=rows, zero=scale(0))


def histogram(title: str, counts: Sequence[int], x: Axis, counted: str) -> Markup:
    """Columns of equal width from `x.low` to `x.high`. `counted` names what they count."""
    up = _Scale(Axis(counted, low=0), [max(_TICKS, *counts)])
    edges = pairwise(100 * n / len(counts) for n in range(len(counts) + 1))
    columns = [(*edge, up(count), count) for edge, count in zip(edges, counts, strict=True)]
    return fragment("chart-histogram.html", title=title, x=_Scale(x, []), y=up, columns=columns)


def strips(title: str, rows: Mapping[str, Iterable[tuple[float, float]]], x: Axis) -> Markup:
    """A named strip per row, with a mark for each stretch (start, end) of a text."""
    spans = {name: sorted(marks) for name, marks in rows.items()}
    scale = _Scale(x, [edge for marks in spans.values() for mark in marks for edge in mark])
    drawn = {name: _joined(marks, scale) for name, marks in spans.items()}
    return fragment("chart-strips.html", title=title, x=scale, rows=drawn)


def _plot(
    kind: str,
    title: str,
    series: Sequence[Series],
    x: Axis,
    y: Axis,
    rules: Mapping[str, float],
    bands: Iterable[tuple[float, float]],
) -> Markup:
    points = [_points(one) for one in series]
    across = _Scale(x, [point.x for some in points for point in some])
    up = _Scale(y, [*(point.y for some in points for point in some), *rules.values()])
    placed = [
        [
            point._replace(x=across(point.x), y=round(100 - up(point.y), 2))
            for point in some
            if across.shows(point.x) and up.shows(point.y)
        ]
        for some in points
    ]
    return fragment(
        "chart-plot.html",
        kind=kind,
        title=title,
        x=across,
        y=up,
        series=[(one.name, some) for one, some in zip(series, placed, strict=True)],
        rules={name: 100 - up(level) for name, level in rules.items() if up.shows(level)},
        bands=_joined(sorted(bands), across),
    )


def _points(series: Series) -> list[_Point]:
    labels, tips = dict(enumerate(series.labels)), dict(enumerate(series.tips))
    return [
        _Point(float(x), float(y), labels.get(n, ""), tips.get(n, ""))
        for n, (x, y) in enumerate(zip(series.x, series.y, strict=True))
    ]


def _joined(spans: Iterable[tuple[float, float]], scale: "_Scale") -> list[tuple[float, float]]:
    """Sorted stretches as places and widths, each wide enough to be seen."""
    cell = 100 / _STRIP_CELLS
    joined: list[list[float]] = []
    for start, end in ((scale(start), scale(end)) for start, end in spans):
        if joined and start <= joined[-1][1]:
            joined[-1][1] = max(joined[-1][1], end)
        else:
            joined.append([start, max(end, start + cell)])
    return [(start, round(end - start, 2)) for start, end in joined]


class _Scale:
    """From values to percent along an axis."""

    def __init__(self, axis: Axis, values: Iterable[float]) -> None:
        self.label, self._axis = axis.label, axis
        given = [None if end is None else self._linear(end) for end in (axis.low, axis.high)]
        seen = [self._linear(value) for value in values if self.shows(value)]
        seen += [end for end in given if end is not None]
        low = min(seen, default=0) if given[0] is None else given[0]
        high = max(seen, default=1) if given[1] is None else given[1]
        if high - low <= abs(low) * 1e-9:
            high = low + max(1, abs(low) / 10)
        step = _round_step((high - low) / _TICKS)
        self._step = math.ceil(step) if axis.log else step
        self._low = math.floor(low / self._step) * self._step if given[0] is None else low
        self._high = math.ceil(high / self._step) * self._step if given[1] is None else high

    def __call__(self, value: float) -> float:
        return round(100 * (self._linear(value) - self._low) / (self._high - self._low), 2)

    def shows(self, value: float) -> bool:
        return math.isfinite(value) and (value > 0 or not self._axis.log)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        first, last = (round(end / self._step, 6) for end in (self._low, self._high))
        steps = (n * self._step for n in range(math.ceil(first), math.floor(last) + 1))
        values = (10.0**step if self._axis.log else step for step in steps)
        form = self._axis.form.format if self._axis.form else _compact
        return [(self(value), form(value)) for value in values]

    def _linear(self, value: float) -> float:
        return math.log10(value) if self._axis.log else value


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * n for n in (1, 2, 5, 10) if power * n >= least * (1 - 1e-9))


def _compact(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"
