"""Hold stored documents against a benchmark."""

import logging

from ..core.errors import UsageError
from ..core.wording import counted
from ..indexer.analysis.tokenizer import count_words
from ..indexer.document import Document
from ..queries.corpus.duplicates.holders import RUN
from ..queries.corpus.duplicates.results import Duplicate
from ..queries.engine.document_map import DocumentMap
from ..queries.engine.macros import call
from ..queries.engine.searcher import Searcher
from ..queries.engine.work import Work


def contaminated(
    searcher: Searcher, work: Work, items: list[Document], min_words: int
) -> list[Duplicate]:
    """A row for each document. One that overlaps an item is a duplicate of it."""
    short = [one.name for one in items if count_words(one.text) < RUN]
    if len(short) == len(items):
        raise UsageError(f"The benchmark has no text of {RUN} words or more.")
    if short:
        logging.getLogger("echoline").warning(
            "Passed over %s of the benchmark with under %d words, such as %r.",
            *(counted(len(short), "item"), RUN, short[0]),
        )
    texts = [one.text for one in items]
    rows = call("contamination", searcher, work, texts=texts, min_words=min_words)
    found = {row["doc_id"]: (items[row["item"] - 1].name, row["share"]) for row in rows}
    documents = DocumentMap(searcher)
    return [
        Duplicate(name, doc_id not in found, *found.get(doc_id, (None, None)), doc_id)
        for name, doc_id in zip(
            documents.names.to_pylist(), documents.doc_ids.tolist(), strict=True
        )
    ]
