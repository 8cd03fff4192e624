"""What documents share with each other, as SQL functions. sql/pairs.sql sums it up."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ....core.errors import UsageError, within
from ....core.graph import components
from ....core.records import Record
from ...engine.searcher import Ids, Searcher
from ...engine.udf import Context, sql_function
from ...engine.work import Work, batched
from ...reuse.passages.choice import Match
from ...reuse.passages.functions import described, opened
from ...reuse.passages.results import Finding
from ...reuse.passages.search import FEWEST_WORDS, Options, Search
from ...reuse.retrieval.join import SelfJoin
from .agreement import agreed
from .linking import LinkedPair, PairLinker, Partners
from .results import ONE_SIDED, Template, one_template
from .templates import templates_of

_MOST_LINKS = 500_000  # candidates of the documents of one block
_BLOCK_WORDS = 2_000_000
_RETRIEVAL = 0.2  # its part of a progress bar


class Block(NamedTuple):
    """Some of the documents in `among`, with all that is needed to link them."""

    doc_ids: list[int]
    among: Ids
    against: Ids
    excluding: Ids
    options: Options
    part: list[float]  # of the whole work: where it starts and ends


@sql_function("_blocks_to_link")
def blocks(
    searcher: Searcher,
    options: Options,
    is_streamed: bool,
    among: Ids = (),
    against: Ids = (),
    excluding: Ids = (),
) -> list[Block]:
    searcher = searcher.narrowed(excluding=excluding)
    asked, both = searcher.narrowed(among), searcher.of_either(among, against)
    texts = (one.text for one in both.kept(templates_of, options.min_words))
    options = replace(options, template=one_template(options.template, texts))
    ids, words = asked.doc_ids[asked.numbers].tolist(), asked.sizes[asked.numbers].tolist()
    # Meaning can find a pair from either side, and only one block could tell that it is the same.
    is_cut = is_streamed and not options.extras.for_search(searcher.extras).model
    cuts = batched(words, _BLOCK_WORDS if is_cut else 2**63)
    return [
        Block(
            ids[cut],
            among,
            against,
            excluding,
            options,
            [cut.start / len(ids), cut.stop / len(ids)],
        )
        for cut in cuts
    ]


@sql_function("_links")
def links(searcher: Searcher, work: Work, block: Block, min_share: float) -> list[LinkedPair]:
    within("min_share", min_share, 0, 1)
    searcher = searcher.narrowed(excluding=block.excluding)
    join = SelfJoin(searcher, block.among, block.against, block.options.min_words)
    linker, (start, end) = PairLinker(join, block.options, min_share), block.part
    words = [len(searcher.document(one)) for one in block.doc_ids]
    middle, tasks, size = start + _RETRIEVAL * (end - start), [], 0
    for hints in work.map(linker.partners, block.doc_ids, words, (start, middle)):
        if (size := size + len(hints)) > _MOST_LINKS:
            raise UsageError(
                f"Over {_MOST_LINKS:,} pairs would have to be aligned, which is the limit. Give "
                "the text that many documents share as a template, or use `clusters` or `dedup`."
            )
        tasks.append(hints)
    link = partial(_agreed_links, searcher, linker)
    done = work.map(link, list(zip(block.doc_ids, tasks, strict=True)), words, (middle, end))
    found = sorted((link for some in done for link in some), key=_strength)
    return list({(link.a, link.b): link for link in found}.values())


def _agreed_links(
    searcher: Searcher, linker: PairLinker, task: tuple[int, Partners]
) -> list[LinkedPair]:
    return [agreed(searcher, link) for link in linker.links(task)]


def _strength(link: LinkedPair) -> tuple[str, str, int, int]:
    ours, theirs = (sum(one.words for one in side) for side in (link.a_matches, link.b_matches))
    return link.a, link.b, ours + theirs, ours


class Edge(NamedTuple):
    a: str
    b: str


@sql_function("_components")
def first_names(edges: list[Edge]) -> list[Edge]:
    """Each name, and the first in its connected component."""
    return [
        Edge(name, first) for some in components(edges) for first in [min(some)] for name in some
    ]


@sql_function("_templates")
def templates(
    searcher: Searcher, min_words: int, among: Ids = (), excluding: Ids = ()
) -> list[Template]:
    within("min_words", min_words, FEWEST_WORDS)
    return searcher.narrowed(among, excluding).kept(templates_of, min_words)


@sql_function("_describe_side", returns=Finding)
def describe_side(
    context: Context, search: Search, matches: list[Match], theirs: list[Match], doc_id: int
) -> Record:
    """Without matches of its own, it shows where `theirs` lie, uncounted."""
    shown = matches or [_mirrored(one, search, doc_id) for one in theirs]
    found = described(opened(context, search), shown, context.searcher)
    if not matches:
        found["passages"] = [replace(one, counted_words=0) for one in found["passages"]]
        found["sources"] = [replace(one, share=0, holds=0) for one in found["sources"]]
        found |= {"similarity_same_author": 0, "sections": []}
        found["warnings"].append(ONE_SIDED)
    return found


def _mirrored(match: Match, search: Search, doc_id: int) -> Match:
    return replace(
        match,
        doc_id=doc_id,
        source=(search.source and search.source.name) or "",
        first_word=match.source_first_word,
        words=match.source_words,
        source_first_word=match.first_word,
        source_words=match.words,
    )
