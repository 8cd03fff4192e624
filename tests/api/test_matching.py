"""Inputs that have broken other text matchers, through the public API."""

import pytest

import echoline
from echoline import Document, InputError, Labels, read_one
from support import A, B, prose, write

BARE_A, BARE_B = A.rstrip("."), B.rstrip(".")


def found(finding):
    return [(passage.source, passage.query_text) for passage in finding.passages]


def test_a_toy_warehouse_works_like_a_large_one(stocked):
    finding = stocked({"a.txt": A}).check(A)
    assert (finding.similarity, found(finding)) == (1, [("lib/a.txt", BARE_A)])
    assert finding.passages[0].kind == "verbatim"
    assert [(one.source, one.share) for one in finding.sources] == [("lib/a.txt", 1)]


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_no_match_runs_into_the_next_document(stocked, names):
    store = stocked({names[0]: f"{prose(1)} {A}", names[1]: f"{B} {prose(2)}"})
    assert found(store.check(f"{A} {B}")) == [
        (f"lib/{names[0]}", BARE_A),
        (f"lib/{names[1]}", BARE_B),
    ]


def test_offsets_are_code_points_of_the_text_as_read(stocked):
    source, query = f"ﬁ 🐦🐦\r\n\r\n{A}", f"😀 Café e\u0301tude 𝐀\r\n{A}"
    (passage,) = stocked({"a.txt": "\ufeff" + source}).check(query).passages
    assert query[passage.query_start : passage.query_end] == BARE_A
    assert source[passage.source_start : passage.source_end] == BARE_A
    assert (passage.query_line, passage.source_line, passage.query_page) == (2, 3, None)


def test_a_passage_used_twice_is_marked_twice(stocked):
    assert found(stocked({"a": A}).check(f"{A} {prose(1, 500)} {A}")) == [("lib/a", BARE_A)] * 2


def test_order_does_not_matter(stocked):
    store = stocked({"a": f"{A} Xa {prose(1, 400)} Xb {B}"})
    swapped, kept = (store.check(f"{x} Ya {prose(2, 400)} Yb {y}") for x, y in ((B, A), (A, B)))
    assert found(swapped) == found(kept)[::-1] == [("lib/a", BARE_B), ("lib/a", BARE_A)]
    assert swapped.similarity == kept.similarity == pytest.approx(28 / 430)


@pytest.mark.parametrize("method", ["align", "t9"])
@pytest.mark.parametrize("query", [B, "", "The ferryman", "?!"])
def test_nothing_in_common(stocked, query, method):
    store = stocked({"a": A, "empty": "", "word": "ferryman"})
    for finding in (store.check(query, method=method), echoline.compare(query, A, method=method)):
        assert (finding.similarity, finding.passages, finding.sources) == (0, [], [])
        assert "The web was not searched" in str(finding.searched)
    assert echoline.compare(A, query, method=method).similarity == 0


def test_one_sentence_twenty_thousand_times(stocked):
    text = f"{A} " * 20_000
    for finding in (stocked({"a": text}).check(text), echoline.compare(text, text)):
        assert finding.similarity == 1 and len(finding.passages) < 5


def test_a_passage_that_500_sources_hold_is_found_once(stocked):
    store = stocked({f"{n:03}": f"{prose(n, 30)} x{n} {A}" for n in range(500)})
    (passage,) = store.check(f"{prose(900)} y {A}").passages
    assert (passage.query_text, passage.crowd) == (BARE_A, 500)
    (passage,) = store.check(A).passages
    assert len({passage.source, *(place.source for place in passage.also_in)}) == 500


def test_fifty_sources_are_all_reported(stocked):
    store = stocked({f"{n}": prose(n) for n in range(60)})
    finding = store.check(" ".join(prose(n, 20) for n in range(50)))
    assert {one.source for one in finding.sources} == {f"lib/{n}" for n in range(50)}
    assert sum(one.share for one in finding.sources) == pytest.approx(finding.similarity) == 1


@pytest.mark.parametrize("method", ["align", "t9"])
def test_a_template_is_neither_found_nor_counted(stocked, method):
    assignment = prose(1, 60)
    store = stocked({"other": f"{assignment}\n\n{A}"})
    finding = store.check(f"{assignment}\n\n{A} {B}", template=assignment, method=method)
    assert found(finding) == [("lib/other", BARE_A)]
    assert (finding.words, finding.similarity) == (28, pytest.approx(15 / 28))
    assert [(span.reason, span.words) for span in finding.left_out] == [("template", 60)]


def test_a_reference_list_is_left_out_visibly_and_prose_after_it_is_not(stocked):
    entries = "\n\nReferences\n\nAnybody, A. (2020). On oars. Journal of Boats, 3(2), 1-9.\n\n"
    store, query = stocked({"a": prose(1) + entries, "b": A}), B + entries + A
    finding = store.check(query)
    assert found(finding) == [("lib/b", BARE_A)]
    assert [span.reason for span in finding.left_out] == ["references"]
    assert len(store.check(query, keep_references=True).passages) == 2


def test_an_excluded_source_passes_its_passage_on(stocked):
    store, query = stocked({"best.txt": f"{A} {B}", "old/next.txt": A}), f"{A} {B}"
    assert store.check(query).passages[0].also_in[0].source == "lib/old/next.txt"
    without = store.check(query, exclude=["best.*"])
    assert found(without) == [("lib/old/next.txt", BARE_A)]
    assert (without.similarity, without.searched.documents) == (pytest.approx(15 / 28), 1)
    assert store.check(query, exclude=["best.txt", "old"]).similarity == 0


def test_a_file_is_not_its_own_source_but_its_copy_is(stocked, tmp_path):
    store = stocked({"a.txt": A})
    (tmp_path / "link.txt").symlink_to("lib/a.txt")
    for query in map(read_one, ["lib/a.txt", "link.txt"]):
        assert (store.check(query).similarity, store.sources(query)) == (0, [])
    assert found(stocked({"copy.txt": A}).check(read_one("lib/a.txt"))) == [
        ("lib/copy.txt", BARE_A)
    ]


def test_quotation_is_told_from_copying(stocked):
    store = stocked({"a": A, "b": B})
    finding = store.check(f"One reads that “{BARE_A}” (Anybody, 2020).\n\n{B}")
    assert [(p.quoted, p.cited) for p in finding.passages] == [(True, True), (False, False)]
    assert (finding.similarity, finding.similarity_unquoted) == pytest.approx((28 / 33, 13 / 33))


def test_a_partly_quoted_passage_is_cut_unless_the_marks_are_the_sources():
    query = f"“{A}” {B}"
    pieces = echoline.compare(query, f"{A} {B}").passages
    assert [(p.quoted, p.query_text, p.source_text) for p in pieces] == [
        (True, BARE_A, BARE_A),
        (False, BARE_B, BARE_B),
    ]
    assert [passage.quoted for passage in echoline.compare(query, query).passages] == [False]


def test_min_words(stocked):
    store = stocked({"a": A})
    assert [len(store.check(A, min_words=n).passages) for n in (15, 16)] == [1, 0]
    assert store.check(f"{B} Eleven wooden oars behind the crooked shed.", min_words=5).passages


def test_where_selects_by_metadata(store):
    for year, text in (("2024", A), ("2026", B)):
        store.index(
            write(year, {"e.txt": text}), prefix=year, labels=Labels(metadata={"year": year})
        )
    earlier = "metadata['year']::INT < 2025 -- earlier"
    assert found(store.check(f"{A} {B}", where=earlier)) == [("2024/e.txt", BARE_A)]
    assert [one.source for one in store.sources(f"{A} {B}", where=earlier)] == ["2024/e.txt"]
    assert store.check(A, where="false").searched.documents == 0


def test_a_kept_selection_follows_writes_tables_and_files(store):
    def searched(where):
        return store.check(A, where=where).searched.documents

    store.add([{"id": "a", "text": A}])
    assert searched("words > 3") == 1
    store.add([{"id": "b", "text": B}])
    assert searched("words > 3") == searched("words > 3") == 2
    store.sql("CREATE TABLE chosen AS SELECT 'a' AS name")
    for count, names in enumerate(["a", "a\nb"], 1):
        write(".", {"chosen.csv": f"name\n{names}"})
        assert searched("name IN (FROM 'chosen.csv')") == searched("name IN (FROM chosen)") == count
        store.sql("INSERT INTO chosen VALUES ('b')")


def test_an_authors_own_work_is_marked_and_can_be_left_out(stocked):
    files = {"ann/old.txt": A, "bo/old.txt": B, "ann/new.txt": f"{A} {B}"}
    store = stocked(files, labels=Labels(author_from_folder=True))
    query = read_one("lib/ann/new.txt")
    assert [passage.same_author for passage in store.check(query).passages] == [True, False]
    assert found(store.check(query, exclude_own=True)) == [("lib/bo/old.txt", BARE_B)]
    assert store.check(Document("q", A, author="ANN"), exclude_own=True).similarity == 0
    with pytest.raises(InputError, match="has no author"):
        store.check(A, exclude_own=True)


def test_peers_stand_in_for_their_stored_versions(stocked):
    store = stocked({"one.txt": prose(5), "book.txt": B})
    write("lib", {"one.txt": f"{A} {B}", "two.txt": f"{A} x {prose(5)}"})
    one, two = store.check_many(map(read_one, ["lib/one.txt", "lib/two.txt"]), peers=True)
    assert found(one) == [(two.query, BARE_A), ("lib/book.txt", BARE_B)]
    assert found(two) == [(one.query, BARE_A)]
    assert one.searched.documents == 2


def test_sql_and_python_agree(stocked):
    store, query = stocked({"a": A, "b": B}), f"{B} {prose(1)} {A}"
    rows = store.sql("SELECT source, query_start, score FROM passages($1)", [query]).fetchall()
    assert rows == [(p.source, p.query_start, p.score) for p in store.check(query).passages]
    similarity = store.sql("SELECT similarity FROM comparison($1, $2)", [query, A]).fetchall()[0]
    assert similarity == (echoline.compare(query, A).similarity,)
    assert store.sql("FROM passages(NULL)").fetchall() == []
    assert len(store.sql("FROM documents").df()) == len(store.sql("FROM documents").pl()) == 2


def test_sql_sees_the_callers_data_frame(stocked):
    store = stocked({"a": A, "b": B})
    essays = store.sql("SELECT 7 AS n, $1 AS body", [B]).df()
    assert len(essays) == 1
    assert store.sql("SELECT n, source FROM essays, passages(body)").fetchall() == [(7, "lib/b")]


def test_dialogue_in_reworded_text_does_not_cut_it():
    source = f"{prose(1, 60)} {prose(2, 30)} {prose(3, 60)}"
    speech = " ".join(word if at % 3 else "well" for at, word in enumerate(prose(2, 30).split()))
    (passage,) = echoline.compare(f"{prose(1, 60)} “{speech}” {prose(3, 60)}", source).passages
    assert (passage.kind, passage.words) == ("edited", 150)


def test_a_quotation_over_two_paragraphs_may_hold_another():
    source = f'{A}\n\nHe wrote "all is well" in the log. {B}'
    assert echoline.compare(f'Anybody (2020) has: "{source}" Yes.', source).similarity_unquoted == 0


def test_an_indent_cuts_a_passage_only_with_a_citation():
    parts = prose(1, 100), prose(2, 60), prose(3, 100)
    for citation, quoted in (("", [False]), (" (Anybody, 2020)", [False, True, False])):
        query = f"{parts[0]}\n\n    {parts[1]}{citation}\n\n{parts[2]}"
        assert [p.quoted for p in echoline.compare(query, " ".join(parts)).passages] == quoted


def test_classmates_who_quote_one_book_have_it_as_their_source(stocked):
    essays = [f'"{A}" (Anybody, 2020). Mine.', f'She says: "{A}" (Anybody, 2020). Also hers.']
    findings = stocked({"book": A}).check_many(essays, peers=True)
    counted = [[one.source for one in finding.sources if one.share] for finding in findings]
    assert counted == [["lib/book"]] * 2


def test_fillers_in_place_of_spaces_hide_nothing():
    assert echoline.compare(A.replace(" ", "\u3164"), A).similarity == 1
