"""Stock wording is shown apart, and no copy is taken for it."""

import pytest

from echoline import Document
from support import edited, prose

NOTICE, PARAGRAPH, ARTICLE = prose(1, 40), prose(2, 60), prose(3, 400)


def documents(count, text, own=600, **labels):
    return [
        Document(f"d{n:02}", f"{prose(100 + n, own)}\n\nx{n} {text}", **labels)
        for n in range(count)
    ]


def essay(text, own=500):
    return f"{prose(7, own)}\n\ny {text}"


@pytest.mark.parametrize(("count", "own"), [(12, 600), (40, 600), (30, 10), (6, 2000)])
def test_what_unlike_documents_hold_is_laid_to_no_source(store, count, own):
    store.add(documents(count, NOTICE, own))
    finding = store.check(essay(NOTICE, own))
    assert [(one.stock, one.words, one.crowd) for one in finding.passages] == [(True, 40, count)]
    assert (finding.similarity, finding.sources) == (0, [])
    assert finding.similarity_stock == 40 / finding.words


def test_a_copy_beside_it_counts(store):
    store.add(documents(12, NOTICE))
    finding = store.check(essay(f"{prose(105, 600)[-200:]}\n\nx5 {NOTICE}"))
    assert [one.source for one in finding.passages if not one.stock] == ["d05"]
    assert finding.similarity_stock == 40 / finding.words


def test_a_cover_sheet_of_the_class_is_stock(store):
    store.add([Document("book", prose(9)), *documents(12, NOTICE, metadata={"submission": "yes"})])
    assert [one.stock for one in store.check(essay(NOTICE)).passages] == [True]


@pytest.mark.parametrize("count", [12, 30, 50])
@pytest.mark.parametrize("copy", [ARTICLE, ARTICLE[:400], edited(ARTICLE[:900], 1)])
def test_an_article_that_is_stored_many_times_counts(store, count, copy):
    store.add(documents(count, ARTICLE, own=20))
    finding = store.check(essay(copy))
    assert finding.similarity * finding.words >= 0.9 * len(copy.split())
    assert not finding.similarity_stock


@pytest.mark.parametrize(
    ("text", "labels"),
    [(f'As it says, "{PARAGRAPH}"', {}), (PARAGRAPH, {"metadata": {"submission": "yes"}})],
)
def test_a_reading_that_many_quote_counts(store, text, labels):
    reading = Document("reading", f"{prose(8)} {PARAGRAPH} {prose(9)}")
    store.add([reading, *documents(30, text, **labels)])
    finding = store.check(essay(PARAGRAPH))
    assert [(one.stock, one.words) for one in finding.passages] == [(False, 60)]


def test_a_paragraph_that_a_few_essays_have_counts(store):
    store.add([*documents(6, PARAGRAPH), *(Document(f"e{n}", prose(500 + n)) for n in range(20))])
    assert [one.stock for one in store.check(essay(PARAGRAPH)).passages] == [False]


def test_one_author_who_repeats_a_paragraph_makes_no_stock(store):
    store.add(documents(12, NOTICE, author="Ann Roe"))
    assert [one.stock for one in store.check(essay(NOTICE)).passages] == [False]


def test_only_the_documents_that_are_searched_have_a_say(store):
    store.add(documents(12, NOTICE))
    finding = store.check(essay(NOTICE), where="name = 'd03'")
    assert [(one.stock, one.source) for one in finding.passages] == [(False, "d03")]


def test_a_copy_that_follows_a_cover_sheet_is_judged_by_itself(store):
    def handed_in(n, paste):
        text = f"{NOTICE} {paste} x{n} {prose(100 + n, 800)}"
        return Document(f"s{n}", text, metadata={"submission": "yes"})

    essays = [handed_in(n, PARAGRAPH if n < 4 else "") for n in range(30)]
    store.add([Document("reading", f"{prose(8)} {PARAGRAPH} {prose(9)}"), *essays])
    finding = store.check(f"{NOTICE} {PARAGRAPH} {prose(7, 800)}")
    assert finding.similarity == 60 / finding.words


def test_an_article_that_stands_alone_and_in_many_pages_counts(store):
    store.add([Document("article", ARTICLE), *documents(40, ARTICLE, own=4000)])
    assert store.check(essay(ARTICLE, 4000)).similarity_stock == 0


@pytest.mark.parametrize("count", [5, 40])
def test_an_edited_copy_of_what_stands_in_many_pages_counts(store, count):
    store.add(documents(count, ARTICLE, own=1500))
    assert store.check(essay(edited(ARTICLE[:700], 1))).similarity > 0.15


def pastes(count):
    return [
        Document(f"s{n}", f"{prose(100 + n, 30 * n + 100)} x{n} {PARAGRAPH} {prose(200 + n, 400)}")
        for n in range(count)
    ]


def test_a_paragraph_that_most_pasted_amid_their_essays_counts(store):
    store.add(pastes(12))
    assert [one.stock for one in store.check(essay(PARAGRAPH)).passages] == [False]


def test_a_paragraph_of_a_reading_is_no_template_of_the_class(store):
    store.add([Document("reading", f"{prose(8)} {PARAGRAPH} {prose(9)}")])
    for finding in store.check_many(pastes(12), peers=True):
        assert [one.source for one in finding.passages] == ["reading"]
