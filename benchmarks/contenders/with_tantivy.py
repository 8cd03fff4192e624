"""tantivy: BM25 over whole documents, over pieces of them, or over sentences."""

from collections.abc import Callable, Iterator
from pathlib import Path

import tantivy
from shared import STOP_WORDS, Answerer, documents, pieces
from tantivy import Filter, Occur, Query

_PIECE_WORDS = 500
_CLASSICAL = str.maketrans("jvJV", "iuIU")

Spans = list[tuple[int, int]]


def _analyzer(kind: str) -> tantivy.TextAnalyzer:
    steps = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(Filter.lowercase())
    if kind != "plain":
        steps = steps.filter(Filter.custom_stopword(STOP_WORDS)).filter(Filter.stemmer("english"))
    return steps.build()


def index(sources: str, folder: str, kind: str) -> None:
    """`kind` is plain, stemmed, or pieces, which are stemmed too."""
    fields = tantivy.SchemaBuilder().add_unsigned_field("number", fast=True)
    fields = fields.add_text_field("text", stored=True, tokenizer_name="ours")
    Path(folder).mkdir()
    built = tantivy.Index(fields.build(), folder)
    built.register_tokenizer("ours", _analyzer(kind))
    writer, names = built.writer(heap_size=1_000_000_000), []
    for number, (name, text) in enumerate(documents(sources)):
        names.append(name)
        cut = pieces(text.split(), _PIECE_WORDS, _PIECE_WORDS) if kind == "pieces" else [[text]]
        for words in cut:
            document = tantivy.Document(text=" ".join(words))
            document.add_unsigned("number", number)
            writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    Path(folder, "names").write_text("\n".join(names), "utf-8")


def sources(folder: str, kind: str) -> Answerer:
    opened, analyzer = tantivy.Index.open(folder), _analyzer(kind)
    searcher, schema = opened.searcher(), opened.schema
    names = Path(folder, "names").read_text("utf-8").split("\n")

    def answer(texts: list[str]) -> Iterator[list[str]]:
        for text in texts:
            terms = [
                (Occur.Should, Query.term_query(schema, "text", term, "freq"))
                for term in set(analyzer.analyze(text))
            ]
            limit = 100 if kind == "pieces" else 10
            found = searcher.search(Query.boolean_query(terms), limit, count=False)
            numbers = searcher.fast_field_values("number", [hit for _, hit in found.hits])
            yield [names[number] for number in dict.fromkeys(numbers)][:10]

    return answer


def sentences(texts: dict[str, str], cut: Callable[[str], Spans], language: str) -> Callable:
    """The best ten sentences for each span of a text. tantivy has no stemmer for Latin."""
    analyzer = _analyzer("stemmed" if language == "en" else "plain")
    spelling = _CLASSICAL if language == "la" else {}
    fields = tantivy.SchemaBuilder().add_unsigned_field("number", fast=True)
    built = tantivy.Index(fields.add_text_field("text", tokenizer_name="ours").build())
    built.register_tokenizer("ours", analyzer)
    writer = built.writer(num_threads=1)
    places = [(name, *span) for name, text in texts.items() for span in cut(text)]
    for number, (name, start, end) in enumerate(places):
        document = tantivy.Document(text=texts[name][start:end].translate(spelling))
        document.add_unsigned("number", number)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    built.reload()
    searcher, schema = built.searcher(), built.schema

    def answer(text: str, spans: Spans) -> list[tuple]:
        rows = []
        for start, end in spans:
            terms = [
                (Occur.Should, Query.term_query(schema, "text", term, "freq"))
                for term in set(analyzer.analyze(text[start:end].translate(spelling)))
            ]
            hits = searcher.search(Query.boolean_query(terms), 10, count=False).hits
            numbers = searcher.fast_field_values("number", [hit for _, hit in hits])
            rows += [(s, start, end, *places[n]) for (s, _), n in zip(hits, numbers, strict=True)]
        return rows

    return answer
