"""Build a segment from its documents alone, so that segments can be built side by side."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ..warehouse import schema
from ..warehouse.draft import Draft
from ..warehouse.manifest import SegmentEntry
from ..warehouse.storage import Root
from .analysis import codes, detect_language
from .document import Document
from .kernel import Hashes
from .ngrams import count_repeats
from .phrases import phrase_keys
from .suffix_array import common_prefixes, suffix_array
from .version import analysis_version
from .vocabulary import Tokenised, tokenise

_ROW_GROUP_CHARS = 128_000  # about this much is unpacked in order to read one document


def build_segment(root: Root, documents: Sequence[Document]) -> SegmentEntry:
    """Write a segment under a warehouse's folder. It is for the caller to commit it."""
    # In order of id, a filter on it can skip the other row groups.
    documents = sorted(documents, key=lambda document: schema.doc_id(document.name))
    languages = [document.language or detect_language(document.text) for document in documents]
    tokenised = tokenise([document.text for document in documents], languages)
    if len(tokenised.tokens) >> schema.POSITION_BITS:
        raise ValueError("too many words for one segment")

    draft = Draft(root)
    listing = _listing(draft.id, documents, languages, tokenised)
    _write_texts_and_codes(draft, documents, listing, tokenised)
    draft.write_groups(schema.VOCABULARY, [tokenised.vocabulary])
    draft.write(schema.TOKENS, token=tokenised.tokens)
    draft.write(schema.PHRASES, entry=_phrase_entries(tokenised, languages))
    draft.write(
        schema.EXTENTS,
        start=tokenised.starts[:-1],
        doc_id=listing["doc_id"],
        word_repeats=_write_suffixes(draft, schema.SUFFIXES, tokenised, "term_rank"),
        wordlen_repeats=_write_suffixes(draft, schema.WORDLEN, tokenised, "length"),
    )
    return draft.finish(listing, len(tokenised.tokens), analysis_version())


def _listing(
    segment: str, documents: Sequence[Document], languages: list[str], tokenised: Tokenised
) -> pa.Table:
    now = datetime.now(UTC).replace(tzinfo=None)
    as_given = ("name", "path", "author", "metadata", "pages", "stamp")
    columns = {
        **{name: [getattr(document, name) for document in documents] for name in as_given},
        "segment": pa.repeat(segment, len(documents)),
        "slot": np.arange(len(documents)),
        "doc_id": [schema.doc_id(document.name) for document in documents],
        "language": languages,
        "chars": [len(document.text) for document in documents],
        "words": np.diff(tokenised.starts) - 1,
        "indexed_at": [document.indexed_at or now for document in documents],
        "digest": [schema.digest(document.text) for document in documents],
    }
    return pa.table(columns, schema=schema.DOCUMENTS.schema)


def _write_texts_and_codes(
    draft: Draft, documents: Sequence[Document], listing: pa.Table, tokenised: Tokenised
) -> None:
    groups = list(_row_groups([len(document.text) for document in documents]))
    wordlen = codes.digits(tokenised.column("length").astype(np.uint8)[tokenised.tokens])
    spans = list(pairwise(tokenised.starts.tolist()))
    texts = (
        {
            **{name: listing[name][group] for name in ("segment", "doc_id", "name")},
            "text": [document.text for document in documents[group]],
        }
        for group in groups
    )
    draft.write_groups(schema.TEXTS, texts)
    coded = (
        {
            **{name: listing[name][group] for name in ("segment", "doc_id")},
            "wordlen": [wordlen[start : end - 1] for start, end in spans[group]],
            "t9": [codes.digits(codes.t9(document.text)) for document in documents[group]],
        }
        for group in groups
    )
    draft.write_groups(schema.CODES, coded)


def _row_groups(sizes: list[int]) -> Iterator[slice]:
    first = filled = 0
    for row, size in enumerate(sizes):
        if filled and filled + size > _ROW_GROUP_CHARS:
            yield slice(first, row)
            first, filled = row, 0
        filled += size
    yield slice(first, len(sizes))


def _phrase_entries(tokenised: Tokenised, languages: list[str]) -> Hashes:
    positions = np.flatnonzero(tokenised.column("is_content")[tokenised.tokens])
    per_slot = np.diff(np.searchsorted(positions, tokenised.starts))
    stem_hashes, entries = tokenised.column("stem_hash").view(np.uint64), []
    for language in set(languages):
        chosen = np.array([language == other for other in languages])
        at = positions[np.repeat(chosen, per_slot)]
        keyed = phrase_keys(stem_hashes[tokenised.tokens[at]], language)
        keyed |= at[:-1].view(np.uint64)
        lasts = per_slot[chosen].cumsum() - 1  # these would reach into the next document
        entries.append(np.delete(keyed, lasts[(lasts >= 0) & (lasts < len(keyed))]))
    joined = np.concatenate(entries)
    joined.sort()
    return joined


def _write_suffixes(
    draft: Draft, table: schema.Table, tokenised: Tokenised, symbol: str
) -> pa.ListArray:
    """Write the suffix array over one column of the vocabulary, and return its repeats."""
    symbols = tokenised.column(symbol).view(np.int32)[tokenised.tokens]
    order = suffix_array(symbols)
    lcp = common_prefixes(symbols, order)
    # The separators sort first, and start no word.
    words = slice(len(tokenised.starts) - 1, None)
    draft.write(table, position=order[words].view(np.uint32), lcp=lcp[words].view(np.uint32))
    return count_repeats(order[words], lcp[words], tokenised.starts)
