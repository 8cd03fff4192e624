"""Every author and work here is invented."""

import textwrap

import pytest

from echoline.core.intervals import union
from echoline.indexer.analysis import Analysis
from echoline.queries.citations import Credit, reference_entries


def reference_lists(text):
    return union(reference_entries(text))


A = "The lighthouse keeper counted seventeen grey herons resting on the northern breakwater."
ENTRIES = [
    "Orlov, A. B., & Tern, C. (2020). Counting grey herons on breakwaters before dawn. "
    "Journal of Imaginary Birds, 12(3), 45–67. https://doi.org/10.0000/jib.12",
    "Orlov, A. (2019) Walnut bread and the great flood. 2nd edn. Ternby: Gull Press.",
    "Tern, Clara. The Cellar Ovens of the Northern Villages. Gull Press, 2018.",
    'Tern, Clara, and Anna Orlov. "Bread after the Flood." Imaginary Baking, vol. 3, no. 2, '
    "2017, pp. 1-20.",
    '[5] A. Orlov and C. Tern, "A method for counting herons in poor light," in Proc. Imaginary '
    "Conf. on Birds, 2016, pp. 3–9.",
    "6. Orlov AB, Tern C, Gull D. Herons and their keepers. J Imag Birds. 2015;12(3):45-67.",
    "Institute of Imaginary Birds. (n.d.). How to count herons. Retrieved from www.example.org/a",
    "Чапљић, М. (2014). Сиве чапље на северном лукобрану. Београд: Галеб.",
    "Цаплин А. Б. Серые цапли на волнорезе. — М.: Чайка, 2013. — 120 с.",
    "Ερωδιός, Κ. (2012). Οι ερωδιοί του φάρου. Αθήνα: Γλάρος.",
    "G. Airone, Il guardiano del faro, Gabbiano, Milano 2011.",
    "- van der Reiger, J. 2010. Reigers op de pier. Meeuw.",
    "https://example.org/herons",
]


def left_out(text: str) -> list[str]:
    return [text[start:end] for start, end in reference_lists(text)]


@pytest.mark.parametrize("entry", ENTRIES)
def test_an_entry_in_each_style(entry):
    assert left_out(f"{A}\nReferences\n{entry}\n{A}") == [f"References\n{entry}"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("hanging", ["", "    "])
@pytest.mark.parametrize("width", [60, 72, 80, 1000])
def test_a_list_in_each_layout_ends_before_the_appendix(width, hanging, gap, newline):
    entries = (textwrap.fill(entry, width, subsequent_indent=hanging) for entry in ENTRIES)
    listed = gap.join(["References", *entries]).replace("\n", newline)
    rest = gap.join(["", "Appendix A", textwrap.fill(A, width)]).replace("\n", newline)
    assert left_out(A + newline + listed + rest) == [listed]


@pytest.mark.parametrize(
    "heading",
    [
        *["REFERENCES", "## Works Cited", "**Bibliography:**", "7. References", "IV. Literatura"],
        *["References\n==========", "Riferimenti bibliografici", "ЛИТЕРАТУРА", "ΒΙΒΛΙΟΓΡΑΦΙΑ"],
        *["Literaturverzeichnis", "Références :", "Bibliografía", "Piśmiennictwo"],
        *["Список литературы", r"\section*{References}"],
    ],
)
def test_headings(heading):
    assert left_out(f"{A}\n\n{heading}\n{ENTRIES[0]}\n") == [f"{heading}\n{ENTRIES[0]}"]


@pytest.mark.parametrize("listed", ["", ENTRIES[1] + "\n", ENTRIES[-1] + "\n"])
@pytest.mark.parametrize("width", [60, 1000])
@pytest.mark.parametrize(
    "prose",
    [
        A,
        f"1. {A}\n2. {A}",
        f"[1] In 1851, {A}",
        "However, Orlov counted the herons again in 1851, and in 1852 he found many more.",
        "However, A. Orlov counted the herons again on March 3, 1851, and found many more.",
        "Orlov (2020) argues that herons rest on breakwaters because the water there is calm.",
        "Herons, Orlov says, rest on breakwaters because the water there is calm (Orlov, 2020).",
        "Ternby, England, was where the keeper first counted the herons in the spring of 1851.",
        f"{A} See https://example.org/herons",
        A.upper(),
    ],
)
def test_prose_under_the_heading_stays_checked(prose, width, listed):
    text = f"References\n{listed}{textwrap.fill(prose, width)}"
    assert left_out(text) == ([f"References\n{listed}".strip()] if listed else [])


def test_prose_added_to_an_entry_stays_checked():
    assert left_out(f"References\n{ENTRIES[1]} {A}") == []


def test_prose_between_entries_stays_checked():
    text = f"References\n{ENTRIES[0]}\n{A}\n{ENTRIES[1]}"
    assert left_out(text) == [f"References\n{ENTRIES[0]}", ENTRIES[1]]


def test_entries_need_a_heading_near_them():
    assert left_out("\n".join(ENTRIES)) == []
    assert left_out("\n".join(["References", *[A] * 20, *ENTRIES])) == []


def test_each_chapter_may_have_a_list():
    listed = f"References\n{ENTRIES[0]}"
    assert left_out(f"{listed}\n\n{A}\n\n{listed}") == [listed, listed]


@pytest.mark.parametrize("unit", [*"([\"'« \n\t.>¹1-", "", "[1]", "A. ", "References\n", "Orlov, "])
def test_long_runs_of_one_thing(unit):
    text = "References\n" + unit * 20_000
    assert reference_lists(text) == []
    assert not Credit(Analysis(text)).quoted(0, 1)
