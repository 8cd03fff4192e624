from hypothesis import given
from hypothesis import strategies as st
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from echoline.indexer.analysis.languages import LANGUAGES, detect_language

_WORDS = "the house und nicht être très perché molto дом λόγος także 水 x".split()


def test_the_kernel_decides_as_the_library_does():
    library = LanguageIdentifier.from_model_file(MODEL_FILE)
    library.set_languages(list(LANGUAGES))

    @given(st.lists(st.sampled_from(_WORDS), min_size=1, max_size=30).map(" ".join))
    def agree(text):
        assert detect_language(text) == library.classify(text)[0]

    agree()
