import pytest

from echoline.indexer.analysis import Analysis
from echoline.indexer.analysis.text import sentence_starts
from support import prose


@pytest.mark.parametrize(
    ("text", "language", "starts"),
    [
        ("", "en", []),
        ("Dr. Ames left. We stayed", "en", [0, 3]),
        ("A line that\nWas wrapped\r\nTwice. Next", "en", [0, 6]),
        ("Heading\n\nBody text\r\n \r\nMore", "en", [0, 1, 3]),
        ('She said "Go now. Take the boat." We went.', "en", [0, 4, 7]),
        ("Café 😀 \ud800 closed. We left.", "und", [0, 2]),
        ("天亮了。我们走吧。", "zh", [0, 3]),
        ("渔民在天亮以前出海　商会把仓库迁往北边 沙洲", "zh", [0, 9]),
        ("คนแจวเรือจดบันทึกทุกครั้ง ไม่มีใครอ่านบันทึกเหล่านั้น อีกเลย", "th", [0, 19]),
        ("the boats came home and nobody said why they were late\n" * 4, "en", [0, 11, 22, 33]),
        ("the boats came home, and nobody said why they were late\n" * 4, "en", [0]),
    ],
)
def test_sentence_starts(text, language, starts):
    assert sentence_starts(Analysis(text), language).tolist() == starts


def test_any_stretch_of_a_long_text_gives_the_same_starts():
    text = Analysis(prose(1, 2000))
    assert sentence_starts(text, "en").tolist() == list(range(0, 2000, 10))
    assert sentence_starts(text, "en", 395, 9999).tolist() == list(range(400, 2000, 10))
