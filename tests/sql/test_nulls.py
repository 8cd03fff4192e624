"""What NULL means, for every argument of every public macro."""

import re

import pytest

import echoline
from echoline.warehouse.schema import doc_id
from support import A, B, prose

TEXT = f"{A} {prose(1, 600)}"
REQUIRED = {
    "n": 2,
    "texts": [TEXT],
    "phrase": "wooden oars",
    "pattern": "wooden oars",
    "word": "oars",
    "among": [doc_id("a")],
    "name_a": "a",
    "name_b": "b",
    "passages": [{"query_start": 0, "query_end": 9}],
    "own": [0.1],
    "others": [0.5],
}
STEPS = {"search", "candidates", "align", "best_matches", "describe_matches"}
STEPS |= {"similar_windows", "align_words", "align_sentences"}


@pytest.fixture(scope="module")
def library():
    with echoline.temporary() as store:
        rows = {"a": TEXT, "b": f"{A} {prose(2, 600)}", "c": f"{B} {prose(3, 600)}"}
        store.add({"id": name, "text": text, "author": name} for name, text in rows.items())
        yield store


def macros(store):
    """Each with its required arguments, and the defaults of the others."""
    listed = "SELECT name, kind, usage FROM help WHERE kind LIKE '%macro' ORDER BY name"
    for name, kind, usage in store.sql(listed).fetchall():
        parameters = re.findall(r"(\w+)(?: := ([^,]+))?(?:, |\)$)", usage.partition("(")[2])
        if name not in STEPS:
            yield name, "FROM" if kind == "table macro" else "SELECT", dict(parameters)


def answer(store, name, verb, parameters, null):
    values = {key: REQUIRED.get(key, TEXT) for key, default in parameters.items() if not default}
    values[null] = None
    given = ", ".join(f"{key} := {'NULL' if key == null else f'${key}'}" for key in values)
    del values[null]
    with store.stream(f"{verb} {name}({given})", values) as rows:
        return [list(row.values()) for row in rows.read_all().to_pylist()]


def test_null_gives_nothing_unless_it_is_the_default(library):
    answered = [
        f"{name}({key})"
        for name, verb, parameters in macros(library)
        for key, default in parameters.items()
        if default not in ("NULL", "all_documents()")
        and answer(library, name, verb, parameters, key) != ([] if verb == "FROM" else [[None]])
    ]
    assert answered == []


@pytest.mark.parametrize(
    "among", ["NULL", "[]", "(SELECT list(doc_id) FROM documents WHERE false)"]
)
def test_an_empty_choice_is_no_documents(library, among):
    for call in ("sources($1, ", "passages($1, ", "match_lengths($1, ", "unit_scores($1, "):
        query = f"SELECT count(source) FROM {call}among := {among})"
        assert library.sql(query, [A]).fetchall() == [(0,)]
        assert library.sql(query.replace(among, "all_documents()"), [A]).fetchall() != [(0,)]
    for call in ("ngrams(3, ", "repeats(", "pairs("):
        assert library.sql(f"FROM {call}among := {among})").fetchall() == []
    query = f"SELECT searched.documents, warnings[1].kind FROM finding($1, among := {among})"
    assert library.sql(query, [A]).fetchall() == [(0, "nothing-searched")]
    with (
        pytest.raises(echoline.UsageError),
        library.stream(f"FROM attribute('x', among := {among})") as rows,
    ):
        rows.read_all()


def test_null_in_a_list_is_named(library):
    with (
        pytest.raises(echoline.UsageError, match="pages must hold no NULL"),
        library.stream("FROM finding('x', pages := [NULL])") as rows,
    ):
        rows.read_all()
