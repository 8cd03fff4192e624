"""Changes of style, through the command, the API and SQL."""

import random
from pathlib import Path

import pytest

import echoline
from support import records, run, sheet, write

METHODS = ["interruption", "trigrams", "bcl"]
LOOK = "A change of style is a reason to look, and no more."


def voice(letters, sentences, seed=0):
    """Sentences by a made-up author, whose words are spelt with some consonants alone."""
    pick = random.Random(letters)
    words = [
        "".join(pick.choice(letters) + pick.choice("aeiou") for _ in range(pick.randint(1, 4)))
        for _ in range(400)
    ]
    pick.seed(seed)
    zipf = [1 / rank for rank in range(1, len(words) + 1)]
    drawn = ([*pick.choices(words, zipf, k=pick.randint(9, 20))] for _ in range(sentences))
    return "".join(" ".join(sentence).capitalize() + ". " for sentence in drawn)


BEFORE, AFTER, FOREIGN = voice("bdklm", 150, 1), voice("bdklm", 150, 2), voice("prstv", 30)
MIXED = BEFORE + FOREIGN + AFTER


def match(passage, start, end):
    """The share of their union that a passage and a stretch have in common."""
    starts, ends = (passage.query_start, start), (passage.query_end, end)
    return (min(ends) - max(starts)) / (max(ends) - min(starts))


@pytest.fixture
def essays():
    return write("essays", {"mixed.txt": MIXED, "own.txt": BEFORE + AFTER, "note.txt": "Too few."})


@pytest.mark.parametrize("method", METHODS)
def test_an_insertion_is_found(method):
    best = max(echoline.intrinsic(MIXED, method=method).passages, key=lambda one: one.score)
    least = 0.95 if method == "interruption" else 0.5
    assert match(best, len(BEFORE), len(BEFORE + FOREIGN)) > least
    assert best.query_text == MIXED[best.query_start : best.query_end]


@pytest.mark.parametrize("method", ["interruption", "trigrams"])
def test_one_voice_gives_no_passage(method):
    finding = echoline.intrinsic(BEFORE + AFTER, method=method)
    assert (finding.judged, finding.passages, finding.similarity) == (True, [], 0)


@pytest.mark.parametrize("before, after", [("", BEFORE), (BEFORE, "")], ids=["first", "last"])
def test_a_foreign_opening_or_ending_is_found(before, after):
    (passage,) = echoline.intrinsic(before + FOREIGN + after).passages
    assert match(passage, len(before), len(before + FOREIGN)) > 0.95


def test_two_insertions_are_two_passages():
    second = voice("fgnz", 20)
    one, two = echoline.intrinsic(MIXED + second + voice("bdklm", 100, 3)).passages
    assert match(one, len(BEFORE), len(BEFORE + FOREIGN)) > 0.9
    assert match(two, len(MIXED), len(MIXED + second)) > 0.9


def test_offsets_count_code_points_in_any_script():
    latin = "bdklmprstvaeiou"
    cyrillic = str.maketrans(latin + latin.upper(), "бдклмпрстваеиоуБДКЛМПРСТВАЕИОУ")
    head = "🙂🙂\r\n\r\n"
    found = echoline.intrinsic(head + MIXED.translate(cyrillic)).passages
    passage = max(found, key=lambda one: one.score)
    assert passage.query_text == FOREIGN.translate(cyrillic).removesuffix(". ")
    assert (passage.query_start, passage.query_line) == (len(head + BEFORE), 3)


def test_a_passage_names_its_page_and_the_words_that_set_it_apart():
    document = echoline.Document("essay", MIXED, pages=[0, 100, len(MIXED) - 100])
    (passage,) = echoline.intrinsic(document).passages
    assert passage.query_page == 2
    assert {word[0] for word in passage.frequent_words} <= set("prstv")
    assert {word[0] for word in passage.missing_words} <= set("bdklm")
    assert len(passage.frequent_words) == len(passage.missing_words) == 6


@pytest.mark.parametrize(
    ("aside", "reason"),
    [
        (f"“{FOREIGN.strip()}”", "quotation"),
        ("\n".join(" ".join(line.split()[:6]) for line in FOREIGN.split(". ")), "verse"),
    ],
    ids=lambda one: one[:9],
)
def test_what_is_no_running_prose_is_not_another_author(aside, reason):
    finding = echoline.intrinsic(f"{BEFORE}\n\n{aside}\n\n{AFTER}")
    assert (finding.passages, {span.reason for span in finding.left_out}) == ([], {reason})


def test_a_poem_is_judged_as_it_is():
    poem = "\n".join(" ".join(line.split()[:8]) for line in (BEFORE + AFTER).split(". "))
    assert echoline.intrinsic(poem).left_out == []


def test_a_check_explains_a_change_that_is_reused_and_shows_one_that_is_not(stocked):
    second = voice("fgnz", 20)
    text = MIXED + second + voice("bdklm", 100, 3)
    store, _ = stocked({"source.txt": FOREIGN}), write(".", {"essay.txt": text})
    assert store.check(text).style_changes is None
    reused, missing = store.check(text, style=True).style_changes
    assert (reused.explained, missing.explained) == (True, False)
    assert match(missing, len(MIXED), len(MIXED + second)) > 0.9
    in_sql = "SELECT explained FROM finding($text) f, style_changes($text, f.passages)"
    assert sorted(store.sql(in_sql, {"text": text}).fetchall()) == [(False,), (True,)]
    checking = "check", "essay.txt", "-w", store.root, "--style"
    assert "A source may be missing here" in run(*checking, "--html", "r.html").stdout
    assert "A source may be missing here" in Path("r.html").read_text("utf-8")
    assert sheet(*checking)[0]["unexplained_style"] == f"{missing.query_start}-{missing.query_end}"
    short = store.check("Too few words.", style=True)
    assert short.style_changes == [] and short.style_note.startswith("Too short")


def test_a_table_is_no_change_of_style():
    table = "".join(
        f"Row {n}: {n % 7} {n % 5} {n % 3} North, East {n % 4} Total.\n" for n in range(40)
    )
    finding = echoline.intrinsic(BEFORE + table + AFTER)
    assert finding.passages == [] and "table" in {span.reason for span in finding.left_out}


@pytest.mark.parametrize("method", METHODS)
def test_a_reference_list_is_not_judged(method):
    entries = (f"Marsh, T. ({1950 + n}). On the herons of bay {n}. Wader Press." for n in range(30))
    finding = echoline.intrinsic("\n\n".join([MIXED, "References", *entries]), method=method)
    assert [span.reason for span in finding.left_out] == ["references"]
    assert finding.words == len(MIXED.split())
    assert max(passage.query_end for passage in finding.passages) <= len(MIXED)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "text",
    ["a " * 500, "The same sentence stands here over and over again. " * 600, "灯台守" * 300],
    ids=["one letter", "one sentence", "no blanks"],
)
def test_a_text_that_only_repeats_itself_has_one_style(text, method):
    finding = echoline.intrinsic(text, method=method)
    assert finding.judged and finding.curve
    assert finding.passages == [] or method == "bcl"


def test_a_text_past_the_limit_is_refused():
    finding = echoline.intrinsic("a " * 1_000_001)
    assert not finding.judged and finding.note.startswith("Too long to judge")


def test_the_record_is_a_finding_with_no_source(essays):
    mixed, note, own = records("intrinsic", essays)
    (passage,) = mixed["passages"]
    assert (passage["source"], passage["source_start"], mixed["sources"]) == (None, None, [])
    assert mixed["similarity"] == pytest.approx(passage["words"] / len(MIXED.split()))
    assert mixed["note"] == LOOK
    assert (own["judged"], note["judged"]) == (True, False)
    assert records("intrinsic", essays, "--jobs", 1) == [mixed, note, own]


@pytest.mark.parametrize("form, stream", [("table", "stdout"), ("jsonl", "stderr")])
@pytest.mark.parametrize("text", ["", "Ten words are far too few to show any style."])
def test_a_short_text_is_said_to_be_so(text, form, stream):
    said = getattr(run("intrinsic", "-", "--format", form, stdin=text), stream)
    assert f"Too short to judge: it has {len(text.split())} words, and at least 500" in said
    assert "No change" not in said


def test_people_see_the_passage_and_how_to_read_it(essays):
    one = run("intrinsic", essays / "mixed.txt").stdout
    assert FOREIGN[:40] in one and LOOK in one
    assert "does not show that one person wrote it" in run("intrinsic", essays / "own.txt").stdout
    assert FOREIGN[:40] not in run("intrinsic", essays).stdout
    assert FOREIGN[:40] in run("intrinsic", essays, "--details").stdout


def test_the_sheet_has_a_row_per_passage_and_per_text_with_none(essays):
    rows = sheet("intrinsic", essays)
    assert [row["judged"] for row in rows] == ["true", "false", "true"]
    assert [FOREIGN[:200] in row["query_text"] for row in rows] == [True, False, False]


def test_an_unreadable_file_is_named_and_the_others_are_judged(essays):
    result = run("intrinsic", "gone.txt", essays / "mixed.txt", status=1)
    assert "gone.txt" in result.stderr and LOOK in result.stdout


def test_a_threshold_out_of_range_is_wrong_usage(essays):
    assert "between 0 and 1" in run("intrinsic", essays, "--threshold", 2, status=2).stderr
    assert not echoline.intrinsic(MIXED, method="bcl", threshold=90).passages
    with pytest.raises(echoline.UsageError, match="interruption, trigrams, bcl"):
        echoline.intrinsic(MIXED, method="guess")


def test_a_given_language_is_used_in_place_of_the_detected_one(essays):
    detected, given = (echoline.Document("own", BEFORE + AFTER, language=c) for c in (None, "fi"))
    assert echoline.intrinsic(given).curve != echoline.intrinsic(detected).curve
    assert records("intrinsic", essays / "mixed.txt", "--language", "xx")[0]["passages"]


def test_most_of_a_text_cannot_differ_from_the_rest(essays):
    (finding,) = records("intrinsic", essays / "mixed.txt", "--threshold", 1e-9)
    assert not finding["judged"] and not finding["passages"] and "Too uneven" in finding["note"]


def test_the_report_draws_the_curve_and_keeps_text_as_text(essays):
    write(essays, {"mixed.txt": MIXED.replace(FOREIGN[:99], FOREIGN[:99] + "<script>\x1b[2J ")})
    assert "\x1b" not in run("intrinsic", essays, "--details", "--html", "style.html").stdout
    page = Path("style.html").read_text("utf-8")
    assert (page.count("<polyline"), page.count('class="band"')) == (2, 1)
    assert LOOK in page and "Too short to judge" in page
    assert "&lt;script&gt;" in page and "<script" not in page


def test_sql_gives_the_same_passages_and_curve(stocked):
    store, finding = stocked({"mixed.txt": MIXED, "own.txt": AFTER}), echoline.intrinsic(MIXED)
    found = "SELECT name, query_start FROM documents JOIN texts USING (doc_id), intrinsic(text)"
    assert store.sql(found).fetchall() == [("lib/mixed.txt", finding.passages[0].query_start)]
    curve = f"SELECT at_char, value FROM style_curve('{MIXED}')"
    assert store.sql(curve).fetchall() == finding.curve
    assert store.sql("FROM style_finding(NULL)").fetchall() == []
