"""Work on a whole corpus, each beside its peer. It needs datasketch."""

import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from pathlib import Path
from statistics import median

import duckdb

import echoline as api
from echoline.indexer.analysis import Analysis
from harness import EXAMPLES, echoline, parser, print_table, workspace
from release import install

PLANTED, COPIES, THRESHOLD, QUESTIONS = 200, 300, 0.8, 2000


def cpu(work: Callable[[], object], rounds: int = 5) -> float:
    """The median after one round to warm up."""
    clock = [time.process_time() for _ in range(rounds + 1) if [work()]]
    return median(b - a for a, b in pairwise(clock))


def runs(text: str, n: int) -> list[int]:
    terms = Analysis(text).terms.tolist()
    return [hash(tuple(terms[at : at + n])) for at in range(len(terms) - n + 1)]


def stories(data: Path) -> dict[str, str]:
    return {one.name: one.text for one in api.read_documents(sorted(data.glob("c50-dev/*/*known")))}


def pairs(data: Path, scratch: Path, commit: str) -> Iterator[list[object]]:
    holders = defaultdict(set)
    for name, text in stories(data).items():
        for run in runs(text, 20):
            holders[run].add(name)
    wanted = {both for names in holders.values() for both in combinations(sorted(names), 2)}
    earlier = {"python": install(commit, scratch / "venv")}
    for name, how, options in (
        (commit, earlier, ()),
        ("`pairs`", {}, ()),
        ("`pairs --min-share 50%`", {}, ("--min-share", "50%")),
    ):
        root = scratch / f"news {bool(how)}"
        echoline("index", "-w", root, *sorted(data.glob("c50-dev/*/*known")), **how)
        echoline("pairs", "-w", root, "--where", "words < 200", **how)  # compiles
        run = echoline("pairs", "-w", root, *options, **how)
        missed = wanted - {(one["a"], one["b"]) for one in run.records}
        shown = "" if options else f"{len(missed)} of {len(wanted):,}"
        yield [name, len(run.records), shown, f"{run.cpu_seconds:.1f}", f"{run.peak_mb:.0f}"]


def changed(words: list[str], share: float, stock: list[str], chance: random.Random) -> list[str]:
    """So many of them are replaced, dropped, or have another put before them."""
    places = set(chance.sample(range(len(words)), round(share * len(words))))
    edits = (lambda _: [chance.choice(stock)], lambda _: [], lambda w: [chance.choice(stock), w])
    return [
        one
        for at, word in enumerate(words)
        for one in (chance.choices(edits, (4, 1, 1))[0](word) if at in places else [word])
    ]


def clusters(data: Path, scratch: Path, seed: int) -> Iterator[list[object]]:
    """Passages of news, each put into 2 to 40 books. Every copy has changes of its own."""
    chance, files = random.Random(seed), sorted((data / "pan09-dev/src").iterdir())
    news = [text.split() for text in stories(data).values()]
    uses = Counter(run for words in news for run in runs(" ".join(words), 6))
    # Some stories are versions of others, and would rightly make one cluster of two.
    news = [
        w for w in news if len(w) > 300 and max(map(uses.get, runs(" ".join(w[100:300]), 6))) < 2
    ]
    stock, planted = [word for words in news for word in words], defaultdict(list)
    for number, words in enumerate(chance.sample(news, PLANTED)):
        passage = words[100 : 100 + chance.choice([50, 100, 200])]
        for file in chance.sample(files, chance.choice([2, 3, 5, 10, 40])):
            planted[file].append((number, " ".join(changed(passage, 0.2, stock, chance))))
    (folder := scratch / "planted").mkdir()
    places = defaultdict(list)
    for file in files:
        text, made, last = api.read_one(file).text, "", 0
        cuts = sorted(text.find(" ", chance.randrange(len(text))) + 1 for _ in planted[file])
        for cut, (number, passage) in zip(cuts, planted[file], strict=True):
            made, last = made + text[last:cut], cut
            places[number].append((str(folder / file.name), len(made), len(made) + len(passage)))
            made += passage + " "
        (folder / file.name).write_text(made + text[last:], "utf-8", newline="")
    echoline("clusters", EXAMPLES)  # compiles
    index = echoline("index", "-w", scratch / "w", folder)
    run = echoline("clusters", "-w", scratch / "w")
    by_name, sizes = defaultdict(list), Counter(one["cluster"] for one in run.records)
    for one in run.records:
        by_name[one["name"]].append(one)
    whole = 0
    for some in places.values():
        found = [
            {
                one["cluster"]
                for one in by_name[name]
                if 2 * (min(end, one["end"]) - max(start, one["start"])) > end - start
                and one["end"] - one["start"] < 2 * (end - start)  # not a reprint around it
            }
            for name, start, end in some
        ]
        whole += all(len(one) == 1 and one == found[0] for one in found) and sizes[
            min(found[0])
        ] == len(some)
    yield [
        "Planted passages that are one cluster, with every place and no other",
        f"{whole} of {PLANTED}",
    ]
    yield ["Clusters", f"{len(sizes):,}"]
    yield ["CPU seconds", f"{run.cpu_seconds:.1f}"]
    yield ["Times those of indexing", f"{run.cpu_seconds / index.cpu_seconds:.1f}"]
    yield ["Peak MB", f"{run.peak_mb:.0f}"]


def dedup(data: Path, seed: int) -> Iterator[list[object]]:
    from datasketch import MinHash, MinHashLSH

    chance, texts = random.Random(seed), stories(data)
    for number, text in enumerate(chance.sample(list(texts.values()), COPIES)):
        words = text.split()
        kept = words[: round(chance.choice([1, 1, 0.9, 0.7]) * len(words))]
        texts[f"copy {number}"] = " ".join(changed(kept, chance.uniform(0, 0.15), words, chance))
    order = sorted(texts, key=lambda name: (-len(Analysis(texts[name])), name))

    def exact() -> set[str]:
        index, dropped = defaultdict(list), set()
        for name in order:
            mine, held = runs(texts[name], 5), defaultdict(set)
            for at, run in enumerate(mine):
                for other in index[run]:
                    held[other].update(range(at, at + 5))
            if max(map(len, held.values()), default=0) / (len(mine) + 4) >= THRESHOLD:
                dropped.add(name)
            for run in set(mine) if name not in dropped else ():
                index[run].append(name)
        return dropped

    def minhash(threshold: float) -> set[str]:
        split = (texts[name].lower().encode().split() for name in order)
        shingles = ({b" ".join(w[at : at + 5]) for at in range(len(w) - 4)} for w in split)
        index, dropped = MinHashLSH(threshold, 128), set()
        for name, sketch in zip(order, MinHash.generator(shingles, num_perm=128), strict=True):
            dropped.add(name) if index.query(sketch) else index.insert(name, sketch)
        return dropped

    def dropped(loose: bool) -> set[str]:
        return {one.name for one in warehouse.dedup(THRESHOLD, loose=loose) if not one.keep}

    with api.temporary() as warehouse:
        warehouse.add({"id": name, "text": text} for name, text in texts.items())
        truth = exact()
        for name, work in {
            "`dedup --loose`": lambda: dropped(loose=True),
            "`dedup`": lambda: dropped(loose=False),
            "datasketch, at a Jaccard of 0.8": lambda: minhash(0.8),
            "datasketch, at 0.5": lambda: minhash(0.5),
        }.items():
            found = work()
            right = len(found & truth)
            yield [name, right / len(found), right / len(truth), cpu(work, 3)]


_WORD = r"[\pL\pN]+"
_GAP = r"[^\pL\pN]+"


def questions(data: Path, scratch: Path) -> Iterator[list[object]]:
    """DuckDB gets the texts as a table in memory, which is its best case."""
    echoline("index", "-w", scratch / "books", data / "pan09-dev/src")
    news = [text.split() for text in stories(data).values()]
    with api.open(scratch / "books") as warehouse, duckdb.connect() as plain:
        plain.register("given", warehouse.sql("FROM texts").to_arrow_table())
        plain.execute("CREATE TABLE texts AS FROM given")
        sample = plain.sql("SELECT doc_id, text FROM texts ORDER BY doc_id LIMIT 100").fetchall()
        book = sorted(sample, key=lambda row: len(row[1]))[90][0]
        asked = [" ".join(words[20:50]) for words in news[: QUESTIONS - len(sample)]]
        asked += [" ".join(text.split()[500:530]) for _, text in sample]
        (file := scratch / "asked.json").write_text(json.dumps([{"q": one} for one in asked]))
        split = f"regexp_extract_all(lower(text), '{_WORD}')"
        near = f"regexp_extract_all(part, '{_WORD}')"
        shifted = ", ".join(f"w[{at}:]" for at in range(1, 9))
        grams = f"unnest([hash(g) FOR g IN list_zip({shifted}, true)]) AS gram"
        for name, ours, theirs in (
            (
                "`collocates('god')`",
                "FROM collocates('god')",
                f"""WITH cut AS (
                    SELECT regexp_split_to_array(text, '(?i)\\bgod\\b') AS p FROM texts
                ), sides AS (
                    SELECT unnest([lower(right(x, 80)) FOR x IN p[:-2]]) AS part, 1 AS b FROM cut
                    UNION ALL SELECT unnest([lower(left(x, 80)) FOR x IN p[2:]]), 0 FROM cut
                )
                SELECT word, count(*)
                FROM (SELECT unnest(if(b = 1, {near}[-5:], {near}[:5])) AS word FROM sides)
                GROUP BY word""",
            ),
            (
                "`occurrences('the')` in one book",
                f"FROM occurrences('the', among := [{book}])",
                f"""SELECT sum(len(x) + 3) OVER w - 3, right(x, 50) || left(lead(x) OVER w, 50)
                FROM (
                    SELECT unnest(p) AS x, generate_subscripts(p, 1) AS i FROM (
                        SELECT regexp_split_to_array(text, '(?i)\\bthe\\b') AS p
                        FROM texts WHERE doc_id = {book}
                    )
                ) WINDOW w AS (ORDER BY i)""",
            ),
            (
                f"8-word overlaps of {QUESTIONS:,} questions",
                f"SELECT DISTINCT q, doc_id FROM '{file}', shared_runs(q, 8)",
                f"""WITH asked AS (SELECT q, {split} AS w FROM (SELECT q, q AS text FROM '{file}'))
                SELECT DISTINCT q, doc_id
                FROM (SELECT doc_id, {grams} FROM (SELECT doc_id, {split} AS w FROM texts))
                JOIN (SELECT q, {grams} FROM asked) USING (gram)""",
            ),
        ):
            row: list[object] = [name]
            for store, query in ((warehouse, ours), (plain, theirs)):
                for _ in range(1 if "list_zip" in query else 5):  # the last is warm
                    started = time.process_time()
                    rows = len(store.sql(query).to_arrow_table())
                seconds = time.process_time() - started
                row += [f"{rows:,}", 1000 * seconds]
            row.append(row[4] / row[2])
            yield [f"{one:,.1f}" if isinstance(one, float) else one for one in row]


if __name__ == "__main__":
    arguments = parser(__doc__)
    parts = ["pairs", "clusters", "dedup", "sql"]
    arguments.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments.add_argument("--commit", default="49d2fa3", help="beside which `pairs` runs")
    arguments.add_argument("--seed", type=int, default=2, help="the settings were tuned with 1")
    given = arguments.parse_args()
    folder = given.data.resolve()
    with workspace() as place:
        tables = {
            "clusters": (["`clusters`", "1,000 books"], clusters(folder, place, given.seed)),
            "pairs": (
                ["run", "pairs", "missed, with 20 words in a row", "CPU seconds", "peak MB"],
                pairs(folder, place, given.commit),
            ),
            "dedup": (["tool", "precision", "recall", "CPU seconds"], dedup(folder, given.seed)),
            "sql": (
                ["question", "rows", "CPU ms", "plain DuckDB: rows", "CPU ms", "times as long"],
                questions(folder, place),
            ),
        }
        for part in (part for part in tables if part in given.only):
            print_table(*tables[part])
