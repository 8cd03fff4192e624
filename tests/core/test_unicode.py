import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from echoline.core.unicode import normalise

MARKS = "\u0301\u0316\u0345\u0344\u05b0\u0f73\u034f\uff9e\u3099—"
runs = st.one_of(st.text(MARKS, min_size=25, max_size=60), st.text("aéᾷｶ \ufb01", max_size=3))


@given(st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]), st.lists(runs, max_size=4).map("".join))
def test_it_gives_what_the_standard_library_does(form, text):
    assert normalise(form, text) == unicodedata.normalize(form, text)
