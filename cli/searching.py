"""The commands that ask where a text came from."""

from collections.abc import Iterable, Iterator
from typing import Any

import click

from ..core.imprint import NO_IMPRINT, Imprint
from ..core.records import plain, shown_fields
from ..core.wording import percent, two_figures
from ..queries.reuse.places.results import UNLIKELY
from . import options
from .findings import html_option, reporting_options, take_reporting, write_findings, write_page
from .group import readable
from .lazy import api, reports
from .maintenance import indexed
from .output import Names, one_line, write_records, write_table

_CANDIDATE_COLUMNS = (
    "query rank source score coverage expect source_start source_end excerpt title url date"
).split()
_EXCERPT_CHARS = 60


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.warehouse
@click.option("-k", type=click.IntRange(min=1), default=10, show_default=True, help="How many.")
@click.option(
    "--method",
    metavar="NAME",
    default="phrases",
    show_default=True,
    help="phrases, wordlen, wordlen-jaccard, jaccard, match-length or meaning.",
)
@click.option(
    "-n", "--n", type=int, help="The length of the n-grams, for the methods that use them."
)
@click.option("--unit", metavar="UNIT", help="match-length: sentence, paragraph or chapter.")
@click.option("--weight", metavar="NAME", help="match-length: poly, log or exp.")
@click.option("--power", type=float, help="match-length: the weight's exponent.")
@click.option("--synonyms", metavar="FILE", help="match-length: a group of synonyms per line.")
@click.option("--stop-words", metavar="FILE", help="match-length: more words to pass over.")
@click.option(
    "--excerpts/--no-excerpts",
    default=True,
    help="Show each source's best place. Without, no source's text is read.",
)
@options.selection
@options.reading
@options.jobs
@options.scheduler
@options.formats()
def sources(files: tuple[str, ...], root: str | None, form: str, **given: Any) -> None:
    """Rank the documents that a text may have drawn on."""
    bylines = {}

    def noted(query: "api.Document") -> "api.Document":
        bylines[query.name] = query.byline
        return query

    queries = map(noted, options.read(files)) if form == "table" else options.read(files)
    with api.open(root, scheduler=given.pop("scheduler")) as store:
        chosen = {name: value for name, value in given.items() if value is not None}
        ranked = (one for some in store.sources_many(queries, **chosen) for one in some)
        if form != "table":
            write_records(form, _CANDIDATE_COLUMNS, map(plain, ranked))
            return
        short, found = Names(files, store.common_folder()), list(ranked)
        imprints = {
            one.source: Imprint(one.title, one.url, one.date)
            for one in found
            if one.source not in bylines
        }
        short.learn(store.bylines({one.source for one in found}) | bylines, imprints)
    if not found:
        print("No source was found in the warehouse. The web was not searched.")
        return
    columns: dict[str, list[Any]] = {
        "query": [short(one.query) for one in found],
        "rank": [one.rank for one in found],
        "source": [short(one.source) for one in found],
        "score": [one.score for one in found],
        "coverage": ["" if one.coverage is None else percent(one.coverage) for one in found],
        "expect": ["" if one.expect is None else two_figures(one.expect) for one in found],
        "where": [short.whereabouts(c.source, imprints.get(c.source, NO_IMPRINT)) for c in found],
        "excerpt": [_beginning(one.excerpt or "") for one in found],
    }
    shown = {name: cells for name, cells in columns.items() if any(cell != "" for cell in cells)}
    write_table(list(shown), zip(*shown.values(), strict=True), right=["coverage", "expect"])
    if all(
        one.expect is not None and one.expect >= UNLIKELY and one.coverage != 1 for one in found
    ):
        print("\nChance could explain each of these. The web was not searched.")


def _beginning(text: str) -> str:
    return text if len(text) <= _EXCERPT_CHARS else text[:_EXCERPT_CHARS].rstrip() + "…"


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.warehouse
@click.option(
    "-k", type=click.IntRange(min=1), default=10, show_default=True, help="How many for each."
)
@click.option(
    "--unit",
    type=click.Choice(["auto", "sentence", "line"]),
    default="auto",
    show_default=True,
    help="What is looked for. auto: sentences, also cut where a line ends in punctuation.",
)
@options.selection
@options.reading
@options.jobs
@options.scheduler
@options.formats()
@html_option
def parallels(
    files: tuple[str, ...], root: str | None, form: str, html: str | None, **given: Any
) -> None:
    """Give each sentence or line of a text the places that come closest to it."""
    with api.open(root, scheduler=given.pop("scheduler")) as store:
        each = store.parallels_many(options.read(files), **given)
        found: Iterable[api.Parallel] = (one for some in each for one in some)
        if html:
            # First, since a pager that is closed early ends the command.
            write_page(reports.parallels_report(found := list(found)), html)
        if form == "table":
            _show_parallels(found, Names(files, store.common_folder()))
        else:
            write_records(form, shown_fields(api.Parallel), map(vars, found))


def _show_parallels(found: Iterable["api.Parallel"], short: Names) -> None:
    one = None
    for one in found:
        if one.rank == 1:
            print(f"\n{short(one.query)}, at {one.query_start:,}: {one_line(one.query_text)}")
        place = one_line(f"{one.before}[{one.source_text}]{one.after}")
        figures = f"{one.rank:4}  score {one.score:5.1f}  expect {two_figures(one.expect):8}"
        print(f"{figures}  {short(one.source)}, at {one.source_start:,}: {place}")
    if not one:
        print("No parallel was found in the warehouse. The web was not searched.")


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.warehouse
@click.option(
    "--against", multiple=True, metavar="PATH", help="Search these files, not a warehouse."
)
@click.option("--peers", is_flag=True, help="Also hold each query against the other queries.")
@click.option(
    "--style", is_flag=True, help="Also show the changes of style, which may lack a source."
)
@options.detection
@options.selection
@options.reading
@options.jobs
@options.scheduler
@reporting_options
def check(
    files: tuple[str, ...], root: str | None, against: tuple[str, ...], peers: bool, **given: Any
) -> None:
    """Find the passages that a text takes from the warehouse."""
    reporting, queries = take_reporting(given), options.read(files)
    given["template"] = options.read_template(given.pop("templates"))
    # A class can be checked against itself before there is any warehouse.
    is_temporary = against or (peers and not root and not api.exists())
    far = {"scheduler": given.pop("scheduler")}
    with indexed(against, given, **far) if is_temporary else api.open(root, **far) as store:
        if against and not peers and not store.status().documents:
            raise api.InputError(", ".join(against), "holds no document to search")
        findings = store.check_many(queries, peers=peers, **given)
        write_findings(
            findings, Names(files, store.common_folder()), ranked=peers, by_pair=False, **reporting
        )


@click.command()
@click.argument("files", metavar="[QUERY SOURCE]", nargs=-1)
@click.option("--pairs", metavar="FILE.tsv", help="A table with `query` and `source` columns.")
@options.detection
@options.reading
@options.jobs
@reporting_options
def compare(files: tuple[str, ...], pairs: str | None, **given: Any) -> None:
    """Find the passages that one text takes from another, with no warehouse."""
    if len(files) != (0 if pairs else 2):
        raise click.UsageError("Give a QUERY and a SOURCE, or --pairs FILE.tsv.")
    if files == ("-", "-"):
        raise click.UsageError("Only one of QUERY and SOURCE can be standard input.")
    reporting = take_reporting(given)
    given["template"] = options.read_template(given.pop("templates"))
    listed = (
        readable(api.read_pairs(pairs, options.labels(), **options.read_options()))
        if pairs
        else _every_pair(*files)
    )
    findings = api.compare_many(listed, **given)
    write_findings(
        findings, Names([pairs] if pairs else files), ranked=False, by_pair=True, **reporting
    )


def _every_pair(query: str, source: str) -> Iterator[tuple["api.Document", "api.Document"]]:
    sources = list(options.read([source], are_sources=True))
    for one in options.read([query]):
        # Within a folder a file is not its own source, but a file given twice is meant so.
        yield from (
            (one, other) for other in sources if len(sources) == 1 or other.name != one.name
        )
