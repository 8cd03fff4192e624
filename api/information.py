"""Entropy, keywords and concepts."""

from collections.abc import Sequence

from ..core.errors import InputError
from ..core.records import from_row
from ..indexer.document import Document
from ..queries.engine.macros import call
from ..queries.style.information.results import ConceptSpace, EntropyEstimate, Keyword
from ..queries.style.information.settings import CONCEPTS, ENTROPY, KEYWORDS
from .options import Query, as_document
from .warehouse import Warehouse


def entropy(
    text: Query,
    against: Query | None = None,
    *,
    unit: str = "char",
    method: str | None = None,
    whole: bool = False,
    convergence: bool = False,
) -> list[EntropyEstimate]:
    """An estimate per method, the most accurate first. A text that is too short is an InputError.

    Cross entropy and divergence are taken at equal lengths, unless `whole` is set. With
    `convergence`, the estimates for ever longer beginnings of the text come first.
    """
    document = as_document(text, "text")
    reference = None if against is None else as_document(against, "reference")
    rows = call(
        "entropy_convergence" if convergence else "entropy_estimates",
        text=document.text,
        reference=reference and reference.text,
        unit=unit,
        method=method,
        whole=whole,
    )
    needed = f"{ENTROPY.min_symbols} {'characters' if unit == 'char' else 'words'}"
    if not rows:
        raise InputError(document.name, f"is too short for an estimate, which takes {needed}")
    if reference and rows[0]["compared"] is None:
        raise InputError(reference.name, f"is too short for a reference, which takes {needed}")
    named = reference.name if reference else None
    return [
        from_row(EntropyEstimate, row, document=document.name, unit=unit, reference=named)
        for row in rows
    ]


def keywords(
    text: Query,
    k: int = 20,
    *,
    parts: int | None = None,
    language: str | None = None,
    stop_words: Sequence[str] = (),
    keep_stop_words: bool = False,
) -> list[Keyword]:
    """The words that gather in parts of a text, the most telling first."""
    from ..indexer.analysis import word_offsets

    document = as_document(text, "text")
    rows = call(
        "_placed_keywords",
        text=document.text,
        k=k,
        parts=parts,
        **_word_choice(document, language, stop_words, keep_stop_words),
    )
    needed = max(KEYWORDS.min_words, parts or 0)
    if not rows and len(word_offsets(document.text)[0]) < needed:
        raise InputError(document.name, f"is too short for keywords, which take {needed:,} words")
    return [from_row(Keyword, row, document=document.name) for row in rows]


def concepts(
    text: Query,
    k: int = 10,
    *,
    top_words: int = 10,
    window_words: int = CONCEPTS.window,
    min_count: int | None = None,
    dimensions: int | None = None,
    language: str | None = None,
    stop_words: Sequence[str] = (),
    keep_stop_words: bool = False,
) -> ConceptSpace:
    """A text's first k concepts, and how long attention stays on its concepts."""
    document = as_document(text, "text")
    rows = call(
        "concept_space",
        text=document.text,
        k=k,
        top_words=top_words,
        window_words=window_words,
        min_count=min_count,
        dimensions=dimensions,
        **_word_choice(document, language, stop_words, keep_stop_words),
    )
    if not rows:
        raise InputError(
            document.name,
            f"is too short for concepts, which take {CONCEPTS.min_windows * window_words:,} words, "
            "among them two that recur often enough",
        )
    return from_row(ConceptSpace, rows[0], document=document.name)


def stored_document(warehouse: Warehouse, name: str) -> Document:
    """The document of this name, or the only one whose name ends in these folders and file."""
    with warehouse.searchers.acquire() as searcher:
        stored = searcher.named(name)
        labels = stored.language, stored.author, dict(stored.field("metadata"))
        return Document(
            stored.name,
            stored.text,
            None,
            stored.pages,
            *labels,
            fields=stored.fields,
            hand_in=stored.byline.hand_in,
            sections=stored.marked_sections,
            **stored.imprint._asdict(),
        )


def _word_choice(
    document: Document, language: str | None, stop_words: Sequence[str], keep_stop_words: bool
) -> dict[str, object]:
    return {
        "language": language or document.language,
        "stop_words": [stop_words] if isinstance(stop_words, str) else list(stop_words),
        "keep_stop_words": keep_stop_words,
    }
