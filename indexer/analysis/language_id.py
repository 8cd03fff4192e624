"""Which language a text is in."""

from collections.abc import Sequence
from functools import cache
from threading import Lock

import numpy as np

from ...core.kernel import Bytes, Floats, Ints, kernel, prefetch
from ...core.unicode import normalise
from .characters import Utf8
from .homoglyphs import disguises
from .languages import LANGUAGES, UNDETERMINED
from .normalisation import undisguise
from .tokenizer import split_words

# A text is sampled at even steps, since front matter, a table or a quotation misleads.
_SAMPLE_CHARS, _FEWEST_SAMPLES, _MOST_SAMPLES, _SAMPLE_STEP = 150, 3, 15, 1000
_LINE = 16  # weights that the processor loads at once
_loading = Lock()


def detect_language(text: str) -> str:
    return detect_languages([text])[0]


def detect_languages(texts: Sequence[str]) -> list[str]:
    """The ISO 639 code of the language that each text is most likely in."""
    samples = list(map(_sample, texts))
    if not any(samples):
        return [UNDETERMINED] * len(samples)
    with _loading:
        model = _model()
    return model.classify(samples)


def _sample(text: str) -> str:
    """What the model is shown. It is empty if there are no letters."""
    samples = min(max(len(text) // _SAMPLE_STEP, _FEWEST_SAMPLES), _MOST_SAMPLES)
    if len(text) > samples * _SAMPLE_CHARS:
        middles = (len(text) * (2 * sample + 1) // (2 * samples) for sample in range(samples))
        places = (middle - _SAMPLE_CHARS // 2 for middle in middles)
        text = " ".join(text[place : place + _SAMPLE_CHARS] for place in places)
    if not any(map(str.isalpha, text)):
        return ""
    if not text.isascii() and disguises(text):
        words = split_words(Utf8.of([text]))
        text = " ".join(undisguise(words.spellings[word]) for word in words.ids)
    return normalise("NFC", text.lower())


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

    def classify(self, texts: list[str]) -> list[str]:
        scores = np.zeros((len(texts), len(self._languages)), np.float32)
        moves, rows, outputs = self._automaton
        _score(*Utf8.of(texts), moves, rows, outputs, self._weights, scores)
        found = zip(
            np.count_nonzero(scores, 1), (scores + self._priors).argmax(axis=1), strict=True
        )
        return [self._languages[best] if is_known else UNDETERMINED for is_known, best in found]


# Loading the model takes most of a second, which a search of a warehouse never needs.
_model = cache(_Model)


@kernel
def _score(
    utf8: Bytes,
    starts: Ints,
    stops: Ints,
    moves: Ints,
    rows: Ints,
    outputs: Ints,
    weights: Floats,
    scores: Floats,
) -> None:
    """Add the weights of the model's byte n-grams that each text has. A state has 256 moves."""
    counts = np.zeros(len(weights), np.uint16)
    for text in range(len(starts)):
        features, state, found = np.empty(stops[text] - starts[text], np.int32), 0, 0
        for byte in utf8[starts[text] : stops[text]]:
            state = int(np.int64(moves[np.int64(rows[state]) * 256 + byte]))
            features[found] = outputs[state]
            found += outputs[state] >= 0
        for feature in features[:found]:
            counts[feature] += 1
            for language in range(0, weights.shape[1], _LINE):
                prefetch(weights, feature * weights.shape[1] + language)
        for feature in features[:found]:
            times, counts[feature] = np.log1p(np.float32(counts[feature])), 0
            for language in range(weights.shape[1] if times else 0):
                scores[text, language] += times * weights[feature, language]
