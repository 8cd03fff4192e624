"""Hold the counts to a slow count that shares no code with echoline, and time them against SQL."""

import json
import math
import re
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import echoline
from harness import parser, print_table

CORPORA = {
    "italian": "italian",
    "serbian": "serbian",
    "greek": "greek",
    "chinese": "wikipedia-dev/zh.jsonl",
}
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u31f0-\u9fff\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff"
)
PLAIN_TRIGRAMS = """
WITH lists AS (SELECT doc_id, list(word ORDER BY pos) AS w FROM tokens GROUP BY doc_id)
SELECT ngram, author, count(*) AS occurrences, count(DISTINCT doc_id) AS documents FROM (
    SELECT doc_id, unnest([w[i] || ' ' || w[i + 1] || ' ' || w[i + 2] FOR i IN range(1, len(w) - 1)]) AS ngram
    FROM lists
) JOIN documents USING (doc_id) GROUP BY ALL
"""  # noqa: E501
WINDOWED_TRIGRAMS = """
SELECT ngram, author, count(*) AS occurrences, count(DISTINCT doc_id) AS documents FROM (
    SELECT doc_id, word || ' ' || lead(word) OVER w || ' ' || lead(word, 2) OVER w AS ngram
    FROM tokens WINDOW w AS (PARTITION BY doc_id ORDER BY pos)
) JOIN documents USING (doc_id) WHERE ngram IS NOT NULL GROUP BY ALL
"""
# The quickest that was found. It relies on the order of `tokens`, and counts no documents.
STREAMED_TRIGRAMS = """
SELECT a || ' ' || b || ' ' || c AS ngram, author, count(*) AS occurrences FROM (
    SELECT doc_id, word AS a, lead(word) OVER () AS b, lead(word, 2) OVER () AS c,
        lead(doc_id, 2) OVER () AS last
    FROM tokens
) JOIN documents USING (doc_id) WHERE last = doc_id GROUP BY ALL
"""
GAP = "not only *{1,4} but"
GAP_REGEX = r"(?i)\bnot\W+only(?:\W+\w+){1,4}?\W+but\b"
LINE_REGEX = rf"(?:\w+\W+){{0,8}}{GAP_REGEX}(?:\W+\w+){{0,8}}"


def kind_of(character: str) -> str:
    """As in docs/words.md: a letter, a digit, an unspaced letter, a mark or an invisible one."""
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return "i"
    if character in "⁰¹²³⁴⁵⁶⁷⁸⁹ʹʻʼʽ":
        return " "
    if category[0] in "LN":
        is_unspaced = re.match(f"[{UNSPACED}]", character)
        return "u" if is_unspaced else "d" if category == "Nd" else "l" if character > "`" else "L"
    return "m" if category[0] == "M" else "." if character in ".,．" else character


def slow_words(text: str) -> list[str]:
    """With their case."""
    kinds = text.translate({ord(one): kind_of(one) for one in set(text)})
    inside = r"[lLdm]|i+(?=[lLdm])|(?<=d)\.(?=d)|[-‐][ \t]*\r?\n[ \t]*(?=l)"
    words = []
    for found in re.finditer(rf"u(?:i*m)*|[lLd](?:{inside})*", kinds):
        word = text[found.start() : found.end()]
        if not word.isalnum():
            word = "".join(c for c, kind in zip(word, found[0], strict=True) if kind in "ulLdm.")
        words.append(unicodedata.normalize("NFC", word))
    return words


def texts_of(path: Path) -> dict[str, str]:
    if path.is_file():
        rows = map(json.loads, path.read_text("utf-8").splitlines())
        return {
            f"{'abcd'[number % 4] * 3}/{number}": row["text"] for number, row in enumerate(rows)
        }
    files = sorted(path.rglob("*.txt"))
    return {f"{file.parent.name}/{n}": file.read_text("utf-8") for n, file in enumerate(files)}


def grams(words: list[str], n: int) -> Iterator[str]:
    return map(" ".join, zip(*(words[step:] for step in range(n)), strict=False))


def slow_counts(cased: dict[str, list[str]]) -> Iterator[tuple[str, dict]]:
    """Queries whose last column is a count, each with its right answer."""
    texts = {
        name: [word.replace("İ", "i").lower() for word in words] for name, words in cased.items()
    }
    every = Counter(word for words in texts.values() for word in words)
    yield "SELECT ngram, occurrences FROM frequencies()", every
    yield (
        "SELECT ngram, occurrences FROM frequencies(unit := 'cased')",
        Counter(word for words in cased.values() for word in words),
    )
    by_author, holders = Counter(), Counter()
    for name, words in texts.items():
        author = name.partition("/")[0]
        by_author.update((gram, author) for gram in grams(words, 3))
        holders.update(set(grams(words, 2)))
    yield "SELECT ngram, grp, occurrences FROM frequencies(3, by := 'author')", by_author
    yield "SELECT ngram, documents FROM frequencies(2)", holders
    yield "SELECT ngram, documents FROM ngrams(2, 1)", holders

    (first, _), (second, _), (third, _) = every.most_common(3)
    near, gaps, places = Counter(), {}, Counter()
    for name, words in texts.items():
        for at in (at for at, word in enumerate(words) if word == first):
            near.update(words[max(0, at - 3) : at] + words[at + 1 : at + 4])
            places[name] += 1
            ends = [i for i, word in enumerate(words[at + 2 : at + 6]) if word in (second, third)]
            if ends:
                gaps[name, at] = " ".join(words[at : at + 3 + ends[0]])
    yield f"SELECT word, together FROM collocates('{first}', 3)", near
    yield f"SELECT name, count(*) FROM occurrences('{first}', 0) GROUP BY name", places
    yield f"SELECT name, pos, ngram FROM concordance('{first} *{{1,4}} {second}|{third}')", gaps

    author = min(texts).partition("/")[0]
    own = Counter(w for name in texts if name.startswith(f"{author}/") for w in texts[name])
    sizes = own.total(), every.total() - own.total()
    chosen = f"(SELECT list(doc_id) FROM documents WHERE author = '{author}')"
    yield (
        f"SELECT ngram, log_ratio FROM keyness({chosen})",
        {
            word: math.log2((own[word] or 0.5) / sizes[0] / ((n - own[word] or 0.5) / sizes[1]))
            for word, n in every.items()
        },
    )


def exactness(data: Path, corpus: str, folder: Path) -> Iterator[list[object]]:
    texts = texts_of(data / CORPORA[corpus])
    with echoline.open(folder / corpus, create=True) as store:
        store.add({"id": n, "text": t, "author": n.partition("/")[0]} for n, t in texts.items())
        for query, right in slow_counts({name: slow_words(text) for name, text in texts.items()}):
            rows = store.sql(query).fetchall()
            found = defaultdict(lambda: None, {r[:-1] if r[2:] else r[0]: r[-1] for r in rows})
            wrong = [key for key in {*found, *right} if not is_same(found[key], right.get(key))]
            examples = ", ".join(map(str, sorted(wrong, key=str)[:6]))
            call = query.partition(" FROM ")[2][:45].replace("|", r"\|")
            yield [corpus, f"`{call}`", len(right), len(wrong), examples]


def is_same(a: object, b: object) -> bool:
    are_shares = isinstance(a, float) and isinstance(b, float)
    return abs(a - b) < 1e-9 if are_shares else a == b


def timed(store: echoline.Warehouse, queries: dict[str, str]) -> Iterator[list[object]]:
    """The least CPU time of three runs, and how many times less that is than the first's."""
    slow = 0.0
    for name, query in queries.items():
        seconds = []
        for _ in range(3):
            began = time.process_time()
            rows = len(store.sql(query).to_arrow_table())
            seconds.append(time.process_time() - began)
        slow = slow or min(seconds)
        yield [name, rows, min(seconds), f"{slow / min(seconds):.1f}"]


def trigrams(data: Path, folder: Path) -> Iterator[list[object]]:
    with echoline.open(folder / "c50", create=True) as store:
        store.index(data / "c50-dev/all/known", labels=echoline.Labels(author_from_folder=True))
        queries = {
            "Trigrams by author over `tokens`, unsorted and with no documents": STREAMED_TRIGRAMS,
            "With documents, by a window": WINDOWED_TRIGRAMS,
            "With documents, by lists": PLAIN_TRIGRAMS,
            "`frequencies`, which is sorted": "FROM frequencies(3, by := 'author')",
        }
        yield from timed(store, queries)


def gap(data: Path, folder: Path) -> Iterator[list[object]]:
    with echoline.open(folder / "pan09", create=True) as store:
        store.index(data / "pan09-dev/src")
        lines = f"FROM concordance('{GAP}')"
        queries = {
            "A regular expression over `texts`": (
                f"SELECT doc_id, unnest(regexp_extract_all(text, '{GAP_REGEX}')) FROM texts"
            ),
            f"`{GAP}`: its places and words": f"SELECT name, pos, ngram {lines}",
            "Its lines, from the index": f"FROM concordance('{GAP}', as_written := false)",
            "Its first 50 lines, as written": f"{lines} LIMIT 50",
            "All its lines, as written": lines,
            "The regular expression, with 8 words on each side": (
                f"SELECT doc_id, unnest(regexp_extract_all(text, '{LINE_REGEX}')) FROM texts"
            ),
        }
        yield from timed(store, queries)
        page = "LIMIT 50 OFFSET 100000"
        queries = {
            "A page of `of the`, with `ORDER BY after`": (
                f"FROM concordance('of the') ORDER BY after {page}"
            ),
            "With `sort := '1R 2R'`": f"FROM concordance('of the', sort := '1R 2R') {page}",
            "In order of place": f"FROM concordance('of the') {page}",
            "Its `distribution` by name": "FROM distribution('of the', by := 'name')",
        }
        yield from timed(store, queries)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", default=[*CORPORA, "trigrams", "gap"])
    arguments.add_argument("--keep", type=Path, help="a folder for the warehouses")
    given = arguments.parse_args()
    with TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch)
        for part in given.only:
            if part in CORPORA:
                columns = ["corpus", "query", "rows", "differ", "such as"]
                print_table(columns, exactness(given.data, part, folder))
            else:
                rows = {"trigrams": trigrams, "gap": gap}[part](given.data, folder)
                print_table(["query", "rows", "CPU seconds", "times faster"], rows)


if __name__ == "__main__":
    main()
