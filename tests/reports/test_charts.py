import math
import re

from hypothesis import given
from hypothesis import strategies as st

from echoline.reports.charts import Axis, Series, bars, lines, scatter, strips


def points(chart):
    return [tuple(map(float, at)) for at in re.findall(r'<svg x="(.*?)%" y="(.*?)%"', chart)]


def test_a_log_axis_spaces_powers_evenly_and_leaves_out_what_it_cannot_show():
    series = Series("s", [10, 100, 1000, 0, 50], [0, 5, 10, 1, math.nan])
    chart = scatter("t", [series], Axis("x", log=True), Axis("y"))
    assert points(chart) == [(0, 100), (50, 50), (100, 0)]
    assert ">1k<" in chart


@given(st.lists(st.floats(-1e12, 1e12), max_size=5), st.booleans())
def test_every_point_lies_inside_the_axes(values, log):
    chart = scatter("t", [Series("s", values, values)], Axis("x", log=log), Axis("y"))
    assert len(points(chart)) == sum(value > 0 or not log for value in values)
    assert all(0 <= at <= 100 for point in points(chart) for at in point)


def test_lines_differ_in_dash_and_names_stay_text():
    chart = lines("t", [Series(n, [0, 1], [0, 1]) for n in ("<b>", "c")], Axis("x"), Axis("y"))
    assert len(set(re.findall(r'<polyline class="(.*?)"', chart))) == 2
    assert "&lt;b&gt;" in chart and "<b>" not in chart


def test_bars_start_at_zero():
    drawn = re.findall(r'x="(.*?)%" width="(.*?)%"', bars("t", {"a": 3, "b": -1}))
    assert drawn == [("25.0", "75.0"), ("0.0", "25.0")]


def test_a_strip_joins_marks_that_the_eye_cannot_part():
    marks = [(n, n + 1) for n in range(0, 50_000, 2)]
    assert strips("t", {"a": marks}, Axis("x", low=0, high=100_000)).count("<rect") < 1000
