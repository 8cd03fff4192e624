"""A long text is read only where it is asked about, with the answers of a whole reading."""

import gc
import weakref
from dataclasses import replace
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from echoline.indexer.analysis import Analysis
from echoline.queries.citations import Credit, quotations, sections
from echoline.queries.citations.layout import SETTINGS
from echoline.queries.engine.documents import GivenDocument, GivenText
from support import prose

METHODS = "quoted cited excused in_quotation_marks quotations scopes marks trimmed length".split()
PIECES = [
    *"\" “ ” ' ’ « » „ 「 」 ( ) [ ] { } : , . ² > Ibid. A. B. 1. [3] [ID] (12)".split(),
    *["(Orlov, 2020)", "Orlov (2020) argues", "(Orlov,", "2020).", "\\cite{", "lamp.4", "keepers'"],
    *['"The', 'lamp."', "“The", "lamp.”", "lamp", "Then it. Went", "\n", "\f", "\r"],
    *(prose(seed, words) for seed, words in enumerate([3, 3, 8, 8, 30, 90])),
]
paragraphs = st.tuples(
    st.sampled_from(["The ", "The ", "The ", "and ", "", "", '"', "    ", "    A. ", "> "]),
    st.lists(st.sampled_from(PIECES), max_size=5).map(" ".join),
    st.sampled_from([" ends.", " ends.", " Orlov (2020) argues so.", '."', ":", ""]),
    st.sampled_from(["\n\n", "\n\n", "\r\n\r\n", " \n \n\n", "\n", "\n    "]),
).map("".join)


@settings(max_examples=400)
@given(
    st.lists(paragraphs, min_size=8, max_size=40).map("".join),
    st.sampled_from([2, 7, 40]),
    st.sampled_from([60, SETTINGS.unrenewed_quotation]),
    st.randoms(use_true_random=False),
)
def test_sections_answer_as_the_whole_text_does(text, words, unrenewed, random):
    query, tuned = Analysis(text), replace(SETTINGS, unrenewed_quotation=unrenewed)
    with patch.object(quotations, "SETTINGS", tuned):
        with patch.object(sections, "SETTINGS", replace(tuned, section_words=10**9)):
            whole = Credit(query)
        with patch.object(sections, "SETTINGS", replace(tuned, section_words=words)):
            lazy, size = Credit(query), len(query)
            passages = [sorted(random.randint(0, size) for _ in "ab") for _ in range(5)]
            for passage in [*passages, (1, size), *((at, at + 1) for at in range(0, size, 9))]:
                for method in METHODS:
                    assert getattr(lazy, method)(*passage) == getattr(whole, method)(*passage)


def test_a_wrapped_line_is_no_seam():
    text = "Orlov (2020) counted them.\nThey were few.\n\nSo it was.\n\n" * 20
    whole = Credit(query := Analysis(text))
    with patch.object(sections, "SETTINGS", replace(SETTINGS, section_words=4)):
        assert Credit(query).scopes(1, len(query)) == whole.scopes(1, len(query))


BOOK = "\n\n".join(
    f'He wrote "{prose(seed, 100)}" (Orlov, 2020).\n\nSo it was.' for seed in range(400)
)


def test_only_the_words_around_a_passage_are_read():
    asked = set()

    class Watched(Analysis):
        def offsets(self, words):
            asked.update(range(len(self))[words])
            return super().offsets(words)

    credit, first = Credit(Watched(BOOK)), 200 * 107 + 2
    assert credit.quoted(first, first + 100) and credit.cited(first, first + 100)
    assert len(asked) <= 3 * SETTINGS.section_words


def test_a_document_with_its_credit_is_freed_at_once():
    document = GivenDocument(GivenText(BOOK))
    assert document.credit.quoted(2, 100)
    gc.disable()
    try:
        held = weakref.ref(document)
        del document
        assert held() is None
    finally:
        gc.enable()
