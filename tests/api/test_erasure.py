"""Erasing one person, and nobody else. All names are invented."""

import pytest

import echoline
from echoline import ErasureError
from echoline.indexer.migration import hand_ins_of
from platforms import Student, brightspace, canvas, export, moodle, zipped
from support import fingerprint, held_in, prose, records, run, write

ANN, OTHER_ANN, BO = Student("Ann Lee", 101), Student("Ann Lee", 201), Student("Bo Ray", 102)


def names(store):
    return [name for (name,) in store.sql("SELECT name FROM documents ORDER BY 1").fetchall()]


def row(name, author, text=None):
    return {"id": name, "author": author, "text": text or prose((name, author).__repr__())}


def test_a_name_that_is_given_is_one_name(store):
    bodies = "Ministry of Health and Sport", "Department of Culture and Sport"
    store.add([*map(row, "ab", bodies), row("c", "Ann Lee and Bo Ray")])
    assert store.erase(bodies[0]).documents == ["a"] and store.erase("bo ray").documents == ["c"]
    assert store.add([row("d", bodies[1]), row("e", "Ann Lee"), row("f", bodies[0])]).added == 2


def test_a_files_name_blocks_nobody_and_a_text_only_where_no_author_is_given(store):
    store.add([row("1", "Ann Lee", prose(1)), row("copy", "Bo Ray", prose(1))])
    store.erase("Ann Lee")
    later = [row("1", "Cy Kim"), row("2", None, prose(1)), row("3", "Di Fox", prose(1))]
    assert store.add(later).erased == 1 and names(store) == ["1", "3", "copy"]


def test_a_source_that_they_copied_whole_stays_and_is_named(stocked):
    store = stocked({"reading.txt": prose(1)})
    store.add([row("essay", "Ann Lee", prose(1))])
    assert "lib/reading.txt" in run("remove", "--author", "Ann Lee").stderr
    assert store.index(write("moved", {"reading.txt": prose(1)})).added == 1
    assert store.add([row("essay", None, prose(1))]).erased == 1


def test_a_like_name_stays_and_is_named(store):
    store.add([row("a", "Ann Lee"), row("b", "leeann")])
    assert store.erase("Ann Lee").mentions == ["An author with a like name: leeann"]


def test_of_two_erased_namesakes_only_one_is_lifted(store):
    for who in (ANN, OTHER_ANN):
        store.index(zipped(f"{who.id}.zip", export(canvas, 1, {who: prose(who.id)})))
        store.erase("leeann")
    with pytest.raises(ErasureError, match="Several people"):
        store.lift("leeann")
    assert len(store.lift("canvas:101")) == 1 == len(store.erasures())


@pytest.mark.parametrize(("platform", "name"), [(canvas, "leeann"), (moodle, "Ann Lee")])
def test_namesakes_are_refused_with_the_choice(store, platform, name):
    essays = {who: prose(who.id) for who in (ANN, OTHER_ANN, BO)}
    store.index(zipped("a.zip", export(platform, 1, essays)))
    before = fingerprint(store.root)
    with pytest.raises(ErasureError, match="2 people") as refusal:
        store.erase(name)
    first, second = (one.author for one in refusal.value.choices)
    assert second in run("remove", "--author", name, status=1).stderr
    assert fingerprint(store.root) == before
    (gone,) = store.erase(first).documents
    assert "101" in gone and len(names(store)) == 2
    essays = {who: prose(2 * who.id) for who in essays}
    again = store.index(zipped("a.zip", export(platform, 1, essays)))
    assert (again.erased, again.changed) == (1, 2)


def test_a_platforms_id_finds_their_work_under_another_name(store):
    store.index(zipped("a.zip", export(canvas, 1, {ANN: prose(1), BO: prose(2)})))
    store.index(zipped("b.zip", export(canvas, 2, {Student("Ann Orr", 101): prose(3), BO: "Hi"})))
    assert len(store.erase("leeann").documents) == 2
    later = zipped("c.zip", export(canvas, 3, {OTHER_ANN: prose(4), BO: prose(5)}))
    assert store.index(later).added == 2


def test_a_dry_run_and_a_refusal_change_nothing(store):
    store.add([row("a", "Ann Lee"), row("b", None)])
    store.close()
    before = fingerprint(store.root)
    (planned,) = records("remove", "b", "--author", "Ann Lee", "--dry-run")
    assert [one["name"] for one in planned["plan"]] == ["b", "a"] and planned["removed"] == 2
    assert "Did you mean Ann Lee?" in run("remove", "--author", "Lee", status=1).stderr
    assert fingerprint(store.root) == before


def test_erasures_are_listed_and_lifted(store):
    rows = [row("a", "Ann Lee"), row("b", "Bo Ray")]
    store.add(rows), store.close()
    run("remove", "--author", "Ann Lee", "--author", "Bo Ray")
    anns, bos = records("erasures")
    assert records("erasures", "ann lee") == [anns] and (bos["documents"], bos["finished"]) == (
        1,
        True,
    )
    assert "ann lee" not in held_in(store.root)
    assert (
        records("remove", "--author", "Ann Lee")[0]["removed"] == 0 and len(store.erasures()) == 2
    )
    run("erasures", "Ann Lee", "--lift"), run("erasures", bos["id"], "--lift")
    run("erasures", "Ann Lee", "--lift", status=2)
    assert store.add(rows).added == 2


def test_it_is_not_called_finished_while_a_reader_holds_the_files(store):
    store.add([row("a", "Ann Lee", f"Annsword {prose(1)}"), row("b", None)])
    with echoline.open(store.root) as reader:
        reader.check(prose(1))
        assert "not finished" in run("remove", "--author", "Ann Lee").stderr
        assert not store.erasures()[0].finished
    assert "not finished" not in run("remove", "--author", "Ann Lee").stderr
    assert store.erasures()[0].finished
    assert "annsword" not in held_in(store.root)


def test_a_list_of_the_class_that_format_2_stored_goes_too(store):
    files = export(brightspace, 1, {ANN: prose(1), BO: prose(2)})
    hand_ins = hand_ins_of(dict.fromkeys(files, 0))  # as the migration tells them
    store.add(echoline.Document(name, text, hand_in=hand_ins[name]) for name, text in files.items())
    assert store.erase("Ann Lee").documents[1:] == ["index.html"] and len(names(store)) == 1
