"""Which language a text is in."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import uuid4

import numpy as np

from ...core.kernel import Bytes, Floats, Ints, kernel, prefetch
from ...core.scratch import cache_folder
from ...core.unicode import normalise
from ...warehouse.schema import digest
from .characters import Utf8
from .homoglyphs import disguises
from .languages import LANGUAGES, UNDETERMINED
from .normalisation import undisguise
from .tokenizer import split_words

# A text is sampled at even steps, since front matter, a table or a quotation misleads.
_SAMPLE_CHARS, _FEWEST_SAMPLES, _MOST_SAMPLES, _SAMPLE_STEP = 150, 3, 15, 1000
_TABLES, _TOGETHER, _LOG_2 = 6, 16, np.log1p(np.float32(1))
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
    if text.isascii():
        return text.lower()
    if disguises(text):
        words = split_words(Utf8.of([text]))
        text = " ".join(undisguise(words.spellings[word]) for word in words.ids)
    return normalise("NFC", text.lower())


def _tables() -> list[Any]:
    """To unpack the model takes half a second, so the part that is used is kept as plain arrays."""
    source = Path(find_spec("py3langid").origin).stat()  # type: ignore[union-attr, arg-type]
    key = digest(repr((source.st_mtime_ns, source.st_size, sorted(LANGUAGES))))
    kept = cache_folder() / f"languages-{key}"
    with suppress(OSError, ValueError, EOFError):
        return [np.asarray(np.load(kept / f"{n}.npy", mmap_mode="r")) for n in range(_TABLES)]
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    loaded = LanguageIdentifier.from_model_file(MODEL_FILE)
    loaded.set_languages(list(LANGUAGES))
    weights = loaded.nb_ptc.astype(np.float32, order="C")
    automaton = loaded.tk_nextmove, loaded.tk_row, loaded.tk_output
    tables = list(map(np.array, (loaded.nb_classes, loaded.nb_pc, weights, *automaton)))
    with suppress(OSError):
        kept.mkdir(0o700, parents=True, exist_ok=True)
        for n, table in enumerate(tables):
            np.save(draft := kept / f"{uuid4().hex}.npy", table)
            draft.replace(kept / f"{n}.npy")
    for table in tables:
        table.flags.writeable = False  # as mapped ones are, so that the kernel compiles once
    return tables


class _Model:
    """py3langid's model, with a kernel in place of its walk in Python over each byte."""

    def __init__(self) -> None:
        languages, self._priors, self._weights, *self._automaton = _tables()
        self._languages: list[str] = languages.tolist()

    def classify(self, texts: list[str]) -> list[str]:
        scores = np.zeros((len(texts), len(self._languages)), np.float32)
        moves, rows, outputs = self._automaton
        _score(*Utf8.of(texts), moves, rows, outputs, self._weights, scores)
        found = zip(
            np.count_nonzero(scores, 1), (scores + self._priors).argmax(axis=1), strict=True
        )
        return [self._languages[best] if is_known else UNDETERMINED for is_known, best in found]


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
    counts, states = np.zeros(len(weights), np.uint16), np.zeros(_TOGETHER, np.int64)
    for first in range(0, len(starts), _TOGETHER):
        # Each move waits for memory, so several texts take each step together.
        texts, longest = min(_TOGETHER, len(starts) - first), 0
        for lane in range(texts):
            states[lane], longest = 0, max(longest, stops[first + lane] - starts[first + lane])
        features = np.empty((texts, longest), np.int32)
        for step in range(longest):
            for lane in range(texts):
                byte = utf8[np.uint64(min(starts[first + lane] + step, stops[first + lane]))]
                state = np.uint64(moves[np.uint64(np.int64(rows[states[lane]]) * 256 + byte)])
                states[lane], features[lane, step] = state, outputs[state]
        for lane in range(texts):
            found, own = 0, features[lane]
            for step in range(stops[first + lane] - starts[first + lane]):
                own[found] = feature = own[step]
                found += feature >= 0
            for at in range(found):
                counts[own[at]] += 1
                for language in range(0, weights.shape[1], _LINE):
                    prefetch(weights, own[at] * weights.shape[1] + language)
            total = scores[first + lane]
            for at in range(found):
                times, weight, counts[own[at]] = counts[own[at]], weights[own[at]], 0
                factor = _LOG_2 if times == 1 else np.log1p(np.float32(times))
                for language in range(len(weight) if times else 0):
                    total[language] += factor * weight[language]
