from math import log

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import WORDS, A, B, grams, prose, write

QUERY = "The given tree is constructed using Ukkonen's algorithm"
DB1 = "Suffix trees are constructed according to Ukkonen's algorithm"
DB2 = "Given algorithm construction is based on suffix tree matching algorithm"
WEIGHTS = {"poly": lambda x: x * x, "log": lambda x: log(1 + x), "exp": lambda x: 2**x - 1}

units = st.lists(st.sampled_from([*WORDS, "the"]), min_size=1, max_size=7)
texts = st.lists(units, max_size=4)
corpora = st.lists(texts, min_size=1, max_size=3)


def spelled(text):
    return "\n\n".join(map(" ".join, text))


def similarity(mine, theirs, weight, shortest):
    if weight == "dice":
        return 2 * len(set(mine) & set(theirs)) / (len(set(mine)) + len(set(theirs)))
    total = at = 0
    while at < len(mine):
        held = (n for n in range(len(mine) - at + 1) if (*mine[at : at + n],) in grams(theirs, n))
        length = max(held)
        total += WEIGHTS[weight](length) if length >= shortest else 0
        at += length if length >= shortest else 1
    return min(1, total / WEIGHTS[weight](len(mine))) if mine else 0


@settings(max_examples=40)
@given(
    corpora,
    corpora,
    st.sets(st.integers(0, 3), max_size=2),
    texts,
    st.sampled_from([*WEIGHTS, "dice"]),
    st.sampled_from([1, 1, 2, 3]),
    st.booleans(),
)
def test_scores_equal_the_formulas(scratch_store, one, two, gone, query, weight, n, merges):
    store = scratch_store(map(spelled, one), map(spelled, two))
    store.remove(*(f"d{number}" for number in gone))
    write(".", {"same.txt": "Elks, yak  # hoofed\nyaks, ox\n" * merges})
    n = 1 if weight == "dice" else n

    def stems(unit):
        return ["ox" if merges and w in ("elk", "yak") else w for w in unit if w != "the"]

    live = [(f"d{i}", text) for i, text in enumerate(one + two) if i not in gone]
    stored = [(name, unit) for name, text in live for unit in text if stems(unit)]
    table = [[similarity(stems(u), stems(v), weight, n) for _, v in stored] for u in query]
    given = "unit := 'paragraph', weight := $2, n := $3, synonyms := 'same.txt'"
    arguments = [spelled(query), weight, n]

    columns = "score, source, source_text, counted"
    rows = store.sql(f"SELECT {columns} FROM unit_scores($1, {given})", arguments).fetchall()
    assert [row[0] for row in rows] == pytest.approx([max(row, default=0) for row in table])
    for (score, source, text, _), scores in zip(rows, table, strict=True):
        equal = [unit for unit, its in zip(stored, scores, strict=True) if abs(its - score) < 1e-9]
        if not score:
            assert source is text is None
        elif weight == "log":  # rounding may part two equal sums
            assert (source, text.split()) in equal
        else:
            assert (source, text.split()) == equal[0]

    means = store.sql(f"SELECT score FROM unit_scores($1, {given}, aggregate := 'mean')", arguments)
    assert [mean for (mean,) in means.fetchall()] == pytest.approx(
        [sum(row) / max(1, len(stored)) for row in table], abs=1e-9
    )

    counted = [scores for row, scores in zip(rows, table, strict=True) if row[3]]
    sums = {
        name: sum(
            max((its for (by, _), its in zip(stored, row, strict=True) if by == name), default=0)
            for row in counted
        )
        for name, _ in live
    }
    ranked = f"SELECT source, score FROM sources($1, 10, 'match-length', {given})"
    assert dict(store.sql(ranked, arguments).fetchall()) == pytest.approx(
        {name: total / len(counted) for name, total in sums.items() if total}
    )


@pytest.mark.parametrize(
    ("measure", "scores"),
    [
        ("weight := 'dice'", [8 / 11, 8 / 12]),
        ("power := 1", [4 / 5, 4 / 5]),
        ("power := 2", [8 / 25, 4 / 25]),
    ],
)
def test_the_example_of_the_paper(scratch_store, measure, scores):
    store = scratch_store([DB1], [DB2])
    write(".", {"stop.txt": "using"})  # the paper's stop list has it
    query = f"FROM sources($1, method := 'match-length', stop_words := 'stop.txt', {measure})"
    assert [row[1:3] for row in store.sql(query, [QUERY]).fetchall()] == [
        *zip(["d0", "d1"], scores, strict=True)
    ]


def test_dice_of_two_texts(store):
    write(".", {"stop.txt": "using", "same.txt": "given, suffix"})
    query = """SELECT dice($1, $2, stop_words := 'stop.txt'),
        dice($1, $3, stop_words := 'stop.txt'),
        dice($1, $2, 'en', 'same.txt', 'stop.txt'), dice('', ''), dice($1, NULL)"""
    assert store.sql(query, [QUERY, DB1, DB2]).fetchall() == [(8 / 11, 8 / 12, 10 / 11, 0, None)]


def test_matches_stop_at_the_ends_of_units(scratch_store):
    store = scratch_store(["Grey herons wait. Small fish hide."])
    query = "SELECT score, source_text FROM unit_scores('The grey herons wait for small fish', $1)"
    assert store.sql(query, ["sentence"]).fetchall() == [(9 / 25, "Grey herons wait")]
    assert store.sql(query, ["paragraph"]).fetchall()[0][0] == 1


def test_a_unit_of_thousands_of_words_does_not_overflow(scratch_store):
    text = prose(1, 5000)
    query = "SELECT document_score($1, 'chapter', 'exp')"
    assert scratch_store([text]).sql(query, [text]).fetchall() == [(1,)]


def test_chapters_start_at_headings(store):
    chapters = [
        "A title",
        "CHAPTER I. The Oars\r\n\r\nIt was in\r\nchapter 2 of the\r\nBook of Hours",
        "Chapter Two\nPart of it is lost",
        "XIV.\nMore",
        "## Notes\nLast",
        "Глава 3\nКрај",
    ]
    rows = store.sql("SELECT unit_text FROM unit_scores($1, 'chapter')", [".\n".join(chapters)])
    assert [text for (text,) in rows.fetchall()] == [one.lstrip("# ") for one in chapters]


def test_the_score_of_a_document_leaves_out_cited_units_and_references(scratch_store):
    store = scratch_store([A, B])
    text = (
        f"{A}\n\nNobody else wrote this line.\n\n{B[:-1]} (Marlow, 2019).\n\n"
        "References\n\nMarlow, T. (2019). School orchestras. Example Press."
    )
    rows = store.sql("SELECT source, cited FROM unit_scores($1) LIMIT 3", [text]).fetchall()
    assert rows == [("d0", False), (None, False), ("d1", True)]
    query = "SELECT document_score($1), document_score(''), document_score(NULL)"
    assert store.sql(query, [text]).fetchall() == [(0.5, None, None)]
    assert [(one.source, one.score) for one in store.sources(text, method="match-length")] == [
        ("d0", 0.5)
    ]


def test_each_document_is_met_in_its_own_language(stocked):
    serbian = "Стари рибар је сваког јутра поправљао мреже на обали велике реке."
    store = stocked({"en.txt": A, "sr.txt": serbian})
    text = f"Stari ribari su svakog jutra popravljali mreže na obali velike reke. {A}"
    assert store.sql("SELECT source, score FROM unit_scores($1)", [text]).fetchall() == [
        ("lib/sr.txt", 1),
        ("lib/en.txt", 1),
    ]


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("unit := 'page'", "unit must be one of sentence"),
        ("weight := 'cubic'", "weight must be one of poly"),
        ("aggregate := 'sum'", "aggregate must be"),
        ("power := 'nan'", "power must be"),
        ("n := 0", "n must be at least 1"),
        ("n := 2, weight := 'dice'", "n must be 1"),
        ("synonyms := 'missing.txt'", "Cannot read the synonyms in missing.txt"),
        ("stop_words := 'latin.txt'", "Save them as UTF-8"),
        ("synonyms := 'spaces.txt'", "Line 2 .* 'boat ship'"),
    ],
)
def test_bad_arguments_are_named(scratch_store, argument, message):
    store = scratch_store()
    write(".", {"latin.txt": b"caf\xe9", "spaces.txt": "oar, paddle\nboat ship"})
    with pytest.raises(duckdb.Error, match=message):
        store.sql(f"FROM unit_scores('Some text.', {argument})").fetchall()
