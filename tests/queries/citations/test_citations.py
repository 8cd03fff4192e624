"""Every author and work here is invented."""

import pytest

from echoline.core.outline import Section
from echoline.indexer.analysis import Analysis
from echoline.queries.citations import Credit
from echoline.queries.engine.documents import GivenDocument, GivenText

A = "The lighthouse keeper counted seventeen grey herons resting on the northern breakwater"
OWN = "I have thought about this for a long time and still cannot make up my mind."
ENTRIES = [
    f"Orlov A, Tern C. Herons of the north. J Imag Birds. 2015;{n}:45-67." for n in range(12)
]
NUMBERED = "\n\nReferences\n" + "\n".join(f"{n}. {one}" for n, one in enumerate(ENTRIES, 1))


def cited(template: str, passage: str = A, after: str = NUMBERED) -> bool:
    query = Analysis(template.replace("§", passage) + after)
    start = len(Analysis(template.partition("§")[0]))
    return Credit(query).cited(start, start + len(Analysis(passage)))


@pytest.mark.parametrize(
    "ending",
    [
        *[" (Orlov, 2020).", " (Orlov 2020).", " (Orlov, 2020a, pp. 3–5).", " (Orlov 2020: 31)."],
        *[" (Orlov & Tern, 2020).", " (Orlov et al., 2020).", " (Orlov, n.d.).", " (Orlov 31)."],
        *[" (Orlov and Tern 31-33).", " (Orlov, Herons 31).", " (p. 31).", ". (Orlov, 2020)"],
        *[" (see also Orlov, 2020; Tern, 2019).", " (e.g., Orlov, 2020).", " [Orlov 2020]."],
        *[" (van der Tern, 2020).", " (Čapljić i sar., 2020).", " (Цаплин, 2020, с. 5)."],
        *[
            " (Ερωδιός, 2020).",
            " (O'Tern,\n2020).",
            " (Institute of Herons, 2020).",
            "（鷺田, 2020）",
        ],
        *[" [3].", ".[3]", "[3].", " [2, 5–7].", " [3, p. 12].", " [Orl20].", " [@orlov2020]."],
        *[".¹", "¹².", ".[^1]", ".3", ".”12", " (ibid.).", " (Ibid., 4).", ". Ibid.", " (ebd.)."],
        *[" (Orlov, op. cit.).", r" \cite{orlov}.", r"~\citep[p.~3]{orlov}."],
        *[" (Orlov, no date).", " (Institute of Herons [IOH], 2020).", " (“Grey Herons” 31)."],
        *[" (Orlov, par. 4).", " (Orlov 1.5.17).", " (Orlov xii).", " (Orlov, lines 3-4)."],
        *[" (Page, 2020).", " (Winter et al., 2018).", " (March & Simon, 1958, p. 4)."],
        *[" (National Institute on Aging, 2020).", " (Orlov, n.d.-a).", " (Orlov).", " (1)."],
        *[" (2, 5-7).", " [3, Sec. 4.5].", " [3, Ch. 2, pp. 5-9].", " [3](p. 12).", ".²,³"],
        *["①。", "［1］。", " (الحداد، 2016، ص 12).", " (Işıklı ve Öztan, 2014, s. 8)."],
        *[" (Öztan vd., 2014).", "（国家统计局，2020）。", " (reviewed in Orlov and Tern, 2020)."],
        *[", as Orlov (2020) says.", " before dawn, which is a lot [3]."],
    ],
)
def test_a_citation_after_the_passage(ending):
    assert cited(f"{OWN} §{ending} {OWN}")
    assert cited(f"§{ending}")


@pytest.mark.parametrize(
    "opening",
    [
        *["Orlov (2020) writes that ", "According to Orlov (2020, p. 3), ", "In [3], "],
        *["Orlov (2020, Chapter 3) has it that ", "March and Simon (1958) agree: "],
        *["Orlov et al. (2020) found this. ", "Orlov and Tern (2020) agree: ", "[3] says that "],
        *["The Institute of Herons (2020) reports that ", "Čapljić (2020) piše: "],
        *["Orlov's (2020) account is plain. ", r"\citet{orlov} saw it. "],
        *["Orlov (2020) writes:\n\n> ", "As Dr. A. Orlov (2020) writes:\r\n\r\n    "],
    ],
)
def test_a_citation_before_the_passage(opening):
    assert cited(f"{OWN} {opening}§.")


@pytest.mark.parametrize(
    "template",
    [
        f'"§. {OWN} {OWN} {OWN}" (Orlov, 2020).',
        f'Orlov (2020) writes: "{OWN} {OWN} {OWN} §."',
        f"She wrote:\n\n> §.\n> {OWN}\n\n(Orlov, 2020)\n\n{OWN}",
        f"She wrote:\n\n    §.\n    {OWN} (Orlov 31)\n\n{OWN}",
    ],
)
def test_a_citation_speaks_for_the_whole_of_a_quotation(template):
    assert cited(template)


@pytest.mark.parametrize(
    "ending",
    [
        *[
            " (2020).",
            " [2020].",
            " (in 2020).",
            " (March 2020).",
            " (Figure 3).",
            " (see Table 2).",
        ],
        *[" (born in Ternby, 1850).", " (Orlov, 1809–1882).", " (17).", " [sic].", " [0, 1]."],
        *[" at 3.5 metres.", " on 40 m².", " as x[3].", " in Fig.3 above.", " at 10:30 sharp."],
        *[" at the Great Regatta (1851).", " in Ternby (1889).", " by (a + b)².", ".20 more came."],
        *[" (about 30).", " with 1,200 gulls.", " (forbidden).", " (The rest flew off in 2020)."],
        *[
            " (pVK122).",
            " (p38).",
            " (see Text S1).",
            " (Apollo 11).",
            " (Ternby).",
            " by Eq. (1).",
        ],
        *[" (lines 12-14).", " (Chapter 3).", " (March, 2020).", " (في عام 2016)."],
    ],
)
def test_years_and_numbers_are_not_citations(ending):
    assert not cited(f"§{ending}")


@pytest.mark.parametrize(
    "template",
    [
        "Gulls are loud (Orlov, 2020). §.",
        "Gulls are loud.¹ §.",
        "Gulls are loud. [3] §.",
        "Orlov (2020) counted gulls.\n\n§.",
        f"Orlov (2020) counted gulls. {OWN} §.",
        f"§. {OWN} Gulls are loud [3].",
        "§. Orlov (2020) counted gulls.",
        "§.\n\n[1] Gulls are loud.",
        "§.\n\n[^1]: Gulls are loud.",
        "§\n\nGulls are loud (Orlov, 2020).",
        f"{OWN} {OWN} §.\nGulls are loud (Orlov, 2020).",
    ],
)
def test_the_citation_of_another_sentence_or_paragraph(template):
    assert not cited(template)


def test_a_citation_deep_inside_a_long_passage_does_not_speak_for_it():
    assert cited("§", f"{OWN} {A} {A} {A} [3].")
    assert not cited("§", f"{OWN} {OWN} {OWN} {A} [3]. {OWN} {OWN} {OWN}")


@pytest.mark.parametrize(
    "mark", ["(Orlov)", "(31)", "(lines 12-14)", "(1.5.17)", "(Winter, 2018)", "[12]", "①", "［1］"]
)
def test_a_bare_mark_credits_a_quotation_and_nothing_else(mark):
    assert cited(f"{OWN} “§” {mark}.", after="")
    assert not cited(f"{OWN} § {mark}.", after="")
    assert not cited(f"{OWN} §, a “rookery” {mark}.", after="")


@pytest.mark.parametrize("mark", [".[12]", ".[1][2]", " [1].", ".¹²", ".12", ".[^12]", " (12)."])
@pytest.mark.parametrize(
    "after",
    ["", f"\n\n{OWN}\n\n12. Conclusion\n{OWN}", "\n\nReferences\n" + "\n".join(ENTRIES)],
    ids=["nothing", "a numbered heading", "a list that is cited by name"],
)
def test_a_number_that_leads_nowhere(mark, after):
    assert not cited(f"§{mark}", after=after)


@pytest.mark.parametrize("mark", [".[12]", ".¹²", ".12", ".[^12]", "⑫。"])
@pytest.mark.parametrize(
    "note",
    ["[12] Orlov, Herons.", "¹² See Orlov.", "12 Orlov, Herons, 31.", "12. Ibid.", "[^12]: Orlov."],
)
def test_a_number_that_leads_to_a_note(mark, note):
    assert cited(f"§{mark} {OWN}", after=f"\n\n{note}")


def test_notes_and_entries_whose_numbers_a_word_processor_kept():
    assert cited(f"{OWN}¹ §.²", after="\n\nOrlov, Herons.\n\nTern, Gulls.")
    assert not cited(f"{OWN}¹ §.²", after="")
    assert cited(f"{OWN}[1-3] §.[4]", after="\n\nReferences\n" + "\n".join(ENTRIES[:5]))


def test_marks_that_count_from_one_need_their_list_too():
    assert not cited("Gulls are loud [1]. § [2].", after="")


def test_round_numbers_are_no_citations_beside_square_ones():
    assert not cited("Gulls are loud [1-9]. § (3).")


def test_an_author_and_page_need_no_list():
    assert cited("Gulls are loud (Tern 7). § (Egret 31).", after="")
    assert cited("§ (Egret 31-33).", after="")
    assert cited("“§” (Egret 31).", after="")
    assert cited("§ (Egret 31).", after="\n\nEgret, Herons")


@pytest.mark.parametrize("name", ["Windows 95", "Windows 3.1", "Microsoft Office 97", "Apollo 11"])
def test_a_lone_name_with_a_number_is_no_citation(name):
    assert not cited(f"{OWN} § ({name}). {OWN}", after="")


def test_a_citation_leads_to_a_list_that_only_markup_shows():
    text = f"{A} (Orlov 12). {A} (Tern 7).\n\nWhat I read\nOrlov on herons\n"
    listed = Section("What I read", 1, text.index("What"), len(text), "references")
    query, words = GivenDocument(GivenText(text, sections=(listed,))), len(Analysis(A))
    assert len(query.references) == 1
    assert not query.credit.cited(words + 2, 2 * words + 2)
    assert Credit(Analysis(text)).cited(words + 2, 2 * words + 2)
