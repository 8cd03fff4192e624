import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echoline.indexer.analysis import Analysis
from echoline.queries.citations import Credit

A = "The lighthouse keeper counted seventeen grey herons resting on the northern breakwater"
B = "Our village bakery stopped selling walnut bread after the great flood ruined its ovens"
OWN = "I have thought about this for a long time, and I still cannot make up my mind."


def words_of(text: str, part: str) -> tuple[int, int]:
    whole, wanted = Analysis(text).terms.tolist(), Analysis(part).terms.tolist()
    start = next(at for at in range(len(whole)) if whole[at : at + len(wanted)] == wanted)
    return start, start + len(wanted)


def quoted(text: str, part: str = A) -> bool:
    return Credit(Analysis(text)).quoted(*words_of(text, part))


def wrapped(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(text, 50, initial_indent=first, subsequent_indent=rest)


@pytest.mark.parametrize("stop", ["", "."])
@pytest.mark.parametrize(
    "marks",
    [
        *['"{}"', "“{}”", "‘{}’", "'{}'", "„{}“", "„{}”", "‚{}‘", "«{}»", "« {} »", "»{}«", "»{}»"],
        *["‹{}›", "›{}‹", "”{}”", "「{}」", "『{}』", "``{}''", "`{}'", ",,{}''", '“{}"', '" {} "'],
        *["«\u00a0{}\u00a0»", '"...{}"', '"[{}]"', '("{}")', '*"{}"*', "\"'{}'\"", '"{}—"'],
    ],
)
def test_marks_of_every_language_quote_what_they_hold_and_no_more(marks, stop):
    text = f"She wrote {marks.format(A + stop)} and then {B}, or {marks.format('so')} she said."
    assert quoted(text)
    assert not quoted(text, B)


def test_marks_in_text_without_spaces():
    said = "灯台守は夜明け前に北の防波堤で鷺を数えた"
    assert quoted(f"彼は「{said}」と書いた。", said)
    assert quoted(f"他说“{said}”然后走了。", said)


@pytest.mark.parametrize(
    "text",
    [
        f"It's true. {A}, and that's that.",
        f"In the '90s {A} by the fishers' huts.",
        f"'Tis said that {A}, or so he was sayin'.",
        f"Rock ’n’ roll. {A} by the fishers’ huts.",
        f'A 12" pipe. {A} by a 3" pipe.',
        f"He was 6' 2\" tall. {A} and was 5' 9\" tall.",
        f"The word 'herons' is plural. {A} by the fishers' huts.",
        f'An "unclosed mark. {A}.',
        f'An "unclosed mark. {A}. Then "a real quotation" follows.',
        f'An "unclosed mark.\n\n{A} by a 3" pipe.',
        f'An "unclosed mark.\n\n{A}.\n\n"A real quotation" follows.',
        f'An "unclosed mark. {A}. {OWN * 60} A stray" one.',
        f"«One» {A} «two».",
        f"»One« {A} »two«.",
        f"„One“ {A} „two“.",
    ],
)
def test_apostrophes_inches_and_stray_marks_quote_nothing(text):
    assert not quoted(text)


@pytest.mark.parametrize("stray", ['An "unclosed mark.', 'A stray" mark.', 'A 12" pipe.'])
@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_a_stray_mark_does_not_flip_later_quotations(stray, gap):
    text = f'{stray}{gap}She wrote "{A}" and {B} and "so on".'
    assert quoted(text)
    assert not quoted(text, B)


@pytest.mark.parametrize(
    "text",
    [
        f"\"He said 'never' and {A}.\"",
        f'"He said "never" and {A}."',
        f"«Он сказал «нет» и {A}».",
        f"'The fishers' boats weren't out, and {A}.'",
        f'"By the 12" pipe {A}."',
        f'"{A} in 1984" is how it starts.',
        f"'{A} in boots' is how it starts.",
        f'"{A}.\n\n"{OWN}\n\n"{B}."',
        f'"{A}.\r\n\r\n"{B}."',
        f"«{A}.\n\n»{B}».",
        f"“{A}.\n\n{B}.”",
        wrapped(f'She wrote:"{A}."'),
    ],
)
def test_a_quotation_outlasts_inner_marks_and_paragraph_breaks(text):
    assert quoted(text)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "block",
    [
        "\n" + wrapped(A + ".", "> ", "> ") + "\n",
        "\n" + wrapped(A + ".", "    ", "    ") + "\n",
        wrapped(A + ".", "\t", "\t"),
        f"\n    {A}.\n",
        f"    {A}.",
    ],
)
def test_block_quotes(block, newline):
    text = f"She wrote this:\n{block}\n{B}.".replace("\n", newline)
    assert quoted(text)
    assert not quoted(text, B)


def test_a_block_stands_in_from_the_text_around_it():
    text = "\n\n".join([wrapped(B + ".", "    ", "    "), wrapped(A + ".", " " * 8, " " * 8)])
    assert quoted(text + "\n\n    " + OWN)
    assert not quoted(text, B)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(wrapped(each, "    ") for each in (OWN, A + ".", B + ".")),
        "\n\n".join([wrapped(OWN, "    "), f"    {A}.", wrapped(B + ".", "    ")]),
        "\n\n".join(wrapped(each, "    ", "    ") for each in (OWN, A + ".", B + ".")),
        "My Essay\n\n" + wrapped(f"{A}. {B}.", "    ", "    ") + "\n\nThe End",
        f"{OWN}\n\n\t{A}.\n\n\t{B}.",
        f"Two things matter:\n\n  - {A}.\n  - {B}.\n\n{OWN}",
        f"{OWN}\n\n{wrapped(A + '.', '1.  ', '    ')}\n\n{OWN}",
        f"Since 3 > 2, {A}.",
    ],
)
def test_other_indents_are_not_block_quotes(text):
    assert not quoted(text)


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        (f'and so "{A}" as the', [(2, 14)]),
        (f'"{A}," she wrote, "{B}."', [(0, 28)]),
        (f'{A} "as it were, you know" {B}', []),
        (f'{B}. "{A}." {B}.', [(14, 26)]),
        ('"one two" three four five ' * 10, []),
    ],
)
def test_quotations_are_more_than_phrases(text, spans):
    query = Analysis(text)
    assert Credit(query).quotations(0, len(query)) == spans


def test_a_long_quotation_does_not_hide_a_copied_sentence():
    query = Analysis(f'"{OWN * 10}" {A}.')
    assert not Credit(query).quoted(0, len(query))


FRAGMENTS = [
    *"\"'“”„‘’«»`>()[].,:¹3 \t\n\r\f",
    "\n\n    ",
    A,
    " (Orlov, 2020)",
    "[1]",
    "ibid",
    "鷺",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join), st.data())
def test_quotations_lie_in_the_passage_in_order(text, data):
    query = Analysis(text)
    start = data.draw(st.integers(0, len(query)))
    end = data.draw(st.integers(start, len(query)))
    credit = Credit(query)
    edges = [start, *(at for span in credit.quotations(start, end) for at in span), end]
    assert edges == sorted(edges)
    assert all(one.first < end and one.stop > start for one in credit.scopes(start, end))
    assert credit.excused(start, end) <= credit.quoted(start, end)
