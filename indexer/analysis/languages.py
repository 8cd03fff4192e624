"""What depends on the language: its detection, its stemmer and its stop list."""

from functools import cache
from importlib import resources
from threading import Lock
from unicodedata import normalize

import numpy as np
import Stemmer

from ...warehouse.errors import UsageError
from ..kernel import Bytes, Ints, checked_kernel
from .disguise import disguises
from .endings import greek_stem, latin_stem
from .normalisation import fold, undisguise
from .utf8 import Utf8
from .words import split_words

UNDETERMINED = "und"

# ISO 639 codes that Snowball stems. Bosnian and Croatian share Serbian's rules.
_STEMMED = (
    "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it lt ne nl no pl pt ro ru sr sv "
    "ta tr"
).split()
_STEMMED_AS = {"bs": "sr", "hr": "sr"}
_OWN_STEMMERS = {"grc": greek_stem, "la": latin_stem}
_UNSTEMMED = "af bg bn cy he is ja ka km ko lo lv mk my sk sl sq sw th tl uk ur vi zh".split()
LANGUAGES = tuple(sorted([*_STEMMED, *_STEMMED_AS, *_OWN_STEMMERS, *_UNSTEMMED]))

# A text is sampled at even steps, since front matter, a table or a quotation misleads.
_SAMPLE_CHARS, _FEWEST_SAMPLES, _MOST_SAMPLES, _SAMPLE_STEP = 150, 3, 15, 2000
_loading = Lock()


def language_code(given: str) -> str:
    """The code of a language as a user may write it: `it`, `IT`, `sr-Latn`, `en_GB`."""
    code = given.strip().lower().replace("_", "-").partition("-")[0]
    if not (code.isascii() and code.isalpha() and len(code) == 2) and code not in (
        *LANGUAGES,
        UNDETERMINED,
    ):
        raise UsageError(f"{given!r} is not a language code. Give one such as en, it, sr or grc.")
    return code


def detect_language(text: str) -> str:
    """The ISO 639 code of the language that a text is most likely in."""
    samples = min(max(len(text) // _SAMPLE_STEP, _FEWEST_SAMPLES), _MOST_SAMPLES)
    if len(text) > samples * _SAMPLE_CHARS:
        middles = (len(text) * (2 * sample + 1) // (2 * samples) for sample in range(samples))
        places = (middle - _SAMPLE_CHARS // 2 for middle in middles)
        text = " ".join(text[place : place + _SAMPLE_CHARS] for place in places)
    if not any(map(str.isalpha, text)):
        return UNDETERMINED
    if not text.isascii() and disguises(text):
        words = split_words(Utf8.of([text]))
        text = " ".join(undisguise(words.spellings[word]) for word in words.ids)
    with _loading:
        model = _model()
    return model.classify(text.lower())


class _Model:
    """py3langid's model, with a kernel in place of its walk in Python over each byte."""

    def __init__(self) -> None:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        loaded = LanguageIdentifier.from_model_file(MODEL_FILE)
        loaded.set_languages(list(LANGUAGES))
        self._languages: list[str] = loaded.nb_classes
        self._priors, self._weights = loaded.nb_pc, loaded.nb_ptc.astype(np.float32, order="C")
        self._automaton = [
            np.array(part) for part in (loaded.tk_nextmove, loaded.tk_row, loaded.tk_output)
        ]

    def classify(self, text: str) -> str:
        utf8 = np.frombuffer(normalize("NFC", text).encode("utf-8", "surrogatepass"), np.uint8)
        features, counts = np.unique(_features(utf8, *self._automaton), return_counts=True)
        scores = np.log1p(counts, dtype=np.float32) @ self._weights.take(features, 0) + self._priors
        return self._languages[scores.argmax() if len(features) else 0]


# Loading the model takes most of a second, which a search of a warehouse never needs.
_model = cache(_Model)


@checked_kernel
def _features(utf8: Bytes, moves: Ints, rows: Ints, outputs: Ints) -> Ints:
    """The byte n-grams of the model that a text has. A state has a row of 256 moves."""
    features = np.empty(len(utf8), np.int32)
    state = found = 0
    for byte in utf8:
        state = int(np.int64(moves[np.int64(rows[state]) * 256 + byte]))
        features[found] = outputs[state]
        found += outputs[state] >= 0
    return features[:found]


def stem_words(words: list[str], language: str) -> list[str]:
    """Stem lower-case words. In a language without a stemmer, each is its own stem."""
    if language in _OWN_STEMMERS:
        return list(map(_OWN_STEMMERS[language], words))
    language = _STEMMED_AS.get(language, language)
    if language not in _STEMMED:
        return words
    # A stemmer holds state, so threads cannot share one. Its cache is no use on distinct words.
    stems: list[str] = Stemmer.Stemmer(language, 0).stemWords(words)
    return stems if all(stems) else [stem or word for stem, word in zip(stems, words, strict=True)]


@cache
def stop_terms(language: str) -> frozenset[str]:
    """The terms of a language that say nothing of a text's subject."""
    listed = resources.files(__package__) / "stopwords" / f"{language}.txt"
    if not listed.is_file():
        return stop_terms(_STEMMED_AS[language]) if language in _STEMMED_AS else frozenset()
    return frozenset(map(fold, listed.read_text("utf-8").split()))
