"""Every author and work here is invented."""

import pytest

from echoline.indexer.analysis import Analysis
from echoline.queries.citations import Credit

A = "The lighthouse keeper counted seventeen grey herons resting on the northern breakwater"
OWN = "I have thought about this for a long time and still cannot make up my mind."


def cited(template: str, passage: str = A) -> bool:
    query = Analysis(template.replace("§", passage))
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
        *[" (Orlov, op. cit.).", r" \cite{orlov}.", r"~\citep[p.~3]{orlov}.", '" (31).'],
        *[" (Orlov, no date).", " (Institute of Herons [IOH], 2020).", " (“Grey Herons” 31)."],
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
