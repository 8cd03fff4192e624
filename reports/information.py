"""Pages that plot entropy, keywords and concepts. Each has a section per text."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from ..api import Concept, ConceptSpace, EntropyEstimate, Keyword
from ..core.errors import UsageError
from .charts import Axis, Series, bars, lines, strips
from .page import Page, render, short_names

_SYMBOLS = {"char": "character", "word": "word", "wordlen": "word"}


def entropy_report(*curves: Sequence[EntropyEstimate]) -> Page:
    """How each estimator converges. Give it results of `entropy(text, convergence=True)`."""
    sections = []
    for curve in filter(None, curves):
        last, symbol = curve[-1], _SYMBOLS[curve[-1].unit]
        plotted = {"Entropy": "bits_per_symbol"}
        if last.reference:
            plotted |= {"Cross entropy": "cross_entropy", "Divergence": "divergence"}
        sections.append(
            {
                "document": last.document,
                "reference": last.reference,
                "symbol": symbol,
                "estimates": [one for one in curve if one.symbols == last.symbols],
                "charts": [_convergence(curve, *plot, symbol) for plot in plotted.items()],
            }
        )
    return _page("Entropy", sections)


def keywords_report(*lists: Sequence[Keyword]) -> Page:
    """Where each keyword falls. Give it results of `keywords(text)`."""
    sections = []
    for found in filter(None, lists):
        places = {one.word: [(place, place + 1) for place in one.places] for one in found}
        # The parts' length is rounded down, so a word may lie a little past their sum.
        end = max(found[0].parts * found[0].part_words, *(one.places[-1] + 1 for one in found))
        charts = [
            strips("Where each keyword falls", places, Axis("word", low=0, high=end)),
            bars("Bits per word of text", {one.word: one.score for one in found}, form="{:.5f}"),
        ]
        sections.append({"document": found[0].document, "first": found[0], "charts": charts})
    return _page("Keywords", sections)


def concepts_report(*spaces: ConceptSpace) -> Page:
    """The concepts along the text, and the autocorrelation. Give it results of `concepts(text)`."""
    sections = [
        {
            "document": space.document,
            "space": space,
            "autocorrelation": _autocorrelation(space),
            "charts": [_strength(space, concept) for concept in space.concepts],
        }
        for space in spaces
    ]
    return _page("Concepts", sections)


def _convergence(curve: Sequence[EntropyEstimate], title: str, field: str, symbol: str) -> Markup:
    points: dict[str, dict[int, float]] = {}
    for one in curve:
        if (bits := getattr(one, field)) is not None:
            points.setdefault(one.method, {})[one.symbols] = bits
    return lines(
        f"{title}, as more of the text is read",
        [Series(method, by_size, by_size.values()) for method, by_size in points.items()],
        Axis(f"{symbol}s", log=True),
        Axis(f"bits per {symbol}"),
    )


def _autocorrelation(space: ConceptSpace) -> Markup:
    return lines(
        "Autocorrelation of the attention vector",
        [
            Series("the text", space.lags, space.correlations),
            Series("shuffled", space.lags, space.shuffled_correlations),
        ],
        Axis("words apart", log=True),
        Axis("correlation", log=True),
    )


def _strength(space: ConceptSpace, concept: Concept) -> Markup:
    return lines(
        f"{concept.rank}. {concept.label}",
        [Series("strength", space.places, concept.strengths)],
        Axis("word", low=0, high=space.text_words),
        Axis("strength", low=-1, high=1),
    )


def _page(kind: str, sections: Sequence[Mapping[str, object]]) -> Page:
    if not sections:
        raise UsageError("There are no results to make a report of.")
    documents = {str(section["document"]) for section in sections}
    references = {str(section["reference"]) for section in sections if section.get("reference")}
    short = short_names(documents | references)
    title = short[min(documents)] if len(documents) == 1 else f"{len(documents):,} texts"
    return render(f"{kind.lower()}.html", title=title, kind=kind, sections=sections, short=short)
