"""What counts as one word: a segment's tokens, in the forms that a `unit` tells apart."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.errors import DamageError
from ....core.hashing import hash_words
from ....core.kernel import Hashes, Ints
from ....core.packed import Packed, binary_column, width_for
from ....core.unicode import normalise
from ....indexer.analysis import Lexicon, Utf8
from ....indexer.analysis.characters import INVISIBLE_PATTERN
from ....indexer.analysis.normalisation import lower
from ....indexer.analysis.tokenizer import word_spans
from ....warehouse.schema import TEXTS, TOKENS, VOCABULARY
from ....warehouse.segment import Segment

# Each of these tells apart all that the next does. The suffix arrays are in the order of the last.
SPELLED = ("cased", "word", "term")
UNITS = (*SPELLED, "stem")

_LIGATURES = {point: normalise("NFKC", chr(point)) for point in range(0xFB00, 0xFB07)}
_STEPPED_OVER = re.compile(rf"[-‐\s{INVISIBLE_PATTERN}]")
_A_TO_Z = str.maketrans({chr(point): chr(point).lower() for point in range(ord("A"), ord("Z") + 1)})
_MADE = WeakKeyDictionary[Segment, dict[str, "UnitForms"]]()


@dataclass(frozen=True, eq=False)
class UnitForms:
    """The columns have a row for each kind of token. Row 0 is the separator."""

    spellings: pa.Array
    hashes: Hashes  # of the spellings, and so the same in every segment
    terms: Hashes
    own_tokens: Packed | None = None  # if its rows are not those of the vocabulary


def forms_in(segment: Segment, unit: str) -> tuple[Packed, UnitForms]:
    """The tokens, and what they are rows of."""
    made = _MADE.setdefault(segment, {})
    if unit not in made:
        made[unit] = _cased(segment) if unit == "cased" else _stored(segment, unit)
    return made[unit].own_tokens or segment.packed(TOKENS), made[unit]


def form_of(written: str, unit: str) -> str:
    """One word's. A stem depends on the language, so for that unit it is the term."""
    word = _STEPPED_OVER.sub("", written)
    if unit == "cased":
        return normalise("NFC", word).translate(_LIGATURES)
    if unit == "word":
        return _plain(lower(word.translate(_A_TO_Z)))
    return Lexicon([word.translate(_A_TO_Z)]).terms[0]


def forms_of(text: str, unit: str) -> list[str]:
    """Those of a text's words, each taken by itself."""
    return [form_of(word, unit) for word in _as_written(text).to_pylist()[:-1]]


def spell(segment: Segment, firsts: Ints, sizes: Ints, unit: str = "word") -> pa.Array:
    """Some stretches of tokens, with a space between their words."""
    tokens, forms = forms_in(segment, unit)
    positions = np.repeat(firsts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
    return pc.binary_join(as_lists(sizes, forms.spellings.take(tokens[positions])), " ")


def as_lists(sizes: Ints, values: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(0, sizes.cumsum()).astype(np.int32), values)


def _plain(word: str) -> str:
    """Unicode's lower case of the Turkish İ is an i with a second dot, which nobody types."""
    return word.translate(_LIGATURES).replace("i\u0307", "i")


def _stored(segment: Segment, unit: str) -> UnitForms:
    # Copies, since a mapped file must be let go of when its segment is.
    terms = np.array(segment.mapped(VOCABULARY, "term_hash"))
    spellings = segment.column(VOCABULARY, unit)
    if unit != "word":
        return UnitForms(spellings, np.array(segment.mapped(VOCABULARY, f"{unit}_hash")), terms)
    # Most words are their own terms, whose hashes are stored.
    differs = pc.not_equal(spellings, segment.column(VOCABULARY, "term"))
    words = list(map(_plain, spellings.filter(differs).to_pylist()))
    hashes = terms.copy()
    hashes[np.array(differs)] = hash_words(words)
    return UnitForms(
        pc.replace_with_mask(spellings, differs, pa.array(words, "string")), hashes, terms
    )


def _cased(segment: Segment) -> UnitForms:
    """The index has no case, so the texts are read. A row is a word and one way to write it."""
    rows, words = forms_in(segment, "word")
    written = [pa.array([""], pa.large_string())]
    for slot, size in enumerate(np.diff(segment.starts).tolist()):
        written.append(_as_written(segment.value(TEXTS, "text", slot)))
        if len(written[-1]) != size:
            raise DamageError(segment.path(TEXTS), "a text differs from its index")
    ways = pa.concat_arrays(written).dictionary_encode()
    kinds = pa.array(ways.indices.to_numpy().astype(np.int64) << 32 | np.append(0, rows[:]))
    coded = kinds.dictionary_encode()
    way, row = np.divmod(coded.dictionary.to_numpy(), 2**32)
    spellings = [
        one if one.isalnum() and one.isascii() else form_of(one, "cased")
        for one in ways.dictionary.take(way).to_pylist()
    ]
    tokens = Packed.of(coded.indices.to_numpy()[1:].copy(), width_for(len(spellings)))
    return UnitForms(pa.array(spellings, "string"), hash_words(spellings), words.terms[row], tokens)


def _as_written(text: str) -> pa.Array:
    """Its words, and an empty one for the separator."""
    utf8 = Utf8.of([text])
    edges = np.concatenate([word_spans(utf8).ravel(), utf8.stops, utf8.stops]).astype(np.int64)
    words_and_gaps = binary_column(pa.large_string(), utf8.content, edges)
    return words_and_gaps.take(np.arange(0, len(words_and_gaps), 2))
