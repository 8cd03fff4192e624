"""A class, from a platform's export to erasing one of its students. All names are invented."""

import shutil
from pathlib import Path

import echoline
from support import fingerprint, moodle, prose, records, run, sheet, write

READING, STOLEN = prose("reading", 40), prose("stolen", 120)


def by_author(*arguments, **expected):
    return {one["author"]: one for one in records("check", *arguments, **expected)}


def test_an_option_outranks_the_export_in_every_command():
    moodle("a.zip", {"Ann Lee/a.txt": STOLEN, "Bo Ray/a.txt": STOLEN})
    assert set(by_author("a.zip", "--peers")) == {"Ann Lee", "Bo Ray"}
    assert set(by_author("a.zip", "--peers", "--author-from-folder")) == {"Ann Lee", "Bo Ray"}
    assert "Ann Lee: a.txt" in run("check", "a.zip", "--peers").stdout
    assert "Bo Ray: a.txt" in run("pairs", "a.zip").stdout
    (pair,) = records("pairs", "a.zip", "--author", "Cy")
    assert (pair["a_author"], pair["b_author"], pair["cluster"]) == ("Cy", "Cy", None)
    write(".", {"q.txt": STOLEN, "s.txt": STOLEN, "who.csv": "file,author,year\nq.txt,Di,2\n"})
    for command in (("compare", "q.txt", "s.txt"), ("check", "q.txt", "--against", "s.txt")):
        (found,) = records(*command, "--metadata", "who.csv", "--meta", "course=H1")
        assert (found["author"], found["metadata"]) == ("Di", {"course": "H1", "year": "2"})
    assert sheet("compare", "q.txt", "s.txt", "--author", "Ed")[0]["author"] == "Ed"


def test_of_blackboards_form_only_the_typed_text_is_read():
    form = "Name: X (x)\nAssignment: E\n\nSubmission Field:\n{}\n\nComments:\nNone.\n\nFiles:\n"
    nothing = "There is no student submission text data for this assignment."
    files = {
        "E_alee_attempt_2024-03-01-10-22-31.txt": form.format(nothing),
        "E_alee_attempt_2024-03-01-10-22-31_a.txt": prose(1),
        "E_bray_attempt_2024-03-01-10-25-00.txt": form.format(f"<p>{STOLEN}</p>"),
    }
    found = records("check", write("gradebook", files), "--peers")
    assert {one["author"]: one["words"] for one in found} == {"alee": 200, "bray": 120}


def test_a_students_own_work_is_shown_and_not_counted():
    draft = f"{prose('ann')} {STOLEN}"
    run(
        "index",
        moodle("drafts.zip", {"Ann Lee/d.txt": draft}, 100),
        write("lib", {"s.txt": STOLEN}),
    )
    essays = {"Ann Lee/a.txt": draft, "Ann Lee/b.txt": prose("ann"), "Bo Ray/a.txt": prose("bo")}
    found = records("check", moodle("final.zip", essays), "--peers")
    assert [one["similarity"] for one in found] == [120 / 320, 0, 0]
    assert [Path(one["source"]).name for one in found[0]["sources"] if one["share"]] == ["s.txt"]
    own = [p for one in found for p in one["passages"] if p["own_submission"]]
    assert len(own) == 2 and all(p["same_author"] and not p["counted_words"] for p in own)


def test_two_students_of_one_name_are_two():
    moodle("a.zip", {"Ann Lee/a.txt": STOLEN, "Ann Lee /a.txt": STOLEN, "Bo/a.txt": prose(1)})
    for options in ((), ("--exclude-own",)):
        found = records("check", "a.zip", "--peers", *options)
        assert [one["similarity"] for one in found] == [1, 1, 0]


def test_one_author_for_a_whole_class_cannot_clear_it():
    write("class", {f"{n}.txt": STOLEN for n in range(4)})
    run("check", "class", "--peers", "--author", "Ann", "--fail-above", "0.5", status=3)


def test_an_export_downloaded_twice_is_the_same_submissions():
    moodle("a.zip", {"Ann Lee/a.txt": prose(1), "Bo Ray/a.txt": prose(2)})
    shutil.copy("a.zip", "a (1).zip")
    assert len(records("check", "a.zip", "a (1).zip", "--peers")) == 2
    run("index", "a.zip")
    for options in ((), ("--peers",)):
        found = records("check", "a (1).zip", *options)
        assert [(one["passages"], one["searched"]["documents"]) for one in found] == [([], 1)] * 2
    assert records("index", "a (1).zip")[0]["added"] == 0
    Path("a.zip").unlink()
    assert records("index", "a (1).zip")[0]["added"] == 2


def test_a_document_can_have_several_authors(store):
    store.add([{"id": "preprint", "text": STOLEN, "authors": ["Ann Lee", "Bo Ray", "Cy Dee"]}])
    store.add([{"id": "other", "text": prose(1)}])
    write(".", {"q.txt": STOLEN})
    options = "--author", "Di Fox", "--author", "bo ray"
    (found,) = records("check", "q.txt", *options)
    assert found["similarity"] == 1 and found["passages"][0]["same_author"]
    assert records("check", "q.txt", *options, "--exclude-own")[0]["similarity"] == 0


def a_class():
    """All have a cover sheet, five quote a reading, two collude, and three hand in one essay."""
    texts = {f"s{n:02}": prose(n, 300) for n in range(16)}
    texts |= {name: f"{texts[name]} {READING}" for name in list(texts)[:5]}
    texts |= {name: f"{texts[name]} {STOLEN} {STOLEN[::-1]}" for name in ("s04", "s05")}
    texts |= {name: f"{prose(name, 60)} {prose('ring', 200)}" for name in ("s13", "s14", "s15")}
    return moodle("a.zip", {f"{n}/a.txt": f"{prose('cover', 30)}\n\n{t}" for n, t in texts.items()})


def test_a_reading_blames_nobody_and_collusion_is_named():
    found = by_author(a_class(), "--peers")
    assert [set(list(found)[:3]), set(list(found)[3:5])] == [{"s13", "s14", "s15"}, {"s04", "s05"}]
    assert all(one["left_out"][0]["words"] == 30 for one in found.values())
    assert [p["common"] for p in found["s00"]["passages"]] == [True]
    assert [one["source"] for one in found["s00"]["sources"] if one["share"]] == [
        "(a common source)"
    ]
    assert [p["common"] for p in found["s04"]["passages"]] == [True, False]
    assert found["s09"]["similarity"] == 0


def test_both_sides_agree_on_what_is_common():
    """The reading is most of one essay, which is therefore held to name its partners."""
    texts = {f"s{n}/a.txt": f"{prose(n, 300)} {READING * (n < 4)}" for n in range(12)}
    found = by_author(moodle("a.zip", texts | {"short/a.txt": READING}), "--peers")
    common = {
        (name, source["author"]): source["common"]
        for name, one in found.items()
        for source in one["sources"]
        if source["author"]
    }
    assert common["s0", "s1"] and not common["short", "s0"]
    assert all(common[a, b] == common[b, a] for a, b in common)


def test_what_is_common_joins_nobody_into_a_cluster():
    pairs = records("pairs", a_class())
    assert [(one["cluster"], one["common"]) for one in pairs] == [
        *[(1, False)] * 3,
        (2, False),
        *[(None, True)] * 10,
    ]


def test_one_file_has_no_peers(stocked):
    (found,) = stocked({"a.txt": STOLEN}).check_many([STOLEN], peers=True)
    assert "other queries" not in found.searched.what


def test_an_erased_person_stays_erased_until_restored():
    essays = {"Ann Lee/a.txt": STOLEN, "Ann Lee/b.docx": "PK\x03\x04", "Bo Ray/a.txt": prose(2)}
    run("index", moodle("a.zip", essays), status=1)
    run("index", write("loose", {"x.txt": READING}), "--author", "Ann Lee")
    assert records("remove", "--author", "ann lee")[0]["removed"] == 2
    with echoline.open() as store:
        assert store.sql("SELECT author FROM documents").fetchall() == [("Bo Ray",)]
    stored = b"".join(filter(None, fingerprint("echoline-data").values()))
    assert b"Ann Lee" not in stored and b"ann lee" not in stored
    night = run("index", "a.zip", "loose")
    assert "0 added" in night.stdout and "Passed over 2 documents" in night.stderr
    assert "Ann" not in night.output
    assert records("index", "a.zip", "loose", "--restore", "Ann Lee", status=1)[0]["added"] == 2
    run("remove", "--author", "Nobody", status=1)


def test_a_groups_copies_are_its_own():
    names = "Group A-Ann Lee", "Group A-Bo Ray", "Group B-Cy Day"
    texts = prose(1), prose(1), f"{prose(2)} {prose(1)}"
    found = by_author(
        moodle("a.zip", {f"{n}/a.txt": text for n, text in zip(names, texts, strict=True)}),
        "--peers",
    )
    assert [one["own_submission"] for one in found["Ann Lee"]["sources"]] == [False, True]
    assert found["Cy Day"]["similarity"] == 0.5


def test_a_page_for_two_authors_shows_nothing_that_only_one_of_them_wrote():
    write("class", {"g1.txt": f"Secretword {STOLEN}", "g2.txt": STOLEN})
    write(".", {"who.csv": "file,author\ng1.txt,Ann; Bob\ng2.txt,Ann; Dan\n"})
    run("check", "class", "--peers", "--metadata", "who.csv", "--html", "r/")
    page = Path("r/Ann; Dan - g2.txt.html").read_text("utf-8")
    assert "Secretword" not in page and "Bob" not in page
    Path("class/g1.txt").unlink()
    again = run("check", "class", "--peers", "--metadata", "who.csv", "--html", "r/")
    assert "1 older page" in again.stderr
