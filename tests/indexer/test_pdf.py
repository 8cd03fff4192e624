"""A PDF's text in the order and the letters that its reader sees."""

import pytest

import echoline
from saving import mapped, pdf
from support import A, B, prose, write

JAPANESE = "河口を渡る船は六十年のあいだ一つの家族が動かしていた"
JAPANESE += "家族は緑の帳面に毎日の天気と客の数を書きとめ"


def read(content):
    return echoline.read_one(write(".", {"a.pdf": content}) / "a.pdf")


def rows(text, top=500, x=60, words=8):
    split = text.split()
    return [
        (x, top - 14 * (at // words), " ".join(split[at : at + words]))
        for at in range(0, len(split), words)
    ]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("turned", [False, True])
def test_a_turned_page(rotate, turned):
    page = ["0 1 -1 0 600 0 cm"] * turned + rows(prose(1, 40))
    assert read(pdf(page, rotate=rotate)).text.split() == prose(1, 40).split()


@pytest.mark.parametrize("step", [1, 5])
def test_line_numbers_are_no_words(step):
    lines = rows(prose(1, 160))
    numbers = [(30, y, str(n)) for n, (_, y, _) in enumerate(lines, 41) if n % step == 0]
    assert (
        read(pdf(sorted(lines + numbers, key=lambda one: (-one[1], one[0])))).text
        == read(pdf(lines)).text
    )


def test_a_footnote_lands_in_no_passage_and_on_no_page():
    first, second = rows(prose(1, 80)), rows(prose(2, 80))
    mark = "BT /F 10 Tf 60 520 Td (As it was long ago.) Tj /F 6 Tf 4 Ts (1) Tj 0 Ts ET"
    document = read(pdf([mark, *first, (60, 80, f"1 {A}", 8)], second))
    (passage,) = echoline.compare(document, f"{prose(1, 80)} {prose(2, 80)}").passages
    assert (passage.kind, passage.words, passage.query_page) == ("verbatim", 160, 1)
    assert echoline.compare(document, A).passages[0].query_page is None


def test_small_print_that_nothing_refers_to_stays_in_its_place():
    text = read(pdf([*rows(prose(1, 80)), (60, 80, f"1 {A}", 8)], rows(B))).text
    assert text.index(A) < text.index(B[:20])


def test_accents_that_are_glyphs_of_their_own():
    drawn = (
        "BT /F 10 Tf 60 500 Td [(l'\xb4) 440 (et\xb4) 440 (e `) 440 (a c) (\xb8) 0 (ca `so')] TJ ET"
    )
    assert (
        read(pdf([drawn.replace("c) (\xb8) 0 (ca", "c) 420 (\xb8) -87 (a")])).text
        == "l'été à ça `so'\n"
    )


@pytest.mark.parametrize("direction", ["H", "V"])
def test_japanese_in_a_font_that_no_machine_has(direction):
    about = "/FontDescriptor<</Flags 6/FontName/Lacking/FontBBox[0 -200 1000 900]>>"
    system = "/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>"
    font = (
        f"<</Type/Font/Subtype/Type0/BaseFont/Lacking/Encoding/UniJIS-UCS2-{direction}"
        f"/DescendantFonts[<</Subtype/CIDFontType0/BaseFont/Lacking{system}{about}>>]>>"
    )
    places = [(400 - 20 * n, 500) if direction == "V" else (60, 500 - 20 * n) for n in range(4)]
    lines = [JAPANESE[at : at + 12].encode("utf-16-be").hex() for at in range(0, 48, 12)]
    page = [
        f"BT /G 12 Tf {x} {y} Td <{line}> Tj ET" for (x, y), line in zip(places, lines, strict=True)
    ]
    assert "".join(read(pdf(page, more=[font])).text.split()) == JAPANESE


def test_right_to_left_lines_with_a_ligature_are_no_block_quote():
    # Glyphs are drawn from the left, and the lines end at the right margin.
    lines = ["CBA" * 9, "CBA" * 8, "CBA" * 7]
    page = [
        f"BT /G 10 Tf {400 - 6 * len(line)} {500 - 14 * n} Td ({line}) Tj ET"
        for n, line in enumerate(lines)
    ]
    text = read(pdf(page, more=mapped({"A": "س", "B": "لا", "C": "م"}))).text
    assert text == "".join(f"{'سلام' * n}\n" for n in (9, 8, 7))
