"""Each stretch of a passage gets the credit that it has, and no more. All names are invented."""

import pytest

import echoline
from echoline import Document
from support import prose, records, run, write

S = [prose(n, 20) for n in range(8)]
SOURCE = " ".join(S)
ONE = [f"{first[:-1]} and {second.lower()}" for first, second in (s.split(". ") for s in S)]
TEXT = " ".join(ONE)  # eight sentences of 21 words


def judged(text, source=TEXT):
    passages = echoline.compare(text, source).passages
    return [(p.kind, p.words, p.quoted, p.cited) for p in passages]


def test_a_quotation_with_an_ellipsis_is_whole_and_its_lead_in_is_the_writers():
    a, b = ONE[1].split(), ONE[2].split()
    quotation = f"{' '.join(a[:9])} … [and] {' '.join(b[4:18])}"
    lead_in = "We cannot simply claim that in those towns"
    assert judged(f"{lead_in} ‘{quotation}’ (Orlov, 2019, p. 13).") == [("edited", 23, True, True)]


@pytest.mark.parametrize("citation", ["(Orlov, 2016)", "(Orlov 31)", "(Orlov 2016: 31)", "[3]"])
def test_a_citation_speaks_for_its_own_sentence(citation):
    text = f"{ONE[0]} {ONE[1]}\n\n{ONE[2]} {ONE[3][:-1]} {citation}. {ONE[4]}\n\n[3] Orlov."
    assert [one[1:] for one in judged(text)] == [
        (63, False, False),
        (21, False, True),
        (21, False, False),
    ]


def test_a_citation_that_was_copied_too_cuts_nothing_and_credits_nothing():
    text = f"{ONE[0]} {ONE[1][:-1]} (Orlov, 2016). {ONE[2]}"
    assert judged(text, text) == [("verbatim", 65, False, False)]


def test_a_cited_quotation_does_not_cover_the_copy_after_it():
    text = f"As one historian says, “{ONE[0][:-1]}” (Orlov, 2016, p. 95). {ONE[1]} {ONE[2]}"
    assert judged(text) == [("verbatim", 20, True, True), ("verbatim", 42, False, False)]
    finding = echoline.compare(text, TEXT)
    assert finding.similarity_uncredited == finding.similarity_unquoted == 42 / finding.words


def test_an_mla_block_is_cited_by_its_page():
    assert judged(f"Orlov tells of it:\n\n> {ONE[0]} {ONE[1]} (44)\n") == [
        ("verbatim", 42, True, True)
    ]


@pytest.mark.parametrize(
    ("citation", "author", "miscited"),
    [
        ("(Smith, 2003)", "Clara Orlov", "Smith"),
        ("(Orlov, 2003)", "Clara Orlov", None),
        ("(Tern & Orlov, 2003)", "Anna Tern; Clara Orlov", None),
        ("(Orlova, 2003)", "orlov", None),
        ("(Орлов, 2003)", "Orlov", None),
        ("[3]", "Orlov", None),
        ("(Smith, 2003)", None, None),
    ],
)
def test_a_citation_of_someone_else_is_named(citation, author, miscited):
    finding = echoline.compare(
        f"{ONE[0][:-1]} {citation}.\n[3] Smith.", Document("s", TEXT, author=author)
    )
    assert finding.passages[0].miscited_as == miscited
    assert bool(finding.similarity_uncredited) == bool(miscited)


@pytest.mark.parametrize(
    ("form", "status"),
    [
        ('"{}"', 3),
        ("It goes like this:\n\n    {}\n\nAnd that is all there is to say.", 3),
        ('He began "thus.\n\n{}\n\nSo it ended" at last.', 3),
        ('"{}" (Orlov, 2016).', 0),
    ],
)
def test_marks_alone_do_not_get_a_long_copy_past_the_limit(form, status):
    write(".", {"query.txt": form.format(TEXT), "source.txt": TEXT})
    run("compare", "query.txt", "source.txt", "--fail-above", "20%", status=status)


@pytest.mark.parametrize(
    "command", [("compare", "q.txt", "s.txt"), ("check", "q.txt", "--against", "s.txt")]
)
@pytest.mark.parametrize("heading", ["References", ""])
def test_prose_dressed_as_references_is_searched(command, heading):
    entries = "\n".join(f"Smith, J. (2020). {one}" for one in ONE)
    write(".", {"q.txt": f"{prose('own', 30)}\n\n{heading}\n{entries}", "s.txt": TEXT})
    (found,) = records(*command)
    assert found["similarity"] > 0.7
    # The same works in a source's own list are references.
    write(".", {"s.txt": f"{prose('other')}\n\nReferences\n{entries}"})
    (found,) = records(*command)
    assert (found["similarity"], found["words"]) == (0, 30)


def test_entries_with_the_same_authors_are_not_dressed_prose():
    names = "Orlov, A., Tern, B., Egret, C., & Ibis, D. (2020)."
    entries = "\n".join(f"{names} Herons, {side}. Wader, 3, 1-9." for side in ("East", "West"))
    texts = (f"{prose(seed, 30)}\n\nReferences\n{entries}" for seed in (1, 2))
    write(".", dict(zip(("q.txt", "s.txt"), texts, strict=True)))
    (found,) = records("compare", "q.txt", "s.txt")
    assert (found["similarity"], found["words"]) == (0, 30)


def test_a_mosaic_stands_above_a_summary_in_other_words():
    words = TEXT.split()
    loose = " ".join(
        "of" if n % 6 == 0 else "very" if n % 3 == 0 else w for n, w in enumerate(words)
    )
    mosaic = f"{ONE[0]} {prose(20, 40)} {ONE[5]} {prose(21, 40)}"
    write(".", {"class/a.txt": loose, "class/b.txt": mosaic, "source.txt": TEXT})
    first, second = records("check", "class", "--against", "source.txt", "--peers")
    assert first["query"].endswith("b.txt") and first["similarity"] < second["similarity"]
    for found, kind in ((first, "verbatim"), (second, "rewritten")):
        shares = found["similarity_by_kind"]
        assert shares[kind] == sum(shares.values()) == found["similarity"]


def test_no_source_hides_behind_another(stocked):
    store = stocked({"preprint.txt": SOURCE, "third.txt": f"{prose('x')} {S[2]} {S[3]}"})
    assert [(one.source, one.share, one.holds) for one in store.check(SOURCE).sources] == [
        ("lib/preprint.txt", 1, 1),
        ("lib/third.txt", 0, 0.25),
    ]


def test_a_copied_citation_credits_nobody_in_another_style():
    text = ONE[0].rstrip(".")
    (passage,) = echoline.compare(
        f"{text} (Orlov and Pell, 2017).", f"{text}, say Orlov and Pell (2017)."
    ).passages
    assert not passage.cited


def test_a_byline_above_the_passage_is_no_citation_that_was_copied():
    text = ONE[0].rstrip(".")
    (passage,) = echoline.compare(f"{text} (Orlov, 1997).", f"Ann Orlov (1997)\n\n{text}.").passages
    assert passage.cited


def test_a_listed_source_needs_no_year():
    text = ONE[0].rstrip(".")
    query = f"{text} [1].\n\n{prose(2, 40)}\n\nSources\n\n1. Orrin Gazette, Herons\n"
    assert echoline.compare(query, text).passages[0].cited


def test_marks_that_were_pasted_credit_nobody_beside_the_writers_own_list():
    def listed(names):
        entries = (f"[{n}] {name}, A. A book. Orrin, 200{n}." for n, name in enumerate(names, 1))
        return "\n\nReferences\n\n" + "\n".join(entries)

    text = " ".join(f"{one}[{n}]" for n, one in enumerate(ONE[:3], 1))
    finding = echoline.compare(
        text + listed(["Abel", "Berg", "Cole"]), text + listed(["Gray", "Hart", "Ives"])
    )
    assert finding.similarity_uncredited == finding.similarity > 0.9


@pytest.mark.parametrize("mark", ["[1{}]", "[{}][14]", "[citation needed]", " [{}]", "¹²"])
def test_a_copy_with_other_footnote_marks_is_verbatim(mark):
    plain = " ".join(ONE[:4])
    marked = " ".join(one + mark.format(n) for n, one in enumerate(ONE[:4], 1))
    for query, source in ((marked, plain), (plain, marked)):
        (passage,) = echoline.compare(query, source).passages
        assert (passage.kind, passage.cited) == ("verbatim", False)


def test_a_copy_with_other_numbers_is_edited():
    texts = (f"{ONE[0]} Of them {n} came. {ONE[1]}" for n in (12, 13))
    assert [one[0] for one in judged(*texts)] == ["edited"]
