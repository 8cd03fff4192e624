"""infini-gram: a suffix array over GPT-2 tokens."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from shared import Answerer, documents


def index(sources: str, folder: str) -> None:
    with tempfile.TemporaryDirectory() as data:
        with Path(data, "sources.jsonl").open("w", encoding="utf-8") as lines:
            for name, text in documents(sources):
                print(json.dumps({"name": name, "text": text}), file=lines)
        files = min(resource.getrlimit(resource.RLIMIT_NOFILE)[0], 2**16)
        command = [sys.executable, "-m", "infini_gram.indexing", "--add_metadata"]
        command += ["--data_dir", data, "--save_dir", folder, "--tokenizer", "gpt2"]
        command += [
            "--mem",
            "8",
            "--ulimit",
            str(files),
            "--cpus",
            str(len(os.sched_getaffinity(0))),
        ]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def passages(folder: str, min_tokens: str = "6") -> Answerer:
    """Spans of the query alone: the time that it would take to name their sources is left out."""
    from infini_gram.engine import InfiniGramEngine
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained("openai-community/gpt2")
    # Prefetching is for an index on disk, and only costs time here.
    depths = {f"{table}_prefetch_depth": 0 for table in ("ds", "sa", "od")}
    engine = InfiniGramEngine(
        folder, tokenizer.token_to_id("<|endoftext|>"), load_to_ram=True, **depths
    )

    def answer(texts: list[str]) -> Iterator[list[list[int]]]:
        for text in texts:
            tokens = tokenizer.encode(text)
            found = engine.attribute(tokens.ids, [], int(min_tokens), max_cnt=10, enforce_bow=False)
            offsets = tokens.offsets
            yield [[offsets[span["l"]][0], offsets[span["r"] - 1][1]] for span in found["spans"]]

    return answer
