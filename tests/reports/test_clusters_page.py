"""The page of passage clusters says no more than is known."""

import pytest

from support import prose, run, write


def test_long_places_are_compared_whole_and_cut_level(visit):
    text = prose("long", 1000)
    write("in", {"a.txt": text, "b.txt": text.replace(". ", ". Furthermore ", 12)})
    run("clusters", "in", "--html", "report.html")
    left, right = visit().locator(".beside .prose").all()
    assert left.locator("mark").count() == 0
    assert right.locator("mark").all_text_contents() == ["Furthermore"] * 12
    assert left.text_content()[-60:] == right.text_content()[-60:]
    assert left.text_content().endswith(" …")


@pytest.mark.parametrize(
    ("dates", "tags"),
    [
        (["1859", ""], set()),
        (["1859", "1859"], set()),
        (["1872", "1859"], {"first"}),
        (["1872", "1859", ""], {"first of those with a date"}),
    ],
)
def test_a_place_is_first_only_if_another_is_later(visit, dates, tags):
    write("in", {f"{n}.txt": f"{prose(n, 40)} X{n} {prose('all', 40)}" for n in range(len(dates))})
    write(".", {"d.csv": "file,year\n" + "".join(f"{n}.txt,{d}\n" for n, d in enumerate(dates))})
    run("clusters", "in", "--metadata", "d.csv", "--date", "year", "--html", "report.html")
    assert set(visit().locator(".tag").all_text_contents()) == tags
