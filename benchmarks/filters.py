"""What records' fields cost: in a first run, and as a filter for each of many queries."""

import json
import random
import sys
import time
from collections import deque
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import echoline

QUERIES = 1000


def stories(count: int) -> list[dict]:
    pick = random.Random(0)
    words = [
        "".join(pick.choices("abcdefghilmnoprstu", k=pick.randint(3, 9))) for _ in range(30000)
    ]
    return [
        {
            "id": number,
            "text": " ".join(pick.choices(words, k=150)),
            "date": str(date(2020, 1, 1) + timedelta(pick.randrange(2000))),
            "priority": pick.randrange(20),
            "score": round(pick.random(), 3),
            "desk": pick.choice(["sport", "arts", "world"]),
            "geo": {"city": pick.choice(words), "tags": pick.choices(words, k=3)},
        }
        for number in range(count)
    ]


def main(count: int) -> None:
    rows = stories(count)
    with TemporaryDirectory() as folder, echoline.open(Path(folder, "w"), create=True) as store:
        feed = Path(folder, "feed.jsonl")
        feed.write_text("\n".join(map(json.dumps, rows)))
        store.add([{"id": "first", "text": rows[0]["text"]}], jobs=1)  # it loads the kernels
        start = time.process_time()
        store.index(feed, prefix="news", language="en", jobs=1)
        print(f"index {count:,} records: {time.process_time() - start:.2f} s of CPU")
        texts = [row["text"] for row in rows[:QUERIES]]
        older = [{"date": {"lte": row["date"]}} for row in rows[:QUERIES]]
        deque(store.sources_many(texts, jobs=1), maxlen=0)  # or the first would pay for warming
        for name, filters in {"unfiltered": None, "each with its filter": older}.items():
            start = time.process_time()
            deque(store.sources_many(texts, filters=filters, jobs=1), maxlen=0)
            print(f"{len(texts):,} sources, {name}: {time.process_time() - start:.2f} s of CPU")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
