"""Who handed in what, on each platform. All names are invented."""

import shutil
from pathlib import Path

import pytest

import echoline
import platforms
from platforms import PLATFORMS, Student, export, zipped
from support import prose, records, run, write

ANN, BO, CY, OTHER_ANN = map(
    Student, ("Ann Lee", "Bo Ray", "Cy Kim", "Ann Lee"), (101, 102, 103, 201)
)
ESSAY, OTHER = prose("essay", 100), prose("other", 100)
each_platform = pytest.mark.parametrize("platform", PLATFORMS, ids=lambda one: one.__name__)


def similarities(*arguments):
    return [one["similarity"] for one in sorted(records("check", *arguments), key=by_query)]


def by_query(finding):
    return finding["query"]


def bylines(*names, place="a.zip"):
    files = dict.fromkeys(names, ESSAY)
    path = zipped(place, files) if place.endswith(".zip") else write(place, files)
    read = {one.name: one for one in echoline.read_documents(path)}
    return [read[f"{path.absolute()}/{name}"].byline for name in names]


def authors(*names, **options):
    return [one.author for one in bylines(*names, **options)]


@each_platform
@pytest.mark.parametrize("lay_out", [zipped, write], ids=["zipped", "unpacked"])
def test_the_copier_counts_and_the_resubmitter_does_not(platform, lay_out):
    ending = ".zip" if lay_out is zipped else ""
    run("index", lay_out(f"draft{ending}", export(platform, 1, {ANN: ESSAY, BO: OTHER})))
    final = {ANN: f"{ESSAY} {prose(1, 100)}", BO: prose(2), CY: OTHER}
    found = records("check", lay_out(f"final{ending}", export(platform, 2, final)), "--peers")
    assert records("status")[0]["documents"] == 2
    assert [(one["similarity"], one["words"]) for one in found] == [(1, 100), (0, 200), (0, 200)]
    assert {one["hand_in"]["platform"] for one in found} == {platform.__name__}
    (own,) = (source for one in found for source in one["sources"] if source["own_submission"])
    has_id = platform not in (platforms.moodle, platforms.teams, platforms.classroom)
    assert (own["holds"], own["own_reason"]) == (0.5, "same platform id" if has_id else "same name")
    assert f"own work (100 words, {own['own_reason']})" in run("check", f"final{ending}").stdout


@pytest.mark.parametrize("platform", [one for one in PLATFORMS if one is not platforms.teams])
def test_a_namesake_is_another_person(platform):
    run("index", zipped("draft.zip", export(platform, 1, {ANN: ESSAY, BO: prose(1)})))
    essays = {ANN: OTHER, OTHER_ANN: f"{ESSAY} {OTHER}", BO: prose(2)}
    found = records("check", zipped("final.zip", export(platform, 2, essays)), "--peers")
    assert sorted(one["similarity"] for one in found) == [0, 1, 1]


@each_platform
def test_the_folder_option_and_a_single_file_give_the_same_student(platform):
    files = export(platform, 1, {ANN: ESSAY, BO: OTHER})
    whole = {one.name: one.byline for one in echoline.read_documents(write("class", files))}
    labels = echoline.Labels(author_from_folder=True)
    for name, byline in whole.items():
        assert echoline.read_one(name, labels).byline == byline and byline.authors


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Ann Lee_48100_assignsubmission_file_/Essay 1.docx.txt"], ["Ann Lee"]),
        (["Ann Lee_48100_assignsubmission_file_Essay_1.txt"], ["Ann Lee"]),
        (["Ann Lee_48100_assignsubmission_onlinetext/onlinetext.html"], ["Ann Lee"]),
        (["Participant_7_assignsubmission_file/a.txt"], ["Participant 7"]),
        (["Ann Lee_1_assignsubmission_file/raybo_7104_99104_a.txt"], ["Ann Lee"]),
        (["Group A-Eve Santos-Ruiz_48100_assignsubmission_file/a.txt"], ["Eve Santos-Ruiz"]),
        (["Eve Santos-Ruiz_48100_assignsubmission_file/a.txt"], ["Eve Santos-Ruiz"]),
        (["Jean-Luc Moreau_5_assignsubmission_file/a.txt"], ["Jean-Luc Moreau"]),
        (["x/leeann_LATE_7103_99103_Essay 1.txt"], ["leeann"]),
        (["leeann_7103_text.html"], ["leeann"]),
        (["LATE_anon_a1B2c_99103_Essay.txt"], ["Participant a1B2c"]),
        (["lee_ann7103_question_55_99103_a.txt"], ["leeann"]),
        (["kayai̇pek_7_12_a.txt", "शर्माअनु_8_13_a.txt"], ["kayai̇pek", "शर्माअनु"]),
        (["team_a_7103_99103_a.txt", "team_1_7104_99104_a.txt"], ["team_a", "team_1"]),
        (["Essay_draft_alee_attempt_2024-03-01-10-22-31_my_essay.txt"], ["alee"]),
        (
            [f"E_1_{user}_attempt_2024-03-01-10-22-31_a.txt" for user in ("ann_lee", "kim_lee")],
            ["ann_lee", "kim_lee"],
        ),
        (["12-34 - Mary-Ann Roe - 4 maart 2025 2126 - my - essay.txt"], ["Mary-Ann Roe"]),
        (["12-34 - Red Foxes - Ann Lee - Dec 5, 2024 1149 AM/a.txt"], ["Ann Lee"]),
        (["E/Lee, Ann(alee)_Submission attachment(s)_a.txt"], ["Ann Lee"]),
        (["E/Red Foxes (a-1)/Adjuntos de la entrega/a.txt"], ["Red Foxes"]),
        (["Student Work/Working files/Ann Lee/Essay 1/a.txt"], ["Ann Lee"]),
        (["S/Abgaben/Team 88/Lee_Bo_b_lee_4712/a.txt"], ["Bo Lee"]),
    ],
)
def test_each_form_gives_its_student(names, expected):
    assert authors(*names) == expected


@pytest.mark.parametrize("place", ["a.zip", "essays", "submissions"])
@pytest.mark.parametrize(
    "names",
    [
        ["hist_101_2024_ann.txt", "hist_101_2024_bob.txt"],
        ["hist_101_55123_ann.txt", "hist_101_55124_bob.txt"],
        ["hist_101_2023_ann.txt", "bio_102_2024_bob.txt"],
        ["essay_2024_123456_ann.txt", "essay_2024_123457_bob.txt"],
        ["img_001_0002_a.txt", "img_002_0003_a.txt"],
        ["backup_db_full_2024-03-01-10-22-31.txt"],
        ["Jane Austen - Letters.txt", "Mary Shelley - Letters.txt"],
        [f"World History/Midterm/Version 1/{who}.txt" for who in ("ann", "bob")],
        ["exam1_question_3_48213_ann.txt", "exam1_question_3_48214_bob.txt"],
        ["old (1)/notes.txt", "Lee, Ann(1)/notes.txt"],
        ["my_own_notes_2024/a.txt", "plans/house/Version 1/a.txt"],
    ],
)
def test_loose_files_are_no_export(names, place):
    assert authors(*names, place=place) == [None] * len(names)


def test_loose_files_of_one_course_count_against_each_other():
    write("class", {f"hist_101_2024_{who}.txt": ESSAY for who in ("ann", "bob")})
    assert similarities("class", "--peers") == [1, 1]
    run("index", "class/hist_101_2024_ann.txt")
    run("check", "class/hist_101_2024_bob.txt", "--fail-above", "0.5", status=3)


def in_moodle(name, essays):
    return zipped(
        name, {f"{who}_assignsubmission_file/a.txt": text for who, text in essays.items()}
    )


@pytest.mark.parametrize(
    ("last_year", "this_year"),
    [
        (["Group 1_12", "Group 2_13"], ["Group 1_57", "Group 2_58"]),
        (["Group 1_12", "Group 2_13"], ["Group 1_12", "Group 2_13"]),
        (["Red Foxes_12", "Default group"], ["Red Foxes_57", "Default group"]),
        (["Red Team_1", "Blue Team_2"], ["Red Team_11", "Blue Team_12"]),
        (["Katılımcı_101", "Katılımcı_102"], ["Katılımcı_901", "Katılımcı_902"]),
        (["Người tham gia_1", "Người tham gia_2"], ["Người tham gia_3", "Người tham gia_4"]),
    ],
)
def test_no_group_and_no_anonymous_name_clears_anyone(last_year, this_year):
    run("index", in_moodle("old.zip", dict(zip(last_year, (ESSAY, OTHER), strict=True))))
    new = dict(zip(this_year, (ESSAY.upper(), prose(3)), strict=True))
    assert sorted(similarities(in_moodle("new.zip", new))) == [0, 1]
    assert records("sql", "SELECT DISTINCT authors FROM documents") == [{"authors": []}]


@pytest.mark.parametrize(
    ("folders", "expected"),
    [
        (["Team 1-A_12", "Team 1-B_13"], [1, 1]),
        (["Law and Society_12", "Media and Society_13"], [1, 1]),
        (["Red Foxes-Ann Lee_1", "Red Foxes-Bo Ray_2"], [0, 0]),
        (["Red Foxes-Katılımcı_1", "Red Foxes-Katılımcı_2"], [0, 0]),
        (["Team 1-A-Ann Lee_1", "Team 1-B-Bo Ray_2"], [1, 1]),
    ],
)
def test_only_teammates_do_not_count(folders, expected):
    assert similarities(in_moodle("a.zip", dict.fromkeys(folders, ESSAY)), "--peers") == expected


def test_papers_that_are_named_by_volume_and_page_are_no_export():
    names = "nature_567_305_climate.txt", "science_363_1280_ocean.txt"
    assert authors(*names, place="papers") == [None, None]


def test_a_folder_that_is_used_again_holds_other_groups():
    def unpack(*folders, text):
        shutil.rmtree("class", ignore_errors=True)
        return write("class", {f"{one}_assignsubmission_file/a.txt": text for one in folders})

    run("index", unpack("Group 1-Ann Lee_1", "Group 1-Bo Ray_2", text=ESSAY))
    assert similarities(unpack("Group 1-Cy Kim_11", "Group 1-Di Fox_12", text=ESSAY)) == [1, 1]


def test_a_group_with_no_number_is_not_taken_for_an_earlier_one():
    run("index", in_moodle("old.zip", {"Default group": ESSAY, "Owls_1": prose(1)}))
    assert similarities(in_moodle("new.zip", {"Default group": ESSAY, "Owls_2": OTHER})) == [1, 0]


def test_groups_of_one_section_are_no_teammates():
    essays = {"Section A-Red Foxes_1": ESSAY, "Section A-Blue Whales_2": f"{ESSAY} {OTHER}"}
    assert similarities(in_moodle("a.zip", essays), "--peers") == [0.5, 1]


def test_a_groups_files_stay_its_own_in_a_later_download():
    files = {"Group 1_12_assignsubmission_file/draft.txt": ESSAY}
    run("index", zipped("monday.zip", files))
    files["Group 1_12_assignsubmission_file/final.txt"] = f"{ESSAY} {OTHER}"
    assert similarities(zipped("friday.zip", files), "--peers") == [0, 0]


def test_a_link_is_not_read_as_an_essay():
    page = "<p>This submission was a url, we're taking you to the url link now. Click Here.</p>"
    files = {
        "leeann_7103_link.html": page,
        "raybo_7104_link.html": page,
        "kimcy_7105_9_a.txt": ESSAY,
    }
    result = run("check", zipped("a.zip", files), "--peers", "--html", "r.html", status=1)
    assert result.stderr.count("handed in a link, which was not read") == 2
    assert "leeann: link.html" in Path("r.html").read_text("utf-8")


def test_what_lies_in_a_handed_in_archive_is_its_students():
    inner = zipped("work.zip", {"Bo Ray_7_assignsubmission_file/a.txt": ESSAY}).read_bytes()
    outer = zipped("a.zip", {"Ann Lee_1_assignsubmission_file/work.zip": inner})
    assert echoline.read_one(outer).authors == ["Ann Lee"]


def test_a_class_from_another_platform_seems_to_be_the_same():
    essays = {who: prose(who.id) for who in (ANN, BO, CY)}
    run("index", zipped("moodle.zip", export(platforms.moodle, 1, essays)))
    for one in records("check", zipped("canvas.zip", export(platforms.canvas, 1, essays))):
        assert one["similarity"] == 1 and one["sources"][0]["probably_own"]
        assert [w["kind"] for w in one["warnings"]] == ["probably-own", "same-submissions"]
    rows = (f"{next(iter(platforms.canvas(who, 1, '')))},{who.name}" for who in essays)
    write(".", {"who.csv": "\n".join(["file,author", *rows])})
    assert similarities("canvas.zip", "--metadata", "who.csv") == [0, 0, 0]


def test_a_class_that_copies_one_old_essay_is_not_excused():
    run("index", zipped("old.zip", export(platforms.moodle, 1, {Student("Di Fox", 9): ESSAY})))
    new = zipped("new.zip", export(platforms.moodle, 2, dict.fromkeys((ANN, BO, CY), ESSAY)))
    assert [(one["similarity"], one["warnings"]) for one in records("check", new)] == [(1, [])] * 3


def test_an_export_that_is_uploaded_twice_is_stored_once(store):
    content = zipped("a.zip", export(platforms.canvas, 1, {ANN: ESSAY, BO: OTHER})).read_bytes()
    for name, added in (("a.zip", 2), ("a (1).zip", 0)):
        report = store.add(echoline.read_uploads([(name, content)]))
        assert (report.added, len(report.repeated)) == (added, 2 - added)


def test_hand_ins_outlast_merging_labelling_and_their_files(store):
    store.index(write("class", export(platforms.ilias, 1, {ANN: ESSAY, BO: OTHER})), prefix="c")
    asked = "SELECT name, authors, hand_in FROM documents ORDER BY name"
    before = store.sql(asked).fetchall()
    shutil.rmtree("class")
    store.label(before[0][0], author=None, metadata={"year": "1"})
    store.add([{"id": "z", "text": prose(1)}]), store.compact()
    assert store.sql(asked).fetchall()[:2] == before and before[0][2]["student_id"] == "101"
