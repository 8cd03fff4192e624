"""Build a segment from its documents alone, so that segments can be built side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from operator import attrgetter

import numpy as np
import pyarrow as pa

from ...core.byline import NOBODY
from ...core.fields import Fields
from ...core.imprint import Imprint
from ...core.kernel import Bytes, Ints
from ...core.packed import binary_column, packed, width_for
from ...core.suffix_array import common_prefixes, suffix_array
from ...warehouse import schema
from ...warehouse.draft import Draft
from ...warehouse.manifest import NO_EXTRAS, Extras, SegmentEntry
from ...warehouse.storage import Root
from ..analysis import Utf8, codes, detect_languages
from ..analysis.lengths import Ruler, word_lengths
from ..document import Document
from ..meaning import store
from ..meaning.lists import LIST_BITS, lists_of
from ..meaning.windows import window_spans
from ..version import analysis_version
from .bloom import bloom_filter
from .forms import form_columns
from .phrases import phrase_dictionary
from .repeats import count_repeats
from .shingles import shingle_dictionary
from .vocabulary import Tokenised, tokenise
from .wordlen import sort_codes

_ROW_GROUP_CHARS = 128_000  # about this much is unpacked in order to read one document


def build_segment(
    root: Root, documents: Sequence[Document], extras: Extras = NO_EXTRAS
) -> SegmentEntry:
    """Write a segment under a warehouse's folder. It is for the caller to commit it."""
    # In order of id, a filter on it can skip the other row groups.
    ids = np.array([schema.doc_id(document.name) for document in documents])
    documents = [documents[at] for at in ids.argsort().tolist()]
    detected = iter(detect_languages([one.text for one in documents if not one.language]))
    languages = [document.language or next(detected) for document in documents]
    texts = Utf8.of([document.text for document in documents])
    tokenised = tokenise(texts, languages)
    if len(tokenised.tokens) >> schema.POSITION_BITS:
        raise ValueError("too many words for one segment")

    draft = Draft(root)
    lengths = tokenised.per_token("length", np.uint8)
    listing = _listing(draft.id, np.sort(ids), documents, languages, texts, tokenised)
    _write_texts_and_codes(draft, listing, texts, lengths, tokenised.starts)
    del texts
    draft.write_groups(schema.VOCABULARY, [tokenised.vocabulary])
    forms = form_columns(tokenised.vocabulary, tokenised.tokens, list(tokenised.slots))
    draft.write(schema.FORMS, **forms)
    widths = {"tokens": width_for(len(tokenised.vocabulary)), "t9": codes.DIGIT_BITS}
    widths |= dict.fromkeys(("suffixes", "wordlen", "phrases"), tokenised.position_bits)
    draft.write(schema.TOKENS, token=packed(tokenised.tokens, widths["tokens"]))
    draft.write(schema.CHECKPOINTS, char=tokenised.checkpoints)
    terms = np.array(tokenised.vocabulary["term_hash"])
    draft.write(schema.BLOOM, bits=bloom_filter(tokenised.tokens, terms))
    if extras.model:
        _write_windows(draft, tokenised, extras.model)
    if extras.noisy:
        draft.write(schema.SHINGLES, entry=shingle_dictionary(tokenised))
    buckets = _write_phrases(draft, tokenised)
    draft.write(
        schema.EXTENTS,
        start=tokenised.starts[:-1],
        doc_id=listing["doc_id"],
        word_repeats=_write_suffixes(draft, tokenised),
        wordlen_repeats=_write_wordlen(draft, tokenised, lengths),
    )
    provenance = {slot: one.provenance for slot, one in enumerate(documents) if one.provenance}
    entry = draft.finish(
        listing, provenance, len(tokenised.tokens), buckets, widths, analysis_version()
    )
    return replace(entry, extras=extras)


def _listing(
    segment: str,
    ids: Ints,
    documents: Sequence[Document],
    languages: list[str],
    texts: Utf8,
    tokenised: Tokenised,
) -> pa.Table:
    now = datetime.now(UTC).replace(tzinfo=None)
    as_given = ("name", "path", "hand_in", "metadata", "pages", "sections", "version")
    bylines = [one.byline if one.author or one.hand_in else NOBODY for one in documents]
    columns = {
        **dict(
            zip(as_given, zip(*map(attrgetter(*as_given), documents), strict=True), strict=True)
        ),
        **dict(
            zip(Imprint._fields, zip(*(one.imprint for one in documents), strict=True), strict=True)
        ),
        "segment": pa.repeat(segment, len(documents)),
        "slot": np.arange(len(documents)),
        "doc_id": ids,
        "stamp": [one.stamp or one.fingerprint for one in documents],
        "author": [byline.author for byline in bylines],
        "authors": [byline.authors for byline in bylines],
        "language": languages,
        "fields": [Fields.of(document.fields).stored for document in documents],
        "chars": [len(document.text) for document in documents],
        "words": np.diff(tokenised.starts) - 1,
        "indexed_at": [document.indexed_at or now for document in documents],
        "first_indexed_at": [one.first_indexed_at or one.indexed_at or now for one in documents],
        "digest": list(map(schema.digest, texts.each())),
    }
    return pa.table(columns, schema=schema.DOCUMENTS.schema)


def _write_texts_and_codes(
    draft: Draft, listing: pa.Table, texts: Utf8, lengths: Bytes, starts: Ints
) -> None:
    sizes, binary = listing["chars"].to_numpy(), pa.large_binary()
    columns = {
        **{name: listing[name] for name in ("segment", "doc_id", "name")},
        "text": binary_column(pa.large_string(), texts.content, np.append(0, texts.stops)),
        "wordlen": binary_column(binary, *codes.packed(lengths, starts[:-1], starts[1:] - 1)),
        "t9": binary_column(binary, *codes.packed_t9(texts, sizes)),
    }
    rows = pa.table(columns, schema=schema.TEXTS.schema)
    draft.write_groups(schema.TEXTS, (rows[group] for group in _row_groups(sizes.tolist())))
    draft.write_groups(schema.CODES, [columns])


def _row_groups(sizes: list[int]) -> Iterator[slice]:
    first = filled = 0
    for row, size in enumerate(sizes):
        if filled and filled + size > _ROW_GROUP_CHARS:
            yield slice(first, row)
            first, filled = row, 0
        filled += size
    yield slice(first, len(sizes))


def _write_phrases(draft: Draft, tokenised: Tokenised) -> dict[str, list[int]]:
    phrases = phrase_dictionary(tokenised)
    draft.write(schema.PHRASES, entry=phrases.entries)
    draft.write(schema.BUCKETS, bucket=phrases.buckets)
    return phrases.directory


def _write_windows(draft: Draft, tokenised: Tokenised, recorded: str) -> None:
    model = store.load(recorded)
    words, languages = (tokenised.vocabulary[name].to_pylist() for name in ("word", "language"))
    text = model.read(words, languages, tokenised.tokens, tokenised.starts)
    ruler = Ruler(tokenised.tokens, word_lengths(pa.array(words, pa.string())))
    spans = window_spans(tokenised.starts[:-1], np.diff(tokenised.starts) - 1, ruler)
    signs = model.windows(text, *spans)
    draft.write(schema.WINDOWS, signs=signs.ravel())
    draft.write(schema.WINDOW_LISTS, list=packed(lists_of(signs, model.centres), LIST_BITS))


def _write_suffixes(draft: Draft, tokenised: Tokenised) -> pa.ListArray:
    """Write the dictionary of word n-grams, and return its repeats."""
    symbols = tokenised.per_token("term_rank", np.int32)
    order = suffix_array(symbols)
    order, lcp = _words_only(tokenised, order, common_prefixes(symbols, order))
    draft.write(schema.SUFFIXES, position=packed(order, tokenised.position_bits))
    draft.write(schema.LCP, lcp=lcp.view(np.uint32))
    return count_repeats(order, lcp, tokenised.starts)


def _write_wordlen(draft: Draft, tokenised: Tokenised, lengths: Bytes) -> pa.ListArray:
    """The same for word-length n-grams."""
    order, lcp = _words_only(tokenised, *sort_codes(lengths))
    draft.write(schema.WORDLEN, positions=packed(order, tokenised.position_bits))
    return count_repeats(order, lcp, tokenised.starts)


def _words_only(tokenised: Tokenised, order: Ints, lcp: Ints) -> tuple[Ints, Ints]:
    """The separators sort first, and start no word."""
    separators = len(tokenised.starts) - 1
    return order[separators:], lcp[separators:]
