from hypothesis import given
from hypothesis import strategies as st
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from echoline.indexer.analysis import detect_languages
from echoline.indexer.analysis.languages import LANGUAGES

_WORDS = "the house und nicht être très perché molto дом λόγος także 水 x".split()


def test_the_kernel_decides_as_the_library_does():
    library = LanguageIdentifier.from_model_file(MODEL_FILE)
    library.set_languages(list(LANGUAGES))

    @given(st.lists(st.lists(st.sampled_from(_WORDS), max_size=30).map(" ".join), max_size=4))
    def agree(texts):
        # With nothing to go by, the library names its first language.
        expected = [library.classify(text)[0].replace(LANGUAGES[0], "und") for text in texts]
        assert detect_languages(texts) == expected

    agree()
