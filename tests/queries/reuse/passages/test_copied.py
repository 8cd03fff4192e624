"""A citation credits the writer who put it there. All names are invented."""

import pytest

import echoline
from echoline import Document
from support import prose, records, write

ONE = [f"{prose(n, 20).replace('.', '').capitalize()}" for n in range(6)]
OWN = [prose(f"own {n}", 30) for n in range(4)]
ORLOV = "Orlov A. Herons of the north. Wader. 2016;3:1-9."
TERN = "Tern C. Gulls of the south. Wader. 2019;4:1-9."


def credits(text, source):
    return [(one.quoted, one.cited) for one in echoline.compare(text, source).passages]


def with_list(text, *entries):
    return f"{text}\n\nReferences\n" + "\n".join(f"{n}. {e}" for n, e in enumerate(entries, 1))


def of_class(ann, bob):
    write("class", {"ann.txt": ann, "bob.txt": bob})
    write(".", {"other.txt": prose("other")})
    return records("check", "class", "--against", "other.txt", "--peers")


def test_an_encyclopedia_pasted_with_its_marks():
    pasted = " ".join(f"{one}.[{n}]" for n, one in enumerate(ONE, 1))
    finding = echoline.compare(pasted, ". ".join(ONE))
    assert finding.similarity_uncredited == finding.similarity > 0.9


def test_a_whole_essay_with_its_citations():
    essay = " ".join(f"{one} (Orlov, 201{n})." for n, one in enumerate(ONE))
    essay += f" She says “{OWN[0]}” (Tern, 2019)."
    assert [
        (one["similarity"], one["similarity_uncredited"]) for one in of_class(essay, essay)
    ] == [
        (1, 1),
        (1, 1),
    ]


@pytest.mark.parametrize(
    ("mark", "entries", "is_cited"),
    [
        ("[1]", [ORLOV, TERN], False),
        ("[2]", [TERN, ORLOV], False),
        ("(Orlov, 2016)", [ORLOV], False),
        ("[1]", [TERN, ORLOV], True),
        ("[1, 2]", [TERN, ORLOV], True),
        ("(Orlov, 2016, as cited in Tern, 2019)", [TERN], True),
    ],
)
def test_a_citation_is_known_by_its_work_whatever_its_number(mark, entries, is_cited):
    source = with_list(f"{ONE[0]} [1].", ORLOV, TERN)
    assert credits(with_list(f"{ONE[0]} {mark}.", *entries), source) == [(False, is_cited)]


def test_a_quotation_of_a_source_that_has_citations():
    source = " ".join(f"{one} (Orlov, 2016)." for one in ONE[:4])
    assert credits(f"{OWN[0]} “{source}” (Tern, 2019, p. 4).", source) == [(True, True)]


def test_a_citation_added_to_a_copy_speaks_for_its_own_sentence():
    source = f"{ONE[0]} (Orlov, 2016). {ONE[1]} (Egret, 2011). {ONE[2]}."
    assert credits(f"{source[:-1]} (Tern, 2019).", source) == [(False, False), (False, True)]


@pytest.mark.parametrize(
    "shared",
    [
        f"As Orlov says, “{ONE[0]}. {ONE[1]}. {ONE[2]}” (Orlov, 2016, p. 4).",
        f"“{ONE[0]}” (Orlov 4). He goes on to say that “{ONE[1]}” (Orlov 5).",
        f"{ONE[0]} (Orlov, 2016).",
    ],
    ids=["a long quotation", "two quotations", "one statement"],
)
def test_two_students_who_cite_one_reading_alike(shared):
    for found in of_class(f"{OWN[0]} {shared} {OWN[1]}", f"{OWN[2]} {shared} {OWN[3]}"):
        assert found["similarity"] > 0.2 and found["similarity_uncredited"] == 0


@pytest.mark.parametrize(("author", "is_cited"), [("Ada Orlov", True), ("Clara Tern", False)])
def test_a_source_that_cites_its_own_author(author, is_cited):
    text = f"{ONE[0]} (Orlov, 2016)."
    assert credits(text, Document("s", text, author=author)) == [(False, is_cited)]


@pytest.mark.parametrize(
    ("text", "miscited"),
    [
        (f"{ONE[0]} as described previously (Tern et al., 2019).", None),
        (f"{ONE[0]} (see Tern, 2019).", None),
        (with_list(f"{ONE[0]} (Tern, 2019).", TERN), None),
        (with_list(f"“{ONE[0]}” (Tern, 2019).", TERN), "Tern"),
        (with_list(f"{ONE[0]} (Egret, 2019).", TERN), "Egret"),
    ],
    ids=["a method", "see", "a listed work", "a quotation", "an unlisted work"],
)
def test_only_words_that_are_laid_to_another_are_miscited(text, miscited):
    (passage,) = echoline.compare(text, Document("s", ONE[0], author="Ada Orlov")).passages
    assert (passage.cited, passage.miscited_as) == (True, miscited)


@pytest.mark.parametrize(("characters", "is_excused"), [(80, True), (90, False)])
@pytest.mark.parametrize("marks", ["“”", "《》"])
def test_chinese_is_measured_as_english_would_be(marks, characters, is_excused):
    words = "".join(chr(0x5000 + 7 * n) for n in range(characters))
    (passage,) = echoline.compare(f"他写道{marks[0]}{words}{marks[1]}。", words).passages
    assert (passage.quoted, passage.excused) == (True, is_excused)
