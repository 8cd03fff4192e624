from unittest.mock import patch

import pytest

from echoline.core.dates import in_time
from echoline.queries.corpus.duplicates.details import Details
from support import prose

DIFFERENT = [
    ("x = a + b", "x = a - b"),
    ("Profit was -5.2 million", "Profit was +5.2 million"),
    ("Profit was −5.2 million", "Profit was 5.2 million"),
    ("Take 1,000 mg", "Take 10 mg"),
    ("Take 5.2 mg", "Take 2.5 mg"),
    ("Take .5 mg", "Take 5 mg"),
    ("The answer is 12", "The answer is 13"),
    ("What is 12 / 4", "What is 12 * 4"),
    ("if a != b", "if a = b"),
    ("so (a + b) * c", "so a + b * c"),
    ("so x² is even", "so x2 is even"),
    ("I like C++", "I like C#"),
    ("It costs $5", "It costs €5"),
    ("Mua một con cá", "Mua một con cà"),
    ("😀", "😡"),
]
SAME = [
    ("It’s “fine”", 'it\'s  "FINE".'),
    ("con cá", "con ca\u0301"),
    ("down −5.2%", "down -5.2%"),
    ("a well\u00adknown one", "a wellknown one"),
]
SETTINGS = ["{}", "{} " + prose(1, 40), prose(2, 40) + " {}", prose(3, 30) + " {} " + prose(4, 30)]


def kept(store, texts, **options):
    store.add({"id": f"{n:03}", "text": text} for n, text in enumerate(texts))
    return [one.keep for one in store.dedup(**options)]


@pytest.mark.parametrize("setting", SETTINGS, ids=["alone", "first", "last", "within"])
def test_signs_numbers_symbols_and_marks_count(scratch_store, setting):
    for pairs, expected in ((DIFFERENT, 2), (SAME, 1)):
        for both in pairs:
            store = scratch_store([setting.format(one) for one in both])
            assert sum(one.keep for one in store.dedup()) == expected, both


def test_loosely_they_do_not(store):
    texts = [SETTINGS[3].format(one) for one in ("on 3 May", "on 4 May")]
    assert kept(store, texts, loose=True) == [True, False]


def test_an_excerpt_or_a_copy_with_a_byline_is_still_a_duplicate(store):
    story = f"{prose(1, 50)} It rose by 5%"
    texts = [f"{story} and {prose(2, 40)}", story, f"Updated at 10:45 by staff. {story}"]
    assert kept(store, texts) == [True, False, False]


def test_a_form_that_is_filled_in_many_times_costs_no_square(store):
    texts = [SETTINGS[3].format(f"number {n}") for n in range(200)]
    compare = patch.object(Details, "differs_from", autospec=True, side_effect=Details.differs_from)
    with compare as compared:
        assert kept(store, [*texts, texts[150].upper()]) == [True] * 200 + [False]
    assert compared.call_count < 25 * 200


def test_the_earliest_is_kept_and_the_undated_are_named(store, caplog):
    dates = {"a": "24/11/1859", "b": "07/06/1851", "c": "spring"}
    store.add({"id": name, "text": prose(1), "published": date} for name, date in dates.items())
    assert [one.name for one in store.dedup(date="published") if one.keep] == ["b"]
    assert "1 document" in caplog.text and "'c' ('spring')" in caplog.text


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["24/11/1859", "04/03/1872"], "1872-03-04 00:00"),
        (["11/24/1859", "4/3/1872 1:05 PM"], "1872-04-03 13:05"),
        (["04/03/1872"], None),
        (["24/11/1859", "11/24/1859", "04/03/1872"], None),
        (["1700000000"], "2023-11-14 22:13"),
        (["1700000000000"], "2023-11-14 22:13"),
        (["Tue, 14 Nov 2023 09:00:00 +0100"], "2023-11-14 08:00"),
    ],
)
def test_a_column_of_dates_is_read_as_a_whole(column, expected):
    year, time = in_time(column)[-1]
    assert (f"{time:%Y-%m-%d %H:%M}" if year < 9999 else None) == expected


def test_rows_that_overlap_a_benchmark(store, caplog):
    long, short = prose(1, 40), "What is the sum 12 + 4?"
    run = long.split()[10:23]
    texts = [
        f"{prose(2, 30)} {' '.join(run)}",
        f"{prose(2, 30)} {' '.join(run[1:])}",
        f"{prose(3, 20)} Q: “what is the sum 12 + 4?” A: 16",
        f"{prose(3, 20)} Q: What is the sum 12 - 4? A: 8",
        f"{prose(2, 30)} {' '.join(run[1:])}",
    ]
    assert kept(store, texts, against=[long, short, "Why?"]) == [False, True, False, True, True]
    assert "1 item" in caplog.text
    found = store.dedup(against=[{"id": "q", "text": long}], min_words=12)
    assert [one.duplicate_of for one in found] == ["q", "q", None, None, "q"]
    rows = store.sql("SELECT name, item, share FROM contamination($1)", [["Why?", long]])
    assert rows.fetchall() == [("000", 2, 13 / 43)]
