"""Did this person write it?"""

from pathlib import Path

import pytest
from hands import works, written

import echoline
from echoline.queries.style.authorship.known import Known
from echoline.warehouse.schema import ALL_DOCUMENTS
from support import records, run, sheet, write

CLASS = works(Ada=4, Bo=4, Cy=4, Di=4, Ed=4)
BY_FOLDER = echoline.Labels(author_from_folder=True)
BORROWED = written("Cy", "source", 900)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with echoline.temporary() as store:
        store.index(write(tmp_path_factory.mktemp("known"), CLASS), prefix="lib", labels=BY_FOLDER)
        store.add([echoline.Document("source", BORROWED)])
        yield store


@pytest.fixture(scope="module")
def authors(library):
    return echoline.Authors(library)


@pytest.mark.parametrize(
    ("writer", "claim"), [("Bo", "supported"), ("Ada", "contradicted"), ("stranger", "not")]
)
def test_a_claim_follows_the_hand(authors, writer, claim):
    found = [authors.attribute(written(writer, f"new {n}", 600), claimed=" bo") for n in range(4)]
    assert {one.claimed for one in found} == {"Bo"}
    assert all(one.claim != "supported" if claim == "not" else one.claim == claim for one in found)
    assert all((one.claim_probability > 0.9) == (writer == "Bo") for one in found)


def test_the_evidence_has_the_authors_texts_above_the_impostors(authors):
    found = authors.attribute(written("Bo", "new"), claimed="Bo")
    score, own, impostors = found.claim_evidence
    assert min(score, *own) > max(impostors)
    assert "4 other authors, 0% score as high. Bo is the nearest" in found.claim_headline


@pytest.mark.parametrize(
    ("text", "claimed", "where", "reason"),
    [
        (written("Ada", 9, 50), "Bo", None, "too short"),
        (written("Ada", 9), "Boo", None, "No text by Boo is known. Is it Bo?"),
        (written("Ada", 9), "Bo", "author < 'D'", "too few others to compare with: 2"),
        (written("Ada", 9), "Bo", "author = 'Bo'", "too few others to compare with: 0"),
        (written("Ada", 9), "Bo", "author <> 'Bo' OR name LIKE '%0.txt'", "Too little by Bo"),
        ("Der Leuchtturm steht seit hundert Jahren auf dem Felsen. " * 20, "Bo", None, "language"),
    ],
    ids=["short", "unknown", "two impostors", "none", "little known", "language"],
)
def test_what_cannot_be_judged_is_undecided_and_says_why(library, text, claimed, where, reason):
    authors = echoline.Authors(library, where=where)
    found = authors.attribute(text, claimed=claimed)
    assert (found.claim, found.claim_probability) == ("undecided", None)
    assert reason in found.claim_reason
    assert "undecided" in authors.report([found]).html


@pytest.mark.parametrize(
    ("foreign", "reason"),
    [(f"“{written('Cy', 'quoted', 600)}” (Marsh, 2001)", "quotation"), (BORROWED, "reuse")],
    ids=["quoted", "reused"],
)
def test_the_words_of_others_are_not_the_writers_style(authors, foreign, reason):
    text = f"{written('Bo', 'a', 200)}\n\n{foreign}\n\n{written('Bo', 'b', 200)}"
    found = authors.attribute(text, claimed="Bo")
    assert (found.author, found.claim) == ("Bo", "supported")
    ((why, start, end),) = ((one.reason, one.start, one.end) for one in found.left_out)
    assert why == reason and text[start:end] in foreign and end - start > 0.95 * len(foreign)


def test_dialogue_is_the_writers_own(authors):
    text = " ".join(f"“{written('Bo', n, 50)}” {written('Bo', -n, 20)}" for n in range(11, 18))
    assert authors.attribute(text).left_out == []


def test_a_whole_copy_is_judged_as_it_is(authors):
    found = authors.attribute(BORROWED[:-200], claimed="Bo")
    assert (found.author, found.claim) == ("Cy", "contradicted")
    assert "judged whole" in found.notes[0]


def test_what_a_known_text_copied_is_not_its_authors_style(stocked):
    padded = {name: f"{text} {BORROWED}" if "Bo" in name else text for name, text in CLASS.items()}
    store = stocked(padded, labels=BY_FOLDER)
    store.add([echoline.Document("source", BORROWED)])
    found = echoline.attribute(written("Cy", "new"), store, claimed="Bo")
    assert found.claim == "contradicted" and found.candidates[1].score < 1


def test_classmates_answers_to_the_same_task_do_not_count_against_a_late_one(stocked):
    task = [f"{a}{b}x" for a in "bdfgk" for b in "aeiou"]
    answers = {f"{who}/task.txt": written(who, 7, 400, task) for who in ("Ada", "Cy", "Di", "Ed")}
    store = stocked(CLASS | answers, labels=BY_FOLDER)
    found = echoline.attribute(written("Bo", 7, 400, task), store, claimed="Bo")
    assert found.held_out == [f"lib/{name}" for name in answers]
    assert found.claim_probability > 0.5 and "4 known texts on its subject" in found.notes[0]


def test_sql_holds_a_column_of_texts_against_their_authors(library):
    rows = library.sql(
        "SELECT DISTINCT a.claim FROM documents d JOIN texts USING (doc_id), "
        "attribute(text, claimed := d.author) a WHERE name SIMILAR TO '.*(Bo|source).*' ORDER BY 1"
    )
    assert rows.fetchall() == [("supported",), (None,)]


def test_only_the_default_judges_a_claim(authors):
    with pytest.raises(echoline.UsageError, match="judges no claim"):
        authors.attribute(written("Bo", 9), "delta", claimed="Bo")


def test_one_command_holds_a_class_against_its_earlier_work():
    run("index", write("known", CLASS), "--author-from-folder")
    hands = {"Ada": "Ada", "Bo": "Cy", "New": "Ed"}
    folder = "{}_1{}_assignsubmission_file/essay.txt".format
    names = {who: folder(who, n) for n, who in enumerate(hands)}
    write("class", {names[who]: written(hand, "new", 600) for who, hand in hands.items()})
    claims = {one["claimed"]: one["claim"] for one in records("attribute", "class")}
    assert claims == {"Ada": "supported", "Bo": "contradicted", "New": "undecided"}
    assert {row["claim"] for row in sheet("attribute", "class", "--claimed", "Ada")} > {"supported"}
    shown = run("attribute", "class", "--html", "class.html").stdout
    assert shown.index("contradicted") < shown.index("undecided") < shown.index("supported")
    assert "a reason to talk, not proof" in shown
    assert Path("class.html").read_text("utf-8").count("How much each text is like") == 2


def test_a_new_word_processor_contradicts_nobody():
    def typed(who, seed, mark):
        return written(who, seed).replace("a ", f"a{mark}s ")

    marks = {"Ada": "’", "Bo": "'", "Cy": "’", "Di": "’", "Ed": "’"}
    known = {who: [typed(who, n, mark) for n in range(4)] for who, mark in marks.items()}
    with echoline.Authors(known) as authors:
        own, other = (authors.attribute(typed(who, 9, "’"), claimed="Bo") for who in ("Bo", "Ada"))
    assert own.claim != "contradicted"
    assert other.claim != "supported" and "quotation marks" in other.claim_reason


def handed_in(folder, texts):
    name = "{}_{}_assignsubmission_file/essay.txt".format
    return write(folder, {name(who, 100 + n): text for n, (who, text) in enumerate(texts)})


def test_namesakes_are_not_held_against_each_others_work():
    hands = "Ada", "Bo", "Cy", "Di"
    handed_in("old", [(who, written(who, 1, 2000)) for who in hands])
    handed_in(
        "new", [(who, written(hand, 2)) for who, hand in (("Bo", "Bo"), ("Bo", "Cy"), ("Di", "Di"))]
    )
    found = records("attribute", "new", "--known", "old")[:2]
    assert [(one["claim"], one["claim_reason"][:12]) for one in found] == [
        ("undecided", "Two students")
    ] * 2


def test_who_is_copied_from_later_keeps_their_text():
    hands = "Ada", "Bo", "Cy", "Di"
    run("index", handed_in("old", [(who, written(who, 1, 2000)) for who in hands]))
    run("index", handed_in("new", [("Cy", written("Bo", 1, 1000) + written("Cy", 2))]))
    with echoline.open() as store, store.searchers.acquire() as searcher:
        known = Known(searcher, ALL_DOCUMENTS)
        sizes = {
            (one.author, one.words): len(t.split())
            for one, t in zip(known.labels, known.own_texts, strict=True)
        }
    assert sizes["Bo", 2000] == 2000 and min(sizes.values()) < 450
