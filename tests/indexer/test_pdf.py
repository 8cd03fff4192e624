"""A PDF's text in the order and the letters that its reader sees."""

import pytest

import echoline
from saving import mapped, pdf, shown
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


def raising(x, y, before, mark, after="", size=10):
    return (
        f"BT /F {size} Tf {x} {y} Td ({before}) Tj /F 6 Tf 4 Ts "
        f"({mark}) Tj /F {size} Tf 0 Ts ({after}) Tj ET"
    )


@pytest.mark.parametrize("size", [8, 10])
@pytest.mark.parametrize("blank", ["", " "])
def test_footnotes_that_differ_only_in_digits_follow_the_text(size, blank):
    pages = [
        [
            raising(60, 520, f"{prose(n + 9, 10)}.", n),
            *rows(prose(n, 80)),
            raising(60, 80, "", n, f"{blank}See Jones, Coastal Trade,", size),
            (60, 69, f"page {n}0.", size),
            (300, 30, str(n)),
        ]
        for n in (1, 2, 3)
    ]
    notes = " ".join(f"{n} See Jones, Coastal Trade, page {n}0." for n in (1, 2, 3))
    text = " ".join(read(pdf(*pages)).text.split())
    assert text.endswith(notes) and text.count("Jones") == 3


def test_superior_figures_are_footnote_marks():
    # The glyph of a quotation mark stands as high as such a figure.
    mark, page = '/G 10 Tf (") Tj /F 10 Tf', rows(prose(1, 80))
    page.insert(0, f"BT /F 10 Tf 60 520 Td (As it was long ago.) Tj {mark} ET")
    page.append(f"BT 60 80 Td {mark} (See Jones, Coastal Trade) Tj ET")
    text = read(pdf(page, rows(B), more=mapped({'"': "1"}))).text
    assert "ago.¹" in text and text.endswith("1 See Jones, Coastal Trade\n")


def test_affiliations_above_the_text_stay_there():
    head = [raising(60, 560, "Ann Smith-Jones", 1), raising(60, 540, "", 1, "Harbour College")]
    text = read(pdf(head + rows(prose(1, 80)), rows(B))).text
    assert text.split()[:5] == ["Ann", "Smith-Jones¹", "1", "Harbour", "College"]


def test_line_numbers_in_a_gutter():
    columns = rows(prose(1, 60), words=3) + rows(prose(2, 60), x=340, words=3)
    numbers = [(x - 30, y, str(n)) for n, (x, y, _) in enumerate(columns, 1) if n % 5 == 0]
    assert read(pdf(columns + numbers)).text == read(pdf(columns)).text


@pytest.mark.parametrize("drawn_first", [False, True])
def test_a_dropped_capital_opens_its_word(drawn_first):
    capital = [(60, 472, "T", 44)]
    lines = rows(f"he {prose(1, 23)}", x=88) + rows(prose(2, 40), top=458)
    text = read(pdf(capital + lines if drawn_first else lines + capital)).text
    assert text.split() == f"The {prose(1, 23)} {prose(2, 40)}".split() and "  " not in text


def test_letter_spaced_words():
    letters = enumerate("QUIET HARBOUR")
    page = [f"BT /G 10 Tf {60 + 9 * at} 500 Td ({one}) Tj ET" for at, one in letters if one != " "]
    assert read(pdf(page, more=mapped({"Q": "Q"}))).text.split() == ["QUIET", "HARBOUR"]
    assert read(pdf([(60, 500, "a b c d e f g")])).text == "a b c d e f g\n"


def test_arabic_whose_glyphs_each_name_their_text():
    word = "مدرسة"
    page = [
        (
            f"/Span<</ActualText<feff{ord(letter):04x}>>>BDC BT "
            f"/G 10 Tf {300 + 6 * at} 500 Td ({'ABCDE'[at]}) Tj ET EMC"
        )
        for at, letter in enumerate(reversed(word))
    ]
    assert read(pdf(page, more=mapped(dict(zip("EDCBA", word, strict=True))))).text == f"{word}\n"


def with_forms(drawing, state):
    """A page that has this drawing as a form, under a graphics state."""
    fonts = "/Font<</F 3 0 R>>"
    form = (
        f"<</Subtype/Form/BBox[0 0 600 600]/Group<</S/Transparency>>"
        f"/Resources<<{fonts}>>/Length {len(drawing)}>>stream\n{drawing}\nendstream"
    )
    resources = f"/Resources<<{fonts}/XObject<</X 4 0 R>>/ExtGState<</S<<{state}>>>>>>"
    return lambda *page: read(pdf(["q /S gs /X Do Q", *page], page=resources, more=[form]))


@pytest.mark.parametrize(("opacity", "is_seen"), [(0.01, False), (0.3, True)])
def test_text_in_a_faint_group(opacity, is_seen):
    document = with_forms(shown(60, 550, prose(2, 10)), f"/ca {opacity}")(*rows(prose(1, 40)))
    assert (prose(2, 10) in document.text, not document.warnings) == (is_seen, is_seen)


def test_unpainted_text_whose_letters_are_drawn_as_shapes():
    strokes = " ".join(f"{x} 548 2 10 re" for x in range(60, 400, 5)) + " f"
    unpainted = [(60, y, prose(y, 10), 10, "3 Tr") for y in (550, 200)]
    text = with_forms(strokes, "/ca 0.9")(*unpainted, *rows(prose(1, 40))).text
    assert prose(550, 10) in text and prose(200, 10) not in text


def test_a_vowel_sign_that_is_drawn_apart_stays_in_its_word():
    """A cluster names its letters, and draws its sign before its consonant."""

    def cluster(x, letters):
        glyphs = f"BT /G 10 Tf {x + 5} 500 Td (e) Tj ET BT /G 10 Tf {x} 500 Td (k) Tj ET"
        return f"/Span<</ActualText<feff{letters.encode('utf-16-be').hex()}>>>BDC {glyphs} EMC"

    places = [(60, "कि"), (70, "सी"), (90, "ने"), (110, "दे"), (120, "खा")]
    content = pdf([cluster(*one) for one in places], more=mapped({"k": "क", "e": "े"}))
    assert read(content).text.split() == ["किसी", "ने", "देखा"]
