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
    "7. Orlov A. The Grey Heron. Gull Press; 2005.",
    "Orlov A, Tern C. 2006. Salt extends C. imaginaria survival through the loss of two glands in "
    "its skin and gut. Imaginary Worms 12:1–8.",
    "Цаплин, А. Б. Цапли на молу : учебное пособие / А. Б. Цаплин. – Тверь : Чайка, 2016. – 240 с.",
    "[8] 鹭芊墨. 北方防波堤上苍鹭的数量与分布[M]. 北京: 虚构出版社, 2016.",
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


@pytest.mark.parametrize("prose", [A, A.upper(), A.title(), f"{A[:-1]} (Orlov, 2020)."])
def test_prose_between_entries_stays_checked(prose):
    text = f"References\n{ENTRIES[0]}\n\n{prose}\n\n{ENTRIES[1]}"
    assert left_out(text) == [f"References\n{ENTRIES[0]}", ENTRIES[1]]


@pytest.mark.parametrize("heading", ["", "What I read\n"])
def test_a_list_needs_no_heading(heading):
    listed = "\n".join(ENTRIES)
    assert left_out(f"{A}\n{heading}{listed}\nThanks\n{A}") == [listed]


def test_two_entries_or_a_timeline_make_no_list_without_one():
    assert left_out("\n".join([A, *ENTRIES[:2], A])) == []
    assert (
        left_out("\n".join(f"Ternby, England. The Great Flood, in 185{n}." for n in range(9))) == []
    )


@pytest.mark.parametrize("width", [70, 10_000])
@pytest.mark.parametrize(
    "odd",
    [
        ", ".join(f"Orlov{'a' * (n % 5)} AB" for n in range(200)) + ". 2012. Herons. Wader 3:1–9.",
        "Tern, C. Unpublished notes on the herons of the northern breakwater.",
        "Tern C. 2011. Herons do not rest where the keeper can see them at dawn. They rest where "
        "the water is calm and the wind is low. Wader 3:1–9.",
        "Secondary sources",
    ],
    ids=["many authors", "no date", "two sentences", "a subheading"],
)
def test_a_list_vouches_for_an_odd_entry(odd, width):
    listed = "\n".join(["References", ENTRIES[0], textwrap.fill(odd, width), *ENTRIES[1:3]])
    assert left_out(f"{A}\n{listed}\n{A}") == [listed]


def test_one_entry_does_not_vouch_for_many_doubtful_ones():
    dressed = [f"Orlov, A. (2020). {A} {A} Wader, 3." for _ in range(5)]
    listed = f"References\n{ENTRIES[0]}"
    assert left_out("\n".join([listed, *dressed])) == [listed]


def test_legends_with_addresses_are_not_in_the_list_before_them():
    listed = "\n".join(["References", *ENTRIES[:3]])
    legend = "Herons at rest.\nDOI: https://doi.org/10.0000/jib.12.003"
    assert left_out("\n".join([listed, A, legend, legend])) == [listed]


def test_each_chapter_may_have_a_list():
    listed = f"References\n{ENTRIES[0]}"
    assert left_out(f"{listed}\n\n{A}\n\n{listed}") == [listed, listed]


@pytest.mark.parametrize("unit", [*"([\"'« \n\t.>¹1-", "", "[1]", "A. ", "References\n", "Orlov, "])
def test_long_runs_of_one_thing(unit):
    text = "References\n" + unit * 20_000
    assert reference_lists(text) == []
    assert not Credit(Analysis(text)).quoted(0, 1)


@pytest.mark.parametrize("heading", ["References\n", ""])
@pytest.mark.parametrize("line", ["Orlov, A.", "A. Orlov,", "Orlov AB, Tern C, Gull D, Egret E,"])
def test_a_long_roster_is_no_list(heading, line):
    assert reference_lists(heading + f"{line}\n" * 20_000) == []
