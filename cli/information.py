"""Entropy, keywords and concepts."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import click

from ..core.records import plain, shown_fields
from . import options
from .findings import html_option, write_page
from .group import fail, say
from .lazy import api, reports
from .output import Names, write_records, write_table

Result = TypeVar("Result")

_METHODS = "conditional bwt nsrps ziv-merhav match-length return-time lz77 lz78 block".split()
_SYMBOLS = {"char": "character", "word": "word", "wordlen": "word"}

_documents_in = options.together(
    click.argument("files", metavar="FILE...", nargs=-1, required=True),
    options.warehouse,
    options.reading,
)
_results_out = options.together(options.formats(), html_option)
_word_choice = options.together(
    click.option(
        "--stop-word", "stop_words", multiple=True, metavar="WORD", help="Leave out this word too."
    ),
    click.option("--keep-stop-words", is_flag=True, help="Keep words such as `the` and `you`."),
)


def _number(*names: str, default: int | None = None, help: str) -> Callable[[Any], Any]:
    return click.option(
        *names,
        type=click.IntRange(min=1),
        metavar="N",
        default=default,
        show_default=True,
        help=help,
    )


@click.command()
@_documents_in
@click.option(
    "--against", multiple=True, metavar="FILE", help="Also give cross entropy and divergence."
)
@click.option("--whole", is_flag=True, help="Do not cut the two texts to the same length.")
@click.option(
    "--unit",
    type=click.Choice(list(_SYMBOLS)),
    default="char",
    show_default=True,
    help="Characters, words or word lengths.",
)
@click.option("--method", type=click.Choice(_METHODS), help="One estimator.  [default: all]")
@_results_out
def entropy(
    files: tuple[str, ...],
    root: str | None,
    against: tuple[str, ...],
    form: str,
    html: str | None,
    **given: Any,
) -> None:
    """Estimate a text's entropy, and its divergence from another.

    A FILE may also be the name of a document in the warehouse.
    """
    references = list(_documents(against, root)) if against else [None]
    curves = list(
        _results(
            partial(api.entropy, document, reference, convergence=bool(html), **given)
            for document in _documents(files, root)
            for reference in references
        )
    )
    finals = [[one for one in curve if one.symbols == curve[-1].symbols] for curve in curves]
    if form == "table":
        _show_each(finals, _show_entropy)
    else:
        write_records(
            form,
            shown_fields(api.EntropyEstimate),
            (plain(one) for final in finals for one in final),
        )
    if html and curves:
        write_page(reports.entropy_report(*curves), html)


@click.command()
@_documents_in
@_number("-k", default=20, help="How many keywords.")
@_number("--parts", help="Cut the text into this many parts, not the most telling number.")
@_word_choice
@_results_out
def keywords(
    files: tuple[str, ...], root: str | None, form: str, html: str | None, **given: Any
) -> None:
    """List the words that carry a text.

    A FILE may also be the name of a document in the warehouse.
    """

    def of(document: "api.Document") -> list["api.Keyword"]:
        if not (found := api.keywords(document, **given)):
            say(f"{document.name}: no word gathers in a part of it more than by chance.")
        return found

    lists = list(filter(None, _results(partial(of, one) for one in _documents(files, root))))
    if form == "table":
        _show_each(lists, _show_keywords)
    else:
        write_records(
            form, shown_fields(api.Keyword), (plain(one) for found in lists for one in found)
        )
    if html and lists:
        write_page(reports.keywords_report(*lists), html)


@click.command()
@_documents_in
@_number("-k", default=10, help="How many concepts.")
@_number("--words", "top_words", default=10, help="The words to show of each concept.")
@_number("--window", "window_words", default=200, help="The words that attention spans.")
@_number("--min-count", help="Leave out rarer words. By default it grows with the text.")
@_number("--dimensions", help="The concepts that attention moves among. Likewise.")
@_word_choice
@_results_out
def concepts(
    files: tuple[str, ...], root: str | None, form: str, html: str | None, **given: Any
) -> None:
    """Find the groups of words that a text turns on, and its memory exponent.

    A FILE may also be the name of a document in the warehouse.
    """
    spaces = list(_results(partial(api.concepts, one, **given) for one in _documents(files, root)))
    if form == "table":
        _show_each(spaces, _show_concepts)
    else:
        write_records(form, reports.CONCEPT_COLUMNS, reports.concept_rows(_telling_memory(spaces)))
    if html and spaces:
        write_page(reports.concepts_report(*spaces), html)


def _documents(names: Sequence[str], root: str | None) -> Iterator["api.Document"]:
    """A name that is no file or folder is looked up in the warehouse, if there is one."""
    for name in names:
        if name == "-" or os.path.lexists(name) or not (root or api.exists()):
            yield from options.read([name])
            continue
        with api.open(root) as store:
            try:
                stored = api.stored_document(store, name)
            except api.UsageError as error:
                fail(f"{name}: no such file. {error}")
                continue
        yield replace(stored, language=options.read_options().get("language") or stored.language)


def _results(jobs: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    """A text that cannot be measured is reported, and the others still are."""
    for job in jobs:
        try:
            yield job()
        except api.InputError as error:
            fail(str(error))


def _telling_memory(spaces: Iterable["api.ConceptSpace"]) -> Iterator["api.ConceptSpace"]:
    for space in spaces:
        if space.exponent is None:
            say(f"{space.document}: {space.memory}")
        yield space


def _show_each(results: Sequence[Result], show: Callable[[Result, Names], None]) -> None:
    for number, result in enumerate(results):
        if number:
            print()
        show(result, Names())


def _show_entropy(estimates: list["api.EntropyEstimate"], short: Names) -> None:
    first = estimates[0]
    symbol = _SYMBOLS[first.unit]
    print(f"{short(first.document)}: {first.symbols:,} {symbol}s")
    columns = {"bits per character": "bits_per_char", f"bits per {symbol}": "bits_per_symbol"}
    if first.reference:
        print(f"Against {short(first.reference)}, over {first.compared:,} {symbol}s")
        columns |= {"cross entropy": "cross_entropy", "divergence": "divergence"}
    figures = ([getattr(one, name) for name in columns.values()] for one in estimates)
    rows = [
        [one.method, *("" if bits is None else f"{bits:.3f}" for bits in row)]
        for one, row in zip(estimates, figures, strict=True)
    ]
    write_table(["method", *columns], rows, right=columns)


def _show_keywords(found: list["api.Keyword"], short: Names) -> None:
    first = found[0]
    print(f"{short(first.document)}: {first.parts:,} parts of {first.part_words:,} words")
    rows = [(one.rank, one.word, f"{one.score:.5f}", one.occurrences) for one in found]
    write_table(["rank", "word", "score", "occurrences"], rows, right=["score"])


def _show_concepts(space: "api.ConceptSpace", short: Names) -> None:
    print(
        f"{short(space.document)}: {space.vocabulary:,} stems that occur {space.min_count} times "
        f"or more, in {space.dimensions} dimensions"
    )
    rows = [(one.rank, one.singular_value, one.label) for one in space.concepts]
    write_table(["rank", "weight", "words (− marks the opposite pole)"], rows)
    print(space.memory)
