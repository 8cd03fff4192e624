import gc
import weakref

import pytest
from hands import works, written

import echoline
from echoline.cli.authorship import METHODS
from echoline.queries.style.authorship import judge, known
from echoline.warehouse.schema import ALL_DOCUMENTS
from support import write

BY_FOLDER = echoline.Labels(author_from_folder=True)
UNBALANCED = works(Ada=9, Bo=3, Cy=3)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("known"), UNBALANCED)
    with echoline.temporary() as store:
        store.index(folder, prefix="lib", labels=BY_FOLDER)
        yield store


@pytest.fixture(scope="module")
def authors(library):
    return echoline.Authors(library)


def test_the_command_offers_every_method():
    assert list(judge.METHODS) == METHODS


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("author", ["Ada", "Bo", "Cy"])
def test_each_method_finds_the_author_among_unequal_classes(authors, method, author):
    # The majority reads no small words, so each text also repeats some of its author's sentences.
    echoes = " ".join(written(author, number, 30) for number in range(3))
    found = authors.attribute(f"{written(author, 'new')} {echoes}", method)
    assert (found.author, found.decided, found.method) == (author, True, method)
    assert 0 < found.confidence <= 1


@pytest.mark.parametrize("method", METHODS)
def test_a_known_text_does_not_vote_for_itself(method):
    misfiled = " ".join(written("Bo", number, 100) for number in range(4))
    texts = {who: [written(who, number) for number in (1, 2, 3)] for who in ("Ada", "Bo")}
    found = echoline.attribute(misfiled, {**texts, "Ada": [*texts["Ada"], misfiled]}, method)
    assert (found.author, found.held_out) == ("Bo", ["Ada/4"])


@pytest.mark.parametrize("method", ["keselj", "ngram", "ngram-bayes", "bcl", "majority"])
def test_holding_a_text_out_is_like_never_knowing_it(library, authors, method):
    text, others = UNBALANCED["Bo/0.txt"], echoline.Authors(library, where="name <> 'lib/Bo/0.txt'")
    tuning = {"piece": 0} if method.startswith("ngram") else {}
    held, unknown = (one.attribute(text, method, **tuning) for one in (authors, others))
    assert held.candidates == unknown.candidates


@pytest.mark.parametrize(
    ("method", "distance"),
    [
        ("ngram", "ngram_distance($text, text, 8)"),
        ("bcl", "bcl_distance($text, text)"),
        ("ngram-simplified", "simplified_distance($text, text, 8)"),
    ],
)
def test_the_vote_is_what_the_scalar_functions_give(library, method, distance):
    text, two = written("Cy", "new"), "author <> 'Cy'"
    (expected,) = library.sql(
        f"""SELECT rank_vote(
            list(d) FILTER (author = 'Ada'), list(d) FILTER (author = 'Bo'), $depth
        ) FROM (SELECT author, {distance} AS d FROM documents JOIN texts USING (doc_id))""",
        {"text": text, "depth": 3 if method == "bcl" else None},
    ).fetchall()[0]
    found = echoline.Authors(library, where=two).attribute(text, method, piece=0)
    assert dict(found.candidates)["Ada"] == pytest.approx(expected)


def test_the_two_methods_must_agree(authors):
    found = [authors.attribute(written("stranger", seed), "agreement") for seed in range(12)]
    agree = [len({vote.author for vote in one.votes if vote.lead}) == 1 for one in found]
    assert {one.decided for one in found} == {True, False}
    assert all(same for one, same in zip(found, agree, strict=True) if one.decided)


def test_the_default_explains_itself(authors):
    found = authors.attribute(written("Bo", "new"))
    assert [vote.author for vote in found.votes] == ["Bo"] * 6
    words = {f.feature: f for f in found.features if f.kind == "words"}
    favourite = next(words[word] for word in ("to", "in", "that", "was") if word in words)
    assert min(favourite.in_query, favourite.in_author) > 2 * favourite.in_runner_up


def test_a_stranger_is_none_of_these(authors):
    found = [authors.attribute(written("stranger", seed)) for seed in range(5)]
    assert not any(one.decided for one in found)
    assert sum(one.none_of_these for one in found) >= 3


def test_half_of_one_author_and_half_of_another_is_undecided(authors):
    found = authors.attribute(written("Bo", "new", 200) + " " + written("Cy", "new", 200))
    assert found.verdict == "undecided"
    assert {candidate.author for candidate in found.candidates[:2]} == {"Bo", "Cy"}


def test_another_language_is_none_of_these(authors):
    found = authors.attribute("Der Leuchtturm steht seit hundert Jahren auf dem Felsen. " * 20)
    assert (found.none_of_these, found.decided, found.confidence) == (True, False, 0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["", "?!", "A", "Of the kaba and a moda the of saba."])
def test_a_short_text_is_never_decided(authors, method, text):
    found = authors.attribute(text, method)
    assert (found.verdict, found.confidence) == ("too short", 0)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "texts", [{"Ada": "A", "Bo": "B"}, dict.fromkeys("XY", written("Cy", 1, 600))]
)
def test_known_texts_that_teach_nothing_decide_nothing(texts):
    with echoline.Authors(texts) as authors:
        found = {method: authors.attribute(written("Ada", 1), method) for method in METHODS}
    # The classifier stops short of the exact tie.
    assert {method for method, one in found.items() if one.decided} <= {"svm"}


def test_one_long_text_by_each_author_is_enough():
    texts = {who: written(who, 1, 2000) for who in ("Ada", "Bo")}
    with echoline.Authors(texts) as authors:
        assert authors.attribute(written("Bo", 2)).headline.startswith("Most like Bo")
        assert "No other text by Bo" in authors.attribute(texts["Bo"]).reason
        with pytest.raises(echoline.UsageError, match="each author has only one"):
            authors.evaluate()


def test_too_much_known_text_is_sampled_from_the_largest_class(library, monkeypatch, caplog):
    monkeypatch.setattr(known, "LIMITS", known.KnownLimits(known_pieces=10))
    with library.searchers.acquire() as searcher:
        sampled = known.Known(searcher, ALL_DOCUMENTS)
    assert list(map(len, sampled.by_author(()))) == [4, 3, 3]
    assert "even sample" in caplog.text


def test_sql_attributes_a_column_of_texts(library):
    rows = library.sql(
        "SELECT d.author = a.author, a.held_out = [name] "
        "FROM documents d JOIN texts USING (doc_id), attribute(text) a"
    ).fetchall()
    assert rows == [(True, True)] * 15
    assert library.sql("FROM attribute(NULL)").fetchall() == []


def test_sql_ranks_the_authors_for_each_voter(library):
    rows = library.sql(
        "SELECT voter, author FROM author_scores($text, 'agreement') WHERE rank = 1",
        {"text": written("Cy", "new")},
    ).fetchall()
    assert rows == [("agreement", "Cy"), ("bcl", "Cy"), ("ngram", "Cy")]


def test_distributions_ignore_case_and_accents(library):
    rows = library.sql("FROM distributions('Éa, e 12') WHERE share > 0").fetchall()
    assert [(value, round(share * 3)) for _, value, share in rows] == [
        *[("1", 1), ("2", 2)],
        *[("a", 1), ("e", 2)],
    ]


def test_a_text_is_mapped_beside_its_author(library):
    nearest = library.sql(
        "WITH map AS MATERIALIZED (FROM style_map([$text])) "
        "SELECT arg_min(b.author, (a.x - b.x) ** 2 + (a.y - b.y) ** 2) "
        "FROM map a, map b WHERE a.text_no = 1 AND b.author IS NOT NULL",
        {"text": written("Cy", "new")},
    )
    assert nearest.fetchall() == [("Cy",)]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"method": "guess"}, "method must be one of"),
        ({"n": 3}, "takes no n"),
        ({"method": "ngram", "n": 0}, "n must be from"),
        ({"method": "bcl", "piece": 5}, "piece must be from"),
    ],
)
def test_a_bad_setting_is_named(authors, given, message):
    with pytest.raises(echoline.UsageError, match=message):
        authors.attribute("text", **given)


def test_a_changed_warehouse_is_learned_anew(stocked):
    store = stocked(works(Ada=2, Bo=2), labels=BY_FOLDER)
    authors, text = echoline.Authors(store), written("Cy", "new")
    assert authors.attribute(text).author != "Cy"
    with store.searchers.acquire() as searcher:
        before = weakref.ref(searcher)
    del searcher
    stocked(works(Cy=2), labels=BY_FOLDER)
    assert authors.attribute(text).author == "Cy"
    gc.collect()
    assert before() is None
